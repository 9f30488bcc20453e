#include "support/wear.h"

#define PANEL "surftool wear -q \"$SOURCE/fixtures/panel.png\" "
#define PLATES "--input.normal \"$SOURCE/fixtures/plates_normal.png\" "

Test(wear_command, the_command_gives_the_librarys_pixels) {
    test_shell_ok(PANEL "--material copper --seed 4 -o worn.png");
    surf_wear_params params = wear_params(SURF_WEAR_COPPER);
    params.common.seed = 4;
    surf_image *expected;
    MUST(surf_wear(test_context(1, true), fixture("panel"), &params, 0.5F, &expected, &err));
    cr_expect_eq(surf_image_digest(test_read_png("worn.png")),
                 surf_image_digest(test_keep(expected)));
}

Test(wear_command, a_set_writes_each_map_that_it_has) {
    test_shell_ok("cp \"$SOURCE/fixtures/plates_albedo.png\" a.png && surftool wear a.png " PLATES);
    cr_expect_str_eq(test_shell_ok("LC_ALL=C ls *.png").out,
                     "a.png\na_worn.png\na_worn_normal.png\n");
    cr_expect(strstr(test_shell_ok("surftool wear --json -o alone " PLATES).out, "opengl"));
    cr_expect_str_eq(test_shell_ok("ls alone").out, "plates_normal_worn_normal.png\n");
}

Test(wear_command, amounts_and_variants_each_get_a_picture_and_the_preview_tiles_them) {
    test_shell_ok(PANEL "-o . --amount '[0, 0.8]' --variants 2 --output '{albedo: "
                        "\"<frame>_<variant>.png\", preview: \"p<frame>.png\"}'");
    const surf_image *new = fixture("panel"), *preview = test_read_png("p1.png");
    cr_expect_eq(surf_image_digest(test_read_png("0_1.png")), surf_image_digest(new));
    cr_assert(preview->width == 776 && preview->height == 384);
    const surf_image *tiles[] = {new, test_read_png("1_0.png"), test_read_png("1_1.png")};
    const size_t lefts[] = {256, 392, 520};
    for (int i = 0; i < 3; i++)
        EACH_TEXEL(new, sample_at(tiles[i], at, 1) ==
                            sample_at(preview, at / 128 * 776 + lefts[i] + at % 128, 1));
    test_shell_refuses("<variant>", PANEL "--variants 2 -o one.png");
}

Test(wear_command, a_job_of_too_many_pictures_is_refused) {
    test_shell_refuses(
        "more than 1024",
        PANEL "--variants 256 --amount '[0, 0.1, 0.2, 0.3, 0.4]' -o '<frame>_<variant>.png'");
}

Test(wear_command, a_palette_grows_without_a_warning_and_the_report_says_so) {
    surf_image *grey = test_image(32, 32, SURF_INDEXED8);
    grey->palette = (surf_palette){1, {{128, 128, 128, 255}}};
    test_write_png("grey.png", grey);
    test_run run = test_shell_ok("surftool wear grey.png --material metal --strict --json");
    uint32_t added = test_read_png("grey_worn.png")->palette.count - 1;
    cr_expect(added > 0 &&
                  strstr(run.out, surf_arena_printf(test_arena(), "\"new_colors\": %u", added)),
              "%s", run.out);
}

Test(wear_command, inputs_and_keys_that_do_not_fit_are_named) {
    test_shell_refuses("plates_normal.png", PANEL "-o w.png " PLATES);
    test_shell_refuses("crate_paint.png",
                       PANEL "-o w.png --protect \"$SOURCE/fixtures/crate_paint.png\"");
    test_shell_refuses("input.normal", PANEL "-o . --output.normal n.png");
    test_shell_refuses("input.normal", PANEL "-o w.png --green directx");
    test_shell_refuses("surface",
                       PANEL "-o w.png --model \"$SOURCE/fixtures/crate.obj\" --surface floor");
    test_write_text("r.yaml",
                    "version: 1\nwear:\n  input: %s\n  reserved: [[1, 2]]\n  output: w.png\n",
                    test_source("fixtures/crate_paint.png"));
    test_shell_refuses("r.yaml:4:", "surftool wear r.yaml");
    cr_expect_not(test_exists("w.png"));
}

Test(wear_command, a_refusal_of_the_library_points_at_its_key) {
    static const char *const keys[] = {
        "meters: 2", "new_colors: 3", "darker: [[1, 2]]\n  look: photo",
        "material: rubber\n  look: drawn", "gravity: [0, 0, 0]\n  model: crate.obj"};
    test_shell_ok("cp \"$SOURCE\"/fixtures/crate* .");
    for (size_t i = 0; i < SURF_COUNT(keys); i++) {
        test_write_text("r.yaml",
                        "version: 1\nwear:\n  input: crate_paint.png\n  %s\n  output: w.png\n",
                        keys[i]);
        test_shell_refuses("r.yaml:4:", "surftool wear r.yaml");
    }
}

Test(wear_command, on_a_model_a_plan_wears_the_faces_that_look_into_worn_squares) {
    /* One wall on the line x = 3, with a face to each side. */
    test_write_text(
        "wall.obj",
        "v 3 0 0\nv 3 0 3\nv 3 3 3\nv 3 3 0\nvt 0 0\nvt 0.5 0\nvt 0.5 1\nvt 0 1\nvt 1 0\nvt 1 1\n"
        "f 1/1 2/2 3/3 4/4\nf 2/2 1/5 4/6 3/3\n");
    test_write_png("paint.png", flat_picture(64, 32, SURF_RGBA8, 0.6F));
    test_shell_ok("surftool wear paint.png --model wall.obj --amount 1 --output.mask mask.png "
                  "--plan '{rows: [aa], rooms: {a: 0}, states: [nw]}'");
    const surf_image *mask = test_read_png("mask.png");
    EACH_TEXEL(mask, at % 64 >= 32 || !byte_at(mask, at));
    cr_expect_gt(cover_of(mask), 0.1);
}
