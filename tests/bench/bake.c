/* Whole bakes through the command line: reading, building the tree, tracing and writing the PNG.
 *
 * Occlusion is that of SciFiHelmet at 1024 x 1024 with 64 rays of endless reach, by wall time on
 * one thread and on two. The large model is a bumpy sphere of a million triangles, as an OBJ file
 * with UVs and normals; the map is so small that the time is that of loading it and building its
 * tree. */
#include "base/maths.h"
#include "bench/bench.h"

#define RINGS 500

static void write_sphere(const char *path) {
    surf_buffer text = {0};
    int across = 2 * RINGS + 1;
    for (int y = 0; y <= RINGS; y++) {
        for (int x = 0; x < across; x++) {
            double around = SURF_PI * x / RINGS, down = SURF_PI * (y + 1) / (RINGS + 2);
            double n[3] = {surf_sin(down) * surf_sin(around), surf_cos(down),
                           surf_sin(down) * surf_cos(around)};
            double radius = 1 + 0.05 * surf_sin(23 * around) * surf_sin(17 * down);
            surf_put_format(&text, "v %f %f %f\nvt %f %f\nvn %.4f %.4f %.4f\n", radius * n[0],
                            radius * n[1], radius * n[2], around / 8, 1 - down / 4, n[0], n[1],
                            n[2]);
        }
    }
    for (int i = 0; i < 2 * RINGS * RINGS; i++) {
        int a = i / (across - 1) * across + i % (across - 1) + 1, b = a + across, c = b + 1,
            d = a + 1;
        surf_put_format(&text, "f %d/%d/%d %d/%d/%d %d/%d/%d\nf %d/%d/%d %d/%d/%d %d/%d/%d\n", a, a,
                        a, b, b, b, c, c, c, a, a, a, c, c, c, d, d, d);
    }
    if (text.failed) bench_die("out of memory");
    bench_write(path, surf_buffer_bytes(&text));
    surf_buffer_free(&text);
}

static double bake_helmet(const char *helmet, int threads) {
    return bench_command(2, "surftool mesh '%s' --ao-distance 1000 -j %d -q -o ao.png 2>/dev/null",
                         helmet, threads)
        .wall;
}

int main(void) {
    write_sphere(bench_path("sphere.obj"));
    bench_cost large = bench_command(2, "surftool mesh sphere.obj --size 32 -j 1 -q");
    bench_at_most("a million triangles: load and build", large.cpu, "s", 2);
    bench_at_most("a million triangles: peak memory", large.peak_bytes / 1e6, "MB", 400);
    const char *helmet = bench_data("models/SciFiHelmet/SciFiHelmet.gltf");
    if (!helmet) return 0;
    double one = bake_helmet(helmet, 1), two = bake_helmet(helmet, 2);
    bench_report("occlusion of SciFiHelmet, one thread", one, "s");
    bench_at_least("two threads against one", one / two, "x", 1.8);
    return 0;
}
