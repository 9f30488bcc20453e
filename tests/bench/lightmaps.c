/* A model's lightmap, by the command line.
 *
 * Against Cycles: two scenes at 256 x 256 with four bounces. The error is the rms difference from a
 * converged Cycles bake, over the texels that its alpha marks, divided by its mean. We take the
 * fewest samples, doubling from 8, that bring it under 2%, and time the whole command. Where
 * Blender is installed, Cycles bakes once with about the samples that it needs; the time of its
 * bake call alone is then scaled to 2% by the square of its error. Both are CPU seconds on one
 * thread.
 *
 * The palace: a hundred rooms with doorways, columns and urns, in 250,000 triangles on four pages
 * of 1024, at the default quality. Half of its lamps are soft. Times are wall seconds on two
 * threads.
 */
#include "base/hash.h"
#include "base/maths.h"
#include "bench/bench.h"
#include "codec/picture/picture.h"

#include <stdio.h>

#define GOAL 0.02
#define REFERENCE_WHITE 16

/* ---- Against Cycles -------------------------------------------------------------------------- */

typedef struct scene {
    const char *name, *lights, *sky;
    int cycles_samples;
} scene;

static double error_of(const void *texels, const surf_image *reference) {
    const uint16_t *stored = reference->pixels;
    double squares = 0, sum = 0, count = 0;
    for (size_t i = 0; i < 4 * surf_image_area(reference); i++) {
        if (i % 4 == 3 || !stored[i | 3]) continue;
        float got;
        memcpy(&got, (const char *)texels + i * sizeof got, sizeof got);
        double expected = stored[i] * (REFERENCE_WHITE / 65535.0);
        squares += (got - expected) * (got - expected);
        sum += expected;
        count++;
    }
    return sqrt(squares / count) / (sum / count);
}

static void report(const scene *s, const char *what, double value, const char *unit) {
    char label[96];
    snprintf(label, sizeof label, "%s, %s", s->name, what);
    bench_report(label, value, unit);
}

static void race_cycles(const scene *s) {
    char path[64];
    snprintf(path, sizeof path, "cycles/%s.png", s->name);
    if (!bench_data(path)) return;
    surf_image *reference = bench_read_png(bench_data(path));
    double error = 1, ours = 0;
    for (int samples = 8; error > GOAL && samples <= 1024; samples *= 2) {
        ours = bench_command(3,
                             "surftool lightbake -q -j 1 \"$BENCH_DATA/cycles/%s.glb\" --size 256 "
                             "--bounces 4 --sampling guided --samples %d %s -o l.exr",
                             s->name, samples, s->lights)
                   .cpu;
        surf_image *got;
        BENCH_MUST(picture_decode_any(bench_read(bench_path("l.exr")), NULL, &got, &err));
        error = error_of(got->pixels, reference);
        surf_image_destroy(got);
    }
    report(s, "our time", ours, "s");
    bench_at_most("  our error", 100 * error, "%", 100 * GOAL);
    bench_command(
        1,
        ": > cycles.raw; ! command -v blender >log || blender -b -t 1 --python-exit-code 1 "
        "--python \"$SOURCE/tests/bench/lightmaps/cycles.py\" -- "
        "\"$BENCH_DATA/cycles/%s.glb\" %d %s >log 2>&1",
        s->name, s->cycles_samples, s->sky);
    surf_bytes baked = bench_read(bench_path("cycles.raw"));
    if (baked.size) {
        float seconds;
        memcpy(&seconds, baked.data, sizeof seconds);
        error = error_of(baked.data + sizeof seconds, reference);
        report(s, "Cycles' time", seconds, "s");
        report(s, "Cycles' error", 100 * error, "%");
        bench_at_least("  its time to 2% over ours",
                       seconds * (error / GOAL) * (error / GOAL) / ours, "times", 20);
    }
    surf_image_destroy(reference);
}

/* ---- The palace ------------------------------------------------------------------------------ */

enum { ROOMS = 10, ROOM_SIDE = 6, ROOM_HEIGHT = 3 };

static void put_box(surf_buffer *obj, double x, double y, double z, const double size[3]) {
    for (int i = 0; i < 8; i++)
        surf_put_format(obj, "v %g %g %g\n", x + (i & 1) * size[0], y + (i >> 1 & 1) * size[1],
                        z + (i >> 2) * size[2]);
    surf_put_text(obj, "f -8 -4 -2 -6\nf -7 -5 -1 -3\nf -8 -7 -3 -4\n"
                       "f -6 -2 -1 -5\nf -8 -6 -5 -7\nf -4 -3 -1 -2\n");
}

/* Turned about an upright axis, and open at both ends. */
static void put_turned(surf_buffer *obj, double x, double z, double height, double belly, int sides,
                       int rings) {
    for (int ring = 0; ring <= rings; ring++)
        for (int side = 0; side < sides; side++) {
            double radius = 0.15 + belly * surf_sin(SURF_PI * ring / rings);
            double turn = 2 * SURF_PI * side / sides;
            surf_put_format(obj, "v %.4f %.4f %.4f\n", x + radius * surf_sin(turn),
                            height * ring / rings, z + radius * surf_cos(turn));
        }
    surf_put_text(obj, "s 1\n");
    for (int i = 0, first = -(rings + 1) * sides; i < rings * sides; i++) {
        int here = first + i, next = here + ((i + 1) % sides ? 1 : 1 - sides);
        surf_put_format(obj, "f %d %d %d %d\n", here, next, next + sides, here + sides);
    }
    surf_put_text(obj, "s off\n");
}

static void write_palace(void) {
    surf_buffer obj = {0};
    surf_put_text(&obj, "mtllib palace.mtl\nusemtl stone\n");
    for (int room = 0; room < ROOMS * ROOMS; room++) {
        int column = room % ROOMS, row = room / ROOMS;
        double x = column * ROOM_SIDE, z = row * ROOM_SIDE;
        surf_put_format(&obj, "o room%d\n", room);
        put_box(&obj, x, -0.2, z, (const double[]){ROOM_SIDE, 0.2, ROOM_SIDE});
        put_box(&obj, x, ROOM_HEIGHT, z, (const double[]){ROOM_SIDE, 0.2, ROOM_SIDE - 1});
        for (int half = 0; half < 2; half++) {
            put_box(&obj, x + half * 3.6, 0, z, (const double[]){2.4, ROOM_HEIGHT, 0.2});
            put_box(&obj, x, 0, z + 0.2 + half * 3.6, (const double[]){0.2, ROOM_HEIGHT, 2.2});
            put_turned(&obj, x + 1 + half * 4, z + 3, 1, 0.3, 24, 16);
        }
        for (int k = 0; k < 4; k++)
            put_turned(&obj, x + 2 + (k & 1) * 2, z + 2 + (k >> 1) * 2, ROOM_HEIGHT, 0.03, 16, 7);
    }
    bench_write("palace.obj", surf_buffer_bytes(&obj));
    bench_command(1, "printf 'newmtl stone\\nKd 0.6 0.55 0.5\\n' > palace.mtl");
    surf_buffer_free(&obj);
}

static bench_cost light_palace(uint32_t lamps) {
    surf_buffer recipe = {0};
    surf_put_text(&recipe, "version: 1\nlightbake:\n  model: palace.obj\n  texturing: lightmap\n"
                           "  size: 1024\n  texels_per_meter: 10.5\n"
                           "  output: {model: palace.glb, lightmap: page<page>.png}\n"
                           "  lights:\n  - {type: sky, intensity: 0.5}\n");
    for (uint32_t i = 0; i < lamps; i++) {
        uint32_t column = i % ROOMS, row = i / ROOMS % ROOMS;
        surf_put_format(&recipe, "  - {position: [%.2f, 2.5, %.2f], intensity: %g, radius: %g}\n",
                        column * ROOM_SIDE + 0.6 + 5 * surf_hash_unit(surf_hash2(1, i, 0)),
                        row * ROOM_SIDE + 0.6 + 5 * surf_hash_unit(surf_hash2(1, i, 1)),
                        800.0 / lamps, i / (ROOMS * ROOMS) % 2 * 0.1);
    }
    bench_write("palace.yaml", surf_buffer_bytes(&recipe));
    surf_buffer_free(&recipe);
    return bench_command(1, "surftool build -q -j 2 palace.yaml && [ -f page3.png ] && "
                            "[ ! -f page4.png ]");
}

int main(void) {
    race_cycles(&(scene){"cornell", "", "", 256});
    race_cycles(&(scene){"gazebo",
                         "--lights \"{type: environment, image: $BENCH_DATA/assets/venice.hdr}\"",
                         "\"$BENCH_DATA/assets/venice.hdr\"", 128});
    write_palace();
    bench_cost few = light_palace(200), many = light_palace(2000);
    bench_at_most("palace, 200 lamps, two threads", few.wall, "s", 120);
    bench_report("  its CPU time", few.cpu, "s");
    bench_at_most("  its peak memory", few.peak_bytes / 1e9, "GB", 1.5);
    bench_at_most("  CPU time with 2000 lamps, over that", many.cpu / few.cpu, "times", 2);
    return 0;
}
