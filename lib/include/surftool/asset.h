/* Assets: meshes, their instances, materials and pictures, as a file such as glTF holds them. An
 * asset knows no file format. A codec keeps the source beside it, and writes by patching that. */
#ifndef SURFTOOL_ASSET_H
#define SURFTOOL_ASSET_H

#include "material.h"

SURF_BEGIN_DECLARATIONS

/* With v running up, the bitangent is sign * cross(normal, direction). A sign of 0 means none. */
typedef struct surf_tangent {
    surf_vec3 direction;
    float sign;
} surf_tangent;

/* Indexed triangles of one material, in their mesh's own space. The front of a triangle is its
 * counter-clockwise side, and UV (0, 0) is the top left of a picture. */
typedef struct surf_primitive {
    size_t vertex_count, triangle_count;
    uint32_t *indices; /* three for each triangle */
    /* For each vertex. All but the positions may be NULL. */
    surf_vec3 *positions, *normals;
    surf_tangent *tangents;
    surf_color *colors; /* linear */
    surf_vec2 *uvs[SURF_MAX_UV_SETS];
    /* Once vertices have been split: for each, the one that it was when the asset was made, so
     * that whatever else a file holds of it can follow. NULL until then. */
    uint32_t *source_vertices;
    uint32_t *variant_materials; /* others that it may be shown in; may be NULL */
    size_t variant_count;
    uint32_t material;
    uint32_t changed; /* SURF_HAS_ bits of what has been remade or removed since it was read */
    uint32_t source_mesh, source_primitive; /* its place in the file, each from 1; or 0 */
} surf_primitive;

enum {
    SURF_HAS_NORMALS = 1,
    SURF_HAS_TANGENTS = 2,
    SURF_HAS_COLORS = 4,
    SURF_HAS_UVS = 256 /* shifted left by the set's number */
};

/* A primitive's vertices as a skin or morph targets leave them, by source vertex. NULL arrays are
 * the primitive's own. */
typedef struct surf_pose {
    surf_vec3 *positions, *normals;
    surf_tangent *tangents;
} surf_pose;

/* One showing of a mesh, which is a run of primitives. */
typedef struct surf_instance {
    const char *name; /* never NULL */
    uint32_t first_primitive, primitive_count;
    double matrix[4][3];      /* into the world. Columns: the three axes, then the origin. */
    surf_pose *poses;         /* NULL, or one for each of its primitives */
    uint32_t source_node;     /* its place in the file, from 1; or 0 */
    uint32_t source_instance; /* among that node's GPU instances, from 1; or 0 */
} surf_instance;

/* A picture that textures share. */
typedef struct surf_picture {
    const char *name;     /* its path from the model's folder; NULL if it is inside the model */
    const uint8_t *bytes; /* its file, where that is at hand; borrowed */
    size_t size;
    surf_image *image; /* the asset's own; NULL while it is not decoded */
    uint64_t digest;   /* of a new one's pixels, once it has been encoded */
    uint32_t source;   /* its number in the model's file, from 1; 0 for a new one */
    uint32_t reserved;
} surf_picture;

typedef enum surf_model_light_type {
    SURF_MODEL_LIGHT_POINT,
    SURF_MODEL_LIGHT_SPOT,
    SURF_MODEL_LIGHT_SUN
} surf_model_light_type;

/* A light of KHR_lights_punctual, in world space and in the file's units (candela, or lux). */
typedef struct surf_model_light {
    uint32_t type;                 /* a surf_model_light_type */
    surf_vec3 position, direction; /* the unit direction in which the light travels */
    surf_vec3 color;               /* linear */
    float intensity;
    float range;                    /* 0 for no end */
    float inner_angle, outer_angle; /* radians from a spot's axis */
} surf_model_light;

/* It owns all that these calls give. A pointer to an item lasts until another of its kind is added.
 * Names are borrowed. */
typedef struct surf_asset surf_asset;

SURF_API surf_status surf_asset_create(surf_asset **out, surf_error *err);
SURF_API void surf_asset_destroy(surf_asset *asset);

/* Each adds an item for the caller to fill in. A primitive has zeroed arrays for its SURF_HAS_
 * bits, an instance the identity, and a material its defaults. */
SURF_API surf_status surf_asset_add_primitive(surf_asset *asset, size_t vertex_count,
                                              size_t triangle_count, uint32_t attributes,
                                              surf_primitive **out, surf_error *err);
SURF_API surf_status surf_asset_add_instance(surf_asset *asset, uint32_t first_primitive,
                                             uint32_t primitive_count, surf_instance **out,
                                             surf_error *err);
SURF_API surf_status surf_asset_add_material(surf_asset *asset, surf_material **out,
                                             surf_error *err);
SURF_API surf_status surf_asset_add_picture(surf_asset *asset, surf_picture **out, surf_error *err);
SURF_API surf_status surf_asset_add_light(surf_asset *asset, surf_model_light **out,
                                          surf_error *err);

/* Items by number from 0, or NULL past the last. */
SURF_API surf_primitive *surf_asset_primitive(const surf_asset *asset, size_t index);
SURF_API surf_instance *surf_asset_instance(const surf_asset *asset, size_t index);
SURF_API surf_material *surf_asset_material(const surf_asset *asset, size_t index);
SURF_API surf_picture *surf_asset_picture(const surf_asset *asset, size_t index);
SURF_API surf_model_light *surf_asset_light(const surf_asset *asset, size_t index);

/* Whether a texture set gets new UVs before it is painted. */
typedef enum surf_unwrap_mode {
    SURF_UNWRAP_AUTO = 0, /* if it has none, or too few texels of its own */
    SURF_UNWRAP_ALWAYS = 1,
    SURF_UNWRAP_NEVER = 2
} surf_unwrap_mode;

/* With a codec, an operation decodes each picture only while it works on it, and encodes each new
 * one as soon as it is done, so that memory does not grow with the number of texture sets. Without
 * one, every picture needs its `image`, and keeps it. */
typedef struct surf_picture_codec {
    uint32_t struct_size;
    uint32_t reserved;
    /* Leaves *out NULL for a picture that cannot be had, which is then taken to be absent. */
    surf_status (*decode)(void *user, const surf_picture *picture, surf_image **out,
                          surf_error *err);
    /* Sets `bytes` and `size` from `image`; they must outlast the asset. Any thread may call it. */
    surf_status (*encode)(void *user, surf_picture *picture, surf_error *err);
    void *user;
} surf_picture_codec;

SURF_API void surf_asset_use_codec(surf_asset *asset, const surf_picture_codec *codec);

/* A model that lies far from (0, 0, 0) for its size would lose its detail as floats. The first call
 * gives a point near such an asset, and otherwise the one that it is measured from. The second
 * measures it from there: so are its models then, and every position that is given with them. */
SURF_API void surf_asset_find_origin(const surf_asset *asset, double origin[3]);
SURF_API void surf_asset_move_origin(surf_asset *asset, const double origin[3]);

/* An asset's instances as triangles in world space, which is what rays and texels meet. */
typedef struct surf_model surf_model;

/* Checks the asset. The model borrows its names and decoded pictures. */
SURF_API surf_status surf_model_from_asset(const surf_asset *asset, surf_model **out,
                                           surf_error *err);
/* The reverse: an instance for each object, with a primitive for each of its materials. It borrows
 * the model's names and pictures. */
SURF_API surf_status surf_asset_from_model(const surf_model *model, surf_asset **out,
                                           surf_error *err);
/* For an operation that lays texels on a UV set: takes those UVs through the transform of each
 * material's first texture on it. The model looks as it did. With `for_new_picture`, a transform
 * that only makes UVs tile is passed over. */
SURF_API surf_status surf_model_place_texels(surf_model *model, uint32_t uv_set,
                                             bool for_new_picture, surf_error *err);
SURF_API void surf_model_destroy(surf_model *model);

SURF_END_DECLARATIONS

#endif
