/* Unwrapping as a command on one thread: four real models against xatlas's recorded figures, and a
 * bumpy ring of a hundred thousand and of a million triangles. */
#include "bench/bench.h"

#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static double fact(const char *name) {
    surf_bytes text = bench_read(bench_path("facts.json"));
    char key[32];
    snprintf(key, sizeof key, "\"%s\":", name);
    const char *at = strstr((const char *)text.data, key);
    if (!at) bench_die("no fact %s", name);
    return strtod(at + strlen(key), NULL);
}

static void real_models(void) {
    static const struct {
        const char *path;
        double coverage;
    } models[] = {{"models/gazebo.obj", 0.78},
                  {"models/viking_room.obj", 0.76},
                  {"models/spot/spot_quadrangulated.obj", 0.68},
                  {"models/SciFiHelmet/SciFiHelmet.gltf", 0.68}};
    const char *path = bench_data("xatlas/figures.json");
    json_t *figures = path ? json_load_file(path, 0, NULL) : NULL;
    for (size_t i = 0; figures && i < sizeof models / sizeof *models; i++) {
        const json_t *peer = json_object_get(figures, models[i].path);
        bench_cost cost = bench_command(3,
                                        "surftool mesh \"$BENCH_DATA/%s\" --unwrap always --size "
                                        "1024 -j 1 -o out.gltf --json >facts.json 2>/dev/null",
                                        models[i].path);
        bench_at_most(models[i].path, cost.cpu, "s",
                      json_number_value(json_object_get(peer, "seconds_with_search")) / 2);
        bench_at_least("  coverage", fact("coverage"), "", models[i].coverage);
        bench_at_most("  stretch", fact("stretch"), "", 1.03);
        bench_at_most("  charts", fact("charts"), "",
                      1.5 * json_number_value(json_object_get(peer, "charts")));
    }
    json_decref(figures);
}

/* Of 4 * rings * rings triangles. */
static bench_cost ring(int rings) {
    FILE *file = fopen(bench_path("ring.obj"), "w");
    if (!file) bench_die("cannot write ring.obj");
    int around = 2 * rings;
    for (int i = 0; i < around * rings; i++) {
        int row = i / around;
        double u = 6.283185307 * (i % around) / around, v = 6.283185307 * row / rings;
        double r = 0.4 + 0.08 * sin(5 * u) * cos(3 * v) + 0.02 * sin(23 * u + 11 * v);
        fprintf(file, "v %.6f %.6f %.6f\n", (1 + r * cos(v)) * cos(u), r * sin(v),
                -(1 + r * cos(v)) * sin(u));
    }
    fputs("s 1\n", file);
    for (int i = 0; i < around * rings; i++) {
        int row = i - i % around, next = (row + around) % (around * rings), x = (i + 1) % around;
        fprintf(file, "f %d %d %d %d\n", i + 1, row + x + 1, next + x + 1, next + i % around + 1);
    }
    fclose(file);
    return bench_command(1, "surftool mesh ring.obj --unwrap always --size 2048 -j 1 -o out.glb");
}

int main(void) {
    real_models();
    bench_cost small = ring(158), large = ring(500);
    bench_at_most("a million triangles", large.cpu, "s", 30);
    bench_at_most("  peak memory", large.peak_bytes / 1e6, "MB", 1000);
    bench_at_most("  against a tenth of them", large.cpu / small.cpu, "times", 13);
    return 0;
}
