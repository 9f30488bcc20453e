#include "ops/lightbake/traced/model_export.h"

#include "geom/view/preview.h"
#include "image/srgb.h"

/* Light this many times the preview's white is as good as infinite there. */
#define PREVIEW_RANGE 16

/* ---- The materials' own pictures ------------------------------------------------------------- */

typedef struct picture_list {
    const surf_image **images;
    uint32_t count;
} picture_list;

static uint32_t picture_number(const picture_list *list, const surf_image *image) {
    uint32_t number = 0;
    while (number < list->count && list->images[number] != image) number++;
    return number;
}

/* Occlusion is left out, since the lightmap takes its place. */
static surf_status list_pictures(surf_run *run, const surf_model *model, picture_list *out,
                                 surf_error *err) {
    size_t most = model->material_count * SURF_TEXTURE_ROLES;
    *out = (picture_list){SURF_NEW(&run->arena, const surf_image *, most), 0};
    if (!out->images) return surf_out_of_memory(err);
    for (size_t i = 0; i < most && surf_wants(run, "textures"); i++) {
        size_t role = i % SURF_TEXTURE_ROLES;
        const surf_image *image = model->materials[i / SURF_TEXTURE_ROLES].textures[role].image;
        if (image && role != SURF_TEXTURE_OCCLUSION && picture_number(out, image) == out->count)
            out->images[out->count++] = image;
    }
    return SURF_OK;
}

surf_status surf_lit_model_expect(surf_run *run, const surf_model *model, surf_error *err) {
    picture_list list;
    SURF_TRY(list_pictures(run, model, &list, err));
    surf_place *places = SURF_NEW(&run->arena, surf_place, list.count);
    if (!places) return surf_out_of_memory(err);
    for (uint32_t i = 0; i < list.count; i++) places[i].page = i;
    return surf_expect(run, "textures", places, list.count, err);
}

/* ---- The model ------------------------------------------------------------------------------- */

static surf_status link_picture(surf_run *run, const char *port, uint32_t uv_set, surf_texture *out,
                                surf_error *err) {
    *out = (surf_texture){.uv_set = uv_set};
    return surf_link(run, port, SURF_ONLY, &out->name, err);
}

static bool stays_in_square(const surf_model *model, uint32_t uv_set) {
    for (size_t i = 0; i < 3 * model->triangle_count; i++) {
        surf_vec2 uv = model->uvs[uv_set][i];
        if (uv.x < 0 || uv.x > 1 || uv.y < 0 || uv.y > 1) return false;
    }
    return true;
}

/* Turns a model into one that shows `atlas` and nothing else. */
static void wear_atlas(surf_model *model, surf_texture atlas) {
    model->colors = NULL;
    for (size_t i = 0; i < model->material_count; i++) {
        surf_material own = model->materials[i], *worn = &model->materials[i];
        *worn = surf_default_material();
        worn->name = own.name;
        worn->alpha_mode = own.alpha_mode;
        worn->alpha_cutoff = own.alpha_cutoff;
        worn->double_sided = own.double_sided;
        worn->unlit = true;
        worn->textures[SURF_TEXTURE_BASE_COLOR] = atlas;
    }
}

static surf_status keep_materials(surf_run *run, surf_model *model, const picture_list *pictures,
                                  surf_texture lightmap, float emissive_strength, surf_error *err) {
    for (size_t i = 0; i < model->material_count; i++) {
        surf_material *material = &model->materials[i];
        material->textures[SURF_TEXTURE_OCCLUSION] = lightmap;
        material->occlusion_strength = 1;
        material->emissive = surf_scale(material->emissive, emissive_strength);
        for (int role = 0; role < SURF_TEXTURE_ROLES; role++) {
            surf_texture *texture = &material->textures[role];
            if (role == SURF_TEXTURE_OCCLUSION) continue;
            texture->name = NULL;
            surf_place place = {.page = picture_number(pictures, texture->image)};
            if (texture->image) SURF_TRY(surf_link(run, "textures", place, &texture->name, err));
        }
    }
    return SURF_OK;
}

static surf_status emit_model(surf_run *run, const surf_lightmap_params *params,
                              const surf_lightmap *lightmap, const picture_list *pictures,
                              surf_error *err) {
    bool tiling = params->texturing == SURF_TEXTURING_TILING;
    surf_model *model;
    SURF_TRY(surf_model_copy(lightmap->model, 0, &model, err));
    SURF_TRY(surf_keep_model(run, model, err));
    surf_texture baked;
    SURF_TRY(link_picture(run, tiling ? "lightmap" : "atlas", lightmap->uv_set, &baked, err));
    if (stays_in_square(model, lightmap->uv_set))
        baked.wrap[0] = baked.wrap[1] = SURF_TEXTURE_CLAMP;
    if (tiling)
        SURF_TRY(keep_materials(run, model, pictures, baked, lightmap->emissive_strength, err));
    else
        wear_atlas(model, baked);
    model->lightmap_scale = tiling ? params->range : 0;
    return surf_emit_model(run, model, err);
}

/* ---- Pictures -------------------------------------------------------------------------------- */

static surf_status light_picture(surf_run *run, const surf_lightmap *lightmap, float range,
                                 surf_format format, const surf_image **out, surf_error *err) {
    surf_image *image;
    SURF_TRY(surf_lightmap_picture(run->ctx, lightmap, range, format, &image, err));
    *out = image;
    return surf_keep_image(run, image, err);
}

/* A camera that stands in the scene sees the sky. One that circles it keeps the studio's backdrop.
 */
static surf_color background(const surf_lightmap_params *params, const surf_lightmap *lightmap) {
    surf_vec3 sky = surf_scale(lightmap->sky, params->exposure);
    if (params->view->camera.position[0] == SURF_CAMERA_UNSET || !(surf_brightness(sky) > 0))
        return (surf_color){0, 0, 0, 0};
    return (surf_color){surf_linear_to_srgb(surf_saturate(sky.x)),
                        surf_linear_to_srgb(surf_saturate(sky.y)),
                        surf_linear_to_srgb(surf_saturate(sky.z)), 1};
}

/* Shows `atlas` if there is one, and otherwise the materials, which are sharper, times the light.
 */
static surf_status draw_preview(surf_run *run, const surf_lightmap_params *params,
                                const surf_lightmap *lightmap, const surf_image *atlas,
                                const surf_image **out, surf_error *err) {
    const surf_model *model = lightmap->model;
    surf_texture baked = {.image = atlas, .uv_set = lightmap->uv_set, .no_mips = true};
    if (!atlas)
        SURF_TRY(light_picture(run, lightmap, PREVIEW_RANGE / params->exposure, SURF_RGBA16,
                               &baked.image, err));
    surf_material *materials = SURF_NEW(&run->arena, surf_material, model->material_count);
    if (!materials) return surf_out_of_memory(err);
    for (size_t i = 0; i < model->material_count; i++) {
        const surf_material *own = &model->materials[i];
        surf_material *shown = &materials[i];
        *shown = surf_preview_plain_material();
        shown->alpha_mode = own->alpha_mode;
        shown->alpha_cutoff = own->alpha_cutoff;
        shown->textures[SURF_TEXTURE_BASE_COLOR] =
            atlas ? baked : own->textures[SURF_TEXTURE_BASE_COLOR];
        shown->unlit = atlas != NULL;
        if (atlas) continue;
        shown->base_color = own->base_color;
        shown->textures[SURF_TEXTURE_EMISSIVE] = own->textures[SURF_TEXTURE_EMISSIVE];
        shown->emissive = surf_scale(own->emissive, lightmap->emissive_strength * params->exposure);
        shown->textures[SURF_TEXTURE_LIGHTMAP] = baked;
        shown->lightmap_scale = PREVIEW_RANGE;
    }
    surf_preview_scene scene = {.model = model,
                                .materials = materials,
                                .material_count = model->material_count,
                                .cull_back_faces = true,
                                .background = background(params, lightmap)};
    surf_image *image;
    SURF_TRY(surf_preview_model(run->ctx, &scene, params->view, &image, err));
    *out = image;
    return surf_keep_image(run, image, err);
}

static surf_status emit_pictures(surf_run *run, const surf_lightmap_params *params,
                                 const surf_lightmap *lightmap, surf_error *err) {
    enum { LINEAR, SRGB, ATLAS, PREVIEW };
    surf_result made[] = {{.output = "lightmap"},
                          {.output = "lightmap_srgb"},
                          {.output = "atlas"},
                          {.output = "preview"}};
    for (int i = LINEAR; i <= SRGB; i++)
        if (surf_wants(run, made[i].output))
            SURF_TRY(light_picture(run, lightmap, params->range,
                                   i == SRGB ? SURF_RGBA8 : SURF_RGBA16, &made[i].image, err));
    if (made[LINEAR].image || made[SRGB].image)
        surf_lightmap_warn_of_clipping(run->ctx, lightmap, params->range);
    bool previews_atlas =
        surf_wants(run, "preview") && (params->shading || lightmap->model->colors);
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
    return surf_emit_all(run, made, SURF_COUNT(made), err);
}

surf_status surf_lit_model_export(surf_run *run, const surf_lightmap_params *params,
                                  const surf_lightmap *lightmap, surf_error *err) {
    SURF_TRY(emit_pictures(run, params, lightmap, err));
    picture_list pictures;
    SURF_TRY(list_pictures(run, lightmap->model, &pictures, err));
    for (uint32_t i = 0; i < pictures.count; i++)
        SURF_TRY(surf_emit(run, "textures", (surf_place){.page = i}, pictures.images[i], err));
    return surf_wants(run, "model") ? emit_model(run, params, lightmap, &pictures, err) : SURF_OK;
}
