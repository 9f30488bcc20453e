#include "job/model.h"

#include "geom/asset/pictures.h"
#include "job/model_file.h"

/* A factor that awaits a picture would make the whole material glow, or metal. */
static void drop_lone_factors(const model_file *file, surf_material *material, unsigned roles) {
    const surf_texture *glow = &material->textures[SURF_TEXTURE_EMISSIVE];
    const surf_texture *metal = &material->textures[SURF_TEXTURE_METALLIC];
    if (roles >> SURF_TEXTURE_EMISSIVE & 1 && glow->picture && !glow->name && !glow->image)
        material->emissive = (surf_vec3){0, 0, 0};
    if (file->obj && metal->picture && !metal->image) material->metallic = 0;
}

static surf_status load_textures(model_file *file, surf_model *model, unsigned textures,
                                 surf_error *err) {
    for (size_t i = 0; i < model->material_count; i++) {
        surf_material *material = &model->materials[i];
        unsigned roles = textures & JOB_ALL_TEXTURES;
        if (textures & JOB_CUTOUT_TEXTURES && material->alpha_mode != SURF_ALPHA_OPAQUE)
            roles |= 1U << SURF_TEXTURE_BASE_COLOR;
        SURF_TRY(surf_asset_load_material(file->asset, material, roles, err));
        drop_lone_factors(file, material, roles);
    }
    if (textures & JOB_ALL_TEXTURES) model_file_warn_of_materials(file);
    model_file_warn_of_bumps(file);
    size_t lost = file->lost_count;
    if (lost)
        surf_warn(job_context(file->job),
                  "%s: left out %zu texture%s missing or of a kind that is not read (%s%s); keep "
                  "textures beside the model, as PNG, JPEG or WebP",
                  job_input_name(file->input), lost, lost == 1 ? " that is" : "s that are",
                  file->first_lost, lost == 1 ? "" : ", ...");
    return SURF_OK;
}

static void destroy_model(void *model) {
    surf_model_destroy(model);
}

surf_status job_model(job *job, const job_input *input, unsigned wants, const surf_model **out,
                      surf_error *err) {
    unsigned textures = wants & (JOB_ALL_TEXTURES | JOB_CUTOUT_TEXTURES);
    *out = NULL;
    if (!input) return SURF_OK;
    model_file *file;
    SURF_TRY(model_file_open(job, input, textures ? GLTF_PICTURES : GLTF_SHAPE, &file, err));
    surf_model *model = file->obj;
    if (!model) {
        SURF_TRY(job_blame(input, surf_model_from_asset(file->asset, &model, err), err));
        SURF_TRY(job_defer(job, destroy_model, model, err));
    }
    SURF_TRY(load_textures(file, model, textures, err));
    for (uint32_t set = 0; set < SURF_MAX_UV_SETS; set++)
        if (wants & (JOB_PAINTS_ON(set) | JOB_BAKES_ON(set)))
            SURF_TRY(surf_model_place_texels(model, set, wants & JOB_BAKES_ON(set), err));
    *out = model;
    return SURF_OK;
}
