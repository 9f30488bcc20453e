/* A changed material as glTF: its source's description, with each value that differs put in. */
#include "codec/gltf/write/draft.h"

#include "geom/asset/mix.h"

typedef struct describing {
    draft *d;
    tree *json;
    const surf_material *now;
    surf_material was;
} describing;

static bool same_texture(const surf_texture *a, const surf_texture *b) {
    if (!a->picture || !b->picture) return a->picture == b->picture && !a->image;
    bool same = a->picture == b->picture && a->uv_set == b->uv_set && a->wrap[0] == b->wrap[0] &&
                a->wrap[1] == b->wrap[1] && a->nearest == b->nearest && a->no_mips == b->no_mips &&
                a->transformed == b->transformed;
    for (int i = 0; a->transformed && i < 6; i++) same &= a->transform[i] == b->transform[i];
    return same;
}

/* Returns the reference, or NULL if there is none now. */
static tree *put_texture(const describing *m, tree *owner, const char *key, const surf_texture *now,
                         const surf_texture *was) {
    if (same_texture(now, was)) return tree_get(owner, key);
    const char *name = m->now->name;
    size_t length = strlen(key);
    if (length > 7 && strcmp(key + length - 7, "Texture") == 0) length -= 7;
    const char *label =
        surf_arena_printf(m->d->arena, "%s%s%.*s", name, *name ? "_" : "", (int)length, key);
    tree *reference = tree_open(owner, key, TREE_OBJECT);
    if (label && draft_texture(m->d, reference, now, label)) return reference;
    tree_remove(owner, key);
    return NULL;
}

static tree *put_role(const describing *m, tree *owner, const char *key, surf_texture_role role) {
    return put_texture(m, owner, key, &m->now->textures[role], &m->was.textures[role]);
}

static void put_number(tree *owner, const char *key, float now, float was) {
    if (now != was) tree_set_floats(owner, key, &now, 1);
}

/* For a member of a texture reference, which may be a new one. */
static void put_strength(tree *reference, const char *key, float now, float was) {
    put_number(reference, key, now, tree_get(reference, key) ? was : 1);
}

static void put_pbr(const describing *m) {
    tree *pbr = tree_open(m->json, "pbrMetallicRoughness", TREE_OBJECT);
    surf_color now = m->now->base_color, was = m->was.base_color;
    if (now.r != was.r || now.g != was.g || now.b != was.b || now.a != was.a)
        tree_set_floats(pbr, "baseColorFactor",
                        (const float[]){surf_saturate(now.r), surf_saturate(now.g),
                                        surf_saturate(now.b), surf_saturate(now.a)},
                        4);
    put_role(m, pbr, "baseColorTexture", SURF_TEXTURE_BASE_COLOR);
    put_number(pbr, "metallicFactor", surf_saturate(m->now->metallic), m->was.metallic);
    put_number(pbr, "roughnessFactor", surf_saturate(m->now->roughness), m->was.roughness);
    put_role(m, pbr, "metallicRoughnessTexture", SURF_TEXTURE_ROUGHNESS);
    tree_prune(m->json, "pbrMetallicRoughness");
}

static void put_emission(const describing *m) {
    static const char extension[] = "KHR_materials_emissive_strength";
    put_role(m, m->json, "emissiveTexture", SURF_TEXTURE_EMISSIVE);
    if (surf_same3(m->now->emissive, m->was.emissive)) return;
    float factor[3], strength = 1;
    for (int c = 0; c < 3; c++) strength = SURF_MAX(strength, surf_axis(m->now->emissive, c));
    for (int c = 0; c < 3; c++)
        factor[c] = surf_saturate(surf_axis(m->now->emissive, c) / strength);
    tree_set_floats(m->json, "emissiveFactor", factor, 3);
    if (strength > 1)
        tree_set_floats(draft_extend(m->d, m->json, extension), "emissiveStrength", &strength, 1);
    else
        draft_unextend(m->json, extension);
}

static void put_coverage(const describing *m) {
    static const char *const modes[] = {"OPAQUE", "MASK", "BLEND"};
    const surf_material *now = m->now;
    if (now->alpha_mode != m->was.alpha_mode)
        tree_set_text(m->json, "alphaMode", modes[now->alpha_mode % SURF_COUNT(modes)]);
    if (now->alpha_mode == SURF_ALPHA_MASK)
        put_number(m->json, "alphaCutoff", SURF_MAX(now->alpha_cutoff, 0.0F), m->was.alpha_cutoff);
    else if (m->was.alpha_mode == SURF_ALPHA_MASK)
        tree_remove(m->json, "alphaCutoff");
    if (now->double_sided != m->was.double_sided)
        tree_set(m->json, "doubleSided",
                 tree_word(m->d->arena, now->double_sided ? "true" : "false"));
}

static void put_extensions(const describing *m) {
    const surf_material *now = m->now, *was = &m->was;
    if (now->unlit)
        draft_extend(m->d, m->json, "KHR_materials_unlit");
    else
        draft_unextend(m->json, "KHR_materials_unlit");
    if (now->transmission != was->transmission ||
        !same_texture(&now->textures[SURF_TEXTURE_TRANSMISSION],
                      &was->textures[SURF_TEXTURE_TRANSMISSION])) {
        tree *glass = draft_extend(m->d, m->json, "KHR_materials_transmission");
        put_number(glass, "transmissionFactor", surf_saturate(now->transmission),
                   was->transmission);
        put_role(m, glass, "transmissionTexture", SURF_TEXTURE_TRANSMISSION);
    }
    tree *lightmap = put_role(m, tree_open(m->json, "extensions", TREE_OBJECT), GLTF_LIGHTMAP,
                              SURF_TEXTURE_LIGHTMAP);
    const surf_texture *light = &now->textures[SURF_TEXTURE_LIGHTMAP];
    if (lightmap && (light->picture || light->image)) {
        draft_declare(m->d, "extensionsUsed", GLTF_LIGHTMAP);
        tree_set_whole(lightmap, "texCoord", light->uv_set);
        tree_set_floats(lightmap, "intensity", &now->lightmap_scale, 1);
    }
    tree_prune(m->json, "extensions");
}

/* Follows an extra texture's key as far as its last step, which is left in *key. */
static tree *owner_of(const describing *m, const char **key) {
    tree *owner = m->json;
    for (const char *end; owner && (end = strchr(*key, GLTF_KEY_STEP)); *key = end + 1) {
        const char *step = surf_arena_copy(m->d->arena, *key, (size_t)(end - *key));
        if (!step) return NULL;
        owner = owner->kind == TREE_LIST ? tree_at(owner, tree_index(tree_word(m->d->arena, step)))
                                         : tree_get(owner, step);
    }
    return owner;
}

static void put_extra_textures(const describing *m) {
    for (size_t i = 0; i < m->was.extra_texture_count; i++) {
        const surf_extra_texture *was = &m->was.extra_textures[i];
        surf_texture now = {0};
        for (size_t k = 0; k < m->now->extra_texture_count; k++)
            if (strcmp(m->now->extra_textures[k].key, was->key) == 0)
                now = m->now->extra_textures[k].texture;
        const char *key = was->key;
        tree *owner = owner_of(m, &key);
        put_texture(m, owner, key, &now, &was->texture);
    }
}

/* What the reader made of specular-glossiness is metallic-roughness already. */
static void leave_specular_glossiness(describing *m) {
    draft_unextend(m->json, GLTF_SPECULAR_GLOSSINESS);
    tree_remove(m->json, "pbrMetallicRoughness");
    m->was.base_color = (surf_color){1, 1, 1, 1};
    m->was.metallic = m->was.roughness = 1;
    for (int role = 0; role <= SURF_TEXTURE_METALLIC; role++)
        m->was.textures[role] = (surf_texture){0};
}

static void describe(draft *d, surf_material packed, bool has_source, tree *json) {
    d->file->status = surf_material_pack(d->asset, &packed, d->file->err);
    const surf_material *material = &packed;
    describing m = {d, json, material, surf_default_material()};
    m.was.metallic = 1;
    m.was.alpha_cutoff = 0.5F;
    if (has_source) gltf_read_material(gltf_at(d->file, "materials", material->source - 1), &m.was);
    if (!draft_ok(d)) return;
    if (tree_get(tree_get(json, "extensions"), GLTF_SPECULAR_GLOSSINESS))
        leave_specular_glossiness(&m);
    if (strcmp(material->name, m.was.name) != 0) tree_set_text(json, "name", material->name);
    put_pbr(&m);
    put_strength(put_role(&m, json, "normalTexture", SURF_TEXTURE_NORMAL), "scale",
                 material->normal_scale, m.was.normal_scale);
    put_strength(put_role(&m, json, "occlusionTexture", SURF_TEXTURE_OCCLUSION), "strength",
                 surf_saturate(material->occlusion_strength), m.was.occlusion_strength);
    put_emission(&m);
    put_coverage(&m);
    put_extensions(&m);
    put_extra_textures(&m);
}

uint32_t draft_material(draft *d, uint32_t index) {
    const surf_material *material = surf_asset_material(d->asset, index);
    if (!material || !draft_ok(d)) return TREE_NONE;
    if (d->material_numbers[index]) return d->material_numbers[index] - 1;
    uint32_t source = material->source - 1;
    bool has_source = source < d->known[DRAFT_MATERIALS];
    bool was_read = index < d->file->material_count;
    if (was_read && !material->changed) return has_source ? source : TREE_NONE;
    tree *list = d->lists[DRAFT_MATERIALS];
    tree *json = has_source ? tree_copy(draft_source(d, "materials", source))
                            : tree_new(d->arena, TREE_OBJECT);
    if (!json) return TREE_NONE;
    if (material->changed || !has_source) describe(d, *material, has_source, json);
    bool replaces = was_read && has_source;
    if (replaces) list->items[source] = json;
    if (replaces) d->repainted[source] = true;
    d->material_numbers[index] = 1 + (replaces ? source : tree_add(list, json));
    return d->material_numbers[index] - 1;
}
