/* Pictures: those that have not changed keep their bytes, and the others are PNGs. */
#include "codec/gltf/write/draft.h"

#include "base/text.h"
#include "codec/picture/picture.h"
#include "geom/asset/pictures.h"

#define LABEL_LIMIT 64

/* The kinds that glTF, or an extension of it, may hold. */
static bool identify(draft_picture *picture) {
    static const struct {
        const char *media_type, *ending, *magic;
        size_t at;
    } kinds[] = {{"image/png", ".png", "\x89PNG", 0},     {"image/jpeg", ".jpg", "\xff\xd8\xff", 0},
                 {"image/webp", ".webp", "WEBP", 8},      {"image/ktx2", ".ktx2", "KTX 20", 1},
                 {"image/vnd-ms.dds", ".dds", "DDS ", 0}, {"image/avif", ".avif", "ftypavi", 4}};
    for (size_t i = 0; i < SURF_COUNT(kinds); i++) {
        size_t size = strlen(kinds[i].magic);
        if (picture->bytes.size < kinds[i].at + size ||
            memcmp(picture->bytes.data + kinds[i].at, kinds[i].magic, size) != 0)
            continue;
        picture->media_type = kinds[i].media_type;
        picture->ending = kinds[i].ending;
        return true;
    }
    return false;
}

static void encode(draft *d, const surf_image *image, draft_picture *out) {
    surf_picture picture = {.image = (surf_image *)image};
    const surf_picture_codec *codec = &d->asset->codec;
    if (!codec->encode)
        d->file->status = surf_fail(d->file->err, SURF_E_ARGUMENT, "the asset has no codec");
    if (draft_ok(d)) d->file->status = codec->encode(codec->user, &picture, d->file->err);
    *out = (draft_picture){.bytes = {picture.bytes, picture.size},
                           .has_digest = true,
                           .recoded = true,
                           .digest = surf_image_digest(image)};
    identify(out);
}

/* Its file if every engine reads that kind, or if the source has chosen it; and else a PNG. */
static draft_picture prepare(draft *d, uint32_t number) {
    const surf_picture *picture = &d->asset->pictures.items[number - 1];
    const surf_side_reader *side = &d->request->pictures;
    draft_picture made = {.bytes = {picture->bytes, picture->size}, .digest = picture->digest};
    made.has_digest = picture->bytes && picture->digest;
    if (!picture->bytes && picture->name && side->read)
        d->file->status = side->read(side->user, picture->name, &made.bytes, d->file->err);
    if (!draft_ok(d) || (picture->name && !made.bytes.data && !picture->image)) return made;
    if (identify(&made) &&
        (picture->source || strcmp(made.ending, ".png") == 0 || strcmp(made.ending, ".jpg") == 0))
        return made;
    surf_texture texture = {.picture = number};
    d->file->status = surf_asset_load(d->asset, &texture, d->file->err);
    if (texture.image && draft_ok(d)) encode(d, texture.image, &made);
    return made;
}

const draft_picture *draft_picture_of(draft *d, tree *image) {
    if (!image || !draft_ok(d)) return NULL;
    if (image->payload) return image->payload;
    draft_picture made = prepare(d, d->file->picture_of[image->origin - 1]);
    image->payload = surf_arena_copy(d->arena, &made, sizeof made);
    return draft_ok(d) ? image->payload : NULL;
}

uint32_t draft_image(draft *d, const surf_texture *texture, const char *label) {
    const surf_picture *picture = surf_asset_picture(d->asset, (size_t)texture->picture - 1);
    if (!draft_ok(d) || (!picture && !texture->image)) return TREE_NONE;
    if (picture && picture->source - 1 < d->known[DRAFT_IMAGES]) return picture->source - 1;
    uint32_t *number = picture ? draft_recall(d, "picture %u", texture->picture)
                               : draft_recall(d, "image %p", (const void *)texture->image);
    if (*number) return *number - 1;
    draft_picture made = {0};
    if (picture)
        made = prepare(d, texture->picture);
    else
        encode(d, texture->image, &made);
    tree *image = tree_new(d->arena, TREE_OBJECT);
    if (!made.media_type || !image) return TREE_NONE;
    tree_set_text(image, "name", label);
    image->payload = surf_arena_copy(d->arena, &made, sizeof made);
    *number = 1 + tree_add(d->lists[DRAFT_IMAGES], image);
    return *number - 1;
}

static bool is_plain(char c) {
    return (surf_lower(c) >= 'a' && surf_lower(c) <= 'z') || (c >= '0' && c <= '9') || c == '-';
}

/* After its name, so far as that is safe in a path and tells it from the others in any case. */
static const char *choose_ending(draft *d, const tree *image, uint32_t number, const char *kind) {
    const char *name = tree_string(tree_get(image, "name"));
    char label[LABEL_LIMIT + 1] = "", folded[LABEL_LIMIT + 1] = "";
    for (size_t i = 0; name && name[i] && i < LABEL_LIMIT; i++) {
        label[i] = is_plain(name[i]) ? name[i] : '_';
        folded[i] = surf_lower(label[i]);
    }
    uint32_t *uses = draft_recall(d, "label %s", folded);
    if (*label && !(*uses)++) return surf_arena_printf(d->arena, "_%s%s", label, kind);
    return surf_arena_printf(d->arena, "_%s.%u%s", *label ? label : "image", number, kind);
}

static void place_image(draft *d, uint32_t number, gltf_written *out) {
    tree *image = d->lists[DRAFT_IMAGES]->items[number];
    const draft_picture *picture = draft_picture_of(d, image);
    if (!picture || !picture->bytes.size) return;
    const char *media_type = picture->media_type;
    if (!media_type && !tree_get(image, "mimeType")) media_type = "application/octet-stream";
    tree_set_text(image, "mimeType", media_type);
    if (!d->request->stem) {
        if (picture->recoded || tree_string(tree_get(image, "uri")) ||
            !tree_get(image, "bufferView"))
            tree_set_whole(image, "bufferView", draft_view(d, picture->bytes));
        tree_remove(image, "uri");
        out->holds_pictures = true;
        return;
    }
    const char *ending =
        choose_ending(d, image, number, picture->ending ? picture->ending : ".dat");
    tree_remove(image, "bufferView");
    draft_put_beside(d, image, (gltf_beside){ending, picture->bytes}, out);
}

void draft_place_images(draft *d, gltf_written *out) {
    for (uint32_t i = 0; i < tree_count(d->lists[DRAFT_IMAGES]); i++) place_image(d, i, out);
}
