/* `material: auto`: what a material is made of, by its name and its values. */
#include "base/text.h"
#include "ops/wear/asset.h"

#define MOSTLY 0.5F
/* A thing with this much bare metal is taken to be of metal under its paint. */
#define PARTLY 0.08F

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

surf_wear_material surf_wear_guess_material(const surf_material *material, float metal_share) {
    surf_wear_material by_values = metal_share > MOSTLY   ? SURF_WEAR_METAL
                                   : metal_share > PARTLY ? SURF_WEAR_PAINTED_METAL
                                                          : SURF_WEAR_GENERIC;
    for (size_t i = 0; i < SURF_COUNT(names); i++)
        for (const char *const *word = names[i].words; *word; word++) {
            if (!surf_has_word(material->name, *word)) continue;
            /* An opaque "window" is its frame. */
            if (names[i].material == SURF_WEAR_GLASS && material->alpha_mode == SURF_ALPHA_OPAQUE &&
                material->transmission == 0 && word != names[i].words)
                continue;
            return names[i].material == SURF_WEAR_METAL && metal_share <= MOSTLY
                       ? SURF_WEAR_PAINTED_METAL
                       : names[i].material;
        }
    return material->transmission > MOSTLY ? SURF_WEAR_GLASS : by_values;
}
