#include "ops/wetsim/film/view.h"

#include "ops/wetsim/photo/photo.h"

#include <stdlib.h>

#define BURIAL_REACH 3 /* cells around fresh liquid in which older shapes count as buried */
#define FADE 0.02F     /* the weight of a borrowed field, against its lender's */

static const film_cell *outlined_next(const film_cell *cell, int side) {
    return cell->next[side] && cell->next[side]->outlines ? cell->next[side] : NULL;
}

static void spread_burials(const film *f, const uint64_t *from, uint64_t *to) {
    for (size_t i = 0; i < f->outlined.count; i++) {
        to[i] = from ? from[i] : f->outlined.items[i]->burial;
        for (int side = 0; side < FILM_SIDES; side++) {
            const film_cell *next = outlined_next(f->outlined.items[i], side);
            if (next) to[i] = SURF_MAX(to[i], from ? from[next->slot] : next->burial);
        }
    }
}

/* Ground that stayed wet while crust nearby dried and was buried has one layer. */
static bool stayed_wet(const film_cell *cell, uint64_t burial) {
    return burial && cell->opened && !cell->burial && cell->opened <= (uint32_t)burial &&
           (cell->open || cell->closed > burial >> 32);
}

static film_fields own_fields(const film *f, const film_cell *cell, uint64_t burial) {
    float area = (float)cell->area / FILM_ONE, depth = area / FILM_CELL_DEPTH;
    film_fields to = {
        {[FILM_GROUND_WEIGHT] = area,
         [FILM_GROUND] = (float)cell->ground * depth,
         [FILM_THIRST] = f->params.values.absorbency * (float)cell->porosity / FILM_ONE * area}};
    bool fresh = cell->opened && (cell->open || cell->closed > burial >> 32);
    if (fresh) {
        to.of[FILM_WEIGHT] = area;
        to.of[FILM_WET] = (float)cell->wet * depth;
        to.of[FILM_DRIED] = (float)cell->dried * depth;
        to.of[FILM_SOAKED] = (float)cell->soaked * depth;
        to.of[FILM_AGE] = (float)cell->age * area;
    }
    if (stayed_wet(cell, burial)) to.of[FILM_BURIED_WEIGHT] = area;
    if (cell->burial || (cell->opened && !fresh)) {
        to.of[FILM_BURIED_WEIGHT] = area;
        to.of[FILM_BURIED] = (float)(cell->buried + (fresh ? 0 : cell->dried)) * depth;
        to.of[FILM_BURIED_SOAKED] = (float)cell->soaked * depth;
    }
    return to;
}

/* Cells that lack the fields from `first` to before `end` borrow them from their neighbours. */
static void lend(const film_view *view, bool *has, int first, int end) {
    const film_cells *cells = &view->film->outlined;
    for (size_t i = 0; i < cells->count; i++) has[i] = view->fields[i].of[first] > 0;
    for (size_t i = 0; i < cells->count; i++)
        for (int side = 0; side < FILM_SIDES && !has[i]; side++) {
            const film_cell *next = outlined_next(cells->items[i], side);
            if (!next || !has[next->slot]) continue;
            for (int k = first; k < end; k++)
                view->fields[i].of[k] += view->fields[next->slot].of[k] * FADE;
        }
}

static void map_blocks(film_view *view) {
    const film *f = view->film;
    view->shift = film_block_shift(&f->grid);
    if (f->photo) surf_photo_map_blocks(f->photo, view->blocks);
    for (size_t i = 0; i < f->outlined.count; i++) {
        const uint16_t *place = f->outlined.items[i]->place;
        view->blocks[(place[2] >> view->shift) * FILM_BLOCKS + (place[1] >> view->shift)] |=
            (uint64_t)1 << (place[0] >> view->shift);
    }
}

bool surf_film_is_near(const film_view *view, surf_vec3 position, surf_vec3 reach) {
    int32_t first[3], last[3];
    for (int axis = 0; axis < 3; axis++) {
        float at = surf_axis(position, axis), far = surf_axis(reach, axis) + 1,
              end = (float)view->film->grid.span[axis];
        first[axis] = (int32_t)SURF_CLAMP(at - far, 0.0F, end) >> view->shift;
        last[axis] = (int32_t)SURF_CLAMP(at + far, 0.0F, end) >> view->shift;
    }
    uint64_t row = UINT64_MAX << first[0] & UINT64_MAX >> (FILM_BLOCKS - 1 - last[0]);
    for (int32_t z = first[2]; z <= last[2]; z++)
        for (int32_t y = first[1]; y <= last[1]; y++)
            if (view->blocks[z * FILM_BLOCKS + y] & row) return true;
    return false;
}

surf_status surf_film_view_make(const film *f, film_view *view, surf_error *err) {
    size_t count = f->outlined.count;
    *view =
        (film_view){f, calloc(count + 1, sizeof(film_fields)), calloc(count + 1, sizeof(uint64_t)),
                    calloc((size_t)FILM_BLOCKS * FILM_BLOCKS, sizeof(uint64_t)), 0};
    uint64_t *scratch = calloc(count + 1, sizeof *scratch);
    if (!view->fields || !view->burials || !view->blocks || !scratch) {
        free(scratch);
        surf_film_view_free(view);
        return surf_out_of_memory(err);
    }
    map_blocks(view);
    bool buries = false;
    for (size_t i = 0; i < count && !buries; i++) buries = f->outlined.items[i]->burial;
    if (buries) spread_burials(f, NULL, view->burials);
    for (int reach = 1; buries && reach < BURIAL_REACH; reach += 2) {
        spread_burials(f, view->burials, scratch);
        spread_burials(f, scratch, view->burials);
    }
    for (size_t i = 0; i < count; i++) {
        view->fields[i] = own_fields(f, f->outlined.items[i], view->burials[i]);
        if (stayed_wet(f->outlined.items[i], view->burials[i])) view->burials[i] = 0;
    }
    for (int pass = 0; pass < 2 + (int)(f->halo * 1.5F); pass++) {
        lend(view, (bool *)scratch, FILM_WEIGHT, FILM_BURIED_WEIGHT);
        if (buries) lend(view, (bool *)scratch, FILM_BURIED_WEIGHT, FILM_GROUND_WEIGHT);
    }
    free(scratch);
    return SURF_OK;
}

void surf_film_view_free(film_view *view) {
    free(view->fields);
    free(view->burials);
    free(view->blocks);
    *view = (film_view){0};
}

static void gather(film_reader *reader, const film_cell *cell) {
    bool flat = !reader->view->film->grid.model;
    reader->cell = cell;
    for (int32_t i = flat ? 9 : 0; i < (flat ? 18 : 27); i++) {
        const film_cell *near =
            surf_film_look_up(&reader->finder, cell->place[0] + i % 3 - 1,
                              cell->place[1] + i / 3 % 3 - 1, cell->place[2] + i / 9 - 1);
        reader->around[i] = near && near->outlines ? &reader->view->fields[near->slot] : NULL;
    }
}

static void divide(film_fields *fields, int first, int end) {
    float scale = fields->of[first] > 1e-30F ? 1 / fields->of[first] : 0;
    for (int k = first + 1; k < end; k++) fields->of[k] *= scale;
}

film_fields surf_film_read_fields(film_reader *reader, const film_cell *cell, surf_vec3 position) {
    if (reader->cell != cell) gather(reader, cell);
    float weights[3][3]; /* of a quadratic B-spline */
    for (int axis = 0; axis < 3; axis++) {
        float t = surf_saturate(surf_axis(position, axis) - (float)cell->place[axis]);
        weights[axis][0] = (1 - t) * (1 - t) / 2;
        weights[axis][1] = 0.5F + t * (1 - t);
        weights[axis][2] = t * t / 2;
    }
    film_fields sum = {0};
    const film_fields *const *near = reader->around;
    for (int z = 0; z < 3; z++)
        for (int y = 0; y < 3; y++)
            for (int x = 0; x < 3; x++, near++) {
                if (!*near) continue;
                float weight = weights[0][x] * weights[1][y] * weights[2][z];
                for (size_t k = 0; k < SURF_COUNT(sum.of); k++)
                    sum.of[k] += (*near)->of[k] * weight;
            }
    divide(&sum, FILM_WEIGHT, FILM_BURIED_WEIGHT);
    divide(&sum, FILM_BURIED_WEIGHT, FILM_GROUND_WEIGHT);
    divide(&sum, FILM_GROUND_WEIGHT, FILM_FIELDS);
    return sum;
}
