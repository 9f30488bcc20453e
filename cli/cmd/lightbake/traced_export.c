/* The outputs of a model's lightbake. */
#include "cmd/lightbake/traced_model.h"
#include "codec/glb_write.h"
#include "geom/preview.h"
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
static surf_status list_pictures(job *job, const surf_model *model, picture_list *out,
                                 surf_error *err) {
    size_t most = model->material_count * SURF_TEXTURE_ROLES;
    *out = (picture_list){SURF_NEW(job_arena(job), const surf_image *, most), 0};
    if (!out->images) return surf_out_of_memory(err);
    for (size_t i = 0; i < most && job_wants(job, "textures"); i++) {
        size_t role = i % SURF_TEXTURE_ROLES;
        const surf_image *image = model->materials[i / SURF_TEXTURE_ROLES].textures[role].image;
        if (image && role != SURF_TEXTURE_OCCLUSION && picture_number(out, image) == out->count)
            out->images[out->count++] = image;
    }
    return SURF_OK;
}

surf_status traced_expect_textures(job *job, const surf_model *model, surf_error *err) {
    picture_list list;
    SURF_TRY(list_pictures(job, model, &list, err));
    job_place *places = SURF_NEW(job_arena(job), job_place, list.count);
    if (!places) return surf_out_of_memory(err);
    for (uint32_t i = 0; i < list.count; i++) places[i].page = i;
    return job_expect(job, "textures", places, list.count, err);
}

/* ---- The model ------------------------------------------------------------------------------- */

static surf_status link_picture(job *job, const char *port, uint32_t uv_set, surf_texture *out,
                                surf_error *err) {
    *out = (surf_texture){.uv_set = uv_set};
    return job_output_link(job, "model", port, JOB_ONLY, &out->name, err);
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
        surf_model_material own = model->materials[i], *worn = &model->materials[i];
        *worn = surf_model_default_material();
        worn->name = own.name;
        worn->alpha_mode = own.alpha_mode;
        worn->alpha_cutoff = own.alpha_cutoff;
        worn->double_sided = own.double_sided;
        worn->unlit = true;
        worn->textures[SURF_TEXTURE_BASE_COLOR] = atlas;
    }
}

static surf_status keep_materials(job *job, surf_model *model, const picture_list *pictures,
                                  surf_texture lightmap, float emissive_strength, surf_error *err) {
    for (size_t i = 0; i < model->material_count; i++) {
        surf_model_material *material = &model->materials[i];
        material->textures[SURF_TEXTURE_OCCLUSION] = lightmap;
        material->occlusion_strength = 1;
        material->emissive = surf_scale(material->emissive, emissive_strength);
        for (int role = 0; role < SURF_TEXTURE_ROLES; role++) {
            surf_texture *texture = &material->textures[role];
            if (role == SURF_TEXTURE_OCCLUSION) continue;
            texture->name = NULL;
            job_place place = {.page = picture_number(pictures, texture->image)};
            if (texture->image)
                SURF_TRY(job_output_link(job, "model", "textures", place, &texture->name, err));
        }
    }
    return SURF_OK;
}

static surf_status emit_model(job *job, const traced_model_params *params,
                              const surf_lightmap *lightmap, const picture_list *pictures,
                              surf_error *err) {
    bool tiling = params->texturing == MAP_TEXTURING_TILING;
    surf_model *model;
    SURF_TRY(traced_copy_model(job, lightmap->model, 0, &model, err));
    surf_texture baked;
    SURF_TRY(link_picture(job, tiling ? "lightmap" : "atlas", lightmap->uv_set, &baked, err));
    if (stays_in_square(model, lightmap->uv_set))
        baked.wrap[0] = baked.wrap[1] = SURF_TEXTURE_CLAMP;
    if (tiling)
        SURF_TRY(keep_materials(job, model, pictures, baked, lightmap->emissive_strength, err));
    else
        wear_atlas(model, baked);
    surf_buffer bytes = {0};
    surf_status status =
        glb_write(model, (glb_extras){.lightmap_scale = tiling ? params->range : 0}, &bytes, err);
    if (status == SURF_OK)
        status = job_emit_bytes(job, "model", JOB_ONLY, surf_buffer_bytes(&bytes), err);
    surf_buffer_free(&bytes);
    return status;
}

/* ---- Pictures -------------------------------------------------------------------------------- */

static surf_status light_picture(job *job, const surf_lightmap *lightmap, float range,
                                 surf_format format, const surf_image **out, surf_error *err) {
    surf_image *image;
    SURF_TRY(surf_lightmap_picture(job_context(job), lightmap, range, format, &image, err));
    *out = image;
    return job_keep_image(job, image, err);
}

/* A camera that stands in the scene sees the sky. One that circles it keeps the studio's backdrop.
 */
static surf_color background(const traced_model_params *params, const surf_lightmap *lightmap) {
    surf_vec3 sky = surf_scale(lightmap->sky, params->exposure);
    if (params->view.camera.position[0] == SURF_CAMERA_UNSET || !(surf_brightness(sky) > 0))
        return (surf_color){0, 0, 0, 0};
    return (surf_color){surf_linear_to_srgb(surf_saturate(sky.x)),
                        surf_linear_to_srgb(surf_saturate(sky.y)),
                        surf_linear_to_srgb(surf_saturate(sky.z)), 1};
}

/* Shows `atlas` if there is one, and otherwise the materials, which are sharper, times the light.
 */
static surf_status draw_preview(job *job, const traced_model_params *params,
                                const surf_lightmap *lightmap, const surf_image *atlas,
                                const surf_image **out, surf_error *err) {
    const surf_model *model = lightmap->model;
    surf_preview_map baked = {.image = atlas, .uv_set = lightmap->uv_set, .no_mips = true};
    if (!atlas)
        SURF_TRY(light_picture(job, lightmap, PREVIEW_RANGE / params->exposure, SURF_RGBA16,
                               &baked.image, err));
    surf_preview_material *materials =
        SURF_NEW(job_arena(job), surf_preview_material, model->material_count);
    if (!materials) return surf_out_of_memory(err);
    for (size_t i = 0; i < model->material_count; i++) {
        surf_preview_material own = surf_preview_material_from(&model->materials[i]);
        surf_preview_material *shown = &materials[i];
        *shown = surf_preview_material_default();
        shown->alpha_cutoff = own.alpha_cutoff;
        shown->albedo_map = atlas ? baked : own.albedo_map;
        shown->unlit = atlas != NULL;
        if (atlas) continue;
        shown->color = own.color;
        shown->emissive_map = own.emissive_map;
        shown->emissive = surf_scale(own.emissive, lightmap->emissive_strength * params->exposure);
        shown->lightmap = baked;
        shown->lightmap_scale = PREVIEW_RANGE;
    }
    surf_preview_scene scene = {.model = model,
                                .materials = materials,
                                .material_count = model->material_count,
                                .cull_back_faces = true,
                                .background = background(params, lightmap)};
    surf_image *image;
    SURF_TRY(surf_preview_model(job_context(job), &scene, &params->view, &image, err));
    *out = image;
    return job_keep_image(job, image, err);
}

static surf_status emit_pictures(job *job, const traced_model_params *params,
                                 const surf_lightmap *lightmap, const surf_shading *shading,
                                 surf_error *err) {
    enum { LINEAR, SRGB, ATLAS, PREVIEW };
    job_picture made[] = {
        {.port = "lightmap"}, {.port = "lightmap_srgb"}, {.port = "atlas"}, {.port = "preview"}};
    for (int i = LINEAR; i <= SRGB; i++)
        if (job_wants(job, made[i].port))
            SURF_TRY(light_picture(job, lightmap, params->range,
                                   i == SRGB ? SURF_RGBA8 : SURF_RGBA16, &made[i].image, err));
    if (made[LINEAR].image || made[SRGB].image)
        surf_lightmap_warn_of_clipping(job_context(job), lightmap, params->range);
    bool previews_atlas = job_wants(job, "preview") && (shading || lightmap->model->colors);
    if (job_wants(job, "atlas") || previews_atlas) {
        surf_image *atlas;
        SURF_TRY(surf_lightmap_lit_albedo(job_context(job), lightmap, params->atlas_size,
                                          params->exposure, shading, &atlas, err));
        SURF_TRY(job_keep_image(job, atlas, err));
        made[ATLAS].image = atlas;
    }
    if (job_wants(job, "preview"))
        SURF_TRY(draw_preview(job, params, lightmap, previews_atlas ? made[ATLAS].image : NULL,
                              &made[PREVIEW].image, err));
    return job_emit_images(job, made, SURF_COUNT(made), err);
}

surf_status traced_export(job *job, const traced_model_params *params,
                          const surf_lightmap *lightmap, const surf_shading *shading,
                          surf_error *err) {
    SURF_TRY(emit_pictures(job, params, lightmap, shading, err));
    picture_list pictures;
    SURF_TRY(list_pictures(job, lightmap->model, &pictures, err));
    for (uint32_t i = 0; i < pictures.count; i++)
        SURF_TRY(job_emit_image(job, "textures", (job_place){.page = i}, pictures.images[i], err));
    return job_wants(job, "model") ? emit_model(job, params, lightmap, &pictures, err) : SURF_OK;
}
