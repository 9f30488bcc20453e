/* How each material ages in the photo look. Every material goes through the same stages, and a row
 * of figures says how much of each it takes. Unless a unit is given, 0 is none and 1 is usual. */
#ifndef SURF_OPS_WEAR_PHOTO_MATERIALS_H
#define SURF_OPS_WEAR_PHOTO_MATERIALS_H

#include "surftool.h"

/* A colour as light (the square of sRGB), and what a thin film of it absorbs. */
typedef struct photo_ink {
    float body[3], absorbs[3];
} photo_ink;

/* The first nine are those of surf_wear_colors. */
typedef enum photo_ink_name {
    INK_GRIME,
    INK_STAIN,
    INK_BLOTCH,
    INK_CHIP, /* primer, or a fresh break */
    INK_RUST, /* what lies under the primer */
    INK_PIT,  /* the oldest of that */
    INK_SCRAPE,
    INK_MOSS,
    INK_DUST,
    INK_FADED, /* what the weather turns the surface towards */
    INK_RUST_RUN,
    INK_COPPER_RUN,
    PHOTO_INKS
} photo_ink_name;

/* What runs from a material's corrosion. */
typedef enum photo_runoff { RUNS_CLEAR, RUNS_RUST, RUNS_VERDIGRIS } photo_runoff;

typedef struct photo_figures {
    uint32_t colors[INK_FADED + 1]; /* 0xRRGGBB */
    float roughness, metallic;      /* of a set that lacks those maps */
    /* The skin. */
    float etch;   /* sandy grain and open pores */
    float stones; /* aggregate that the weather lays bare */
    float veils;  /* lacy patches of other tones */
    float fade;   /* towards INK_FADED */
    float dull;   /* the roughness that age adds */
    float units;  /* how much one brick, tile or plank differs from the next */
    float fibres; /* weathering along a grain */
    float rub;    /* of exposed parts, to INK_SCRAPE */
    float grease; /* darkening and polish from handling */
    float weave;  /* worn threads and pills */
    /* Coats and corrosion. */
    float peel;
    float flaky;   /* 1 for a coat that breaks off, 0 for a surface that is eaten */
    float plates;  /* 1 for one that falls in large pieces */
    float coat_mm; /* its thickness */
    float bare;    /* the metalness of what rubs and scratches lay open */
    photo_runoff runoff;
    /* Breaks. */
    float arris_mm; /* how far the edges beside a joint are worn back */
    float chips, spalls, depth_mm;
    float jagged; /* 0 for glassy shells, 1 for a grainy break */
    float solid;  /* how far a break keeps the picture's colour */
    float cracks, crack_cell_mm, crack_mm /* half width */, wander;
    bool snaps; /* each unit cracks by itself, and right across */
    float craze, checks /* short parallel splits */, blows /* stars of cracks */;
    float scratches;
    /* Deposits. */
    float grime, streaks, porous, tides, bloom, crusts, mould, algae;
} photo_figures;

typedef struct photo_material {
    photo_figures is;
    photo_ink inks[PHOTO_INKS];
} photo_material;

/* `material` is any but SURF_WEAR_AUTO. The colours are laid over its own. */
photo_material surf_photo_material(surf_wear_material material, const surf_wear_colors *colors);

#endif
