/* Wear's photo look, on one thread unless a row says otherwise.
 *
 * - Flat: the five maps of the corpus's facade, enlarged to 4096 x 4096 and worn in memory as the
 *   slowest usual materials. Rendering is timed, with its streaks but without the survey of seams.
 * - On a model: the same for three 2048 x 2048 maps on SciFiHelmet, for each texel of the picture.
 * - Whole commands: that helmet with its files, and the flat maps for their peak memory.
 *
 * Times are the least CPU time of several runs. */
#include "bench/bench.h"
#include "codec/gltf/gltf.h"
#include "image/pbr.h"
#include "image/resize.h"

#include <stdio.h>

#define SET_MAPS 5

typedef struct work {
    surf_weathering *weathering;
    size_t maps;
} work;

static void render(void *user) {
    const work *w = user;
    surf_image *out[SET_MAPS];
    BENCH_MUST(surf_weathering_render(w->weathering, 0.7F, 0, (uint32_t[]){0, 1, 2, 3, 4}, w->maps,
                                      out, &err));
    for (size_t i = 0; i < w->maps; i++) surf_image_destroy(out[i]);
}

static bench_cost time_render(const surf_pbr_set *set, size_t maps, surf_wear_material material,
                              const surf_wear_model *model, uint32_t threads) {
    surf_wear_params params;
    surf_wear_params_init(&params, sizeof params);
    params.material = material;
    params.look = SURF_WEAR_PHOTO;
    work w = {.maps = maps};
    BENCH_MUST(surf_weathering_create_on(bench_context(threads), set, &params, model, &w.weathering,
                                         &err));
    bench_cost cost = bench_call(2, render, &w);
    surf_weathering_destroy(w.weathering);
    return cost;
}

/* Also writes each map to the scratch folder, by its name. */
static bool enlarge(uint32_t side, size_t maps, surf_pbr_set *set) {
    for (surf_pbr_map map = 0; map < maps; map++) {
        char name[64];
        snprintf(name, sizeof name, "textures/pbr/facade005/%s.png", surf_pbr_name(map));
        const char *path = bench_data(name);
        if (!path) return false;
        surf_image *small = bench_read_png(path), *large;
        BENCH_MUST(surf_image_create(side, side, small->format, &large, &err));
        BENCH_MUST(surf_image_resize(bench_context(1), small, false, large, &err));
        surf_image_destroy(small);
        snprintf(name, sizeof name, "%s.png", surf_pbr_name(map));
        bench_write_png(bench_path(name), large);
        set->maps[map] = large;
    }
    return true;
}

static void bench_flat(void) {
    surf_pbr_set set = {0};
    if (!enlarge(4096, SET_MAPS, &set)) return;
    double nanoseconds = 1e9 / (4096.0 * 4096);
    bench_cost alone = time_render(&set, SET_MAPS, SURF_WEAR_CONCRETE, NULL, 1);
    bench_at_most("flat concrete", alone.cpu * nanoseconds, "ns a texel", 150);
    bench_at_most("flat painted metal",
                  time_render(&set, SET_MAPS, SURF_WEAR_PAINTED_METAL, NULL, 1).cpu * nanoseconds,
                  "ns a texel", 150);
    bench_at_least("its speed-up on two threads",
                   alone.wall / time_render(&set, SET_MAPS, SURF_WEAR_CONCRETE, NULL, 2).wall, "x",
                   1.8);
    for (int map = 0; map < SET_MAPS; map++) surf_image_destroy((surf_image *)set.maps[map]);
    bench_cost cost =
        bench_command(1, "surftool wear -q -j 1 --look photo --material metal --input '{albedo: "
                         "albedo.png, normal: normal.png, "
                         "roughness: roughness.png, metallic: metallic.png, height: height.png}'");
    bench_at_most("peak memory of the command on five 4096 maps", cost.peak_bytes / 1e6, "MB",
                  1200);
}

static surf_status read_helmet_part(void *user, const char *name, surf_bytes *out,
                                    surf_error *err) {
    (void)user, (void)name, (void)err;
    *out = bench_read(bench_data("models/SciFiHelmet/SciFiHelmet.bin"));
    return SURF_OK;
}

static void bench_helmet(void) {
    surf_pbr_set set = {0};
    const char *path = bench_data("models/SciFiHelmet/SciFiHelmet.gltf");
    if (!path || !enlarge(2048, 3, &set)) return;
    surf_wear_model shape;
    surf_wear_model_init(&shape, sizeof shape);
    surf_model *model;
    gltf_notes notes;
    BENCH_MUST(gltf_read(bench_read(path), (surf_side_reader){read_helmet_part, NULL}, false,
                         &model, &notes, &err));
    shape.model = model;
    bench_at_most("concrete on a model",
                  time_render(&set, 3, SURF_WEAR_CONCRETE, &shape, 1).cpu * 1e9 / (2048.0 * 2048),
                  "ns a texel", 400);
    for (int map = 0; map < 3; map++) surf_image_destroy((surf_image *)set.maps[map]);
    bench_cost cost = bench_command(
        2,
        "surftool wear -q -j 1 --look photo --material painted_metal --model '%s' "
        "--input '{albedo: albedo.png, normal: normal.png, roughness: roughness.png}' 2>/dev/null",
        path);
    bench_at_most("SciFiHelmet with three 2048 maps, whole command", cost.cpu, "s", 4);
}

int main(void) {
    bench_helmet();
    bench_flat();
    return 0;
}
