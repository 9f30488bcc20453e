/* Finds where on the surface a stain or a mask lies, and which way it points. */
#include "base/hash.h"
#include "geom/asset/model.h"
#include "ops/wetsim/film/cut.h"
#include "ops/wetsim/photo/photo.h"

#include <stdlib.h>

#define MOST_WRAPS 2 /* times the canvas's shorter side that a stain may measure */

/* A point of the surface, and the way it runs for one unit of u and of v. */
typedef struct site {
    surf_vec3 origin, normal, axes[2];
} site;

static site site_on_triangle(const film_grid *grid, uint32_t triangle, float u, float v) {
    surf_model_point point = surf_model_point_at(grid->model->model, triangle, u, v);
    site at = {.origin = film_from_model(grid, point.position), .normal = point.normal};
    if (!surf_film_uv_axes(grid, triangle, at.axes)) at.axes[0] = at.axes[1] = (surf_vec3){0};
    return at;
}

/* The first triangle that holds a UV, and the weights of its corners 1 and 2. */
static bool find_triangle(const surf_model *model, float u, float v, uint32_t *triangle,
                          float weights[2]) {
    for (uint32_t i = 0; i < model->triangle_count; i++) {
        const surf_vec2 *t = &model->uvs[0][3 * (size_t)i];
        float ax = t[1].x - t[0].x, ay = t[1].y - t[0].y, bx = t[2].x - t[0].x,
              by = t[2].y - t[0].y;
        float x = u - t[0].x, y = v - t[0].y, area = ax * by - ay * bx;
        if (area == 0) continue;
        weights[0] = (x * by - y * bx) / area;
        weights[1] = (ax * y - ay * x) / area;
        *triangle = i;
        if (weights[0] >= -1e-5F && weights[1] >= -1e-5F && weights[0] + weights[1] <= 1 + 1e-5F)
            return true;
    }
    return false;
}

bool surf_film_holds_uv(const surf_wet *canvas, float u, float v, float reach) {
    uint32_t triangle;
    float weights[2];
    const surf_wet_ground *ground = &canvas->ground;
    if (ground->model) return find_triangle(ground->model->model, u, v, &triangle, weights);
    float across = reach / ground->meters_per_uv,
          down = across * (float)ground->width / (float)ground->height;
    return ((const film *)canvas)->grid.wrap ||
           (fabsf(u - 0.5F) < 0.5F + across && fabsf(v - 0.5F) < 0.5F + down);
}

static surf_status find_site(film_grid *grid, float u, float v, site *at, surf_error *err) {
    if (!grid->model) {
        float width = (float)grid->span[0], height = (float)grid->span[1];
        if (grid->wrap) {
            u -= floorf(u);
            v -= floorf(v);
        }
        *at = (site){{u * width, v * height, 0.5F}, {0, 0, 1}, {{width, 0, 0}, {0, height, 0}}};
        return SURF_OK;
    }
    uint32_t triangle;
    float weights[2];
    if (!find_triangle(grid->model->model, u, v, &triangle, weights))
        return surf_fail(err, SURF_E_ARGUMENT,
                         "no triangle of the model lies at UV %.3f, %.3f; choose a point within an "
                         "island, or use a `ray`",
                         (double)u, (double)v);
    film_spend(grid, triangle);
    *at = site_on_triangle(grid, triangle, weights[0], weights[1]);
    return SURF_OK;
}

static surf_vec3 along_surface(surf_vec3 way, surf_vec3 normal) {
    return surf_along(way, normal, -surf_dot(way, normal));
}

film_frame surf_film_frame(surf_vec3 origin, surf_vec3 normal, surf_vec3 travel, uint32_t seed) {
    surf_vec3 x = along_surface(surf_unit(travel), normal);
    for (uint32_t i = 0; surf_length(x) < 0.02F && i < 64; i++) {
        surf_vec3 any = {surf_hash_unit(surf_hash2(seed, i, 0)) - 0.5F,
                         surf_hash_unit(surf_hash2(seed, i, 1)) - 0.5F,
                         surf_hash_unit(surf_hash2(seed, i, 2)) - 0.5F};
        x = along_surface(any, normal);
    }
    x = surf_unit(x);
    return (film_frame){origin, x, surf_cross(normal, x), normal};
}

/* Right and down as one who faces a slope sees them; on level ground, +X and +Z. */
static void face_site(const film_grid *grid, site *at) {
    surf_vec3 down = along_surface(surf_unit(film_to_cells(grid->gravity)), at->normal);
    if (surf_length(down) < 0.17F) down = along_surface((surf_vec3){0, 0.01F, 1}, at->normal);
    at->axes[1] = surf_unit(down);
    at->axes[0] = surf_cross(at->normal, at->axes[1]);
}

/* Refuses, before any cell is made, what the grid could not hold. Lengths are in cells. */
static surf_status check_size(const film *f, float length, float width, surf_error *err) {
    const film_grid *grid = &f->grid;
    float longest = SURF_MAX(length, width);
    if (grid->wrap && longest > (float)(MOST_WRAPS * SURF_MIN(grid->span[0], grid->span[1])))
        return surf_fail(err, SURF_E_LIMIT,
                         "a stain on a canvas that wraps is limited to %d times its shorter side; "
                         "make the stain smaller",
                         MOST_WRAPS);
    if (longest > 4 * FILM_MAX_SPAN || SURF_MIN(length * width * 0.7F, grid->area) > FILM_MAX_CELLS)
        return surf_fail(err, SURF_E_LIMIT,
                         "a stain of %.0f by %.0f cells is past the limit of %d cells; make it "
                         "smaller, or raise `cell_size`",
                         (double)length, (double)width, FILM_MAX_CELLS);
    return SURF_OK;
}

static surf_status finish(film *f, film_splat *splat, surf_error *err) {
    surf_film_land(f, splat);
    free(splat->parts.items);
    surf_wet_touch(&f->canvas);
    return surf_film_status(f, err);
}

surf_status surf_film_paint(surf_wet *canvas, const surf_wet_spot *spot, const surf_stain *stain,
                            surf_error *err) {
    film *f = (film *)canvas;
    SURF_TRY(surf_film_lay_out(f, err));
    SURF_TRY(
        check_size(f, stain->major / f->grid.cell_size, stain->minor / f->grid.cell_size, err));
    site at;
    if (spot->by_ray)
        at = site_on_triangle(&f->grid, spot->triangle, spot->weights[1], spot->weights[2]);
    else
        SURF_TRY(find_site(&f->grid, spot->u, spot->v, &at, err));
    /* An asset's UVs may be missing, or about to be replaced. */
    if (f->grid.materials) face_site(&f->grid, &at);
    surf_vec3 travel = surf_along(surf_scale(surf_unit(at.axes[0]), stain->direction[0]),
                                  surf_unit(at.axes[1]), stain->direction[1]);
    /* A leak comes from a level crack. */
    if (f->photo && stain->leak_ticks && surf_length(travel) == 0)
        travel = surf_cross(at.normal, film_to_cells(f->grid.gravity));
    if (spot->by_ray && surf_length(travel) == 0) travel = spot->travel;
    film_splat splat = {.frame = surf_film_frame(at.origin, at.normal, travel, stain->seed),
                        .stain = *stain};
    if (f->photo)
        surf_photo_land(f->photo, &splat);
    else
        surf_film_shape_splat(f, &splat);
    return finish(f, &splat, err);
}

surf_status surf_film_stamp(surf_wet *canvas, const surf_image *mask, int32_t left, int32_t top,
                            surf_error *err) {
    film *f = (film *)canvas;
    SURF_TRY(surf_film_lay_out(f, err));
    float width = (float)canvas->ground.width, height = (float)canvas->ground.height;
    site at;
    SURF_TRY(find_site(&f->grid, ((float)left + (float)mask->width / 2) / width,
                       ((float)top + (float)mask->height / 2) / height, &at, err));
    surf_vec3 across = surf_scale(at.axes[0], 1 / width), down = surf_scale(at.axes[1], 1 / height);
    SURF_TRY(check_size(f, surf_length(across) * (float)mask->width,
                        surf_length(down) * (float)mask->height, err));
    film_splat splat = {.frame = surf_film_frame(at.origin, at.normal, across, 0),
                        .stain = {.volume = 1}};
    SURF_TRY(surf_film_shape_mask(f, mask, across, down, &splat, err));
    return finish(f, &splat, err);
}
