/* Texture references, with their textures and samplers. Like ones are shared. */
#include "codec/gltf/write/draft.h"

enum { NEAREST = 9728, LINEAR = 9729, LINEAR_MIPMAP_LINEAR = 9987 };

static uint32_t share(draft *d, draft_list list, tree *item) {
    const char *spelling = tree_spelling(item);
    if (!spelling) return 0;
    uint32_t *number = draft_recall(d, "%s %s", draft_list_names[list], spelling);
    if (!*number) *number = 1 + tree_add(d->lists[list], item);
    return *number - 1;
}

static void set_sampler(draft *d, tree *json, const surf_texture *texture) {
    static const uint32_t wraps[] = {10497, 33071, 33648};
    uint32_t number = tree_index(tree_get(json, "sampler"));
    surf_texture old = {0};
    if (number < d->known[DRAFT_SAMPLERS])
        gltf_read_sampler(gltf_at(d->file, "samplers", number), &old);
    if (old.wrap[0] == texture->wrap[0] && old.wrap[1] == texture->wrap[1] &&
        old.nearest == texture->nearest && !texture->no_mips)
        return;
    tree *sampler = tree_new(d->arena, TREE_OBJECT);
    tree_set_whole(sampler, "magFilter", texture->nearest ? NEAREST : LINEAR);
    tree_set_whole(sampler, "minFilter", texture->no_mips ? LINEAR : LINEAR_MIPMAP_LINEAR);
    tree_set_whole(sampler, "wrapS", wraps[texture->wrap[0] % SURF_COUNT(wraps)]);
    tree_set_whole(sampler, "wrapT", wraps[texture->wrap[1] % SURF_COUNT(wraps)]);
    tree_set_whole(json, "sampler", share(d, DRAFT_SAMPLERS, sampler));
}

/* Other encodings of the old picture go with it. */
static void set_source(draft *d, tree *json, uint32_t image) {
    tree *extensions = tree_get(json, "extensions");
    for (uint32_t i = tree_count(extensions); i--;)
        if (tree_get(extensions->items[i], "source")) tree_remove_at(extensions, i);
    tree_prune(json, "extensions");
    tree_remove(json, "source");
    const draft_picture *picture = draft_picture_of(d, tree_at(d->lists[DRAFT_IMAGES], image));
    if (picture && picture->media_type && strcmp(picture->media_type, "image/webp") == 0) {
        json = draft_extend(d, json, "EXT_texture_webp");
        draft_declare(d, "extensionsRequired", "EXT_texture_webp");
    }
    tree_set_whole(json, "source", image);
}

static void set_placement(draft *d, tree *reference, const surf_texture *texture) {
    draft_unextend(reference, "KHR_texture_transform");
    tree_remove(reference, "texCoord");
    if (texture->uv_set) tree_set_whole(reference, "texCoord", texture->uv_set);
    if (!texture->transformed) return;
    const float *m = texture->transform;
    double turn = m[1] == 0 && m[2] == 0 ? 0 : surf_atan2(-m[1], m[0]);
    double sine = surf_sin(turn), cosine = surf_cos(turn);
    float scale[2] = {(float)(m[0] * cosine - m[1] * sine), (float)(m[2] * sine + m[3] * cosine)};
    tree *moved = draft_extend(d, reference, "KHR_texture_transform");
    tree_set_floats(moved, "offset", m + 4, 2);
    if (turn != 0) tree_set_floats(moved, "rotation", &(float){(float)turn}, 1);
    tree_set_floats(moved, "scale", scale, 2);
}

bool draft_texture(draft *d, tree *reference, const surf_texture *texture, const char *label) {
    uint32_t image = draft_image(d, texture, label);
    if (image == TREE_NONE || !draft_ok(d)) return false;
    uint32_t old = tree_index(tree_get(reference, "index"));
    const tree *source = draft_source(d, "textures", old);
    tree *json = source ? tree_copy(source) : tree_new(d->arena, TREE_OBJECT);
    if (!source || gltf_texture_image(gltf_at(d->file, "textures", old)).index != image ||
        image >= d->known[DRAFT_IMAGES]) {
        tree *made = tree_at(d->lists[DRAFT_IMAGES], image);
        if (made && !made->origin) made->origin = tree_index(tree_get(source, "source")) + 1;
        set_source(d, json, image);
    }
    set_sampler(d, json, texture);
    tree_set_whole(reference, "index", share(d, DRAFT_TEXTURES, json));
    set_placement(d, reference, texture);
    return true;
}
