#include "format/wad.h"

#include "support/maps.h"

Test(wad, supplies_the_textures_that_a_map_leaves_out) {
    for (int half_life = 0; half_life < 2; half_life++) {
        test_map map = test_chapel();
        if (half_life)
            test_map_to_half_life(&map, test_read(test_source("fixtures/chapel.lmp")).data,
                                  test_read(test_source("fixtures/chapel.lit")));
        const surf_level *whole = test_level(&map);
        surf_bytes bytes = test_map_extract_wad(&map);
        surf_level *level = test_level(&map);
        cr_assert(level->textures[0].missing);
        surf_wad wad;
        MUST(surf_wad_read(bytes, test_arena(), &wad, &err));
        surf_wad_supply(&wad, level);
        for (size_t i = 0; i < level->texture_count; i++) {
            const surf_level_texture *got = &level->textures[i], *expected = &whole->textures[i];
            cr_assert(!got->missing && got->width == expected->width &&
                      !got->palette == !half_life);
            cr_expect_arr_eq(got->mips[3], expected->mips[3], got->width * got->height / 64);
            if (half_life) cr_expect_arr_eq(got->palette, expected->palette, 768);
        }
        bytes.size--;
        MUST_FAIL(surf_wad_read(bytes, test_arena(), &wad, &err), "damaged");
        MUST_FAIL(surf_wad_read(test_map_bytes(&map), test_arena(), &wad, &err), "not a WAD");
    }
}

Test(wad, a_map_s_list_gives_base_names) {
    const char *list = "C:\\half life\\valve\\Halflife.WAD;; gfx/base ;d:liquids.wad;../up/";
    static const char *const expected[] = {"Halflife.WAD", "base.wad", "liquids.wad"};
    char name[SURF_WAD_NAME_SIZE];
    for (size_t i = 0; i < SURF_COUNT(expected); i++) {
        cr_assert(surf_wad_next_name(&list, name));
        cr_expect_str_eq(name, expected[i]);
    }
    cr_expect_not(surf_wad_next_name(&list, name));
}
