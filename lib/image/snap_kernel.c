/* A colour in each lane, and every entry tried in turn. That is ten times the arithmetic of
 * surf_snap, and a quarter of the time: nothing branches, and nothing waits for a division. */
#include "image/snap.h"

#include "base/lanes.h"

/* As in oklab.c, to the bit. */
static inline f32v cube_root(f32v x) {
    f32v root = (f32v)((u32v)x / 3 + SURF_CUBE_ROOT_BIAS);
    for (int step = 0; step < 2; step++) {
        f32v cube = root * root * root;
        root *= (cube + 2 * x) / (2 * cube + x);
    }
    return f32v_select(x > SURF_CUBE_ROOT_LEAST, root, f32v_splat(0));
}

static inline f32v mix(const float weights[3], const f32v parts[3]) {
    return weights[0] * parts[0] + weights[1] * parts[1] + weights[2] * parts[2];
}

static inline void to_oklab(const surf_snap_queue *queue, size_t first, f32v lab[3]) {
    f32v linear[3], cones[3];
    for (int c = 0; c < 3; c++) linear[c] = f32v_load(queue->linear[c] + first);
    for (int c = 0; c < 3; c++) cones[c] = cube_root(mix(surf_cones_from_linear[c], linear));
    for (int c = 0; c < 3; c++) lab[c] = mix(surf_lab_from_cones[c], cones);
}

void KERNEL(surf_snap_queued)(surf_snap_queue *queue) {
    const surf_snapper *snapper = queue->snapper;
    float hue_weight = queue->evenly ? 1 : 4;
    f32v labs[SURF_SNAP_QUEUE / LANES][3];
    for (size_t i = 0; i < queue->count; i += LANES) to_oklab(queue, i, labs[i / LANES]);
    for (size_t i = 0; i < queue->count; i += LANES) {
        const f32v *lab = labs[i / LANES];
        f32v least = f32v_splat(INFINITY), best = f32v_splat(0);
        for (size_t k = 0; k < snapper->count; k++) {
            size_t at = snapper->by_index[k];
            f32v l = snapper->l[at] - lab[0], a = snapper->a[at] - lab[1];
            f32v b = snapper->b[at] - lab[2], distance = l * l + hue_weight * (a * a + b * b);
            /* Indices rise, so the latest to be nearer is the largest. */
            best =
                f32v_max(best, (f32v)((distance < least) & (i32v)f32v_splat(snapper->indices[at])));
            least = f32v_min(distance, least);
        }
        for (size_t lane = 0; lane < LANES && i + lane < queue->count; lane++)
            *queue->answers[i + lane] = (uint8_t)best[lane];
    }
    queue->count = 0;
}
