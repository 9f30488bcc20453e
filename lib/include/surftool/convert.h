/* Changing a picture's size, channels or convention, but not its look. */
#ifndef SURFTOOL_CONVERT_H
#define SURFTOOL_CONVERT_H

#include "sink.h"

SURF_BEGIN_DECLARATIONS

/* Each field is the key of that name in surftool-convert(1). */
typedef struct surf_convert_params {
    uint32_t struct_size;
    uint32_t role;     /* of a lone picture: a surf_role */
    uint32_t size[2];  /* 0 for the picture's own */
    uint32_t max_size; /* 0 for no limit */
    uint32_t wrap;
    float alpha_cutoff; /* 0 for none */
    float height_scale;
    uint32_t green;                /* a surf_green */
    uint32_t to_green;             /* SURF_GREEN_AUTO for the same as was read */
    const surf_palette *palette;   /* optional */
    const uint32_t (*reserved)[2]; /* ranges of indices, first and last */
    size_t reserved_count;
} surf_convert_params;

SURF_API void surf_convert_params_init(surf_convert_params *params, size_t size);

/* One picture. NULL params are the defaults, which give a copy. */
SURF_API surf_status surf_convert_image(surf_context *ctx, const surf_image *image,
                                        const surf_convert_params *params, surf_image **out,
                                        surf_error *err);

/* Those that are lacking are NULL, and the rest may differ in size. */
typedef struct surf_convert_inputs {
    uint32_t struct_size;
    uint32_t reserved;
    const surf_image *image; /* a lone picture */
    surf_pbr_set set;
    const surf_image *metallic_roughness, *emissive;
} surf_convert_inputs;

/* Sends each wanted output to the sink: an input by its name, `orm` and `metallic_roughness` packed
 * from their parts or split into them, and `normal` made from `height`. */
SURF_API surf_status surf_convert(surf_context *ctx, const surf_convert_inputs *inputs,
                                  const surf_convert_params *params, const surf_sink *sink,
                                  surf_error *err);

/* Converts the pictures of an asset's materials in place, each by its use, and leaves alone those
 * that would not change. Normal maps come out as SURF_GREEN_OPENGL. The sink takes only facts. */
SURF_API surf_status surf_convert_asset(surf_context *ctx, surf_asset *asset,
                                        const surf_convert_params *params, const surf_sink *sink,
                                        surf_error *err);

SURF_END_DECLARATIONS

#endif
