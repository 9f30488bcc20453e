#include "base/context.h"

#include "base/options.h"
#include "base/parallel.h"

#include <stdio.h>
#include <stdlib.h>

static const surf_option context_options[] = {
    {SURF_TAG(surf_context_params)},
    {"threads", SURF_VALUE(surf_context_params, threads), .init = 1, .min = 1,
     .max = SURF_MAX_THREADS},
    {0},
};

const char *surf_version(void) {
    return SURF_VERSION;
}

void surf_context_params_init(surf_context_params *params, size_t size) {
    SURF_PARAMS_INIT(context_options, surf_context_params, params, size);
}

static bool has_wide_kernels(void) {
#if defined(__x86_64__)
    return __builtin_cpu_supports("avx2");
#elif defined(__aarch64__)
    return true;
#else
    return false;
#endif
}

surf_status surf_context_create(const surf_context_params *params, surf_context **out,
                                surf_error *err) {
    *out = NULL;
    surf_context_params full;
    SURF_TRY(surf_params_adopt(context_options, params, &full, sizeof full, err));
    surf_context *ctx = malloc(sizeof *ctx);
    if (!ctx) return surf_out_of_memory(err);
    *ctx = (surf_context){.pool = surf_pool_create(full.threads),
                          .threads = full.threads,
                          .wide = !full.plain_kernels && has_wide_kernels(),
                          .on_warning = full.on_warning,
                          .on_progress = full.on_progress,
                          .user = full.user};
    if (!ctx->pool) {
        free(ctx);
        return surf_out_of_memory(err);
    }
    *out = ctx;
    return SURF_OK;
}

void surf_context_destroy(surf_context *ctx) {
    if (!ctx) return;
    surf_pool_destroy(ctx->pool);
    free(ctx);
}

void surf_warn(surf_context *ctx, const char *format, ...) {
    if (!ctx->on_warning) return;
    char message[1024];
    va_list args;
    va_start(args, format);
    vsnprintf(message, sizeof message, format, args);
    va_end(args);
    ctx->on_warning(ctx->user, message);
}

void surf_progress(surf_context *ctx, const char *stage, size_t done, size_t total) {
    if (ctx->on_progress) ctx->on_progress(ctx->user, stage, done, total);
}
