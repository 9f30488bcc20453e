#include "support/support.h"

#include <jansson.h>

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

static void write_shot(const char *path, size_t left, size_t width) {
    surf_image *image = test_image(40, 30, SURF_GREY8);
    for (size_t y = 10; y < 20; y++) memset((uint8_t *)surf_image_row(image, y) + left, 255, width);
    test_write_png(path, image);
}

/* `moved` is off by a texel, and `ui/clock` has a mark that `mask.png` covers. */
static void write_folders(void) {
    static const char *const same[] = {"old/same.png", "new/same.png", "old/moved.png",
                                       "old/ui/clock.png"};
    for (size_t i = 0; i < SURF_COUNT(same); i++) write_shot(same[i], 5, 10);
    write_shot("new/moved.png", 6, 10);
    write_shot("new/ui/clock.png", 5, 14);
    write_shot("mask.png", 15, 4);
    test_write_text("new/notes.txt", "no picture");
}

static const char *differing(const char *flags) {
    return test_shell_ok("surftool diff old new %s | sed -n 's/png: .*//p' | xargs", flags).out;
}

Test(diff_command, folders_are_paired_by_path_under_masks_and_shifts) {
    write_folders();
    cr_expect_str_eq(differing(""), "moved. ui/clock.\n");
    cr_expect_str_eq(differing("--shift 1"), "ui/clock.\n");
    cr_expect_str_eq(differing("--ignore mask.png"), "moved.\n");
    cr_expect_str_eq(differing("--only 'ui/*' -o where"), "ui/clock.\n");
    cr_expect_str_eq(test_shell_ok("find where -type f").out, "where/ui/clock.png\n");
    test_shell_ok("mkdir -p new/masks/ui && cp mask.png new/masks/ui/clock.png && "
                  "surftool diff old new --shift 1 --ignore new/masks && rm -r new/masks");
    test_shell_ok("mv new/same.png new/other.png");
    cr_expect_str_eq(differing("--max-percent 100"), "other. same.\n");
    test_write_png("small.png", test_image(2, 2, SURF_GREY8));
    test_shell_refuses("small.png: error: the mask is 2 x 2",
                       "surftool diff old/moved.png new/moved.png --ignore small.png");
    test_shell_ok("surftool diff old new --ignore small.png | grep 'mask has another size'");
    test_shell_refuses("no picture fits", "surftool diff old new --only clock.png");
    test_shell_refuses("no folder", "surftool diff old mask.png");
}

Test(diff_command, a_bad_picture_is_an_error_and_the_rest_are_still_reported) {
    write_folders();
    test_shell_ok("echo bad > new/same.png; cp mask.png new/extra.png");
    test_run run = test_shell("surftool diff old new --junit j.xml --json");
    cr_expect(run.status == 2 && strstr(run.err, "new/same.png: error"), "%s", run.err);
    json_t *report = json_loads(run.out, 0, NULL);
    const char *statuses[4] = {""};
    int count = 0;
    cr_assert_eq(json_unpack(report, "{s[{ss}{sss{si}}{ss}{ss}!]}", "pictures", "status",
                             &statuses[0], "status", &statuses[1], "difference", "differing",
                             &count, "status", &statuses[2], "status", &statuses[3]),
                 0, "%s", run.out);
    cr_expect(!strcmp(statuses[0], "new") && !strcmp(statuses[2], "error") && count == 20);
    json_decref(report);
    cr_expect_str_eq(
        test_shell_ok("xmllint --xpath 'concat(count(//failure), count(//error))' j.xml | xargs")
            .out,
        "31\n");
}

Test(diff_command, an_update_makes_the_goldens_the_new_pictures_or_changes_nothing) {
    write_folders();
    test_shell_ok("mkdir old/gone empty; cp mask.png old/gone/a.png; cp mask.png new/extra.png; cp "
                  "-R old kept");
    test_shell_refuses("no pictures", "surftool diff old empty --update");
    test_shell_refuses("bad.png", "echo bad > new/bad.png; surftool diff old new --update");
    test_shell_refuses("replace", "rm new/bad.png; surftool diff old new --junit new/moved.png");
    test_shell_ok("diff -r old kept && surftool diff old new --update --only moved.png");
    cr_expect_str_eq(differing(""), "extra. gone/a. ui/clock.\n");
    cr_expect_str_eq(
        test_shell_ok("echo damaged > old/same.png; surftool diff old new --update").out,
        "old: 1 new, 2 changed, 1 removed, 1 the same\n");
    test_shell_ok(
        "diff -r -x notes.txt old new && surftool diff first new --update && diff -r first old");
    test_shell_refuses("no PNG file", "surftool convert mask.png -o a.tga && "
                                      "surftool diff old/same.png a.tga --update");
    test_shell_ok("diff -r first old");
}
