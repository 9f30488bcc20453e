/* Props are built of parts that are pushed into each other or stand on each other, so much of their
 * surface lies within a solid. A run that followed it there would be lost to sight. */
#include "geom/ray/bvh.h"
#include "ops/wetsim/photo/photo.h"

#define CLEARANCE 0.6F /* from the cell's own surface */
#define LEAN 2.5F      /* the tangent of the outer rays' angle to the normal */
#define CANCELLED 0.3F /* a shorter mean of a cell's normals is that of faces that touch */

/* From within a solid, every ray meets the back of a face, but for one if it has no bottom. One ray
 * settles most cells; the others keep a leaf, or a roof of one sheet, from enclosing what lies
 * under it. */
static bool lies_within(film_grid *grid, const film_cell *cell) {
    static const surf_vec2 leans[] = {{0, 0}, {LEAN, 0}, {-LEAN, 0}, {0, LEAN}, {0, -LEAN}};
    surf_vec3 facing =
        film_to_cells((film_point){cell->facing[0], cell->facing[1], cell->facing[2]});
    /* Where one part stands on another, their faces cancel. */
    surf_vec3 out = surf_length(facing) < CANCELLED ? surf_scale(film_to_cells(grid->gravity), -1)
                                                    : film_to_cells(cell->normal);
    if (surf_length(out) == 0) return false;
    film_frame frame =
        surf_film_frame(film_to_cells(cell->centre), surf_unit(out), (surf_vec3){0}, 0);
    surf_vec3 from = surf_along(grid->corner, surf_along(frame.origin, frame.normal, CLEARANCE),
                                1 / grid->per_unit);
    size_t escaped = 0;
    for (size_t i = 0; i < SURF_COUNT(leans); i++) {
        surf_vec3 way =
            surf_along(surf_along(frame.normal, frame.x, leans[i].x), frame.y, leans[i].y);
        surf_hit hit =
            surf_bvh_nearest(grid->model->bvh, (surf_ray){from, surf_unit(way), INFINITY}, NULL);
        film_spend(grid, 20);
        if ((hit.triangle == SURF_NO_HIT || !hit.back) && (i == 0 || ++escaped > 1)) return false;
    }
    return true;
}

static bool is_enclosed(film_grid *grid, film_cell *cell) {
    if (!cell->tried) cell->enclosed = lies_within(grid, cell);
    cell->tried = true;
    return cell->enclosed;
}

/* What has landed within, as in a room whose walls face outward, runs freely. */
bool surf_photo_is_barred(film_grid *grid, film_cell *from, film_cell *to) {
    return grid->model && is_enclosed(grid, to) && !is_enclosed(grid, from);
}
