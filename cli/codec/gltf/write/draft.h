/* A glTF document while it is patched. New items go at the ends of their lists; afterwards those
 * that have fallen out of use are swept away, and new ones take their numbers.
 *
 * Faults are kept as the reader keeps them, in `file->status`, or in the arena's `failed`. */
#ifndef CLI_CODEC_GLTF_WRITE_DRAFT_H
#define CLI_CODEC_GLTF_WRITE_DRAFT_H

#include "base/table.h"
#include "codec/gltf/file.h"
#include "codec/gltf/write.h"
#include "codec/gltf/write/tree.h"

/* In the order of sweeping: each is named only by those before it, or from elsewhere. */
typedef enum draft_list {
    DRAFT_MESHES,
    DRAFT_MATERIALS,
    DRAFT_TEXTURES,
    DRAFT_SAMPLERS,
    DRAFT_IMAGES,
    DRAFT_ACCESSORS,
    DRAFT_VIEWS,
    DRAFT_LISTS
} draft_list;

/* The payload of an image. That of a new view is a surf_bytes. */
typedef struct draft_picture {
    surf_bytes bytes; /* none if its file is missing */
    const char *media_type, *ending;
    bool has_digest, recoded;
    uint64_t digest; /* of its pixels */
} draft_picture;

typedef struct draft {
    surf_context *ctx;
    surf_asset *asset;
    const gltf_request *request;
    gltf_file *file;
    surf_arena *arena;
    tree *root;
    const tree *source;          /* as it was read */
    tree *lists[DRAFT_LISTS];    /* an item's `origin` is the number from 1 of its forerunner */
    uint32_t known[DRAFT_LISTS]; /* how many the source has */
    bool *spare[DRAFT_LISTS];    /* those of them that it did not use either, and that stay */
    uint32_t *material_numbers;  /* for each of the asset's: its number from 1, once it has one */
    bool *repainted;             /* for each of the source's materials: it has changed */
    surf_table made;             /* numbers from 1, by a text that tells what was made */
    uint32_t forgotten;          /* stands in for one of those when memory has run out */
} draft;

extern const char *const draft_list_names[DRAFT_LISTS];

static inline bool draft_ok(const draft *d) {
    return d->file->status == SURF_OK && !d->arena->failed;
}

/* Where the number from 1 of a thing is kept, which is 0 until it has been made. Never NULL. */
uint32_t *draft_recall(draft *d, const char *format, ...) SURF_PRINTF(2, 3);
/* An item of the source. */
const tree *draft_source(const draft *d, const char *list, uint32_t index);
/* An object's extension, which is made and declared if need be. */
tree *draft_extend(draft *d, tree *object, const char *name);
void draft_unextend(tree *object, const char *name);
/* Lists it under `extensionsUsed` or `extensionsRequired`. */
void draft_declare(draft *d, const char *list, const char *name);

/* Lists a file that lies beside a .gltf, and names it in the `uri` of an image or buffer. */
void draft_put_beside(draft *d, tree *owner, gltf_beside file, gltf_written *out);

/* sweep.c */
void draft_note_spares(draft *d);
void draft_sweep(draft *d, draft_list list);
/* Takes back the declarations of extensions that are no longer there. */
void draft_sweep_extensions(draft *d);

/* accessors.c. Each returns an accessor's number. */
uint32_t draft_indices(draft *d, const surf_primitive *primitive);
/* `values` has `width` floats for each vertex, or is NULL for `fill` throughout. */
uint32_t draft_floats(draft *d, const char *semantic, const void *values, uint32_t width,
                      size_t count, float fill);
/* The elements of one of the source's, in the order of a primitive's `source_vertices`. */
uint32_t draft_gather(draft *d, uint32_t accessor, const surf_primitive *primitive);
uint32_t draft_view(draft *d, surf_bytes bytes);

tree *draft_primitive(draft *d, const surf_primitive *primitive);
/* Writes the meshes, and points the nodes at them. */
void draft_scene(draft *d);

/* Its number, or TREE_NONE for glTF's own default. */
uint32_t draft_material(draft *d, uint32_t index);
/* Points a texture reference at a texture like this one. False if it has no picture to show. */
bool draft_texture(draft *d, tree *reference, const surf_texture *texture, const char *label);

/* pointers.c. Warns of animations whose material values have changed; before any sweep. */
void draft_check_pointers(draft *d);

/* images.c. The number of a texture's image, or TREE_NONE if that cannot be had. */
uint32_t draft_image(draft *d, const surf_texture *texture, const char *label);
const draft_picture *draft_picture_of(draft *d, tree *image);
/* Puts each image into the buffer, or beside the file. */
void draft_place_images(draft *d, gltf_written *out);

/* content.c: `known` is NULL, or a list of the file's images that have their payloads. */
surf_status draft_content_digest(surf_context *ctx, surf_bytes bytes, const tree *known,
                                 uint64_t *out, surf_error *err);

#endif
