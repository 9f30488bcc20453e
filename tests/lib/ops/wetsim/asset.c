/* Liquid on whole assets, and the schedule's reports. */
#include "film/scene.h"
#include "support/assets.h"

typedef struct job {
    surf_asset *asset;
    surf_film_params film;
    surf_stain stain;
    surf_wet_event event;
    surf_wet_asset_params params;
    int64_t ledger[5]; /* added, present, absorbed, evaporated, run_off */
    size_t facts;
} job;

static void note_fact(void *user, const surf_fact *fact) {
    job *j = user;
    if (strncmp(fact->name, "ledger.", 7) == 0) j->ledger[j->facts++] = fact->whole;
}

/* Each wall is a tenth of a metre. The ray goes along -Z. */
static void begin(job *j, float x, float y) {
    *j = (job){.asset = test_asset()};
    surf_film_params_init(&j->film, sizeof j->film);
    surf_stain_init(&j->stain, sizeof j->stain);
    surf_wet_event_init(&j->event, sizeof j->event);
    surf_wet_asset_params_init(&j->params, sizeof j->params);
    j->stain.major = 0.03F;
    j->event = (surf_wet_event){sizeof j->event, .stain = &j->stain, .by_ray = 1, .from = {x, y, 1},
                                .direction = {0, 0, -1}};
    j->params.film = &j->film;
    j->params.events = &j->event;
    j->params.event_count = 1;
    j->params.size = 64;
    j->params.ticks = 1;
    for (int i = 0; i < 12; i += 5) j->params.model_to_world[i] = 0.1F;
}

static void add_wall(job *j, const char *name, double x, double y) {
    surf_instance *wall = surf_asset_instance(j->asset, test_add_wall(j->asset, name, 0, 1));
    wall->matrix[3][0] = x;
    wall->matrix[3][1] = y;
}

static void run(job *j) {
    surf_sink sink = {sizeof sink, .fact = note_fact, .user = j};
    MUST(surf_wet_asset(test_context(2, true), j->asset, &j->params, &sink, &err));
    cr_expect_eq(j->facts, 5);
    cr_expect_eq(j->ledger[0], j->ledger[1] + j->ledger[2] + j->ledger[3] + j->ledger[4]);
}

/* The texels of a white material that are now red. */
static int stained(const job *j, size_t material) {
    const surf_image *albedo =
        surf_asset_material(j->asset, material)->textures[SURF_TEXTURE_BASE_COLOR].image;
    int count = 0;
    for (size_t i = 0; albedo && i < surf_image_area(albedo); i++)
        count += ((const uint8_t *)albedo->pixels)[4 * i + 1] < 128;
    return count;
}

Test(wet_asset, a_run_crosses_to_the_next_set_and_a_dry_set_is_untouched) {
    job j;
    begin(&j, 0.05F, 0.025F);
    add_wall(&j, "Upper", 0, 0);
    add_wall(&j, "Lower", 0, -1);
    add_wall(&j, "Far", 3, 0);
    j.stain.volume = 5;
    j.params.ticks = 300;
    run(&j);
    cr_expect(stained(&j, 0) > 200 && stained(&j, 1) > 30, "%d, %d", stained(&j, 0),
              stained(&j, 1));
    cr_expect(!surf_asset_material(j.asset, 2)->changed && !stained(&j, 2));
}

Test(wet_asset, a_ledge_drips_onto_the_floor_below) {
    job j;
    begin(&j, 0.05F, 0.02F);
    add_wall(&j, "Sign", 0, 0);
    add_wall(&j, "Tile", 0, -1);
    double(*floor)[3] = surf_asset_instance(j.asset, 1)->matrix;
    memcpy(floor, (double[4][3]){{1, 0, 0}, {0, 0, -1}, {0, 1, 0}, {0, -1, 0.5}},
           sizeof(double[4][3]));
    j.stain.major = 0.015F;
    j.stain.leak_ticks = 300;
    j.stain.leak_rate = 3;
    j.params.ticks = 400;
    run(&j);
    cr_expect_gt(stained(&j, 1), 50);
    cr_expect_lt(j.ledger[4], j.ledger[0] / 5);
}

/* Stands a wall at a corner, with its width and its height along two ways. */
static void add_face(job *j, const char *name, surf_vec3 corner, surf_vec3 right, surf_vec3 up) {
    double(*rows)[3] = surf_asset_instance(j->asset, test_add_wall(j->asset, name, 0, 1))->matrix;
    const surf_vec3 given[] = {right, up, surf_unit(surf_cross(right, up)), corner};
    for (int i = 0; i < 12; i++) rows[i / 3][i % 3] = surf_axis(given[i / 3], i % 3);
}

/* Its front is the first of five materials, and its top the second. It has no bottom. */
static void add_box(job *j, surf_vec3 low, float side) {
    const surf_vec3 x = {side, 0, 0}, y = {0, side, 0}, z = {0, 0, side};
    add_face(j, "Front", surf_add(low, z), x, y);
    add_face(j, "Top", surf_add(low, y), z, x);
    add_face(j, "Back", low, y, x);
    add_face(j, "Left", low, z, y);
    add_face(j, "Right", surf_add(low, x), y, z);
}

Test(wet_asset, a_full_top_spills_to_the_floor_and_none_is_lost) {
    job j;
    begin(&j, 0, 0);
    add_box(&j, (surf_vec3){0, 0, 0}, 0.5F);
    add_face(&j, "Floor", (surf_vec3){-0.75F, 0, -0.75F}, (surf_vec3){0, 0, 2},
             (surf_vec3){2, 0, 0});
    memcpy(j.event.from, (float[]){0.025F, 1, 0.025F}, sizeof j.event.from);
    memcpy(j.event.direction, (float[]){0, -1, 0}, sizeof j.event.direction);
    j.stain.major = 0.04F;
    j.stain.volume = 16;
    j.params.ticks = 1200;
    run(&j);
    double poured = 16 * SURF_PI * 20 * 20 * 0.29 * 4000; /* a cubic millimetre is 4000 units */
    cr_expect_float_eq((double)j.ledger[0] / poured, 1, 0.02);
    cr_expect_lt(j.ledger[4], j.ledger[0] / 25);
    cr_expect(stained(&j, 1) > 500 && stained(&j, 5) > 20, "%d, %d", stained(&j, 1),
              stained(&j, 5));
}

/* The lower half of the wall lies within a box, whose top meets it a little above the middle. */
Test(wet_asset, a_run_does_not_follow_a_wall_into_a_solid) {
    job j;
    begin(&j, 0.05F, 0.08F);
    add_face(&j, "Upper", (surf_vec3){0, 0.45F, 0}, (surf_vec3){1, 0, 0}, (surf_vec3){0, 0.55F, 0});
    add_face(&j, "Within", (surf_vec3){0, 0, 0}, (surf_vec3){1, 0, 0}, (surf_vec3){0, 0.45F, 0});
    add_box(&j, (surf_vec3){-0.5F, -1.45F, -1}, 2);
    j.stain.major = 0.015F;
    j.stain.leak_ticks = 300;
    j.stain.leak_rate = 3;
    j.params.ticks = 500;
    run(&j);
    cr_expect(stained(&j, 1) == 0 && stained(&j, 3) > 10, "%d, %d", stained(&j, 1), stained(&j, 3));
}

Test(wet_asset, a_cut_out_stays_open) {
    job j;
    begin(&j, 0.05F, 0.05F);
    add_wall(&j, "Fence", 0, 0);
    surf_material *fence = surf_asset_material(j.asset, 0);
    fence->alpha_mode = SURF_ALPHA_MASK;
    fence->textures[SURF_TEXTURE_BASE_COLOR] = test_add_ramp(j.asset, 64);
    uint8_t *given = fence->textures[SURF_TEXTURE_BASE_COLOR].image->pixels;
    for (size_t i = 0; i < (size_t)64 * 64; i++)
        memcpy(given + 4 * i, (uint8_t[]){255, 255, 255, i % 64 < 32 ? 255 : 40}, 4);
    j.stain.major = 0.06F;
    run(&j);
    const surf_image *albedo =
        surf_asset_material(j.asset, 0)->textures[SURF_TEXTURE_BASE_COLOR].image;
    cr_expect_lt(texel(albedo, 28, 32)[1], 128);
    for (int y = 0; y < 64; y++) cr_assert_eq(texel(albedo, 36, y)[3], 40, "row %d", y);
}

Test(wet_asset, cloth_wicks_unless_its_choice_says_otherwise) {
    int counts[3];
    for (int i = 0; i < 3; i++) {
        job j;
        begin(&j, 0.05F, 0.05F);
        add_wall(&j, "SeatFabric", 0, 0);
        j.film.values.fluidity = 0;
        j.stain.major = 0.02F;
        j.stain.volume = 4;
        j.params.ticks = 400;
        j.params.all.wicking = i == 1 ? 0 : -1;
        j.params.all.amount = i < 2;
        run(&j);
        counts[i] = stained(&j, 0);
    }
    cr_expect(counts[0] > 3 * counts[1] && counts[1] > 0 && counts[2] == 0, "%d, %d", counts[0],
              counts[1]);
}

Test(wet_asset, only_a_stain_on_a_later_instance_is_warned_of) {
    for (int later = 0; later < 2; later++) {
        job j;
        begin(&j, later ? 0.35F : 0.05F, 0.05F);
        add_wall(&j, "Wall", 0, 0);
        surf_instance *copy;
        MUST(surf_asset_add_instance(j.asset, 0, 1, &copy, &err));
        copy->matrix[3][0] = 3;
        run(&j);
        cr_expect_eq(strstr(test_warnings(), "stain 1 lands on a later instance") != NULL, later);
    }
}

Test(wet_asset, a_mask_is_refused) {
    job j;
    begin(&j, 0, 0);
    add_wall(&j, "Wall", 0, 0);
    j.event.mask = test_image(2, 2, SURF_GREY8);
    surf_error error;
    cr_expect_eq(surf_wet_asset(test_context(1, true), j.asset, &j.params, NULL, &error),
                 SURF_E_ARGUMENT);
    cr_expect(strstr(error.message, "stain 1") && strstr(error.message, "mask"));
}

Test(wet_schedule, only_a_stain_that_no_texel_shows_is_warned_of) {
    scene s = usual_scene();
    s.ground.width = s.ground.height = 16;
    surf_wet *canvas = blank_canvas(&s);
    surf_schedule *schedule;
    MUST(surf_schedule_create(canvas, &schedule, &err));
    surf_wet_event event = {sizeof event, .stain = &s.stain, .uv = {0.22F, 0.22F}};
    for (int i = 0; i < 2; i++) {
        s.stain.major = i ? 0.0005F : 0.015F;
        MUST(surf_schedule_add(schedule, &event, &err));
        event.uv[0] = 0.7F;
    }
    MUST(surf_schedule_run(schedule, 1, &err));
    MUST(surf_schedule_report(schedule, NULL, &err));
    cr_expect(strstr(test_warnings(), "stain 2 wets no texel") &&
                  !strstr(test_warnings(), "stain 1"),
              "%s", test_warnings());
    cr_expect_eq(surf_schedule_add(schedule, &event, NULL), SURF_E_ARGUMENT);
    surf_schedule_destroy(schedule);
    surf_wet_destroy(canvas);
}

Test(wet_schedule, liquid_that_would_circle_past_the_limit_is_refused_early) {
    scene s = usual_scene();
    s.ground.meters_per_uv = 0.14F;
    s.params.wrap = 1;
    s.params.values.dry_ticks = 1000000;
    s.params.values.absorbency = 0;
    s.stain.major = 0.2F;
    s.stain.volume = 16;
    surf_wet *canvas = blank_canvas(&s);
    surf_schedule *schedule;
    MUST(surf_schedule_create(canvas, &schedule, &err));
    MUST(surf_schedule_add(schedule, &(surf_wet_event){sizeof(surf_wet_event), .stain = &s.stain},
                           &err));
    cr_expect_eq(surf_schedule_run(schedule, SURF_UNTIL_DRY, NULL), SURF_E_LIMIT);
    cr_expect_lt(surf_wet_ticks_run(canvas), 20000);
    surf_schedule_destroy(schedule);
    surf_wet_destroy(canvas);
}
