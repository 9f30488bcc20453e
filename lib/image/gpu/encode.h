/* A picture for the GPU, in memory. The public calls are in surftool/encode.h. */
#ifndef SURF_IMAGE_GPU_ENCODE_H
#define SURF_IMAGE_GPU_ENCODE_H

#include "image/gpu/blocks.h"

enum { SURF_GPU_MOST_LEVELS = 15 };

struct surf_gpu_picture {
    surf_gpu_format format;
    bool srgb;
    bool has_holes;   /* BC1's fourth colour is clear, not black */
    bool clipped;     /* the picture had values that the format cannot hold */
    bool loses_alpha; /* likewise */
    float psnr;
    uint32_t level_count;
    surf_gpu_level levels[SURF_GPU_MOST_LEVELS];
};

/* The levels down to 1 x 1. */
uint32_t surf_gpu_full_levels(uint32_t width, uint32_t height);
/* Sets each level's size from the format and `level_count`, and returns their sum. */
size_t surf_gpu_plan_levels(surf_gpu_picture *picture, uint32_t width, uint32_t height);
/* Sets `psnr`, given the job that made the largest level. */
surf_status surf_gpu_measure(surf_context *ctx, surf_gpu_picture *picture,
                             const surf_block_job *job, surf_error *err);

#endif
