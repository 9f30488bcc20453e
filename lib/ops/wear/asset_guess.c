/* `material: auto`: what a material is made of, by its name and its values. */
#include "base/text.h"
#include "ops/wear/asset.h"

#define MOSTLY 0.5F
/* What is no rougher than this, and has no name, is taken for plastic. Exporters write about 0.5
 * for a material that nobody has thought about, so that says nothing. */
#define GLOSSY 0.35F

static const struct {
    surf_wear_material material;
    const char *const *words;
} names[] = {
    {SURF_WEAR_GLASS, SURF_CHOICES("glass", "window", "pane", "lens", "visor", "mirror")},
    {SURF_WEAR_RUBBER, SURF_CHOICES("rubber", "tyre", "tire", "hose", "gasket", "cable")},
    {SURF_WEAR_PLASTIC, SURF_CHOICES("plastic", "vinyl", "pvc", "acrylic", "nylon")},
    {SURF_WEAR_LEATHER, SURF_CHOICES("leather", "suede", "saddle", "belt", "strap")},
    {SURF_WEAR_FABRIC, SURF_CHOICES("fabric", "cloth", "canvas", "cotton", "linen", "wool",
                                    "velvet", "carpet", "curtain", "rope")},
    {SURF_WEAR_PLASTER, SURF_CHOICES("plaster", "stucco", "drywall", "gypsum")},
    {SURF_WEAR_COPPER, SURF_CHOICES("copper", "bronze", "brass")},
    {SURF_WEAR_BRICK, SURF_CHOICES("brick", "terracotta")},
    {SURF_WEAR_CONCRETE, SURF_CHOICES("concrete", "cement", "asphalt")},
    {SURF_WEAR_TILE, SURF_CHOICES("tile", "ceramic", "porcelain")},
    {SURF_WEAR_STONE, SURF_CHOICES("stone", "rock", "marble", "granite", "slate", "cobble")},
    {SURF_WEAR_WOOD, SURF_CHOICES("wood", "plank", "timber", "oak", "pine", "bark", "plywood")},
    {SURF_WEAR_METAL, SURF_CHOICES("metal", "steel", "iron", "chrome", "alumin", "tin", "zinc")},
};

/* SURF_WEAR_AUTO if the name says nothing. */
static surf_wear_material by_name(const surf_material *material) {
    bool is_opaque = material->alpha_mode == SURF_ALPHA_OPAQUE && material->transmission == 0;
    for (size_t i = 0; i < SURF_COUNT(names); i++)
        for (const char *const *word = names[i].words; *word; word++) {
            /* An opaque "window" is its frame. */
            bool is_frame =
                names[i].material == SURF_WEAR_GLASS && is_opaque && word != names[i].words;
            if (!is_frame && surf_has_word(material->name, *word)) return names[i].material;
        }
    return material->transmission > MOSTLY ? SURF_WEAR_GLASS : SURF_WEAR_AUTO;
}

wear_guess surf_wear_guess_material(const surf_material *material, wear_values values) {
    surf_wear_material named = by_name(material);
    wear_guess guess = {named, named, named == SURF_WEAR_COPPER ? named : SURF_WEAR_METAL};
    if (named == SURF_WEAR_METAL) {
        guess.plain = SURF_WEAR_PAINTED_METAL;
    } else if (named == SURF_WEAR_AUTO) {
        guess.plain = values.roughness <= GLOSSY ? SURF_WEAR_PLASTIC : SURF_WEAR_GENERIC;
    } else {
        /* glTF's default is metal, so a name is surer than a value that no texture varies. */
        if (!material->textures[SURF_TEXTURE_METALLIC].picture) guess.metal = SURF_WEAR_AUTO;
        return guess;
    }
    guess.chief = values.metal_share > MOSTLY ? guess.metal : guess.plain;
    return guess;
}
