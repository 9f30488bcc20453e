/* Where a face's light is sampled. */
#include "ops/lightbake/traced/map.h"

#include <string.h>

#define LUXEL (1 << SURF_LUXEL_SHIFT)
#define LIFT 1.0F /* units above the face */
#define TILE 8

typedef struct face_sampler {
    const surf_map *map;
    uint32_t number;
    const surf_level_face *face;
    surf_vec3 offset; /* the lift and the model's origin */
    surf_map_grid *grid;
} face_sampler;

static surf_vec3 plane_point(const face_sampler *sampler, double x, double y) {
    const surf_map_grid *grid = sampler->grid;
    const surf_face_frame *frame = &sampler->map->faces[sampler->number].frame;
    double step = (double)LUXEL / grid->fineness, first = (0.5 - grid->margin) * step - LUXEL / 2.0;
    double s = sampler->face->mins[0] + first + x * step,
           t = sampler->face->mins[1] + first + y * step;
    float point[3];
    for (int axis = 0; axis < 3; axis++) {
        double place = frame->origin[axis] + s * frame->along[0][axis] + t * frame->along[1][axis];
        point[axis] = (float)SURF_CLAMP(place, -1e12, 1e12);
    }
    return surf_vec3_from(point);
}

static bool nudge_from_solid(const face_sampler *sampler, surf_vec3 *point) {
    if (!surf_map_in_solid(sampler->map, sampler->face->model, point, 1)) return true;
    for (int i = 0; i < 8; i++) {
        surf_vec3 step = {i & 4 ? 0.5F : -0.5F, i & 2 ? 0.5F : -0.5F, i & 1 ? 0.5F : -0.5F};
        surf_vec3 moved = surf_add(*point, step);
        if (surf_map_in_solid(sampler->map, sampler->face->model, &moved, 1)) continue;
        *point = moved;
        return true;
    }
    return false;
}

/* Most tiles lie in the open, which one walk of the tree shows for all their samples. */
static bool tile_is_clear(const face_sampler *sampler, uint32_t left, uint32_t top, uint32_t right,
                          uint32_t bottom) {
    surf_vec3 hull[4];
    for (int i = 0; i < 4; i++) {
        surf_vec3 corner = plane_point(sampler, i & 1 ? right - 0.99 : left - 0.01,
                                       i & 2 ? bottom - 0.99 : top - 0.01);
        hull[i] = surf_add(corner, sampler->offset);
    }
    return !surf_map_in_solid(sampler->map, sampler->face->model, hull, 4);
}

static void sample_tile(const face_sampler *sampler, uint32_t left, uint32_t top) {
    surf_map_grid *grid = sampler->grid;
    uint32_t right = SURF_MIN(left + TILE, grid->width),
             bottom = SURF_MIN(top + TILE, grid->height);
    bool clear = tile_is_clear(sampler, left, top, right, bottom);
    for (uint32_t y = top; y < bottom; y++)
        for (uint32_t x = left; x < right; x++) {
            size_t i = (size_t)y * grid->width + x;
            surf_vec3 ideal = plane_point(sampler, x, y), point = ideal;
            if (!surf_map_settle(sampler->map, sampler->number, &point)) continue;
            bool moved = point.x != ideal.x || point.y != ideal.y || point.z != ideal.z;
            grid->points[i] = surf_add(point, sampler->offset);
            grid->usable[i] = (clear && !moved) || nudge_from_solid(sampler, &grid->points[i]);
        }
}

bool surf_map_sample_face(const surf_map *map, uint32_t face, uint32_t fineness, uint32_t margin,
                          surf_arena *arena, surf_map_grid *out) {
    face_sampler sampler = {
        .map = map, .number = face, .face = &map->level->faces[face], .grid = out};
    sampler.offset =
        surf_along(map->level->models[sampler.face->model].origin, map->faces[face].normal, LIFT);
    *out = (surf_map_grid){.fineness = fineness,
                           .margin = margin,
                           .width = sampler.face->light.size[0] * fineness + 2 * margin,
                           .height = sampler.face->light.size[1] * fineness + 2 * margin};
    out->points = SURF_NEW(arena, surf_vec3, (size_t)out->width * out->height);
    out->usable = SURF_NEW(arena, bool, (size_t)out->width * out->height);
    if (arena->failed) return false;
    for (uint32_t top = 0; top < out->height; top += TILE)
        for (uint32_t left = 0; left < out->width; left += TILE) sample_tile(&sampler, left, top);
    return true;
}

static bool fill_sample(const surf_map_grid *grid, uint32_t x, uint32_t y, surf_vec3 *light,
                        const bool *known) {
    surf_vec3 sum = {0, 0, 0};
    int count = 0;
    for (uint32_t j = y - (y > 0); j <= y + 1 && j < grid->height; j++)
        for (uint32_t i = x - (x > 0); i <= x + 1 && i < grid->width; i++) {
            if (!known[(size_t)j * grid->width + i]) continue;
            sum = surf_add(sum, light[(size_t)j * grid->width + i]);
            count++;
        }
    if (count == 0) return false;
    float total = (float)count;
    light[(size_t)y * grid->width + x] = (surf_vec3){sum.x / total, sum.y / total, sum.z / total};
    return true;
}

void surf_map_fill(const surf_map_grid *grid, surf_vec3 *light, bool *known) {
    memcpy(known, grid->usable, (size_t)grid->width * grid->height * sizeof *known);
    for (bool filled = true, left = true; filled && left;) {
        filled = left = false;
        for (uint32_t y = 0; y < grid->height; y++)
            for (uint32_t x = 0; x < grid->width; x++) {
                bool *here = &known[(size_t)y * grid->width + x];
                if (*here) continue;
                *here = fill_sample(grid, x, y, light, known);
                filled |= *here;
                left |= !*here;
            }
    }
}
