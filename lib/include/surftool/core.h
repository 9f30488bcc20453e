/* Vectors, errors and contexts, which every call shares. */
#ifndef SURFTOOL_CORE_H
#define SURFTOOL_CORE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define SURF_BEGIN_DECLARATIONS extern "C" {
#define SURF_END_DECLARATIONS }
#else
#define SURF_BEGIN_DECLARATIONS
#define SURF_END_DECLARATIONS
#endif

#if defined(__GNUC__)
#define SURF_API __attribute__((visibility("default")))
#else
#define SURF_API
#endif

SURF_BEGIN_DECLARATIONS

/* The version of the library that is running. */
SURF_API const char *surf_version(void);

typedef struct surf_vec2 {
    float x, y;
} surf_vec2;

typedef struct surf_vec3 {
    float x, y, z;
} surf_vec3;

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

SURF_END_DECLARATIONS

#endif
