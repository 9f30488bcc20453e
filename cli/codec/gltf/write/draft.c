/* The steps of writing, and the files that come of them. */
#include "codec/gltf/write/draft.h"

#include "codec/gltf/glb_document.h"

#include <stdio.h>
#include <stdlib.h>

/* Views may overlap, and each is copied. */
#define FREE_BYTES (1U << 20)
#define COPIES_PER_BYTE 16
#define PAGE_OUT_BYTES (8 << 20)

const char *const draft_list_names[DRAFT_LISTS] = {"meshes", "materials", "textures",   "samplers",
                                                   "images", "accessors", "bufferViews"};

uint32_t *draft_recall(draft *d, const char *format, ...) {
    va_list args, again;
    va_start(args, format);
    va_copy(again, args);
    size_t size = (size_t)vsnprintf(NULL, 0, format, args) + 1;
    uint32_t *number = surf_arena_alloc(d->arena, sizeof *number + size, 1);
    if (number) vsnprintf((char *)(number + 1), size, format, again);
    va_end(again);
    va_end(args);
    void **slot = number ? surf_table_slot(&d->made, (char *)(number + 1)) : NULL;
    if (slot) return *slot ? *slot : (*slot = number);
    d->arena->failed = true;
    return &d->forgotten;
}

const tree *draft_source(const draft *d, const char *list, uint32_t index) {
    return tree_at(tree_get(d->source, list), index);
}

void draft_declare(draft *d, const char *list, const char *name) {
    tree *names = tree_open(d->root, list, TREE_LIST);
    for (uint32_t i = 0; i < tree_count(names); i++)
        if (tree_string(names->items[i]) && strcmp(names->items[i]->text, name) == 0) return;
    tree_add(names, tree_text(d->arena, name));
}

tree *draft_extend(draft *d, tree *object, const char *name) {
    draft_declare(d, "extensionsUsed", name);
    return tree_open(tree_open(object, "extensions", TREE_OBJECT), name, TREE_OBJECT);
}

void draft_unextend(tree *object, const char *name) {
    tree *extensions = tree_get(object, "extensions");
    if (!tree_get(extensions, name)) return;
    tree_remove(extensions, name);
    tree_prune(object, "extensions");
}

void draft_put_beside(draft *d, tree *owner, gltf_beside file, gltf_written *out) {
    if (!draft_ok(d)) return;
    surf_buffer uri = {0};
    glb_put_uri(&uri, d->request->stem);
    glb_put_uri(&uri, file.ending);
    if (uri.failed || !SURF_PUSH(out->beside, file))
        d->arena->failed = true;
    else
        tree_set_text(owner, "uri", surf_arena_copy(d->arena, uri.data, uri.size));
    surf_buffer_free(&uri);
}

static void open_draft(draft *d) {
    tree *source = tree_parse(d->arena, d->file->text);
    for (draft_list list = 0; list < DRAFT_LISTS; list++) {
        d->known[list] = (uint32_t)gltf_count(d->file, draft_list_names[list]);
        tree *items = tree_get(source, draft_list_names[list]);
        for (uint32_t i = 0; i < tree_count(items); i++) items->items[i]->origin = i + 1;
    }
    d->source = source;
    d->root = tree_copy(source);
    for (draft_list list = 0; list < DRAFT_LISTS; list++)
        d->lists[list] = tree_open(d->root, draft_list_names[list], TREE_LIST);
    d->material_numbers = SURF_NEW(d->arena, uint32_t, d->asset->materials.count);
    d->repainted = SURF_NEW(d->arena, bool, d->known[DRAFT_MATERIALS]);
    draft_note_spares(d);
}

static uint64_t padded(uint64_t size) {
    return (size + 3) / 4 * 4;
}

/* Gives each view its place in the one buffer, and its bytes as a payload. Returns the size. */
static uint64_t lay_out_views(draft *d) {
    uint64_t size = 0, copied = 0;
    for (uint32_t i = 0; i < tree_count(d->lists[DRAFT_VIEWS]) && draft_ok(d); i++) {
        tree *view = d->lists[DRAFT_VIEWS]->items[i];
        if (!view->payload) {
            surf_bytes bytes = gltf_view_bytes(gltf_at(d->file, "bufferViews", view->origin - 1));
            view->payload = surf_arena_copy(d->arena, &bytes, sizeof bytes);
            copied += bytes.size;
        }
        if (!view->payload) break;
        /* The plain bytes were read, and the compressed ones lie outside any view. */
        draft_unextend(view, "EXT_meshopt_compression");
        draft_unextend(view, "KHR_meshopt_compression");
        size_t length = ((const surf_bytes *)view->payload)->size;
        tree_set_whole(view, "buffer", 0);
        tree_set_whole(view, "byteOffset", size);
        tree_set_whole(view, "byteLength", length);
        size += padded(length);
    }
    if (copied > FREE_BYTES + COPIES_PER_BYTE * d->file->bytes_read)
        gltf_fail(gltf_root(d->file), "its views overlap past the limit of %d times its size",
                  COPIES_PER_BYTE);
    return size;
}

static void copy_views(const draft *d, uint8_t *to) {
    const uint8_t *paged_out = to;
    for (uint32_t i = 0; to && i < tree_count(d->lists[DRAFT_VIEWS]); i++) {
        const surf_bytes *bytes = d->lists[DRAFT_VIEWS]->items[i]->payload;
        if (bytes->size) memcpy(to, bytes->data, bytes->size);
        memset(to + bytes->size, 0, (size_t)padded(bytes->size) - bytes->size);
        to += padded(bytes->size);
        if (!d->request->page_out || to - paged_out < PAGE_OUT_BYTES) continue;
        d->request->page_out(d->request->page_out_user);
        paged_out = to;
    }
}

/* The first buffer stands for them all, with its name and extras. */
static tree *merge_buffers(draft *d, uint64_t size) {
    tree *buffer = tree_at(tree_get(d->root, "buffers"), 0);
    if (!buffer || buffer->kind != TREE_OBJECT) buffer = tree_new(d->arena, TREE_OBJECT);
    tree_add(tree_set(d->root, "buffers", tree_new(d->arena, TREE_LIST)), buffer);
    tree_remove(buffer, "uri");
    draft_unextend(buffer, "EXT_meshopt_compression");
    draft_unextend(buffer, "KHR_meshopt_compression");
    tree_set_whole(buffer, "byteLength", size);
    if (!size) tree_remove(d->root, "buffers");
    return buffer;
}

static surf_status finish(draft *d, gltf_written *out, surf_error *err) {
    uint64_t size = lay_out_views(d);
    SURF_TRY(d->file->status);
    if (size > INT32_MAX)
        return surf_fail(err, SURF_E_LIMIT,
                         "the model is past the limit of 2 GiB; write it as .gltf, or split it");
    tree *buffer = merge_buffers(d, size);
    if (d->request->stem && size && draft_ok(d)) {
        uint8_t *binary = SURF_NEW(d->arena, uint8_t, (size_t)size);
        copy_views(d, binary);
        draft_put_beside(d, buffer, (gltf_beside){".bin", {binary, (size_t)size}}, out);
    }
    for (draft_list list = 0; list < DRAFT_LISTS; list++)
        tree_prune(d->root, draft_list_names[list]);
    draft_sweep_extensions(d);
    if (d->arena->failed) return surf_out_of_memory(err);
    if (d->request->stem) {
        tree_print(d->root, &out->file);
        surf_put_u8(&out->file, '\n');
        return out->file.failed ? surf_out_of_memory(err) : SURF_OK;
    }
    surf_buffer json = {0};
    tree_print(d->root, &json);
    surf_status status = glb_put_head(&json, (size_t)size, &out->file, err);
    surf_buffer_free(&json);
    SURF_TRY(status);
    copy_views(d, surf_buffer_extend(&out->file, (size_t)size));
    if (out->file.failed) return surf_out_of_memory(err);
    if (!out->holds_pictures) return SURF_OK;
    return draft_content_digest(d->ctx, surf_buffer_bytes(&out->file), d->lists[DRAFT_IMAGES],
                                &out->content, err);
}

static surf_status write_draft(draft *d, gltf_written *out, surf_error *err) {
    open_draft(d);
    for (uint32_t i = 0; i < d->file->material_count; i++) draft_material(d, i);
    if (d->ctx) draft_check_pointers(d);
    if (draft_ok(d)) draft_scene(d);
    for (draft_list list = 0; list < DRAFT_LISTS; list++) {
        draft_sweep(d, list);
        if (list == DRAFT_IMAGES) draft_place_images(d, out);
    }
    SURF_TRY(d->file->status);
    return d->arena->failed ? surf_out_of_memory(err) : finish(d, out, err);
}

surf_status gltf_write(surf_context *ctx, surf_asset *asset, const gltf_request *request,
                       gltf_written *out, surf_error *err) {
    static const char blank[] = "{\"asset\":{\"version\":\"2.0\",\"generator\":\"surftool\"},"
                                "\"scene\":0,\"scenes\":[{}]}";
    *out = (gltf_written){0};
    SURF_TRY(surf_asset_check(asset, err));
    gltf_file own = {.asset = asset, .err = err, .detail = GLTF_WHOLE};
    draft d = {ctx, asset, request, asset->source ? asset->source : &own, .arena = &out->arena};
    if (d.file->detail != GLTF_WHOLE)
        return surf_fail(err, SURF_E_ARGUMENT, "only an asset that was read whole can be written");
    d.file->err = err;
    d.file->status = SURF_OK;
    surf_status status = SURF_OK;
    if (!asset->source)
        status = gltf_open((surf_bytes){(const uint8_t *)blank, sizeof blank - 1}, &own);
    if (status == SURF_OK) status = write_draft(&d, out, err);
    surf_table_free(&d.made);
    gltf_close(&own);
    return status;
}

void gltf_written_free(gltf_written *written) {
    surf_buffer_free(&written->file);
    free(written->beside.items);
    surf_arena_free(&written->arena);
}
