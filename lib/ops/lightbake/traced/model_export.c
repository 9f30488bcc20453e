/* The exports that flatten a model: `texturing: atlas` and `tiling`. */
#include "ops/lightbake/traced/model_export.h"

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
    /* Godot reads a base colour through the first UV set, whichever the file names. */
    model->uvs[0] = model->uvs[atlas.uv_set];
    atlas.uv_set = 0;
    model->colors = NULL;
    model->tangents = NULL;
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

static bool is_there(const surf_texture *texture) {
    return texture->image || texture->name || texture->picture;
}

static void warn_of_losses(surf_run *run, const surf_model *model) {
    static const char *const losses[] = {NULL, "occlusion picture", "extensions",
                                         "occlusion picture and extensions"};
    for (size_t i = 0; i < model->material_count; i++) {
        const surf_material *material = &model->materials[i];
        bool extended = material->extra_texture_count > 0 || material->transmission > 0;
        const char *lost =
            losses[is_there(&material->textures[SURF_TEXTURE_OCCLUSION]) + 2 * extended];
        if (!lost) continue;
        surf_warn(run->ctx,
                  "`texturing: tiling` drops the %s of materials such as \"%s\"; `texturing: "
                  "lightmap` keeps the model whole",
                  lost, material->name);
        return;
    }
}

static surf_status emit_model(surf_run *run, const surf_lightmap_params *params,
                              const surf_lightmap *lightmap, const picture_list *pictures,
                              surf_error *err) {
    bool tiling = params->texturing == SURF_TEXTURING_TILING;
    if (tiling) warn_of_losses(run, lightmap->model);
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

surf_status surf_lit_model_export(surf_run *run, const surf_lightmap_params *params,
                                  const surf_lightmap *lightmap, surf_error *err) {
    picture_list pictures;
    SURF_TRY(list_pictures(run, lightmap->model, &pictures, err));
    for (uint32_t i = 0; i < pictures.count; i++)
        SURF_TRY(surf_emit(run, "textures", (surf_place){.page = i}, pictures.images[i], err));
    return surf_wants(run, "model") ? emit_model(run, params, lightmap, &pictures, err) : SURF_OK;
}
