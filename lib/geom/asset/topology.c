#include "geom/asset/topology.h"

#include "base/hash.h"

#include <stdlib.h>
#include <string.h>

static uint32_t word_at(const uint8_t *row, size_t offset) {
    uint32_t word;
    memcpy(&word, row + offset, sizeof word);
    return word == 0x80000000U ? 0 : word;
}

static uint32_t hash_row(const uint8_t *row, size_t size) {
    uint32_t hash = 0;
    for (size_t at = 0; at < size; at += 4) hash = surf_mix(hash + word_at(row, at) + 0x9e3779b9U);
    return hash;
}

static bool same_row(const uint8_t *a, const uint8_t *b, size_t size) {
    for (size_t at = 0; at < size; at += 4)
        if (word_at(a, at) != word_at(b, at)) return false;
    return true;
}

surf_status surf_number_rows(const void *rows, size_t row_size, size_t count, uint32_t *number_of,
                             size_t *distinct, surf_error *err) {
    size_t slots = 16;
    while (slots < count + count / 4) slots *= 2;
    uint32_t *first_use = calloc(slots, sizeof *first_use); /* from 1 */
    if (!first_use) return surf_out_of_memory(err);
    const uint8_t *bytes = rows;
    uint32_t numbers = 0;
    for (size_t i = 0; i < count; i++) {
        const uint8_t *row = bytes + i * row_size;
        size_t slot = hash_row(row, row_size) & (slots - 1);
        while (first_use[slot] &&
               !same_row(bytes + (first_use[slot] - 1) * row_size, row, row_size))
            slot = (slot + 1) & (slots - 1);
        number_of[i] = first_use[slot] ? number_of[first_use[slot] - 1] : numbers++;
        if (!first_use[slot]) first_use[slot] = (uint32_t)i + 1;
    }
    free(first_use);
    if (distinct) *distinct = numbers;
    return SURF_OK;
}

surf_status surf_weld(const surf_vec3 *positions, size_t count, uint32_t *vertex_of,
                      size_t *vertex_count, surf_error *err) {
    return surf_number_rows(positions, sizeof *positions, count, vertex_of, vertex_count, err);
}

/* `normals` and `uvs` may be NULL. */
static surf_status weld_corners(const surf_model *model, const surf_vec3 *normals,
                                const surf_vec2 *uvs, uint32_t *vertex_of, surf_error *err) {
    size_t count = 3 * model->triangle_count;
    size_t width = sizeof(surf_vec3) + (normals ? sizeof *normals : 0) + (uvs ? sizeof *uvs : 0);
    uint8_t *rows = malloc(count * width + 1);
    if (!rows) return surf_out_of_memory(err);
    for (size_t i = 0; i < count; i++) {
        memcpy(rows + i * width, model->positions + i, sizeof(surf_vec3));
        if (normals) memcpy(rows + i * width + sizeof(surf_vec3), normals + i, sizeof *normals);
        if (uvs) memcpy(rows + (i + 1) * width - sizeof *uvs, uvs + i, sizeof *uvs);
    }
    surf_status status = surf_number_rows(rows, width, count, vertex_of, NULL, err);
    free(rows);
    return status;
}

surf_status surf_weld_shading(const surf_model *model, const surf_vec2 *uvs, uint32_t *vertex_of,
                              surf_error *err) {
    return weld_corners(model, model->normals, uvs, vertex_of, err);
}

surf_status surf_smooth_normals(const surf_model *model, const uint32_t *vertex_of,
                                size_t vertex_count, surf_vec3 *normals, surf_error *err) {
    surf_vec3 *sums = calloc(vertex_count + 1, sizeof *sums);
    if (!sums) return surf_out_of_memory(err);
    const surf_vec3 *at = model->positions;
    for (size_t t = 0; t < model->triangle_count; t++) {
        surf_vec3 normal = surf_triangle_normal(at + 3 * t);
        for (size_t i = 3 * t; i < 3 * t + 3; i++) {
            float angle = surf_corner_angle(surf_sub(at[surf_next_corner(i)], at[i]),
                                            surf_sub(at[surf_previous_corner(i)], at[i]));
            sums[vertex_of[i]] = surf_along(sums[vertex_of[i]], normal, angle);
        }
    }
    for (size_t i = 0; i < 3 * model->triangle_count; i++)
        normals[i] = surf_unit(sums[vertex_of[i]]);
    free(sums);
    return SURF_OK;
}

static surf_status pair_edges(const uint32_t *vertex_of, size_t count, uint32_t *ends,
                              uint32_t *twin_of, surf_error *err) {
    for (size_t i = 0; i < count; i++) {
        uint32_t from = vertex_of[i], to = vertex_of[surf_next_corner(i)];
        ends[2 * i] = SURF_MIN(from, to);
        ends[2 * i + 1] = SURF_MAX(from, to);
    }
    SURF_TRY(surf_number_rows(ends, 2 * sizeof *ends, count, twin_of, NULL, err));
    uint32_t *waiting = ends; /* for each edge and direction */
    memset(waiting, 0xff, 2 * count * sizeof *waiting);
    for (size_t i = 0; i < count; i++) {
        size_t own = 2 * (size_t)twin_of[i] + (vertex_of[i] < vertex_of[surf_next_corner(i)]);
        twin_of[i] = SURF_NO_TWIN;
        if (surf_uses_vertex_twice(vertex_of + i / 3 * 3)) continue;
        uint32_t twin = waiting[own ^ 1];
        if (twin == SURF_NO_TWIN) {
            if (waiting[own] == SURF_NO_TWIN) waiting[own] = (uint32_t)i;
            continue;
        }
        twin_of[i] = twin;
        twin_of[twin] = (uint32_t)i;
        waiting[own ^ 1] = SURF_NO_TWIN;
    }
    return SURF_OK;
}

surf_status surf_edge_twins(const uint32_t *vertex_of, size_t corner_count, uint32_t *twin_of,
                            surf_error *err) {
    uint32_t *ends = calloc(2 * corner_count + 1, sizeof *ends);
    if (!ends) return surf_out_of_memory(err);
    surf_status status = pair_edges(vertex_of, corner_count, ends, twin_of, err);
    free(ends);
    return status;
}

void surf_sets_init(uint32_t *sets, size_t count) {
    for (size_t i = 0; i < count; i++) sets[i] = (uint32_t)i;
}

uint32_t surf_sets_find(uint32_t *sets, uint32_t member) {
    while (sets[member] != member) {
        sets[member] = sets[sets[member]];
        member = sets[member];
    }
    return member;
}

void surf_sets_join(uint32_t *sets, uint32_t a, uint32_t b) {
    a = surf_sets_find(sets, a);
    b = surf_sets_find(sets, b);
    sets[SURF_MAX(a, b)] = SURF_MIN(a, b);
}

static surf_status find_parts(const surf_model *model, const surf_vec2 *uvs, surf_arena *scratch,
                              uint32_t *part_of, surf_error *err) {
    size_t corners = 3 * model->triangle_count;
    uint32_t *vertex_of = SURF_NEW(scratch, uint32_t, corners);
    uint32_t *sets = SURF_NEW(scratch, uint32_t, corners);
    if (scratch->failed) return surf_out_of_memory(err);
    SURF_TRY(weld_corners(model, NULL, uvs, vertex_of, err));
    surf_sets_init(sets, corners);
    for (size_t i = 0; i < corners; i++) surf_sets_join(sets, vertex_of[i], vertex_of[i / 3 * 3]);
    for (size_t t = 0; t < model->triangle_count; t++)
        vertex_of[t] = surf_sets_find(sets, vertex_of[3 * t]);
    return surf_number_rows(vertex_of, sizeof *vertex_of, model->triangle_count, part_of, NULL,
                            err);
}

surf_status surf_model_parts(const surf_model *model, const surf_vec2 *uvs, uint32_t *part_of,
                             surf_error *err) {
    surf_arena scratch = {0};
    surf_status status = find_parts(model, uvs, &scratch, part_of, err);
    surf_arena_free(&scratch);
    return status;
}
