/* Wear on a WAD, by the command line, from reading it to writing it: CPU seconds on one thread,
 * best of three. The WAD has 500 textures of 128 x 128, which is large for Quake's: the chapel's
 * walls, floors and doors, tiled to that size. In the WAD3 each has a full palette of its own. */
#include "bench/bench.h"
#include "geom/level/textures.h"

#include <stdio.h>
#include <stdlib.h>

enum { COUNT = 500, SIDE = 128, AREA = SIDE * SIDE, LUMP = 40 + AREA * 85 / 64 + 772 };

static surf_bytes fixture(const char *name) {
    char path[4096];
    snprintf(path, sizeof path, "%s/fixtures/%s", getenv("SOURCE"), name);
    return bench_read(path);
}

static void put_name(surf_buffer *out, uint32_t number) {
    char name[16] = "";
    snprintf(name, sizeof name, "wall%u", number);
    surf_put(out, name, sizeof name);
}

static void put_texture(surf_buffer *out, uint32_t number, const surf_stored_texture *source,
                        const uint8_t *colors, bool half_life) {
    const uint32_t header[] = {SIDE, SIDE, 40, 40 + AREA, 40 + AREA * 5 / 4, 40 + AREA * 21 / 16};
    put_name(out, number);
    for (size_t i = 0; i < SURF_COUNT(header); i++) surf_put_u32(out, header[i]);
    for (size_t i = 0; i < AREA * 85 / 64; i++) {
        uint8_t index =
            source->mips[0][i / SIDE % source->height * source->width + i % SIDE % source->width];
        surf_put_u8(out, half_life && i < 256 ? (uint8_t)i : index);
    }
    surf_put_u16(out, 256);
    surf_put(out, colors, 768);
    surf_put_u16(out, 0);
}

static void write_wad(bool half_life) {
    static const char *const sources[] = {"wall", "flagstones", "planks", "door", "iron"};
    surf_bytes map = fixture("chapel.bsp"), colors = fixture("chapel.lmp");
    surf_textures *textures;
    BENCH_MUST(
        surf_textures_read(map.data, map.size, &(surf_palette){.count = 256}, &textures, &err));
    BENCH_MUST(surf_textures_choose(textures, sources, SURF_COUNT(sources), &err));
    surf_buffer out = {0};
    surf_put_text(&out, half_life ? "WAD3" : "WAD2");
    surf_put_u32(&out, COUNT);
    surf_put_u32(&out, 12 + COUNT * LUMP);
    for (uint32_t i = 0; i < COUNT; i++)
        put_texture(&out, i, textures->chosen[i % textures->chosen_count], colors.data, half_life);
    for (uint32_t i = 0; i < COUNT; i++) {
        const uint32_t entry[] = {12 + i * LUMP, LUMP, LUMP, half_life ? 0x43 : 0x44};
        for (size_t k = 0; k < SURF_COUNT(entry); k++) surf_put_u32(&out, entry[k]);
        put_name(&out, i);
    }
    bench_write(bench_path("a.wad"), surf_buffer_bytes(&out));
    surf_buffer_free(&out);
    surf_textures_destroy(textures);
}

#define WEAR "surftool wear -q -j 1 --material metal --amount 0.8 -o b.wad "

int main(void) {
    write_wad(false);
    bench_at_most("WAD2 of 500 textures",
                  bench_command(3, WEAR "a.wad --palette \"$SOURCE/fixtures/chapel.lmp\"").cpu, "s",
                  2);
    write_wad(true);
    bench_at_most("WAD3 of 500 textures", bench_command(3, WEAR "a.wad").cpu, "s", 2);
    if (bench_data("maps/librequake/lq_dev.wad"))
        bench_at_most("lq_dev.wad, 453 textures",
                      bench_command(3, WEAR "\"$BENCH_DATA/maps/librequake/lq_dev.wad\" --palette "
                                            "\"$BENCH_DATA/maps/gfx/palette.lmp\"")
                          .cpu,
                      "s", 2);
    return 0;
}
