#include "ops/wetsim/film/liquids.h"

#include "base/memory.h"
#include "image/image.h"

#include <string.h>

#define RGB(hex)                                                                                   \
    { (float)((hex) >> 16) / 255, (float)((hex) >> 8 & 255) / 255, (float)((hex)&255) / 255, 1 }

// clang-format off
static const surf_liquid liquids[] = {
    [SURF_LIQUID_BLOOD] = {
        .color = RGB(0x3e0205), .half_dry_color = RGB(0x380505), .dry_color = RGB(0x2c0806),
        .tint = RGB(0xb40a08), .dry_tint = RGB(0x84200e), .halo_color = RGB(0xe6c498),
        .opacity = 0.42F, .dry_opacity = 0.42F, .wet_roughness = 0.1F, .dry_roughness = 0.74F,
        .stain_depth = 290e-6F, .cling_depth = 115e-6F, .bead_depth = 620e-6F, .run_width = 0.005F,
        .fluidity = 1, .wander = 0.4F, .absorbency = 0.1F, .solids = 0.3F,
        .ring = 0.7F, .cracks = 0.7F, .lumps = 0.3F, .darkening = 0.2F, .dry_ticks = 1800},
    [SURF_LIQUID_WATER] = {
        .color = RGB(0x8c9496), .half_dry_color = RGB(0xa8aaa4), .dry_color = RGB(0xdcdad4),
        .tint = RGB(0xfdfdfd), .dry_tint = RGB(0xf0eeea), .halo_color = RGB(0xd8d8d6),
        .opacity = 0, .dry_opacity = 0.025F, .wet_roughness = 0.04F, .dry_roughness = 0.8F,
        .stain_depth = 270e-6F, .cling_depth = 95e-6F, .bead_depth = 520e-6F, .run_width = 0.0042F,
        .fluidity = 1, .wander = 0.8F, .absorbency = 0.05F, .solids = 0.01F,
        .ring = 2, .cracks = 0, .lumps = 0, .darkening = 1, .dry_ticks = 1800},
    [SURF_LIQUID_OIL] = {
        .color = RGB(0x0c0803), .half_dry_color = RGB(0x0c0905), .dry_color = RGB(0x100d0a),
        .tint = RGB(0x744210), .dry_tint = RGB(0x64401c), .halo_color = RGB(0xb8a480),
        .opacity = 0.62F, .dry_opacity = 0.62F, .wet_roughness = 0.07F, .dry_roughness = 0.27F,
        .stain_depth = 300e-6F, .cling_depth = 100e-6F, .bead_depth = 480e-6F, .run_width = 0.0065F,
        .fluidity = 0.6F, .wander = 0.18F, .absorbency = 0.15F, .solids = 0.6F,
        .ring = 0.1F, .cracks = 0, .lumps = 0.05F, .darkening = 0.7F, .dry_ticks = 3600},
    [SURF_LIQUID_MUD] = {
        .color = RGB(0x44301c), .half_dry_color = RGB(0x564028), .dry_color = RGB(0x887054),
        .tint = RGB(0xa88454), .dry_tint = RGB(0xccb088), .halo_color = RGB(0xc8b8a0),
        .opacity = 0.66F, .dry_opacity = 0.66F, .wet_roughness = 0.26F, .dry_roughness = 0.95F,
        .stain_depth = 720e-6F, .cling_depth = 340e-6F, .bead_depth = 950e-6F, .run_width = 0.008F,
        .fluidity = 0.7F, .wander = 0.45F, .absorbency = 0.1F, .solids = 0.7F,
        .ring = 0.25F, .cracks = 1, .lumps = 1, .darkening = 0.3F, .dry_ticks = 1800},
    [SURF_LIQUID_SLIME] = {
        .color = RGB(0x346406), .half_dry_color = RGB(0x3a580a), .dry_color = RGB(0x444e12),
        .tint = RGB(0xd0e688), .dry_tint = RGB(0xdcd898), .halo_color = RGB(0xd8e4b0),
        .opacity = 0.09F, .dry_opacity = 0.07F, .wet_roughness = 0.07F, .dry_roughness = 0.42F,
        .stain_depth = 740e-6F, .cling_depth = 270e-6F, .bead_depth = 1350e-6F, .run_width = 0.008F,
        .fluidity = 0.7F, .wander = 0.15F, .absorbency = 0.03F, .solids = 0.25F,
        .ring = 0.6F, .cracks = 0.15F, .lumps = 0.55F, .darkening = 0.25F, .dry_ticks = 3600},
    [SURF_LIQUID_PAINT] = {
        .color = RGB(0x1858b8), .half_dry_color = RGB(0x1a56b0), .dry_color = RGB(0x2058a8),
        .tint = RGB(0x1858b8), .dry_tint = RGB(0x2058a8), .halo_color = RGB(0xe4e8ec),
        .opacity = 0.93F, .dry_opacity = 0.93F, .wet_roughness = 0.12F, .dry_roughness = 0.45F,
        .stain_depth = 440e-6F, .cling_depth = 200e-6F, .bead_depth = 700e-6F, .run_width = 0.0055F,
        .fluidity = 0.8F, .wander = 0.1F, .absorbency = 0.03F, .solids = 0.65F,
        .ring = 0.05F, .cracks = 0, .lumps = 0.04F, .darkening = 0, .dry_ticks = 2100},
    [SURF_LIQUID_RUST_WATER] = {
        .color = RGB(0x6c2c0a), .half_dry_color = RGB(0x702e0c), .dry_color = RGB(0x642a10),
        .tint = RGB(0xdcac70), .dry_tint = RGB(0xcc9058), .halo_color = RGB(0xe8c898),
        .opacity = 0.14F, .dry_opacity = 0.24F, .wet_roughness = 0.07F, .dry_roughness = 0.9F,
        .stain_depth = 280e-6F, .cling_depth = 90e-6F, .bead_depth = 480e-6F, .run_width = 0.0055F,
        .fluidity = 1, .wander = 0.4F, .absorbency = 0.12F, .solids = 0.05F,
        .ring = 0.8F, .cracks = 0, .lumps = 0.6F, .darkening = 0.5F, .dry_ticks = 1800},
};
// clang-format on

#define OWN(key) #key, SURF_VALUE(surf_liquid, key), .init = -1, .init_text = "the liquid's"
#define OWN_COLOR(key) OWN(key), .inits = SURF_INITS(-1, -1, -1, -1), .max = 1

static const surf_option liquid_options[] = {
    {OWN_COLOR(color), .help =
                           "The colour of deep, fresh liquid. The other colours follow it, unless "
                           "they are given too."},
    {OWN_COLOR(half_dry_color), .help = "The colour of deep liquid that is half dry."},
    {OWN_COLOR(dry_color), .help = "The colour of thick crust."},
    {OWN_COLOR(tint),
     .help = "The colour that 0.2 mm of fresh liquid gives to the ground under it."},
    {OWN_COLOR(dry_tint), .help = "The same once it has dried."},
    {OWN_COLOR(halo_color), .help = "The tint of damp ground around the liquid."},
    {OWN(opacity), .max = 1, .help = "How much of the ground 0.2 mm of fresh liquid hides."},
    {OWN(dry_opacity), .max = 1, .help = "The same once it has dried."},
    {OWN(wet_roughness), .max = 1, .help = "The roughness of the liquid."},
    {OWN(dry_roughness), .max = 1, .help = "The roughness of its crust."},
    {OWN(stain_depth), .min = 1e-5, .max = 0.005, .help = "How deep a stain lands, in metres."},
    {OWN(cling_depth), .min = 1e-5, .max = 0.005,
     .help = "The depth that clings to a wall and never drains, in metres."},
    {OWN(bead_depth), .min = 1e-4, .max = 0.005,
     .help = "About the depth at which a rim gives way to a run, or a pool spreads, in metres."},
    {OWN(run_width), .min = 0.002, .max = 0.02, .help = "The usual width of a run, in metres."},
    {OWN(fluidity), .max = 1, .help = "How fast it flows; at 0 it stays where it lands."},
    {OWN(wander), .max = 2, .help = "How far runs stray from straight down."},
    {OWN(absorbency), .max = 1,
     .help = "How much the ground soaks up: at 1, half a millimetre where `porosity` is white."},
    {OWN(solids), .max = 1, .help = "The share of the liquid that stays as crust."},
    {OWN(ring), .max = 2, .help = "The strength of the ring that a drying rim leaves."},
    {OWN(cracks), .max = 2, .help = "How much thick crust cracks."},
    {OWN(lumps), .max = 2, .help = "How clotted or gritty it is."},
    {OWN(darkening), .max = 1, .help = "How much wetting darkens the ground itself."},
    {OWN(dry_ticks), .min = 1, .max = 1000000,
     .help = "About how many ticks a stain takes to dry. Beads and pools take longer."},
    {0},
};

#define FIELD(key) #key, SURF_VALUE(surf_film_params, key)

const surf_option surf_film_options[] = {
    {FIELD(liquid),
     .choices = SURF_CHOICES("blood", "water", "oil", "mud", "slime", "paint", "rust_water"),
     .help = "The liquid, which gives each of the keys from `color` to `dry_ticks` its default."},
    {SURF_SPLICE(surf_film_params, values, liquid_options)},
    {FIELD(humidity), .init = 0.4, .max = 1,
     .help = "Humid air slows drying, and above 0.5 leaves a halo."},
    {FIELD(rain), .max = 100000,
     .help = "Drops that fall on a square metre in a second, which is 60 ticks."},
    {FIELD(rain_ticks), .init = 600, .max = 1000000, .help = "How long the rain falls."},
    {FIELD(wrap), .flags = SURF_SWITCH, .max = UINT32_MAX,
     .help = "Joins the opposite edges of a flat canvas, so that it tiles."},
    {FIELD(height_depth), .init = 0.005, .min = 1e-4, .max = 0.1,
     .help = "Metres from black to white, in the input's height map and in the `height` output."},
    {FIELD(normal_strength), .init = 2, .max = 16,
     .help = "Multiplies the liquid's slopes in `normal` and `preview`; 1 is true to its depth."},
    {FIELD(cell_size), .init_text = "0.002, or more on a surface of over 16 square metres",
     .min = 1e-5, .max = 1000,
     .help = "The side of the grid's cells, in metres. The liquid's depths and widths, and "
             "`height_depth`, are given for 0.002 and grow in proportion."},
    {FIELD(padding), .init = 16, .max = SURF_MAX_SIDE,
     .help = "Texels by which a model's islands are padded."},
    {0},
};

const surf_option surf_film_photo_options[] = {
    {FIELD(unevenness), .init = -1, .init_text = "0.002 with `rain`, and else 0", .max = 0.1,
     .help = "Photo look: the metres by which a floor usually sags, so that puddles form."},
    {FIELD(leak_cycles), .init_text = "160 for `rust_water`, and else 1", .min = 1, .max = 2000,
     .help = "Photo look: how often each leak has run and dried."},
    {0},
};

static const surf_option all_options[] = {
    {SURF_TAG(surf_film_params)},
    {FIELD(seed), .max = UINT32_MAX},
    {"gravity", SURF_TUPLE(surf_film_params, gravity), .min = -1e6, .max = 1e6,
     .inits = SURF_INITS(0, 1)},
    {"world_gravity", SURF_TUPLE(surf_film_params, world_gravity), .min = -1e6, .max = 1e6,
     .inits = SURF_INITS(0, -1, 0)},
    {FIELD(look), .max = SURF_FILM_PHOTO},
    {FIELD(wicking), .max = 1},
    {"weave", SURF_TUPLE(surf_film_params, weave), .min = -1e6, .max = 1e6},
    {.type = SURF_OPT_SPLICE, .fields = surf_film_options},
    {.type = SURF_OPT_SPLICE, .fields = surf_film_photo_options},
    {0},
};

void surf_film_params_init(surf_film_params *params, size_t size) {
    SURF_PARAMS_INIT(all_options, surf_film_params, params, size);
}

static float brightest(surf_color color) {
    float most = color.r > color.g ? color.r : color.g;
    return color.b > most ? color.b : most;
}

/* `hue`, made as much brighter or darker as `like` is than `base`. */
static surf_color shade_like(surf_color hue, surf_color like, surf_color base) {
    float factor = brightest(like) / brightest(base);
    if (factor * brightest(hue) > 1) factor = 1 / brightest(hue);
    return (surf_color){hue.r * factor, hue.g * factor, hue.b * factor, 1};
}

/* So that `liquid: paint` with a `color` dries to that colour, and not to the table's. */
static void recolor(surf_liquid *row, surf_color color) {
    row->half_dry_color = shade_like(color, row->half_dry_color, row->color);
    row->dry_color = shade_like(color, row->dry_color, row->color);
    row->tint = shade_like(color, row->tint, row->color);
    row->dry_tint = shade_like(color, row->dry_tint, row->color);
}

surf_status surf_film_params_copy(const surf_film_params *params, surf_film_params *full,
                                  surf_error *err) {
    *full = (surf_film_params){0};
    return surf_params_adopt(all_options, params, full, sizeof *full, err);
}

surf_status surf_film_params_adopt(const surf_film_params *params, surf_film_params *full,
                                   surf_error *err) {
    SURF_TRY(surf_film_params_copy(params, full, err));
    surf_liquid row = liquids[full->liquid];
    if (full->values.color.r >= 0) recolor(&row, full->values.color);
    if (full->porosity) row.absorbency = 0.6F;
    for (const surf_option *option = liquid_options; option->key; option++) {
        char *value = (char *)&full->values + option->offset;
        if (surf_option_get(option, value, 0) < 0)
            memcpy(value, (char *)&row + option->offset, option->item_size);
    }
    if (full->rain == 0) full->rain_ticks = 0;
    if (full->unevenness < 0) full->unevenness = full->rain > 0 ? 0.002F : 0;
    if (!full->leak_cycles) full->leak_cycles = full->liquid == SURF_LIQUID_RUST_WATER ? 160 : 1;
    return SURF_OK;
}
