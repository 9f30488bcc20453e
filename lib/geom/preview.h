/* Shaded, antialiased pictures of a model or of a flat material, under studio lights that follow
 * the camera. The result is opaque RGBA8. */
#ifndef SURF_GEOM_PREVIEW_H
#define SURF_GEOM_PREVIEW_H

#include "base/context.h"
#include "geom/camera.h"
#include "geom/model.h"
#include "image/image.h"

/* A picture of any format and size, or none. */
typedef struct surf_preview_map {
    const surf_image *image;
    uint32_t uv_set;
    uint32_t channel; /* of a map of one value: 0 red or grey, 1 green, 2 blue, 3 alpha */
    bool nearest;     /* square texels close up; far away it is filtered all the same */
    bool clamp;       /* does not repeat */
    bool no_mips;     /* for an atlas, whose neighbours would bleed in from far away */
    const surf_texture *placement; /* optional: a model's own wrapping and UV transform */
} surf_preview_map;

typedef enum surf_lightmap_kind {
    SURF_LIGHTMAP_LINEAR, /* holds linear light */
    SURF_LIGHTMAP_ENCODED /* multiplies the albedo as it is stored, as Quake does */
} surf_lightmap_kind;

/* Start from surf_preview_material_default. */
typedef struct surf_preview_material {
    surf_preview_map albedo_map, emissive_map;    /* sRGB; times `color` and `emissive` */
    surf_preview_map normal_map;                  /* tangent space */
    surf_preview_map roughness_map, metallic_map; /* in place of `roughness` and `metallic` */
    surf_preview_map ao_map;
    surf_preview_map lightmap; /* in place of the studio lights */
    surf_vec3 color, emissive; /* linear; white and black by default */
    float roughness, metallic;
    float roughness_scale, metallic_scale, normal_scale,
        ao_strength;      /* of the maps; 1 by default */
    float lightmap_scale; /* 1 by default */
    surf_lightmap_kind lightmap_kind;
    float alpha_cutoff; /* where the albedo's alpha is below it there is a hole; 0 for none */
    bool directx;       /* the normal map's green points down */
    bool unlit;         /* the albedo as it is */
    bool hidden;
} surf_preview_material;

surf_preview_material surf_preview_material_default(void);
/* A model's own material, with those of its pictures that are loaded. */
surf_preview_material surf_preview_material_from(const surf_model_material *material);

/* Zero is the default of every field. */
typedef struct surf_preview_scene {
    const surf_model *model;
    /* Indexed by each triangle's material. The last also serves all later ones, so one will do for
     * a whole model. With none, the model's own are used. */
    const surf_preview_material *materials;
    size_t material_count;
    const uint32_t *triangle_materials; /* in place of the model's own, as for UDIM tiles */
    bool cull_back_faces;
    surf_color background; /* where alpha is 0: the studio's, with the model's shadow on it */
    /* Optional: the sRGB colour that is seen in a direction, in place of the background. */
    surf_vec3 (*sky)(const void *user, surf_vec3 direction);
    const void *sky_user;
} surf_preview_scene;

/* A NULL view is the default one. */
surf_status surf_preview_model(surf_context *ctx, const surf_preview_scene *scene,
                               const surf_view *view, surf_image **out, surf_error *err);
/* Flags each triangle that the same call would show, so that only their pictures need be made. A
 * material with an alpha cut-off is taken to hide nothing. */
surf_status surf_preview_visible(surf_context *ctx, const surf_preview_scene *scene,
                                 const surf_view *view, bool *seen, surf_error *err);
/* One material, face on and filling the picture, which by default has the shape of its maps. A
 * camera that is turned or moved sees it as a panel of height 1 that faces +Z. */
surf_status surf_preview_flat(surf_context *ctx, const surf_preview_material *material,
                              const surf_view *view, surf_image **out, surf_error *err);

#endif
