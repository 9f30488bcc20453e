/* What a surface is made of. Every operation and every file format uses this one description. */
#ifndef SURFTOOL_MATERIAL_H
#define SURFTOOL_MATERIAL_H

#include "image.h"

SURF_BEGIN_DECLARATIONS

#define SURF_MAX_UV_SETS 4

typedef enum surf_texture_wrap {
    SURF_TEXTURE_REPEAT = 0,
    SURF_TEXTURE_CLAMP = 1,
    SURF_TEXTURE_MIRROR = 2
} surf_texture_wrap;

/* A picture and how it lies on a surface. All zeros is no texture. */
typedef struct surf_texture {
    const surf_image *image; /* borrowed; NULL if there is none or it is not loaded */
    const char *name;        /* its path from the model's folder; NULL if it has none */
    uint32_t picture;        /* in an asset: its picture's number from 1, or 0 */
    uint32_t uv_set;
    uint32_t channel;   /* of a map of one value: 0 red or grey, 1 green, 2 blue, 3 alpha */
    uint32_t wrap[2];   /* a surf_texture_wrap for u and for v */
    float transform[6]; /* a to f */
    bool transformed;   /* if so, u' = a u + c v + e and v' = b u + d v + f */
    bool nearest;       /* square texels close up */
    bool no_mips;       /* for an atlas, whose neighbours would bleed in from far away */
    bool reserved;
} surf_texture;

typedef enum surf_texture_role {
    SURF_TEXTURE_BASE_COLOR = 0, /* sRGB */
    SURF_TEXTURE_ROUGHNESS = 1,  /* glTF keeps it in green ... */
    SURF_TEXTURE_METALLIC = 2,   /* ... and this in blue of the same picture */
    SURF_TEXTURE_NORMAL = 3,     /* tangent space */
    SURF_TEXTURE_OCCLUSION = 4,
    SURF_TEXTURE_EMISSIVE = 5, /* sRGB */
    SURF_TEXTURE_HEIGHT = 6,
    SURF_TEXTURE_LIGHTMAP = 7,
    SURF_TEXTURE_TRANSMISSION = 8
} surf_texture_role;
#define SURF_TEXTURE_SLOTS 16 /* room for the roles of later versions */

typedef enum surf_texture_content {
    SURF_CONTENT_DATA = 0,
    SURF_CONTENT_COLOR = 1,    /* sRGB */
    SURF_CONTENT_NORMAL = 2,   /* in tangent space */
    SURF_CONTENT_DIRECTION = 3 /* in the tangent plane, in red and green, as anisotropy is */
} surf_texture_content;

/* A texture that has no role here, such as a clear coat's. It follows when UVs change. */
typedef struct surf_extra_texture {
    const char *key; /* by which its codec finds its place again */
    surf_texture texture;
    uint32_t content; /* a surf_texture_content */
    uint32_t reserved;
} surf_extra_texture;

typedef enum surf_alpha_mode {
    SURF_ALPHA_OPAQUE = 0,
    SURF_ALPHA_MASK = 1,
    SURF_ALPHA_BLEND = 2
} surf_alpha_mode;

typedef enum surf_lightmap_kind {
    SURF_LIGHTMAP_LINEAR = 0,  /* holds linear light */
    SURF_LIGHTMAP_ENCODED = 1, /* multiplies the base colour as it is stored, as Quake does */
    SURF_LIGHTMAP_SRGB = 2 /* holds light, sRGB-encoded if it has 8 bits, as MOZ_lightmap does */
} surf_lightmap_kind;

/* As in glTF: factors are linear, and multiply their textures. */
typedef struct surf_material {
    uint32_t struct_size;
    uint32_t alpha_mode;                       /* a surf_alpha_mode */
    const char *name;                          /* never NULL */
    surf_texture textures[SURF_TEXTURE_SLOTS]; /* by surf_texture_role */
    surf_extra_texture *extra_textures;
    size_t extra_texture_count;
    surf_color base_color;
    surf_vec3 emissive; /* its strength included */
    float metallic, roughness, normal_scale, occlusion_strength, alpha_cutoff, lightmap_scale;
    uint32_t lightmap_kind; /* a surf_lightmap_kind */
    uint32_t green;         /* the normal map's: SURF_GREEN_OPENGL or SURF_GREEN_DIRECTX */
    bool double_sided, unlit, hidden;
    bool changed;       /* since it was read, so that a writer must describe it afresh */
    uint32_t source;    /* its number in the file that it was read from, from 1; or 0 */
    float transmission; /* the share of light that passes through, as through glass */
} surf_material;

/* White, opaque, rough and not metallic. */
SURF_API void surf_material_init(surf_material *material, size_t size);
/* Gives it the maps of a set, on one UV set. A separate map goes before the packed `orm`. */
SURF_API void surf_material_use_set(surf_material *material, const surf_pbr_set *set,
                                    uint32_t uv_set);

SURF_END_DECLARATIONS

#endif
