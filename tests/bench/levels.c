/* Wear on a 2048 x 2048 level picture, which is a fixture tiled: CPU time of surf_wear_levels on
 * one thread with default keys, without files, best of five. The target is a twentieth of the 1.45
 * s that a numpy version of the same stages takes for the wall. */
#include "bench/bench.h"

#include <stdio.h>
#include <stdlib.h>

enum { SIDE = 2048 };

typedef struct trial {
    surf_context *ctx;
    surf_image *picture;
    surf_levels_params params;
} trial;

static surf_image *tiled(const char *fixture) {
    char path[4096];
    snprintf(path, sizeof path, "%s/fixtures/%s", getenv("SOURCE"), fixture);
    surf_image *tile = bench_read_png(path), *picture = NULL;
    BENCH_MUST(surf_image_create(SIDE, SIDE, SURF_INDEXED8, &picture, &err));
    picture->palette = tile->palette;
    for (size_t y = 0; y < SIDE; y++) {
        const uint8_t *from = surf_image_row(tile, y % tile->height);
        for (size_t x = 0; x < SIDE; x++)
            ((uint8_t *)surf_image_row(picture, y))[x] = from[x % tile->width];
    }
    return picture;
}

static void wear(void *user) {
    const trial *t = user;
    surf_image *worn = NULL;
    BENCH_MUST(surf_wear_levels(t->ctx, t->picture, &t->params, 0.5F, 0, &worn, NULL, &err));
    surf_image_destroy(worn);
}

int main(void) {
    trial t = {.ctx = bench_context(1), .picture = tiled("levels_wall.png")};
    surf_levels_params_init(&t.params, sizeof t.params);
    bench_at_most("wall, 2048 x 2048", bench_call(5, wear, &t).cpu * 1000, "ms", 1450.0 / 20);
    surf_image_destroy(t.picture);
    t.picture = tiled("levels_floor.png");
    t.params.common.surface = SURF_WEAR_FLOOR;
    bench_at_most("floor, 2048 x 2048", bench_call(5, wear, &t).cpu * 1000, "ms", 1450.0 / 20);
    surf_image_destroy(t.picture);
    return 0;
}
