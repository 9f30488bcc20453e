/* A loaded Quake or Half-Life level. format/bsp.h checks every number in it once, so that code
 * here may index without tests. Z is up, and lengths are map units. */
#ifndef SURF_GEOM_LEVEL_LEVEL_H
#define SURF_GEOM_LEVEL_LEVEL_H

#include "base/memory.h"
#include "base/vec.h"
#include "geom/level/entities.h"

#define SURF_MIP_COUNT 4
#define SURF_FACE_STYLES 16
#define SURF_LUXEL_SHIFT 4 /* 16 texels to a luxel, unless a map says otherwise */
#define SURF_MAX_LUXEL_SHIFT 7
#define SURF_MAX_TREE_DEPTH 2048
#define SURF_HOLE_INDEX 255 /* of a masked texture */

typedef enum surf_level_format {
    SURF_BSP29,
    SURF_BSP30, /* Half-Life; the others are Quake's */
    SURF_BSP2,
    SURF_2PSB
} surf_level_format;

typedef enum surf_texture_kind {
    SURF_TEXTURE_PLAIN,
    SURF_TEXTURE_MASKED,
    SURF_TEXTURE_LIQUID,
    SURF_TEXTURE_SKY,
    SURF_TEXTURE_TOOL
} surf_texture_kind;

surf_texture_kind surf_texture_kind_of(const char *name);
/* As strcmp, but in any letter case. */
int surf_compare_texture_names(const char *a, const char *b);

typedef struct surf_level_texture {
    char name[17]; /* empty where the map has no entry */
    surf_texture_kind kind;
    uint32_t width, height;
    /* Mip m is max(width >> m, 1) by max(height >> m, 1) indices. Never NULL in a loaded level. */
    const uint8_t *mips[SURF_MIP_COUNT];
    const uint8_t *palette; /* 256 RGB triples of its own, or NULL for the game's */
    bool missing;           /* the pixels are a placeholder's */
    /* The numbers of the textures in its animation, from frame 0; none if it stands still. */
    const uint32_t *frames;
    uint32_t frame_count;
} surf_level_texture;

typedef struct surf_plane {
    surf_vec3 normal;
    float distance; /* a point's height is dot(normal, point) - distance */
} surf_plane;

typedef struct surf_texinfo {
    float axes[2][4]; /* s and t, in texels: x, y, z and offset */
    uint32_t texture;
    bool special; /* sky or liquid that needs no lightmap */
} surf_texinfo;

/* The lighting keys that the compiler saved for a texinfo, under these names. */
typedef struct surf_face_keys {
    float phong_angle, phong_angle_concave; /* degrees, or 0 */
    float phong_group, minlight, light_alpha;
    surf_vec3 minlight_color; /* 0..1 */
    bool has_minlight, has_minlight_color, has_light_alpha, has_light_twosided;
    bool light_twosided, light_ignore, no_minlight, no_shadow, no_dirt, no_bounce;
} surf_face_keys;

/* The other such keys that change ericw-tools' light; NULL after the last. */
const char *surf_unfollowed_field(uint32_t index);

/* Where a face's light lies: for each style a block of size[0] by size[1] samples. */
typedef struct surf_face_light {
    int64_t offset; /* in samples; -1 for no lightmap */
    uint32_t size[2];
    uint32_t style_count; /* only those whose blocks lie wholly inside the level's light */
    uint16_t styles[SURF_FACE_STYLES];
    uint32_t shift; /* sample (i, j) is at texture position mins + (i << shift, j << shift) ... */
    bool decoupled; /* ... unless this is set: then `axes` turn a point into (i, j) */
    float axes[2][4];
} surf_face_light;

typedef struct surf_level_face {
    const uint32_t *corners; /* vertex numbers, clockwise from the front; may be fewer than 3 */
    uint32_t corner_count;
    uint32_t plane, texinfo;
    uint32_t model; /* the first that holds it, or UINT32_MAX */
    bool back;      /* it looks along its plane's negated normal */
    int32_t mins[2];
    uint32_t extents[2]; /* texels, in whole luxels; may be 0, or too large for a picture */
    surf_face_light light;
} surf_level_face;

/* The values are each encoding's size in bytes. */
typedef enum surf_light_encoding {
    SURF_LIGHT_GREY = 1,
    SURF_LIGHT_RGB = 3,
    SURF_LIGHT_RGB9E5 = 4
} surf_light_encoding;

typedef struct surf_level_light {
    const uint8_t *samples;
    size_t count; /* with none, every face is drawn fully lit */
    surf_light_encoding encoding;
    const char *source;     /* for reports: "grey lump", ".lit", "traced" and so on */
    const char *stale_lump; /* a colour lump that was passed over for its size, or NULL */
    size_t cut_faces;       /* those that lost a style because the light ends too soon */
} surf_level_light;

enum { SURF_CONTENTS_EMPTY = -1, SURF_CONTENTS_SOLID = -2, SURF_CONTENTS_SKY = -6 };

/* Trees have no cycles, share no nodes, and are at most SURF_MAX_TREE_DEPTH deep. */
typedef struct surf_level_node {
    uint32_t plane;
    int32_t children[2]; /* front, back; a child c < 0 is leaf -1 - c */
} surf_level_node;

typedef struct surf_level_model {
    surf_vec3 low, high;
    int32_t root; /* like a node's child */
    uint32_t first_face, face_count;
    const surf_entity *entity; /* the first that uses it, or NULL */
    surf_vec3 origin;          /* the entity's, which moves it */
} surf_level_model;

/* All numbers are finite. To replace the light, change `light` and each face's, with memory from
 * `arena`. */
struct surf_level {
    surf_arena arena;
    surf_bytes file; /* borrowed */
    surf_level_format format;
    surf_entities entities;
    surf_level_light light;
    surf_vec3 *vertices;
    surf_plane *planes;
    surf_texinfo *texinfos;
    surf_level_texture *textures;
    surf_level_face *faces;
    surf_level_node *nodes;
    int32_t *leaf_contents;
    surf_level_model *models; /* the world is the first, and is always there */
    size_t vertex_count, plane_count, texinfo_count, texture_count, face_count, node_count,
        leaf_count, model_count;
    const surf_face_keys *face_keys; /* for each texinfo; NULL without a .texinfo.json */
    uint32_t unfollowed_fields;      /* a bit for each surf_unfollowed_field that that file has */
    /* Once it has been relit. */
    const uint8_t *directions;   /* three bytes for each sample, as in a .lux; or NULL */
    surf_level_light grey_light; /* the largest channel of each sample */
    bool restyled;               /* entities were given styles, which the game needs */
};

const char *surf_level_format_name(surf_level_format format);
/* The brush model that an entity uses, or NULL. */
surf_level_model *surf_level_entity_model(const surf_level *level, const surf_entity *entity);

/* The WADs that a level's author used, or NULL. */
const char *surf_level_wad_list(const surf_level *level);
/* Cuts the next file from the front of a map's `wad` list, and leaves its base name in `name`, with
 * ".wad" added if it lacks that. False at the end of the list. */
#define SURF_WAD_NAME_SIZE 256
bool surf_wad_next_name(const char **list, char name[SURF_WAD_NAME_SIZE]);

/* One texture or luxel coordinate of a point, rounded as map compilers round it. */
static inline float surf_level_project(const float axis[4], surf_vec3 point) {
    return (float)((double)point.x * axis[0] + (double)point.y * axis[1] +
                   (double)point.z * axis[2] + axis[3]);
}

/* Sets a face's mins, extents and light.size for luxels of 1 << shift texels, and clears
 * light.decoupled. False if its texture coordinates are out of all reason. */
bool surf_level_measure_face(const surf_level *level, surf_level_face *face, uint32_t shift);

/* The points of a face's plane by texture position: origin + s * along[0] + t * along[1]. */
typedef struct surf_face_frame {
    double origin[3], along[2][3];
} surf_face_frame;
/* False if the texture axes are zero, parallel or edge-on to the face. */
bool surf_level_face_frame(const surf_level *level, const surf_level_face *face,
                           surf_face_frame *out);

static inline const surf_level_texture *surf_level_face_texture(const surf_level *level,
                                                                const surf_level_face *face) {
    return &level->textures[level->texinfos[face->texinfo].texture];
}

static inline surf_vec3 surf_level_face_normal(const surf_level *level,
                                               const surf_level_face *face) {
    return surf_scale(level->planes[face->plane].normal, face->back ? -1.0F : 1.0F);
}

static inline uint32_t surf_mip_side(uint32_t side, uint32_t mip) {
    return SURF_MAX(side >> mip, 1U);
}

#endif
