#include "ops/wear/drawn/materials.h"

#include "base/maths.h"

// clang-format off
#define RGB(hex) {((hex) >> 16) / 255.0F, ((hex) >> 8 & 255) / 255.0F, ((hex) & 255) / 255.0F, 1}
#define COLORS(grime, stain, blotch, chip, rust, pit, scrape) .colors = {RGB(grime), RGB(stain), \
    RGB(blotch), RGB(chip), RGB(rust), RGB(pit), RGB(scrape), RGB(0x58682c), RGB(0xb5a88f)}

static const wear_material materials[] = {
    /*                 grime     stain     blotch    chip      rust      pit       scrape */
    [SURF_WEAR_GENERIC] = {
        COLORS(0x382d20, 0x70563a, 0x8f7e60, 0xa39682, 0x75604a, 0x403226, 0xd2cdc4),
        .solid = 0.3F, .chip_share = 0.17F, .chip_edges = 1.8F, .chip_flakes = 0.6F,
        .chip_rim = 0.08F, .chip_depth = 0.8F, .halo = 0.35F, .runs = 0.65F, .drips = 0.8F,
        .grime = 0.8F, .seam_rust = 0.8F, .blotches = 0.35F, .band = 0.6F, .cells = 0.4F,
        .blotch_share = 0.36F, .cracks = 5, .scrapes = 14, .crack_jag = 0.7F},
    [SURF_WEAR_METAL] = {
        COLORS(0x352e26, 0x905a30, 0x86684a, 0xa06a3c, 0x7e4a28, 0x45291c, 0xd8dadc),
        .chip_share = 0.2F, .chip_edges = 1.5F, .chip_flakes = 0.25F,
        .chip_rim = 0.03F, .chip_depth = 0.45F, .halo = 0.6F, .runs = 0.8F, .drips = 0.5F,
        .grime = 0.52F, .seam_rust = 0.9F, .blotches = 0.3F, .band = 0.6F, .cells = 0.35F,
        .blotch_share = 0.4F, .cracks = 0.6F, .scrapes = 18, .crack_jag = 0.45F},
    [SURF_WEAR_STONE] = {
        COLORS(0x30291f, 0x55502e, 0xcfc8b6, 0xb8a78c, 0x8c7a60, 0x4e4234, 0xd6cfc0),
        .solid = 0.75F, .chip_share = 0.16F, .chip_edges = 2.3F, .chip_flakes = 1,
        .chip_rim = 0.06F, .chip_depth = 1.3F, .halo = 0.16F, .runs = 0.4F, .drips = 0.7F,
        .grime = 0.62F, .seam_rust = 0.7F, .blotches = 0.26F, .band = 0.2F, .cells = 0.6F,
        .blotch_share = 0.36F, .cracks = 13, .scrapes = 6, .crack_jag = 0.8F},
    [SURF_WEAR_TILE] = {
        COLORS(0x40362a, 0x8f6a38, 0xa8956c, 0xc4b59c, 0x96826a, 0x5c4e40, 0xd9d4c8),
        .solid = 0.1F, .chip_share = 0.1F, .chip_edges = 2.1F, .chip_flakes = 1.3F,
        .chip_rim = 0.1F, .chip_depth = 1.2F, .halo = 0.12F, .runs = 0.5F, .drips = 0.45F,
        .grime = 0.55F, .seam_rust = 0.9F, .blotches = 0.34F, .band = 0.15F, .cells = 0.65F,
        .blotch_share = 0.4F, .cracks = 24, .scrapes = 8, .crack_jag = 0.35F},
    [SURF_WEAR_WOOD] = {
        COLORS(0x2a2219, 0x3c2e20, 0x8f8778, 0xb59c78, 0x857a6a, 0x3e3328, 0xd8bf96),
        .solid = 0.35F, .chip_share = 0.16F, .chip_edges = 1.8F, .chip_flakes = 0.4F,
        .chip_rim = 0.14F, .chip_depth = 0.7F, .halo = 0.15F, .runs = 0.25F, .drips = 0.3F,
        .grime = 0.58F, .seam_rust = 0.75F, .blotches = 0.32F, .band = 0.6F, .cells = 0.6F,
        .blotch_share = 0.75F, .cracks = 24, .scrapes = 14, .crack_jag = 0.1F,
        .follows_grain = true},
    [SURF_WEAR_PAINTED_METAL] = {
        COLORS(0x352e26, 0x94562a, 0x9a9484, 0xa9acae, 0x8a4a22, 0x42261a, 0xc4c7c9),
        .chip_share = 0.2F, .chip_edges = 2.0F, .chip_flakes = 0.8F,
        .chip_rim = 0.17F, .chip_depth = 0.7F, .halo = 0.18F, .runs = 0.7F, .drips = 0.5F,
        .grime = 0.5F, .seam_rust = 0.85F, .blotches = 0.14F, .band = 0.5F, .cells = 0.35F,
        .blotch_share = 0.36F, .cracks = 1, .scrapes = 26, .crack_jag = 0.7F,
        .bares_metal = true},
    [SURF_WEAR_CONCRETE] = {
        COLORS(0x2c2a25, 0x7a5a3a, 0xd4d2c8, 0xa5a198, 0x7c776d, 0x48443e, 0xcfccc4),
        .solid = 0.55F, .chip_share = 0.1F, .chip_edges = 1.8F, .chip_flakes = 0.6F,
        .chip_rim = 0.07F, .chip_depth = 1.3F, .halo = 0.2F, .runs = 0.5F, .drips = 0.85F,
        .grime = 0.58F, .seam_rust = 0.6F, .blotches = 0.3F, .band = 0.7F, .cells = 0.3F,
        .blotch_share = 0.45F, .cracks = 9, .scrapes = 8, .crack_jag = 0.9F,
        .cracks_cross = true},
    [SURF_WEAR_COPPER] = {
        COLORS(0x2e211a, 0x64988a, 0x54402f, 0x4a6458, 0x578f7e, 0x8cb8a4, 0xe8a678),
        .chip_share = 0.36F, .chip_edges = 1.3F, .chip_flakes = 0,
        .chip_rim = 0.05F, .chip_depth = -0.2F, .halo = 0.5F, .runs = 0.85F, .drips = 0.5F,
        .grime = 0.6F, .seam_rust = 0.9F, .blotches = 0.85F, .band = 0.3F, .cells = 0.5F,
        .blotch_share = 1.2F, .cracks = 0.6F, .scrapes = 14, .crack_jag = 0.45F,
        .chips_fade = true},
    [SURF_WEAR_BRICK] = {
        COLORS(0x2c231c, 0x463828, 0xddd6c8, 0xc48a62, 0x965c3e, 0x4e3426, 0xd9b898),
        .solid = 0.8F, .chip_share = 0.2F, .chip_edges = 1.9F, .chip_flakes = 1.1F,
        .chip_rim = 0.06F, .chip_depth = 1.3F, .halo = 0.1F, .runs = 0.25F, .drips = 0.55F,
        .grime = 0.66F, .seam_rust = 0.55F, .blotches = 0.4F, .band = 0.1F, .cells = 0.95F,
        .blotch_share = 0.3F, .cracks = 10, .scrapes = 4, .crack_jag = 0.6F},
};
// clang-format on

static void lay_over(surf_color *own, surf_color given) {
    own->r = surf_lerp(own->r, given.r, given.a);
    own->g = surf_lerp(own->g, given.g, given.a);
    own->b = surf_lerp(own->b, given.b, given.a);
}

void surf_wear_suit_dark(wear_material *m, float tone) {
    float dark = SURF_CLAMP((0.36F - tone) * 8, 0.0F, 1.0F);
    if (m->solid < 0.5F) return;
    m->solid *= 1 - 0.6F * dark;
    m->chip_share *= 1 + 0.3F * dark;
    m->blotches *= 1 + 0.9F * dark;
    m->cells *= 1 + 0.8F * dark;
}

wear_material surf_wear_material_of(const surf_wear_params *params) {
    wear_material m = materials[params->material <= SURF_WEAR_BRICK ? params->material : 0];
    const surf_wear_colors *given = &params->colors;
    lay_over(&m.colors.grime, given->grime);
    lay_over(&m.colors.stain, given->stain);
    lay_over(&m.colors.blotch, given->blotch);
    lay_over(&m.colors.chip, given->chip);
    lay_over(&m.colors.rust, given->rust);
    lay_over(&m.colors.pit, given->pit);
    lay_over(&m.colors.scrape, given->scrape);
    lay_over(&m.colors.moss, given->moss);
    lay_over(&m.colors.dust, given->dust);
    m.solid *= 1 - SURF_MAX(given->chip.a, SURF_MAX(given->rust.a, given->pit.a));
    return m;
}
