/* Wear on textures and PBR sets, on one thread unless a row says otherwise.
 *
 * - A set: the five maps of the corpus's facade at 1024 x 1024, and the same tiled to 4096 x 4096,
 *   worn in memory. Peak memory is that of the command on the larger one, files included.
 * - A photograph: the corpus's brick albedo, tiled to 2048 x 2048 with every other copy mirrored
 *   so that deflate finds no repeats. The whole command is timed against libpng writing the same
 *   picture as RGB with its default settings.
 * - A one-off: the whole command on fixtures/panel.png, which is 128 x 128 and indexed.
 *
 * Both sizes of set take fresh pages from the system on every run, as a command does. Left to
 * itself, malloc would hand the smaller one its last run's pages, and only the larger would pay.
 *
 * Times are the least CPU time of several runs. */
#include "bench/bench.h"
#include "image/pbr.h"

#include <malloc.h>
#include <png.h>
#include <stdio.h>
#include <stdlib.h>

#define SET_MAPS 5

typedef struct work {
    surf_context *ctx;
    surf_pbr_set set;
    uint8_t *rgb;
} work;

static surf_image *tiled(const surf_image *tile, uint32_t times) {
    surf_image *image;
    BENCH_MUST(
        surf_image_create(tile->width * times, tile->height * times, tile->format, &image, &err));
    size_t size = surf_format_size(tile->format);
    for (uint32_t y = 0; y < image->height; y++) {
        uint8_t *to = surf_image_row(image, y);
        for (uint32_t x = 0; x < image->width; x++) {
            uint32_t copy = x / tile->width, column = x % tile->width;
            const uint8_t *from = surf_image_row(tile, (y + copy / 2 * 128) % tile->height);
            memcpy(to + x * size, from + (copy % 2 ? tile->width - 1 - column : column) * size,
                   size);
        }
    }
    return image;
}

static void wear_set(void *user) {
    const work *w = user;
    surf_wear_params params;
    surf_wear_params_init(&params, sizeof params);
    params.material = SURF_WEAR_METAL;
    surf_weathering *weathering;
    surf_image *out[SET_MAPS];
    BENCH_MUST(surf_weathering_create(w->ctx, &w->set, &params, &weathering, &err));
    BENCH_MUST(surf_weathering_render(weathering, 0.7F, 0, (uint32_t[]){0, 1, 2, 3, 4}, SET_MAPS,
                                      out, &err));
    surf_weathering_destroy(weathering);
    for (int i = 0; i < SET_MAPS; i++) surf_image_destroy(out[i]);
}

static void bench_sets(void) {
#ifdef M_MMAP_THRESHOLD
    mallopt(M_MMAP_THRESHOLD, 128 << 10);
#endif

    work small = {.ctx = bench_context(1)}, large = small;
    for (surf_pbr_map map = 0; map < SET_MAPS; map++) {
        char name[64];
        snprintf(name, sizeof name, "textures/pbr/facade005/%s.png", surf_pbr_name(map));
        const char *path = bench_data(name);
        if (!path) return;
        small.set.maps[map] = bench_read_png(path);
        large.set.maps[map] = tiled(small.set.maps[map], 4);
        snprintf(name, sizeof name, "%s.png", surf_pbr_name(map));
        bench_write_png(bench_path(name), large.set.maps[map]);
    }
    double seconds = bench_call(7, wear_set, &small).cpu;
    bench_cost alone = bench_call(3, wear_set, &large);
    bench_at_most("1024 x 1024 set of five maps", seconds, "s", 0.12);
    bench_report("4096 x 4096 set of five maps", alone.cpu, "s");
    bench_at_most("its time for each texel, over that at 1024", alone.cpu / 16 / seconds, "x", 1.3);

    large.ctx = bench_context(2);
    bench_report("its speed-up on two threads", alone.wall / bench_call(2, wear_set, &large).wall,
                 "x");
    for (int map = 0; map < SET_MAPS; map++) surf_image_destroy((surf_image *)large.set.maps[map]);
    bench_cost cost = bench_command(
        1,
        "surftool wear -q -j 1 --material metal --input '{albedo: albedo.png, normal: normal.png, "
        "roughness: roughness.png, metallic: metallic.png, height: height.png}'");
    bench_at_most("its command's peak memory", cost.peak_bytes / 1e6, "MB", 1000);
}

static void write_with_libpng(void *user) {
    const work *w = user;
    const surf_image *photo = w->set.maps[0];
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = photo->width,
                       .height = photo->height,
                       .format = PNG_FORMAT_RGB};
    if (!png_image_write_to_file(&image, bench_path("photo.png"), 0, w->rgb, 0, NULL))
        bench_die("libpng: %s", image.message);
}

static void bench_photograph(void) {
    const char *path = bench_data("textures/pbr/bricks019/albedo.png");
    if (!path) return;
    surf_image *photo = tiled(bench_read_png(path), 2);
    size_t area = surf_image_area(photo);
    work w = {.set = {{photo}}, .rgb = malloc(3 * area)};
    if (!w.rgb) bench_die("out of memory");
    for (size_t i = 0; i < area; i++)
        memcpy(w.rgb + 3 * i, (const uint8_t *)photo->pixels + 4 * i, 3);
    double libpng = bench_call(2, write_with_libpng, &w).cpu;
    free(w.rgb);
    surf_image_destroy(photo);
    bench_cost cost = bench_command(3, "surftool wear photo.png -q -j 1 --material stone");
    bench_report("libpng writing a 2048 x 2048 photograph", libpng, "s");
    bench_at_most("the whole command on it", cost.cpu, "s", libpng / 2);
    bench_at_most("its peak memory", cost.peak_bytes / (double)area, "bytes a texel", 40);
    bench_cost shared = bench_command(3, "surftool wear photo.png -q -j 2 --material stone");
    bench_at_least("its speed-up on two threads", cost.wall / shared.wall, "times", 1.8);
}

int main(void) {
    bench_cost cost = bench_command(
        10, "surftool wear \"$SOURCE/fixtures/panel.png\" -q -j 1 --material metal -o worn.png");
    bench_at_most("128 x 128 one-off", cost.cpu * 1000, "ms", 10);
    bench_photograph();
    bench_sets();
    return 0;
}
