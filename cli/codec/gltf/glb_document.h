/* A glTF document on its way to being written. Its JSON is printed here and not by a library, whose
 * versions print numbers differently: the file's bytes are its digest. */
#ifndef CLI_CODEC_GLTF_GLB_DOCUMENT_H
#define CLI_CODEC_GLTF_GLB_DOCUMENT_H

#include "base/table.h"
#include "codec/gltf/glb_write.h"

typedef enum glb_list {
    GLB_EXTENSIONS,
    GLB_NODES,
    GLB_MESHES,
    GLB_MATERIALS,
    GLB_TEXTURES,
    GLB_SAMPLERS,
    GLB_IMAGES,
    GLB_ACCESSORS,
    GLB_VIEWS,
    GLB_LIST_COUNT
} glb_list;

typedef struct glb_document {
    const surf_model *model;
    uint32_t uv_sets;
    surf_arena arena;
    surf_buffer binary, lists[GLB_LIST_COUNT]; /* a list is the text between its brackets */
    uint32_t counts[GLB_LIST_COUNT];
    surf_table numbers; /* of the items that glb_share has added, by their text */
} glb_document;

/* Starts a list's next item, which the caller prints into the result. `number` may be NULL. */
surf_buffer *glb_add(glb_document *doc, glb_list list, uint32_t *number);
/* The number of the item with this text, which is added if it is new. The text is borrowed, and
 * may be NULL if the document's arena has failed. */
uint32_t glb_share(glb_document *doc, glb_list list, const char *text);
/* Bytes that are not UTF-8 are taken for Latin-1. */
void glb_put_string(surf_buffer *out, const char *text);
void glb_put_name(surf_buffer *out, const char *name);
void glb_put_uri(surf_buffer *out, const char *path);
/* A GLB as far as its binary data, which is a multiple of 4 bytes. The JSON is padded in place. */
surf_status glb_put_head(surf_buffer *json, size_t binary_size, surf_buffer *out, surf_error *err);
void glb_put_floats(surf_buffer *out, const char *key, const float *values, size_t count);
uint32_t glb_add_material(glb_document *doc, const surf_material *material);

#endif
