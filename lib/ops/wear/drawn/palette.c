#include "ops/wear/drawn/palette.h"

#include <string.h>

enum { SMALL_PALETTE = 64, DEFAULT_NEW_COLORS = 48, SAMPLES = 768, RAMP_STEPS = 4 };

#define FAR_OFF 0.1F /* a distance in OKLab at which an entry no longer passes for a colour */
#define NEAR_ENOUGH 0.02F

static surf_status check_keys(surf_weathering *w, bool indexed, surf_error *err) {
    const surf_wear_params *params = &w->params;
    const char *key = params->reserved_count    ? "reserved"
                      : params->darker_count    ? "darker"
                      : params->new_colors >= 0 ? "new_colors"
                                                : NULL;
    if (!indexed && key)
        return wear_refuse(w, key, err,
                           "`%s` needs an indexed input or a `palette`; give one, or leave it out",
                           key);
    if (params->palette && params->new_colors > 0)
        return wear_refuse(w, "palette", err,
                           "a given `palette` never grows; leave out `new_colors`");
    surf_status status =
        surf_snap_check(params->palette, params->reserved, params->reserved_count, err);
    if (status != SURF_OK) w->blamed = params->reserved_count ? "reserved" : "palette";
    return status;
}

surf_status surf_wear_palette_begin(surf_weathering *w, surf_error *err) {
    const surf_wear_params *params = &w->params;
    const surf_image **albedo = &w->set.maps[SURF_PBR_ALBEDO];
    if (params->palette && !*albedo)
        return wear_refuse(w, "palette", err,
                           "`palette` needs an albedo; give one, or leave it out");
    bool indexed = params->palette || (*albedo && (*albedo)->format == SURF_INDEXED8);
    SURF_TRY(check_keys(w, indexed, err));
    if (!indexed) return SURF_OK;
    wear_palette *p = w->palette = SURF_NEW(&w->arena, wear_palette, 1);
    if (!p) return surf_out_of_memory(err);
    surf_snap_bar(params->reserved, params->reserved_count, p->reserved);
    if (params->palette) {
        SURF_TRY(surf_image_snap(*albedo, params->palette, p->reserved, &w->snapped, err));
        *albedo = w->snapped;
    }
    p->entries = (*albedo)->palette;
    return SURF_OK;
}

static bool is_open(const wear_palette *p, uint32_t index) {
    return !p->reserved[index] && p->entries.rgba[index][3] == 255;
}

static void index_entries(wear_palette *p) {
    bool barred[256];
    for (uint32_t i = 0; i < p->entries.count; i++) {
        p->colors[i] = surf_lab_from_srgb8(p->entries.rgba[i]);
        barred[i] = !is_open(p, i);
    }
    surf_snapper_init(&p->snapper, &p->entries, barred);
}

static float nearest_distance2(const wear_palette *p, surf_lab color) {
    return p->snapper.count ? surf_lab_distance2(p->colors[surf_snap(&p->snapper, color)], color)
                            : 1;
}

typedef struct samples {
    size_t count;
    uint8_t rgba[2 * SAMPLES][4];
    surf_lab colors[2 * SAMPLES];
    float errors[2 * SAMPLES]; /* squared distance to the nearest entry */
} samples;

/* The mean of the samples that the worst-served one would serve better, which settles on the
 * middle of a cluster instead of on its outlier. False if all are served well enough. */
static bool next_color(const samples *s, uint8_t rgb[3]) {
    size_t worst = 0;
    for (size_t i = 1; i < s->count; i++)
        if (s->errors[i] > s->errors[worst]) worst = i;
    if (s->count == 0 || s->errors[worst] < NEAR_ENOUGH * NEAR_ENOUGH) return false;
    surf_lab sum = {0};
    float total = 0;
    for (size_t i = 0; i < s->count; i++) {
        float gain = s->errors[i] - surf_lab_distance2(s->colors[i], s->colors[worst]);
        if (gain <= 0) continue;
        sum = (surf_lab){sum.l + s->colors[i].l * gain, sum.a + s->colors[i].a * gain,
                         sum.b + s->colors[i].b * gain};
        total += gain;
    }
    surf_lab_to_srgb8((surf_lab){sum.l / total, sum.a / total, sum.b / total}, rgb);
    return true;
}

/* Reserved indices on the way are filled with black. False if there is no room. */
static bool append(wear_palette *p, const uint8_t rgb[3]) {
    uint32_t index = p->entries.count;
    while (index < 256 && p->reserved[index]) index++;
    if (index == 256) return false;
    for (; p->entries.count <= index; p->entries.count++)
        memcpy(p->entries.rgba[p->entries.count], (uint8_t[]){0, 0, 0, 255}, 4);
    memcpy(p->entries.rgba[index], rgb, 3);
    return true;
}

/* The colours come from the first variant at two fixed amounts, so every take has one palette. */
static surf_status grow(surf_weathering *w, int32_t most, surf_error *err) {
    samples *s = SURF_NEW(&w->arena, samples, 1);
    if (!s) return surf_out_of_memory(err);
    SURF_TRY(surf_wear_choose_variant(w, 0, err));
    for (int pass = 0; pass < 2; pass++) {
        size_t count;
        SURF_TRY(
            surf_wear_paint_samples(w, pass ? 0.5F : 1, s->rgba + s->count, SAMPLES, &count, err));
        s->count += count;
    }
    for (size_t i = 0; i < s->count; i++) {
        s->colors[i] = surf_lab_from_srgb8(s->rgba[i]);
        s->errors[i] = nearest_distance2(w->palette, s->colors[i]);
    }
    uint8_t rgb[3];
    for (int32_t added = 0; added < most && next_color(s, rgb) && append(w->palette, rgb);
         added++) {
        surf_lab color = surf_lab_from_srgb8(rgb);
        for (size_t i = 0; i < s->count; i++) {
            float error = surf_lab_distance2(s->colors[i], color);
            s->errors[i] = SURF_MIN(s->errors[i], error);
        }
    }
    index_entries(w->palette);
    return SURF_OK;
}

/* The entry of the same alpha nearest to this one scaled in OKLab, which keeps its hue. It is the
 * entry itself if none lies that way without a jump of colour. */
static uint8_t step_from(const wear_palette *p, uint8_t index, float scale) {
    surf_lab own = p->colors[index], target = {own.l * scale, own.a * scale, own.b * scale};
    uint8_t best = index;
    float least = INFINITY;
    for (uint32_t i = 0; i < p->entries.count; i++) {
        surf_lab c = p->colors[i];
        float moved = scale < 1 ? own.l - c.l : c.l - own.l,
              distance = surf_lab_distance2(c, target);
        float jump = (c.a - target.a) * (c.a - target.a) + (c.b - target.b) * (c.b - target.b);
        if (p->reserved[i] || p->entries.rgba[i][3] != p->entries.rgba[index][3]) continue;
        if (moved < 0.01F || jump > 0.06F * 0.06F || distance >= least) continue;
        least = distance;
        best = (uint8_t)i;
    }
    return best;
}

static surf_lab lab_of(surf_color color, float scale) {
    const uint8_t rgb[3] = {surf_unit_to_u8(color.r * scale), surf_unit_to_u8(color.g * scale),
                            surf_unit_to_u8(color.b * scale)};
    return surf_lab_from_srgb8(rgb);
}

/* The entries that pass for the material's own colours. */
static size_t material_entries(const surf_weathering *w, uint8_t entries[8]) {
    const surf_wear_colors *c = &w->material.colors;
    bool coated = w->material.solid < 0.5F;
    bool mossy = w->params.moss > 0;
    const struct {
        bool used;
        surf_lab color;
    } wanted[] = {{coated, lab_of(c->chip, 1)},    {coated, lab_of(c->rust, 1)},
                  {coated, lab_of(c->pit, 1.25F)}, {mossy, lab_of(c->moss, 1)},
                  {mossy, lab_of(c->moss, 0.6F)},  {w->params.dust > 0, lab_of(c->dust, 0.9F)}};
    size_t count = 0;
    for (size_t i = 0; i < SURF_COUNT(wanted); i++)
        if (wanted[i].used &&
            nearest_distance2(w->palette, wanted[i].color) < 2 * FAR_OFF * FAR_OFF)
            entries[count++] = surf_snap(&w->palette->snapper, wanted[i].color);
    return count;
}

static surf_status find_choices(surf_weathering *w, surf_error *err) {
    wear_palette *p = w->palette;
    uint8_t darker[256], shared[8];
    size_t shared_count = material_entries(w, shared);
    for (uint32_t i = 0; i < p->entries.count; i++) darker[i] = step_from(p, (uint8_t)i, 0.85F);
    for (size_t i = 0; i < w->params.darker_count; i++) {
        const uint32_t *pair = w->params.darker[i];
        if (pair[0] >= p->entries.count || pair[1] >= p->entries.count || p->reserved[pair[1]] ||
            p->entries.rgba[pair[0]][3] != p->entries.rgba[pair[1]][3])
            return wear_refuse(
                w, "darker", err,
                "`darker` pair [%u, %u] needs two entries of the palette's %u with one "
                "alpha, the second not reserved",
                pair[0], pair[1], p->entries.count);
        darker[pair[0]] = (uint8_t)pair[1];
    }
    for (uint32_t i = 0; i < p->entries.count; i++) {
        uint8_t *choices = p->choices[i], count = 0;
        choices[count++] = step_from(p, (uint8_t)i, 1.12F);
        uint8_t at = (uint8_t)i;
        for (int step = 0; step < RAMP_STEPS; step++) choices[count++] = at = darker[at];
        for (size_t k = 0; k < shared_count && is_open(p, i); k++) choices[count++] = shared[k];
        p->choice_counts[i] = count;
    }
    return SURF_OK;
}

surf_status surf_wear_palette_finish(surf_weathering *w, surf_error *err) {
    wear_palette *p = w->palette;
    if (!p) return SURF_OK;
    const surf_wear_params *params = &w->params;
    index_entries(p);
    uint32_t own = p->entries.count;
    bool misfit = w->material.solid == 0 && params->common.chips + params->common.seam_rust > 0 &&
                  nearest_distance2(p, lab_of(w->material.colors.rust, 1)) > FAR_OFF * FAR_OFF;
    int32_t most = params->new_colors >= 0 ? params->new_colors : DEFAULT_NEW_COLORS;
    if (!params->palette && !params->darker_count && own < 256 && most > 0)
        SURF_TRY(grow(w, most, err));
    if (misfit && params->new_colors < 0 && p->entries.count == own)
        surf_warn(w->ctx, "the palette has nothing near the colour of rust, so chips are dark "
                          "pits; set `colors.rust` to a colour that it has");
    p->stepped = p->snapper.count <= SMALL_PALETTE && p->entries.count == own;
    if (params->darker_count && !p->stepped)
        return wear_refuse(
            w, "darker", err,
            "`darker` is for palettes of up to %d free colours, and this has %u; leave it out",
            SMALL_PALETTE, p->snapper.count);
    bool has_glass = false;
    for (uint32_t i = 0; i < own; i++) has_glass |= p->entries.rgba[i][3] % 255 != 0;
    return p->stepped || has_glass ? find_choices(w, err) : SURF_OK;
}

static uint8_t best_choice(const wear_palette *p, uint8_t index, const uint8_t rgb[3]) {
    surf_lab color = surf_lab_from_srgb8(rgb);
    uint8_t best = index;
    float least = surf_lab_distance2(p->colors[index], color);
    for (size_t i = 0; i < p->choice_counts[index]; i++) {
        float distance = surf_lab_distance2(p->colors[p->choices[index][i]], color);
        if (distance >= least) continue;
        least = distance;
        best = p->choices[index][i];
    }
    return best;
}

void surf_wear_palette_choose(const surf_weathering *w, wear_chooser *chooser, const uint8_t *rgba,
                              const uint8_t *mask, uint8_t *indices) {
    const wear_palette *p = w->palette;
    chooser->queue.ctx = w->ctx;
    chooser->queue.snapper = &p->snapper;
    if (!p->stepped)
        surf_snap_row(&chooser->queue, &chooser->memo, rgba, mask, w->width, chooser->nearest);
    for (size_t x = 0; x < w->width; x++) {
        if (!mask[x]) continue;
        const uint8_t *own = p->entries.rgba[indices[x]];
        /* A palette may hold a colour twice, and a texel that keeps its colour keeps its index. */
        if (p->stepped || own[3] != 255)
            indices[x] = best_choice(p, indices[x], rgba + 4 * x);
        else if (memcmp(p->entries.rgba[chooser->nearest[x]], own, 3) != 0)
            indices[x] = chooser->nearest[x];
    }
}
