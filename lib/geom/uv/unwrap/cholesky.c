/* Unknowns are ordered by nested dissection (George 1973), with straight cuts. The factor is found
 * row by row, and the elimination tree tells which entries a row has (Liu 1990). */
#include "geom/uv/unwrap/cholesky.h"

#include "geom/uv/unwrap/order.h"

#include <string.h>

enum { LEAF = 8, MAX_DEPTH = 40, MAX_FILL = 160 /* entries for each unknown */ };
#define NONE UINT32_MAX

typedef struct solver {
    const surf_sparse *matrix;
    surf_groups at;  /* for each unknown, the places in `ends` that name it */
    uint32_t *order; /* the unknown of each rank */
    uint32_t *mark, *parent, *filled, *path;
    uint32_t stamp;
    double *row;
} solver;

static bool touches(const solver *s, uint32_t unknown, uint32_t stamp) {
    for (uint32_t i = s->at.first[unknown]; i < s->at.first[unknown + 1]; i++)
        if (s->mark[s->matrix->ends[s->at.members[i] ^ 1]] == stamp) return true;
    return false;
}

static void swap(uint32_t *a, uint32_t *b) {
    uint32_t held = *a;
    *a = *b;
    *b = held;
}

/* Moves those before the mean, along the wider axis, to the front, and returns how many. */
static size_t halve(const solver *s, uint32_t *items, size_t count) {
    const surf_point *places = s->matrix->places;
    surf_point mean = {0, 0}, spread = {0, 0};
    for (size_t i = 0; i < count; i++) mean = surf_add2(mean, places[items[i]]);
    mean = surf_scale2(mean, 1 / (double)count);
    for (size_t i = 0; i < count; i++) {
        surf_point off = surf_sub2(places[items[i]], mean);
        spread = surf_add2(spread, (surf_point){fabs(off.x), fabs(off.y)});
    }
    size_t front = 0;
    for (size_t i = 0; i < count; i++)
        if (spread.x > spread.y ? places[items[i]].x < mean.x : places[items[i]].y < mean.y)
            swap(&items[front++], &items[i]);
    return front;
}

/* Moves those that touch the other half to the end, and returns how many are left. */
static size_t set_apart(const solver *s, uint32_t *items, size_t count, uint32_t other) {
    for (size_t i = count; i-- > 0;)
        if (touches(s, items[i], other)) swap(&items[i], &items[--count]);
    return count;
}

/* Each half comes before the separator, which is the shorter of their two rims. */
static void dissect(solver *s, uint32_t *items, size_t count, int depth) {
    size_t front = count > LEAF && depth < MAX_DEPTH ? halve(s, items, count) : 0;
    if (front == 0 || front == count) return;
    uint32_t stamp = s->stamp += 2;
    for (size_t i = 0; i < count; i++) s->mark[items[i]] = stamp + (i >= front);
    size_t back = count - front, inner_front = set_apart(s, items, front, stamp + 1);
    size_t inner_back = set_apart(s, items + front, back, stamp), rim = front - inner_front;
    if (rim < back - inner_back) {
        for (size_t i = 0; i < rim; i++) swap(&items[inner_front + i], &items[count - 1 - i]);
        front = inner_front;
    } else {
        back = inner_back;
    }
    dissect(s, items, front, depth + 1);
    dissect(s, items + front, back, depth + 1);
}

/* Finds the elimination tree, and where each column starts. */
static bool plan(solver *s, surf_cholesky *f) {
    size_t total = 0;
    for (uint32_t k = 0; k < f->size; k++) {
        s->parent[k] = NONE;
        s->mark[k] = k;
        for (uint32_t i = s->at.first[s->order[k]]; i < s->at.first[s->order[k] + 1]; i++)
            for (uint32_t j = f->rank[s->matrix->ends[s->at.members[i] ^ 1]];
                 j < k && s->mark[j] != k; j = s->parent[j]) {
                if (s->parent[j] == NONE) s->parent[j] = k;
                s->mark[j] = k;
                f->first[j + 1]++;
                total++;
            }
        if (total > MAX_FILL * f->size) return false;
    }
    for (size_t k = 0; k < f->size; k++) f->first[k + 1] += f->first[k];
    memcpy(s->filled, f->first, f->size * sizeof *s->filled);
    return true;
}

/* Spreads row k of the matrix out, and lists its columns in L at the end of `path`, children before
 * parents. Returns where that list starts. */
static size_t open_row(solver *s, const surf_cholesky *f, uint32_t k) {
    size_t top = f->size;
    s->mark[k] = k;
    for (uint32_t i = s->at.first[s->order[k]]; i < s->at.first[s->order[k] + 1]; i++) {
        uint32_t end = s->at.members[i], j = f->rank[s->matrix->ends[end ^ 1]];
        if (j >= k) continue;
        s->row[j] += s->matrix->values[end / 2];
        size_t climbed = 0;
        for (; s->mark[j] != k; j = s->parent[j]) {
            s->mark[j] = k;
            s->path[climbed++] = j;
        }
        while (climbed) s->path[--top] = s->path[--climbed];
    }
    return top;
}

static bool factor_row(solver *s, surf_cholesky *f, uint32_t k) {
    double pivot = s->matrix->diagonal[s->order[k]], *row = s->row;
    for (size_t at = open_row(s, f, k); at < f->size; at++) {
        uint32_t j = s->path[at], end = s->filled[j]++;
        double value = row[j];
        row[j] = 0;
        for (uint32_t i = f->first[j]; i < end; i++) row[f->rows[i]] -= f->values[i] * value;
        f->rows[end] = k;
        f->values[end] = value / f->diagonal[j];
        pivot -= f->values[end] * value;
    }
    f->diagonal[k] = pivot;
    return pivot > 0;
}

bool surf_cholesky_factor(surf_arena *arena, const surf_sparse *matrix, surf_cholesky *out) {
    size_t size = matrix->size;
    solver s = {.matrix = matrix};
    *out = (surf_cholesky){.size = size};
    s.at = surf_group_by(arena, matrix->ends, 2 * matrix->entry_count, size);
    uint32_t **lists[] = {&s.order, &s.mark,    &s.parent,  &s.filled,
                          &s.path,  &out->rank, &out->first};
    for (size_t i = 0; i < SURF_COUNT(lists); i++) *lists[i] = SURF_NEW(arena, uint32_t, size + 1);
    s.row = SURF_NEW(arena, double, size);
    out->diagonal = SURF_NEW(arena, double, size);
    out->work = SURF_NEW(arena, surf_point, size);
    if (arena->failed) return false;
    for (uint32_t i = 0; i < size; i++) s.order[i] = i;
    dissect(&s, s.order, size, 0);
    for (uint32_t k = 0; k < size; k++) out->rank[s.order[k]] = k;
    if (!plan(&s, out)) return false;
    out->rows = SURF_NEW(arena, uint32_t, out->first[size]);
    out->values = SURF_NEW(arena, double, out->first[size]);
    if (arena->failed) return false;
    for (uint32_t k = 0; k < size; k++)
        if (!factor_row(&s, out, k)) return false;
    return true;
}

void surf_cholesky_solve(const surf_cholesky *factor, surf_point *sides) {
    surf_point *x = factor->work;
    const uint32_t *first = factor->first, *rows = factor->rows;
    for (size_t i = 0; i < factor->size; i++) x[factor->rank[i]] = sides[i];
    for (size_t j = 0; j < factor->size; j++) {
        surf_point known = x[j];
        for (uint32_t i = first[j]; i < first[j + 1]; i++)
            x[rows[i]] = surf_sub2(x[rows[i]], surf_scale2(known, factor->values[i]));
    }
    for (size_t j = factor->size; j-- > 0;) {
        surf_point sum = surf_scale2(x[j], 1 / factor->diagonal[j]);
        for (uint32_t i = first[j]; i < first[j + 1]; i++)
            sum = surf_sub2(sum, surf_scale2(x[rows[i]], factor->values[i]));
        x[j] = sum;
    }
    for (size_t i = 0; i < factor->size; i++) sides[i] = x[factor->rank[i]];
}
