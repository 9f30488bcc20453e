#include "ops/wear/survey_maps.h"

#include "image/normal_map.h"

#include <string.h>

enum { PIECE = 512 }; /* texels read from a map at a time */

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

void surf_wear_sum_planes(survey *s, wear_sum sum, const uint8_t *a, const uint8_t *b,
                          uint8_t *out) {
    s->sum = sum;
    s->a = a;
    s->b = b;
    s->out = out;
    each_row(s, sum_rows);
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

void surf_wear_read_channel(survey *s, const surf_image *map, int channel, uint8_t *out) {
    s->map = map;
    s->channel = channel;
    s->out = out;
    each_row(s, channel_rows);
}

surf_status surf_wear_read_albedo(survey *s, uint8_t *lightness, surf_error *err) {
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
    return s->map ? surf_wear_find_lamps(w, lightness, err) : SURF_OK;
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

bool surf_wear_read_relief(survey *s, uint8_t **signal) {
    const surf_image *const *maps = s->w->set.maps;
    uint8_t **relief = &s->features[WEAR_SEAM];
    bool found = false;
    if (maps[SURF_PBR_HEIGHT]) {
        surf_wear_read_channel(s, maps[SURF_PBR_HEIGHT], 0, *relief);
        int32_t low = percentile(s->w, *relief, 1), high = percentile(s->w, *relief, 99);
        /* Thin high parts on a low ground, such as window frames, are seams as grooves are. */
        bool raised = (percentile(s->w, *relief, 60) - low) * 5 < high - low;
        found = high - low >= 8;
        if (raised)
            surf_wear_sum_planes(s, (wear_sum){.times_a = -256, .plus = 255 * 256}, *relief,
                                 *relief, *relief);
    }
    if (!found && maps[SURF_PBR_NORMAL]) {
        surf_wear_read_channel(s, maps[SURF_PBR_NORMAL], 0, s->features[WEAR_TIGHT]);
        surf_wear_read_channel(s, maps[SURF_PBR_NORMAL], 1, s->features[WEAR_EDGE]);
        s->a = s->features[WEAR_TIGHT];
        s->b = s->features[WEAR_EDGE];
        s->out = *relief;
        each_row(s, dent_rows);
        found = percentile(s->w, *relief, 99) - percentile(s->w, *relief, 1) >= 8;
    }
    const surf_image *occlusion = maps[SURF_PBR_AO] ? maps[SURF_PBR_AO] : maps[SURF_PBR_ORM];
    if (!found && !maps[SURF_PBR_ALBEDO] && occlusion) {
        surf_wear_read_channel(s, occlusion, 0, *relief);
        found = true;
    }
    if (found) {
        uint8_t *lightness = *signal;
        *signal = *relief;
        *relief = lightness;
    }
    return found;
}

void surf_wear_read_joints(survey *s, uint8_t *signal) {
    const surf_image *albedo = s->w->set.maps[SURF_PBR_ALBEDO];
    if (!albedo || s->w->solid) return;
    s->joints = surf_wear_joints(albedo, s->reach);
    if (s->joints != WEAR_JOINTS_DARK) surf_wear_read_channel(s, albedo, 0, signal);
    s->joints = WEAR_JOINTS_DARK;
}
