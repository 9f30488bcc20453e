#include "image/snap.h"

#include "base/hash.h"
#include "base/lanes.h"
#include "base/maths.h"
#include "base/memory.h"
#include "image/srgb.h"

#include <math.h>
#include <string.h>

enum { BLOCK = 16 }; /* entries that are measured at once */

#define FAR_OFF 1e6F

void surf_snapper_init(surf_snapper *snapper, const surf_palette *palette, const bool barred[256]) {
    surf_lab colors[256];
    uint8_t order[256];
    snapper->count = 0;
    for (uint32_t i = 0; i < palette->count; i++) {
        if (palette->rgba[i][3] != 255 || (barred && barred[i])) continue;
        colors[i] = surf_lab_from_srgb8(palette->rgba[i]);
        uint32_t at = snapper->count++;
        snapper->by_index[at] = (uint8_t)i;
        for (; at > 0 && colors[order[at - 1]].l > colors[i].l; at--) order[at] = order[at - 1];
        order[at] = (uint8_t)i;
    }
    uint8_t places[256];
    for (uint32_t at = 0; at < snapper->count; at++) places[order[at]] = (uint8_t)at;
    for (uint32_t k = 0; k < snapper->count; k++)
        snapper->by_index[k] = places[snapper->by_index[k]];
    for (uint32_t at = 0; at < 256; at++) {
        bool is_real = at < snapper->count;
        surf_lab color = is_real ? colors[order[at]] : (surf_lab){.l = FAR_OFF};
        snapper->l[at] = color.l;
        snapper->a[at] = color.a;
        snapper->b[at] = color.b;
        snapper->indices[at] = is_real ? (float)order[at] : 0;
    }
}

typedef struct search {
    surf_lab color;
    f32v least,
        index; /* in each lane: the least distance so far, and the lowest index that has it */
} search;

/* Tries a block of entries by surf_lab_distance2, and returns the least distance so far. */
static inline float try_block(const surf_snapper *snapper, int first, search *s) {
    for (int at = first; at < first + BLOCK; at += LANES) {
        f32v l = f32v_load(snapper->l + at) - s->color.l,
             a = f32v_load(snapper->a + at) - s->color.a;
        f32v b = f32v_load(snapper->b + at) - s->color.b, distance = l * l + 4 * (a * a + b * b);
        f32v index = f32v_load(snapper->indices + at);
        i32v better = (distance < s->least) | ((distance == s->least) & (index < s->index));
        s->index = f32v_select(better, index, s->index);
        s->least = f32v_min(distance, s->least);
    }
    float lowest = s->least[0];
    for (int lane = 1; lane < LANES; lane++) lowest = SURF_MIN(lowest, s->least[lane]);
    return lowest;
}

static float squared(float x) {
    return x * x;
}

uint8_t surf_snap(const surf_snapper *snapper, surf_lab color) {
    int start = 0;
    for (int step = 128; step >= BLOCK; step /= 2)
        start += snapper->l[start + step] <= color.l ? step : 0;
    search s = {color, f32v_splat(INFINITY), f32v_splat(0)};
    float least = try_block(snapper, start, &s), best = 255;
    /* Outwards from the same lightness, until lightness alone is too far off. */
    for (int at = start + BLOCK; at < 256 && squared(snapper->l[at] - color.l) <= least;
         at += BLOCK)
        least = try_block(snapper, at, &s);
    for (int at = start; at > 0 && squared(snapper->l[at - 1] - color.l) <= least; at -= BLOCK)
        least = try_block(snapper, at - BLOCK, &s);
    f32v ties = f32v_select(s.least == least, s.index, f32v_splat(best));
    for (int lane = 0; lane < LANES; lane++) best = SURF_MIN(best, ties[lane]);
    return (uint8_t)best;
}

static uint32_t memo_key(const uint8_t rgb[3]) {
    return 1U << 24 | (uint32_t)rgb[0] << 16 | (uint32_t)rgb[1] << 8 | rgb[2];
}

static size_t memo_slot(const surf_snap_memo *memo, uint32_t key) {
    return surf_mix(key) % SURF_COUNT(memo->keys);
}

uint8_t surf_snap_srgb8(const surf_snapper *snapper, surf_snap_memo *memo, const uint8_t rgb[3]) {
    uint32_t key = memo_key(rgb);
    size_t slot = memo_slot(memo, key);
    if (memo->keys[slot] != key) {
        memo->keys[slot] = key;
        memo->indices[slot] = surf_snap(snapper, surf_lab_from_srgb8(rgb));
    }
    return memo->indices[slot];
}

/* Answers the texels that are queued, which are at these places in the row, and remembers them. */
static void flush_into(surf_snap_queue *queue, surf_snap_memo *memo, const uint8_t *rgba,
                       const size_t *places, size_t count, const uint8_t *out) {
    surf_snap_flush(queue);
    for (size_t i = 0; i < count; i++) {
        uint32_t key = memo_key(rgba + 4 * places[i]);
        size_t slot = memo_slot(memo, key);
        memo->keys[slot] = key;
        memo->indices[slot] = out[places[i]];
    }
}

void surf_snap_row(surf_snap_queue *queue, surf_snap_memo *memo, const uint8_t *rgba,
                   const uint8_t *mask, size_t count, uint8_t *out) {
    const float *decode = surf_srgb()->decode8;
    for (size_t x = 0; x < count;) {
        size_t missed[SURF_SNAP_QUEUE], miss_count = 0;
        for (; x < count && miss_count < SURF_SNAP_QUEUE; x++) {
            uint32_t key = memo_key(rgba + 4 * x);
            size_t slot = memo_slot(memo, key);
            out[x] = memo->indices[slot];
            missed[miss_count] = x;
            miss_count += (mask[x] != 0) & (memo->keys[slot] != key);
        }
        for (size_t i = 0; i < miss_count; i++) {
            const uint8_t *rgb = rgba + 4 * missed[i];
            surf_snap_later(queue, (float[]){decode[rgb[0]], decode[rgb[1]], decode[rgb[2]]},
                            &out[missed[i]]);
        }
        flush_into(queue, memo, rgba, missed, miss_count, out);
    }
}

typedef struct snapping {
    surf_snapper open, all;
    surf_snap_memo open_memo, all_memo;
    bool used[256], has_holes;
} snapping;

static bool holds(const surf_palette *palette, uint32_t index, const uint8_t rgba[4]) {
    return index < palette->count && !memcmp(palette->rgba[index], rgba, 4);
}

/* The nearest entry of the same alpha, or -1. */
static int choose_glass(const surf_palette *palette, const uint8_t rgba[4]) {
    int best = -1;
    float least = INFINITY;
    surf_lab color = surf_lab_from_srgb8(rgba);
    for (uint32_t i = 0; i < palette->count; i++) {
        if (palette->rgba[i][3] != rgba[3]) continue;
        float distance = surf_lab_distance2(surf_lab_from_srgb8(palette->rgba[i]), color);
        if (distance >= least) continue;
        least = distance;
        best = (int)i;
    }
    return best;
}

static int choose(snapping *s, const surf_palette *palette, const uint8_t rgba[4]) {
    if (rgba[3] != 255) return choose_glass(palette, rgba);
    uint8_t index = surf_snap_srgb8(&s->open, &s->open_memo, rgba);
    if (s->open.count == s->all.count || holds(palette, index, rgba)) return index;
    uint8_t any = surf_snap_srgb8(&s->all, &s->all_memo, rgba);
    return holds(palette, any, rgba) ? any : index;
}

static surf_status snap_texels(snapping *s, const surf_image *image, surf_image *out,
                               surf_error *err) {
    for (uint32_t y = 0; y < image->height; y++) {
        const uint8_t *own = surf_image_row(image, y);
        uint8_t *row = surf_image_row(out, y);
        for (uint32_t x = 0; x < image->width; x++) {
            uint8_t rgba[4];
            surf_image_read8(image, x, y, 1, rgba);
            s->has_holes |= rgba[3] == 0;
            if (rgba[3] == 0) continue;
            bool keeps = image->format == SURF_INDEXED8 && holds(&out->palette, own[x], rgba);
            int index = keeps ? own[x] : choose(s, &out->palette, rgba);
            if (index < 0)
                return surf_fail(
                    err, SURF_E_ARGUMENT,
                    "texel (%u, %u) is partly transparent, and no entry of the palette "
                    "has its alpha of %u; make it opaque or clear, or give no `palette`",
                    x, y, rgba[3]);
            row[x] = (uint8_t)index;
            s->used[row[x]] = true;
        }
    }
    return SURF_OK;
}

/* -1 if every entry is needed. */
static int hole_entry(const snapping *s, const surf_image *image, const surf_palette *palette,
                      const bool barred[256]) {
    int best = -1, best_merit = 0;
    for (uint32_t i = 0; i < palette->count; i++) {
        bool was_hole = image->format == SURF_INDEXED8 && i < image->palette.count &&
                        image->palette.rgba[i][3] == 0 &&
                        !memcmp(image->palette.rgba[i], palette->rgba[i], 3);
        int merit = 4 * (palette->rgba[i][3] == 0) + 2 * was_hole + (barred && barred[i]);
        if (s->used[i] || merit < best_merit) continue;
        best = (int)i;
        best_merit = merit;
    }
    return best;
}

static surf_status cut_holes(const snapping *s, const surf_image *image, const bool barred[256],
                             surf_image *out, surf_error *err) {
    int hole = hole_entry(s, image, &out->palette, barred);
    if (hole < 0)
        return surf_fail(err, SURF_E_ARGUMENT,
                         "the picture has holes and uses every entry of the palette; add a "
                         "transparent entry to the palette");
    out->palette.rgba[hole][3] = 0;
    for (uint32_t y = 0; y < image->height; y++) {
        for (uint32_t x = 0; x < image->width; x++) {
            uint8_t rgba[4];
            surf_image_read8(image, x, y, 1, rgba);
            if (rgba[3] == 0) ((uint8_t *)surf_image_row(out, y))[x] = (uint8_t)hole;
        }
    }
    return SURF_OK;
}

surf_status surf_snap_check(const surf_palette *palette, const uint32_t (*reserved)[2],
                            size_t count, surf_error *err) {
    if (palette && (palette->count == 0 || palette->count > 256))
        return surf_fail(err, SURF_E_ARGUMENT, "a palette has 1 to 256 entries");
    for (size_t i = 0; i < count; i++)
        if (reserved[i][0] > reserved[i][1])
            return surf_fail(err, SURF_E_ARGUMENT,
                             "the `reserved` range [%u, %u] runs backwards; write [%u, %u]",
                             reserved[i][0], reserved[i][1], reserved[i][1], reserved[i][0]);
    return SURF_OK;
}

void surf_snap_bar(const uint32_t (*reserved)[2], size_t count, bool barred[256]) {
    memset(barred, 0, 256 * sizeof *barred);
    for (size_t i = 0; i < count; i++)
        for (uint32_t index = reserved[i][0]; index <= reserved[i][1]; index++)
            barred[index] = true;
}

surf_status surf_image_snap(const surf_image *image, const surf_palette *palette,
                            const bool barred[256], surf_image **out, surf_error *err) {
    snapping s = {0};
    *out = NULL;
    surf_snapper_init(&s.open, palette, barred);
    surf_snapper_init(&s.all, palette, NULL);
    if (s.open.count == 0)
        return surf_fail(err, SURF_E_ARGUMENT,
                         "every entry of the palette is reserved or transparent; leave some free");
    surf_image *snapped;
    SURF_TRY(surf_image_create(image->width, image->height, SURF_INDEXED8, &snapped, err));
    snapped->palette = *palette;
    snapped->has_grab = image->has_grab;
    memcpy(snapped->grab, image->grab, sizeof image->grab);
    surf_status status = snap_texels(&s, image, snapped, err);
    if (status == SURF_OK && s.has_holes) status = cut_holes(&s, image, barred, snapped, err);
    if (status == SURF_OK)
        *out = snapped;
    else
        surf_image_destroy(snapped);
    return status;
}
