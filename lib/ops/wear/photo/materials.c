#include "ops/wear/photo/materials.h"

#include "base/maths.h"

#define RUST_RUN 0x724a2a
#define COPPER_RUN 0x688478

// clang-format off
#define COLORS(grime, stain, blotch, chip, rust, pit, scrape, faded) \
    .colors = {grime, stain, blotch, chip, rust, pit, scrape, 0x626434, 0xa69c8a, faded}

static const photo_figures figures[SURF_WEAR_AUTO] = {
    /*         grime     stain     blotch    chip      rust      pit       scrape    faded */
    [SURF_WEAR_GENERIC] = {
        COLORS(0x34302a, 0x38332c, 0xc4c0b4, 0xa8a296, 0x75685a, 0x403830, 0xbdb8ae, 0x9c988e),
        .roughness = 0.6F, .etch = 0.55F, .veils = 0.75F, .fade = 0.2F, .dull = 0.25F, .units = 0.5F,
        .rub = 0.55F, .chips = 0.9F, .spalls = 0.55F, .depth_mm = 1.2F, .jagged = 0.8F,
        .solid = 0.5F, .cracks = 0.7F, .crack_cell_mm = 600, .crack_mm = 0.7F, .wander = 1,
        .scratches = 0.7F, .grime = 1, .streaks = 0.85F, .porous = 0.5F, .tides = 0.6F,
        .bloom = 0.3F, .crusts = 0.3F, .mould = 0.4F},
    [SURF_WEAR_METAL] = {
        COLORS(0x38322a, RUST_RUN, 0xb4b2aa, 0x5e5650, 0x603e2c, 0x362c2a, 0xc4c6c8, 0x62605c),
        .roughness = 0.4F, .metallic = 1, .etch = 0.25F, .veils = 0.9F, .fade = 0.45F, .dull = 0.12F,
        .units = 0.5F, .rub = 0.6F, .peel = 1.07F, .flaky = 0.12F, .coat_mm = 0.02F, .bare = 1,
        .runoff = RUNS_RUST, .scratches = 1.1F, .grime = 0.5F, .streaks = 0.45F, .porous = 0.25F,
        .tides = 0.5F, .bloom = 0.15F},
    [SURF_WEAR_STONE] = {
        COLORS(0x34322a, 0x3e3c2e, 0xcac8bc, 0xb0a48e, 0x8c7a60, 0x4e4638, 0xc8c2b4, 0x98968c),
        .roughness = 0.8F, .etch = 1.1F, .veils = 1.2F, .fade = 0.15F, .dull = 0.3F, .units = 1,
        .stones = 0.4F, .arris_mm = 7,
        .rub = 0.45F, .chips = 1.2F, .spalls = 1.1F, .depth_mm = 3.5F, .jagged = 1.1F, .solid = 0.8F,
        .cracks = 0.8F, .crack_cell_mm = 520, .crack_mm = 1, .wander = 1.1F, .scratches = 0.2F,
        .grime = 1, .streaks = 0.8F, .porous = 0.9F, .tides = 0.6F, .bloom = 0.6F, .crusts = 1.3F,
        .mould = 0.7F, .algae = 0.35F},
    [SURF_WEAR_TILE] = {
        COLORS(0x40382c, 0x5e5240, 0xd0ccc0, 0xbcac94, 0x96826a, 0x5c4e40, 0xb4b0a6, 0xc0b8a0),
        .roughness = 0.2F, .etch = 0.2F, .veils = 0.3F, .fade = 0.08F, .dull = 0.2F, .units = 0.9F,
        .arris_mm = 1.5F, .chips = 0.9F, .spalls = 0.15F, .depth_mm = 2.2F, .jagged = 0.8F, .solid = 0.05F,
        .cracks = 1, .crack_cell_mm = 300, .crack_mm = 0.4F, .wander = 0.35F, .snaps = true,
        .craze = 0.6F, .scratches = 0.35F, .grime = 0.6F, .streaks = 0.3F, .porous = 0.1F,
        .tides = 0.7F, .bloom = 0.15F, .mould = 1},
    [SURF_WEAR_WOOD] = {
        COLORS(0x2e2820, 0x382e22, 0xb0aa9c, 0xb09876, 0x857a6a, 0x3e3328, 0xb8a484, 0x7c7a74),
        .roughness = 0.65F, .etch = 0.75F, .veils = 0.7F, .fade = 1, .dull = 0.4F, .units = 1,
        .fibres = 1, .rub = 0.55F, .arris_mm = 6,
        .checks = 1, .scratches = 0.25F, .grime = 0.7F, .streaks = 0.2F, .porous = 0.8F,
        .tides = 0.2F, .bloom = 0.1F, .mould = 0.7F, .algae = 0.5F},
    [SURF_WEAR_PAINTED_METAL] = {
        COLORS(0x38322a, RUST_RUN, 0xb8b6ac, 0x9c9a90, 0x5e3c2a, 0x342a28, 0xa8aaac, 0xb4b4ac),
        .roughness = 0.4F, .etch = 0.4F, .veils = 0.75F, .fade = 0.18F, .dull = 0.3F,
        .units = 0.4F, .rub = 0.35F, .peel = 1, .flaky = 1, .coat_mm = 0.22F, .bare = 0.9F,
        .runoff = RUNS_RUST, .scratches = 0.9F, .grime = 0.6F, .streaks = 0.4F, .porous = 0.25F,
        .tides = 0.5F, .bloom = 0.3F},
    [SURF_WEAR_CONCRETE] = {
        COLORS(0x38362e, 0x38352c, 0xcdcbc3, 0x9e988c, 0x7c776d, 0x48443e, 0xc4c2ba, 0x92928a),
        .roughness = 0.8F, .etch = 1, .veils = 1.2F, .fade = 0.15F, .dull = 0.3F, .units = 0.5F,
        .stones = 1, .arris_mm = 4,
        .rub = 0.25F, .chips = 0.9F, .spalls = 0.8F, .depth_mm = 3, .jagged = 1.2F, .solid = 0.6F,
        .cracks = 0.9F, .crack_cell_mm = 640, .crack_mm = 1, .wander = 1, .scratches = 0.35F,
        .grime = 0.95F, .streaks = 0.9F, .porous = 0.9F, .tides = 0.9F, .bloom = 0.9F, .crusts = 1,
        .mould = 0.4F, .algae = 0.2F},
    [SURF_WEAR_COPPER] = {
        COLORS(0x2e261e, COPPER_RUN, 0xa4c0b0, 0x34302a, 0x567868, 0x88a294, 0xdc9c70, 0x3a302a),
        .roughness = 0.35F, .metallic = 1, .etch = 0.25F, .veils = 0.9F, .fade = 2.4F, .dull = 0.3F,
        .units = 0.8F, .rub = 0.8F, .peel = 1, .coat_mm = -0.03F, .bare = 1,
        .runoff = RUNS_VERDIGRIS, .scratches = 0.6F, .grime = 0.45F, .streaks = 0.5F,
        .porous = 0.3F, .tides = 0.6F, .bloom = 0.2F},
    [SURF_WEAR_BRICK] = {
        COLORS(0x2e2a26, 0x363028, 0xd6d0c4, 0xb88460, 0x965c3e, 0x4e3426, 0xc8ac94, 0x988a7c),
        .roughness = 0.85F, .etch = 1, .veils = 1, .fade = 0.12F, .dull = 0.3F, .units = 1.6F,
        .stones = 0.4F, .arris_mm = 6,
        .rub = 0.25F, .chips = 1.5F, .spalls = 1, .depth_mm = 3.5F, .jagged = 1.2F, .solid = 0.85F,
        .cracks = 0.8F, .crack_cell_mm = 170, .crack_mm = 0.7F, .wander = 0.8F, .snaps = true,
        .scratches = 0.15F, .grime = 0.95F, .streaks = 0.5F, .porous = 1, .tides = 0.4F,
        .bloom = 1.2F, .crusts = 0.5F, .mould = 0.6F, .algae = 0.25F},
    [SURF_WEAR_PLASTIC] = {
        COLORS(0x3a362e, 0x48423a, 0xc4c2ba, 0xc8c6c0, 0x8a8880, 0x4a4844, 0xc0bfba, 0xbcb69c),
        .roughness = 0.4F, .etch = 0.22F, .veils = 0.5F, .fade = 0.17F, .dull = 0.25F, .units = 0.3F, .rub = 0.7F, .grease = 0.4F, .cracks = 0.3F, .crack_cell_mm = 500,
        .crack_mm = 0.3F, .wander = 0.3F, .solid = 0.7F, .craze = 0.45F, .scratches = 1.5F,
        .grime = 0.85F, .streaks = 0.6F, .porous = 0.1F, .tides = 0.4F},
    [SURF_WEAR_RUBBER] = {
        COLORS(0x4a463e, 0x56524a, 0x8e8c86, 0x2c2c2c, 0x303030, 0x1a1a1a, 0x222222, 0x747472),
        .roughness = 0.7F, .etch = 0.45F, .veils = 0.6F, .fade = 0.5F, .dull = 0.25F, .rub = 0.8F,
        .chips = 0.5F, .depth_mm = 1, .jagged = 1.2F, .solid = 0.6F, .craze = 0.5F, .checks = 0.8F,
        .scratches = 0.6F, .grime = 0.6F, .streaks = 0.25F, .porous = 0.35F, .tides = 0.3F,
        .bloom = 0.7F},
    [SURF_WEAR_FABRIC] = {
        COLORS(0x3c362c, 0x50463a, 0xc0bcb0, 0xb8b2a4, 0x4a463e, 0x1e1c1a, 0xbcb8ae, 0xaeaaa0),
        .roughness = 0.9F, .etch = 0.25F, .veils = 0.25F, .fade = 0.28F, .dull = 0.1F, .rub = 0.6F,
        .grease = 0.6F, .weave = 1, .grime = 0.5F, .streaks = 0.08F, .porous = 1, .tides = 2.2F,
        .mould = 0.5F},
    [SURF_WEAR_LEATHER] = {
        COLORS(0x2c261e, 0x3a3026, 0xb8b0a0, 0xa89478, 0x86745c, 0x463a2e, 0xae9a7e, 0x968670),
        .roughness = 0.5F, .etch = 0.35F, .veils = 0.7F, .fade = 0.14F, .dull = 0.25F, .rub = 1.1F,
        .grease = 1, .craze = 1.6F, .scratches = 0.9F, .grime = 0.35F, .streaks = 0.1F,
        .porous = 0.6F, .tides = 0.9F},
    [SURF_WEAR_GLASS] = {
        COLORS(0x7c7668, 0x969284, 0xc8c8c0, 0xc4d4d0, 0xa0b0ac, 0x708480, 0xd0d6d6, 0xb0b0a8),
        .roughness = 0.05F, .etch = 0.03F, .veils = 0.06F, .fade = 0.06F, .dull = 0.08F,
        .chips = 0.4F, .depth_mm = 1.5F, .solid = 0.5F, .blows = 1, .scratches = 0.5F,
        .grime = 0.6F, .streaks = 0.7F, .tides = 0.7F, .bloom = 0.45F},
    [SURF_WEAR_PLASTER] = {
        COLORS(0x403a30, 0x5a5040, 0xdcdad2, 0xbcb6a8, 0x9e9380, 0x776e60, 0xd8d4ca, 0xbcb6a6),
        .roughness = 0.85F, .etch = 0.5F, .veils = 0.6F, .fade = 0.2F, .dull = 0.2F, .rub = 0.3F,
        .peel = 1.02F, .flaky = 1, .plates = 1, .coat_mm = 2, .cracks = 1.1F, .crack_cell_mm = 420,
        .crack_mm = 0.45F, .wander = 0.9F, .solid = 0.6F, .scratches = 0.3F, .grime = 0.55F,
        .streaks = 0.6F, .porous = 0.9F, .tides = 1.6F, .bloom = 0.6F, .mould = 1, .algae = 0.1F},
};
// clang-format on

/* A film's absorption follows Beer and Lambert, with its hue deepened, since a thin wash of rust is
 * yellower than rust. The three average 1. */
static photo_ink ink_of(uint32_t hex, surf_color given) {
    const float over[3] = {given.r, given.g, given.b};
    photo_ink ink;
    float sum = 0;
    for (int c = 0; c < 3; c++) {
        float encoded = surf_lerp((float)(hex >> (16 - 8 * c) & 255) / 255, over[c], given.a);
        ink.body[c] = encoded * encoded;
        float depth = (float)-surf_log(SURF_CLAMP(ink.body[c], 0.002F, 0.98F));
        sum += ink.absorbs[c] = depth * sqrtf(sqrtf(sqrtf(depth)));
    }
    for (int c = 0; c < 3; c++) ink.absorbs[c] *= 3 / sum;
    return ink;
}

photo_material surf_photo_material(surf_wear_material material, const surf_wear_colors *colors) {
    photo_material m = {.is = figures[material]};
    const surf_color none = {0};
    const surf_color given[INK_FADED + 1] = {colors->grime,  colors->stain, colors->blotch,
                                             colors->chip,   colors->rust,  colors->pit,
                                             colors->scrape, colors->moss,  colors->dust};
    for (int i = 0; i <= INK_FADED; i++) m.inks[i] = ink_of(m.is.colors[i], given[i]);
    m.inks[INK_RUST_RUN] = ink_of(RUST_RUN, m.is.runoff == RUNS_VERDIGRIS ? none : colors->stain);
    m.inks[INK_COPPER_RUN] = ink_of(COPPER_RUN, m.is.runoff == RUNS_RUST ? none : colors->stain);
    m.is.solid *= 1 - colors->chip.a;
    return m;
}
