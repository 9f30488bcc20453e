/* Finding room. A mask slides along a row, and whichever of its runs is in the way sends it on
 * to the next free run that is long enough. */
#include "geom/uv/unwrap/mask.h"

#include <stdlib.h>
#include <string.h>

typedef struct surf_free_row {
    SURF_ARRAY(surf_span) runs; /* from left to right */
} free_row;

bool surf_page_clear(surf_page *page) {
    if (!page->rows) page->rows = calloc((size_t)page->height, sizeof *page->rows);
    if (!page->longest) page->longest = calloc((size_t)page->height, sizeof *page->longest);
    if (!page->rows || !page->longest) return false;
    for (int32_t y = 0; y < page->height; y++) {
        page->rows[y].runs.count = 0;
        page->longest[y] = page->width;
        if (!SURF_PUSH(page->rows[y].runs, (surf_span){0, page->width})) return false;
    }
    return true;
}

void surf_page_free(surf_page *page) {
    for (int32_t y = 0; page->rows && y < page->height; y++) free(page->rows[y].runs.items);
    free(page->rows);
    free(page->longest);
}

/* The first free run that reaches `end`. */
static size_t first_reaching(const free_row *row, int32_t end) {
    size_t low = 0, high = row->runs.count;
    while (high - low > 8) {
        size_t middle = (low + high) / 2;
        *(row->runs.items[middle].end < end ? &low : &high) = middle;
    }
    while (low < high && row->runs.items[low].end < end) low++;
    return low;
}

/* The least x from `from` on at which `length` texels are free; INT32_MAX if there is none. */
static int32_t next_room(const free_row *row, int32_t from, int32_t length) {
    for (size_t i = first_reaching(row, from + length); i < row->runs.count; i++) {
        surf_span run = row->runs.items[i];
        if (run.end - run.begin >= length) return SURF_MAX(run.begin, from);
    }
    return INT32_MAX;
}

/* A step that visits every run once, and far-apart ones first, since neighbours tell the same. */
static size_t stride_for(size_t count) {
    for (size_t stride = count * 38 / 100 + 1;; stride++) {
        size_t a = count, b = stride;
        while (b) {
            size_t rest = a % b;
            a = b;
            b = rest;
        }
        if (a == 1) return stride;
    }
}

/* The least x at which the mask fits with its top in row y, or -1. `*blocker` is the run to
 * try first, and becomes the one that was last in the way. */
static int32_t slide(surf_page *page, const surf_chart_mask *mask, int32_t y, size_t stride,
                     size_t *blocker) {
    size_t count = mask->runs.count, at = *blocker;
    int32_t x = 0, last = page->width - mask->width;
    for (size_t fitted = 0; fitted < count; fitted++) {
        surf_texel_run run = mask->runs.items[at];
        page->effort++;
        int32_t room = page->longest[y + run.row] < run.length
                           ? INT32_MAX
                           : next_room(&page->rows[y + run.row], x + run.begin, run.length);
        if (room - run.begin > x) {
            x = room - run.begin;
            *blocker = at;
            if (x > last) return -1;
            fitted = 0;
        }
        at += stride;
        if (at >= count) at -= count;
    }
    return x;
}

bool surf_page_find(surf_page *page, const surf_chart_mask *mask, surf_span rows, int32_t *x,
                    int32_t *y) {
    if (!mask->runs.count) return false;
    surf_texel_run widest = mask->runs.items[mask->widest];
    size_t stride = stride_for(mask->runs.count), blocker = mask->widest;
    rows = surf_span_meet(rows, (surf_span){0, page->height - mask->height + 1});
    for (int32_t top = rows.begin; top < rows.end; top++) {
        if (page->longest[top + widest.row] < widest.length) continue;
        int32_t left = slide(page, mask, top, stride, &blocker);
        if (left < 0) continue;
        *x = left;
        *y = top;
        return true;
    }
    return false;
}

static bool claim_run(surf_page *page, int32_t y, surf_span taken) {
    free_row *row = &page->rows[y];
    if (!SURF_PUSH(row->runs, taken)) return false; /* room for one more */
    size_t count = --row->runs.count, at = first_reaching(row, taken.end), kept = 0;
    surf_span *runs = row->runs.items, was = runs[at], rest[2];
    if (taken.begin > was.begin) rest[kept++] = (surf_span){was.begin, taken.begin};
    if (was.end > taken.end) rest[kept++] = (surf_span){taken.end, was.end};
    memmove(runs + at + kept, runs + at + 1, (count - at - 1) * sizeof *runs);
    memcpy(runs + at, rest, kept * sizeof *runs);
    row->runs.count = count - 1 + kept;
    if (was.end - was.begin < page->longest[y]) return true;
    page->longest[y] = 0;
    for (size_t i = 0; i < row->runs.count; i++)
        page->longest[y] = SURF_MAX(page->longest[y], runs[i].end - runs[i].begin);
    return true;
}

bool surf_page_claim(surf_page *page, const surf_chart_mask *mask, int32_t x, int32_t y) {
    for (size_t i = 0; i < mask->runs.count; i++) {
        surf_texel_run run = mask->runs.items[i];
        if (!claim_run(page, y + run.row, (surf_span){x + run.begin, x + run.begin + run.length}))
            return false;
    }
    page->effort += mask->runs.count;
    return true;
}
