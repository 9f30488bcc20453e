/* The job runner and the PNG codec.
 *
 * Batches are one pattern over copies of a 128 x 128 texture, each with one texel changed so that
 * no two share a cache entry; times are wall-clock. Then a batch is killed at 100 seeded moments:
 * after each, every output must be the old file or the whole new one, and a rerun must repair the
 * rest. The codec is timed in memory on a 2048 x 2048 photograph, made of four 1024 x 1024 ones. */
#include "bench/bench.h"

#include "base/hash.h"
#include "codec/picture/png.h"
#include "sys/path.h"

#include <png.h>
#include <stdio.h>

static void write_project(const char *folder, uint32_t count) {
    surf_arena arena = {0};
    surf_image *texture;
    BENCH_MUST(surf_image_create(128, 128, SURF_RGBA8, &texture, &err));
    uint8_t *samples = texture->pixels;
    for (uint32_t i = 0; i < 4 * 128 * 128; i++) {
        bool is_joint = i / 4 % 32 == 0 || i / 512 % 32 == 0;
        samples[i] = i % 4 == 3 ? 255 : (uint8_t)((is_joint ? 50 : 130) + surf_mix(i / 4) % 24);
    }
    for (uint32_t i = 0; i < count; i++) {
        memcpy(samples, &i, 3);
        bench_write_png(surf_arena_printf(&arena, "%s/art/t%05u.png", folder, i), texture);
    }
    static const char recipe[] = "version: 1\nwear: {input: 'art/*.png', material: metal}\n";
    bench_write(path_join(&arena, folder, "r.yaml"),
                (surf_bytes){(const uint8_t *)recipe, sizeof recipe - 1});
    surf_image_destroy(texture);
    surf_arena_free(&arena);
}

static void time_batches(void) {
    write_project("k1", 1000);
    write_project("k10", 10000);
    bench_cost one = bench_command(3, "surftool build k1/r.yaml -o out1 -j 1");
    bench_cost two = bench_command(3, "surftool build k1/r.yaml -o out1 -j 2");
    bench_cost warm = bench_command(4, "surftool build k1/r.yaml -o out1 --cache cache");
    bench_cost fresh = bench_command(1, "surftool build k1/r.yaml -o fresh --cache cache");
    bench_cost many = bench_command(1, "surftool build k10/r.yaml -o out10 -j 2");
    bench_cost cached = bench_command(4, "surftool build k10/r.yaml -o out10 --cache cache");
    bench_report("1,000 jobs, one thread", one.wall, "s");
    bench_at_least("1,000 jobs, two threads over one", one.wall / two.wall, "times", 1.8);
    bench_at_most("1,000 jobs from a warm cache", warm.wall, "s", 0.5);
    bench_at_most("the same into an empty folder", fresh.wall, "s", 0.5);
    bench_report("time per job at 10,000 over that at 1,000", many.wall / 10 / two.wall, "times");
    bench_report("peak memory, 1,000 jobs", two.peak_bytes / 1e6, "MB");
    bench_report("peak memory, 10,000 jobs", many.peak_bytes / 1e6, "MB");
    bench_at_most("10,000 jobs from a warm cache", cached.wall, "s", 1);
    bench_report("their CPU time on one thread",
                 bench_command(3, "surftool build k10/r.yaml -o out10 --cache cache -j 1").cpu,
                 "s");
    bench_at_most("their peak memory", cached.peak_bytes / 1e6, "MB", 30);
}

static void kill_builds(void) {
    write_project("k", 40);
    bench_command(1, "surftool wear k/r.yaml -o old --seed 1");
    double whole = bench_command(3, "surftool wear k/r.yaml -o new --seed 2").wall;
    int cut_short = 0;
    for (uint32_t i = 0; i < 100; i++) {
        bench_command(1,
                      "rm -rf out; cp -r old out; timeout -s KILL %.4f surftool wear k/r.yaml -o "
                      "out --seed 2 2>&1;"
                      "echo $? > status; cksum old/* new/* | sed 's| [a-z]*/| |' > known;"
                      "! cksum out/* | sed 's| [a-z]*/| |' | grep -vxFf known &&"
                      "surftool wear k/r.yaml -o out --seed 2 && diff -r out new",
                      0.001 + whole * surf_hash_unit(surf_mix(i)));
        cut_short += bench_read("status").data[0] != '0';
    }
    bench_report("builds killed part-way, of 100 tries; none left a torn file", cut_short,
                 "builds");
}

typedef struct codec_case {
    surf_context *ctx;
    surf_image *image;
    surf_buffer file;
} codec_case;

static void encode(void *user) {
    codec_case *c = user;
    surf_buffer_free(&c->file);
    BENCH_MUST(png_encode(c->ctx, c->image, PNG_FAST, &c->file, &err));
}

static void decode(void *user) {
    surf_image *image;
    BENCH_MUST(png_decode(surf_buffer_bytes(&((codec_case *)user)->file), &image, &err));
    surf_image_destroy(image);
}

static void decode_with_libpng(void *user) {
    const codec_case *c = user;
    png_image reader = {.version = PNG_IMAGE_VERSION};
    png_image_begin_read_from_memory(&reader, c->file.data, c->file.size);
    reader.format = PNG_FORMAT_RGBA;
    if (!png_image_finish_read(&reader, NULL, c->image->pixels, 0, NULL))
        bench_die("%s", reader.message);
}

static void time_codec(void) {
    static const char *const parts[] = {"textures/pbr/bricks019/albedo.png",
                                        "textures/pbr/facade005/albedo.png",
                                        "textures/pbr/tiles036/albedo.png"};
    codec_case c = {.ctx = bench_context(1)};
    BENCH_MUST(surf_image_create(2048, 2048, SURF_RGBA8, &c.image, &err));
    for (uint32_t i = 0; i < 4; i++) {
        const char *path = bench_data(parts[i % 3]);
        if (!path) return;
        surf_image *part = bench_read_png(path);
        surf_image_paste(c.image, i % 2 * 1024, i / 2 * 1024, part);
        surf_image_destroy(part);
    }
    bench_report("PNG encode, 2048 x 2048 photograph", bench_call(5, encode, &c).cpu * 1e3, "ms");
    bench_report("PNG decode of the same", bench_call(5, decode, &c).cpu * 1e3, "ms");
    bench_report("the same decode by libpng", bench_call(3, decode_with_libpng, &c).cpu * 1e3,
                 "ms");
}

int main(void) {
    time_codec();
    time_batches();
    kill_builds();
    return 0;
}
