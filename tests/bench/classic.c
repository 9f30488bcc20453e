/* The classic wetsim method, in nanoseconds of CPU time for each texel and tick.
 *
 * Both scenes are 1024 x 1024 with default settings, and run 1800 ticks after discs of 255 land at
 * tick 0: 24 of radius 0.02 (sparse) or 36 of radius 0.07284 (dense). The time covers making the
 * canvas, the stamp, the ticks and the digest, which is checked; it is the best of three runs. The
 * plain implementation in tests/reference costs about the same for every tick, so it runs the first
 * 60 only, and its state then is checked against the tuned one's. */
#include "reference/classic.h"
#include "bench/bench.h"
#include "ops/wetsim/classic/field.h"

#include <stdio.h>

enum { SIDE = 1024, TICKS = 1800, PLAIN_TICKS = 60 };

typedef struct scene {
    const char *name;
    int rows, row_spacing;
    double radius, target;
    uint64_t digest;
} scene;

typedef struct trial {
    surf_context *ctx;
    surf_image *mask;
    uint32_t ticks, ticks_a_call;
    uint64_t digest;
} trial;

static surf_image *discs(const scene *s, uint32_t side) {
    surf_image *mask = NULL;
    BENCH_MUST(surf_image_create(side, side, SURF_GREY8, &mask, &err));
    for (uint32_t y = 0; y < side; y++)
        for (uint32_t x = 0; x < side; x++) {
            double u = (x + 0.5) / side, v = (y + 0.5) / side, row = floor(v * s->row_spacing);
            double du = u - (floor(u * 6) + 0.5) / 6, dv = v - (row + 0.5) / s->row_spacing;
            bool inside = row < s->rows && du * du + dv * dv <= s->radius * s->radius;
            ((uint8_t *)surf_image_row(mask, y))[x] = inside ? 255 : 0;
        }
    return mask;
}

static void run_tuned(void *user) {
    trial *t = user;
    surf_wet_ground ground;
    surf_wet_ground_init(&ground, sizeof ground);
    ground.width = ground.height = t->mask->width;
    surf_wet *canvas = NULL;
    BENCH_MUST(surf_wet_create_classic(t->ctx, &ground, NULL, &canvas, &err));
    BENCH_MUST(surf_wet_paint_mask(canvas, t->mask, 0, 0, &err));
    uint32_t count = t->ticks_a_call ? t->ticks_a_call : t->ticks;
    for (uint32_t done = 0; done < t->ticks; done += count)
        BENCH_MUST(surf_wet_tick(canvas, count, &err));
    t->digest = surf_wet_digest(canvas);
    surf_wet_destroy(canvas);
}

static void run_plain(void *user) {
    trial *t = user;
    surf_arena arena = {0};
    surf_classic_params params;
    surf_classic_params_init(&params, sizeof params);
    plain_canvas canvas = plain_canvas_make(&arena, SIDE, SIDE, &params);
    plain_canvas_stamp(&canvas, t->mask, 0, 0);
    for (uint32_t tick = 0; tick < t->ticks; tick++) plain_canvas_tick(&canvas);
    t->digest = plain_canvas_digest(&canvas);
    surf_arena_free(&arena);
}

static bench_cost time_checked(int runs, void (*work)(void *), trial t, uint64_t digest) {
    bench_cost cost = bench_call(runs, work, &t);
    if (t.digest != digest) bench_die("the state after %u ticks has the wrong digest", t.ticks);
    return cost;
}

static const char *label(const scene *s, const char *what) {
    static char text[80];
    snprintf(text, sizeof text, "%s, %s", s->name, what);
    return text;
}

static void measure(const scene *s) {
    const char *unit = "ns/texel/tick";
    double scale = 1e9 / SIDE / SIDE / TICKS;
    trial t = {bench_context(1), discs(s, SIDE), .ticks = TICKS};
    bench_cost one = time_checked(3, run_tuned, t, s->digest);
    bench_at_most(label(s, "one thread"), one.cpu * scale, unit, s->target);
    trial stepped = {t.ctx, t.mask, TICKS, .ticks_a_call = 1};
    bench_report(label(s, "a call for each tick"),
                 time_checked(1, run_tuned, stepped, s->digest).cpu * scale, unit);
    trial shared = {bench_context(2), t.mask, .ticks = TICKS};
    bench_report(label(s, "speed-up on two threads"),
                 one.wall / time_checked(3, run_tuned, shared, s->digest).wall, "x");
    trial million = {t.ctx, t.mask, .ticks = 1000000};
    bench_report(label(s, "a million ticks, against 1800"),
                 bench_call(1, run_tuned, &million).cpu / one.cpu, "x");
    t.ticks = PLAIN_TICKS;
    run_tuned(&t);
    bench_report(label(s, "plain implementation"),
                 time_checked(1, run_plain, t, t.digest).cpu * scale * TICKS / PLAIN_TICKS, unit);
    surf_image_destroy(t.mask);
}

static void measure_large(const scene *s) {
    trial t = {bench_context(1), discs(s, 4096), .ticks = TICKS};
    bench_report(label(s, "4096 x 4096, one thread"), bench_call(1, run_tuned, &t).cpu, "s");
    surf_image_destroy(t.mask);
    surf_field field;
    surf_classic_rules rules = {.span = 1};
    BENCH_MUST(surf_field_init(&field, t.ctx, &rules, 4096, 4096, &err));
    bench_at_most("memory at 4096 x 4096", (double)field.arena.total / 4096 / 4096, "B/texel", 16);
    surf_arena_free(&field.arena);
}

int main(void) {
    const scene sparse = {"sparse", 4, 5, 0.02, 0.09, 0x00535c8d990c3ec1};
    const scene dense = {"dense", 6, 6, 0.07284, 0.6, 0xc609d1a230f98a2d};
    measure(&sparse);
    measure(&dense);
    measure_large(&sparse);
    return 0;
}
