/* libsurftool: wear, light, liquid and meshes in texture space, with the same pixels on every CPU,
 * compiler and thread count. The manual is libsurftool(3).
 *
 * - A call that can fail returns a surf_status and fills *err, which may be NULL.
 * - Calls borrow their arguments. What a call returns through `out` is the caller's to destroy,
 *   and is NULL on failure. Every _destroy accepts NULL.
 * - A params struct is filled by its _init, given sizeof the struct, and then changed field by
 *   field. Later versions only add fields at the end, so compiled programs keep working.
 * - Row 0 of a picture is its top. */
#ifndef SURFTOOL_H
#define SURFTOOL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(__GNUC__)
#define SURF_API __attribute__((visibility("default")))
#else
#define SURF_API
#endif

#define SURF_VERSION "1.0.0"
/* The version of the library that is running. */
SURF_API const char *surf_version(void);

/* ---- Errors ---------------------------------------------------------------------------------- */

typedef enum surf_status {
    SURF_OK = 0,
    SURF_E_ARGUMENT = 1, /* a value that the call cannot use */
    SURF_E_FORMAT = 2,   /* damaged or unsupported data */
    SURF_E_LIMIT = 3,    /* past a documented limit */
    SURF_E_MEMORY = 4,
    SURF_E_WRITE = 5 /* a result could not be stored */
} surf_status;

typedef struct surf_error {
    surf_status status;
    uint32_t line, column; /* from 1; 0 where the data is not text */
    char file[512];        /* empty where no file is at fault */
    char message[1024];    /* what is wrong, and what to do */
} surf_error;

/* ---- Context: threads and kernels. It never changes a result, and threads may share one. ----- */

typedef struct surf_context surf_context;

typedef struct surf_context_params {
    uint32_t struct_size;
    uint32_t threads;       /* 1 (the default) to 1024, the caller's own included */
    uint32_t plain_kernels; /* not 0: leave AVX2 and NEON unused */
    uint32_t reserved;
    /* Optional. Warnings arrive on the calling thread, progress on any. */
    void (*on_warning)(void *user, const char *message);
    void (*on_progress)(void *user, const char *stage, size_t done, size_t total);
    void *user;
} surf_context_params;

SURF_API void surf_context_params_init(surf_context_params *params, size_t size);
/* NULL params are the defaults. */
SURF_API surf_status surf_context_create(const surf_context_params *params, surf_context **out,
                                         surf_error *err);
SURF_API void surf_context_destroy(surf_context *ctx);

/* ---- Pictures -------------------------------------------------------------------------------- */

#define SURF_MAX_SIDE 16384

/* Straight alpha; 0..1; sRGB-encoded unless a field says otherwise. */
typedef struct surf_color {
    float r, g, b, a;
} surf_color;

typedef struct surf_palette {
    uint32_t count;
    uint8_t rgba[256][4];
} surf_palette;

/* Rows are packed, alpha is straight, and 16-bit samples are in the machine's byte order. */
typedef enum surf_format {
    SURF_INDEXED8 = 0,
    SURF_GREY8 = 1,
    SURF_GREY16 = 2,
    SURF_RGBA8 = 3,
    SURF_RGBA16 = 4
} surf_format;

typedef struct surf_image surf_image;

/* Every sample starts at 0. An indexed picture starts with one entry, opaque black. */
SURF_API surf_status surf_image_create(uint32_t width, uint32_t height, surf_format format,
                                       surf_image **out, surf_error *err);
SURF_API void surf_image_destroy(surf_image *image);
SURF_API uint32_t surf_image_width(const surf_image *image);
SURF_API uint32_t surf_image_height(const surf_image *image);
SURF_API surf_format surf_image_format(const surf_image *image);
SURF_API void *surf_image_pixels(surf_image *image);
/* NULL unless the picture is indexed. */
SURF_API surf_palette *surf_image_palette(surf_image *image);
/* FNV-1a 64 over size, depth and RGBA samples: the digest that the command line prints. */
SURF_API uint64_t surf_image_digest(const surf_image *image);

#include "api_draw.h"

#include "api_wear.h"

#include "api_levels.h"

#include "api_classic.h"

#include "api_film.h"

#include "api_surfaces.h"

#ifdef __cplusplus
}
#endif

#endif
