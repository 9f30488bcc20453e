/* What the photo look knows of a whole model, whatever its UVs: its shape, and the stains that
 * travel over it. All of an asset's sheets share one. */
#ifndef SURF_OPS_WEAR_PHOTO_SITE_H
#define SURF_OPS_WEAR_PHOTO_SITE_H

#include "geom/asset/curvature.h"
#include "geom/ray/bvh.h"
#include "ops/wear/photo/photo.h"

enum {
    PHOTO_LOADS = 3, /* dirt, rust and verdigris, as from AT_DIRT on */
    PHOTO_FINENESSES = 3,
    PHOTO_SITE_SPANS = 16
};

/* Loads at the points of a lattice in space that lie near the surface. */
typedef struct photo_stains {
    struct photo_stain_node *nodes; /* a hash table; NULL until drops have been traced */
    uint32_t mask, count;
    float cell; /* in the model's units */
} photo_stains;

/* A material, as a source of what travels. */
typedef struct photo_source {
    photo_scene scene; /* whose last material is the one that corrodes */
    photo_grunge grunge;
    float amount, mm; /* the second for each of the model's units */
} photo_source;

typedef struct photo_site {
    surf_arena arena;
    surf_context *ctx;
    surf_model model;          /* a borrowed view, whose UVs are never read */
    surf_vec3 middle, axes[3]; /* axes[1] is against gravity */
    float longest, radius;     /* of the bounds, and of the curvature; in the model's units */
    float ground, foot; /* the lowest level, from the middle, and how high above it mud splashes */
    surf_bvh *bvh;
    surf_curvature *curvature;
    double *areas; /* of the triangles up to and with each */
    /* For each triangle. */
    uint32_t *part_of;
    surf_vec3 *grain_of;
    uint8_t *metal_of;   /* 0 to 255; NULL for all metal */
    uint32_t *source_of; /* its place in `sources` */

    photo_source *sources;
    size_t source_count;
    uint32_t seed; /* of the drops */
    photo_stains stains[PHOTO_FINENESSES];
} photo_site;

/* Its sources start at amount 0, and every triangle has the first. */
surf_status surf_photo_site_create(surf_context *ctx, const surf_model *model,
                                   const float gravity[3], size_t source_count, photo_site **out,
                                   surf_error *err);
void surf_photo_site_destroy(photo_site *site);

/* Millimetres for each of the model's units. With `warns`, says so if its own size is not believed.
 */
float surf_photo_site_scale(const photo_site *site, const surf_wear_params *params, bool warns);
/* Sets a scene's extent and patterns, and focuses it. */
surf_status surf_photo_site_stage(const photo_site *site, float mm, float texel_mm, uint32_t seed,
                                  photo_scene *scene, surf_error *err);
/* Point `index` of `count` that are spread evenly by area. */
surf_model_point surf_photo_site_point(const photo_site *site, uint32_t seed, size_t index,
                                       size_t count);
/* Sets place i's position, normal and rise, and what else depends on the triangle alone. */
void surf_photo_site_place(const photo_site *site, float mm, surf_vec3 position, surf_vec3 normal,
                           uint32_t triangle, photo_places *places, size_t i);

/* The stains that suit a picture of this side, which are traced on first use. */
surf_status surf_photo_stains(photo_site *site, uint32_t side, const photo_stains **out,
                              surf_error *err);
/* For when the sources have changed. */
void surf_photo_forget_stains(photo_site *site);
void surf_photo_stains_at(const photo_site *site, const photo_stains *stains, surf_vec3 position,
                          float loads[PHOTO_LOADS]);

#endif
