/* Which new pictures there are. Materials lie side by side in the new layout, so they share one
 * picture for each kind of texture, and keep their factors. Variants of one primitive lie on the
 * same texels: they go in different layers, and layers share only pictures that would be equal. */
#include "geom/asset/carry.h"

#include "geom/asset/sets.h"
#include "geom/uv/gutters.h"

#include <stdlib.h>

#define UNSHOWN UINT32_MAX

/* A texture of a material, on its way to a picture. */
typedef struct entry {
    surf_carried carried;
    uint32_t material;
    size_t index; /* as for surf_material_texture */
    size_t kind;  /* a role, or SURF_TEXTURE_ROLES for an extra one with this key */
    const char *key;
    bool drawn;
    size_t picture; /* known by its first entry */
} entry;

typedef struct carrier {
    const surf_carrying *c;
    surf_arena arena;
    uint32_t *layer_of; /* for each material */
    SURF_ARRAY(entry) entries;
    surf_texel_map *map;
} carrier;

static const surf_primitive *primitive_of(const carrier *k, size_t part) {
    return &k->c->asset->primitives.items[k->c->gathered.parts[part].primitive];
}

static bool has_rival(const carrier *k, uint32_t material, uint32_t layer) {
    for (size_t part = 0; part < k->c->gathered.part_count; part++) {
        const surf_primitive *primitive = primitive_of(k, part);
        if (!primitive->variant_count || !surf_can_show(primitive, material)) continue;
        for (size_t i = 0; i <= primitive->variant_count; i++)
            if (k->layer_of[surf_primitive_choice(primitive, i)] == layer) return true;
    }
    return false;
}

static void find_layers(carrier *k) {
    memset(k->layer_of, 0xff, k->c->asset->materials.count * sizeof *k->layer_of);
    for (size_t part = 0; part < k->c->gathered.part_count; part++)
        for (size_t i = 0; i <= primitive_of(k, part)->variant_count; i++) {
            uint32_t material = surf_primitive_choice(primitive_of(k, part), i), layer = 0;
            if (k->layer_of[material] != UNSHOWN) continue;
            while (has_rival(k, material, layer)) layer++;
            k->layer_of[material] = layer;
        }
}

static bool is_tinted(const carrier *k, uint32_t material) {
    for (size_t part = 0; k->c->params.for_painting && part < k->c->gathered.part_count; part++) {
        const surf_primitive *primitive = primitive_of(k, part);
        if (!primitive->colors || !surf_can_show(primitive, material)) continue;
        for (const surf_color *c = primitive->colors;
             c < primitive->colors + primitive->vertex_count; c++)
            if (c->r != 1 || c->g != 1 || c->b != 1 || c->a != 1) return true;
    }
    return false;
}

/* Where a role lies in the picture that glTF packs; -1 if it has one of its own. */
static int packed_channel(size_t index) {
    return index == SURF_TEXTURE_OCCLUSION   ? 0
           : index == SURF_TEXTURE_ROUGHNESS ? 1
           : index == SURF_TEXTURE_METALLIC  ? 2
                                             : -1;
}

static entry entry_for(const carrier *k, uint32_t number, size_t index) {
    const surf_material *material = &k->c->asset->materials.items[number];
    entry e = {{*surf_material_texture(material, index), .channels = {0, 1, 2, 3}},
               number,
               index,
               SURF_MIN(index, (size_t)SURF_TEXTURE_ROLES),
               .key = ""};
    surf_carried *carried = &e.carried;
    if (index >= SURF_TEXTURE_ROLES) {
        const surf_extra_texture *extra = &material->extra_textures[index - SURF_TEXTURE_ROLES];
        carried->content = extra->content;
        if (extra->key) e.key = extra->key;
    } else if (index == SURF_TEXTURE_BASE_COLOR) {
        carried->content = SURF_CONTENT_COLOR;
        carried->has_holes = material->alpha_mode != SURF_ALPHA_OPAQUE;
        carried->tinted = is_tinted(k, number);
        if (!carried->has_holes) carried->channels[3] = -1;
    } else if (index == SURF_TEXTURE_EMISSIVE || index == SURF_TEXTURE_LIGHTMAP) {
        carried->content = SURF_CONTENT_COLOR;
    } else if (index == SURF_TEXTURE_NORMAL) {
        carried->content = SURF_CONTENT_NORMAL;
        carried->green_down = material->green == SURF_GREEN_DIRECTX;
    } else if (packed_channel(index) >= 0) {
        e.kind = SURF_TEXTURE_ROUGHNESS;
        memset(carried->channels, -1, sizeof carried->channels);
        carried->channels[packed_channel(index)] = (int8_t)(carried->texture.channel & 3);
    }
    return e;
}

static bool list_entries(carrier *k) {
    const surf_carrying *c = k->c;
    for (uint32_t m = 0; m < c->asset->materials.count; m++) {
        const surf_material *material = &c->asset->materials.items[m];
        for (size_t i = 0; k->layer_of[m] != UNSHOWN && surf_material_texture(material, i); i++) {
            entry e = entry_for(k, m, i);
            bool made = i == SURF_TEXTURE_BASE_COLOR && (e.carried.tinted || c->needs_base_color);
            if ((made || surf_is_carried(&c->params, material, i)) && !SURF_PUSH(k->entries, e))
                return false;
        }
    }
    return true;
}

static bool same_reading(const surf_carried *a, const surf_carried *b) {
    const surf_texture *s = &a->texture, *t = &b->texture;
    return s->image == t->image && surf_same_placement(s, t) && s->wrap[0] == t->wrap[0] &&
           s->wrap[1] == t->wrap[1] && s->nearest == t->nearest && a->content == b->content &&
           a->has_holes == b->has_holes && a->tinted == b->tinted && a->green_down == b->green_down;
}

static bool same_kind(const entry *a, const entry *b) {
    return a->kind == b->kind && a->carried.content == b->carried.content &&
           strcmp(a->key, b->key) == 0 &&
           (a->material != b->material || a->kind == SURF_TEXTURE_ROUGHNESS);
}

/* Whether an entry can go into a picture: whatever is there already lies on other texels, in other
 * channels, or is the same. */
static bool fits(const carrier *k, size_t picture, const entry *e) {
    bool fitting = same_kind(&k->entries.items[picture], e);
    for (const entry *other = k->entries.items + picture; fitting && other < e; other++) {
        if (other->picture != picture || k->layer_of[other->material] == k->layer_of[e->material])
            continue;
        if (e->kind == SURF_TEXTURE_ROUGHNESS && other->index != e->index) continue;
        fitting = same_reading(&other->carried, &e->carried) &&
                  memcmp(other->carried.channels, e->carried.channels, 4) == 0;
    }
    return fitting;
}

/* The packed roles of a material stay together, so they share only within its layer. */
static void plan_pictures(carrier *k) {
    entry *entries = k->entries.items;
    for (size_t i = 0; i < k->entries.count; i++) {
        entries[i].picture = i;
        for (size_t first = 0; first < i && entries[i].picture == i; first++) {
            if (entries[first].picture != first) continue;
            if (entries[i].kind == SURF_TEXTURE_ROUGHNESS &&
                k->layer_of[entries[first].material] != k->layer_of[entries[i].material])
                continue;
            if (fits(k, first, &entries[i])) entries[i].picture = first;
        }
    }
}

/* The entry's reading, with the other channels that its material takes from the same texture. */
static surf_carried with_siblings(const carrier *k, const entry *e) {
    surf_carried all = e->carried;
    for (const entry *other = e; other < k->entries.items + k->entries.count; other++) {
        if (other->material != e->material) break;
        if (other->picture != e->picture || !same_reading(&other->carried, &all)) continue;
        for (int i = 0; i < 4; i++)
            if (other->carried.channels[i] >= 0) all.channels[i] = other->carried.channels[i];
    }
    return all;
}

/* Draws an entry, and with it all others of its picture that are read in just the same way. */
static surf_status draw_entry(carrier *k, entry *first, bool *parts, surf_image *image,
                              surf_error *err) {
    surf_carried carried = with_siblings(k, first);
    size_t count = k->c->gathered.part_count;
    memset(parts, 0, count * sizeof *parts);
    uint32_t last = UNSHOWN;
    for (entry *e = first; e < k->entries.items + k->entries.count; e++) {
        if (e->drawn || e->picture != first->picture || !same_reading(&e->carried, &carried))
            continue;
        if (e->material != last && memcmp(with_siblings(k, e).channels, carried.channels, 4) != 0)
            continue;
        e->drawn = true;
        last = e->material;
        for (size_t part = 0; part < count; part++)
            parts[part] |= surf_can_show(primitive_of(k, part), last);
    }
    return surf_carry_texture(k->c, k->map, &carried, parts, image, err);
}

static surf_status draw_picture(carrier *k, size_t picture, surf_arena *scratch, surf_image *image,
                                surf_error *err) {
    const surf_gathered *g = &k->c->gathered;
    bool *parts = SURF_NEW(scratch, bool, g->part_count),
         *drawn = SURF_NEW(scratch, bool, g->part_count);
    uint8_t *covered = SURF_NEW(scratch, uint8_t, surf_image_area(image));
    if (scratch->failed) return surf_out_of_memory(err);
    surf_image_fill(image, (surf_color){1, 1, 1, 1});
    for (entry *e = k->entries.items + picture; e < k->entries.items + k->entries.count; e++) {
        if (e->picture != picture || e->drawn) continue;
        SURF_TRY(draw_entry(k, e, parts, image, err));
        for (size_t i = 0; i < g->part_count; i++) drawn[i] |= parts[i];
    }
    for (uint32_t y = 0; y < image->height; y++)
        for (uint32_t x = 0; x < image->width; x++) {
            uint32_t triangle = surf_texel_triangle(k->map, x, y);
            covered[(size_t)y * image->width + x] =
                triangle != UINT32_MAX && drawn[g->part_of[triangle]];
        }
    surf_padding padding;
    SURF_TRY(surf_padding_plan(k->c->ctx, covered, image->width, image->height, SURF_PAD_ALL,
                               &padding, err));
    surf_model view = surf_gathered_view(g, k->c->uvs);
    surf_status status = surf_gutters_claim(&view, 0, &padding, err);
    if (status == SURF_OK) surf_pad_image(k->c->ctx, &padding, image);
    surf_padding_free(&padding);
    return status;
}

static void point_at(const carrier *k, const entry *e, surf_texture made) {
    surf_material *material = &k->c->asset->materials.items[e->material];
    int packed = packed_channel(e->index);
    made.channel = packed >= 0 ? (uint32_t)packed : e->carried.texture.channel;
    *surf_material_texture(material, e->index) = made;
    if (e->index == SURF_TEXTURE_NORMAL) material->green = SURF_GREEN_OPENGL;
    material->changed = true;
}

static surf_status make_picture(carrier *k, size_t picture, surf_error *err) {
    const entry *begin = k->entries.items + picture, *end = k->entries.items + k->entries.count;
    bool deep = false;
    for (const entry *e = begin; e < end; e++)
        deep |= e->picture == picture && e->carried.texture.image &&
                surf_image_is_deep(e->carried.texture.image);
    surf_image *image;
    SURF_TRY(surf_image_create(k->map->width, k->map->height, deep ? SURF_RGBA16 : SURF_RGBA8,
                               &image, err));
    surf_texture made = {.uv_set = k->c->params.uv_set};
    SURF_TRY(surf_asset_paint(k->c->asset, image, &made, err));
    surf_arena scratch = {0};
    surf_status status = draw_picture(k, picture, &scratch, image, err);
    surf_arena_free(&scratch);
    for (const entry *e = begin; status == SURF_OK && e < end; e++)
        if (e->picture == picture) point_at(k, e, made);
    return status;
}

static surf_status carry_all(carrier *k, surf_error *err) {
    const surf_carrying *c = k->c;
    k->layer_of = SURF_NEW(&k->arena, uint32_t, c->asset->materials.count);
    if (!k->layer_of) return surf_out_of_memory(err);
    find_layers(k);
    if (!list_entries(k)) return surf_out_of_memory(err);
    if (!k->entries.count) return SURF_OK;
    plan_pictures(k);
    surf_model view = surf_gathered_view(&c->gathered, c->uvs);
    surf_texel_params params = {c->params.width, c->params.height, .outside = SURF_UV_CLIP};
    SURF_TRY(surf_texel_map_create(c->ctx, &view, &params, &k->map, err));
    for (size_t i = 0; i < k->entries.count; i++)
        if (k->entries.items[i].picture == i) SURF_TRY(make_picture(k, i, err));
    return SURF_OK;
}

surf_status surf_carry_pictures(const surf_carrying *carrying, surf_error *err) {
    if (!carrying->asset->materials.count) return SURF_OK;
    carrier k = {.c = carrying};
    surf_status status = carry_all(&k, err);
    surf_texel_map_destroy(k.map);
    free(k.entries.items);
    surf_arena_free(&k.arena);
    return status;
}
