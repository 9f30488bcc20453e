/* Fits the grid to the canvas or the model, and gravity to the grid. */
#include "geom/asset/model.h"
#include "ops/wetsim/photo/photo.h"
#include "ops/wetsim/schedule.h"

#include <string.h>

/* One texture covers the surface, so runs much finer than this share of it could not be seen. */
#define MOST_CELLS_ACROSS 2000
#define SUSPECT_CELL 0.01F /* metres: a surface that needs more is seldom measured in them */
#define TICKS_PER_SECOND 60
#define FEWEST_WRAPPED_CELLS 32

/* In metres. */
static surf_status choose_cell_size(film *f, float side, double area, surf_error *err) {
    float size = f->params.cell_size;
    if (size == 0) size = SURF_MAX((float)(sqrt(area) / MOST_CELLS_ACROSS), FILM_USUAL_CELL);
    if (f->params.cell_size == 0 && size > SUSPECT_CELL)
        surf_warn(f->canvas.ctx,
                  "the surface is %.0f m across, so cells are %.0f mm instead of 2, and runs are "
                  "wider to match; scale it to metres, or set `cell_size`",
                  (double)side, (double)size * 1000);
    f->grid.cell_size = size;
    if (side / size < FILM_MAX_SPAN - 8) return SURF_OK;
    return surf_fail(err, SURF_E_LIMIT,
                     "the surface is %.0f cells across, past the limit of %d; raise `cell_size`",
                     (double)(side / size), FILM_MAX_SPAN - 8);
}

static surf_status lay_out_flat(film *f, surf_error *err) {
    film_grid *grid = &f->grid;
    const surf_wet_ground *ground = &f->canvas.ground;
    float width = ground->meters_per_uv;
    float height = width * ((float)ground->height / (float)ground->width);
    SURF_TRY(choose_cell_size(f, SURF_MAX(width, height), (double)width * height, err));
    grid->span[0] = (int32_t)SURF_MAX(roundf(width / grid->cell_size), 1.0F);
    grid->span[1] = (int32_t)SURF_MAX(roundf(height / grid->cell_size), 1.0F);
    grid->span[2] = 1;
    grid->area = (float)grid->span[0] * (float)grid->span[1];
    if (!grid->wrap || SURF_MIN(grid->span[0], grid->span[1]) >= FEWEST_WRAPPED_CELLS)
        return SURF_OK;
    return surf_fail(err, SURF_E_ARGUMENT,
                     "a canvas that wraps needs %d cells each way, and this has %d by %d; lower "
                     "`cell_size`",
                     FEWEST_WRAPPED_CELLS, grid->span[0], grid->span[1]);
}

static surf_status lay_out_model(film *f, surf_error *err) {
    film_grid *grid = &f->grid;
    const surf_model *model = grid->model->model;
    const float *rows = f->canvas.world_to_model;
    float volume = surf_dot(surf_cross(surf_vec3_from(rows), surf_vec3_from(rows + 4)),
                            surf_vec3_from(rows + 8));
    float metres = (float)(1 / surf_cbrt(SURF_CLAMP(fabsf(volume), 1e-30F, 1e30F)));
    surf_vec3 size = surf_sub(model->bounds.max, model->bounds.min);
    double area = 0;
    for (size_t i = 0; i < model->triangle_count; i++)
        area += surf_triangle_area(&model->positions[3 * i]);
    float side = SURF_MAX(size.x, SURF_MAX(size.y, size.z)) * metres;
    SURF_TRY(choose_cell_size(f, side, area * metres * metres, err));
    grid->per_unit = metres / grid->cell_size;
    /* Odd fractions keep the model's own planes off the lattice's. */
    grid->corner =
        surf_along(model->bounds.min, (surf_vec3){2.4371F, 2.5813F, 2.4659F}, -1 / grid->per_unit);
    for (int axis = 0; axis < 3; axis++)
        grid->span[axis] = (int32_t)(surf_axis(size, axis) * grid->per_unit) + 6;
    grid->area = (float)(area * grid->per_unit * grid->per_unit);
    return SURF_OK;
}

static surf_status plan_rain(film *f, surf_error *err) {
    double area = (double)f->grid.area * f->grid.cell_size * f->grid.cell_size;
    f->drops_each_tick = f->params.rain * area / TICKS_PER_SECOND;
    if (f->photo) {
        surf_photo_plan_rain(f->photo);
        return SURF_OK;
    }
    double drops = f->drops_each_tick * f->params.rain_ticks;
    if (drops <= SURF_MAX_DROPS) return SURF_OK;
    return surf_fail(
        err, SURF_E_LIMIT,
        "the rain comes to %.0f drops, past the limit of %d; lower `rain` or `rain_ticks`", drops,
        SURF_MAX_DROPS);
}

static film_point grid_gravity(const film *f) {
    surf_vec3 given = {f->params.gravity[0], f->params.gravity[1], 0}, way = given;
    if (f->grid.model) {
        const float *rows = f->canvas.world_to_model;
        given = surf_vec3_from(f->params.world_gravity);
        way = (surf_vec3){surf_dot(surf_vec3_from(rows), given),
                          surf_dot(surf_vec3_from(rows + 4), given),
                          surf_dot(surf_vec3_from(rows + 8), given)};
    }
    return film_from_cells(surf_scale(surf_unit(way), surf_saturate(surf_length(given))));
}

surf_status surf_film_lay_out(film *f, surf_error *err) {
    film_grid *grid = &f->grid;
    if (!f->canvas.on_schedule && grid->status == SURF_OK) grid->steps = 0;
    film_point gravity = grid_gravity(f);
    if (!f->laid_out) {
        SURF_TRY(grid->model ? lay_out_model(f, err) : lay_out_flat(f, err));
        grid->relief = (int32_t)(f->params.height_depth / FILM_USUAL_CELL * FILM_CELL_DEPTH);
        grid->gravity = gravity;
        SURF_TRY(plan_rain(f, err));
        f->laid_out = true;
    }
    if (memcmp(&gravity, &grid->gravity, sizeof gravity) != 0) surf_film_tilt(grid, gravity);
    return surf_film_status(f, err);
}

surf_status surf_film_status(const film *f, surf_error *err) {
    if (f->grid.status == SURF_OK) return SURF_OK;
    if (f->grid.status == SURF_E_MEMORY) return surf_out_of_memory(err);
    if (f->grid.bytes > FILM_MAX_BYTES)
        return surf_fail(err, SURF_E_LIMIT,
                         "the liquid's cells and outline are past the limit of %d GiB; use fewer "
                         "drops, or raise `cell_size`",
                         (int)(FILM_MAX_BYTES >> 30));
    if (f->grid.steps > FILM_MAX_STEPS)
        return surf_fail(err, SURF_E_LIMIT,
                         "the simulation is past the limit of %.0f steps; use fewer drops, lower "
                         "`leak_ticks` or `dry_ticks`, or raise `cell_size`",
                         (double)FILM_MAX_STEPS);
    return surf_fail(err, SURF_E_LIMIT,
                     "liquid would reach more than the limit of %d cells; wet less of the surface, "
                     "or raise `cell_size`",
                     FILM_MAX_CELLS);
}
