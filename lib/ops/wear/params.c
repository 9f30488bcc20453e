#include "image/normal_map.h"
#include "ops/wear/look.h"

#define COLOR(name)                                                                                \
#name, SURF_VALUE(surf_wear_colors, name), .max = 1, .inits = SURF_INITS(0, 0, 0, 0),          \
                                               .init_text = "the material's"

static const surf_option color_options[] = {
    {COLOR(grime), .help = "Dirt, and the streaks that it leaves."},
    {COLOR(stain), .help = "What bleeds from chips and runs down from them."},
    {COLOR(blotch), .help = "Water marks."},
    {COLOR(chip), .help = "The rim of a chip: what lies just under the surface."},
    {COLOR(rust), .help = "The inside of a chip, and decay along seams."},
    {COLOR(pit), .help = "The oldest part of a chip."},
    {COLOR(scrape), .help = "Scratches."},
    {COLOR(moss), .help = "Moss."},
    {COLOR(dust), .help = "Dust."},
    {0},
};

const surf_option surf_wear_options[] = {
    {SURF_TAG(surf_wear_params)},
    {"material", SURF_VALUE(surf_wear_params, material),
     .choices = SURF_CHOICES("generic", "metal", "stone", "tile", "wood", "painted_metal",
                             "concrete", "copper", "brick", "plastic", "rubber", "fabric",
                             "leather", "glass", "plaster", "auto"),
     .help = "What the picture shows, which decides how it ages. A whole model takes `auto` "
             "unless this is given."},
    {"look", SURF_VALUE(surf_wear_params, look), .choices = SURF_CHOICES("auto", "drawn", "photo"),
     .help = "`drawn` suits pixel art, and `photo` PBR sets and props. Photo marks have real "
             "sizes, with detail down to the texel. `auto` is `photo` where a model is written "
             "back and for the materials from `plastic` on, and otherwise `drawn`."},
    {"meters", SURF_VALUE(surf_wear_params, meters), .min = 0.01, .max = 1000,
     .init_text = "2, or a model's own size",
     .help = "Under `look: photo`, the width that a picture shows, or a model's longest side."},
    {SURF_SPLICE(surf_wear_params, common, surf_wear_common_options)},
    {"moss", SURF_VALUE(surf_wear_params, moss), .max = 4,
     .help = "Strength of moss, which grows from seams and hollows."},
    {"dust", SURF_VALUE(surf_wear_params, dust), .max = 4, .init = -1,
     .init_text = "1 on a model, else 0", .help = "Strength of dust, which settles on top."},
    {"rims", SURF_VALUE(surf_wear_params, rims), .max = 4, .init = -1,
     .init_text = "0 with a normal map or on a model, else 1",
     .help = "Strength of the light and shadow painted into the albedo at the rims of chips and "
             "cracks."},
    {"scale", SURF_VALUE(surf_wear_params, scale), .min = 0.125, .max = 8, .init = 1,
     .help = "The size of all marks, which otherwise follows that of the picture or model. Lower "
             "it for a picture of a large area."},
    {"lamp_threshold", SURF_VALUE(surf_wear_params, lamp_threshold), .max = 1, .init = -1,
     .init_text = "0.75 if the picture shows white lamps in a dark frame, else 1",
     .help = "The lightness from which a texel is a lamp, which dims and yellows but never rusts "
             "or chips. At 1 none is."},
    {"lamp_amount", SURF_VALUE(surf_wear_params, lamp_amount), .max = 1, .init = 1,
     .help = "What `amount` is multiplied by on lamps."},
    {"colors", SURF_GROUP(surf_wear_params, colors, color_options),
     .help = "Colours in place of the material's."},
    {"grunge_strength", SURF_VALUE(surf_wear_params, grunge.strength), .max = 1, .init = 0.8,
     .help = "How far a `grunge` map takes the place of the seed's own pattern."},
    {"grunge_repeats", SURF_VALUE(surf_wear_params, grunge.repeats), .min = 1, .max = 256,
     .init = 1,
     .help = "How many times a `grunge` map repeats across the picture, or along a model."},
    {"reserved", SURF_TUPLE_LIST(surf_wear_params, reserved, reserved_count), .max = 255,
     .max_count = 256,
     .help = "Ranges of palette indices, such as `[[224, 255]]`, that are never worn and never "
             "chosen."},
    {"darker", SURF_TUPLE_LIST(surf_wear_params, darker, darker_count), .max = 255,
     .max_count = 256,
     .help = "Ramps for a palette of up to 64 colours, as pairs of an index and the one that it "
             "darkens to. Other entries darken to whichever looks nearest."},
    {"new_colors", SURF_VALUE(surf_wear_params, new_colors), .max = 255, .init = -1,
     .init_text = "48",
     .help = "How many entries may be added to the end of an indexed input's own palette."},
    {SURF_GREEN_AUTO_OPTION(surf_wear_params, green)},
    {0},
};

void surf_wear_params_init(surf_wear_params *params, size_t size) {
    SURF_PARAMS_INIT(surf_wear_options, surf_wear_params, params, size);
}

static const char *drawn_key(const surf_wear_params *params) {
    if (params->palette) return "palette";
    if (params->reserved_count) return "reserved";
    if (params->darker_count) return "darker";
    return params->new_colors >= 0 ? "new_colors" : NULL;
}

surf_status surf_wear_check_look(const surf_wear_params *params, const char **key,
                                 surf_error *err) {
    if (wear_is_photo(params) && drawn_key(params)) {
        *key = drawn_key(params);
        return surf_fail(err, SURF_E_ARGUMENT,
                         "`%s` is for the drawn look; give `look: drawn`, or snap the result with "
                         "`surftool convert --palette`",
                         *key);
    }
    if (wear_is_photo(params)) return SURF_OK;
    if (params->material > SURF_WEAR_BRICK && params->material != SURF_WEAR_AUTO) {
        *key = "material";
        return surf_fail(
            err, SURF_E_ARGUMENT,
            "this `material` has no drawn look; give `look: photo`, or another material");
    }
    const surf_wear_grunge *g = &params->grunge;
    bool steers = g->grime || g->stains || g->chips || g->scrapes || g->blotches || g->cracks ||
                  g->moss || g->dust;
    if (!(params->meters > 0 || steers)) return SURF_OK;
    *key = steers ? "grunge" : "meters";
    return surf_fail(err, SURF_E_ARGUMENT,
                     "`%s` is for the photo look; give `look: photo`, or leave it out", *key);
}
