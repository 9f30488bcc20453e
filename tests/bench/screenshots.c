/* `diff` on 1920 x 1080 screenshots, beside odiff's own binary (with no Node.js in between).
 *
 * The screenshots are previews of the chapel, written again by libpng at its defaults, as a game
 * would write them. Both tools count every texel that differs at all, and times are for the whole
 * command. In the folder, no two files have the same bytes, so nothing is spared a
 * decoding, and odiff runs two at a time. */
#include "bench/bench.h"

#include "sys/file.h"
#include "sys/host.h"

#include <png.h>
#include <stdio.h>

#define FOLDER_PAIRS 20
#define ODIFF "\"$SURFTOOL_BUILD\"/odiff/node_modules/@odiff/*/odiff"

static void write_with_libpng(const char *path, const surf_image *image) {
    png_image writer = {.version = PNG_IMAGE_VERSION,
                        .width = image->width,
                        .height = image->height,
                        .format = PNG_FORMAT_RGBA};
    if (!png_image_write_to_file(&writer, bench_path(path), 0, image->pixels, 0, NULL))
        bench_die("%s", writer.message);
}

static surf_image *take_screenshot(int zoom_percent) {
    bench_command(1,
                  "surftool lightbake \"$SOURCE/fixtures/chapel.bsp\" --palette "
                  "\"$SOURCE/fixtures/chapel.lmp\" "
                  "--preview-size '[1920, 1080]' --camera.zoom %g --output.preview view.png",
                  zoom_percent / 100.0);
    return bench_read_png("view.png");
}

static void write_screenshots(void) {
    surf_image *first = take_screenshot(100), *other = take_screenshot(103);
    write_with_libpng("golden.png", first);
    write_with_libpng("moved.png", other);
    for (size_t y = 40; y < 80; y++) memset((uint8_t *)surf_image_row(first, y) + 400, 255, 800);
    write_with_libpng("clock.png", first);
    bench_command(1,
                  "mkdir old new; for n in $(seq %d); do cp golden.png old/$n.png; cp clock.png "
                  "new/$n.png; done",
                  FOLDER_PAIRS);
    bench_report("a screenshot's file", (double)bench_read("golden.png").size / 1e6, "MB");
    surf_image_destroy(first);
    surf_image_destroy(other);
}

static bool has_odiff(void) {
    char path[1024];
    snprintf(path, sizeof path, "%s/odiff", host_variable("SURFTOOL_BUILD"));
    if (file_look(path).kind == FILE_FOLDER) return true;
    puts("left out: odiff, which needs npm");
    return false;
}

/* Each must end with the status that means a difference. */
static void race(const char *what, const char *ours, const char *theirs, int their_status) {
    bench_cost own = bench_command(5, "surftool diff %s; test $? = 1", ours);
    bench_report(what, own.wall * 1e3, "ms");
    bench_report("  CPU time", own.cpu * 1e3, "ms");
    if (!has_odiff()) return;
    bench_cost peer = bench_command(5, "%s 2>&1; test $? = %d", theirs, their_status);
    bench_report("  odiff's CPU time", peer.cpu * 1e3, "ms");
    bench_at_least("  odiff's wall time over ours", peer.wall / own.wall, "times", 1);
}

int main(void) {
    enum { ODIFF_DIFFERS = 22, XARGS_SAW_FAILURES = 123 };
    write_screenshots();
    race("one pair, with a small change", "golden.png clock.png",
         ODIFF " -t 0 golden.png clock.png", ODIFF_DIFFERS);
    race("the same on one thread", "golden.png clock.png -j 1", ODIFF " -t 0 golden.png clock.png",
         ODIFF_DIFFERS);
    race("one pair, changed all over", "golden.png moved.png", ODIFF " -t 0 golden.png moved.png",
         ODIFF_DIFFERS);
    race("a small change, drawn", "golden.png clock.png -o d.png",
         ODIFF " -t 0 golden.png clock.png d.png", ODIFF_DIFFERS);
    race("a folder of 20 pairs", "old new -j 2",
         "ls old | xargs -P 2 -I NAME " ODIFF " -t 0 old/NAME new/NAME", XARGS_SAW_FAILURES);
    return 0;
}
