#include "support/support.h"

/* 20 x 10, with three texels off by 2 and one by 40. */
static void write_pair(void) {
    surf_image *image = test_image(20, 10, SURF_GREY8);
    test_write_png("a.png", image);
    memcpy((uint8_t *)surf_image_row(image, 4) + 5, "\2\2\x28\2", 4);
    test_write_png("b.png", image);
}

Test(diff_command, says_how_many_texels_differ_where_and_by_how_much) {
    write_pair();
    cr_expect_str_eq(test_shell_ok("surftool diff a.png a.png").out, "0 of 200 texels differ\n");
    test_run run = test_shell("surftool diff a.png b.png -o new/d.png");
    cr_expect_eq(run.status, 1);
    cr_expect_str_eq(run.out, "4 of 200 texels differ (2%), from (5, 4) to (8, 4), by 11.5 on "
                              "average; the largest step is 40 of 255, at (7, 4)\n");
    cr_expect_arr_eq((uint8_t *)surf_image_row(test_read_png("new/d.png"), 4) + 28, "\xff\0\0\xff",
                     4);
}

Test(diff_command, each_tolerance_holds_up_to_its_bound) {
    static const struct {
        const char *flags;
        int status;
    } cases[] = {{"--tolerance 40", 0},
                 {"--tolerance 39.9", 1},
                 {"--max-texels 4", 0},
                 {"--max-texels 3", 1},
                 {"--max-percent 2", 0},
                 {"--max-percent 1.9", 1},
                 {"--tolerance 2 --max-texels 1", 0},
                 {"--tolerance 1 --max-texels 1", 1}};
    write_pair();
    for (size_t i = 0; i < SURF_COUNT(cases); i++) {
        test_run run = test_shell("surftool diff a.png b.png -q %s", cases[i].flags);
        cr_expect(run.status == cases[i].status && !*run.out, "%s: %d", cases[i].flags, run.status);
    }
}

Test(diff_command, two_sizes_differ_whatever_is_tolerated) {
    write_pair();
    test_write_png("c.png", test_image(10, 20, SURF_GREY8));
    test_run run = test_shell("surftool diff a.png c.png --max-percent 100");
    cr_expect(run.status == 1 && strstr(run.out, "20 x 10 and 10 x 20"), "%s", run.out);
}

Test(diff_command, refuses_what_it_cannot_compare_or_should_not_write) {
    write_pair();
    test_write_text("text.png", "no picture");
    test_shell_refuses("text.png", "surftool diff a.png text.png");
    test_shell_refuses("gone.png", "surftool diff gone.png a.png");
    test_shell_refuses("two pictures", "surftool diff a.png");
    test_shell_refuses("replace", "surftool diff a.png b.png -o ./b.png");
    test_shell_refuses(".png", "surftool diff a.png b.png -o folder");
}
