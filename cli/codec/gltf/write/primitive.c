/* A primitive as glTF: its source's description, with what has changed put in. */
#include "codec/gltf/write/draft.h"

#include "geom/asset/pictures.h"

typedef struct patching {
    draft *d;
    const surf_primitive *now;
    const surf_primitive *was; /* all zeros if it has no source */
    tree *json, *attributes;
    bool touched;
} patching;

/* Split vertices take along whatever they have, known here or not, in its own type. */
static void gather_streams(const patching *p, tree *streams) {
    for (uint32_t i = 0; i < tree_count(streams) && streams->kind == TREE_OBJECT; i++) {
        tree *stream = streams->items[i];
        if (stream->marked || !draft_ok(p->d)) continue;
        tree_set_whole(streams, stream->key, draft_gather(p->d, tree_index(stream), p->now));
    }
}

/* Sets or removes an attribute if it has been remade. Morphing it would then make no sense. */
static void put_attribute(patching *p, const char *key, uint32_t bit, const void *now,
                          const void *was, uint32_t width) {
    bool moved = p->now->source_vertices ? !now != !was : now != was;
    if (!moved && !(p->now->changed & bit)) return;
    p->touched = true;
    tree *targets = tree_get(p->json, "targets");
    if (!now || bit > SURF_HAS_NORMALS)
        for (uint32_t i = 0; i < tree_count(targets); i++) tree_remove(targets->items[i], key);
    if (!now) {
        tree_remove(p->attributes, key);
        return;
    }
    uint32_t accessor = draft_floats(p->d, key, now, width, p->now->vertex_count, 0);
    tree *number = tree_set(p->attributes, key, tree_whole(p->d->arena, accessor));
    if (number) number->marked = true;
}

/* glTF allows no gap among numbered attributes, no texture without its UVs, and no empty target. */
static void fill_gaps(const patching *p) {
    size_t count = p->now->vertex_count;
    uint32_t sets = tree_get(p->attributes, "TEXCOORD_4") ? SURF_MAX_UV_SETS : 0;
    const surf_material *material = surf_asset_material(p->d->asset, p->now->material);
    const surf_texture *texture;
    for (size_t i = 0; material && (texture = surf_material_texture(material, i)); i++)
        if (texture->picture || texture->image) sets = SURF_MAX(sets, texture->uv_set + 1);
    for (uint32_t set = SURF_MAX_UV_SETS; set--;) {
        const char *key = gltf_uv_keys[set];
        if (tree_get(p->attributes, key))
            sets = SURF_MAX(sets, set);
        else if (set < sets)
            tree_set_whole(p->attributes, key, draft_floats(p->d, key, NULL, 2, count, 0));
    }
    if (tree_get(p->attributes, "COLOR_1") && !tree_get(p->attributes, "COLOR_0"))
        tree_set_whole(p->attributes, "COLOR_0", draft_floats(p->d, "COLOR_0", NULL, 4, count, 1));
    tree *targets = tree_get(p->json, "targets");
    for (uint32_t i = 0; i < tree_count(targets); i++)
        if (!tree_count(targets->items[i]))
            tree_set_whole(targets->items[i], "POSITION",
                           draft_floats(p->d, "POSITION", NULL, 3, count, 0));
}

static void put_vertices(patching *p) {
    const surf_primitive *now = p->now, *was = p->was;
    put_attribute(p, "POSITION", 0, now->positions, was->positions, 3);
    put_attribute(p, "NORMAL", SURF_HAS_NORMALS, now->normals, was->normals, 3);
    put_attribute(p, "TANGENT", SURF_HAS_TANGENTS, now->normals ? now->tangents : NULL,
                  was->tangents, 4);
    put_attribute(p, "COLOR_0", SURF_HAS_COLORS, now->colors, was->colors, 4);
    for (uint32_t set = 0; set < SURF_MAX_UV_SETS; set++)
        put_attribute(p, gltf_uv_keys[set], (uint32_t)SURF_HAS_UVS << set, now->uvs[set],
                      was->uvs[set], 2);
    if (now->source_vertices) {
        gather_streams(p, p->attributes);
        tree *targets = tree_get(p->json, "targets");
        for (uint32_t i = 0; i < tree_count(targets); i++) gather_streams(p, targets->items[i]);
    }
    for (uint32_t i = 0; i < tree_count(p->attributes); i++)
        p->attributes->items[i]->marked = false;
}

static void put_triangles(patching *p) {
    /* These name vertices or triangles by their numbers. */
    static const char *const stale[] = {"CESIUM_primitive_outline", "EXT_mesh_manifold",
                                        "EXT_mesh_primitive_edge_visibility", "FB_ngon_encoding"};
    if (!p->now->source_vertices && p->now->indices == p->was->indices &&
        p->now->triangle_count == p->was->triangle_count)
        return;
    p->touched = true;
    tree_set_whole(p->json, "indices", draft_indices(p->d, p->now));
    tree_remove(p->json, "mode");
    for (size_t i = 0; i < SURF_COUNT(stale); i++) draft_unextend(p->json, stale[i]);
}

static void put_materials(const patching *p) {
    uint32_t number = draft_material(p->d, p->now->material);
    if (number == TREE_NONE)
        tree_remove(p->json, "material");
    else
        tree_set_whole(p->json, "material", number);
    tree *mappings =
        tree_get(tree_get(tree_get(p->json, "extensions"), "KHR_materials_variants"), "mappings");
    for (size_t i = 0; i < SURF_MIN(p->now->variant_count, (size_t)tree_count(mappings)); i++) {
        number = draft_material(p->d, p->now->variant_materials[i]);
        if (number != TREE_NONE) tree_set_whole(mappings->items[i], "material", number);
    }
}

tree *draft_primitive(draft *d, const surf_primitive *primitive) {
    static const surf_primitive none = {0};
    patching p = {d, primitive, .was = gltf_as_read(d->file, primitive)};
    const tree *mesh = draft_source(d, "meshes", primitive->source_mesh - 1);
    p.json = p.was ? tree_copy(tree_at(tree_get(mesh, "primitives"), p.was->source_primitive - 1))
                   : tree_new(d->arena, TREE_OBJECT);
    if (!p.was) p.was = &none;
    p.attributes = tree_open(p.json, "attributes", TREE_OBJECT);
    put_vertices(&p);
    put_triangles(&p);
    put_materials(&p);
    const surf_material *material = surf_asset_material(d->asset, primitive->material);
    if (p.touched || (material && material->changed)) fill_gaps(&p);
    /* What is left is the plain copy that a file holds beside a compressed one. */
    if (p.touched) draft_unextend(p.json, "KHR_draco_mesh_compression");
    return p.json;
}
