/* Whole models in and out, as commands on one thread.
 *
 * - A GLB of a million triangles, with normals and UVs, passes through `wear` at `amount: 0`.
 * - GLBs of one square and of ten are worn. Each square has a texture set of its own:
 *   three 2048 x 2048 PNGs, whose grain makes them as hard to compress as photographs. */
#include "base/hash.h"
#include "bench/bench.h"

#include <math.h>
#include <stdio.h>

enum { GRID_COLUMNS = 1000, GRID_ROWS = 500, SET_SIDE = 2048, MANY_SETS = 10 };
enum { GRAIN_LEVELS = 8 }; /* of 256, which leaves a PNG about half the size of its pixels */

static FILE *create(const char *name) {
    FILE *file = fopen(bench_path(name), "w");
    if (!file) bench_die("cannot write %s", name);
    return file;
}

static void write_terrain(void) {
    FILE *obj = create("terrain.obj");
    for (int y = 0; y <= GRID_ROWS; y++)
        for (int x = 0; x <= GRID_COLUMNS; x++)
            fprintf(obj, "v %d %.3f %d\nvt %.4f %.4f\n", x, 9 * sin(x * 0.03) * cos(y * 0.05), -y,
                    (double)x / GRID_COLUMNS, (double)y / GRID_ROWS);
    fputs("s 1\n", obj);
    for (int i = 0; i < GRID_COLUMNS * GRID_ROWS; i++) {
        int a = 1 + i + i / GRID_COLUMNS, b = a + GRID_COLUMNS + 1;
        fprintf(obj, "f %d/%d %d/%d %d/%d %d/%d\n", a, a, a + 1, a + 1, b + 1, b + 1, b, b);
    }
    fclose(obj);
    bench_command(1, "surftool convert terrain.obj -o terrain.glb");
}

static void bench_terrain(void) {
    write_terrain();
    bench_cost cost = bench_command(3, "surftool wear terrain.glb -j 1 --amount 0");
    bench_at_most("a million triangles at amount 0", cost.cpu, "s", 1.5);
    bench_report("  peak memory", cost.peak_bytes / 1e6, "MB");
}

static void write_map(const char *name, const int color[3]) {
    surf_image *image;
    BENCH_MUST(surf_image_create(SET_SIDE, SET_SIDE, SURF_RGBA8, &image, &err));
    uint8_t *bytes = image->pixels;
    for (uint32_t i = 0; i < 4 * SET_SIDE * SET_SIDE; i++)
        bytes[i] = (uint8_t)(i % 4 == 3 ? 255 : color[i % 4] + (int)(surf_mix(i) % GRAIN_LEVELS));
    bench_write_png(bench_path(name), image);
    surf_image_destroy(image);
}

/* Each set has copies of the pictures, since materials that share one would be one set. */
static void write_squares(int count) {
    FILE *obj = create("squares.obj"), *mtl = create("squares.mtl");
    fputs("mtllib squares.mtl\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n", obj);
    for (int i = 0; i < count; i++) {
        fprintf(mtl, "newmtl steel%d\nmap_Kd albedo%d.png\nnorm normal%d.png\nmap_Pr rough%d.png\n",
                i, i, i, i);
        fprintf(obj, "usemtl steel%d\nv %d 0 1\nv %d.9 0 1\nv %d.9 0 0\nv %d 0 0\n", i, i, i, i, i);
        fputs("f -4/1 -3/2 -2/3 -1/4\n", obj);
        bench_command(1, "for map in albedo normal rough; do ln -f $map.png ${map}%d.png; done", i);
    }
    fclose(obj);
    fclose(mtl);
    bench_command(1, "surftool convert squares.obj -o squares.glb");
}

static bench_cost wear_squares(int count) {
    write_squares(count);
    return bench_command(1, "surftool wear squares.glb -j 1");
}

int main(void) {
    bench_terrain();
    write_map("albedo.png", (int[]){60, 90, 120});
    write_map("normal.png", (int[]){124, 124, 247});
    write_map("rough.png", (int[]){140, 140, 140});
    bench_cost one = wear_squares(1);
    bench_report("one 2048 set", one.cpu, "s");
    bench_report("  peak memory", one.peak_bytes / 1e6, "MB");
    bench_at_most("  that of ten sets, over it",
                  wear_squares(MANY_SETS).peak_bytes / one.peak_bytes, "times", 1.5);
    return 0;
}
