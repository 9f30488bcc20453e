#include "ops/wetsim/photo/trickle.h"

#define LEDGE 0.1F /* the slope of ground that rises in its way and may turn it */
#define SPENT 0.985F
#define MOST_STEPS 3000
#define LEAST_SLOPE 0.08F           /* the sine at which a trickle stops */
#define TURNED_ASIDE 0.3F           /* the chance that a ledge turns it */
#define DRIFT_KEPT 0.94F            /* from one step to the next */
#define BIAS_WIDTH (9 * PHOTO_MM)   /* of the lanes that trickles share */
#define BIAS_LENGTH (70 * PHOTO_MM) /* likewise */

static surf_vec3 way_to(const film_grid *grid, const film_cell *cell, surf_vec3 at) {
    return photo_offset(grid, film_to_cells(cell->centre), at);
}

static surf_vec3 ground_slope(film_grid *grid, const film_cell *cell) {
    surf_vec3 sum = {0}, middle = film_to_cells(cell->centre);
    for (int side = 0; side < FILM_SIDES && grid->height_map; side++)
        if (cell->next[side])
            sum = surf_along(sum, way_to(grid, cell->next[side], middle),
                             photo_cells(cell->ground - cell->next[side]->ground) / 2);
    return sum;
}

/* Brings it to the cell nearest its place, and back onto the surface. False if that ends here. */
static bool follow(film_grid *grid, photo_trickle *t) {
    surf_vec3 way = way_to(grid, t->cell, t->at);
    for (int hop = 0; hop < 4; hop++) {
        const film_cell *from = t->cell;
        for (int side = 0; side < FILM_SIDES; side++) {
            if (!from->next[side]) continue;
            surf_vec3 other = way_to(grid, from->next[side], t->at);
            if (surf_dot(other, other) < surf_dot(way, way))
                way = other, t->cell = from->next[side];
        }
        if (t->cell == from) break;
        surf_film_link(grid, t->cell);
    }
    surf_vec3 normal = film_to_cells(t->cell->normal);
    way = surf_along(way, normal, -surf_dot(way, normal));
    t->at = surf_add(film_to_cells(t->cell->centre), way);
    return surf_dot(way, way) < 5;
}

float surf_trickle_step(film_grid *grid, photo_trickle *t) {
    if (t->given > SPENT || t->steps >= MOST_STEPS || grid->status != SURF_OK) return 0;
    uint32_t id = photo_id(t->id, t->steps++);
    surf_film_link(grid, t->cell);
    film_spend(grid, 4);
    surf_vec3 down = film_to_cells(film_flatten(t->gravity, t->cell->normal));
    if (surf_length(down) < LEAST_SLOPE) return 0;
    down = surf_unit(down);
    surf_vec3 side = surf_cross(film_to_cells(t->cell->normal), down),
              slope = ground_slope(grid, t->cell);
    bool ledge = surf_dot(slope, down) > LEDGE;
    t->aside = ledge && !t->on_ledge && photo_roll(id, 0) < TURNED_ASIDE ? 4 * photo_gamma(id, 1, 1)
                                                                         : t->aside - 1;
    t->on_ledge = ledge;
    t->drift = DRIFT_KEPT * t->drift + 0.12F * t->wander * photo_normal(id, 2);
    float bias = surf_photo_streaks(grid, t->bias, t->at, surf_unit(film_to_cells(t->gravity)),
                                    BIAS_WIDTH, BIAS_LENGTH);
    float lean =
        t->wander * bias + t->drift - 0.6F * SURF_CLAMP(surf_dot(slope, side), -0.4F, 0.4F);
    t->at = t->aside > 0 ? surf_along(t->at, side, t->id & 1 ? 1 : -1)
                         : surf_along(surf_add(t->at, down), side, lean);
    if (!follow(grid, t)) return 0;
    float load =
        (1 - t->given) * SURF_MIN((1 + 2 * t->given) / t->length, 0.5F) * (t->aside > 0 ? 0.6F : 1);
    t->given += load;
    return load;
}

void surf_trickle_leave(const photo_region *r, uint32_t cell, surf_vec3 at, float load,
                        float *loads) {
    for (int side = -1; side < r->sides; side++) {
        uint32_t near = side < 0 ? cell : r->next[cell][side];
        if (side >= 0 && near == cell) continue;
        loads[near] +=
            load * SURF_MAX(1 - surf_length(photo_offset(r->grid, r->at[near], at)) / 1.1F, 0.0F);
    }
}
