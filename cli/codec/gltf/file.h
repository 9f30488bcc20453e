/* What the parts of the glTF reader share.
 *
 * The first fault is kept in the file's `status`. From then on every getter returns its fallback,
 * so a run of them needs one check, made before any result is used as an index or a size. */
#ifndef CLI_CODEC_GLTF_FILE_H
#define CLI_CODEC_GLTF_FILE_H

#include "codec/gltf/gltf.h"

#include <jansson.h>

#define GLTF_NONE UINT32_MAX
#define GLTF_LIGHTMAP "MOZ_lightmap"
#define GLTF_SPECULAR_GLOSSINESS "KHR_materials_pbrSpecularGlossiness"
#define GLTF_KEY_STEP '\n' /* between the members that lead to an extra texture, in its key */

enum { GLTF_INT8 = 5120, GLTF_UINT8, GLTF_INT16, GLTF_UINT16, GLTF_UINT32 = 5125, GLTF_FLOAT32 };

/* The asset's primitives that one of the file's meshes gave. */
typedef struct gltf_span {
    bool read;
    uint32_t first, count;
} gltf_span;

typedef struct gltf_file {
    json_t *root;
    surf_bytes text, bin;
    surf_side_reader side;
    surf_arena arena;
    surf_bytes *buffers;             /* each is found on first use */
    struct gltf_accessor *accessors; /* each is checked on first use */
    surf_asset *asset;               /* that it is the source of */
    uint32_t *picture_of; /* for each image: the asset's picture from 1, once it has one */
    gltf_detail detail;
    bool high_uv_sets;
    gltf_span *meshes;
    const surf_primitive *primitives; /* as they were read, if the file was read whole */
    uint32_t material_count;          /* the asset's first so many were read */
    struct gltf_placed *nodes;        /* by number */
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
void gltf_check_extensions(gltf_file *file, gltf_notes *notes);
void gltf_refuse_compression(gltf_item where, const char *extension);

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
const gltf_accessor *gltf_accessor_of(gltf_item item);
size_t gltf_element_size(const gltf_accessor *accessor);
/* An element below the count as it is stored, or NULL for zeros. */
const uint8_t *gltf_element(const gltf_accessor *accessor, uint32_t element);
/* Fills `width` values from an element below the count. */
void gltf_read_floats(const gltf_accessor *accessor, uint32_t element, float *values);
bool gltf_holds_indices(const gltf_accessor *accessor);
uint32_t gltf_read_index(const gltf_accessor *accessor, uint32_t element);

/* ---- The scene ------------------------------------------------------------------------------- */

typedef struct gltf_placed {
    gltf_item node;
    surf_matrix world;
    bool hidden;
} gltf_placed;

/* Fills the file's `nodes`, and returns the numbers of those in the scene, parents first. */
uint32_t *gltf_place_nodes(gltf_file *file, size_t *count);

typedef struct gltf_trs {
    double translation[3], rotation[4], scale[3];
} gltf_trs;

surf_matrix gltf_trs_matrix(gltf_item where, const gltf_trs *trs);
/* A node's GPU instances: 0 if it is drawn once, as nodes are. */
uint32_t gltf_instance_count(gltf_item node);
gltf_trs gltf_instance_trs(gltf_item node, uint32_t instance);
/* Stands an instance of the node's mesh in its joints' pose, after any morphing. */
void gltf_skin(gltf_item node, gltf_item mesh, surf_instance *instance);

extern const char *const gltf_uv_keys[SURF_MAX_UV_SETS];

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

/* The primitive with this one's source, before anything changed it; NULL if there is none. */
const surf_primitive *gltf_as_read(const gltf_file *file, const surf_primitive *primitive);

/* The asset's picture for an image of the file, from 1; 0 on a fault. */
uint32_t gltf_share_picture(gltf_item image);
/* The image that a texture shows; its `index` is GLTF_NONE if there is none. */
gltf_item gltf_texture_image(gltf_item texture);
void gltf_read_sampler(gltf_item sampler, surf_texture *texture);
surf_texture gltf_read_texture(gltf_item reference);
/* Those of its extensions that have no role. */
void gltf_read_extra_textures(gltf_item item, surf_material *material);
void gltf_read_material(gltf_item item, surf_material *material);
surf_model_light gltf_read_light(const gltf_placed *placed);
/* Its name, which lasts as long as the asset. */
const char *gltf_keep_name(gltf_item item, const char *fallback);

#endif
