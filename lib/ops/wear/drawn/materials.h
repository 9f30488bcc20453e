/* How each material ages. A new look is a new row. */
#ifndef SURF_OPS_WEAR_DRAWN_MATERIALS_H
#define SURF_OPS_WEAR_DRAWN_MATERIALS_H

#include "base/options.h"

typedef struct wear_material {
    /* In sRGB. A chip shows `chip` at its rim, `rust` inside and `pit` where it is deepest. */
    surf_wear_colors colors;
    /* How far a chip takes the colour of the picture, lighter at the rim and darker inside, as
     * where the material is the same all through. */
    float solid;
    float chip_share;  /* of the texels, at amount 1 */
    float chip_edges;  /* how strongly edges draw chips */
    float chip_flakes; /* 0 for outlines that are eaten away, 1 for ones that are broken off */
    float chip_rim;    /* the rim's width, as a difference of amount */
    float chip_depth;
    bool chips_fade; /* they grow on the surface, and have no sharp outline */
    float halo;      /* opacity of the stain around a chip */
    float runs;      /* opacity of stains from chips */
    float drips;     /* opacity of dirt washed down from ledges */
    float grime, seam_rust, blotches, band; /* opacities */
    float blotch_share;                     /* of the texels, at amount 1 */
    float cells;           /* how much one brick, tile or plate differs from the next */
    float cracks, scrapes; /* how many on a square picture at amount 1 */
    float crack_jag;       /* radians */
    bool cracks_cross;     /* they go on through seams */
    bool follows_grain;    /* chips and cracks lie along the picture's grain */
    bool bares_metal;      /* rims and scrapes show metal where there was none */
} wear_material;

/* For a surf_wear_params, without its palette and pictures. */
extern const surf_option surf_wear_options[];

/* The row that the params name, with their colours laid over it. */
wear_material surf_wear_material_of(const surf_wear_params *params);
/* On dark stone of few texels a darker mark is lost among the joints, so breaks and salt are made
 * paler. `tone` is the picture's median lightness. */
void surf_wear_suit_dark(wear_material *m, float tone);

#endif
