/* Liquid that changes hands: from a ledge to what lies below, and from a run to a pool. The ledger
 * takes it out of `added` where it leaves, and it is added again where it lands. */
#include "geom/ray/bvh.h"
#include "ops/wetsim/photo/splash.h"

#define DRIP_TICKS 8
#define SPILL_TICKS (8 * DRIP_TICKS) /* between looks at the pools that drips and runs feed */
#define DROP 40000                   /* ten microlitres */
#define GATHERING 6                  /* the distance from which liquid joins a hanging drop */
#define MOST_DRIPS 512               /* that hang at once; more run off unseen */
#define FOOT 3       /* the distance within which liquid that leaves a wall finds its floor */
#define CROWN 0.25F  /* the share of a first drop that splashes */
#define DRIP_WIDTH 5 /* of the stain that a drip starts */
#define POND_WIDTH 4 /* of the stain that the end of a run starts */
#define POND_REACH 3 /* the distance from which that takes up the film */

void surf_photo_gather_drip(photo *p, film_cell *cell, int64_t volume) {
    film_spend(&p->film->grid, p->drips.count / 4);
    for (size_t i = 0; i < p->drips.count; i++) {
        photo_drip *drip = &p->drips.items[i];
        if (film_length(film_sub(drip->cell->centre, cell->centre)) > GATHERING * FILM_ONE)
            continue;
        drip->volume += volume;
        return;
    }
    if (p->drips.count < MOST_DRIPS && !SURF_PUSH(p->drips, (photo_drip){cell, volume}))
        p->film->grid.status = SURF_E_MEMORY;
}

/* A round stain of this width, on a cell. */
static film_splat splat_on(const photo *p, const film_cell *cell, float width) {
    uint32_t seed = film_cell_hash(cell, p->film->params.seed + p->film->clock);
    width *= p->film->grid.cell_size;
    return (film_splat){surf_film_frame(film_to_cells(cell->centre),
                                        surf_unit(film_to_cells(cell->normal)), (surf_vec3){0},
                                        seed),
                        .stain = {.seed = seed,
                                  .major = width,
                                  .minor = width,
                                  .spines = 11,
                                  .satellites = 5,
                                  .mist = 1}};
}

static void land(photo *p, film_cell *cell, int64_t volume) {
    if (!photo_is_floor(p->film->grid.gravity, cell)) {
        surf_photo_start_run(p, cell, volume, 0);
        return;
    }
    if (surf_photo_feed_pool(p, cell, volume)) return;
    film_splat splat = splat_on(p, cell, DRIP_WIDTH);
    photo_body *pool = surf_photo_pour(p, &splat, cell, volume, 0);
    if (!pool) return;
    int64_t crown = SURF_MIN(photo_units(photo_cells(volume) * CROWN), DROP);
    if (surf_photo_splash(p, &splat, crown, 0)) pool->volume -= crown;
}

/* The floor on which a wall stands, if a cell is at its foot. */
static film_cell *floor_beside(photo *p, film_cell *from) {
    film *f = p->film;
    if (photo_is_floor(f->grid.gravity, from)) return NULL;
    surf_film_patch(&f->grid, from, from->centre, FOOT * FILM_ONE, &f->patch);
    for (size_t i = 0; i < f->patch.count; i++) {
        film_cell *cell = f->patch.items[i];
        int64_t fall = film_dot(film_sub(cell->centre, from->centre), f->grid.gravity);
        if (fall > -FILM_ONE * FILM_ONE / 4 && photo_is_floor(f->grid.gravity, cell) &&
            !surf_photo_is_barred(&f->grid, from, cell))
            return cell;
    }
    return NULL;
}

/* NULL if there is nothing below. */
static film_cell *cell_below(photo *p, film_cell *from) {
    film_grid *grid = &p->film->grid;
    film_cell *beside = floor_beside(p, from);
    if (beside) return beside;
    surf_vec3 down = surf_unit(film_to_cells(grid->gravity));
    surf_vec3 at = surf_along(surf_along(film_to_cells(from->centre), down, 2),
                              film_to_cells(from->normal), 0.5F);
    surf_ray ray = {surf_along(grid->corner, at, 1 / grid->per_unit), down, INFINITY};
    if (surf_dot(down, down) == 0) return NULL;
    surf_hit hit = surf_bvh_nearest(grid->model->bvh, ray, NULL);
    if (hit.triangle == SURF_NO_HIT) return NULL;
    return surf_film_cell_at(grid, surf_along(at, down, hit.distance * grid->per_unit));
}

void surf_photo_drip(photo *p) {
    film *f = p->film;
    if (f->clock % DRIP_TICKS) return;
    size_t kept = 0;
    for (size_t i = 0; i < p->drips.count; i++) {
        photo_drip drip = p->drips.items[i];
        if (drip.volume < DROP) {
            if (drip.cell->open) p->drips.items[kept++] = drip;
            continue;
        }
        film_cell *cell = cell_below(p, drip.cell);
        if (!cell) continue;
        /* What rounding keeps from landing stays run off. */
        uint64_t added = f->ledger.added;
        bool pooled = photo_is_floor(f->grid.gravity, cell);
        land(p, cell, drip.volume);
        f->ledger.run_off -= pooled ? (uint64_t)drip.volume : f->ledger.added - added;
        f->ledger.added = added - (pooled ? (uint64_t)drip.volume : 0);
    }
    p->drips.count = kept;
    if (!f->grid.model || f->clock % SPILL_TICKS) return;
    film_spend(&f->grid, p->bodies.count / 4);
    for (size_t i = 0; i < p->bodies.count && f->grid.status == SURF_OK; i++)
        if (p->bodies.items[i]->kind == PHOTO_POOL) surf_photo_spill(p, p->bodies.items[i]);
}

void surf_photo_pond(photo *p, film_cell *cell) {
    film *f = p->film;
    surf_film_patch(&f->grid, cell, cell->centre, POND_REACH * FILM_ONE, &f->patch);
    int64_t volume = 0;
    for (size_t i = 0; i < f->patch.count; i++) {
        film_cell *near = f->patch.items[i];
        int32_t taken = SURF_MAX(near->wet - SURF_MAX(near->pin / 3, near->cling), 0);
        near->wet -= taken;
        volume += taken;
    }
    if (!volume) return;
    if (!photo_is_floor(f->grid.gravity, cell)) {
        surf_film_shed(f, cell, volume);
        return;
    }
    film_splat splat = splat_on(p, cell, POND_WIDTH);
    f->ledger.added -= (uint64_t)volume;
    if (!surf_photo_feed_pool(p, cell, volume)) surf_photo_pour(p, &splat, cell, volume, 0);
}
