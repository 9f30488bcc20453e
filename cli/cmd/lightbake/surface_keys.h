/* The keys that shape a lit surface, with or without a map. */
#ifndef CLI_CMD_LIGHTBAKE_SURFACE_KEYS_H
#define CLI_CMD_LIGHTBAKE_SURFACE_KEYS_H

#include "job/job.h"

typedef struct palette_keys {
    const job_input *palette, *table;
    int32_t fullbrights; /* -1 if not given */
} palette_keys;
extern const surf_option palette_options[];

/* An indexed shading from these keys alone, or NULL without a `palette`. It lasts as long as the
 * job. */
surf_status palette_keys_shading(job *job, const palette_keys *keys, const surf_shading **out,
                                 surf_error *err);

typedef struct style_look {
    int32_t scale;
    surf_color color;
    const char *pattern;
} style_look;

typedef struct style_key {
    uint32_t style;
    style_look look;
} style_key;

typedef struct surface_keys {
    palette_keys colors;
    uint32_t mode, store, shade;
    int32_t mip; /* -1 for all */
    int32_t unlit, fixed, scroll;
    double gamma, time_end, time_step;
    const double *times;
    const style_key *styles;
    size_t time_count, style_count;
} surface_keys;
extern const surf_option surface_options[];

/* What those keys come to. It lasts as long as the job. */
typedef struct surface_setup {
    const surf_shading *shading;
    surf_lighting *frames; /* at least one */
    uint32_t frame_count, first_mip, mip_count;
} surface_setup;

static inline bool palette_keys_glow(const palette_keys *keys, bool by_default) {
    return keys->fullbrights < 0 ? by_default : keys->fullbrights != 0;
}

surf_status surface_keys_check(job *job, const surface_keys *keys, surf_error *err);
/* `palette` may be NULL in RGBA mode. `fullbrights` is the default of that key. Where the keys give
 * a style no pattern, `patterns` may. */
surf_status surface_keys_set_up(job *job, const surface_keys *keys, const surf_palette *palette,
                                bool fullbrights, const surf_style *patterns, size_t pattern_count,
                                surface_setup *out, surf_error *err);

#endif
