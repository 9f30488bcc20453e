#include "ops/wear/common.h"
#include "ops/wear/levels/levels.h"
#include "ops/wear/levels/work.h"

#define ROLE(name, index) #name, SURF_VALUE(surf_level_roles, name), .init = (index), .max = 255
#define FIGURE(name, usual) #name, SURF_VALUE(surf_level_figures, name), .init = (usual)
#define SHARE(name, usual) FIGURE(name, usual), .max = 1
#define METERS(name, texels) FIGURE(name, (texels) / 64.0), .min = 0.001, .max = 16
#define RANGE(name, least, most)                                                                   \
#name, SURF_TUPLE(surf_level_figures, name), .inits = SURF_INITS(least, most)

/* In the order of level_role. */
static const surf_option role_options[] = {
    {ROLE(shadow, 0), .help = "Seams and shadows. Soot and cracks are drawn in it."},
    {ROLE(dark_body, 1), .help = "Dark paint, and the plate that shows through the band."},
    {ROLE(light_body, 2), .help = "Light paint."},
    {ROLE(lit_edge, 3), .help = "The lit edges of paint, and bare metal."},
    {ROLE(dark_stripe, 4), .help = "The hazard band's dark stripes."},
    {ROLE(bright_stripe, 5), .help = "Its bright stripes."},
    {ROLE(rust, 6), .help = "Rust."},
    {ROLE(dark_rust, 7), .help = "Deep rust, and the lips of chips."},
    {0},
};

static const surf_option figure_options[] = {
    {"grime_share", SURF_VALUE(surf_level_figures, grime_share), .max = 1, .init = -1,
     .init_text = "0.35, or 0.5 on a ceiling", .help = "The share of the picture under grime."},
    {METERS(grime_scale, 32), .help = "The size of its patches, in metres."},
    {FIGURE(grime_detail, 0.12), .min = 0.001, .max = 16,
     .help = "The size of their bays and capes."},
    {FIGURE(grime_seams, 1), .max = 2,
     .help = "How strongly it gathers at seams, and on walls runs down."},
    {FIGURE(dither, 1), .max = 4, .help = "The width of the stippled edges of grime and rust."},
    {SHARE(soot_share, 0.3), .help = "The share of the grime, at its worst, that has soot."},
    {FIGURE(soot_density, 0.2), .max = 0.5, .help = "The share of the paint there that is soot."},
    {METERS(seam_length, 12), .help = "The shortest straight run of shadow that is a seam."},
    {SHARE(dash_share, 0.5), .help = "The share of the row under seams that rusts."},
    {SHARE(side_dash_share, 0.4), .help = "The same, on the right of upright seams."},
    {METERS(dash_scale, 10), .help = "The length of those dashes."},
    {SHARE(stain_share, 1 / 12.0),
     .help = "The share of the columns under a seam that are stained."},
    {SHARE(stain_length, 1 / 3.0), .help = "The longest stain, as a share of its panel's height."},
    {SHARE(chip_share, 0.035), .help = "The share of the paint that chips, lips aside."},
    {METERS(chip_scale, 4), .help = "The size of chips."},
    {FIGURE(scrape_count, 12), .max = 200, .help = "Scrapes in each 3 m of a wall's width."},
    {RANGE(scrape_lengths, 6 / 64.0, 20 / 64.0), .max = 8, .help = "The shortest and the longest."},
    {RANGE(scrape_heights, 0.6, 1.4), .max = 1000,
     .help = "The lowest and the highest, above the bottom row."},
    {SHARE(band_share, 1 / 3.0), .help = "The share of the hazard band that comes off."},
    {SHARE(band_rust_share, 0.11), .help = "The share of the band that rusts."},
    {METERS(band_scale, 9), .help = "The size of its flakes."},
    {FIGURE(plate_depth, 14 / 64.0), .max = 8, .help = "How far below the band the plate rusts."},
    {SHARE(plate_share, 0.6), .help = "The share of that plate that rusts."},
    {SHARE(blotch_share, 0.06), .help = "The share of a floor's paint under rust blotches."},
    {METERS(blotch_scale, 24), .help = "Their size."},
    {FIGURE(crack_count, 6), .max = 50, .help = "Cracks in each 3 m by 3 m of floor."},
    {RANGE(crack_lengths, 30 / 64.0, 59 / 64.0), .max = 4,
     .help = "The shortest and the longest, unless they meet a seam."},
    {0},
};

const surf_option surf_levels_options[] = {
    {SURF_TAG(surf_levels_params)},
    {SURF_SPLICE(surf_levels_params, common, surf_wear_common_options)},
    {"texels_per_meter", SURF_VALUE(surf_levels_params, figures.texels_per_meter), .init = 64,
     .min = 8, .max = 1024, .help = "The picture's scale, which all marks follow."},
    {"roles", SURF_GROUP(surf_levels_params, roles, role_options),
     .help = "Which palette index plays which role."},
    {"figures", SURF_GROUP(surf_levels_params, figures, figure_options),
     .help = "The stages' figures at `amount: 0.5` and strength 1. Lengths are metres."},
    {"reserved", SURF_TUPLE_LIST(surf_levels_params, reserved, reserved_count), .max = 255,
     .max_count = 256,
     .help = "Ranges of palette indices, such as `[[224, 255]]`, that have no role and are left "
             "alone."},
    {0},
};

void surf_levels_params_init(surf_levels_params *params, size_t size) {
    SURF_PARAMS_INIT(surf_levels_options, surf_levels_params, params, size);
}

uint8_t surf_level_index(const surf_levels_params *params, level_role role) {
    const char *field = (const char *)&params->roles + role_options[role].offset;
    return (uint8_t)surf_option_get(&role_options[role], field, 0);
}

const char *surf_level_role_name(level_role role) {
    return role_options[role].key;
}

bool surf_level_is_reserved(const surf_levels_params *params, uint32_t index) {
    for (size_t i = 0; i < params->reserved_count; i++)
        if (index >= params->reserved[i][0] && index <= params->reserved[i][1]) return true;
    return false;
}

static surf_status check_range(const float range[2], const char *key, surf_error *err) {
    if (range[0] <= range[1]) return SURF_OK;
    return surf_fail(err, SURF_E_ARGUMENT, "`%s` runs backwards; put the lesser first", key);
}

surf_status surf_levels_check(const surf_levels_params *params, surf_error *err) {
    for (size_t i = 0; i < params->reserved_count; i++) {
        float range[2] = {(float)params->reserved[i][0], (float)params->reserved[i][1]};
        SURF_TRY(check_range(range, "reserved", err));
    }
    for (level_role role = 0; role < LEVEL_ROLES; role++) {
        uint8_t index = surf_level_index(params, role);
        if (surf_level_is_reserved(params, index))
            return surf_fail(err, SURF_E_ARGUMENT,
                             "index %u is `reserved`, yet plays `%s`; give `roles` another", index,
                             role_options[role].key);
        for (level_role other = 0; other < role; other++)
            if (surf_level_index(params, other) == index)
                return surf_fail(err, SURF_E_ARGUMENT,
                                 "index %u plays both `%s` and `%s`; give each of `roles` its own",
                                 index, role_options[other].key, role_options[role].key);
    }
    SURF_TRY(check_range(params->figures.scrape_lengths, "scrape_lengths", err));
    SURF_TRY(check_range(params->figures.scrape_heights, "scrape_heights", err));
    return check_range(params->figures.crack_lengths, "crack_lengths", err);
}
