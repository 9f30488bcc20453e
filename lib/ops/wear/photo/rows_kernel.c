/* Reads a piece of each map as planes of floats, and writes the worn one back. */
#include "ops/wear/photo/rows.h"
#include "ops/wear/vectors.h"

/* Where each scalar has a map of its own. In `orm` they are in this order too. */
static const surf_pbr_map scalar_maps[PHOTO_SCALARS] = {SURF_PBR_AO, SURF_PBR_ROUGHNESS,
                                                        SURF_PBR_METALLIC};

/* Red, green, blue and alpha, 0 to 1. Of a grey map only the first is sure to be set. */
typedef struct planes {
    float of[4][PHOTO_SPAN];
} planes;

/* Where a channel's byte lies in a texel that is read as one word. */
INLINE uint32_t shift_of(size_t channel) {
    const uint8_t shifts[4] = {0, 8, 16, 24};
    uint32_t word;
    memcpy(&word, shifts, sizeof word);
    return word >> (8 * channel) & 255;
}

/* All four channels, unless `one` is enough of a grey map. */
static void read_planes(const surf_image *map, photo_piece at, bool one, planes *out) {
    const uint8_t *bytes = surf_image_row(map, at.y);
    if (map->format == SURF_GREY8 && one) {
        for (size_t i = 0; i < at.count; i++) out->of[0][i] = (float)bytes[at.x + i] * (1.0F / 255);
    } else if (map->format == SURF_RGBA8) {
        bytes += 4 * (size_t)at.x;
        uint32_t texels[PHOTO_SPAN];
        memcpy(texels, bytes, 4 * at.count);
        for (size_t c = 0; c < 4; c++)
            for (size_t i = 0; i < at.count; i++)
                out->of[c][i] = (float)(int32_t)(texels[i] >> shift_of(c) & 255) * (1.0F / 255);
    } else {
        uint16_t words[PHOTO_SPAN][4];
        surf_image_read16(map, at.x, at.y, at.count, words[0]);
        for (size_t i = 0; i < at.count; i++)
            for (size_t c = 0; c < 4; c++) out->of[c][i] = (float)words[i][c] * (1.0F / 65535);
    }
    for (size_t i = at.count; i % LANES; i++)
        for (size_t c = 0; c < 4; c++) out->of[c][i] = 0;
}

static void write_planes(const planes *from, photo_piece at, surf_image *map) {
    int32_t levels[4][PHOTO_SPAN];
    bool in_bytes = map->format == SURF_GREY8 || map->format == SURF_RGBA8;
    size_t channels = surf_image_is_grey(map) ? 1 : 4;
    for (size_t c = 0; c < channels; c++)
        for (size_t i = 0; i < at.count; i += LANES)
            i32v_store(levels[c] + i, i32v_from_float(saturate(f32v_load(from->of[c] + i)) *
                                                          (in_bytes ? 255.0F : 65535.0F) +
                                                      0.5F));
    uint8_t *bytes = (uint8_t *)surf_image_row(map, at.y) + channels * at.x;
    if (map->format == SURF_GREY8) {
        for (size_t i = 0; i < at.count; i++) bytes[i] = (uint8_t)levels[0][i];
    } else if (map->format == SURF_RGBA8) {
        uint32_t texels[PHOTO_SPAN];
        for (size_t i = 0; i < at.count; i++) {
            texels[i] = 0;
            for (size_t c = 0; c < 4; c++) texels[i] |= (uint32_t)levels[c][i] << shift_of(c);
        }
        memcpy(bytes, texels, 4 * at.count);
    } else {
        uint16_t words[PHOTO_SPAN][4];
        for (size_t i = 0; i < at.count; i++)
            for (size_t c = 0; c < 4; c++) words[i][c] = (uint16_t)levels[c % channels][i];
        surf_image_write16(map, at.x, at.y, at.count, words[0]);
    }
}

void KERNEL(surf_photo_read)(const photo_painting *job, photo_piece at, painted_row *row) {
    const surf_image *const *maps = job->w->set.maps;
    painted_span *span = &row->spans[at.x / PHOTO_SPAN];
    size_t size = at.count * sizeof(float);
    planes read, packed;
    if (maps[SURF_PBR_ALBEDO]) read_planes(maps[SURF_PBR_ALBEDO], at, false, &read);
    for (size_t c = 0; c < 3; c++) {
        if (!maps[SURF_PBR_ALBEDO]) photo_fill(read.of[c], 0.5F);
        memcpy(span->worn.channels[IS_RED + c], read.of[c], size);
    }
    const photo_figures *figures = &job->w->photo->scene.materials[0].is;
    const float usual[PHOTO_SCALARS] = {1, figures->roughness, figures->metallic};
    if (maps[SURF_PBR_ORM]) read_planes(maps[SURF_PBR_ORM], at, false, &packed);
    for (size_t k = 0; k < PHOTO_SCALARS; k++) {
        const surf_image *own = maps[scalar_maps[k]];
        if (own) read_planes(own, at, true, &read);
        if (!maps[SURF_PBR_ORM]) photo_fill(packed.of[k], usual[k]);
        memcpy(span->unworn[k], own ? read.of[0] : packed.of[k], size);
        memcpy(span->worn.channels[IS_OCCLUSION + k], span->unworn[k], size);
    }
    if (!job->needs_ground) return;
    read_planes(maps[SURF_PBR_HEIGHT], at, true, &read);
    memcpy(row->ground + 1 + at.x, read.of[0], size);
}

/* A piece on its way out. */
typedef struct writing {
    const photo_painting *job;
    photo_piece at;
    const painted_span *span;
    float slopes[2][PHOTO_SPAN], ground_slopes[2][PHOTO_SPAN]; /* to the right, and down */
    planes map;
} writing;

INLINE f32v rise(const float *before, const float *after, size_t from, size_t to) {
    return f32v_load(after + to) - f32v_load(before + from);
}

/* On a model the run is measured, so a neighbour on another island, being far off, gives no slope.
 */
static void find_slopes(writing *p, const painted_row *const rows[PHOTO_RING], int axis) {
    float texel = p->job->w->photo->scene.texel;
    const painted_row *before = rows[axis ? 0 : 1], *after = rows[axis ? 2 : 1];
    for (size_t i = 0; i < p->at.count; i += LANES) {
        size_t from = p->at.x + i + (axis ? 1 : 0), to = p->at.x + i + (axis ? 1 : 2);
        f32v per_run = f32v_splat(0.5F / texel), run = {0};
        for (int k = 0; before->places[0] && k < 3; k++) {
            f32v step = rise(before->places[k], after->places[k], from, to);
            run += step * step;
        }
        if (before->places[0]) per_run = 1 / at_least(f32v_sqrt(run), 0.25F * texel);
        f32v_store(p->slopes[axis] + i, rise(before->height, after->height, from, to) * per_run);
        f32v_store(p->ground_slopes[axis] + i,
                   rise(before->ground, after->ground, from, to) * PHOTO_HEIGHT_RANGE_MM * per_run);
    }
}

INLINE i32v is_worn(const writing *p, size_t i) {
    return f32v_load(p->span->amount + i) > 0;
}

static void put_albedo(writing *p) {
    float rims = p->job->w->params.rims * 0.3F;
    for (size_t i = 0; i < p->at.count; i += LANES) {
        /* Light from above and a little to the left. */
        f32v facing = {0};
        if (rims > 0) facing = f32v_load(p->slopes[1] + i) + 0.4F * f32v_load(p->slopes[0] + i);
        f32v light = 1 + rims * at_most(at_least(facing, -0.8F), 0.6F);
        for (size_t c = 0; c < 3; c++) {
            float *to = p->map.of[c] + i;
            f32v_store(to,
                       f32v_select(is_worn(p, i), f32v_load(p->span->worn.channels[c] + i) * light,
                                   f32v_load(to)));
        }
    }
}

/* As surf_normal_add_slope. A given normal is kept exactly where there is no slope to add. */
static void put_normal(writing *p, bool given) {
    float up = p->job->w->green == SURF_GREEN_DIRECTX ? -1 : 1;
    for (size_t i = 0; i < p->at.count; i += LANES) {
        f32v old[3], n[3] = {{0}, {0}, f32v_splat(1)}, slopes[2];
        for (int c = 0; c < 3; c++) old[c] = f32v_load(p->map.of[c] + i);
        for (int c = 0; given && c < 3; c++) n[c] = old[c] * 2 - 1;
        for (int axis = 0; axis < 2; axis++)
            slopes[axis] = f32v_select(is_worn(p, i), f32v_load(p->slopes[axis] + i), (f32v){0}) +
                           f32v_load(p->ground_slopes[axis] + i);
        i32v kept = (slopes[0] == 0) & (slopes[1] == 0) & i32v_splat(-given);
        n[2] = at_least(n[2], 0.02F);
        n[0] -= slopes[0] * n[2];
        n[1] += slopes[1] * n[2] * up;
        f32v half = 0.5F / f32v_sqrt(n[0] * n[0] + n[1] * n[1] + n[2] * n[2]);
        for (int c = 0; c < 3; c++)
            f32v_store(p->map.of[c] + i, f32v_select(kept, old[c], n[c] * half + 0.5F));
    }
}

/* A map that was given moves by as much as the kernel's value did, so that one that says otherwise
 * than `orm` goes on saying so. */
static void put_scalar(writing *p, size_t scalar, size_t channel, bool given) {
    const float *worn = p->span->worn.channels[IS_OCCLUSION + scalar],
                *unworn = p->span->unworn[scalar];
    float *to = p->map.of[channel];
    for (size_t i = 0; i < p->at.count; i++)
        to[i] = given ? to[i] + (worn[i] - unworn[i]) : worn[i];
}

static void put_map(writing *p, surf_pbr_map map) {
    const surf_image *input = p->job->w->set.maps[map];
    surf_image *output = p->job->outputs[map];
    size_t channels = surf_image_is_grey(output) ? 1 : 3;
    if (input) read_planes(input, p->at, channels == 1, &p->map);
    for (size_t c = 0; !input && c < 4; c++) photo_fill(p->map.of[c], c < 3 ? 0.5F : 1);
    if (map == SURF_PBR_ALBEDO) put_albedo(p);
    if (map == SURF_PBR_NORMAL) put_normal(p, input);
    for (size_t k = 0; k < PHOTO_SCALARS; k++) {
        if (map == SURF_PBR_ORM) put_scalar(p, k, k, input);
        for (size_t c = 0; map == scalar_maps[k] && c < channels; c++) put_scalar(p, k, c, input);
    }
    const float *height = p->span->worn.channels[IS_HEIGHT];
    for (size_t c = 0; map == SURF_PBR_HEIGHT && c < channels; c++)
        for (size_t i = 0; i < p->at.count; i++)
            p->map.of[c][i] += height[i] * (1 / PHOTO_HEIGHT_RANGE_MM);
    write_planes(&p->map, p->at, output);
}

static void put_mask(const writing *p, int output) {
    const surf_weathering *w = p->job->w;
    const float(*covered)[PHOTO_SPAN] = p->span->worn.channels + IS_COVERED;
    uint8_t *to = (uint8_t *)surf_image_row(p->job->outputs[output], p->at.y) + p->at.x;
    if (output == SURF_WEAR_SEAMS) {
        memcpy(to, wear_row(w, w->features[WEAR_SEAM], p->at.y) + p->at.x, p->at.count);
        return;
    }
    for (size_t i = 0; i < p->at.count; i += LANES) {
        /* The skin ages wherever anything may. */
        f32v cover = output == SURF_WEAR_MASK
                         ? f32v_select(is_worn(p, i), f32v_splat(1.0F / 255), (f32v){0})
                         : f32v_load(covered[output - SURF_WEAR_GRIME_MASK] + i);
        for (int effect = 0; output == SURF_WEAR_MASK && effect < PHOTO_EFFECTS; effect++)
            cover = f32v_max(cover, f32v_load(covered[effect] + i));
        store_bytes(to + i, cover * 255, p->at.count - i);
    }
}

void KERNEL(surf_photo_write)(const photo_painting *job, photo_piece at,
                              const painted_row *const rows[PHOTO_RING]) {
    writing p;
    p.job = job;
    p.at = at;
    p.span = &rows[1]->spans[at.x / PHOTO_SPAN];
    for (int axis = 0; job->needs_slopes && axis < 2; axis++) find_slopes(&p, rows, axis);
    for (surf_pbr_map map = 0; map < SURF_PBR_MAPS; map++)
        if (job->outputs[map]) put_map(&p, map);
    for (int output = SURF_WEAR_MASK; output < WEAR_OUTPUTS; output++)
        if (job->outputs[output]) put_mask(&p, output);
}
