#include "image/gpu/encode.h"
#include "image/gpu/bc6h.h"
#include "image/gpu/bc7.h"
#include "image/gpu/partitions.h"
#include "image/linear.h"
#include "support/support.h"

#include <math.h>

static const surf_gpu_format block_formats[] = {SURF_GPU_BC1, SURF_GPU_BC3,  SURF_GPU_BC4,
                                                SURF_GPU_BC5, SURF_GPU_BC6H, SURF_GPU_BC7};

static surf_encode_params params_for(surf_gpu_format format, surf_quality quality) {
    surf_encode_params params;
    surf_encode_params_init(&params, sizeof params);
    params.role = SURF_ROLE_DATA;
    params.format = format;
    params.quality = quality;
    params.mips = 0;
    params.measure = 1;
    return params;
}

static surf_image *round_trip(const surf_image *image, surf_encode_params params, float *psnr) {
    surf_gpu_picture *picture;
    surf_image *back;
    MUST(surf_encode(test_context(1, true), image, &params, &picture, &err));
    MUST(surf_gpu_decode(picture, 0, &back, &err));
    if (psnr) *psnr = surf_gpu_picture_psnr(picture);
    surf_gpu_picture_destroy(picture);
    return test_keep(back);
}

/* Ramps, edges and noise. With `holes`, alpha is 0, 255 or between, and some blocks are opaque. */
static surf_image *varied(uint32_t width, uint32_t height, bool holes, uint32_t seed) {
    surf_image *image = test_image(width, height, SURF_RGBA8);
    uint8_t *rgba = image->pixels;
    for (uint32_t y = 0; y < height; y++) {
        for (uint32_t x = 0; x < width; x++, rgba += 4) {
            uint32_t noise = test_random(&seed) % (1 + y / 2), edge = (x + y / 2) / 7 % 2 * 70;
            uint32_t pick = test_random(&seed) % 1024;
            rgba[0] = (uint8_t)(x % 64 * 2 + edge + noise);
            rgba[1] = (uint8_t)(40 + y * 2 + noise);
            rgba[2] = (uint8_t)(200 - edge - noise - pick % 3);
            rgba[3] = !holes || x < 8 || pick >= 600 ? 255 : pick < 256 ? (uint8_t)pick : 0;
        }
    }
    return image;
}

Test(encode, neither_kernels_nor_threads_change_a_byte) {
    for (uint32_t i = 0; i < SURF_COUNT(block_formats) * 3 * 2; i++) {
        surf_encode_params params = params_for(block_formats[i / 6], i % 3);
        const surf_image *image = varied(37, 22, i % 6 >= 3, i);
        surf_gpu_picture *a, *b;
        params.mips = 1;
        MUST(surf_encode(test_context(1, false), image, &params, &a, &err));
        MUST(surf_encode(test_context(3, true), image, &params, &b, &err));
        cr_expect_eq(a->level_count, 6);
        for (uint32_t n = 0; n < a->level_count; n++)
            cr_expect(!memcmp(a->levels[n].data, b->levels[n].data, a->levels[n].size),
                      "format %u, quality %u, level %u", params.format, params.quality, n);
        surf_gpu_picture_destroy(a);
        surf_gpu_picture_destroy(b);
    }
}

Test(encode, the_psnr_is_that_of_the_decoded_picture_and_rises_with_quality) {
    static const struct {
        surf_gpu_format format;
        size_t channels;
        float floor;
    } cases[] = {{SURF_GPU_BC1, 3, 36},
                 {SURF_GPU_BC3, 3, 36},
                 {SURF_GPU_BC4, 1, 41},
                 {SURF_GPU_BC5, 2, 43},
                 {SURF_GPU_BC7, 3, 37}};
    const surf_image *image = varied(48, 32, false, 1);
    for (size_t i = 0; i < SURF_COUNT(cases); i++) {
        float last = cases[i].floor, reported;
        for (surf_quality quality = 0; quality < 3; quality++) {
            surf_image *back = round_trip(image, params_for(cases[i].format, quality), &reported);
            double sum = 0;
            for (uint32_t at = 0; at < 48 * 32; at++) {
                uint8_t got[4], meant[4];
                surf_image_read8(back, at % 48, at / 48, 1, got);
                surf_image_read8(image, at % 48, at / 48, 1, meant);
                for (size_t c = 0; c < cases[i].channels; c++) sum += pow(got[c] - meant[c], 2);
            }
            double psnr = 10 * log10(255.0 * 255 * 48 * 32 * (double)cases[i].channels / sum);
            cr_expect_float_eq(reported, psnr, 0.001);
            cr_expect_gt(reported, last - 0.05F, "case %zu at %d: %g", i, quality, psnr);
            last = reported;
        }
    }
}

Test(encode, every_flat_value_is_exact) {
    surf_image *image = test_image(64, 64, SURF_RGBA8);
    uint8_t(*rgba)[4] = image->pixels;
    for (uint32_t i = 0; i < 64 * 64; i++) {
        uint8_t value = (uint8_t)(i / 256 * 16 + i % 64 / 4);
        memcpy(rgba[i], (uint8_t[]){value, (uint8_t)~value, value ^ 85, value ^ 7}, 4);
    }
    static const surf_gpu_format exact[] = {SURF_GPU_BC4, SURF_GPU_BC5, SURF_GPU_BC7};
    for (uint32_t i = 0; i < 9; i++) {
        float psnr;
        round_trip(image, params_for(exact[i / 3], i % 3), &psnr);
        cr_expect_eq(psnr, SURF_EXACT_PSNR, "format %d at %u", exact[i / 3], i % 3);
    }
}

Test(encode, clear_and_opaque_stay_so_and_bc1_cuts_at_the_cutoff) {
    static const surf_gpu_format formats[] = {SURF_GPU_BC1, SURF_GPU_BC3, SURF_GPU_BC7};
    for (uint32_t i = 0; i < 9; i++) {
        const surf_image *image = varied(64, 24, true, i);
        surf_encode_params params = params_for(formats[i / 3], i % 3);
        params.alpha_cutoff = 0.2F;
        const uint8_t *meant = image->pixels, *got = round_trip(image, params, NULL)->pixels;
        for (size_t at = 3; at < 4 * surf_image_area(image); at += 4) {
            if (params.format == SURF_GPU_BC1)
                cr_assert_eq(got[at], meant[at] >= 51 ? 255 : 0);
            else if (meant[at] % 255 == 0)
                cr_assert_eq(got[at], meant[at], "case %u, byte %zu", i, at);
        }
    }
}

/* Ends and indices that each mode holds exactly, with every anchor in either state. */
Test(encode, a_bc7_block_decodes_to_the_blend_of_the_ends_that_it_was_packed_from) {
    uint32_t seed = 5;
    for (uint32_t round = 0; round < 2000; round++) {
        const surf_bc7_mode *m = &surf_bc7_modes[round % 8];
        surf_bc7_block block = {round % 8, .partition = test_random(&seed) % (1U << m->partition)};
        uint32_t top = (1U << m->index) - 1, indices[16], texels[16];
        for (int i = 0; i < 16; i++) {
            indices[i] = test_random(&seed) & top;
            block.indices |= (uint64_t)indices[i] << 4 * i;
        }
        /* Each channel is 0 or 255, and a p-bit makes all of an end's channels alike. */
        for (int s = 0; s < m->subsets; s++) {
            uint32_t first = test_random(&seed) % 2 ? 0xffffffff : 0;
            block.ends[s][0] = first;
            block.ends[s][1] = m->p_shared ? first : ~first;
        }
        surf_bc7_block packed = block;
        uint8_t bytes[16];
        surf_bc7_pack(&packed, bytes);
        surf_bc7_decode(bytes, texels);
        surf_partition partition = surf_partition_of(m->subsets, block.partition);
        for (int i = 0; i < 16; i++) {
            const uint32_t *ends = block.ends[surf_subset_of(&partition, i)];
            double weight = floor(64.0 * indices[i] / top + 0.5);
            double green = ((ends[0] & 255) * (64 - weight) + (ends[1] & 255) * weight) / 64;
            cr_assert_eq(texels[i] >> 8 & 255, floor(green + 0.5), "mode %u", block.mode);
        }
    }
}

Test(encode, each_bc6h_mode_places_every_bit_of_its_ends_once) {
    for (const surf_bc6h_mode *m = surf_bc6h_modes; m < surf_bc6h_modes + SURF_BC6H_MODES; m++) {
        uint32_t sums[12] = {0};
        for (size_t i = 0; m->runs[i].end; i++)
            for (int bit = 0; bit < 16; bit++)
                if ((bit - m->runs[i].first) * (bit - m->runs[i].last) <= 0)
                    sums[m->runs[i].end - 1] += 1U << bit;
        for (int i = 0; i < 6 * m->subsets; i++)
            cr_expect_eq(sums[i], (1U << (i < 3 ? m->bits : m->other_bits[i % 3])) - 1);
    }
}

Test(encode, bc6h_does_not_band_a_gentle_ramp_and_holds_what_is_no_light_in_range) {
    surf_image *image = test_image(256, 8, SURF_RGBA32F);
    float(*rgba)[4] = image->pixels;
    static const float odd[] = {-3, NAN, 1e9F, INFINITY}, held[] = {0, 0, 65504, 65504};
    for (size_t i = 0; i < 2048; i++) {
        float light = i < 1024 ? 3 + (float)(i % 256) / 100 : odd[i % 256 / 64];
        memcpy(rgba[i], (float[]){light, light, light, 1}, sizeof *rgba);
    }
    for (surf_quality quality = 0; quality < 3; quality++) {
        const float *got = round_trip(image, params_for(SURF_GPU_AUTO, quality), NULL)->pixels;
        for (size_t i = 0; i < 2048; i++) {
            float meant = i < 1024 ? rgba[i][0] : held[i % 256 / 64];
            cr_assert_float_eq(got[4 * i], meant, meant * 0.003F, "%g at %zu", got[4 * i], i);
        }
    }
}

Test(encode, both_containers_give_back_the_levels_and_refuse_every_cut) {
    for (uint32_t i = 0; i < 14; i++) {
        surf_encode_params params = params_for(1 + i / 2, SURF_QUALITY_FAST);
        surf_gpu_picture *made, *read;
        params.mips = 1;
        params.role = SURF_ROLE_COLOR;
        MUST(surf_encode(test_context(1, true), varied(13, 6, true, i), &params, &made, &err));
        size_t size = surf_gpu_picture_write(made, i % 2, NULL, 0);
        uint8_t *file = SURF_NEW(test_arena(), uint8_t, size);
        cr_assert_eq(surf_gpu_picture_write(made, i % 2, file, size), size);
        MUST(surf_gpu_picture_read(file, size, &read, &err));
        cr_expect(read->format == params.format && read->srgb == made->srgb &&
                  read->has_holes == made->has_holes && read->level_count == 4);
        for (uint32_t n = 0; n < 4; n++)
            cr_expect(!memcmp(read->levels[n].data, made->levels[n].data, made->levels[n].size));
        surf_gpu_picture_destroy(made);
        surf_gpu_picture_destroy(read);
        while (size--) cr_assert_eq(surf_gpu_picture_read(file, size, &read, NULL), SURF_E_FORMAT);
    }
}

Test(encode, every_finite_half_survives_a_float_and_floats_go_to_the_nearest) {
    for (uint16_t half = 0; half < SURF_HALF_MAX_BITS; half++) {
        float value = surf_float_of_half(half), next = surf_float_of_half(half + 1);
        int exponent = half >> 10;
        cr_assert_eq(value, ldexpf((float)(half % 1024 + (exponent ? 1024 : 0)),
                                   (exponent ? exponent : 1) - 25));
        cr_assert_eq(surf_half_of_float(value + (next - value) * 0.4F), half);
        cr_assert_eq(surf_half_of_float((value + next) / 2), half + half % 2);
    }
}
