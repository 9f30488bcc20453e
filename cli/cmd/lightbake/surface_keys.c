#include "cmd/lightbake/surface_keys.h"

#include "geom/level/level.h"
#include "ops/lightbake/surfaces/curves.h"
#include "ops/lightbake/surfaces/light_table.h"
#include "ops/lightbake/surfaces/shading.h"
#include "ops/lightbake/surfaces/styles.h"

enum { MAX_FRAMES = 10000, MAX_LISTED_STYLES = 1024 };

const surf_option palette_options[] = {
    {"palette", SURF_VALUE(palette_keys, palette),
     .help = "The palette of the textures, such as Quake's `gfx/palette.lmp`. Half-Life maps hold "
             "their own."},
    {"table", SURF_VALUE(palette_keys, table), .init_text = "one made from the palette",
     .help = "The light table for indexed results: a `colormap.lmp` or a PNG."},
    {"fullbrights", SURF_VALUE(palette_keys, fullbrights), .flags = SURF_SWITCH, .max = 1,
     .init = -1, .init_text = "true on a Quake map, else false",
     .help = "Whether palette entries 224 to 255 glow in the dark. A given `table` decides for "
             "itself."},
    {0}};

static const surf_option look_options[] = {
    {"scale", SURF_VALUE(style_look, scale), .max = SURF_MAX_STYLE_SCALE, .init = -1,
     .init_text = "its pattern's with `time`, else 256",
     .help = "The style's strength, where 256 is the light as stored."},
    {"color", SURF_VALUE(style_look, color), .max = SURF_MAX_STYLE_COLOR, .init = 1,
     .help = "A factor on each channel."},
    {"pattern", SURF_VALUE(style_look, pattern), .init_text = "the game's",
     .help = "Letters that `time` plays, ten to a second: `a` is dark, `m` 264 and `z` 550."},
    {0}};

static const surf_option style_options[] = {
    {"style", SURF_VALUE(style_key, style), .max = SURF_MAX_STYLE, .help = "A style's number."},
    {"light", SURF_GROUP(style_key, look, look_options), .shorthand = "scale",
     .help = "Its scale, or a mapping."},
    {0}};

static const char *const curve_names[] = {"linear", "clamp", "gamma", "overbright", NULL};

const surf_option surface_options[] = {
    {SURF_SPLICE(surface_keys, colors, palette_options)},
    {"mode", SURF_VALUE(surface_keys, mode), .choices = SURF_CHOICES("rgba", "indexed"),
     .help = "Full colour, or palette pictures made through a light table."},
    {"mip", SURF_VALUE(surface_keys, mip), .max = SURF_MIP_COUNT - 1,
     .choices = SURF_CHOICES("all"),
     .help = "How many times the surfaces are halved. `all` makes each, and fills in `<mip>`."},
    {"styles", SURF_MAP(surface_keys, styles, style_count, style_options),
     .max_count = MAX_LISTED_STYLES,
     .help = "The light of each style, as in `{0: 264, 10: {scale: 128, color: [1, 0.5, 0.25]}}`."},
    {"time", SURF_LIST(surface_keys, times, time_count), .max = SURF_MAX_TIME,
     .max_count = MAX_FRAMES,
     .help = "Seconds into the game, which plays style patterns and animated textures. A list "
             "makes a `<frame>` of each."},
    {"time_end", SURF_VALUE(surface_keys, time_end), .max = SURF_MAX_TIME, .init = -1,
     .init_text = "none", .help = "Makes frames from `time`, or 0, up to and including this."},
    {"time_step", SURF_VALUE(surface_keys, time_step), .min = 1e-4, .max = SURF_MAX_TIME,
     .init = 0.1, .help = "Seconds between those frames."},
    {"unlit", SURF_VALUE(surface_keys, unlit), .max = SURF_MAX_FLAT_LIGHT, .init = -1,
     .init_text = "as in the game",
     .help = "The light of every face without a lightmap. The texture's own brightness is 32768, "
             "or 128 of at most 255 when indexed."},
    {"fixed", SURF_VALUE(surface_keys, fixed), .max = SURF_MAX_FLAT_LIGHT, .init = -1,
     .init_text = "none",
     .help = "One light for every face, where 32768 leaves textures as they are."},
    {"scroll", SURF_VALUE(surface_keys, scroll), .min = INT32_MIN, .max = INT32_MAX,
     .help = "Texels by which textures move sideways under the light."},
    {"store", SURF_VALUE(surface_keys, store), .choices = curve_names,
     .help = "The curve on each light sample, before samples are blended."},
    {"shade", SURF_VALUE(surface_keys, shade), .choices = curve_names,
     .help = "The curve on the blended light of each texel."},
    {"gamma", SURF_VALUE(surface_keys, gamma), .min = 0.1, .max = 10, .init = 2.2,
     .help = "That of the `gamma` curve; above 1 it lifts the shadows."},
    {0}};

static uint64_t count_frames(const surface_keys *keys) {
    if (keys->time_end < 0) return SURF_MAX(keys->time_count, (size_t)1);
    double span = keys->time_end - (keys->time_count ? keys->times[0] : 0);
    return (uint64_t)(span / keys->time_step + 1e-6) + 1;
}

static surf_status check_times(job *job, const surface_keys *keys, surf_error *err) {
    if (keys->time_end < 0)
        return JOB_GIVEN(job, keys->time_step)
                   ? JOB_REFUSE(job, keys->time_step, err, "`time_step` needs a `time_end`")
                   : SURF_OK;
    if (keys->time_count > 1)
        return JOB_REFUSE(job, keys->time_end, err,
                          "`time` is a list of frames already; give one time, or no `time_end`");
    if (keys->time_count && keys->times[0] > keys->time_end)
        return JOB_REFUSE(job, keys->time_end, err, "`time_end` is before `time`; swap them");
    if (count_frames(keys) > MAX_FRAMES)
        return JOB_REFUSE(job, keys->time_end, err,
                          "these times are past the limit of %d frames; raise `time_step`",
                          MAX_FRAMES);
    return SURF_OK;
}

static surf_status check_styles(job *job, const surface_keys *keys, surf_error *err) {
    for (size_t i = 0; i < keys->style_count; i++) {
        const style_key *style = &keys->styles[i];
        const style_look *look = &style->look;
        for (size_t k = 0; k < i; k++)
            if (keys->styles[k].style == style->style)
                return JOB_REFUSE(job, style->style, err, "style %u is given twice; remove one",
                                  style->style);
        if (!look->pattern) continue;
        if (!surf_is_pattern(look->pattern))
            return JOB_REFUSE(job, look->pattern, err, "a pattern has only the letters a to z");
        if (look->scale >= 0)
            return JOB_REFUSE(job, look->pattern, err,
                              "`scale` holds the style still; remove it or `pattern`");
        if (keys->time_count == 0 && keys->time_end < 0)
            return JOB_REFUSE(job, look->pattern, err,
                              "a pattern only plays with `time`; give one");
    }
    return SURF_OK;
}

static surf_status check_indexed(job *job, const surface_keys *keys, surf_error *err) {
    const char *fault = "`%s` belongs to `mode: rgba`; remove it, or change the mode";
    if (keys->fixed >= 0) return JOB_REFUSE(job, keys->fixed, err, fault, "fixed");
    if (keys->store) return JOB_REFUSE(job, keys->store, err, fault, "store");
    if (keys->shade) return JOB_REFUSE(job, keys->shade, err, fault, "shade");
    if (keys->unlit > UINT8_MAX)
        return JOB_REFUSE(job, keys->unlit, err,
                          "with `mode: indexed`, `unlit` is at most 255; 128 is a texture's own "
                          "brightness");
    return SURF_OK;
}

surf_status surface_keys_check(job *job, const surface_keys *keys, surf_error *err) {
    if (keys->mode == SURF_SURFACE_INDEXED)
        SURF_TRY(check_indexed(job, keys, err));
    else if (keys->colors.table)
        return JOB_REFUSE(job, keys->colors.table, err,
                          "a light table is for palette pictures; add `mode: indexed`, or remove "
                          "`table`");
    if (JOB_GIVEN(job, keys->gamma) && keys->store != SURF_CURVE_GAMMA &&
        keys->shade != SURF_CURVE_GAMMA)
        return JOB_REFUSE(job, keys->gamma, err, "`gamma` needs `store: gamma` or `shade: gamma`");
    SURF_TRY(check_styles(job, keys, err));
    return check_times(job, keys, err);
}

static surf_status read_table(job *job, const job_input *input, surf_shading_params *params,
                              surf_error *err) {
    surf_light_table table;
    if (job_input_kind(input) == JOB_FILE_PICTURE) {
        const surf_image *image;
        SURF_TRY(job_image(job, input, &image, err));
        SURF_TRY(surf_light_table_from_image(image, params->palette, job_arena(job), &table, err));
    } else {
        SURF_TRY(surf_light_table_from_lump(job_bytes(input), &table, err));
    }
    params->table = table.indices;
    params->table_rows = table.rows;
    return SURF_OK;
}

static void destroy_shading(void *shading) {
    surf_shading_destroy(shading);
}

static surf_status make_shading(job *job, const job_input *table, surf_shading_params *params,
                                const surf_shading **out, surf_error *err) {
    surf_shading *shading = NULL;
    surf_status status = table ? read_table(job, table, params, err) : SURF_OK;
    if (status == SURF_OK) status = surf_shading_create(params, &shading, err);
    SURF_TRY(table ? job_blame(table, status, err) : status);
    *out = shading;
    return job_defer(job, destroy_shading, shading, err);
}

surf_status palette_keys_shading(job *job, const palette_keys *keys, const surf_shading **out,
                                 surf_error *err) {
    *out = NULL;
    if (!keys->palette && keys->table)
        return JOB_REFUSE(job, keys->table, err,
                          "a light table needs its `palette`; give that too");
    if (!keys->palette) return SURF_OK;
    surf_shading_params params;
    surf_shading_params_init(&params, sizeof params);
    params.mode = SURF_SURFACE_INDEXED;
    params.fullbrights = palette_keys_glow(keys, false);
    SURF_TRY(job_palette(job, keys->palette, &params.palette, err));
    return make_shading(job, keys->table, &params, out, err);
}

static surf_status make_frames(job *job, const surface_keys *keys, const surf_style *patterns,
                               size_t pattern_count, surface_setup *out, surf_error *err) {
    size_t count = keys->style_count + pattern_count;
    surf_style *styles = SURF_NEW(job_arena(job), surf_style, count);
    out->frame_count = (uint32_t)count_frames(keys);
    out->frames = SURF_NEW(job_arena(job), surf_lighting, out->frame_count);
    if (!styles || !out->frames) return surf_out_of_memory(err);
    /* The first entry for a style is the one that counts. */
    for (size_t i = 0; i < keys->style_count; i++) {
        const style_key *key = &keys->styles[i];
        styles[i] = (surf_style){key->style, key->look.scale, key->look.color, key->look.pattern};
        for (size_t k = 0; k < pattern_count && !styles[i].pattern; k++)
            if (patterns[k].style == key->style) styles[i].pattern = patterns[k].pattern;
    }
    for (size_t k = 0; k < pattern_count; k++) styles[keys->style_count + k] = patterns[k];
    for (uint32_t i = 0; i < out->frame_count; i++) {
        double time = keys->time_count ? keys->times[i % keys->time_count] : -1;
        if (keys->time_end >= 0) time = SURF_MAX(time, 0.0) + i * keys->time_step;
        out->frames[i] = (surf_lighting){sizeof(surf_lighting), keys->scroll,
                                         SURF_MIN(time, SURF_MAX_TIME), styles, count};
    }
    return SURF_OK;
}

static void warn_of_idle_keys(job *job, const surface_keys *keys) {
    bool colored = false;
    for (size_t i = 0; i < keys->style_count; i++) {
        surf_color color = keys->styles[i].look.color;
        colored |= color.r != 1 || color.g != 1 || color.b != 1;
    }
    if (keys->mode == SURF_SURFACE_INDEXED && (colored || keys->scroll))
        surf_warn(job_context(job), "%s has no effect with `mode: indexed`",
                  colored ? "a style's `color`" : "`scroll`");
}

surf_status surface_keys_set_up(job *job, const surface_keys *keys, const surf_palette *palette,
                                bool fullbrights, const surf_style *patterns, size_t pattern_count,
                                surface_setup *out, surf_error *err) {
    warn_of_idle_keys(job, keys);
    *out = (surface_setup){.first_mip = keys->mip < 0 ? 0 : (uint32_t)keys->mip,
                           .mip_count = keys->mip < 0 ? SURF_MIP_COUNT : 1};
    surf_shading_params params;
    surf_shading_params_init(&params, sizeof params);
    params.mode = keys->mode;
    params.fullbrights = palette_keys_glow(&keys->colors, fullbrights);
    params.unlit = keys->unlit;
    params.fixed = keys->fixed;
    params.palette = palette;
    surf_curves *curves = SURF_NEW(job_arena(job), surf_curves, 1);
    if (!curves) return surf_out_of_memory(err);
    surf_curves_attach(curves, (surf_curve)keys->store, (surf_curve)keys->shade, keys->gamma,
                       &params);
    SURF_TRY(make_shading(job, keys->colors.table, &params, &out->shading, err));
    return make_frames(job, keys, patterns, pattern_count, out, err);
}
