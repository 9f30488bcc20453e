/* Pictures as a GPU loads them: block-compressed, with mips, in a DDS or KTX2 file. */
#ifndef SURFTOOL_ENCODE_H
#define SURFTOOL_ENCODE_H

#include "image.h"

SURF_BEGIN_DECLARATIONS

typedef enum surf_gpu_format {
    SURF_GPU_AUTO = 0, /* by the picture's role and channels */
    SURF_GPU_BC1 = 1,  /* RGB and holes, in 4 bits a texel */
    SURF_GPU_BC3 = 2,  /* RGBA, in 8 */
    SURF_GPU_BC4 = 3,  /* red, in 4 */
    SURF_GPU_BC5 = 4,  /* red and green, in 8 */
    SURF_GPU_BC6H = 5, /* RGB from 0 to 65504, in 8 */
    SURF_GPU_BC7 = 6,  /* RGBA, in 8 */
    SURF_GPU_RGBA8 = 7 /* not compressed */
} surf_gpu_format;

typedef enum surf_quality {
    SURF_QUALITY_FAST = 0,
    SURF_QUALITY_NORMAL = 1,
    SURF_QUALITY_BEST = 2
} surf_quality;

typedef struct surf_encode_params {
    uint32_t struct_size;
    uint32_t role;    /* a surf_role */
    uint32_t format;  /* a surf_gpu_format */
    uint32_t quality; /* a surf_quality */
    uint32_t mips;    /* not 0 (the default): every level down to 1 x 1 */
    /* Above 0: every mip keeps the share of texels whose alpha reaches it, and BC1 cuts there. */
    float alpha_cutoff;
} surf_encode_params;

SURF_API void surf_encode_params_init(surf_encode_params *params, size_t size);

SURF_END_DECLARATIONS

#endif
