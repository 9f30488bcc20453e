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
    uint32_t normalize; /* not 0: the largest level of a BC5 normal map is made unit too */
    uint32_t measure;   /* not 0: work out the PSNR, which takes a decoding */
} surf_encode_params;

SURF_API void surf_encode_params_init(surf_encode_params *params, size_t size);

typedef struct surf_gpu_picture surf_gpu_picture;

typedef struct surf_gpu_level {
    uint32_t width, height;
    const uint8_t *data; /* rows of blocks, as a graphics API takes them */
    size_t size;
} surf_gpu_level;

/* Gives the same bytes on every machine. NULL params are the defaults. */
SURF_API surf_status surf_encode(surf_context *ctx, const surf_image *image,
                                 const surf_encode_params *params, surf_gpu_picture **out,
                                 surf_error *err);
SURF_API void surf_gpu_picture_destroy(surf_gpu_picture *picture);

SURF_API surf_gpu_format surf_gpu_picture_format(const surf_gpu_picture *picture);
SURF_API bool surf_gpu_picture_is_srgb(const surf_gpu_picture *picture);
/* By number from the largest, or NULL past the last. */
SURF_API const surf_gpu_level *surf_gpu_picture_level(const surf_gpu_picture *picture,
                                                      uint32_t number);
/* Of the largest level in dB, over the channels that the format holds; BC6H's is over the bits of
 * half floats. SURF_EXACT_PSNR where nothing was lost, and 0 for RGBA8 or without `measure`. */
SURF_API float surf_gpu_picture_psnr(const surf_gpu_picture *picture);
#define SURF_EXACT_PSNR 100.0

/* BC6H gives floats, BC4 grey, and BC5 the blue that makes a unit normal. */
SURF_API surf_status surf_gpu_decode(const surf_gpu_picture *picture, uint32_t level,
                                     surf_image **out, surf_error *err);

typedef enum surf_gpu_container { SURF_GPU_DDS = 0, SURF_GPU_KTX2 = 1 } surf_gpu_container;

/* Returns the file's size, and writes it if `file` is not NULL and has that much room. */
SURF_API size_t surf_gpu_picture_write(const surf_gpu_picture *picture,
                                       surf_gpu_container container, void *file, size_t room);
/* Either kind of file, which must outlast the picture. */
SURF_API surf_status surf_gpu_picture_read(const void *file, size_t size, surf_gpu_picture **out,
                                           surf_error *err);

SURF_END_DECLARATIONS

#endif
