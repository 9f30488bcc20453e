/* Finding the palette entry that looks nearest to a colour. */
#ifndef SURF_IMAGE_SNAP_H
#define SURF_IMAGE_SNAP_H

#include "base/context.h"
#include "image/image.h"
#include "image/oklab.h"

/* The entries that may be chosen, from dark to light. Threads may share one. */
typedef struct surf_snapper {
    uint32_t count;
    float l[256], a[256], b[256]; /* after the last, far from every colour */
    float indices[256];
    uint8_t by_index[256]; /* their places here, in the palette's order */
} surf_snapper;

/* Takes the entries that are opaque and not `barred` (which may be NULL). */
void surf_snapper_init(surf_snapper *snapper, const surf_palette *palette, const bool barred[256]);
/* The index nearest by surf_lab_distance2, ties to the lowest; 0 if none may be chosen. */
uint8_t surf_snap(const surf_snapper *snapper, surf_lab color);

#define SURF_SNAP_QUEUE 64

/* Colours that wait to be searched for together, which is faster and gives surf_snap's answers. */
typedef struct surf_snap_queue {
    const surf_context *ctx;
    const surf_snapper *snapper;
    bool evenly; /* by plain distance in OKLab, in which hue counts no more than tone */
    size_t count;
    float linear[3][SURF_SNAP_QUEUE];
    uint8_t *answers[SURF_SNAP_QUEUE];
} surf_snap_queue;

SURF_DECLARE_KERNEL(void, surf_snap_queued, surf_snap_queue *queue);

static inline void surf_snap_flush(surf_snap_queue *queue) {
    SURF_KERNEL(queue->ctx, surf_snap_queued)(queue);
}

/* `*answer` is set by the next flush, at the latest. */
static inline void surf_snap_later(surf_snap_queue *queue, const float linear[3], uint8_t *answer) {
    for (int c = 0; c < 3; c++) queue->linear[c][queue->count] = linear[c];
    queue->answers[queue->count++] = answer;
    if (queue->count == SURF_SNAP_QUEUE) surf_snap_flush(queue);
}

/* Recent answers, for one thread and one snapper. Starts as {0}. */
typedef struct surf_snap_memo {
    uint32_t keys[4096];
    uint8_t indices[4096];
} surf_snap_memo;

uint8_t surf_snap_srgb8(const surf_snapper *snapper, surf_snap_memo *memo, const uint8_t rgb[3]);
/* The same for each RGBA texel of a row whose byte of `mask` is not 0. */
void surf_snap_row(surf_snap_queue *queue, surf_snap_memo *memo, const uint8_t *rgba,
                   const uint8_t *mask, size_t count, uint8_t *out);

/* Refuses a palette (which may be NULL) of no entries or too many, and a range that runs backwards.
 */
surf_status surf_snap_check(const surf_palette *palette, const uint32_t (*reserved)[2],
                            size_t count, surf_error *err);
/* Marks the indices of checked ranges, and no others. */
void surf_snap_bar(const uint32_t (*reserved)[2], size_t count, bool barred[256]);

/* An indexed copy with exactly the palette's colours. A texel keeps its index if the picture is
 * indexed and that entry has its colour; takes a barred entry only by matching it exactly, when no
 * other does; and otherwise takes the nearest. Holes take a transparent entry, or make one of an
 * entry that no texel uses (the last barred one if possible). Partial alpha needs an entry with the
 * same. */
surf_status surf_image_snap(const surf_image *image, const surf_palette *palette,
                            const bool barred[256], surf_image **out, surf_error *err);

#endif
