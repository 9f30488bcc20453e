/* Block compression: one thread, encoding alone, no mips, on the albedos of three 1024 x 1024
 * materials, and for BC5 on the third one's normal map. Rates are over all three together. The
 * peers are not packaged, so their figures are quoted, and astcenc's own timing of its fastest
 * preset stands beside them as a yardstick. Then whole commands, on the albedos tiled to 4096. */
#include "bench/bench.h"

#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>

enum { PICTURES = 3 };
static const char *const names[PICTURES] = {"bricks019", "facade005", "tiles036"};

static const struct row {
    const char *title;
    surf_gpu_format format;
    surf_quality quality;
    double rate, psnr[PICTURES]; /* the targets */
    double of_astcenc;           /* the peer's time */
} rows[] = {
    {"BC7 fast", SURF_GPU_BC7, SURF_QUALITY_FAST, 33, {48.74, 49.41, 56.54}, 0.18},
    {"BC7 normal", SURF_GPU_BC7, SURF_QUALITY_NORMAL, 4.7, {49.37, 51.86, 59.19}, 1.62},
    {"BC7 best", SURF_GPU_BC7, SURF_QUALITY_BEST, 1.9, {49.62, 52.25, 60.49}, 4.69},
    {"BC1 normal", SURF_GPU_BC1, SURF_QUALITY_NORMAL, 2.7, {41.09, 41.49, 42.69}, 0},
    {"BC5 normal", SURF_GPU_BC5, SURF_QUALITY_NORMAL, 7.6, {0, 0, 50.94}, 0},
};

typedef struct encoding {
    surf_context *ctx;
    const surf_image *image;
    surf_encode_params params;
    double psnr;
} encoding;

static void encode(void *user) {
    encoding *e = user;
    surf_gpu_picture *picture;
    BENCH_MUST(surf_encode(e->ctx, e->image, &e->params, &picture, &err));
    e->psnr = surf_gpu_picture_psnr(picture);
    surf_gpu_picture_destroy(picture);
}

static encoding encoding_of(const struct row *row, const surf_image *image, uint32_t threads) {
    encoding e = {bench_context(threads), .image = image};
    surf_encode_params_init(&e.params, sizeof e.params);
    e.params.format = row->format;
    e.params.quality = row->quality;
    e.params.role = row->format == SURF_GPU_BC5 ? SURF_ROLE_NORMAL : SURF_ROLE_COLOR;
    e.params.mips = 0;
    return e;
}

static void time_row(const struct row *row, surf_image *const *pictures, double astcenc) {
    char what[80];
    double seconds = 0, texels = 0;
    for (int i = 0; i < PICTURES; i++) {
        if (row->psnr[i] == 0) continue;
        encoding e = encoding_of(row, pictures[row->format == SURF_GPU_BC5 ? PICTURES : i], 1);
        seconds += bench_call(3, encode, &e).cpu;
        texels += (double)surf_image_area(e.image);
        e.params.measure = 1;
        encode(&e);
        snprintf(what, sizeof what, "%s, %s", row->title, names[i]);
        bench_at_least(what, e.psnr, "dB", row->psnr[i]);
    }
    bench_at_least(row->title, texels / seconds / 1e6, "Mtexel/s", row->rate);
    if (row->of_astcenc > 0)
        bench_at_most("its time over astcenc's", seconds / astcenc, "times", row->of_astcenc);
}

static double time_astcenc(const surf_image *image) {
    bench_write_png(bench_path("a.png"), image);
    bench_command(1, "surftool convert a.png -o a.tga");
    bench_command(1,
                  "sh -c 'for run in 1 2 3; do astcenc -cl a.tga a.astc 4x4 -fastest -j 1; done' | "
                  "awk '/Coding time/ {print $3}' | sort -n > seconds");
    return strtod((const char *)bench_read(bench_path("seconds")).data, NULL);
}

static void time_large(surf_image *const *pictures) {
    surf_image *large;
    BENCH_MUST(surf_image_create(4096, 4096, SURF_RGBA8, &large, &err));
    for (uint32_t i = 0; i < 16; i++)
        surf_image_paste(large, i % 4 * 1024, i / 4 * 1024, pictures[i % PICTURES]);
    encoding one = encoding_of(&rows[1], large, 1), two = encoding_of(&rows[1], large, 2);
    bench_at_least("BC7 normal, 4096 x 4096, on two threads",
                   bench_call(1, encode, &one).wall / bench_call(2, encode, &two).wall, "times",
                   1.9);
    bench_write_png(bench_path("large.png"), large);
    surf_image_destroy(large);
    bench_cost cost = bench_command(1, "surftool convert large.png -o large.dds -j 1");
    bench_report("from PNG to DDS with mips, whole command", cost.cpu, "s");
    bench_at_most("its peak memory", cost.peak_bytes / 1e6, "MB", 300);
}

int main(void) {
    surf_image *pictures[PICTURES + 1];
    double astcenc = 0;
    for (int i = 0; i <= PICTURES; i++) {
        char name[80];
        snprintf(name, sizeof name, "textures/pbr/%s/%s.png", names[i < PICTURES ? i : i - 1],
                 i < PICTURES ? "albedo" : "normal");
        const char *path = bench_data(name);
        if (!path) return 0;
        pictures[i] = bench_read_png(path);
        if (i < PICTURES) astcenc += time_astcenc(pictures[i]);
    }
    bench_report("astcenc -fastest", PICTURES * 1.048576 / astcenc, "Mtexel/s");
    for (size_t i = 0; i < SURF_COUNT(rows); i++) time_row(&rows[i], pictures, astcenc);
    time_large(pictures);
    return 0;
}
