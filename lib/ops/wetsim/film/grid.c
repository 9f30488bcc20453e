#include "ops/wetsim/film/grid.h"

#include "base/hash.h"
#include "base/noise.h"
#include "ops/wetsim/film/cut.h"

#include <stdlib.h>

#define STREAK_LENGTH 9 /* in widths */

void surf_film_grid_free(film_grid *grid) {
    surf_arena_free(&grid->arena);
    free(grid->bricks);
    free(grid->triangles.items);
}

void *surf_film_alloc(film_grid *grid, size_t count, size_t size) {
    if (grid->status != SURF_OK) return NULL;
    grid->bytes += (uint64_t)count * size;
    if (grid->bytes > FILM_MAX_BYTES) {
        grid->status = SURF_E_LIMIT;
        return NULL;
    }
    void *memory = surf_arena_alloc(&grid->arena, count, size);
    if (!memory) grid->status = SURF_E_MEMORY;
    return memory;
}

void surf_film_list(film_grid *grid, film_cells *list, film_cell *cell) {
    if (!SURF_PUSH(*list, cell)) grid->status = SURF_E_MEMORY;
}

/* Where the brick is in the table, or else where it belongs. */
static film_brick **table_entry(const film_grid *grid, int32_t x, int32_t y, int32_t z) {
    uint32_t hash = surf_mix((uint32_t)x + (uint32_t)y * 4099U + (uint32_t)z * 16801793U);
    for (size_t i = hash;; i++) {
        film_brick **entry = &grid->bricks[i & (grid->brick_capacity - 1)];
        const film_brick *brick = *entry;
        if (!brick || (brick->place[0] == x && brick->place[1] == y && brick->place[2] == z))
            return entry;
    }
}

static bool grow_table(film_grid *grid) {
    film_brick **old = grid->bricks;
    size_t old_capacity = grid->brick_capacity, capacity = old_capacity ? old_capacity * 2 : 256;
    film_brick **bricks = calloc(capacity, sizeof(film_brick *));
    if (!bricks) return false;
    grid->bricks = bricks;
    grid->brick_capacity = capacity;
    for (size_t i = 0; i < old_capacity; i++)
        if (old[i])
            *table_entry(grid, old[i]->place[0], old[i]->place[1], old[i]->place[2]) = old[i];
    free(old);
    return true;
}

const film_brick *surf_film_find_brick(const film_grid *grid, int32_t x, int32_t y, int32_t z) {
    return grid->brick_count ? *table_entry(grid, x, y, z) : NULL;
}

const film_brick *surf_film_brick(film_grid *grid, int32_t x, int32_t y, int32_t z) {
    const film_brick *found = surf_film_find_brick(grid, x, y, z);
    if (found) return found;
    if (grid->brick_count * 4 >= grid->brick_capacity && !grow_table(grid))
        grid->status = SURF_E_MEMORY;
    film_brick *brick = surf_film_alloc(grid, 1, sizeof *brick);
    if (!brick) return NULL;
    *brick = (film_brick){.place = {(uint16_t)x, (uint16_t)y, (uint16_t)z}};
    surf_film_cut(grid, brick);
    grid->cell_count += brick->count;
    if (grid->cell_count > FILM_MAX_CELLS) grid->status = SURF_E_LIMIT;
    if (grid->status != SURF_OK) return NULL;
    *table_entry(grid, x, y, z) = brick;
    grid->brick_count++;
    return brick;
}

bool surf_film_admit(const film_grid *grid, int32_t place[3]) {
    for (int axis = 0; axis < 3; axis++) {
        if (place[axis] >= 0 && place[axis] < grid->span[axis]) continue;
        if (!grid->wrap || axis == 2) return false;
        place[axis] = surf_wrap(place[axis], grid->span[axis]);
    }
    return true;
}

static film_cell *make_cell(film_grid *grid, int32_t place[3]) {
    if (!surf_film_admit(grid, place)) return NULL;
    return film_brick_cell(
        surf_film_brick(grid, place[0] / FILM_BRICK, place[1] / FILM_BRICK, place[2] / FILM_BRICK),
        place);
}

film_cell *surf_film_cell_at(film_grid *grid, surf_vec3 position) {
    return make_cell(grid, (int32_t[]){surf_floor_to_int(position.x), surf_floor_to_int(position.y),
                                       surf_floor_to_int(position.z)});
}

const film_cell *surf_film_look_up(film_finder *finder, int32_t x, int32_t y, int32_t z) {
    const film_grid *grid = finder->grid;
    int32_t place[3] = {x, y, z}, *known = finder->brick_place;
    if (!surf_film_admit(grid, place)) return NULL;
    x = place[0] / FILM_BRICK;
    y = place[1] / FILM_BRICK;
    z = place[2] / FILM_BRICK;
    if (!finder->has_brick || known[0] != x || known[1] != y || known[2] != z) {
        finder->brick = surf_film_find_brick(grid, x, y, z);
        finder->has_brick = true;
        known[0] = x;
        known[1] = y;
        known[2] = z;
    }
    return film_brick_cell(finder->brick, place);
}

const film_cell *surf_film_find_cell(film_finder *finder, surf_vec3 position, bool *astray) {
    int32_t x = surf_floor_to_int(position.x), y = surf_floor_to_int(position.y);
    int32_t z = surf_floor_to_int(position.z);
    const film_cell *cell = surf_film_look_up(finder, x, y, z);
    *astray = !cell && finder->brick;
    /* Rounding, or a sample past its triangle's edge, can leave a point just off the surface. */
    for (int side = 0; side < FILM_SIDES && *astray; side++) {
        int32_t step = side % 2 ? 1 : -1;
        cell = surf_film_look_up(finder, x + step * (side / 2 == 0), y + step * (side / 2 == 1),
                                 z + step * (side / 2 == 2));
        *astray = !cell;
    }
    return cell;
}

void surf_film_link(film_grid *grid, film_cell *cell) {
    if (cell->linked) return;
    cell->linked = true;
    for (int side = 0; side < FILM_SIDES; side++) {
        int32_t place[3] = {cell->place[0], cell->place[1], cell->place[2]};
        place[side / 2] += side % 2 ? 1 : -1;
        if (cell->gate[side]) cell->next[side] = make_cell(grid, place);
    }
}

void surf_film_patch(film_grid *grid, film_cell *from, film_point at, int32_t radius,
                     film_cells *patch) {
    uint64_t visit = ++grid->visits;
    patch->count = 0;
    from->visit = visit;
    surf_film_list(grid, patch, from);
    for (size_t i = 0; i < patch->count; i++) {
        film_cell *cell = patch->items[i];
        surf_film_link(grid, cell);
        for (int side = 0; side < FILM_SIDES; side++) {
            film_cell *next = cell->next[side];
            if (!next || next->visit == visit) continue;
            next->visit = visit;
            film_point way = film_offset(grid, at, next->centre);
            if (film_dot(way, way) <= (int64_t)radius * radius) surf_film_list(grid, patch, next);
        }
    }
    film_spend(grid, 2 * patch->count);
}

typedef struct search {
    film_grid *grid;
    surf_vec3 centre;
    float radius;
    void (*visit)(void *user, const int32_t place[3]);
    void *user;
} search;

/* Searches a block that is `side` bricks wide. */
static void search_block(const search *s, const int32_t place[3], int32_t side) {
    float half = (float)(side * FILM_BRICK) / 2, middle[3], gap = 0;
    for (int axis = 0; axis < 3; axis++) {
        if (place[axis] * FILM_BRICK >= s->grid->span[axis]) return;
        middle[axis] = (float)(place[axis] * FILM_BRICK) + half;
        float outside = fabsf(surf_axis(s->centre, axis) - middle[axis]) - half;
        if (outside > 0) gap += outside * outside;
    }
    if (gap > s->radius * s->radius || s->grid->status != SURF_OK) return;
    film_spend(s->grid, 8);
    if (!surf_film_has_surface(s->grid, surf_vec3_from(middle), half)) return;
    if (side == 1) {
        s->visit(s->user, place);
        return;
    }
    side /= 2;
    for (int32_t i = 0; i < 8; i++) {
        int32_t part[3] = {place[0] + (i & 1) * side, place[1] + (i >> 1 & 1) * side,
                           place[2] + (i >> 2) * side};
        search_block(s, part, side);
    }
}

void surf_film_near(film_grid *grid, surf_vec3 centre, float radius,
                    void (*visit)(void *user, const int32_t place[3]), void *user) {
    search_block(&(search){grid, centre, radius, visit, user}, (int32_t[3]){0},
                 FILM_MAX_SPAN / FILM_BRICK);
}

void surf_film_tilt(film_grid *grid, film_point gravity) {
    grid->gravity = gravity;
    for (size_t i = 0; i < grid->brick_capacity; i++)
        if (grid->bricks[i] && grid->bricks[i]->count) surf_film_cut(grid, grid->bricks[i]);
}

static int32_t centred(uint16_t noise) {
    return noise / (32768 / FILM_ONE) - FILM_ONE;
}

/* A whole number of waves fits each way. */
static int32_t tiling_noise(const film_grid *grid, uint32_t seed, film_point at, int32_t across,
                            int32_t down) {
    int32_t width = grid->span[0] * FILM_ONE, height = grid->span[1] * FILM_ONE;
    int32_t columns = SURF_MAX(width / across, 1), rows = SURF_MAX(height / down, 1);
    return centred(surf_noise2(seed, (int64_t)at.x * columns * SURF_NOISE_CELL / width,
                               (int64_t)at.y * rows * SURF_NOISE_CELL / height, (uint32_t)columns,
                               (uint32_t)rows));
}

int32_t surf_film_noise(const film_grid *grid, uint32_t seed, film_point at, int32_t wavelength) {
    if (grid->wrap) return tiling_noise(grid, seed, at, wavelength, wavelength);
    /* Turned, so that the noise's own lattice lines up with neither the picture nor the runs. */
    int64_t step = SURF_NOISE_CELL * FILM_ONE / 5 / wavelength;
    int64_t x = (4 * at.x + 3 * at.y) * step / FILM_ONE,
            y = (4 * at.y - 3 * at.x) * step / FILM_ONE;
    if (!grid->model) return centred(surf_noise2(seed, x, y, 0, 0));
    return centred(surf_noise3(seed, x, y, 5 * step * at.z / FILM_ONE));
}

int32_t surf_film_streaks(const film_grid *grid, uint32_t seed, film_point at, film_point down,
                          int32_t wavelength) {
    if (!grid->wrap) {
        int64_t fallen = film_dot(at, down) / FILM_ONE;
        at = film_along(at, down, fallen / STREAK_LENGTH - fallen);
        return surf_film_noise(grid, seed, at, wavelength);
    }
    int32_t across = abs(down.x) > abs(down.y) ? STREAK_LENGTH : 1;
    int32_t along = abs(down.y) > abs(down.x) ? STREAK_LENGTH : 1;
    return tiling_noise(grid, seed, at, wavelength * across, wavelength * along);
}
