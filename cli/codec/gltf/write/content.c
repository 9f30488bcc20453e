/* The digest of a GLB's content: FNV-1a 64 of its JSON, without the offsets and lengths that follow
 * from how pictures are compressed, and then of a digest for each view. That of a PNG is its
 * pixels', and that of any other view its bytes'. */
#include "codec/gltf/write/draft.h"

#include "base/hash.h"
#include "base/parallel.h"
#include "codec/picture/picture.h"

typedef struct view_digest {
    surf_bytes bytes;
    bool is_picture, known;
    uint32_t image;
    uint64_t digest;
} view_digest;

static surf_status digest_view(void *user, surf_chunk chunk, surf_error *err) {
    view_digest *view = (view_digest *)user + chunk.begin;
    if (view->known) return SURF_OK;
    if (!view->is_picture) {
        view->digest = surf_fnv(SURF_FNV_START, view->bytes.data, view->bytes.size);
        return SURF_OK;
    }
    surf_image *image;
    surf_status status = picture_decode(view->bytes, NULL, &image, err);
    if (status != SURF_OK) surf_error_prefix(err, "images[%u]", view->image);
    SURF_TRY(status);
    view->digest = surf_image_digest(image);
    surf_image_destroy(image);
    return SURF_OK;
}

static view_digest *list_views(gltf_file *file, size_t count, const tree *known) {
    view_digest *views = gltf_allocate(file, &file->arena, count, sizeof *views);
    for (size_t i = 0; i < count && file->status == SURF_OK; i++) {
        views[i].bytes = gltf_view_bytes(gltf_at(file, "bufferViews", i));
        gltf_charge(file, views[i].bytes.size);
    }
    for (uint32_t i = 0; i < gltf_count(file, "images"); i++) {
        gltf_item item = gltf_link(gltf_at(file, "images", i), "bufferView", "bufferViews");
        if (!item.json || file->status != SURF_OK) continue;
        view_digest *view = &views[item.index];
        const picture_codec *codec = picture_codec_of(view->bytes);
        const draft_picture *picture = tree_at(known, i) ? known->items[i]->payload : NULL;
        view->is_picture = codec && codec->digests_pixels;
        view->image = i;
        view->known = view->is_picture && picture && picture->has_digest;
        if (view->known) view->digest = picture->digest;
    }
    return views;
}

static surf_status digest_file(surf_context *ctx, gltf_file *file, const tree *known, uint64_t *out,
                               surf_error *err) {
    size_t count = gltf_count(file, "bufferViews");
    view_digest *views = list_views(file, count, known);
    SURF_TRY(file->status);
    if (ctx) SURF_TRY(surf_parallel_try(ctx, NULL, count, 1, digest_view, views, err));
    for (size_t i = 0; !ctx && i < count; i++)
        SURF_TRY(digest_view(views, (surf_chunk){.begin = i}, err));
    tree *root = tree_parse(&file->arena, file->text);
    tree *list = tree_get(root, "bufferViews");
    for (size_t i = 0; i < count; i++) {
        tree_remove(tree_at(list, i), "byteOffset");
        if (views[i].is_picture) tree_remove(tree_at(list, i), "byteLength");
    }
    tree_remove(tree_at(tree_get(root, "buffers"), 0), "byteLength");
    surf_buffer text = {0};
    tree_print(root, &text);
    for (size_t i = 0; i < count; i++) surf_put_u64(&text, views[i].digest);
    *out = surf_fnv(SURF_FNV_START, text.data, text.size);
    bool failed = text.failed || !root;
    surf_buffer_free(&text);
    return failed ? surf_out_of_memory(err) : SURF_OK;
}

surf_status draft_content_digest(surf_context *ctx, surf_bytes bytes, const tree *known,
                                 uint64_t *out, surf_error *err) {
    gltf_file file = {.err = err};
    surf_status status = gltf_open(bytes, &file);
    if (status == SURF_OK) status = digest_file(ctx, &file, known, out, err);
    gltf_close(&file);
    return status;
}

surf_status gltf_content_digest(surf_context *ctx, surf_bytes file, uint64_t *out,
                                surf_error *err) {
    return draft_content_digest(ctx, file, NULL, out, err);
}
