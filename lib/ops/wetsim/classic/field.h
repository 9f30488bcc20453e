/* The classic state, in tiles that are stepped only while liquid moves in them.
 *
 * A tile that merely ages is left behind, and brought up to date in one go when a neighbour or a
 * reader needs it. There are two sides, each a pair of planes: a tick reads one and writes the
 * other, and each tile knows which of them holds it. */
#ifndef SURF_OPS_WETSIM_CLASSIC_FIELD_H
#define SURF_OPS_WETSIM_CLASSIC_FIELD_H

#include "base/memory.h"
#include "ops/wetsim/canvas.h"
#include "ops/wetsim/classic/passes.h"

typedef struct surf_field {
    surf_arena arena;
    surf_context *ctx;
    surf_classic_rules rules;
    int width, height; /* texels */
    int columns, rows; /* tiles */
    ptrdiff_t stride;
    surf_planes sides[2];
    uint8_t side; /* the one that is read */
    uint64_t now;
    struct surf_field_tile *tiles; /* with a rim of idle ones, so that each has eight neighbours */
    uint64_t *row_wakes;           /* no tile of the row wakes earlier */
    struct surf_field_run *runs;   /* this tick's work */
    struct surf_field_tile **stale;
    size_t run_count, stale_count;
} surf_field;

/* It starts as {0}. Whether or not this fails, free its arena at the end. */
surf_status surf_field_init(surf_field *field, surf_context *ctx, const surf_classic_rules *rules,
                            uint32_t width, uint32_t height, surf_error *err);
void surf_field_run(surf_field *field, uint32_t ticks);
/* Adds a GREY8 mask, and returns whether that changed anything. */
bool surf_field_stamp(surf_field *field, const surf_image *mask, int32_t left, int32_t top);
bool surf_field_is_dry(surf_field *field);
/* Brings a rectangle up to date, so that surf_field_row may be read within it. */
void surf_field_refresh(surf_field *field, surf_wet_rect rect);

static inline surf_planes surf_field_row(const surf_field *field, size_t y) {
    surf_planes planes = field->sides[field->side];
    ptrdiff_t offset = (ptrdiff_t)y * field->stride;
    return (surf_planes){planes.amount + offset, planes.age + offset};
}

#endif
