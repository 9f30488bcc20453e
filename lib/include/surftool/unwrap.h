/* New UVs: a model is cut into charts, which are flattened and packed into one picture. */
#ifndef SURFTOOL_UNWRAP_H
#define SURFTOOL_UNWRAP_H

#include "asset.h"

SURF_BEGIN_DECLARATIONS

typedef struct surf_unwrap_params {
    uint32_t struct_size;
    uint32_t size[2];   /* of the picture, in texels */
    uint32_t chart_gap; /* the fewest empty texels between charts */
    uint32_t uv_set;    /* that is made, or replaced */
    uint32_t reserved;
} surf_unwrap_params;

SURF_API void surf_unwrap_params_init(surf_unwrap_params *params, size_t size);

typedef struct surf_unwrap_facts {
    uint64_t charts;
    double coverage; /* the share of texels whose centre lies in a triangle */
    double stretch;  /* the L2 stretch of Sander and others (2001); 1 is none */
    double texels_per_unit;
} surf_unwrap_facts;

/* Gives every triangle texels of its own, and changes no picture. `facts` may be NULL. */
SURF_API surf_status surf_model_unwrap(surf_context *ctx, surf_model *model,
                                       const surf_unwrap_params *params, surf_unwrap_facts *facts,
                                       surf_error *err);

SURF_END_DECLARATIONS

#endif
