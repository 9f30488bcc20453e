/* How the joints of a picture differ from its faces. Most are dark, but mortar may be lighter than
 * its bricks, or only greyer. */
#include "base/hash.h"
#include "ops/wear/engine.h"

enum { MAX_PROBES = 3000, TAPS = 3 };

typedef struct strip {
    int32_t values[WEAR_JOINT_KINDS];
} strip;

/* Sums along a short line, across the picture or down it. */
static strip strip_at(const surf_image *albedo, int32_t x, int32_t y, bool upright, int32_t gap) {
    strip s = {0};
    for (int32_t tap = 0; tap < TAPS; tap++) {
        uint8_t rgba[4];
        uint32_t column =
            (uint32_t)surf_wrap(x + (upright ? 0 : tap * gap), (int32_t)albedo->width);
        uint32_t row = (uint32_t)surf_wrap(y + (upright ? tap * gap : 0), (int32_t)albedo->height);
        surf_image_read8(albedo, column, row, 1, rgba);
        for (wear_joints kind = 0; kind < WEAR_JOINT_KINDS; kind++)
            s.values[kind] += wear_joint_value(kind, rgba);
    }
    return s;
}

wear_joints surf_wear_joints(const surf_image *albedo, uint32_t reach) {
    int64_t strengths[WEAR_JOINT_KINDS] = {0};
    int32_t gap = (int32_t)reach;
    for (uint32_t i = 0; i < MAX_PROBES && i < surf_image_area(albedo) / 16 + 256; i++) {
        int32_t x = (int32_t)surf_hash_below(surf_hash2(0, i, 0), albedo->width);
        int32_t y = (int32_t)surf_hash_below(surf_hash2(0, i, 1), albedo->height);
        bool upright = i % 2;
        int32_t dx = upright ? gap : 0, dy = upright ? 0 : gap;
        strip line = strip_at(albedo, x, y, upright, gap);
        strip before = strip_at(albedo, x - dx, y - dy, upright, gap),
              after = strip_at(albedo, x + dx, y + dy, upright, gap);
        for (int kind = 0; kind < WEAR_JOINT_KINDS; kind++) {
            int64_t depth = SURF_MIN(before.values[kind], after.values[kind]) - line.values[kind];
            if (depth > 0) strengths[kind] += depth * depth;
        }
    }
    /* Painted highlights are light lines too, so darkness is believed unless far outweighed. */
    strengths[WEAR_JOINTS_DARK] *= 5;
    wear_joints best = WEAR_JOINTS_DARK;
    for (wear_joints kind = 0; kind < WEAR_JOINT_KINDS; kind++)
        if (strengths[kind] > strengths[best]) best = kind;
    return best;
}
