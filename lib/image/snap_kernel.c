/* A colour in each lane, and every entry tried in turn. That is ten times the arithmetic of
 * surf_snap, but less time: nothing branches, and nothing waits for a division. */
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

/* Eight colours at every width, so that narrow vectors share the fetching of each entry. */
enum { GROUP = 8, VECTORS = GROUP / LANES };

static inline void search(const surf_snapper *snapper, float hue_weight, const f32v *labs,
                          float indices[GROUP]) {
    f32v least[VECTORS];
    i32v best[VECTORS] = {0};
    for (size_t v = 0; v < VECTORS; v++) least[v] = f32v_splat(INFINITY);
    for (size_t k = 0; k < snapper->count; k++) {
        size_t at = snapper->by_index[k];
        for (size_t v = 0; v < VECTORS; v++) {
            const f32v *lab = labs + 3 * v;
            f32v l = snapper->l[at] - lab[0], a = snapper->a[at] - lab[1];
            f32v b = snapper->b[at] - lab[2], distance = l * l + hue_weight * (a * a + b * b);
            best[v] =
                i32v_select(distance < least[v], (i32v)f32v_splat(snapper->indices[at]), best[v]);
            least[v] = f32v_min(distance, least[v]);
        }
    }
    memcpy(indices, best, sizeof best);
}

void KERNEL(surf_snap_queued)(surf_snap_queue *queue) {
    size_t count = (queue->count + GROUP - 1) / GROUP * GROUP;
    f32v labs[3 * SURF_SNAP_QUEUE / LANES];
    float indices[SURF_SNAP_QUEUE];
    for (size_t i = 0; i < count; i += LANES) to_oklab(queue, i, labs + 3 * i / LANES);
    for (size_t i = 0; i < count; i += GROUP)
        search(queue->snapper, queue->evenly ? 1 : 4, labs + 3 * i / LANES, indices + i);
    for (size_t i = 0; i < queue->count; i++) *queue->answers[i] = (uint8_t)indices[i];
    queue->count = 0;
}
