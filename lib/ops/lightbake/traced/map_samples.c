/* Where a face's light is sampled. */
#include "ops/lightbake/traced/map.h"

#include <string.h>

#define LUXEL (1 << SURF_LUXEL_SHIFT)
#define NUDGE 0.5F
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

static bool nudge_from_solid(const surf_map_solid *solid, surf_vec3 *point) {
    if (!surf_map_solid_at(solid, *point)) return true;
    for (int i = 0; i < 8; i++) {
        surf_vec3 step = {i & 4 ? NUDGE : -NUDGE, i & 2 ? NUDGE : -NUDGE, i & 1 ? NUDGE : -NUDGE};
        surf_vec3 moved = surf_add(*point, step);
        if (surf_map_solid_at(solid, moved)) continue;
        *point = moved;
        return true;
    }
    return false;
}

/* Sets the normal of a sample that has settled on a face, and returns the way to lift it. */
static surf_vec3 follow_curve(const face_sampler *sampler, uint32_t number, surf_vec3 point,
                              surf_vec3 *normal) {
    const surf_map *map = sampler->map;
    const surf_map_face *face = &map->faces[number];
    *normal = face->finish.smooth ? surf_map_blend_corners(map, number, point,
                                                           &map->corner_normals[face->first_corner])
                                  : face->normal;
    return surf_along(map->level->models[sampler->face->model].origin, face->normal, SURF_MAP_LIFT);
}

static void sample_tile(const face_sampler *sampler, uint32_t left, uint32_t top) {
    surf_map_grid *grid = sampler->grid;
    uint32_t right = SURF_MIN(left + TILE, grid->width),
             bottom = SURF_MIN(top + TILE, grid->height);
    size_t settled[TILE * TILE], count = 0;
    surf_vec3 low = {INFINITY, INFINITY, INFINITY}, high = surf_scale(low, -1);
    for (uint32_t y = top; y < bottom; y++)
        for (uint32_t x = left; x < right; x++) {
            surf_vec3 point = plane_point(sampler, x, y);
            uint32_t on = surf_map_settle(sampler->map, sampler->number, grid->normals, &point);
            if (on == UINT32_MAX) continue;
            size_t at = (size_t)y * grid->width + x;
            point =
                surf_add(point, grid->normals ? follow_curve(sampler, on, point, &grid->normals[at])
                                              : sampler->offset);
            low = surf_min3(low, point);
            high = surf_max3(high, point);
            settled[count++] = at;
            grid->points[at] = point;
        }
    if (count == 0) return;
    surf_vec3 nudge = {NUDGE, NUDGE, NUDGE};
    surf_map_solid solid;
    surf_map_solid_within(&solid, sampler->map, sampler->face->model, surf_sub(low, nudge),
                          surf_add(high, nudge));
    for (size_t i = 0; i < count; i++)
        grid->usable[settled[i]] = nudge_from_solid(&solid, &grid->points[settled[i]]);
}

bool surf_map_sample_face(const surf_map *map, uint32_t face, bool smoothly, surf_arena *arena,
                          surf_map_grid *out) {
    face_sampler sampler = {
        .map = map, .number = face, .face = &map->level->faces[face], .grid = out};
    sampler.offset = surf_along(map->level->models[sampler.face->model].origin,
                                map->faces[face].normal, SURF_MAP_LIFT);
    out->width = sampler.face->light.size[0] * out->fineness + 2 * out->margin;
    out->height = sampler.face->light.size[1] * out->fineness + 2 * out->margin;
    size_t count = (size_t)out->width * out->height;
    out->points = SURF_NEW(arena, surf_vec3, count);
    out->normals = smoothly ? SURF_NEW(arena, surf_vec3, count) : NULL;
    out->usable = SURF_NEW(arena, bool, count);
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
