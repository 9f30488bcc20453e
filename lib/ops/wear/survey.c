/* Finds a picture's seams, and from them where it shelters dirt and where it is exposed. */
#include "ops/wear/shape_points.h"
#include "ops/wear/survey_maps.h"

#include <stdlib.h>
#include <string.h>

static const surf_step across = {1, 0};

static uint32_t radius_of(const surf_weathering *w, float least, float parts) {
    return (uint32_t)(least + w->span / parts);
}

/* Stretches `low` to `high` over the whole range. */
static void stretch(survey *s, uint8_t *plane, int32_t low, int32_t high) {
    int32_t gain = 255 * 256 / SURF_MAX(high - low, 1);
    surf_wear_sum_planes(s, (wear_sum){.times_a = gain, .plus = -low * gain}, plane, plane, plane);
}

/* How deep a groove each texel lies in, of those that run on for `length` steps either way. */
static void find_grooves(survey *s, const uint8_t *signal, surf_step along, uint32_t length,
                         uint8_t **out) {
    bool slanted = along.x && along.y;
    surf_step over = slanted ? (surf_step){along.x, -along.y} : (surf_step){along.y, along.x};
    uint32_t reach = slanted ? (s->reach + 1) / 2 : s->reach;
    surf_filter_along(&s->filter, SURF_DILATE, over, reach, signal, out);
    surf_filter_along(&s->filter, SURF_ERODE, over, reach, *out, out);
    surf_wear_sum_planes(s, (wear_sum){.times_a = 256, .times_b = -256}, *out, signal, *out);
    /* A short upright joint is long enough together with the level ones that it joins. */
    bool joins = s->w->span < WEAR_TINY && along.x == 0;
    if (joins)
        surf_wear_sum_planes(s, (wear_sum){.greatest = true}, *out, s->features[WEAR_LEDGE], *out);
    /* Among tiny bricks a slanted line meets so many joints that a blur would make it one. */
    else if (!slanted || s->w->span >= WEAR_TINY)
        surf_filter_along(&s->filter, SURF_BLUR, along, 1, *out, out);
    surf_filter_along(&s->filter, SURF_ERODE, along, length, *out, out);
    /* Where two grooves cross, neither is found, so each is carried over the gap. */
    uint32_t gap = slanted || joins ? 0 : s->reach;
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
        if (i > 0)
            surf_wear_sum_planes(s, (wear_sum){.times_a = 180}, *grooves, *grooves, *grooves);
        surf_wear_sum_planes(s, (wear_sum){.greatest = true}, i ? *seam : *ledge, *grooves, *seam);
    }
    int32_t deep = percentile(s->w, *seam, 98),
            cut = SURF_CLAMP(deep * 2 / 5, s->w->shape ? 24 : 7, from_relief ? 255 : 27);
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
    surf_wear_sum_planes(s, (wear_sum){256, -256, 128 * 256, false}, signal, *blurred, signal);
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
    surf_wear_sum_planes(s, (wear_sum){.times_a = 290, .times_b = -110}, s->features[WEAR_EDGE],
                         s->features[WEAR_SEAM], s->features[WEAR_EDGE]);
    const surf_image *const *maps = w->set.maps;
    if (!maps[SURF_PBR_AO] && !maps[SURF_PBR_ORM]) return;
    surf_wear_read_channel(s, maps[SURF_PBR_AO] ? maps[SURF_PBR_AO] : maps[SURF_PBR_ORM], 0,
                           s->filter.spare);
    surf_wear_sum_planes(s, (wear_sum){256, -192, 255 * 192, false}, s->features[WEAR_HOLLOW],
                         s->filter.spare, s->features[WEAR_HOLLOW]);
}

static surf_status survey_picture(survey *s, uint8_t **signal, surf_error *err) {
    surf_weathering *w = s->w;
    bool from_relief = surf_wear_read_relief(s, signal);
    if (!from_relief) surf_wear_read_joints(s, *signal);
    surf_filter_square(&s->filter, SURF_BLUR, radius_of(w, 0, 600), *signal, signal);
    if (w->params.seams)
        take_seams(s, w->params.seams);
    else if (s->is_grate)
        treat_as_grate(s);
    else
        find_seams(s, *signal, from_relief);
    find_detail(s, *signal);
    find_shelter(s);
    return surf_wear_find_cells(w, err);
}

/* The rim of a UV island is a step in every map, and no seam. */
static void keep_inside_islands(survey *s) {
    uint8_t **inside = &s->features[WEAR_TIGHT], *seam = s->features[WEAR_SEAM];
    surf_filter_square(&s->filter, SURF_ERODE, s->reach, s->w->shape->map->cover, inside);
    for (size_t i = 0; i < (size_t)s->w->width * s->w->height; i++)
        if (!(*inside)[i]) seam[i] = 0;
}

/* The joints that a model has only in its maps. Its albedo is an atlas of many things, whose dark
 * lines say little. */
static void survey_atlas(survey *s, uint8_t **signal) {
    surf_weathering *w = s->w;
    if (w->params.seams) {
        take_seams(s, w->params.seams);
    } else if (surf_wear_read_relief(s, signal)) {
        find_seams(s, *signal, true);
        keep_inside_islands(s);
    } else {
        memset(s->features[WEAR_SEAM], 0, (size_t)w->width * w->height);
    }
    find_shelter(s);
}

surf_status surf_wear_survey(surf_weathering *w, surf_error *err) {
    survey s = {.w = w, .features = w->features, .reach = radius_of(w, 2, 100)};
    for (int i = 0; i < WEAR_TOP; i++) w->features[i] = wear_new_plane(w, &w->arena);
    /* The filters' spare plane is left over at the end, and the pattern takes it. */
    s.filter = (surf_filter){w->ctx, w->width, w->height, wear_new_plane(w, &w->arena)};
    if (w->arena.failed) return surf_out_of_memory(err);
    uint8_t **signal = &w->features[WEAR_DETAIL];
    SURF_TRY(surf_wear_read_albedo(&s, *signal, err));
    w->upright_grain = grain_is_upright(w, *signal);
    if (w->shape)
        survey_atlas(&s, signal);
    else
        SURF_TRY(survey_picture(&s, signal, err));
    w->pattern.planes[0] = s.filter.spare;
    return SURF_OK;
}
