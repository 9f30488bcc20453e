#include "base/parallel.h"
#include "support/support.h"

#include <stdatomic.h>

typedef struct game {
    surf_context *ctx;
    surf_surface_cache *cache;
    surf_palette palette;
    surf_shading_params params;
    surf_shading *shading;
    uint8_t texture[2][64], samples[4];
    surf_face face;
    surf_style style;
    surf_lighting lighting;
} game;

static game g;

static void reshade(void) {
    surf_shading_destroy(g.shading);
    MUST(surf_shading_create(&g.params, &g.shading, &err));
}

static void start(void) {
    g.ctx = test_context(4, true);
    MUST(surf_surface_cache_create(3, &g.cache, &err));
    g.palette = (surf_palette){2, {{200, 100, 50, 255}, {9, 90, 190, 255}}};
    surf_shading_params_init(&g.params, sizeof g.params);
    g.params.palette = &g.palette;
    reshade();
    memset(g.texture[1], 1, 32);
    memcpy(g.samples, (const uint8_t[]){10, 90, 160, 250}, 4);
    surf_face_init(&g.face, sizeof g.face);
    g.face.extents[0] = g.face.extents[1] = 16;
    g.face.texture_size[0] = g.face.texture_size[1] = 8;
    g.face.mips[0] = g.face.mips[1] = g.texture[0];
    g.face.samples = g.samples;
    g.face.style_count = 1;
    g.face.styles[0] = 2;
    surf_lighting_init(&g.lighting, sizeof g.lighting);
    g.style = (surf_style){7, 100, {1, 1, 1, 1}, NULL};
    g.lighting.styles = &g.style;
    g.lighting.style_count = 1;
}

static void finish(void) {
    surf_surface_cache_destroy(g.cache);
    surf_shading_destroy(g.shading);
}

TestSuite(surface_cache, .init = start, .fini = finish);

static uint64_t digest_of(surf_surface *surface) {
    uint64_t digest = surf_image_digest(surf_surface_image(surface));
    surf_surface_destroy(surface);
    return digest;
}

static surf_surface *fetch(uint32_t mip) {
    surf_surface *surface;
    MUST(surf_surface_fetch(g.ctx, g.cache, 1, mip, &g.face, g.shading, &g.lighting, &surface,
                            &err));
    return surface;
}

static bool rebuilds(uint32_t mip) {
    uint64_t before, after, reused;
    surf_surface_cache_counts(g.cache, &before, &reused);
    surf_surface_destroy(fetch(mip));
    surf_surface_cache_counts(g.cache, &after, &reused);
    return after > before;
}

Test(surface_cache, keeps_a_surface_while_nothing_that_shapes_it_changes) {
    cr_expect(rebuilds(0) && rebuilds(1));
    cr_expect(!rebuilds(0) && !rebuilds(1));
    g.style.scale = 200;
    cr_expect_not(rebuilds(0), "another face's style");
    reshade();
    cr_expect_not(rebuilds(0), "an equal shading");
    surf_surface_cache_clear(g.cache);
    cr_expect(rebuilds(0));
}

static void halve(void *user, double rgb[3]) {
    (void)user;
    for (int c = 0; c < 3; c++) rgb[c] /= 2;
}

Test(surface_cache, rebuilds_when_anything_that_shapes_it_changes) {
    for (int change = 0; change <= 12; change++) {
        switch (change) {
        case 1: g.style.style = 2; break;
        case 2: g.style.color.g = 0.5F; break;
        case 3: g.lighting.scroll = 3; break;
        case 4: g.face.mips[0] = g.texture[1]; break;
        case 5: g.palette.rgba[1][0]++; break;
        case 6: g.params.fullbrights = 1; break;
        case 7: g.params.mode = SURF_SURFACE_INDEXED; break;
        case 8: g.params.mode = SURF_SURFACE_RGBA; break;
        case 9: g.params.store = halve; break;
        case 10: g.face.samples = NULL; break;
        case 11: g.params.unlit = 9; break;
        case 12: g.params.fixed = 99; break;
        default: break;
        }
        reshade();
        cr_expect(rebuilds(0), "change %d", change);
        cr_expect_not(rebuilds(0), "change %d", change);
    }
}

static surf_surface_job *look_up_job(void) {
    surf_surface *surface;
    surf_surface_job *job;
    MUST(
        surf_surface_look_up(g.cache, 1, 0, &g.face, g.shading, &g.lighting, &surface, &job, &err));
    cr_assert(job && !surface);
    return job;
}

Test(surface_cache, a_job_needs_nothing_of_the_map_and_fills_the_cache) {
    uint64_t expected = digest_of(fetch(0));
    surf_surface_cache_clear(g.cache);
    surf_surface_job *job = look_up_job();
    memset(g.texture, 1, sizeof g.texture);
    memset(g.samples, 0, sizeof g.samples);
    reshade();
    surf_surface *surface;
    MUST(surf_surface_make(g.ctx, g.cache, job, &surface, &err));
    surf_surface_job_destroy(job);
    cr_expect_eq(digest_of(surface), expected);
    MUST(
        surf_surface_look_up(g.cache, 1, 0, &g.face, g.shading, &g.lighting, &surface, &job, &err));
    cr_assert(surface && !job);
    cr_expect_eq(digest_of(surface), expected);
}

Test(surface_cache, a_job_from_before_a_clear_is_not_kept) {
    surf_surface_job *job = look_up_job();
    surf_surface_cache_clear(g.cache);
    surf_surface *surface;
    MUST(surf_surface_make(g.ctx, g.cache, job, &surface, &err));
    surf_surface_job_destroy(job);
    surf_surface_destroy(surface);
    cr_expect(rebuilds(0));
}

Test(surface_cache, a_held_surface_outlasts_its_cache) {
    uint64_t expected = digest_of(fetch(0));
    surf_surface *held = fetch(0), *none;
    MUST_FAIL(surf_surface_fetch(g.ctx, g.cache, 3, 0, &g.face, g.shading, NULL, &none, &err),
              "face 3");
    surf_surface_cache_destroy(g.cache);
    g.cache = NULL;
    cr_expect_eq(digest_of(held), expected);
}

typedef struct race {
    uint64_t expected[4];
    atomic_int wrong;
} race;

static void fetch_or_clear(void *user, surf_chunk chunk) {
    race *run = user;
    size_t tenth = chunk.begin / 5 % 4;
    surf_lighting lighting = g.lighting;
    lighting.time = (double)tenth / 10;
    if (chunk.begin % 97 == 0) surf_surface_cache_clear(g.cache);
    surf_surface *surface;
    if (surf_surface_fetch(g.ctx, g.cache, 1, 0, &g.face, g.shading, &lighting, &surface, NULL) ||
        digest_of(surface) != run->expected[tenth])
        run->wrong++;
}

Test(surface_cache, threads_that_fight_over_a_face_each_get_their_own_light) {
    race run = {0};
    for (int tenth = 0; tenth < 4; tenth++) {
        g.lighting.time = tenth / 10.0;
        run.expected[tenth] = digest_of(fetch(0));
    }
    cr_assert_neq(run.expected[1], run.expected[2]);
    surf_parallel_for(g.ctx, 8000, 1, fetch_or_clear, &run);
    cr_expect_eq(run.wrong, 0);
}
