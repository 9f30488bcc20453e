/* Fields: kept on cells, and read between them with a quadratic B-spline. */
#include "base/vec4.h"
#include "ops/wetsim/photo/region.h"
#include "ops/wetsim/photo/shade.h"

#include <stdlib.h>
#include <string.h>

#define MARGIN 4 /* steps beyond the cells that matter, for the spline and for damp rims */

static uint64_t bytes_of(const photo_field *field) {
    return (uint64_t)field->count * (field->width * sizeof(float) + 32);
}

void surf_field_free(photo_field *field) {
    for (size_t i = 0; i < field->count; i++) {
        photo_entry **link = &field->cells[i]->entries;
        while (*link != &field->entries[i]) link = &(*link)->next;
        *link = field->entries[i].next;
    }
    free(field->cells);
    free(field->values);
    free(field->entries);
    *field = (photo_field){.body = field->body};
}

/* In the order of their bodies, whatever the order in which they were made. */
static void enter(photo_field *field, film_cell *cell) {
    photo_entry **link = &cell->entries, *entry = &field->entries[field->count];
    while (*link && (*link)->field->body->number < field->body->number) link = &(*link)->next;
    *entry = (photo_entry){field, photo_field_values(field, field->count), *link};
    *link = entry;
    field->cells[field->count++] = cell;
}

void surf_field_make(photo_field *field, photo_region *r, const float *const *arrays,
                     size_t columns, float *rank, float highest) {
    r->grid->bytes -= bytes_of(field);
    surf_field_free(field);
    if (rank) surf_region_dilate(r, rank, r->grid->model ? MARGIN + 2 : MARGIN, -1);
    size_t count = 1;
    for (uint32_t i = 0; i < r->count; i++) count += !rank || rank[i] <= highest;
    field->width = (columns + 3) / 4 * 4;
    field->cells = calloc(count, sizeof(film_cell *));
    field->values = calloc(count, field->width * sizeof(float));
    field->entries = calloc(count, sizeof(photo_entry));
    if (!field->cells || !field->values || !field->entries) r->grid->status = SURF_E_MEMORY;
    for (uint32_t i = 0; i < r->count && r->grid->status == SURF_OK; i++) {
        if (rank && !(rank[i] <= highest)) continue;
        for (size_t k = 0; k < columns; k++)
            field->values[field->count * field->width + k] = arrays[k][i];
        enter(field, r->cells.items[i]);
    }
    r->grid->bytes += bytes_of(field);
    if (r->grid->bytes > FILM_MAX_BYTES && r->grid->status == SURF_OK)
        r->grid->status = SURF_E_LIMIT;
}

void surf_field_aim(photo_lens *lens, film_finder *finder, const film_cell *cell,
                    surf_vec3 position) {
    bool flat = !finder->grid->model;
    if (lens->cell != cell) {
        lens->cell = cell;
        lens->count = 0;
        for (int32_t i = flat ? 9 : 0; i < (flat ? 18 : 27); i++) {
            const film_cell *near =
                surf_film_look_up(finder, cell->place[0] + i % 3 - 1,
                                  cell->place[1] + i / 3 % 3 - 1, cell->place[2] + i / 9 - 1);
            if (!near || !near->entries) continue;
            lens->near[lens->count++] =
                (photo_tap){near->entries,
                            photo_cell_area(near),
                            0,
                            {(uint8_t)(i % 3), (uint8_t)(i / 3 % 3), (uint8_t)(i / 9)}};
        }
    }
    float weights[3][3];
    for (int axis = 0; axis < 3; axis++)
        photo_spline(surf_saturate(surf_axis(position, axis) - (float)cell->place[axis]),
                     weights[axis]);
    for (int i = 0; i < lens->count; i++) {
        photo_tap *tap = &lens->near[i];
        tap->weight =
            (weights[0][tap->knot[0]] * weights[1][tap->knot[1]] * weights[2][tap->knot[2]] +
             1e-9F) *
            tap->area;
    }
}

void surf_field_read(const photo_lens *lens, const photo_field *field,
                     float values[PHOTO_MOST_VALUES]) {
    surf_vec4 sums[PHOTO_MOST_VALUES / 4] = {0};
    float total = 0;
    for (int i = 0; i < lens->count; i++) {
        const photo_entry *entry = lens->near[i].entries;
        while (entry && entry->field != field) entry = entry->next;
        if (!entry) continue;
        total += lens->near[i].weight;
        for (size_t k = 0; k < field->width / 4; k++) {
            surf_vec4 four;
            memcpy(&four, entry->values + 4 * k, sizeof four);
            sums[k] += four * lens->near[i].weight;
        }
    }
    for (size_t k = 0; k < SURF_COUNT(sums); k++) sums[k] *= 1 / total;
    memcpy(values, sums, sizeof sums);
}
