/* Pictures in memory. The public calls are in surftool.h. */
#ifndef SURF_IMAGE_IMAGE_H
#define SURF_IMAGE_IMAGE_H

#include "base/run.h"

struct surf_image {
    uint32_t width, height;
    surf_format format;
    size_t row_size; /* bytes; rows are packed, and SURF_SLACK readable bytes follow the last */
    void *pixels;
    surf_palette palette; /* of an indexed picture */
    bool has_grab;        /* Doom's sprite offsets, which travel with a picture */
    int32_t grab[2];
};

static inline size_t surf_format_size(surf_format format) {
    static const uint8_t sizes[] = {1, 1, 2, 4, 8, 16};
    return sizes[format];
}

/* Whether 8 bits would lose some of it. */
static inline bool surf_image_is_deep(const surf_image *image) {
    return image->format == SURF_GREY16 || image->format == SURF_RGBA16 ||
           image->format == SURF_RGBA32F;
}

static inline bool surf_image_is_grey(const surf_image *image) {
    return image->format == SURF_GREY8 || image->format == SURF_GREY16;
}

static inline size_t surf_image_area(const surf_image *image) {
    return (size_t)image->width * image->height;
}

static inline void *surf_image_row(const surf_image *image, size_t y) {
    return (uint8_t *)image->pixels + y * image->row_size;
}

/* An 8-bit sample is 257 times itself in 16 bits; this is the way back, to the nearest. */
static inline uint8_t surf_narrow(uint16_t sample) {
    return (uint8_t)((sample * 255U + 32895) >> 16);
}

static inline bool surf_image_is_rgba(const surf_image *image) {
    return image->format == SURF_RGBA8 || image->format == SURF_RGBA16;
}

/* Whether every texel's alpha is full. */
bool surf_image_is_opaque(const surf_image *image);
/* Whether it is in integers and a grey format would hold all of it. */
bool surf_image_looks_grey(const surf_image *image);

/* Destroys the picture when the run ends, or at once if this fails. */
surf_status surf_keep_image(surf_run *run, surf_image *image, surf_error *err);

/* Memory in which pictures take turns, where fresh pages would cost more than drawing on them.
 * Starts as {0}, and ends with surf_image_destroy on `image`. */
typedef struct surf_reused_image {
    surf_image *image;
    size_t room; /* bytes */
} surf_reused_image;

/* Makes `image` a cleared picture of this size and format. */
surf_status surf_image_reuse(surf_reused_image *reused, uint32_t width, uint32_t height,
                             surf_format format, surf_error *err);

/* Refuses a side of 0 or above SURF_MAX_SIDE. */
surf_status surf_image_check_size(uint64_t width, uint64_t height, surf_error *err);

/* `count` texels of any format from (x, y) on, as straight RGBA. Floats are held to 0..1. */
void surf_image_read8(const surf_image *image, uint32_t x, uint32_t y, size_t count, uint8_t *rgba);
void surf_image_read16(const surf_image *image, uint32_t x, uint32_t y, size_t count,
                       uint16_t *rgba);
/* The reverse, for any format but indexed. Grey takes the red channel. */
void surf_image_write16(surf_image *image, uint32_t x, uint32_t y, size_t count,
                        const uint16_t *rgba);

/* A copy in another format (or the same), with the palette and offsets. Only an indexed picture
 * can become an indexed one. */
surf_status surf_image_convert(const surf_image *image, surf_format format, surf_image **out,
                               surf_error *err);
/* Copies `from` to (x, y) of `to`, which has room for it, and is indexed only if `from` is. */
void surf_image_paste(surf_image *to, uint32_t x, uint32_t y, const surf_image *from);
/* For any format but indexed. */
void surf_image_fill(surf_image *image, surf_color color);

/* FNV-1a 64 of width, height and a byte for each texel of an indexed picture. */
uint64_t surf_image_index_digest(const surf_image *image);

#endif
