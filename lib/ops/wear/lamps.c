/* Finds the lamps that are painted into a picture, which dim and yellow while their frames rust. */
#include "ops/wear/engine.h"

#include <string.h>

enum { BURNT_OUT = 248, BRIGHT = 190, DARK = 90, FRINGE = 70 };

/* Lit metal is seldom pure white over large areas, and never so with the rest of it dark. Paint and
 * glaze may be, and a set keeps its light in a map of its own. */
static bool shows_lamps(const surf_weathering *w, const uint32_t counts[256]) {
    uint32_t material = w->params.material;
    if (material != SURF_WEAR_GENERIC && material != SURF_WEAR_METAL &&
        material != SURF_WEAR_COPPER)
        return false;
    for (int map = SURF_PBR_NORMAL; map < SURF_PBR_MAPS; map++)
        if (w->set.maps[map]) return false;
    uint64_t all = 0, white = 0, frame = 0, dark = 0;
    for (int value = 0; value < 256; value++) {
        all += counts[value];
        white += value >= BURNT_OUT ? counts[value] : 0;
        frame += value < BRIGHT ? counts[value] : 0;
        dark += value < DARK ? counts[value] : 0;
    }
    return !w->shape && white * 12 > all && frame * 4 > all && dark * 2 > frame;
}

surf_status surf_wear_find_lamps(surf_weathering *w, const uint8_t *lightness, surf_error *err) {
    uint32_t counts[256];
    surf_wear_histogram(w, lightness, counts);
    float threshold = w->params.lamp_threshold;
    if (threshold >= 1 || (threshold < 0 && !shows_lamps(w, counts))) return SURF_OK;
    int from = threshold < 0 ? BRIGHT : surf_unit_to_u8(threshold);
    w->lamps = surf_arena_copy(&w->arena, lightness, (size_t)w->width * w->height);
    if (!w->lamps) return surf_out_of_memory(err);
    uint8_t table[256];
    for (int value = 0; value < 256; value++)
        table[value] = (uint8_t)SURF_CLAMP(255 - (from - value) * 255 / FRINGE, 0, 255);
    surf_wear_remap(w, w->lamps, table);
    /* New colours are shaded against the frame, not against the light. */
    memset(counts + from, 0, (size_t)(256 - from) * sizeof *counts);
    w->tone = (float)surf_wear_percentile(counts, 50) / 255;
    return SURF_OK;
}
