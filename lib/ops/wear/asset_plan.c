/* What must be known of all of an asset's materials before any is worn: what each is made of, and
 * so what runs from it onto the others. */
#include "image/sampler.h"
#include "ops/wear/asset.h"
#include "ops/wear/photo/site.h"

enum { SOURCE_GRUNGE_SIDE = 256 }; /* as fine as drops are spread */

/* A material's value times its texture, at the middle of a triangle. */
static float value_at(const surf_model *model, size_t t, const surf_texture *texture,
                      float factor) {
    if (!texture->image || !model->uvs[texture->uv_set]) return factor;
    surf_vec2 uv = surf_blend2(model->uvs[texture->uv_set] + 3 * t, 1.0F / 3, 1.0F / 3);
    surf_color c = surf_texture_sample(texture, false, uv);
    return factor * (const float[]){c.r, c.g, c.b, c.a}[texture->channel];
}

/* By area, since most of a picture may lie on nothing. One material's picture is open at a time. */
static surf_status measure(surf_painting *painting, size_t number, uint8_t *metal_of,
                           wear_values *out, surf_error *err) {
    const surf_model *model = painting->model;
    surf_material *material = &painting->asset->materials.items[number];
    unsigned roles = 1U << SURF_TEXTURE_METALLIC | 1U << SURF_TEXTURE_ROUGHNESS;
    SURF_TRY(surf_asset_load_material(painting->asset, material, roles, err));
    double metal = 0, rough = 0, all = 0;
    for (size_t t = 0; t < model->triangle_count; t++) {
        if (model->material_of[t] != number) continue;
        double area = surf_triangle_area(model->positions + 3 * t);
        float metallic =
            value_at(model, t, &material->textures[SURF_TEXTURE_METALLIC], material->metallic);
        metal_of[t] = surf_unit_to_u8(surf_smoothstep(0.35F, 0.65F, metallic));
        all += area;
        metal += area * metal_of[t] / 255;
        rough +=
            area * (255 - metal_of[t]) / 255 *
            value_at(model, t, &material->textures[SURF_TEXTURE_ROUGHNESS], material->roughness);
    }
    *out = (wear_values){all > 0 ? (float)(metal / all) : material->metallic,
                         all > metal ? (float)(rough / (all - metal)) : material->roughness};
    return surf_asset_stow(painting->run->ctx, painting->asset, err);
}

static surf_status settle(surf_painting *painting, size_t number, uint8_t *metal_of,
                          wear_plan_entry *entry, surf_error *err) {
    surf_wear_params *params = &entry->params;
    SURF_TRY(
        surf_params_adopt(surf_wear_options, entry->choice.params, params, sizeof *params, err));
    if (!entry->choice.params) params->material = SURF_WEAR_AUTO;
    if (params->look == SURF_WEAR_USUAL_LOOK) params->look = SURF_WEAR_PHOTO;
    params->green = SURF_GREEN_OPENGL;
    entry->guess = (wear_guess){params->material, params->material, SURF_WEAR_AUTO};
    if (entry->choice.amount == 0) return SURF_OK;
    const char *key;
    SURF_TRY(surf_wear_check_look(params, &key, err));
    if (params->material != SURF_WEAR_AUTO) return SURF_OK;
    wear_values values;
    SURF_TRY(measure(painting, number, metal_of, &values, err));
    entry->guess = surf_wear_guess_material(&painting->asset->materials.items[number], values);
    params->material = entry->guess.plain;
    if (params->look == SURF_WEAR_PHOTO) return SURF_OK;
    if (entry->guess.chief > SURF_WEAR_BRICK) entry->guess.chief = SURF_WEAR_GENERIC;
    params->material = entry->guess.chief;
    return SURF_OK;
}

static surf_status add_source(photo_site *site, const wear_plan_entry *entry, bool warns,
                              photo_source *source, surf_error *err) {
    const surf_wear_params *params = &entry->params;
    uint32_t seed = surf_wear_seed(&params->common, 0);
    *source = (photo_source){.scene.solid = true,
                             .amount = entry->choice.amount,
                             .mm = surf_photo_site_scale(site, params, warns)};
    surf_photo_dress(&source->scene, params, entry->guess.metal);
    SURF_TRY(surf_photo_grunge_read(site->ctx, &params->grunge, SOURCE_GRUNGE_SIDE, &site->arena,
                                    &source->grunge, err));
    return surf_photo_site_stage(site, source->mm, 1, seed, &source->scene, err);
}

static void destroy_site(void *site) {
    surf_photo_site_destroy(site);
}

surf_status surf_wear_plan_asset(surf_painting *painting, const surf_wear_model *shape,
                                 wear_plan_entry *entries, photo_site **out, surf_error *err) {
    surf_run *run = painting->run;
    const surf_model *model = painting->model;
    size_t count = painting->asset->materials.count;
    uint8_t *metal_of = SURF_NEW(&run->arena, uint8_t, model->triangle_count);
    if (!metal_of) return surf_out_of_memory(err);
    for (size_t i = 0; i < count; i++) SURF_TRY(settle(painting, i, metal_of, &entries[i], err));
    bool warns = true;
    for (size_t i = 0; i < count; i++) {
        if (entries[i].choice.amount == 0 || entries[i].params.look != SURF_WEAR_PHOTO) continue;
        if (!*out) {
            SURF_TRY(surf_photo_site_create(run->ctx, model, shape->gravity, count, out, err));
            SURF_TRY(surf_defer(run, destroy_site, *out, err));
            (*out)->metal_of = metal_of;
            (*out)->source_of = model->material_of;
            (*out)->seed = surf_wear_seed(&entries[i].params.common, 0);
        }
        SURF_TRY(add_source(*out, &entries[i], warns, &(*out)->sources[i], err));
        warns &= entries[i].params.meters > 0;
    }
    return SURF_OK;
}
