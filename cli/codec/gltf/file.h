/* What the parts of the glTF reader share.
 *
 * The first fault is kept in the file's `status`. From then on every getter returns its fallback,
 * so a run of them needs one check, made before any result is used as an index or a size. */
#ifndef CLI_CODEC_GLTF_FILE_H
#define CLI_CODEC_GLTF_FILE_H

#include "codec/gltf/gltf.h"

#include <jansson.h>

#define GLTF_NONE UINT32_MAX

typedef struct gltf_file {
    json_t *root;
    surf_bytes bin;
    surf_side_reader side;
    surf_arena arena;
    surf_bytes *buffers;             /* each is found on first use */
    struct gltf_accessor *accessors; /* each is checked on first use */
    surf_asset *asset;               /* that it is the source of */
    uint32_t *picture_of; /* for each image: the asset's picture from 1, once it has one */
    bool wants_pictures;
    uint64_t bytes_read, work;
    surf_status status;
    surf_error *err;
} gltf_file;

/* A JSON object, which may be absent, and the item of a top-level list that it is or is within. */
typedef struct gltf_item {
    gltf_file *file;
    json_t *json;
    const char *list; /* NULL for the root */
    uint32_t index;
} gltf_item;

surf_status gltf_open(surf_bytes bytes, gltf_file *file);
void gltf_close(gltf_file *file);

static inline gltf_item gltf_root(gltf_file *file) {
    return (gltf_item){file, file->root, NULL, 0};
}

void gltf_fail(gltf_item where, const char *format, ...) SURF_PRINTF(2, 3);
/* Counts work, in triangles or vertices, and fails once it is out of all proportion to the file. */
void gltf_charge(gltf_file *file, uint64_t work);
/* Zeroed memory from `arena`, or NULL and a fault. */
void *gltf_allocate(gltf_file *file, surf_arena *arena, size_t count, size_t size);

/* Members. One that is absent gives the fallback, and one of the wrong kind is a fault. */
gltf_item gltf_object(gltf_item item, const char *key);
gltf_item gltf_extension(gltf_item item, const char *name);
json_t *gltf_array(gltf_item item, const char *key);
const char *gltf_text(gltf_item item, const char *key, const char *fallback);
bool gltf_flag(gltf_item item, const char *key);
float gltf_number(gltf_item item, const char *key, float fallback);
uint32_t gltf_whole(gltf_item item, const char *key, uint32_t fallback);
uint32_t gltf_needed_whole(gltf_item item, const char *key);
/* Leaves `values` alone, and is false, if the member is absent. */
bool gltf_numbers(gltf_item item, const char *key, size_t count, double *values);

/* An item of a top-level list. `value` is its number, found within `from`, and may be NULL. */
gltf_item gltf_follow(gltf_item from, json_t *value, const char *list);
gltf_item gltf_link(gltf_item from, const char *key, const char *list);
gltf_item gltf_at(gltf_file *file, const char *list, size_t index);
size_t gltf_count(gltf_file *file, const char *list);

/* ---- Binary data ----------------------------------------------------------------------------- */

bool gltf_is_data_uri(const char *uri);
surf_bytes gltf_decode_data_uri(gltf_item item, const char *uri, surf_arena *arena);
/* Undoes percent-encoding. */
const char *gltf_decode_path(gltf_item item, const char *uri, surf_arena *arena);
surf_bytes gltf_view_bytes(gltf_item view);

typedef enum gltf_use { GLTF_VECTORS, GLTF_TANGENTS, GLTF_COLORS, GLTF_USES } gltf_use;

typedef struct gltf_accessor {
    bool checked, normalized;
    uint32_t count, width, component;
    const uint8_t *data; /* NULL for zeros */
    size_t stride;
    uint32_t sparse_count, sparse_component;
    const uint8_t *sparse_indices, *sparse_values;
    float *decoded[GLTF_USES]; /* which the primitives that use it share */
} gltf_accessor;

/* NULL if the member is absent, or on a fault. It has `least` to `most` parts to an element. */
const gltf_accessor *gltf_accessor_at(gltf_item from, const char *key, uint32_t least,
                                      uint32_t most);
/* Fills `width` values from an element below the count. */
void gltf_read_floats(const gltf_accessor *accessor, uint32_t element, float *values);
bool gltf_holds_indices(const gltf_accessor *accessor);
uint32_t gltf_read_index(const gltf_accessor *accessor, uint32_t element);

/* ---- The scene ------------------------------------------------------------------------------- */

typedef struct gltf_placed {
    gltf_item node;
    surf_matrix world;
} gltf_placed;

/* The nodes of the scene, parents first, in the file's arena. */
gltf_placed *gltf_place_nodes(gltf_file *file, size_t *count);

/* A primitive of a placed node. */
typedef struct gltf_primitive {
    gltf_item item;
    const gltf_accessor *positions, *normals, *tangents, *colors, *uvs[SURF_MAX_UV_SETS], *indices;
    uint32_t mode, triangle_count;
    uint32_t material; /* GLTF_NONE for the default one */
} gltf_primitive;

gltf_primitive gltf_read_primitive(gltf_item item);
/* Adds it to the asset, with its material's number in the file. */
void gltf_add_primitive(const gltf_primitive *primitive, uint32_t place_in_mesh);
/* Its vertices under these weights of its morph targets. */
surf_pose gltf_morph(const gltf_primitive *primitive, const surf_primitive *read, json_t *weights);

void gltf_read_material(gltf_item item, surf_material *material);
surf_model_light gltf_read_light(const gltf_placed *placed);
/* Its name, which lasts as long as the asset. */
const char *gltf_keep_name(gltf_item item, const char *fallback);

#endif
