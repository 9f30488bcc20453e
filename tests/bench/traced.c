/* Traced light, by the command line, from reading the input to writing the result.
 *
 * Maps: CPU seconds on one thread, best of three. The yardsticks are those of ericw-tools
 * 2.0.0-alpha9 `light` on Embree, on one thread of an AMD EPYC with AVX2. Direct light and dirt
 * must match them, and supersampling and bounce must take a third.
 *
 * Threads and the model: wall seconds, so the machine must be quiet and have two cores. */
#include "bench/bench.h"

#include <stdio.h>

#define RELIGHT                                                                                    \
    "surftool lightbake -q \"$BENCH_DATA/maps/librequake/%s.bsp\" --light traced "                 \
    "--palette \"$BENCH_DATA/maps/gfx/palette.lmp\" %s -j %d --output '{map: %d.bsp, lit: "        \
    "%d.lit}'"

static const struct {
    const char *name, *flags;
    double speed_up;
} kinds[] = {{"direct", "", 1},
             {"dirt", "--dirt true", 1},
             {"4 x 4 samples", "--supersample 4", 3},
             {"bounce", "--bounces 1", 3}};

static const struct {
    const char *name;
    double yardsticks[4];
} maps[] = {{"lqdm2", {0.10, 0.35, 0.82, 1.15}},
            {"lqdm8", {0.57, 1.51, 3.55, 9.82}},
            {"lqdm4", {1.39, 1.95, 17.5, 9.43}}};

static bench_cost relight(const char *map, const char *flags, int threads) {
    return bench_command(3, RELIGHT, map, flags, threads, threads, threads);
}

static void time_maps(void) {
    for (size_t m = 0; m < sizeof maps / sizeof *maps; m++)
        for (size_t k = 0; k < sizeof kinds / sizeof *kinds; k++) {
            char what[64];
            snprintf(what, sizeof what, "%s, %s", maps[m].name, kinds[k].name);
            bench_at_most(what, relight(maps[m].name, kinds[k].flags, 1).cpu, "s",
                          maps[m].yardsticks[k] / kinds[k].speed_up);
        }
    const char *flags = "--supersample 4 --bounces 1";
    double alone = relight("lqdm8", flags, 1).wall, paired = relight("lqdm8", flags, 2).wall;
    bench_command(1, "cmp 1.bsp 2.bsp && cmp 1.lit 2.lit");
    bench_at_least("lqdm8, two threads against one", alone / paired, "times", 1.8);
}

/* lqdm8 compiled afresh, with its .texinfo.json, against the yardsticks of the flat lqdm8. */
static void time_phong(void) {
    const char *map = "../ericw-reference/lqdm8-phong";
    const double *yardsticks = maps[1].yardsticks;
    bench_at_most("lqdm8 with phong, direct", relight(map, "", 1).cpu, "s", yardsticks[0] / 4);
    bench_at_most("lqdm8 with phong, bounce", relight(map, "--bounces 1", 1).cpu, "s",
                  yardsticks[3] / 10);
}

static bench_cost light_room(int threads) {
    return bench_command(
        1,
        "surftool lightbake -q \"$BENCH_DATA/models/viking_room_unique_uv.glb\" "
        "--size 1024 --samples 64 --bounces 2 -j %d -o %d.png --lights "
        "'[{type: sky}, {type: sun, direction: [-1, -2, 1], intensity: 3, radius: 1}]'",
        threads, threads);
}

static void time_model(void) {
    double alone = light_room(1).wall, paired = light_room(2).wall;
    bench_command(1, "cmp 1.png 2.png");
    bench_at_most("viking room, 1024 x 1024, two threads", paired, "s", 20);
    bench_at_least("viking room, two threads against one", alone / paired, "times", 1.8);
}

int main(void) {
    if (bench_data("maps/librequake/lqdm8.bsp")) time_maps();
    if (bench_data("maps/ericw-reference/lqdm8-phong.bsp")) time_phong();
    if (bench_data("models/viking_room_unique_uv.glb")) time_model();
    return 0;
}
