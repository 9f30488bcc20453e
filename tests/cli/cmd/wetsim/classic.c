#include "support/classic.h"

#define WETSIM "surftool wetsim --method classic --size 24 "
#define STAIN "--stains '[{uv: [0.5, 0.3], major: 0.6, spines: 5}, {tick: 6, uv: [0.2, 0.2]}]' "

static void write_wall(void) {
    test_write_text("wall.obj",
                    "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n"
                    "f 1/1 2/2 3/3 4/4\n");
}

static uint64_t digest_of(const char *path) {
    return surf_image_digest(test_read_png(path));
}

Test(wetsim_command, a_frame_is_the_picture_of_a_shorter_run_and_a_flipbook_holds_them_all) {
    test_shell_ok(WETSIM STAIN "--ticks 6 -o six.png");
    test_shell_ok(WETSIM STAIN "--frames '[3, 6, 9]' --output 'f<tick>.png'");
    test_shell_ok(WETSIM STAIN "--ticks 9 --frame-count 3 --flipbook true -o sheet.png");
    cr_expect_eq(digest_of("f6.png"), digest_of("six.png"));
    cr_expect_neq(digest_of("f6.png"), digest_of("f9.png"));
    surf_image *sheet = test_image(48, 48, SURF_RGBA8);
    surf_image_paste(sheet, 0, 0, test_read_png("f3.png"));
    surf_image_paste(sheet, 24, 0, test_read_png("f6.png"));
    surf_image_paste(sheet, 0, 24, test_read_png("f9.png"));
    cr_expect_eq(digest_of("sheet.png"), surf_image_digest(sheet));
}

Test(wetsim_command, a_ray_meets_the_model_where_it_is_placed) {
    write_wall();
    test_shell_ok(WETSIM "--ticks 2 --stains '[{uv: [0.26, 0.42], major: 0.4}]' -o uv.png");
    test_shell_ok(
        WETSIM "--ticks 2 --model wall.obj -o ray.png --strict "
               "--placement '{position: [10, 20, 30], rotation: [0, 90, 0], scale: 2}' "
               "--stains '[{ray: {from: [15, 21.16, 29.48], direction: [-1, 0, 0]}, major: 0.4}]'");
    cr_expect_eq(digest_of("ray.png"), digest_of("uv.png"));
}

Test(wetsim_command, stains_that_leave_no_mark_are_reported) {
    write_wall();
    test_write_png("mask.png", solid_mask(4, 4, 255));
    test_run run = test_shell_ok(WETSIM "--ticks 5 --model wall.obj -o a.png --stains '["
                                        "{ray: {from: [5, 5, 1], direction: [0, 0, -1]}}, "
                                        "{mask: mask.png, at: [-4, 0]}, {tick: 5, uv: [0, 0]}]'");
    cr_expect(strstr(run.err, "stain 1 misses"), "%s", run.err);
    cr_expect(strstr(run.err, "stain 2 lies wholly off"), "%s", run.err);
    cr_expect(strstr(run.err, "stain 3 is due at tick 5"), "%s", run.err);
}

Test(wetsim_command, an_input_gives_the_size_and_shows_where_there_is_no_liquid) {
    test_write_png("albedo.png", solid_mask(9, 5, 70));
    test_write_png("rough.png", solid_mask(9, 5, 200));
    test_write_png("ao.png", solid_mask(9, 5, 99));
    test_shell_ok("surftool wetsim --method classic --ticks 1 --stains '[{uv: [1, 1]}]' --input "
                  "'{albedo: albedo.png, roughness: rough.png, ao: ao.png}' --base-metallic 1 "
                  "--output '{albedo: a.png, orm: orm.png}'");
    uint8_t albedo[4], orm[4];
    surf_image *picture = test_read_png("a.png");
    cr_assert(picture->width == 9 && picture->height == 5);
    surf_image_read8(picture, 0, 0, 1, albedo);
    surf_image_read8(test_read_png("orm.png"), 0, 0, 1, orm);
    cr_expect_arr_eq(albedo, ((uint8_t[]){70, 70, 70, 255}), 4);
    cr_expect_arr_eq(orm, ((uint8_t[]){99, 200, 255, 255}), 4);
}

Test(wetsim_command, keys_that_would_be_ignored_or_contradict_are_refused) {
    static const char *const cases[][2] = {
        {"exactly one", "--stains '[{major: 0.2}]'"},
        {"needs a `model`", "--stains '[{ray: {from: [0, 0, 1], direction: [0, 0, -1]}}]'"},
        {"`at`", "--stains '[{uv: [0, 0], at: [1, 1]}]'"},
        {"`major`", "--stains '[{uv: [0, 0], major: 0.1, impact: {speed: 2}}]'"},
        {"`minor`", "--stains '[{uv: [0, 0], major: 0.1, minor: 0.2}]'"},
        {"`cone`", "--stains '[{uv: [0, 0], spray: {count: 3, cone: 5}}]'"},
        {"limit", "--stains '[{uv: [0, 0], spray: 1000000}, {uv: [0, 0]}]'"},
        {"2^33", "--size 512 --stains '[{uv: [0, 0], major: 9, spray: 100000}]'"},
        {"never rest", "--spread-rate 0.9 --ticks 1000000000"},
        {"rising", "--frames '[5, 5]'"},
        {"raise `ticks`", "--frames '[5, 9]' --ticks 8"},
        {"`flipbook`", "--flipbook true"},
        {"16384", "--frame-count 700 --columns 700 --flipbook true"},
        {"`placement`", "--placement '{scale: 2}'"},
    };
    for (size_t i = 0; i < SURF_COUNT(cases); i++)
        test_shell_refuses(cases[i][0], WETSIM "-o a.png %s", cases[i][1]);
    cr_expect_not(test_exists("a.png"));
}
