/* Lit surfaces on two real maps.
 *
 * Building: every shown face at mip 0, on one thread, through surf_surface_fetch with a cache of
 * one slot, so that allocation, the lock and the look-up are all in the time. Indexed uses the grey
 * lump and the game's table, and full colour the .lit. The best CPU time of nine passes counts.
 *
 * Exporting: the command line makes the whole atlas. The share of PNG encoding and digests is the
 * CPU time to encode and digest its pages again here, over that of the command on one thread. */
#include "bench/bench.h"
#include "codec/picture/png.h"
#include "format/bsp.h"
#include "ops/lightbake/surfaces/level_faces.h"

#include <stdio.h>
#include <unistd.h>

typedef struct pass {
    surf_context *ctx;
    surf_level *level;
    surf_shading *shading;
    double texels;
} pass;

static void build_all(void *user) {
    pass *run = user;
    surf_surface_cache *cache;
    BENCH_MUST(surf_surface_cache_create(1, &cache, &err));
    run->texels = 0;
    for (size_t i = 0; i < run->level->face_count; i++) {
        if (!surf_level_face_is_shown(run->level, &run->level->faces[i])) continue;
        surf_face face = surf_level_lit_face(run->level, &run->level->faces[i], -1);
        surf_surface *surface;
        surf_surface_cache_clear(cache);
        BENCH_MUST(
            surf_surface_fetch(run->ctx, cache, 0, 0, &face, run->shading, NULL, &surface, &err));
        run->texels += (double)surf_image_area(surf_surface_image(surface));
        surf_surface_destroy(surface);
    }
    surf_surface_cache_destroy(cache);
}

static const char *text(const char *format, const char *name) {
    static char line[256];
    snprintf(line, sizeof line, format, name);
    return line;
}

static void time_building(const char *name, surf_surface_mode mode) {
    surf_palette palette = {.count = 256};
    const uint8_t *colors = bench_read(bench_data("maps/gfx/palette.lmp")).data;
    for (size_t i = 0; i < 256; i++) memcpy(palette.rgba[i], colors + 3 * i, 3);
    surf_shading_params params;
    surf_shading_params_init(&params, sizeof params);
    params.mode = mode;
    params.palette = &palette;
    params.fullbrights = 1;
    pass run = {.ctx = bench_context(1)};
    surf_bsp_file file;
    BENCH_MUST(
        surf_bsp_open(bench_read(bench_data(text("maps/librequake/%s.bsp", name))), &file, &err));
    BENCH_MUST(surf_bsp_read(&file, true, &run.level, &err));
    bool indexed = mode == SURF_SURFACE_INDEXED;
    if (indexed)
        params.table = bench_read(bench_data("maps/gfx/colormap.lmp")).data;
    else
        BENCH_MUST(surf_lit_apply(
            run.level, bench_read(bench_data(text("maps/librequake/%s.lit", name))), &err));
    BENCH_MUST(surf_shading_create(&params, &run.shading, &err));
    double seconds = bench_call(9, build_all, &run).cpu;
    bench_at_least(text(indexed ? "%s, indexed surfaces" : "%s, full-colour surfaces", name),
                   run.texels / seconds / 1e6, "Mtexel/s", indexed ? 1250 : 500);
    surf_shading_destroy(run.shading);
    surf_level_destroy(run.level);
}

typedef struct encoding {
    surf_context *ctx;
    surf_image *page;
    volatile uint64_t digest;
} encoding;

static void encode_page(void *user) {
    encoding *work = user;
    surf_buffer file = {0};
    BENCH_MUST(png_encode(work->ctx, work->page, PNG_FAST, &file, &err));
    work->digest = surf_image_digest(work->page);
    surf_buffer_free(&file);
}

static void time_export(const char *name) {
#define EXPORT                                                                                     \
    "surftool lightbake \"$BENCH_DATA/maps/librequake/%s.bsp\" -q --palette "                      \
    "\"$BENCH_DATA/maps/gfx/palette.lmp\" -o %s "
#define PAGES "--output '%s/p<page>.png' "
    bench_cost one = bench_command(1, EXPORT PAGES "-j 1", name, name, name);
    bench_cost two = bench_command(1, EXPORT PAGES "-j 2", name, name, name);
    bench_cost all = bench_command(1, EXPORT "-j 2", name, name);
    encoding work = {.ctx = bench_context(1)};
    double seconds = 0;
    for (int page = 0;; page++) {
        char path[64];
        snprintf(path, sizeof path, "%s/p%d.png", name, page);
        if (access(bench_path(path), F_OK) != 0) break;
        work.page = bench_read_png(bench_path(path));
        seconds += bench_call(1, encode_page, &work).cpu;
        surf_image_destroy(work.page);
    }
    bench_report(text("%s atlas, one thread", name), one.wall, "s");
    bench_at_least(text("%s atlas, share of PNG and digests", name), 100 * seconds / one.cpu, "%",
                   66.7);
    bench_report(text("%s atlas, two threads over one", name), one.wall / two.wall, "x");
    bench_at_most(text("%s atlas, model and preview, peak memory", name), all.peak_bytes / 1e6,
                  "MB", 400);
}

int main(void) {
    static const char *const maps[] = {"e2m2", "e2m3"};
    if (!bench_data("maps/librequake/e2m2.bsp")) return 0;
    for (size_t i = 0; i < SURF_COUNT(maps); i++) {
        time_building(maps[i], SURF_SURFACE_INDEXED);
        time_building(maps[i], SURF_SURFACE_RGBA);
    }
    for (size_t i = 0; i < SURF_COUNT(maps); i++) time_export(maps[i]);
    return 0;
}
