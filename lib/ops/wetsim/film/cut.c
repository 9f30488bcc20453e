/* Each cell measures the piece of surface inside its cube, as a cut-cell finite volume scheme does.
 * The pull through its sides then sums to zero on any plane, however that lies in the lattice, so
 * an even film stays even and the lattice leaves no pattern in it. */
#include "ops/wetsim/film/cut.h"

#include "geom/asset/model.h"
#include "geom/ray/bvh.h"

#include <stdlib.h>
#include <string.h>

#define CUBES (FILM_BRICK * FILM_BRICK * FILM_BRICK)
#define MAX_CORNERS 12 /* six planes leave a triangle nine, and rounding may add to them */

typedef struct corner {
    float at[3]; /* from the brick's corner */
    float u, v;  /* the weights of the triangle's corners 1 and 2 */
} corner;

typedef struct polygon {
    corner corners[MAX_CORNERS];
    int count;
} polygon;

/* The surface in one cube. The vectors are sums, weighted by area. */
typedef struct piece {
    float area, largest;
    surf_vec3 centre, normal, facing;
    surf_vec2 uv; /* of its largest part, since a seam may run through it */
    float uv_width;
    uint32_t material;
    float gate[FILM_SIDES], pull[FILM_SIDES];
} piece;

typedef struct cutter {
    const film_grid *grid;
    piece *pieces;
    uint32_t triangle;
    surf_vec3 normal;
    float uv_width; /* of a cell on this triangle */
} cutter;

static float texel_red(const surf_image *map, int32_t x, int32_t y, bool wrap) {
    int32_t width = (int32_t)map->width, height = (int32_t)map->height;
    x = wrap ? surf_wrap(x, width) : SURF_CLAMP(x, 0, width - 1);
    y = wrap ? surf_wrap(y, height) : SURF_CLAMP(y, 0, height - 1);
    uint16_t rgba[4];
    surf_image_read16(map, (uint32_t)x, (uint32_t)y, 1, rgba);
    return (float)rgba[0] / 65535;
}

float surf_film_read_map(const film_grid *grid, const surf_image *map, surf_vec2 uv) {
    bool wrap = grid->wrap || grid->model;
    float x = uv.x * (float)map->width - 0.5F, y = uv.y * (float)map->height - 0.5F;
    int32_t left = surf_floor_to_int(x), top = surf_floor_to_int(y);
    float rows[2];
    for (int32_t i = 0; i < 2; i++)
        rows[i] = surf_lerp(texel_red(map, left, top + i, wrap),
                            texel_red(map, left + 1, top + i, wrap), x - floorf(x));
    return surf_lerp(rows[0], rows[1], y - floorf(y));
}

static float mean_of_map(const film_grid *grid, const surf_image *map, const piece *from) {
    static const surf_vec2 taps[] = {{-3, -1}, {1, -3}, {3, 1}, {-1, 3}};
    float sum = 0, step = from->uv_width / 8;
    for (size_t i = 0; i < SURF_COUNT(taps); i++) {
        surf_vec2 uv = {from->uv.x + taps[i].x * step, from->uv.y + taps[i].y * step};
        sum += surf_film_read_map(grid, map, uv);
    }
    return sum / 4;
}

bool surf_film_uv_axes(const film_grid *grid, uint32_t triangle, surf_vec3 axes[2]) {
    const surf_vec3 *p = &grid->model->model->positions[3 * (size_t)triangle];
    const surf_vec2 *t = &grid->model->model->uvs[0][3 * (size_t)triangle];
    surf_vec2 a = {t[1].x - t[0].x, t[1].y - t[0].y}, b = {t[2].x - t[0].x, t[2].y - t[0].y};
    float area = a.x * b.y - a.y * b.x;
    if (fabsf(area) < 1e-14F) return false;
    surf_vec3 first = surf_scale(surf_sub(p[1], p[0]), grid->per_unit / area);
    surf_vec3 second = surf_scale(surf_sub(p[2], p[0]), grid->per_unit / area);
    axes[0] = surf_along(surf_scale(first, b.y), second, -a.y);
    axes[1] = surf_along(surf_scale(second, a.x), first, -b.x);
    return surf_length(axes[0]) > 0 && surf_length(axes[1]) > 0 &&
           surf_length(axes[0]) + surf_length(axes[1]) < 1e18F;
}

static void add_corner(polygon *to, corner c) {
    if (to->count < MAX_CORNERS) to->corners[to->count++] = c;
}

static void split(const polygon *whole, int axis, float level, polygon *below, polygon *above) {
    below->count = above->count = 0;
    for (int i = 0; i < whole->count; i++) {
        corner a = whole->corners[i], b = whole->corners[(i + 1) % whole->count];
        add_corner(a.at[axis] < level ? below : above, a);
        if ((a.at[axis] < level) == (b.at[axis] < level)) continue;
        float t = (level - a.at[axis]) / (b.at[axis] - a.at[axis]);
        corner cut = {.u = surf_lerp(a.u, b.u, t), .v = surf_lerp(a.v, b.v, t)};
        for (int k = 0; k < 3; k++) cut.at[k] = k == axis ? level : surf_lerp(a.at[k], b.at[k], t);
        add_corner(below, cut);
        add_corner(above, cut);
    }
}

static void measure_sides(const cutter *c, const polygon *part, const int32_t place[3], piece *to) {
    surf_vec3 gravity = film_to_cells(c->grid->gravity);
    for (int i = 0; i < part->count; i++) {
        const float *a = part->corners[i].at, *b = part->corners[(i + 1) % part->count].at;
        for (int side = 0; side < FILM_SIDES; side++) {
            int axis = side / 2;
            float level = (float)(place[axis] + side % 2);
            if (a[axis] != level || b[axis] != level) continue;
            surf_vec3 edge = surf_sub(surf_vec3_from(b), surf_vec3_from(a));
            to->gate[side] += surf_length(edge);
            to->pull[side] += surf_dot(surf_cross(edge, c->normal), gravity);
        }
    }
}

static void measure(const cutter *c, const polygon *part, const int32_t place[3]) {
    piece *to = &c->pieces[film_cube_index(place)];
    surf_vec3 first = surf_vec3_from(part->corners[0].at), mean = {0};
    float area = 1e-9F, u = 0, v = 0, share = 1 / (float)part->count;
    for (int i = 0; i < part->count; i++) {
        surf_vec3 at = surf_vec3_from(part->corners[i].at);
        surf_vec3 next = surf_vec3_from(part->corners[(i + 1) % part->count].at);
        area += surf_length(surf_cross(surf_sub(at, first), surf_sub(next, first))) / 2;
        mean = surf_along(mean, at, share);
        u += part->corners[i].u * share;
        v += part->corners[i].v * share;
    }
    const surf_model *model = c->grid->model->model;
    size_t corners = 3 * (size_t)c->triangle;
    /* The two faces of a thin sheet must not cancel. */
    bool opposed = surf_dot(surf_unit(to->normal), c->normal) < -0.7F;
    to->normal = surf_along(to->normal, c->normal, opposed ? -area : area);
    to->facing = surf_along(to->facing, surf_blend3(&model->normals[corners], u, v), area);
    to->centre = surf_along(to->centre, mean, area);
    to->area += area;
    if (area > to->largest) {
        to->largest = area;
        to->uv = surf_blend2(&model->uvs[0][corners], u, v);
        to->uv_width = c->uv_width;
        to->material = model->material_of[c->triangle];
    }
    measure_sides(c, part, place, to);
}

/* Slices along one axis, and each slice along the next. */
static void slice(const cutter *c, const polygon *whole, int axis, int32_t place[3]) {
    polygon rests[2], part;
    split(whole, axis, 0, &part, &rests[0]);
    for (int32_t i = 0; i < FILM_BRICK && rests[i % 2].count >= 3; i++) {
        split(&rests[i % 2], axis, (float)(i + 1), &part, &rests[(i + 1) % 2]);
        if (part.count < 3) continue;
        place[axis] = i;
        if (axis == 2)
            measure(c, &part, place);
        else
            slice(c, &part, axis + 1, place);
    }
}

static void note_triangle(void *user, uint32_t triangle) {
    film_grid *grid = user;
    if (!SURF_PUSH(grid->triangles, triangle)) grid->status = SURF_E_MEMORY;
}

/* Leaves in grid->triangles those whose planes and bounds both meet the cube. */
static void find_triangles(film_grid *grid, surf_vec3 middle, float half) {
    grid->triangles.count = 0;
    surf_bvh_near(grid->model->bvh, surf_along(grid->corner, middle, 1 / grid->per_unit),
                  (half * 1.74F + 1) / grid->per_unit, note_triangle, grid);
    size_t kept = 0;
    half += 0.1F;
    for (size_t i = 0; i < grid->triangles.count; i++) {
        const surf_vec3 *from =
            &grid->model->model->positions[3 * (size_t)grid->triangles.items[i]];
        surf_vec3 p[3];
        for (int k = 0; k < 3; k++) p[k] = surf_sub(film_from_model(grid, from[k]), middle);
        surf_vec3 low = surf_min3(p[0], surf_min3(p[1], p[2])), n = surf_triangle_normal(p);
        surf_vec3 high = surf_max3(p[0], surf_max3(p[1], p[2]));
        bool meets = fabsf(surf_dot(n, p[0])) < half * (fabsf(n.x) + fabsf(n.y) + fabsf(n.z));
        for (int axis = 0; axis < 3; axis++)
            meets = meets && surf_axis(low, axis) < half && surf_axis(high, axis) > -half;
        if (meets) grid->triangles.items[kept++] = grid->triangles.items[i];
    }
    grid->triangles.count = kept;
}

bool surf_film_has_surface(film_grid *grid, surf_vec3 middle, float half) {
    if (!grid->model || half > 8 * FILM_BRICK) return true;
    find_triangles(grid, middle, half);
    return grid->triangles.count > 0;
}

static int compare_triangles(const void *a, const void *b) {
    uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

static void cut_model(film_grid *grid, surf_vec3 origin, piece *pieces) {
    float half = FILM_BRICK / 2.0F;
    find_triangles(grid, surf_add(origin, (surf_vec3){half, half, half}), half);
    /* Sums of floats need one order, whatever the tree. */
    if (grid->triangles.count)
        qsort(grid->triangles.items, grid->triangles.count, sizeof(uint32_t), compare_triangles);
    for (size_t i = 0; i < grid->triangles.count; i++) {
        cutter c = {grid, pieces, .triangle = grid->triangles.items[i]};
        surf_vec3 p[3], axes[2];
        polygon whole = {.count = 3};
        for (size_t k = 0; k < 3; k++) {
            p[k] = grid->model->model->positions[3 * (size_t)c.triangle + k];
            p[k] = surf_sub(film_from_model(grid, p[k]), origin);
            whole.corners[k] = (corner){{p[k].x, p[k].y, p[k].z}, k == 1, k == 2};
        }
        c.normal = surf_triangle_normal(p);
        if (surf_film_uv_axes(grid, c.triangle, axes))
            c.uv_width = 2 / (surf_length(axes[0]) + surf_length(axes[1]));
        slice(&c, &whole, 0, (int32_t[3]){0});
    }
}

static void cut_flat(const film_grid *grid, surf_vec3 origin, piece *pieces) {
    surf_vec3 gravity = film_to_cells(grid->gravity);
    float width = (float)grid->span[0], height = (float)grid->span[1];
    for (int32_t i = 0; i < FILM_BRICK * FILM_BRICK; i++) {
        int32_t row = i / FILM_BRICK;
        surf_vec3 centre = {(float)(i % FILM_BRICK) + 0.5F, (float)row + 0.5F, 0.5F};
        surf_vec2 uv = {(origin.x + centre.x) / width, (origin.y + centre.y) / height};
        if (uv.x > 1 || uv.y > 1) continue;
        pieces[i] = (piece){
            1,  1,         centre, {0, 0, 1},    {0, 0, 1},
            uv, 1 / width, 0,      {1, 1, 1, 1}, {-gravity.x, gravity.x, -gravity.y, gravity.y}};
    }
}

/* Many layers may crowd one cube; it counts as no more than two. */
static int16_t to_share(float value) {
    return (int16_t)roundf(SURF_CLAMP(value, -2.0F, 2.0F) * FILM_ONE);
}

static void describe(const film_grid *grid, const piece *from, surf_vec3 origin, film_cell *cell) {
    for (int side = 0; side < FILM_SIDES; side++) {
        cell->gate[side] = to_share(from->gate[side] > 0 ? from->gate[side] + 0.0005F : 0);
        cell->pull[side] = to_share(from->pull[side]);
    }
    cell->area = to_share(SURF_MAX(from->area, 0.002F));
    cell->centre = film_from_cells(surf_along(origin, from->centre, 1 / from->area));
    cell->normal = film_from_cells(surf_unit(from->normal));
    for (int axis = 0; axis < 3; axis++)
        cell->facing[axis] = to_share(surf_axis(from->facing, axis) / from->area);
    cell->material = from->material;
    cell->porosity = to_share(grid->porosity    ? mean_of_map(grid, grid->porosity, from)
                              : grid->materials ? grid->materials[from->material].porosity
                                                : grid->plain_porosity);
    if (grid->height_map)
        cell->ground =
            surf_floor_to_int(mean_of_map(grid, grid->height_map, from) * (float)grid->relief);
}

static bool make_cells(film_grid *grid, film_brick *brick, const piece *pieces, int32_t cubes) {
    uint16_t count = 0;
    for (int32_t i = 0; i < cubes; i++)
        if (pieces[i].area > 0) count++;
    if (!count) return false;
    brick->cells = surf_film_alloc(grid, count, sizeof(film_cell));
    brick->index = surf_film_alloc(grid, (size_t)cubes, sizeof(uint16_t));
    if (!brick->index) return false;
    for (int32_t i = 0; i < cubes; i++) {
        if (!(pieces[i].area > 0)) continue;
        film_cell *cell = &brick->cells[brick->count];
        brick->index[i] = ++brick->count;
        for (int32_t axis = 0, rest = i; axis < 3; axis++, rest /= FILM_BRICK)
            cell->place[axis] = (uint16_t)(brick->place[axis] * FILM_BRICK + rest % FILM_BRICK);
    }
    return true;
}

void surf_film_cut(film_grid *grid, film_brick *brick) {
    piece pieces[CUBES];
    int32_t cubes = grid->model ? CUBES : FILM_BRICK * FILM_BRICK;
    memset(pieces, 0, (size_t)cubes * sizeof *pieces);
    surf_vec3 origin = {brick->place[0], brick->place[1], brick->place[2]};
    origin = surf_scale(origin, FILM_BRICK);
    if (grid->model)
        cut_model(grid, origin, pieces);
    else
        cut_flat(grid, origin, pieces);
    if (grid->status != SURF_OK || (!brick->count && !make_cells(grid, brick, pieces, cubes)))
        return;
    for (int32_t i = 0; i < cubes; i++)
        if (brick->index[i]) describe(grid, &pieces[i], origin, &brick->cells[brick->index[i] - 1]);
}
