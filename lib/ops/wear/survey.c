/* Finds a picture's seams, and from them where it shelters dirt and where it is exposed. */
#include "base/parallel.h"
#include "image/filter.h"
#include "image/normal_map.h"
#include "ops/wear/engine.h"
#include "ops/wear/survey_kernel.h"

#include <stdlib.h>
#include <string.h>

enum { PIECE = 512 }; /* texels read from a map at a time */

typedef struct survey {
    surf_weathering *w;
    surf_filter filter;
    uint8_t **features;
    uint32_t reach; /* half the width of the widest seam */
    bool has_holes[SURF_MAX_THREADS], is_grate;
    /* Of the loop that is running. */
    const surf_image *map;
    int channel;
    wear_joints joints; /* unless dark, read in place of the channel */
    wear_sum sum;
    const uint8_t *a, *b;
    uint8_t *out;
} survey;

static const surf_step across = {1, 0};

static uint32_t radius_of(const surf_weathering *w, float least, float parts) {
    return (uint32_t)(least + w->span / parts);
}

static void each_row(survey *s, surf_loop_body *body) {
    surf_parallel_for(s->w->ctx, s->w->height, surf_rows_per_chunk(s->w->width), body, s);
}

/* The tail is copied out, so that no vector reads what another thread is writing over. */
static void sum_rows(void *user, surf_chunk chunk) {
    const survey *s = user;
    size_t first = chunk.begin * s->w->width, count = (chunk.end - chunk.begin) * s->w->width;
    size_t whole = count & ~(size_t)31;
    SURF_KERNEL(s->w->ctx, surf_wear_sum)
    (s->sum, s->a + first, s->b + first, whole, s->out + first);
    uint8_t rest[2][32] = {{0}};
    memcpy(rest[0], s->a + first + whole, count - whole);
    memcpy(rest[1], s->b + first + whole, count - whole);
    SURF_KERNEL(s->w->ctx, surf_wear_sum)
    (s->sum, rest[0], rest[1], count - whole, s->out + first + whole);
}

static void sum_planes(survey *s, wear_sum sum, const uint8_t *a, const uint8_t *b, uint8_t *out) {
    s->sum = sum;
    s->a = a;
    s->b = b;
    s->out = out;
    each_row(s, sum_rows);
}

/* Stretches `low` to `high` over the whole range. */
static void stretch(survey *s, uint8_t *plane, int32_t low, int32_t high) {
    int32_t gain = 255 * 256 / SURF_MAX(high - low, 1);
    sum_planes(s, (wear_sum){.times_a = gain, .plus = -low * gain}, plane, plane, plane);
}

static int32_t percentile(const surf_weathering *w, const uint8_t *plane, uint64_t percent) {
    uint32_t counts[256];
    surf_wear_histogram(w, plane, counts);
    uint64_t total = 0, below = 0;
    for (int value = 0; value < 256; value++) total += counts[value];
    int32_t value = 0;
    while (value < 255 && (below += counts[value]) * 100 < total * percent) value++;
    return value;
}

static void lightness_rows(void *user, surf_chunk chunk) {
    survey *s = user;
    const surf_weathering *w = s->w;
    uint8_t rgba[PIECE * 4];
    for (uint32_t y = (uint32_t)chunk.begin; y < chunk.end; y++) {
        for (uint32_t x = 0; x < w->width; x += PIECE) {
            size_t count = SURF_MIN(w->width - x, (uint32_t)PIECE);
            surf_image_read8(s->map, x, y, count, rgba);
            s->has_holes[chunk.slot] |= SURF_KERNEL(w->ctx, surf_wear_lightness)(
                rgba, count, wear_row(w, s->out, y) + x, wear_row(w, s->filter.spare, y) + x);
        }
    }
}

static void channel_rows(void *user, surf_chunk chunk) {
    const survey *s = user;
    uint8_t rgba[PIECE * 4];
    for (uint32_t y = (uint32_t)chunk.begin; y < chunk.end; y++) {
        uint8_t *row = wear_row(s->w, s->out, y);
        if (s->map->format == SURF_GREY8 && s->joints == WEAR_JOINTS_DARK) {
            memcpy(row, surf_image_row(s->map, y), s->w->width);
            continue;
        }
        for (uint32_t x = 0; x < s->w->width; x += PIECE) {
            size_t count = SURF_MIN(s->w->width - x, (uint32_t)PIECE);
            surf_image_read8(s->map, x, y, count, rgba);
            if (s->joints == WEAR_JOINTS_DARK)
                for (size_t i = 0; i < count; i++) row[x + i] = rgba[4 * i + (size_t)s->channel];
            else
                for (size_t i = 0; i < count; i++)
                    row[x + i] = wear_joint_value(s->joints, rgba + 4 * i);
        }
    }
}

static void read_channel(survey *s, const surf_image *map, int channel, uint8_t *out) {
    s->map = map;
    s->channel = channel;
    s->out = out;
    each_row(s, channel_rows);
}

/* Holes are given the median, so that what lies under them plays no part. */
static surf_status read_albedo(survey *s, uint8_t *lightness, surf_error *err) {
    surf_weathering *w = s->w;
    size_t area = (size_t)w->width * w->height;
    s->map = w->set.maps[SURF_PBR_ALBEDO];
    s->out = lightness;
    if (s->map)
        each_row(s, lightness_rows);
    else
        memset(lightness, 128, area);
    if (memchr(s->has_holes, true, sizeof s->has_holes)) {
        w->solid = surf_arena_copy(&w->arena, s->filter.spare, area);
        if (!w->solid) return surf_out_of_memory(err);
    }
    int32_t median = percentile(w, lightness, 50);
    w->tone = (float)median / 255;
    size_t holes = 0, rims = 0;
    for (size_t i = 0; w->solid && i < area; i++) {
        if (w->solid[i]) continue;
        lightness[i] = (uint8_t)median;
        holes++;
        rims += i + 1 < area && w->solid[i + 1];
        rims += i + w->width < area && w->solid[i + w->width];
    }
    /* Unlike a sprite, a grate has bars that are thin beside the picture. */
    s->is_grate = holes * 5 > area && (float)rims * w->span > (float)(area - holes) * 12;
    return SURF_OK;
}

/* A groove is where normals lean towards each other. Their lean is compared over the width of a
 * seam, which gives something like a height. */
static void dent_rows(void *user, surf_chunk chunk) {
    const survey *s = user;
    int32_t width = (int32_t)s->w->width, height = (int32_t)s->w->height;
    int32_t gap = (int32_t)(s->reach + 3) / 4, sign = s->w->green == SURF_GREEN_DIRECTX ? -1 : 1;
    for (int32_t y = (int32_t)chunk.begin; y < (int32_t)chunk.end; y++) {
        const uint8_t *red = s->a + (ptrdiff_t)y * width;
        const uint8_t *above = s->b + (ptrdiff_t)surf_wrap(y - gap, height) * width;
        const uint8_t *below = s->b + (ptrdiff_t)surf_wrap(y + gap, height) * width;
        int32_t left = surf_wrap(-gap, width), right = surf_wrap(gap, width);
        for (int32_t x = 0; x < width; x++) {
            int32_t level = 160 + (red[right] - red[left] + sign * (above[x] - below[x])) * 3 / 4;
            s->out[(ptrdiff_t)y * width + x] = (uint8_t)SURF_CLAMP(level, 0, 255);
            left = left + 1 < width ? left + 1 : 0;
            right = right + 1 < width ? right + 1 : 0;
        }
    }
}

/* Replaces `signal` with the best map that is not flat. False if that leaves the albedo. */
static bool read_relief(survey *s, uint8_t **signal) {
    const surf_image *const *maps = s->w->set.maps;
    uint8_t **relief = &s->features[WEAR_SEAM];
    bool found = false;
    if (maps[SURF_PBR_HEIGHT]) {
        read_channel(s, maps[SURF_PBR_HEIGHT], 0, *relief);
        int32_t low = percentile(s->w, *relief, 1), high = percentile(s->w, *relief, 99);
        /* Thin high parts on a low ground, such as window frames, are seams as grooves are. */
        bool raised = (percentile(s->w, *relief, 60) - low) * 5 < high - low;
        found = high - low >= 8;
        if (raised)
            sum_planes(s, (wear_sum){.times_a = -256, .plus = 255 * 256}, *relief, *relief,
                       *relief);
    }
    if (!found && maps[SURF_PBR_NORMAL]) {
        read_channel(s, maps[SURF_PBR_NORMAL], 0, s->features[WEAR_TIGHT]);
        read_channel(s, maps[SURF_PBR_NORMAL], 1, s->features[WEAR_EDGE]);
        s->a = s->features[WEAR_TIGHT];
        s->b = s->features[WEAR_EDGE];
        s->out = *relief;
        each_row(s, dent_rows);
        found = percentile(s->w, *relief, 99) - percentile(s->w, *relief, 1) >= 8;
    }
    const surf_image *occlusion = maps[SURF_PBR_AO] ? maps[SURF_PBR_AO] : maps[SURF_PBR_ORM];
    if (!found && !maps[SURF_PBR_ALBEDO] && occlusion) {
        read_channel(s, occlusion, 0, *relief);
        found = true;
    }
    if (found) {
        uint8_t *lightness = *signal;
        *signal = *relief;
        *relief = lightness;
    }
    return found;
}

/* Leaves the lightness unless the joints are not dark. Colours under holes must not count. */
static void read_joints(survey *s, uint8_t *signal) {
    const surf_image *albedo = s->w->set.maps[SURF_PBR_ALBEDO];
    if (!albedo || s->w->solid) return;
    s->joints = surf_wear_joints(albedo, s->reach);
    if (s->joints != WEAR_JOINTS_DARK) read_channel(s, albedo, 0, signal);
    s->joints = WEAR_JOINTS_DARK;
}

/* How deep a groove each texel lies in, of those that run on for `length` steps either way. */
static void find_grooves(survey *s, const uint8_t *signal, surf_step along, uint32_t length,
                         uint8_t **out) {
    bool slanted = along.x && along.y;
    surf_step over = slanted ? (surf_step){along.x, -along.y} : (surf_step){along.y, along.x};
    uint32_t reach = slanted ? (s->reach + 1) / 2 : s->reach;
    surf_filter_along(&s->filter, SURF_DILATE, over, reach, signal, out);
    surf_filter_along(&s->filter, SURF_ERODE, over, reach, *out, out);
    sum_planes(s, (wear_sum){.times_a = 256, .times_b = -256}, *out, signal, *out);
    surf_filter_along(&s->filter, SURF_BLUR, along, 1, *out, out);
    surf_filter_along(&s->filter, SURF_ERODE, along, length, *out, out);
    /* Where two grooves cross, neither is found, so each is carried over the gap. */
    uint32_t gap = slanted ? 0 : s->reach;
    surf_filter_along(&s->filter, SURF_DILATE, along, length + gap, *out, out);
    surf_filter_along(&s->filter, SURF_ERODE, along, gap, *out, out);
}

static void find_seams(survey *s, const uint8_t *signal, bool from_relief) {
    static const surf_step others[] = {{0, 1}, {1, 1}, {1, -1}};
    uint8_t **seam = &s->features[WEAR_SEAM], **ledge = &s->features[WEAR_LEDGE];
    uint8_t **grooves = &s->features[WEAR_TIGHT];
    /* Lightness also has grain and shading, which only length tells from seams. */
    uint32_t length = from_relief ? radius_of(s->w, 1, 200) : radius_of(s->w, 2.5F, 100);
    find_grooves(s, signal, across, length, ledge);
    for (size_t i = 0; i < SURF_COUNT(others); i++) {
        find_grooves(s, signal, others[i], length + (i > 0), grooves);
        /* Grain and rivets pass for slanted lines more often than for straight ones. */
        if (i > 0) sum_planes(s, (wear_sum){.times_a = 180}, *grooves, *grooves, *grooves);
        sum_planes(s, (wear_sum){.greatest = true}, i ? *seam : *ledge, *grooves, *seam);
    }
    int32_t deep = percentile(s->w, *seam, 98),
            cut = SURF_CLAMP(deep * 2 / 5, 7, from_relief ? 255 : 27);
    stretch(s, *seam, cut * 7 / 8, cut * 11 / 8);
    stretch(s, *ledge, cut * 7 / 8, cut * 11 / 8);
}

static void take_seams(survey *s, const surf_image *mask) {
    uint8_t **ledge = &s->features[WEAR_LEDGE];
    for (uint32_t y = 0; y < s->w->height; y++)
        surf_wear_mask_row(mask, y, wear_row(s->w, s->features[WEAR_SEAM], y));
    surf_filter_along(&s->filter, SURF_ERODE, across, s->reach, s->features[WEAR_SEAM], ledge);
    surf_filter_along(&s->filter, SURF_DILATE, across, s->reach, *ledge, ledge);
}

/* The dark lines of a grate are the shadows of its bars. It has no seams, and is all edge. */
static void treat_as_grate(const survey *s) {
    memset(s->features[WEAR_SEAM], 0, (size_t)s->w->width * s->w->height);
    memset(s->features[WEAR_LEDGE], 0, (size_t)s->w->width * s->w->height);
    s->w->material.chip_share *= 2;
}

static bool grain_is_upright(const surf_weathering *w, const uint8_t *signal) {
    int64_t upright = 0;
    for (size_t y = 1; y < w->height; y += w->height / 128 | 1) {
        const uint8_t *row = signal + y * w->width, *above = row - w->width;
        for (size_t x = 1; x < w->width; x++)
            upright += abs(row[x] - row[x - 1]) - abs(row[x] - above[x]);
    }
    return upright > 0;
}

/* Turns the signal into its own detail. */
static void find_detail(survey *s, uint8_t *signal) {
    uint8_t **blurred = &s->features[WEAR_TIGHT];
    surf_filter_square(&s->filter, SURF_BLUR, radius_of(s->w, 3, 100), signal, blurred);
    sum_planes(s, (wear_sum){256, -256, 128 * 256, false}, signal, *blurred, signal);
    int32_t spread = (percentile(s->w, signal, 97) - percentile(s->w, signal, 3)) * 3 / 4;
    stretch(s, signal, 128 - SURF_MAX(spread, 16), 128 + SURF_MAX(spread, 16));
}

static void spread_seams(survey *s, wear_feature feature, uint32_t radius) {
    uint8_t **plane = &s->features[feature];
    surf_filter_square(&s->filter, SURF_BLUR, radius, s->features[WEAR_SEAM], plane);
    /* Not the very most, or a vent of many slats would draw all the wear. */
    int32_t most = percentile(s->w, *plane, 92);
    stretch(s, *plane, 0, SURF_MAX(most, 64));
}

static void find_shelter(survey *s) {
    const surf_weathering *w = s->w;
    spread_seams(s, WEAR_TIGHT, radius_of(w, 1, 128));
    spread_seams(s, WEAR_EDGE, radius_of(w, 1.7F, 40));
    spread_seams(s, WEAR_HOLLOW, radius_of(w, 2, 22));
    /* An edge is beside a seam, not in it. */
    sum_planes(s, (wear_sum){.times_a = 290, .times_b = -110}, s->features[WEAR_EDGE],
               s->features[WEAR_SEAM], s->features[WEAR_EDGE]);
    const surf_image *const *maps = w->set.maps;
    if (!maps[SURF_PBR_AO] && !maps[SURF_PBR_ORM]) return;
    read_channel(s, maps[SURF_PBR_AO] ? maps[SURF_PBR_AO] : maps[SURF_PBR_ORM], 0, s->filter.spare);
    sum_planes(s, (wear_sum){256, -192, 255 * 192, false}, s->features[WEAR_HOLLOW],
               s->filter.spare, s->features[WEAR_HOLLOW]);
}

surf_status surf_wear_survey(surf_weathering *w, surf_error *err) {
    survey s = {.w = w, .features = w->features, .reach = radius_of(w, 2, 100)};
    for (int i = 0; i < WEAR_TOP; i++) w->features[i] = wear_new_plane(w, &w->arena);
    /* The filters' spare plane is left over at the end, and the pattern takes it. */
    s.filter = (surf_filter){w->ctx, w->width, w->height, wear_new_plane(w, &w->arena)};
    if (w->arena.failed) return surf_out_of_memory(err);
    uint8_t **signal = &w->features[WEAR_DETAIL];
    SURF_TRY(read_albedo(&s, *signal, err));
    w->upright_grain = grain_is_upright(w, *signal);
    if (!w->shape) {
        bool from_relief = read_relief(&s, signal);
        if (!from_relief) read_joints(&s, *signal);
        surf_filter_square(&s.filter, SURF_BLUR, radius_of(w, 0, 600), *signal, signal);
        if (w->params.seams)
            take_seams(&s, w->params.seams);
        else if (s.is_grate)
            treat_as_grate(&s);
        else
            find_seams(&s, *signal, from_relief);
        find_detail(&s, *signal);
        find_shelter(&s);
        SURF_TRY(surf_wear_find_cells(w, err));
    }
    w->pattern.planes[0] = s.filter.spare;
    return SURF_OK;
}
