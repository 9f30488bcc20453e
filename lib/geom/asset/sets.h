/* Texture sets, and painting on them.
 *
 * A texture set is the materials that share a picture. An operation paints a set on sheets: working
 * maps of one size, with the materials' factors folded in and missing maps made. A set is one
 * sheet, unless its materials cannot show one picture between them. An operation goes:
 *
 *     surf_painting_begin
 *     for each sheet: surf_sheet_open, paint, surf_sheet_commit, surf_sheet_close */
#ifndef SURF_GEOM_ASSET_SETS_H
#define SURF_GEOM_ASSET_SETS_H

#include "base/options.h"
#include "geom/asset/pictures.h"
#include "image/image.h"

#define SURF_DEFAULT_SET_SIDE 1024
#define SURF_LEAST_SET_SIDE 16

/* Exporters put such a picture in place of a flat colour, or of a palette. No mark can show on it.
 */
static inline bool surf_is_swatch(const surf_image *image) {
    return surf_image_area(image) < (size_t)SURF_LEAST_SET_SIDE * SURF_LEAST_SET_SIDE;
}

/* Rows of an option table, for two uint32_t members. */
#define SURF_UNWRAP_OPTION(owner, member)                                                          \
    "unwrap", SURF_VALUE(owner, member),                                                           \
        .choices = SURF_CHOICES("auto", "always", "never"),                                        \
        .help = "Whether a texture set gets new UVs, with its look carried over. `auto` gives "    \
                "them to one that has none, or too few texels of its own."
#define SURF_SET_SIZE_OPTION(owner, member)                                                        \
    "size", SURF_VALUE(owner, member),                                                             \
        .min = SURF_LEAST_SET_SIDE, .max = SURF_MAX_SIDE,                                          \
        .init_text = "enough to keep the old detail, from 1024 to 4096",                           \
        .help = "The side of new pictures, for a texture set that has none or gets new UVs."

typedef struct surf_texture_set {
    const char *name;    /* its first material's, with a number added where two would be alike */
    uint32_t *materials; /* in the asset's order */
    size_t material_count;
} surf_texture_set;

typedef struct surf_set_list {
    surf_texture_set *items;
    size_t count;
    uint32_t *set_of; /* for each material */
} surf_set_list;

/* A primitive's variants are in its own material's set, since they share its UVs. */
surf_status surf_asset_sets(const surf_asset *asset, surf_arena *arena, surf_set_list *out,
                            surf_error *err);
/* Declares one picture of the output for each set. */
surf_status surf_expect_sets(surf_run *run, const char *output, const surf_set_list *sets,
                             surf_error *err);
/* Where a material's painted maps lie: that of its first texture, or else plainly on UV set 0. */
surf_texture surf_material_placement(const surf_material *material);
bool surf_same_placement(const surf_texture *a, const surf_texture *b);

typedef struct surf_sheet {
    const surf_texture_set *set;
    bool leads;   /* it is the one whose maps are its set's picture outputs */
    bool painted; /* if not, it is there for those outputs alone, and is never committed */
    uint32_t *materials;
    size_t material_count;

    /* While it is open. */
    surf_arena arena;
    uint32_t width, height;
    /* The whole model, with the sheet's UVs in set 0. Only to be read, and never destroyed. */
    surf_model model;
    uint8_t *chosen;   /* for each triangle, whether it lies on the sheet */
    surf_pbr_set maps; /* albedo, normal (green up) and orm, in RGBA */
    /* For each texel, the place in `materials` of the one that shows it, or that is nearest; NULL
     * if there is but one. */
    uint16_t *owners;
} surf_sheet;

typedef struct surf_painting_params {
    uint32_t unwrap;     /* a surf_unwrap_mode */
    uint32_t size;       /* of new pictures; 0 for the default */
    const bool *painted; /* for each material, whether the job would change it */
} surf_painting_params;

/* All of it lasts as long as the run. */
typedef struct surf_painting {
    surf_run *run;
    surf_asset *asset;
    surf_painting_params params;
    surf_set_list sets;
    surf_model *model; /* without pictures; NULL until a sheet is opened or painted */
    surf_sheet *sheets;
    size_t sheet_count;
} surf_painting;

/* Gives new UVs to the sets that need them, reports the fact `unwrapped`, and plans the sheets. */
surf_status surf_painting_begin(surf_run *run, surf_asset *asset, const surf_set_list *sets,
                                surf_painting_params params, surf_painting *out, surf_error *err);
/* The sheet's `model` and `chosen` alone, which need no picture. Close it afterwards. */
surf_status surf_sheet_lay(surf_painting *painting, surf_sheet *sheet, surf_error *err);
/* All of it. Close it whether or not this succeeds. */
surf_status surf_sheet_open(surf_painting *painting, surf_sheet *sheet, surf_error *err);
/* Gives the sheet's materials those of `results` (albedo, normal and orm, of its size and formats;
 * any may be NULL) that differ from its maps, each at the size of the picture that it replaces. */
surf_status surf_sheet_commit(surf_painting *painting, surf_sheet *sheet,
                              const surf_pbr_set *results, surf_error *err);
/* Sends the outputs `albedo`, `normal`, `metallic_roughness` and `orm` of a sheet that leads: its
 * materials' new pictures, or else its maps. */
surf_status surf_sheet_emit(const surf_painting *painting, const surf_sheet *sheet,
                            surf_error *err);
/* Frees its maps and, if `status` is good, stows the asset's pictures. Yields the first failure. */
surf_status surf_sheet_close(surf_painting *painting, surf_sheet *sheet, surf_status status,
                             surf_error *err);

/* Sends the output `preview`, if it is wanted: the asset as it now is. */
surf_status surf_emit_asset_preview(surf_run *run, surf_asset *asset, const surf_view *view,
                                    surf_error *err);

#endif
