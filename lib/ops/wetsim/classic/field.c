#include "ops/wetsim/classic/field.h"

#include "base/parallel.h"

#define NEVER UINT64_MAX
/* Fewer tiles than this are done before other threads could be woken. */
#define TILES_WORTH_SHARING 384

typedef struct surf_field_tile {
    uint64_t as_of; /* the tick that its texels stand at */
    uint64_t wakes; /* the first tick in which liquid may move in it */
    uint16_t column, row;
    uint8_t side;
    bool wet;     /* it may hold liquid that is not dry */
    bool changed; /* it may be wet, or differ between the sides */
    bool queued;
} tile;

typedef struct surf_field_run {
    tile *first;
    int count;
    surf_tile_outlook outlooks[SURF_RUN_TILES];
} tile_run;

static tile *tile_at(const surf_field *field, int column, int row) {
    return field->tiles + (row + 1) * (field->columns + 2) + column + 1;
}

static surf_planes planes_of(const surf_field *field, const tile *t, int side) {
    ptrdiff_t offset = t->row * field->stride * SURF_TILE_HEIGHT + t->column * SURF_TILE_WIDTH;
    return (surf_planes){field->sides[side].amount + offset, field->sides[side].age + offset};
}

static void make_side(surf_field *field, surf_planes *side) {
    int rim = SURF_TILE_REACH + 1, bottom = field->rows * SURF_TILE_HEIGHT + rim;
    size_t size = (size_t)(bottom + rim) * (size_t)field->stride;
    uint16_t *amount = SURF_NEW(&field->arena, uint16_t, size);
    uint16_t *age = SURF_NEW(&field->arena, uint16_t, size);
    if (field->arena.failed) return;
    *side = (surf_planes){amount + rim * field->stride, age + rim * field->stride};
    for (int y = -rim; y < bottom; y++)
        for (int x = y >= 0 && y < field->height ? field->width : 0; x < field->stride; x++)
            side->age[y * field->stride + x] = field->rules.span;
}

surf_status surf_field_init(surf_field *field, surf_context *ctx, const surf_classic_rules *rules,
                            uint32_t width, uint32_t height, surf_error *err) {
    size_t columns = surf_ceil_div(width, SURF_TILE_WIDTH);
    size_t rows = surf_ceil_div(height, SURF_TILE_HEIGHT);
    *field = (surf_field){.ctx = ctx, .rules = *rules, .width = (int)width, .height = (int)height};
    field->columns = (int)columns;
    field->rows = (int)rows;
    /* A spare tile parts the rows, and an odd number of cache lines keeps them in different sets.
     */
    field->stride = (ptrdiff_t)((columns + 1) | 1) * SURF_TILE_WIDTH;
    make_side(field, &field->sides[0]);
    make_side(field, &field->sides[1]);
    field->tiles = SURF_NEW(&field->arena, tile, (columns + 2) * (rows + 2));
    field->row_wakes = SURF_NEW(&field->arena, uint64_t, rows);
    field->runs = SURF_NEW(&field->arena, tile_run, (columns + 1) / 2 * rows);
    field->stale = SURF_NEW(&field->arena, tile *, columns * rows);
    if (field->arena.failed) return surf_out_of_memory(err);
    for (int row = 0; row < field->rows; row++)
        for (int column = 0; column < field->columns; column++)
            *tile_at(field, column, row) =
                (tile){.wakes = NEVER, .column = (uint16_t)column, .row = (uint16_t)row};
    return SURF_OK;
}

/* ---- Catching up ----------------------------------------------------------------------------- */

static bool is_stale(const surf_field *field, const tile *t) {
    return t->changed && (t->side != field->side || (t->wet && t->as_of != field->now));
}

static void catch_up(const surf_field *field, tile *t) {
    uint16_t ticks = (uint16_t)SURF_MIN(field->now - t->as_of, field->rules.span);
    t->changed = t->wet || t->side == field->side;
    t->wet = SURF_KERNEL(field->ctx, surf_classic_age)(&field->rules, planes_of(field, t, t->side),
                                                       planes_of(field, t, field->side),
                                                       field->stride, ticks);
    t->side = field->side;
    t->as_of = field->now;
    t->queued = false;
}

static void catch_up_some(void *user, surf_chunk chunk) {
    const surf_field *field = user;
    for (size_t i = chunk.begin; i < chunk.end; i++) catch_up(field, field->stale[i]);
}

static void share(surf_field *field, size_t count, size_t tiles, surf_loop_body *body) {
    if (tiles < TILES_WORTH_SHARING || field->ctx->threads == 1)
        body(field, (surf_chunk){.end = count});
    else
        surf_parallel_for(field->ctx, count, surf_ceil_div(count * 96, tiles), body, field);
}

static void queue_if_stale(surf_field *field, int left, int top, int right, int bottom) {
    for (int row = top; row <= bottom; row++)
        for (tile *t = tile_at(field, left, row), *last = t + (right - left); t <= last; t++) {
            if (!is_stale(field, t) || t->queued) continue;
            t->queued = true;
            field->stale[field->stale_count++] = t;
        }
}

static void catch_up_queue(surf_field *field) {
    share(field, field->stale_count, field->stale_count / 3, catch_up_some);
    field->stale_count = 0;
}

void surf_field_refresh(surf_field *field, surf_wet_rect rect) {
    queue_if_stale(field, (int)rect.left / SURF_TILE_WIDTH, (int)rect.top / SURF_TILE_HEIGHT,
                   (int)(rect.left + rect.width - 1) / SURF_TILE_WIDTH,
                   (int)(rect.top + rect.height - 1) / SURF_TILE_HEIGHT);
    catch_up_queue(field);
}

bool surf_field_is_dry(surf_field *field) {
    for (tile *t = field->tiles; t < tile_at(field, 0, field->rows); t++) {
        if (t->wet) catch_up(field, t);
        if (t->wet) return false;
    }
    return true;
}

/* ---- Ticks ----------------------------------------------------------------------------------- */

/* Gathers the row's waking tiles into runs, and returns how many tiles that is. */
static size_t gather_row(surf_field *field, int row) {
    size_t gathered = 0;
    uint64_t earliest = NEVER;
    tile *tiles = tile_at(field, 0, row);
    for (int column = 0; column < field->columns;) {
        int count = 0;
        while (count < SURF_RUN_TILES && column + count < field->columns &&
               tiles[column + count].wakes <= field->now)
            tiles[column + count++].wakes = NEVER;
        if (count == 0) {
            earliest = SURF_MIN(earliest, tiles[column].wakes);
            column++;
            continue;
        }
        field->runs[field->run_count].first = tiles + column;
        field->runs[field->run_count++].count = count;
        queue_if_stale(field, column - 1, row - 1, column + count, row + 1);
        column += count;
        gathered += (size_t)count;
    }
    field->row_wakes[row] = earliest;
    return gathered;
}

static void step_some(void *user, surf_chunk chunk) {
    const surf_field *field = user;
    for (tile_run *run = field->runs + chunk.begin; run < field->runs + chunk.end; run++) {
        surf_tile_run work = {.from = planes_of(field, run->first, field->side),
                              .to = planes_of(field, run->first, !field->side),
                              .stride = field->stride,
                              .tiles = run->count,
                              .left = run->first->column * SURF_TILE_WIDTH,
                              .top = run->first->row * SURF_TILE_HEIGHT,
                              .canvas_width = field->width,
                              .canvas_height = field->height};
        SURF_KERNEL(field->ctx, surf_classic_step)(&field->rules, &work, run->outlooks);
    }
}

/* Wakes those of a tile and its two neighbours in the row whose bits are set. */
static void wake(surf_field *field, int column, int row, uint32_t bits, uint64_t tick) {
    if (bits == 0 || row < 0 || row >= field->rows) return;
    tile *left = tile_at(field, column - 1, row);
    for (int i = 0; i < 3; i++)
        if (bits >> i & 1) left[i].wakes = SURF_MIN(left[i].wakes, tick);
    field->row_wakes[row] = SURF_MIN(field->row_wakes[row], tick);
}

static void follow_outlook(surf_field *field, tile *t, surf_tile_outlook outlook) {
    t->as_of = field->now + 1;
    t->side = !field->side;
    t->wet = t->changed = true;
    if (outlook.calm_ticks == SURF_CALM_FOREVER) return;
    uint64_t tick = field->now + outlook.calm_ticks;
    wake(field, t->column, t->row - 1, outlook.stirs & 7, tick);
    wake(field, t->column, t->row, (outlook.stirs >> 3 & 7) | 2, tick);
    wake(field, t->column, t->row + 1, outlook.stirs >> 6, tick);
}

static void take_tick(surf_field *field) {
    size_t tiles = 0;
    field->run_count = 0;
    for (int row = 0; row < field->rows; row++)
        if (field->row_wakes[row] <= field->now) tiles += gather_row(field, row);
    catch_up_queue(field);
    share(field, field->run_count, tiles, step_some);
    for (const tile_run *run = field->runs; run < field->runs + field->run_count; run++)
        for (int i = 0; i < run->count; i++)
            follow_outlook(field, run->first + i, run->outlooks[i]);
    field->side = !field->side;
    field->now++;
}

void surf_field_run(surf_field *field, uint32_t ticks) {
    uint64_t end = field->now + ticks;
    while (field->now < end) {
        uint64_t next = end;
        for (int row = 0; row < field->rows; row++) next = SURF_MIN(next, field->row_wakes[row]);
        field->now = SURF_MAX(field->now, next);
        if (field->now < end) take_tick(field);
        if (ticks > 64)
            surf_progress(field->ctx, "ticks", (size_t)(ticks - (end - field->now)), ticks);
    }
}

/* ---- Stamps ---------------------------------------------------------------------------------- */

static bool add_coverage(surf_planes row, const uint8_t *coverage, size_t count) {
    unsigned changes = 0;
    for (size_t x = 0; x < count; x++) {
        if (coverage[x] == 0) continue;
        changes |= (row.amount[x] ^ 255U) | row.age[x];
        row.amount[x] = (uint16_t)SURF_MIN(row.amount[x] + coverage[x], 255);
        row.age[x] = 0;
    }
    return changes != 0;
}

/* Wakes every tile that a change within the rectangle, which is up to date, can reach in a tick. */
static void disturb(surf_field *field, surf_wet_rect rect) {
    int left = (int)rect.left, right = left + (int)rect.width - 1;
    int top = (int)rect.top, bottom = top + (int)rect.height - 1;
    for (int row = top / SURF_TILE_HEIGHT; row <= bottom / SURF_TILE_HEIGHT; row++)
        for (int column = left / SURF_TILE_WIDTH; column <= right / SURF_TILE_WIDTH; column++) {
            tile *t = tile_at(field, column, row);
            t->as_of = field->now;
            t->side = field->side;
            t->wet = t->changed = true;
            for (int y = row - 1; y <= row + 1; y++) wake(field, column, y, 7, field->now);
        }
}

bool surf_field_stamp(surf_field *field, const surf_image *mask, int32_t left, int32_t top) {
    int64_t right = SURF_MIN((int64_t)left + mask->width, field->width);
    int64_t bottom = SURF_MIN((int64_t)top + mask->height, field->height);
    surf_wet_rect rect = {.left = (uint32_t)SURF_MAX(left, 0), .top = (uint32_t)SURF_MAX(top, 0)};
    if (right <= rect.left || bottom <= rect.top) return false;
    rect.width = (uint32_t)(right - rect.left);
    rect.height = (uint32_t)(bottom - rect.top);
    surf_field_refresh(field, rect);
    bool changed = false;
    for (int64_t y = rect.top; y < bottom; y++) {
        surf_planes row = surf_field_row(field, (size_t)y);
        const uint8_t *coverage = surf_image_row(mask, (size_t)(y - top));
        changed |= add_coverage((surf_planes){row.amount + rect.left, row.age + rect.left},
                                coverage + ((int64_t)rect.left - left), rect.width);
    }
    if (changed) disturb(field, rect);
    return changed;
}
