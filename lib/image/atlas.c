#include "image/atlas.h"

#include "base/maths.h"

#include <stdlib.h>
#include <string.h>

typedef struct waiting_cell {
    uint32_t group, height, width, number;
} waiting_cell;

/* The skyline is at `y` from `x` to the next step's. The last step only marks the page's edge. */
typedef struct step {
    uint32_t x, y;
} step;

typedef struct packer {
    surf_atlas_cell *cells;
    waiting_cell *waiting;
    size_t waiting_count;
    uint32_t *placed; /* where the next cell's number goes */
    step *steps;
    size_t step_count;
    uint32_t width, height;
    bool squarish;
} packer;

static int compare_cells(const void *left, const void *right) {
    const waiting_cell *a = left, *b = right;
    if (a->group != b->group) return a->group < b->group ? -1 : 1;
    if (a->height != b->height) return a->height > b->height ? -1 : 1;
    if (a->width != b->width) return a->width > b->width ? -1 : 1;
    return (a->number > b->number) - (a->number < b->number);
}

/* Raises the skyline over a cell that starts at step `first`. */
static void raise_skyline(packer *pack, size_t first, uint32_t right, uint32_t top) {
    step *steps = pack->steps, added[2];
    size_t after = first + 1, added_count = 0;
    while (steps[after].x < right) after++;
    if (first == 0 || steps[first - 1].y != top) added[added_count++] = (step){steps[first].x, top};
    if (steps[after].x > right)
        added[added_count++] = (step){right, steps[after - 1].y};
    else if (after + 1 < pack->step_count && steps[after].y == top)
        after++;
    memmove(steps + first + added_count, steps + after, (pack->step_count - after) * sizeof *steps);
    memcpy(steps + first, added, added_count * sizeof *steps);
    pack->step_count = pack->step_count - (after - first) + added_count;
}

static bool place_cell(packer *pack, surf_atlas_cell *cell) {
    const step *steps = pack->steps;
    uint32_t edge = steps[pack->step_count - 1].x, best_y = pack->height - cell->height + 1;
    size_t best = SIZE_MAX;
    for (size_t i = 0; steps[i].x + cell->width <= edge; i++) {
        uint32_t y = 0;
        for (size_t k = i; steps[k].x < steps[i].x + cell->width && y < best_y; k++)
            y = SURF_MAX(y, steps[k].y);
        if (y >= best_y) continue;
        best_y = y;
        best = i;
    }
    if (best == SIZE_MAX) return false;
    cell->x = steps[best].x;
    cell->y = best_y;
    raise_skyline(pack, best, cell->x + cell->width, cell->y + cell->height);
    return true;
}

static bool is_oversized(const packer *pack, waiting_cell cell) {
    return cell.width > pack->width || cell.height > pack->height;
}

static uint32_t next_page_width(const packer *pack) {
    if (!pack->squarish) return pack->width;
    uint64_t area = 0, widest = 0, width = 1;
    for (size_t i = 0; i < pack->waiting_count; i++) {
        waiting_cell cell = pack->waiting[i];
        if (cell.group != pack->waiting[0].group || is_oversized(pack, cell)) continue;
        area += (uint64_t)cell.width * cell.height;
        widest = SURF_MAX(widest, cell.width);
    }
    area += area / 4;
    while (width < widest || width * SURF_MIN(2 * width, pack->height) < area) width *= 2;
    return (uint32_t)SURF_MIN(width, pack->width);
}

static void add_to_page(packer *pack, surf_atlas *atlas, uint32_t number) {
    surf_atlas_page *page = &atlas->pages[atlas->page_count];
    surf_atlas_cell *cell = &pack->cells[number];
    cell->page = (uint32_t)atlas->page_count;
    page->width = SURF_MAX(page->width, cell->x + cell->width);
    page->height = SURF_MAX(page->height, cell->y + cell->height);
    page->cell_count++;
    *pack->placed++ = number;
}

static void fill_page(packer *pack, surf_atlas *atlas) {
    pack->steps[0] = (step){0, 0};
    pack->steps[1] = (step){next_page_width(pack), 0};
    pack->step_count = 2;
    uint32_t group = pack->waiting[0].group;
    waiting_cell failed = {.width = UINT32_MAX};
    size_t kept = 0;
    for (size_t i = 0; i < pack->waiting_count; i++) {
        waiting_cell cell = pack->waiting[i];
        bool hopeless = cell.group != group || is_oversized(pack, cell) ||
                        (cell.width >= failed.width && cell.height >= failed.height);
        if (!hopeless && place_cell(pack, &pack->cells[cell.number])) {
            add_to_page(pack, atlas, cell.number);
            continue;
        }
        if (!hopeless) failed = cell;
        pack->waiting[kept++] = cell;
    }
    pack->waiting_count = kept;
}

static void fill_pages(packer *pack, surf_atlas *atlas) {
    for (; pack->waiting_count; atlas->page_count++) {
        atlas->pages[atlas->page_count].cells = pack->placed;
        if (!is_oversized(pack, pack->waiting[0])) {
            fill_page(pack, atlas);
            continue;
        }
        uint32_t number = pack->waiting++->number;
        pack->waiting_count--;
        pack->cells[number].x = pack->cells[number].y = 0;
        add_to_page(pack, atlas, number);
    }
}

surf_status surf_atlas_pack(surf_atlas_cell *cells, size_t count, uint32_t width, uint32_t height,
                            bool squarish, surf_arena *arena, surf_atlas *out, surf_error *err) {
    surf_arena scratch = {0};
    packer pack = {.cells = cells, .width = width, .height = height, .squarish = squarish};
    pack.waiting = SURF_NEW(&scratch, waiting_cell, count);
    pack.steps = SURF_NEW(&scratch, step, (size_t)width + 2);
    pack.placed = SURF_NEW(arena, uint32_t, count);
    *out = (surf_atlas){.pages = SURF_NEW(arena, surf_atlas_page, count)};
    bool ready = pack.waiting && pack.steps && pack.placed && out->pages;
    if (ready) {
        for (uint32_t i = 0; i < count; i++)
            pack.waiting[i] = (waiting_cell){cells[i].group, cells[i].height, cells[i].width, i};
        pack.waiting_count = count;
        qsort(pack.waiting, count, sizeof *pack.waiting, compare_cells);
        fill_pages(&pack, out);
    }
    surf_arena_free(&scratch);
    return ready ? SURF_OK : surf_out_of_memory(err);
}

static void repeat_texel(uint8_t *to, const uint8_t *texel, size_t size, size_t count) {
    if (size == 4)
        for (size_t i = 0; i < count; i++) memcpy(to + 4 * i, texel, 4);
    else
        for (size_t i = 0; i < count; i++) memcpy(to + size * i, texel, size);
}

void surf_atlas_paste(surf_image *page, uint32_t x, uint32_t y, uint32_t width, uint32_t height,
                      uint32_t padding, const surf_image *picture) {
    size_t size = surf_format_size(page->format), length = picture->row_size;
    for (uint32_t row = 0; row < height; row++) {
        uint32_t source = SURF_CLAMP(row, padding, padding + picture->height - 1) - padding;
        const uint8_t *from = surf_image_row(picture, source);
        uint8_t *to = (uint8_t *)surf_image_row(page, y + row) + x * size;
        repeat_texel(to, from, size, padding);
        memcpy(to + padding * size, from, length);
        repeat_texel(to + padding * size + length, from + length - size, size,
                     width - padding - picture->width);
    }
}
