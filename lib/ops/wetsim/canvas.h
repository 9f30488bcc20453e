/* What stands behind a surf_wet. canvas.c checks every argument, finds where rays land, counts
 * ticks and tracks flushes; a method only moves and shades liquid. */
#ifndef SURF_OPS_WETSIM_CANVAS_H
#define SURF_OPS_WETSIM_CANVAS_H

#include "base/context.h"
#include "base/options.h"
#include "base/vec.h"
#include "image/image.h"

#define SURF_WET_LAYERS 7

/* Where a stain lands. */
typedef struct surf_wet_spot {
    float u, v; /* finite, but not always within 0..1 */
    bool by_ray;
    /* The rest is set for a ray, and is in the model's own space. */
    uint32_t triangle;
    float weights[3]; /* of the triangle's corners */
    surf_vec3 position;
    surf_vec3 normal; /* of the triangle: a unit vector that faces the ray */
    surf_vec3 travel; /* the ray's unit direction */
} surf_wet_spot;

typedef struct surf_wet_rect {
    uint32_t left, top, width, height;
} surf_wet_rect;

/* paint, stamp and tick call surf_wet_touch if they change anything. */
typedef struct surf_wet_method {
    const char *name;
    uint32_t layer_count; /* it draws the surf_wet_layer values below this */
    /* An oblique impact keeps its width and grows longer, instead of keeping its length. */
    bool lengthens_oblique_hits;
    /* A UV outside 0..1 lands on the border, so a spray leaves such drops out. */
    bool clamps_uvs;
    /* Optional: whether there is any surface for a stain at a UV that reaches so many metres. */
    bool (*holds_uv)(const surf_wet *canvas, float u, float v, float reach);
    /* The stain is whole and checked, and its minor is filled in. */
    surf_status (*paint)(surf_wet *canvas, const surf_wet_spot *spot, const surf_stain *stain,
                         surf_error *err);
    /* The mask is GREY8, in picture texels, and may hang over any edge. */
    surf_status (*stamp)(surf_wet *canvas, const surf_image *mask, int32_t left, int32_t top,
                         surf_error *err);
    /* Runs `count` ticks from canvas->tick, which the caller then advances. Not called while
     * is_dry, and should return as soon as that holds. */
    surf_status (*tick)(surf_wet *canvas, uint32_t count, surf_error *err);
    bool (*is_dry)(const surf_wet *canvas);
    /* The rectangle lies within the pictures. Either array may be NULL. */
    surf_status (*read)(surf_wet *canvas, surf_wet_rect rect, uint8_t *amounts, uint16_t *ages,
                        surf_error *err);
    uint64_t (*digest)(const surf_wet *canvas);
    double (*area)(const surf_wet *canvas);
    /* Fills every texel of each picture that is not NULL. */
    surf_status (*draw)(surf_wet *canvas, surf_image *const layers[SURF_WET_LAYERS],
                        surf_error *err);
    void (*destroy)(surf_wet *canvas);
} surf_wet_method;

/* The first member of a method's own struct. */
struct surf_wet {
    const surf_wet_method *method;
    surf_context *ctx;
    surf_wet_ground ground;
    float world_to_model[12];
    uint64_t tick;
    /* A schedule is one piece of work, so limits on work count all of its calls together. A game
     * keeps a canvas for hours, so otherwise they count each call alone. */
    bool on_schedule;
    uint64_t last_tick;     /* that the schedule's present run may reach */
    uint64_t changed_since; /* or SURF_WET_UNCHANGED */
};

/* The keys meters_per_uv, base_color, base_roughness and base_metallic. */
extern const surf_option surf_wet_ground_options[];

/* Checks a caller's ground (or NULL) and fills in the struct. Holds nothing that needs freeing. */
surf_status surf_wet_begin(surf_wet *canvas, const surf_wet_method *method, surf_context *ctx,
                           const surf_wet_ground *ground, surf_error *err);

static inline void surf_wet_touch(surf_wet *canvas) {
    if (canvas->changed_since == SURF_WET_UNCHANGED) canvas->changed_since = canvas->tick;
}

static inline surf_format surf_wet_layer_format(uint32_t layer) {
    return layer == SURF_WET_AMOUNT   ? SURF_GREY8
           : layer == SURF_WET_HEIGHT ? SURF_GREY16
                                      : SURF_RGBA8;
}

/* Where a world-space ray meets the canvas's model, which it must have. False for a miss. */
bool surf_wet_aim(const surf_wet *canvas, const float from[3], const float direction[3],
                  surf_wet_spot *spot);
/* Shapes a stain for the canvas's method. `sine` is that of the angle to the surface. */
void surf_wet_shape_impact(const surf_wet *canvas, const surf_impact *impact, double sine,
                           surf_stain *stain);
surf_status surf_wet_paint_spot(surf_wet *canvas, const surf_wet_spot *spot,
                                const surf_stain *stain, surf_error *err);

#endif
