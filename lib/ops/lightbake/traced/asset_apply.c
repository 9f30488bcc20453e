/* Puts a lightmap's layout into an asset. A mesh's first instance keeps it, and each later one gets
 * a copy. An instance that lies on several pages becomes one for each. */
#include "geom/asset/topology.h"
#include "ops/lightbake/traced/asset.h"

#include <stdlib.h>

typedef struct applying {
    const surf_light_layout *layout;
    const surf_model *model;
    surf_asset *asset;
    const surf_primitive *originals;
    bool *claimed; /* for each original primitive, whether an instance has kept it */
    /* For each material: its page, and the next of its copies from 1, or 0. */
    SURF_ARRAY(uint32_t) pages, next_copies;
} applying;

/* ---- Making room in UV set 1 ----------------------------------------------------------------- */

/* A bit for each UV set that the material's pictures lie on, but for an earlier lightmap. */
static unsigned sets_of(const surf_material *material) {
    unsigned sets = 0;
    const surf_texture *texture;
    for (size_t i = 0; material && (texture = surf_material_texture(material, i)); i++)
        if (i != SURF_TEXTURE_LIGHTMAP && (texture->picture || texture->image))
            sets |= 1U << texture->uv_set;
    return sets;
}

static surf_status vacate_set(surf_asset *asset, surf_error *err) {
    const unsigned wanted = 1U << SURF_LIGHTMAP_UV_SET, all = (1U << SURF_MAX_UV_SETS) - 1;
    unsigned textured = 1, filled = 0;
    for (size_t i = 0; i < asset->materials.count; i++)
        textured |= sets_of(&asset->materials.items[i]);
    if (!(textured & wanted)) return SURF_OK;
    if (textured == all)
        return surf_fail(err, SURF_E_LIMIT,
                         "textures use all %d UV sets, which is the limit, and leave none for the "
                         "lightmap; share set 1 with `unwrap: never`",
                         SURF_MAX_UV_SETS);
    for (size_t i = 0; i < asset->primitives.count * SURF_MAX_UV_SETS; i++)
        if (asset->primitives.items[i / SURF_MAX_UV_SETS].uvs[i % SURF_MAX_UV_SETS])
            filled |= 1U << i % SURF_MAX_UV_SETS;
    uint32_t spare =
        (uint32_t)__builtin_ctz(~((textured | filled) == all ? textured : textured | filled));
    for (size_t i = 0; i < asset->primitives.count; i++) {
        surf_primitive *primitive = &asset->primitives.items[i];
        unsigned sets = sets_of(surf_asset_material(asset, primitive->material));
        for (size_t k = 0; k < primitive->variant_count; k++)
            sets |= sets_of(surf_asset_material(asset, primitive->variant_materials[k]));
        if (!(sets & wanted)) continue;
        primitive->uvs[spare] = primitive->uvs[SURF_LIGHTMAP_UV_SET];
        primitive->changed |= (uint32_t)SURF_HAS_UVS << spare;
    }
    for (size_t i = 0; i < asset->materials.count; i++) {
        surf_material *material = &asset->materials.items[i];
        surf_texture *texture;
        material->changed |= (sets_of(material) & wanted) != 0;
        for (size_t k = 0; (texture = surf_material_texture(material, k)); k++)
            if (texture->uv_set == SURF_LIGHTMAP_UV_SET) texture->uv_set = spare;
    }
    return SURF_OK;
}

/* ---- Materials ------------------------------------------------------------------------------- */

/* Changes *material to itself or a copy of it, whichever is on the page. */
static bool put_on_page(applying *a, uint32_t *material, uint32_t page) {
    uint32_t at = *material;
    if (a->pages.items[at] == SURF_NO_PAGE) a->pages.items[at] = page;
    while (a->pages.items[at] != page && a->next_copies.items[at])
        at = a->next_copies.items[at] - 1;
    if (a->pages.items[at] != page) {
        surf_material copy = a->asset->materials.items[at];
        if (!SURF_PUSH(a->asset->materials, copy) || !SURF_PUSH(a->pages, page) ||
            !SURF_PUSH(a->next_copies, 0))
            return false;
        a->next_copies.items[at] = (uint32_t)a->pages.count;
        at = (uint32_t)a->pages.count - 1;
    }
    *material = at;
    return true;
}

static bool assign_materials(applying *a, surf_primitive *primitive, uint32_t page) {
    size_t count = primitive->variant_count;
    if (count)
        primitive->variant_materials = surf_arena_copy(
            &a->asset->arena, primitive->variant_materials, count * sizeof(uint32_t));
    bool fine = !a->asset->arena.failed && put_on_page(a, &primitive->material, page);
    for (size_t i = 0; i < count && fine; i++)
        fine = put_on_page(a, &primitive->variant_materials[i], page);
    return fine;
}

/* ---- Primitives ------------------------------------------------------------------------------ */

/* A corner as the primitive orders them. */
typedef struct corner_row {
    uint32_t vertex;
    surf_vec2 uv;
} corner_row;

/* Gives the primitive these corners, with a vertex for each distinct one. */
static surf_status take_corners(surf_arena *arena, const corner_row *rows, size_t corner_count,
                                surf_primitive *p, surf_error *err) {
    size_t count;
    p->triangle_count = corner_count / 3;
    p->indices = SURF_NEW(arena, uint32_t, corner_count);
    if (!p->indices) return surf_out_of_memory(err);
    SURF_TRY(surf_number_rows(rows, sizeof *rows, corner_count, p->indices, &count, err));
    uint32_t *was = SURF_NEW(arena, uint32_t, count);
    surf_vec2 *uvs = SURF_NEW(arena, surf_vec2, count);
    if (arena->failed) return surf_out_of_memory(err);
    for (size_t i = 0; i < corner_count; i++) {
        was[p->indices[i]] = rows[i].vertex;
        uvs[p->indices[i]] = rows[i].uv;
    }
    p->vertex_count = count;
    p->positions = surf_gather_items(arena, p->positions, sizeof *p->positions, was, count);
    p->normals = surf_gather_items(arena, p->normals, sizeof *p->normals, was, count);
    p->tangents = surf_gather_items(arena, p->tangents, sizeof *p->tangents, was, count);
    p->colors = surf_gather_items(arena, p->colors, sizeof *p->colors, was, count);
    for (int set = 0; set < SURF_MAX_UV_SETS; set++)
        p->uvs[set] = set == SURF_LIGHTMAP_UV_SET
                          ? uvs
                          : surf_gather_items(arena, p->uvs[set], sizeof *uvs, was, count);
    p->source_vertices = p->source_vertices
                             ? surf_gather_items(arena, p->source_vertices, sizeof *was, was, count)
                             : was;
    p->changed |= (uint32_t)SURF_HAS_UVS << SURF_LIGHTMAP_UV_SET;
    return arena->failed ? surf_out_of_memory(err) : SURF_OK;
}

/* Those of a part's triangles that lie on the page; there may be none. */
static surf_status make_primitive(applying *a, const surf_model_part *part, uint32_t page,
                                  surf_primitive *out, surf_error *err) {
    *out = a->originals[part->primitive];
    if (a->layout->uvs) {
        corner_row *rows = calloc(3 * out->triangle_count + 1, sizeof *rows);
        if (!rows) return surf_out_of_memory(err);
        size_t count = 0;
        for (size_t i = 0; i < 3 * out->triangle_count; i++) {
            size_t triangle = part->first_triangle + i / 3,
                   k = part->mirrored ? (3 - i % 3) % 3 : i % 3;
            if (a->layout->page_of[triangle] == page)
                rows[count++] = (corner_row){out->indices[i], a->layout->uvs[3 * triangle + k]};
        }
        surf_status status = take_corners(&a->asset->arena, rows, count, out, err);
        free(rows);
        SURF_TRY(status);
    }
    if (out->triangle_count == 0 || assign_materials(a, out, page)) return SURF_OK;
    return surf_out_of_memory(err);
}

/* ---- Instances ------------------------------------------------------------------------------- */

/* The lowest page from `from` on that any of an instance's triangles lie on. */
static uint32_t next_page(const applying *a, const surf_model_part *parts, uint32_t count,
                          uint32_t from) {
    const surf_model_part *last = &parts[count - 1];
    size_t end = last->first_triangle + a->originals[last->primitive].triangle_count;
    uint32_t lowest = SURF_NO_PAGE;
    for (size_t t = parts->first_triangle; t < end; t++)
        if (a->layout->page_of[t] >= from) lowest = SURF_MIN(lowest, a->layout->page_of[t]);
    return lowest;
}

static surf_status apply_to_instance(applying *a, const surf_model_part *parts, surf_error *err) {
    surf_asset *asset = a->asset;
    surf_instance made = asset->instances.items[parts->instance];
    uint32_t count = made.primitive_count, first = next_page(a, parts, count, 0), next;
    for (uint32_t page = first; page != SURF_NO_PAGE; page = next) {
        next = next_page(a, parts, count, page + 1);
        bool in_place = page == first && next == SURF_NO_PAGE;
        for (uint32_t k = 0; k < count && a->layout->uvs; k++)
            in_place &= !a->claimed[parts[k].primitive];
        if (!in_place) made.first_primitive = (uint32_t)asset->primitives.count;
        for (uint32_t k = 0; k < count; k++) {
            surf_primitive primitive;
            SURF_TRY(make_primitive(a, &parts[k], page, &primitive, err));
            a->claimed[parts[k].primitive] |= in_place;
            if (in_place)
                asset->primitives.items[parts[k].primitive] = primitive;
            else if (!SURF_PUSH(asset->primitives, primitive))
                return surf_out_of_memory(err);
        }
        if (page == first)
            asset->instances.items[parts->instance] = made;
        else if (!SURF_PUSH(asset->instances, made))
            return surf_out_of_memory(err);
    }
    return SURF_OK;
}

static surf_status apply(surf_run *run, applying *a, const uint32_t **page_of, surf_error *err) {
    surf_asset *asset = a->asset;
    if (a->layout->uvs) SURF_TRY(vacate_set(asset, err));
    a->originals = surf_arena_copy(&run->arena, asset->primitives.items,
                                   asset->primitives.count * sizeof *a->originals);
    a->claimed = SURF_NEW(&run->arena, bool, asset->primitives.count);
    if (run->arena.failed) return surf_out_of_memory(err);
    for (size_t i = 0; i < asset->materials.count; i++)
        if (!SURF_PUSH(a->pages, SURF_NO_PAGE) || !SURF_PUSH(a->next_copies, 0))
            return surf_out_of_memory(err);
    const surf_model_part *parts = a->model->parts;
    for (size_t i = 0; i < a->model->part_count; i++)
        if (i == 0 || parts[i].instance != parts[i - 1].instance)
            SURF_TRY(apply_to_instance(a, &parts[i], err));
    *page_of = surf_arena_copy(&run->arena, a->pages.items, a->pages.count * sizeof **page_of);
    return *page_of ? SURF_OK : surf_out_of_memory(err);
}

surf_status surf_light_layout_apply(surf_run *run, const surf_light_layout *layout,
                                    const surf_model *model, surf_asset *asset,
                                    const uint32_t **page_of, surf_error *err) {
    applying a = {layout, model, .asset = asset};
    surf_status status = apply(run, &a, page_of, err);
    free(a.pages.items);
    free(a.next_copies.items);
    return status;
}
