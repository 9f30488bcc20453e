#include "image/atlas.h"

#include "support/support.h"

/* The share of the pages that cells cover. */
static double check_packing(const surf_atlas_cell *cells, size_t count, const surf_atlas *atlas) {
    size_t listed = 0, covered = 0, total = 0, faults = 0;
    for (size_t number = 0; number < atlas->page_count; number++) {
        const surf_atlas_page *page = &atlas->pages[number];
        bool *taken = SURF_NEW(test_arena(), bool, (size_t)page->width * page->height);
        total += (size_t)page->width * page->height;
        for (size_t i = 0; i < page->cell_count; i++, listed++) {
            const surf_atlas_cell *cell = &cells[page->cells[i]];
            faults += cell->page != number || cell->group != cells[page->cells[0]].group;
            if (cell->x + cell->width > page->width || cell->y + cell->height > page->height)
                cr_assert_fail("a cell leaves page %zu", number);
            for (size_t at = 0; at < (size_t)cell->width * cell->height; at++, covered++) {
                bool *texel =
                    &taken[(cell->y + at / cell->width) * page->width + cell->x + at % cell->width];
                faults += *texel;
                *texel = true;
            }
        }
    }
    cr_expect(listed == count && faults == 0, "%zu listed, %zu faults", listed, faults);
    return (double)covered / (double)total;
}

Test(atlas, cells_never_overlap_and_pages_are_well_filled) {
    for (uint32_t seed = 1; seed <= 12; seed++) {
        surf_atlas_cell cells[600] = {0};
        uint32_t state = seed;
        for (size_t i = 0; i < SURF_COUNT(cells); i++) {
            cells[i].width = 1 + test_random(&state) % 24;
            cells[i].height = 1 + test_random(&state) % 24;
            cells[i].group = seed % 3 == 0 && i % 5 == 0;
        }
        surf_atlas atlas;
        MUST(surf_atlas_pack(cells, SURF_COUNT(cells), 100 + 9 * seed, 131, seed & 1, test_arena(),
                             &atlas, &err));
        cr_expect_gt(check_packing(cells, SURF_COUNT(cells), &atlas), 0.85, "seed %u", seed);
        for (size_t i = 0; i < atlas.page_count; i++)
            cr_expect(atlas.pages[i].width <= 100 + 9 * seed && atlas.pages[i].height <= 131);
    }
}

Test(atlas, a_cell_too_large_for_a_page_gets_its_own) {
    surf_atlas_cell cells[] = {
        {.width = 8, .height = 8}, {.width = 40, .height = 3}, {.width = 8, .height = 8}};
    surf_atlas atlas;
    MUST(surf_atlas_pack(cells, 3, 16, 16, false, test_arena(), &atlas, &err));
    cr_expect_eq(atlas.page_count, 2);
    cr_expect_eq(check_packing(cells, 3, &atlas), 1);
}

Test(atlas, pasting_repeats_the_edges_and_stays_in_the_box) {
    surf_image *page = test_image(6, 4, SURF_GREY8), *picture = test_image(2, 2, SURF_GREY8);
    memcpy(picture->pixels, "abcd", 4);
    memset(page->pixels, '.', 24);
    surf_atlas_paste(page, 1, 0, 5, 4, 1, picture);
    cr_expect_arr_eq(page->pixels, ".aabbb.aabbb.ccddd.ccddd", 24);
}
