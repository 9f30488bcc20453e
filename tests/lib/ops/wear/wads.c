/* The textures of WADs and maps: what changes, and all that must not. */
#include "geom/level/textures.h"
#include "image/oklab.h"
#include "image/srgb.h"
#include "support/maps.h"

#include <stdlib.h>

enum {
    SIDE = 32,
    AREA = SIDE * SIDE,
    PIXELS = AREA * 85 / 64,
    LUMP = 40 + PIXELS + 772,
    HEAD = 12
};

static const surf_palette *palette(void) {
    static surf_palette colors = {.count = 256};
    const uint8_t *rgb = test_read(test_source("fixtures/chapel.lmp")).data;
    for (size_t i = 0; i < 256; i++) memcpy(colors.rgba[i], rgb + 3 * i, 3);
    return &colors;
}

static uint8_t *pixels_of(test_lump wad, size_t index) {
    return wad.data + HEAD + index * LUMP + 40;
}

/* Each texture is the same noise, in every index but with runs of fullbrights and of the last. */
static test_lump make_wad(bool half_life, const char *const *names) {
    size_t count = 0;
    while (names[count]) count++;
    test_lump wad = {.size = HEAD + count * (LUMP + 32)};
    wad.data = memcpy(SURF_NEW(test_arena(), uint8_t, wad.size), half_life ? "WAD3" : "WAD2", 4);
    test_set32(wad.data + 4, (uint32_t)count);
    test_set32(wad.data + 8, (uint32_t)(HEAD + count * LUMP));
    for (size_t i = 0; i < count; i++) {
        uint8_t *pixels = pixels_of(wad, i), *entry = wad.data + HEAD + count * LUMP + 32 * i;
        const uint32_t numbers[] = {
            SIDE, SIDE, 40, 40 + AREA, 40 + AREA * 5 / 4, 40 + AREA * 21 / 16};
        for (size_t k = 0; k < 6; k++) test_set32(pixels - 24 + 4 * k, numbers[k]);
        memcpy(pixels - 40, names[i], strlen(names[i]));
        uint32_t seed = 1;
        for (size_t at = 0; at < AREA; at++) {
            uint32_t any = test_random(&seed), x = at % SIDE;
            pixels[at] = (uint8_t)(x < 5 ? 255 : x < 11 ? 224 + any % 31 : any % 224);
        }
        pixels[PIXELS + 1] = 1;
        for (size_t k = 0; k < 768; k++)
            pixels[PIXELS + 2 + k] = (uint8_t)(90 + test_random(&seed) % 24);
        test_set32(entry, (uint32_t)(HEAD + i * LUMP));
        test_set32(entry + 4, LUMP);
        entry[12] = half_life ? 0x43 : 0x44;
        memcpy(entry + 16, names[i], strlen(names[i]));
    }
    return wad;
}

#define WAD(half_life, ...) make_wad(half_life, (const char *const[]){__VA_ARGS__, NULL})

static test_lump worn_on(uint32_t threads, test_lump file, float amount, const char *pattern) {
    surf_textures *textures;
    surf_wear_params params;
    surf_wear_params_init(&params, sizeof params);
    params.material = SURF_WEAR_METAL;
    MUST(surf_textures_read(file.data, file.size, palette(), &textures, &err));
    if (pattern) MUST(surf_textures_choose(textures, &pattern, 1, &err));
    MUST(
        surf_wear_textures(test_context(threads, threads > 1), textures, &params, amount, 0, &err));
    test_lump out = {0};
    const void *bytes = surf_textures_file(textures, &out.size);
    cr_assert_eq(out.size, file.size);
    out.data = surf_arena_copy(test_arena(), bytes, out.size);
    surf_textures_destroy(textures);
    return out;
}

static test_lump worn(test_lump file, float amount, const char *pattern) {
    return worn_on(1, file, amount, pattern);
}

static bool same_texture(test_lump a, size_t in_a, test_lump b, size_t in_b) {
    return memcmp(pixels_of(a, in_a), pixels_of(b, in_b), LUMP - 40) == 0;
}

Test(wads, only_the_mips_of_ordinary_textures_change_and_fullbrights_stay_put) {
    test_lump old = WAD(false, "wall", "{fence", "SKY1", "*lava", "Trigger"),
              new = worn(old, 0.9F, NULL);
    for (size_t i = 0; i < 2; i++) {
        const uint8_t *was = pixels_of(old, i), *is = pixels_of(new, i);
        size_t moved = 0;
        for (size_t at = 0; at < AREA; at++) {
            moved += was[at] != is[at];
            cr_assert(was[at] == is[at] || (was[at] < 224 && is[at] < 224));
        }
        cr_expect_gt(moved, AREA / 8);
        memcpy(pixels_of(new, i), was, PIXELS);
    }
    cr_expect_arr_eq(new.data, old.data, old.size);
}

static int kind_of(size_t index, bool masked) {
    return index == 255 && masked ? 2 : index >= 224;
}

static void expect_mip_texel(const uint8_t *corner, size_t side, bool masked, uint8_t got) {
    double sums[3][3] = {{0}}, counts[3] = {0}, least = INFINITY, own = 0;
    for (size_t k = 0; k < side * side; k++) {
        uint8_t index = corner[k / side * SIDE + k % side];
        counts[kind_of(index, masked)]++;
        for (size_t c = 0; c < 3; c++)
            sums[kind_of(index, masked)][c] += surf_srgb()->decode8[palette()->rgba[index][c]];
    }
    int kind = kind_of(got, masked);
    double count = counts[kind], *sum = sums[kind];
    cr_assert(count >= counts[0] && count >= counts[1] && count >= counts[2]);
    surf_lab mean = surf_lab_from_linear((float)(sum[0] / count), (float)(sum[1] / count),
                                         (float)(sum[2] / count));
    for (size_t i = 0; i < 256; i++) {
        surf_lab c = surf_lab_from_srgb8(palette()->rgba[i]);
        double l = c.l - mean.l, a = c.a - mean.a, b = c.b - mean.b,
               distance = l * l + a * a + b * b;
        if (kind_of(i, masked) == kind) least = SURF_MIN(least, distance);
        if (i == got) own = distance;
    }
    cr_assert_leq(own, least + 1e-6);
}

Test(wads, a_mip_s_texel_is_the_nearest_entry_of_its_block_s_commonest_kind) {
    test_lump old = WAD(false, "wall", "{fence"), new = worn(old, 0, NULL);
    for (size_t i = 0; i < 2; i++) {
        const uint8_t *largest = pixels_of(new, i), *texel = largest + AREA;
        cr_expect_arr_eq(largest, pixels_of(old, i), AREA);
        for (size_t side = 2; side <= 8; side *= 2)
            for (size_t y = 0; y < SIDE; y += side)
                for (size_t x = 0; x < SIDE; x += side)
                    expect_mip_texel(largest + y * SIDE + x, side, i == 1, *texel++);
    }
}

static const uint8_t *color_at(test_lump wad, size_t index, size_t at, bool half_life) {
    const uint8_t *pixels = pixels_of(wad, index);
    return half_life ? pixels + PIXELS + 2 + 3 * (size_t)pixels[at] : palette()->rgba[pixels[at]];
}

Test(wads, what_stands_still_in_an_animation_does_not_flicker) {
    for (int half_life = 0; half_life < 2; half_life++) {
        test_lump old = WAD(half_life, "+1fan", "other", "+0FAN", "+afan", "+0fans");
        memset(pixels_of(old, 0), 7, AREA / 2);
        memset(pixels_of(old, 3), 7, AREA / 4);
        test_lump new = worn(old, 0.9F, "+0f?n");
        cr_expect(same_texture(old, 1, new, 1) && same_texture(old, 4, new, 4));
        static const size_t frames[] = {0, 2, 3, 0};
        for (size_t k = 0; k < 3; k++) {
            size_t a = frames[k], b = frames[k + 1], moved = 0;
            for (size_t at = 0; at < AREA; at++) {
                if (pixels_of(old, a)[at] != pixels_of(old, b)[at]) continue;
                moved += memcmp(color_at(old, a, at, half_life), color_at(new, a, at, half_life),
                                3) != 0;
                cr_assert_arr_eq(color_at(new, a, at, half_life), color_at(new, b, at, half_life),
                                 3);
            }
            cr_expect_gt(moved, 20);
        }
    }
}

Test(wads, wear_depends_on_the_name_and_not_on_the_file_or_the_threads) {
    for (int half_life = 0; half_life < 2; half_life++) {
        test_lump few = worn(WAD(half_life, "Wall"), 0.7F, NULL);
        test_lump many = worn_on(5, WAD(half_life, "floor", "+0a", "wall"), 0.7F, NULL);
        cr_expect(same_texture(few, 0, many, 2));
        cr_expect_not(same_texture(few, 0, many, 0));
    }
}

Test(wads, a_full_grey_palette_makes_room_for_rust_and_keeps_its_holes) {
    test_lump old = WAD(true, "{grate"), new = worn(old, 0.9F, NULL),
              light = worn(old, 0.02F, NULL);
    size_t rusty = 0, kept = 0;
    for (size_t at = 0; at < AREA; at++) {
        cr_assert_eq(pixels_of(old, 0)[at] == 255, pixels_of(new, 0)[at] == 255);
        rusty += color_at(new, 0, at, true)[0] > color_at(new, 0, at, true)[2] + 30;
        kept += memcmp(color_at(light, 0, at, true), color_at(old, 0, at, true), 3) == 0;
    }
    cr_expect_gt(rusty, AREA / 16);
    cr_expect_gt(kept, AREA * 3 / 4);
    cr_expect_arr_eq(color_at(new, 0, 0, true), color_at(old, 0, 0, true), 3);
}

Test(wads, a_map_keeps_every_other_lump_and_wears_as_its_wad_does) {
    test_map map = test_chapel();
    surf_bytes old = test_map_bytes(&map), wad = test_map_extract_wad(&map);
    test_lump new = worn((test_lump){.data = (uint8_t *)old.data, old.size}, 0.8F, "wall");
    test_lump new_wad = worn((test_lump){.data = (uint8_t *)wad.data, wad.size}, 0.8F, "wall");
    surf_level *level, *supplied = test_level(&map);
    MUST(surf_level_use_wad(supplied, new_wad.data, new_wad.size, &err));
    MUST(surf_level_read(new.data, new.size, true, &level, &err));
    size_t number = level->texinfos[level->faces[test_level_face(level, "wall")].texinfo].texture;
    const surf_level_texture *wall = &level->textures[number];
    size_t start = (size_t)(wall->mips[0] - new.data),
           size = (size_t)wall->width * wall->height * 85 / 64;
    cr_expect_arr_eq(wall->mips[0], supplied->textures[number].mips[0], size);
    cr_expect_arr_neq(wall->mips[0], old.data + start, size);
    memcpy(new.data + start, old.data + start, size);
    cr_expect_arr_eq(new.data, old.data, old.size);
    surf_level_destroy(level);
}

Test(wads, two_entries_may_share_a_texture_but_nothing_else_may_overlap_one) {
    test_lump wad = WAD(false, "wall", "twin");
    uint8_t *second = wad.data + wad.size - 32;
    test_set32(second, HEAD);
    cr_expect(same_texture(worn(wad, 0.7F, NULL), 0, worn(WAD(false, "wall"), 0.7F, NULL), 0));
    surf_textures *textures;
    second[12] = 0x42;
    MUST_FAIL(surf_textures_read(wad.data, wad.size, palette(), &textures, &err), "wall overlaps");
    wad = WAD(false, "wall");
    MUST_FAIL(surf_textures_read(wad.data, wad.size, NULL, &textures, &err), "`palette`");
    test_set32(pixels_of(wad, 0) - 4, LUMP);
    MUST_FAIL(surf_textures_read(wad.data, wad.size, palette(), &textures, &err), "damaged");
    cr_expect_null(textures);
}

Test(wads, a_file_that_is_cut_anywhere_is_refused) {
    test_lump wad = WAD(true, "wall");
    surf_textures *textures;
    for (size_t size = 0; size < wad.size; size++)
        cr_assert_eq(surf_textures_read(wad.data, size, NULL, &textures, NULL), SURF_E_FORMAT);
}
