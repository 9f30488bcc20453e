/* How a material takes liquid, by its name or else by its values. */
#include "base/text.h"
#include "geom/asset/pictures.h"
#include "image/sampler.h"
#include "ops/wetsim/asset.h"
#include "ops/wetsim/photo/photo.h"

#define MOST_PROBES 4096 /* triangles at which a material's maps are read */

const surf_option surf_wet_choice_options[] = {
    {"amount", SURF_VALUE(surf_wet_choice, amount), .init = 1, .max = 1,
     .help = "How strongly liquid shows. At 0 a material is left exactly as it is."},
    {"porosity", SURF_VALUE(surf_wet_choice, porosity), .init = -1, .max = 1,
     .init_text = "by each material's name, or else its roughness",
     .help = "From 0 for a glaze, on which liquid beads, to 1 for a ground that it darkens and "
             "soaks into."},
    {"wicking", SURF_VALUE(surf_wet_choice, wicking), .init = -1, .max = 1,
     .init_text = "0.9 for cloth, 0.5 for paper, 0.3 for plaster, and else 0",
     .help = "The share of a stain that the pores draw sideways."},
    {0},
};

static const struct {
    float porosity, wicking;
    const char *const *words;
} kinds[] = {
    {0, 0,
     SURF_CHOICES("glass", "lens", "visor", "mirror", "ceramic", "porcelain", "plastic", "vinyl",
                  "chrome", "steel", "glaze")},
    {0.1F, 0,
     SURF_CHOICES("rubber", "tyre", "tire", "hose", "tile", "marble", "paint", "metal", "iron",
                  "copper", "brass", "skin")},
    {1, 0.9F,
     SURF_CHOICES("fabric", "cloth", "canvas", "cotton", "linen", "wool", "velvet", "carpet",
                  "curtain", "shirt", "rope")},
    {1, 0.5F, SURF_CHOICES("paper", "cardboard")},
    {0.9F, 0.3F, SURF_CHOICES("plaster", "stucco", "drywall", "gypsum")},
    {0.9F, 0, SURF_CHOICES("brick", "terracotta", "concrete", "cement", "asphalt", "soil", "sand")},
    {0.6F, 0, SURF_CHOICES("stone", "rock", "cobble", "wood", "plank", "timber", "bark")},
    {0.35F, 0, SURF_CHOICES("leather", "granite", "slate")},
};

static float value_at(const surf_model *model, size_t triangle, const surf_texture *texture) {
    if (!texture->image || texture->uv_set >= SURF_MAX_UV_SETS || !model->uvs[texture->uv_set])
        return 1;
    surf_color c = surf_texture_sample(
        texture, false,
        surf_blend2(model->uvs[texture->uv_set] + 3 * triangle, 1.0F / 3, 1.0F / 3));
    return (const float[]){c.r, c.g, c.b, c.a}[texture->channel & 3];
}

/* That of its parts which are not metal, since each texel's metal is counted when it is shaded. */
static float mean_porosity(const surf_model *model, const surf_material *material,
                           uint32_t number) {
    size_t count = 0, seen = 0;
    for (size_t t = 0; t < model->triangle_count; t++) count += model->material_of[t] == number;
    double sum = 0, dull = 0, all = 0;
    for (size_t t = 0; t < model->triangle_count; t++) {
        if (model->material_of[t] != number || seen++ % (count / MOST_PROBES + 1)) continue;
        float area = surf_triangle_area(model->positions + 3 * t);
        float metal =
            material->metallic * value_at(model, t, &material->textures[SURF_TEXTURE_METALLIC]);
        sum += area * photo_porosity_of(
                          material->roughness *
                              value_at(model, t, &material->textures[SURF_TEXTURE_ROUGHNESS]),
                          surf_saturate(metal));
        dull += area * (1 - surf_saturate(metal));
        all += area;
    }
    return all > 0 ? surf_saturate((float)(sum / SURF_MAX(dull, all / 4))) : 0;
}

surf_status surf_wet_choice_settle(surf_context *ctx, surf_asset *asset, const surf_model *model,
                                   uint32_t material, surf_wet_choice *choice, surf_error *err) {
    if (choice->porosity < 0) choice->porosity = -1;
    if (choice->wicking < 0) choice->wicking = -1;
    SURF_TRY(surf_options_check(surf_wet_choice_options, choice, err));
    surf_material *own = &asset->materials.items[material];
    for (size_t i = 0; i < SURF_COUNT(kinds); i++)
        for (const char *const *word = kinds[i].words; *word; word++) {
            if (!surf_has_word(own->name, *word)) continue;
            if (choice->porosity < 0) choice->porosity = kinds[i].porosity;
            if (choice->wicking < 0) choice->wicking = kinds[i].wicking;
        }
    choice->wicking = SURF_MAX(choice->wicking, 0.0F);
    if (choice->porosity < 0 && own->transmission > 0.5F) choice->porosity = 0;
    if (choice->porosity >= 0) return SURF_OK;
    SURF_TRY(surf_asset_load_material(
        asset, own, 1U << SURF_TEXTURE_ROUGHNESS | 1U << SURF_TEXTURE_METALLIC, err));
    choice->porosity = roundf(20 * mean_porosity(model, own, material)) / 20;
    return surf_asset_stow(ctx, asset, err);
}
