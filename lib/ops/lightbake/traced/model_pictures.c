/* The pictures that a model's lightbake sends out: its pages of light, its atlas and its preview.
 */
#include "geom/view/preview.h"
#include "image/srgb.h"
#include "ops/lightbake/traced/environment.h"
#include "ops/lightbake/traced/model_export.h"

/* Light this many times the preview's white is as good as infinite there. */
#define PREVIEW_RANGE 16

static surf_status light_picture(surf_run *run, const surf_lightmap *lightmap, uint32_t page,
                                 float range, surf_format format, const surf_image **out,
                                 surf_error *err) {
    surf_image *image;
    SURF_TRY(surf_lightmap_picture(run->ctx, lightmap, page, range, format, &image, err));
    *out = image;
    return surf_keep_image(run, image, err);
}

/* ---- The preview ----------------------------------------------------------------------------- */

static surf_vec3 encoded(surf_vec3 light) {
    return (surf_vec3){surf_linear_to_srgb(surf_saturate(light.x)),
                       surf_linear_to_srgb(surf_saturate(light.y)),
                       surf_linear_to_srgb(surf_saturate(light.z))};
}

typedef struct surroundings {
    const surf_lightmap_params *params;
    surf_vec3 sky;
} surroundings;

static surf_vec3 see_surroundings(const void *user, surf_vec3 direction) {
    const surroundings *around = user;
    const surf_lightmap_params *params = around->params;
    surf_vec3 light = around->sky;
    for (size_t i = 0; i < params->light_count; i++)
        if (params->lights[i].type == SURF_LIGHT_ENVIRONMENT)
            light = surf_add(light, surf_environment_seen(&params->lights[i], direction));
    return encoded(surf_scale(light, params->exposure));
}

/* A camera that stands in the scene sees the sky. One that circles it keeps the studio's backdrop.
 */
static void set_backdrop(const surroundings *around, surf_preview_scene *scene) {
    const surf_lightmap_params *params = around->params;
    if (params->view->camera.position[0] == SURF_CAMERA_UNSET) return;
    surf_vec3 sky = surf_scale(around->sky, params->exposure), color = encoded(sky);
    if (surf_brightness(sky) > 0) scene->background = (surf_color){color.x, color.y, color.z, 1};
    scene->sky_user = around;
    for (size_t i = 0; i < params->light_count; i++)
        if (params->lights[i].type == SURF_LIGHT_ENVIRONMENT) scene->sky = see_surroundings;
}

/* A preview draws nothing translucent, and a window is better left out than drawn as a wall. */
static bool is_mostly_clear(const surf_material *material) {
    return (material->transmission > 0.5F &&
            !material->textures[SURF_TEXTURE_TRANSMISSION].image) ||
           (material->alpha_mode == SURF_ALPHA_BLEND && material->base_color.a < 0.5F);
}

/* The light as an engine has it from a written model: clipped at `range`, and in 8-bit steps. It is
 * decoded here, because engines filter it afterwards. */
static surf_status embedded_light(surf_run *run, const surf_lightmap *lightmap, float range,
                                  const surf_image **out, surf_error *err) {
    const surf_image *stored;
    surf_image *linear;
    SURF_TRY(light_picture(run, lightmap, SURF_EVERY_PAGE, range, SURF_RGBA8, &stored, err));
    SURF_TRY(surf_image_create(stored->width, stored->height, SURF_RGBA16, &linear, err));
    const float *decode = surf_srgb()->decode8;
    const uint8_t *from = stored->pixels;
    uint16_t *to = linear->pixels;
    for (size_t i = 0; i < 4 * surf_image_area(stored); i++)
        to[i] = surf_unit_to_u16(decode[from[i]]);
    *out = linear;
    return surf_keep_image(run, linear, err);
}

static surf_material shown_material(const surf_lightmap_params *params, const surf_material *own,
                                    surf_texture baked, bool is_atlas) {
    surf_material shown = surf_preview_plain_material();
    shown.alpha_mode = own->alpha_mode;
    shown.alpha_cutoff = own->alpha_cutoff;
    shown.hidden = is_mostly_clear(own);
    /* Exporters mark most walls double-sided, which would shut a cut-away. */
    bool stands_inside = params->view->camera.position[0] != SURF_CAMERA_UNSET;
    shown.double_sided =
        own->double_sided &&
        (params->two_sided || (params->texturing == SURF_TEXTURING_LIGHTMAP && stands_inside));
    shown.textures[SURF_TEXTURE_BASE_COLOR] =
        is_atlas ? baked : own->textures[SURF_TEXTURE_BASE_COLOR];
    shown.unlit = is_atlas;
    if (is_atlas) return shown;
    shown.base_color = own->base_color;
    shown.textures[SURF_TEXTURE_EMISSIVE] = own->textures[SURF_TEXTURE_EMISSIVE];
    shown.emissive = surf_scale(own->emissive, params->emissive_strength * params->exposure);
    shown.unlit = own->unlit && params->texturing == SURF_TEXTURING_LIGHTMAP;
    if (shown.unlit) return shown;
    shown.textures[SURF_TEXTURE_LIGHTMAP] = baked;
    shown.lightmap_scale = params->texturing == SURF_TEXTURING_LIGHTMAP
                               ? params->range * params->exposure
                               : PREVIEW_RANGE;
    return shown;
}

/* Shows `atlas` if there is one, and otherwise the materials, which are sharper, times the light.
 */
static surf_status draw_preview(surf_run *run, const surf_lightmap_params *params,
                                const surf_lightmap *lightmap, const surf_image *atlas,
                                const surf_image **out, surf_error *err) {
    const surf_model *model = lightmap->model;
    surf_texture baked = {.image = atlas, .uv_set = lightmap->uv_set, .no_mips = true};
    if (params->texturing == SURF_TEXTURING_LIGHTMAP)
        SURF_TRY(embedded_light(run, lightmap, params->range, &baked.image, err));
    else if (!atlas)
        SURF_TRY(light_picture(run, lightmap, SURF_EVERY_PAGE, PREVIEW_RANGE / params->exposure,
                               SURF_RGBA16, &baked.image, err));
    surf_material *materials = SURF_NEW(&run->arena, surf_material, model->material_count);
    if (!materials) return surf_out_of_memory(err);
    for (size_t i = 0; i < model->material_count; i++)
        materials[i] = shown_material(params, &model->materials[i], baked, atlas != NULL);
    surf_preview_scene scene = {.model = model,
                                .materials = materials,
                                .material_count = model->material_count,
                                .cull_back_faces = true,
                                .spare_double_sided = true};
    surroundings around = {params, lightmap->sky};
    set_backdrop(&around, &scene);
    surf_image *image;
    SURF_TRY(surf_preview_model(run->ctx, &scene, params->view, &image, err));
    *out = image;
    return surf_keep_image(run, image, err);
}

/* ---- All of them ----------------------------------------------------------------------------- */

static surf_status add_pages(surf_run *run, const surf_lightmap *lightmap, const char *output,
                             float range, surf_format format, surf_result *made, surf_error *err) {
    for (uint32_t page = 0; page < lightmap->pages.count && surf_wants(run, output); page++) {
        made[page] = (surf_result){output, {.page = page}, NULL};
        SURF_TRY(light_picture(run, lightmap, page, range, format, &made[page].image, err));
    }
    return SURF_OK;
}

surf_status surf_lit_model_pictures(surf_run *run, const surf_lightmap_params *params,
                                    const surf_lightmap *lightmap, surf_error *err) {
    enum { ATLAS, PREVIEW, PAGES };
    size_t count = PAGES + 2 * (size_t)lightmap->pages.count;
    surf_result *made = SURF_NEW(&run->arena, surf_result, count);
    if (!made) return surf_out_of_memory(err);
    made[ATLAS].output = "atlas";
    made[PREVIEW].output = "preview";
    bool floats = params->float_lightmap;
    SURF_TRY(add_pages(run, lightmap, "lightmap", floats ? 1 : params->range,
                       floats ? SURF_RGBA32F : SURF_RGBA16, made + PAGES, err));
    SURF_TRY(add_pages(run, lightmap, "lightmap_srgb", params->range, SURF_RGBA8,
                       made + PAGES + lightmap->pages.count, err));
    bool previews_atlas = surf_wants(run, "preview") &&
                          params->texturing != SURF_TEXTURING_LIGHTMAP &&
                          (params->shading || lightmap->model->colors);
    if (surf_wants(run, "atlas") || previews_atlas) {
        surf_image *atlas;
        SURF_TRY(surf_lightmap_lit_albedo(run->ctx, lightmap, params->atlas_size, params->exposure,
                                          params->shading, &atlas, err));
        SURF_TRY(surf_keep_image(run, atlas, err));
        made[ATLAS].image = atlas;
    }
    if (surf_wants(run, "preview"))
        SURF_TRY(draw_preview(run, params, lightmap, previews_atlas ? made[ATLAS].image : NULL,
                              &made[PREVIEW].image, err));
    return surf_emit_all(run, made, count, err);
}
