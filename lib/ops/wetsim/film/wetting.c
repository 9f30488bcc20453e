/* How ground becomes wet. */
#include "base/hash.h"
#include "ops/wetsim/photo/photo.h"

/* No shading looks further into the liquid than this, in cells. */
#define DEEP_INSIDE 8.0F
/* A shape this far behind another at a cell's centre cannot show anywhere in the cell. */
#define HIDDEN 5.0F
#define GROUND_SHARE 5 /* a film follows the height map this many times less than its own depth */
#define FURROW_DEPTH 4200 /* of the unseen furrows that gather a draining sheet into streams */

film_shape *surf_film_keep_shape(film *f, film_shape shape) {
    film_shape *kept = surf_film_alloc(&f->grid, 1, sizeof *kept);
    shape.born = f->clock;
    shape.gravity = f->grid.gravity;
    if (kept) *kept = shape;
    return kept;
}

void surf_film_outline(film *f, film_cell *cell, const film_shape *shape, float inset) {
    if (inset < -f->margin) return;
    if (cell->open && (cell->inset > DEEP_INSIDE || cell->inset > inset + HIDDEN)) return;
    /* A bead's head comes again at each stride, just behind its latest stroke. */
    const film_outline *listed = cell->outlines;
    for (int i = 0; listed && i < 12; i++, listed = listed->next)
        if (listed->shape == shape) return;
    film_outline *outline = surf_film_alloc(&f->grid, 1, sizeof *outline);
    if (!outline) return;
    if (!cell->outlines) {
        surf_film_link(&f->grid, cell);
        cell->slot = (uint32_t)f->outlined.count;
        surf_film_list(&f->grid, &f->outlined, cell);
    }
    *outline = (film_outline){shape, cell->outlines};
    cell->outlines = outline;
    cell->inset = SURF_MAX(cell->inset, inset);
    int16_t covered = (int16_t)(surf_saturate(inset + 0.5F) * cell->area);
    cell->covered = SURF_MAX(cell->covered, covered);
    f->outline_count++;
}

/* No surface is even: it holds and leads liquid in streaks, and pins a rim more firmly in some
 * places. */
static void roughen(const film *f, film_cell *cell) {
    const film_grid *grid = &f->grid;
    uint32_t seed = surf_mix(f->params.seed);
    int32_t slope = film_length(film_downhill(grid, cell));
    film_point down = film_unit(grid->gravity);
    int32_t streaks = surf_film_streaks(grid, seed + 1, cell->centre, down, 7 * FILM_ONE) * 3 +
                      surf_film_streaks(grid, seed + 2, cell->centre, down, 5 * FILM_ONE / 2) * 2;
    int32_t blotches = surf_film_noise(grid, seed + 3, cell->centre, 17 * FILM_ONE);
    int32_t hold = FILM_ONE + streaks * slope / FILM_ONE / 13 + blotches / 5;
    int32_t ease = FILM_ONE - SURF_MIN(slope, FILM_ONE); /* a gentle slope holds more */
    cell->cling = f->rules.cling * hold / FILM_ONE * (FILM_ONE + ease * 3 / 2) / FILM_ONE;
    int32_t furrow =
        surf_film_streaks(grid, seed + 8, cell->centre, down, 15 * FILM_ONE) * slope / FILM_ONE;
    cell->bed = cell->ground / GROUND_SHARE + furrow * FURROW_DEPTH / FILM_ONE;
    int32_t grip = surf_film_noise(grid, seed + 4, cell->centre, 5 * FILM_ONE) + blotches;
    cell->pin = f->rules.bead_depth * (FILM_ONE * 7 / 4 + grip / 3) / FILM_ONE;
}

void surf_film_open(film *f, film_cell *cell) {
    if (cell->open) return;
    surf_film_link(&f->grid, cell);
    if (!cell->opened) {
        roughen(f, cell);
    } else if (f->clock - cell->closed > f->rules.dry_ticks / 4) {
        /* Crust that has had time to set stays a layer of its own. */
        cell->buried = SURF_MIN(cell->buried + cell->dried, FILM_MAX_DEPTH);
        cell->burial = (uint64_t)f->clock << 32 | cell->closed;
        cell->dried = 0;
    }
    cell->open = true;
    cell->opened = f->clock;
    cell->age = 0;
    cell->fluidity = (int16_t)f->rules.fluidity;
    surf_film_list(&f->grid, &f->open, cell);
}

void surf_film_wet_stroke(film *f, film_cell *from, const film_shape *stroke) {
    float reach = SURF_MAX(stroke->from_radius, stroke->to_radius) + f->margin +
                  surf_length(surf_sub(stroke->to, stroke->from)) / 2;
    film_point middle = film_from_cells(surf_scale(surf_add(stroke->from, stroke->to), 0.5F));
    surf_film_patch(&f->grid, from, middle, (int32_t)(reach * FILM_ONE), &f->patch);
    size_t covered = 0;
    for (size_t i = 0; i < f->patch.count; i++) {
        film_cell *cell = f->patch.items[i];
        film_probe probe = film_probe_cell(cell);
        float inset = surf_film_inset(&f->grid, stroke, &probe);
        surf_film_outline(f, cell, stroke, inset);
        if (inset < -FILM_WETTING) continue;
        if (f->photo && surf_photo_is_barred(&f->grid, from, cell)) continue;
        surf_film_open(f, cell);
        f->patch.items[covered++] = cell;
    }
    f->patch.count = covered;
}

void surf_film_shed(film *f, film_cell *cell, int64_t depth) {
    f->ledger.run_off += (uint64_t)depth;
    if (f->photo && f->grid.model) surf_photo_gather_drip(f->photo, cell, depth);
}

void surf_film_pour(film *f, film_cell *cell, int32_t depth) {
    depth = SURF_MIN(depth, FILM_MAX_DEPTH - cell->wet);
    if (depth <= 0) return;
    surf_film_open(f, cell);
    cell->age =
        (uint32_t)((uint64_t)cell->age * (uint32_t)cell->wet / (uint32_t)(cell->wet + depth));
    cell->wet += depth;
    f->ledger.added += (uint64_t)depth;
    film_wake(f, cell);
}

int32_t surf_film_wet_share(film *f, film_cell *cell, int32_t radius, film_point *outward) {
    surf_film_patch(&f->grid, cell, cell->centre, radius, &f->patch);
    int32_t wet = 0, all = 1;
    *outward = (film_point){0};
    for (size_t i = 0; i < f->patch.count; i++) {
        const film_cell *near = f->patch.items[i];
        all += near->area;
        if (!near->wet) continue;
        wet += near->area;
        *outward = film_along(*outward, film_offset(&f->grid, near->centre, cell->centre),
                              near->area / 16);
    }
    return wet * FILM_ONE / all;
}
