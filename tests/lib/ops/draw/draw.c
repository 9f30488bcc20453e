#include "base/maths.h"
#include "support/support.h"

enum { SIDE = 19 };

typedef const uint8_t (*pixels)[SIDE][4];

static const surf_color white = {1, 1, 1, 1}, black = {0, 0, 0, 1}, clear = {0};
static const float square[4][2] = {{0, 0}, {SIDE, 0}, {0, SIDE}, {SIDE, SIDE}};
static surf_mesh *mesh;
static surf_paint *paint;

static void release(void) {
    surf_mesh_destroy(mesh);
    surf_paint_destroy(paint);
}

TestSuite(draw, .fini = release);

static surf_status make_mesh(surf_mesh_params params, surf_error *err) {
    surf_mesh_destroy(mesh);
    params.struct_size = sizeof params;
    if (!params.positions) params.positions = square, params.position_count = 4;
    return surf_mesh_create(&params, &mesh, err);
}

static void make_square(const float (*uvs)[2], const surf_color *colors) {
    surf_mesh_params params = {.mode = SURF_MESH_STRIP,
                               .uvs = uvs,
                               .uv_count = uvs ? 4 : 0,
                               .colors = colors,
                               .color_count = colors ? 4 : 0};
    MUST(make_mesh(params, &err));
}

static surf_image *noise(uint32_t width, uint32_t height, surf_format format, uint32_t seed) {
    surf_image *image = test_image(width, height, format);
    for (size_t i = 0; i < image->row_size * height; i++)
        ((uint8_t *)image->pixels)[i] = (uint8_t)test_random(&seed);
    return image;
}

static void use_image(const surf_image *image, surf_paint_filter filter, surf_paint_wrap wrap) {
    surf_paint_destroy(paint);
    MUST(surf_paint_create_image(image, filter, wrap, &paint, &err));
}

static void draw_onto(surf_image *canvas, surf_draw_item item, bool antialias, surf_context *ctx) {
    surf_draw_params params;
    surf_draw_params_init(&params, sizeof params);
    params.antialias = antialias;
    params.items = &item;
    params.item_count = 1;
    MUST(surf_draw(ctx, canvas, &params, &err));
}

static pixels drawn(const surf_sprite *sprite, surf_color background, bool antialias) {
    surf_image *canvas = test_image(SIDE, SIDE, SURF_RGBA8);
    surf_image_fill(canvas, background);
    surf_draw_item item = {paint, sprite ? NULL : mesh, sprite, sprite != NULL};
    draw_onto(canvas, item, antialias, test_context(1, true));
    return canvas->pixels;
}

Test(draw, strips_and_fans_become_lists_and_left_over_points_are_dropped) {
    static const uint32_t order[] = {3, 2, 1, 0, 3};
    static const uint32_t lists[][6] = {{0, 1, 2}, {0, 1, 2, 2, 1, 3}, {0, 1, 2, 0, 2, 3}};
    for (uint32_t mode = 0; mode < 3; mode++) {
        size_t count = mode == SURF_MESH_TRIANGLES ? 1 : 2;
        MUST(make_mesh((surf_mesh_params){.mode = mode}, &err));
        cr_assert_eq(surf_mesh_triangle_count(mesh), count);
        cr_assert_arr_eq(surf_mesh_indices(mesh), lists[mode], 3 * count * sizeof(uint32_t));
        MUST(make_mesh((surf_mesh_params){.mode = mode, .indices = order, .index_count = 4}, &err));
        for (size_t i = 0; i < 3 * count; i++)
            cr_assert_eq(surf_mesh_indices(mesh)[i], 3 - lists[mode][i]);
        MUST(make_mesh((surf_mesh_params){.mode = mode, .indices = order, .index_count = 2}, &err));
        cr_assert_eq(surf_mesh_triangle_count(mesh), 0);
    }
}

Test(draw, each_refusal_names_its_rule_and_element) {
    static const float bad[4][2] = {{0}, {0}, {0, NAN}, {0}};
    static const uint32_t indices[] = {0, 4, 1};
    const surf_color colors[4] = {white, {2, 0, 0, 1}};
    MUST_FAIL(make_mesh((surf_mesh_params){.indices = indices, .index_count = 3}, &err),
              "indices[1] is 4");
    MUST_FAIL(make_mesh((surf_mesh_params){.positions = bad, .position_count = 4}, &err),
              "positions[2]");
    MUST_FAIL(make_mesh((surf_mesh_params){.uvs = bad, .uv_count = 4}, &err), "uvs[2]");
    MUST_FAIL(make_mesh((surf_mesh_params){.uvs = square, .uv_count = 3}, &err), "uvs has 3");
    MUST_FAIL(make_mesh((surf_mesh_params){.colors = colors, .color_count = 4}, &err), "colors[1]");
    MUST_FAIL(make_mesh((surf_mesh_params){.mode = 3}, &err), "mode");
    const surf_color two[] = {white, black};
    MUST_FAIL(surf_paint_create_linear(square[1], square[1], NULL, two, 2, &paint, &err), "apart");
    MUST_FAIL(surf_paint_create_radial(square[0], 1, (float[]){1, 0}, two, 2, &paint, &err),
              "stops[1]");

    use_image(noise(4, 4, SURF_GREY8, 1), SURF_PAINT_LINEAR, SURF_PAINT_CLAMP);
    surf_draw_item item = {paint, NULL, &(surf_sprite){.source = {2, 0, 3, 1}}, 1};
    surf_draw_params params = {sizeof params, 0, &item, 1};
    surf_context *ctx = test_context(1, true);
    MUST_FAIL(surf_draw(ctx, test_image(2, 2, SURF_RGBA8), &params, &err), "sprites[0]");
    MUST_FAIL(surf_draw(ctx, test_image(2, 2, SURF_GREY8), &params, &err), "RGBA8");
}

Test(draw, colours_are_premultiplied_before_they_are_interpolated) {
    const surf_color red = {1, 0, 0, 1}, no_green = {0, 1, 0, 0};
    make_square(NULL, (surf_color[]){red, no_green, red, no_green});
    pixels over_nothing = drawn(NULL, clear, false), over_white = drawn(NULL, white, false);
    for (int x = 0; x < SIDE; x++) {
        double alpha = 255 * (1 - (x + 0.5) / SIDE);
        cr_assert(over_nothing[3][x][0] == 255 && over_nothing[3][x][1] == 0);
        cr_assert_float_eq(over_nothing[3][x][3], alpha, 0.52);
        cr_assert_float_eq(over_white[3][x][1], 255 - alpha, 0.52);
    }
}

Test(draw, gradients_hold_their_ends_and_are_measured_in_uvs_if_there_are_any) {
    const surf_color colors[] = {black, {0.4F, 0, 0, 1}, {0.8F, 0, 0, 1}, white};
    make_square(NULL, NULL);
    MUST(surf_paint_create_linear((float[]){4, 0}, (float[]){12, 0}, (float[]){0, 0.5F, 0.5F, 1},
                                  colors, 4, &paint, &err));
    pixels at = drawn(NULL, clear, false);
    cr_expect(at[2][0][0] == 0 && at[2][7][0] == 89 && at[2][8][0] == 210 && at[2][18][0] == 255);
    surf_paint_destroy(paint);
    MUST(surf_paint_create_radial((float[]){1, 0}, 2, NULL, (surf_color[]){black, white}, 2, &paint,
                                  &err));
    make_square((const float[][2]){{0, 0}, {1, 0}, {0, 1}, {1, 1}}, NULL);
    cr_expect_float_eq(drawn(NULL, clear, false)[7][3][0],
                       255 * sqrt(15.5 * 15.5 + 7.5 * 7.5) / SIDE / 2, 0.52);
}

static surf_color place_as_color(void *user, float x, float y) {
    return (surf_color){x * *(float *)user, y * *(float *)user, NAN, 7};
}

Test(draw, a_caller_s_function_paints_pixel_centres_and_is_held_to_range) {
    float scale = 2.0F / 255;
    make_square(NULL, NULL);
    MUST(surf_paint_create_function(place_as_color, &scale, &paint, &err));
    cr_assert_arr_eq(drawn(NULL, clear, false)[5][17], ((uint8_t[]){35, 11, 0, 255}), 4);
}

static double wrapped_texel(const surf_image *image, int x, int y, surf_paint_wrap wrap) {
    int at[2] = {x, y}, size[2] = {(int)image->width, (int)image->height};
    for (int k = 0; k < 2; k++) {
        if (wrap == SURF_PAINT_CLAMP) at[k] = SURF_CLAMP(at[k], 0, size[k] - 1);
        at[k] = surf_wrap(at[k], wrap == SURF_PAINT_MIRROR ? 2 * size[k] : size[k]);
        if (at[k] >= size[k]) at[k] = 2 * size[k] - 1 - at[k];
    }
    const uint8_t *texel = (const uint8_t *)surf_image_row(image, (size_t)at[1]) + 4 * at[0];
    return texel[0] * texel[3] / 255.0;
}

static double plain_sample(const surf_image *image, double u, double v, bool linear,
                           surf_paint_wrap wrap) {
    double x = u * image->width - linear * 0.5, y = v * image->height - linear * 0.5, sum = 0;
    double s = linear ? x - floor(x) : 0, t = linear ? y - floor(y) : 0;
    for (int k = 0; k < 4; k++)
        sum += wrapped_texel(image, (int)floor(x) + k % 2, (int)floor(y) + k / 2, wrap) *
               (k % 2 ? s : 1 - s) * (k / 2 ? t : 1 - t);
    return sum;
}

Test(draw, every_filter_and_wrap_agrees_with_a_plain_sampler) {
    const surf_image *image = noise(5, 3, SURF_RGBA8, 2);
    make_square(
        (const float[][2]){{-1.5F, -2}, {2.503F, -1.75F}, {-1.25F, 2.007F}, {2.753F, 2.257F}},
        NULL);
    for (uint32_t way = 0; way < 6; way++) {
        use_image(image, way % 2, way / 2);
        pixels at = drawn(NULL, black, false);
        for (int y = 0; y < SIDE; y++)
            for (int x = 0; x < SIDE; x++) {
                double s = (x + 0.5) / SIDE, t = (y + 0.5) / SIDE;
                double expected = plain_sample(image, -1.5 + 4.003 * s + 0.25 * t,
                                               -2 + 0.25 * s + 4.007 * t, way % 2 == 0, way / 2);
                cr_assert_float_eq(at[y][x][0], expected, 0.55, "way %u at %d, %d", way, x, y);
            }
    }
}

Test(draw, a_sprite_is_copied_at_its_own_size_and_never_reads_past_its_source) {
    surf_image *sheet = noise(8, 8, SURF_GREY8, 3);
    const uint8_t(*texels)[8] = sheet->pixels;
    use_image(sheet, SURF_PAINT_LINEAR, SURF_PAINT_REPEAT);
    for (int antialias = 0; antialias < 2; antialias++) {
        pixels at =
            drawn(&(surf_sprite){{2, 1, 5, 3}, {0, 1, -1, 0, 9, 4}, white}, clear, antialias);
        for (int i = 0; i < 15; i++)
            cr_assert_eq(at[4 + i % 5][8 - i / 5][0], texels[1 + i / 5][2 + i % 5]);
        cr_assert(at[3][8][3] == 0 && at[9][8][3] == 0 && at[4][9][3] == 0 && at[4][5][3] == 0);
    }
    pixels at =
        drawn(&(surf_sprite){{3, 3, 1, 1}, {SIDE, 0, 0, SIDE, 0, 0}, {1, 0, 1, 1}}, clear, false);
    for (int i = 0; i < SIDE; i++) cr_assert(at[i][i][0] == texels[3][3] && at[i][i][1] == 0);
}

Test(draw, antialiasing_measures_coverage_and_leaves_no_seam) {
    make_square(NULL, NULL);
    pixels at = drawn(NULL, black, true);
    for (int i = 0; i < SIDE; i++) cr_assert_eq(at[i][SIDE - 1 - i][0], 255);
    at = drawn(&(surf_sprite){{0, 0, 5, 5}, {1, 0, 0, 1, 2.25F, 3.5F}, white}, clear, true);
    cr_assert_arr_eq(at[5][2], ((uint8_t[]){255, 255, 255, 191}), 4);
    cr_assert(at[3][4][3] == 128 && at[5][7][3] == 64);
}

Test(draw, pixels_that_nothing_changes_keep_their_bytes) {
    for (surf_format format = SURF_RGBA8; format <= SURF_RGBA16; format++) {
        surf_image *canvas = noise(SIDE, 1, format, 4), *before = noise(SIDE, 1, format, 4);
        surf_sprite dot = {{0, 0, 1, 1}, {1, 0, 0, 1, 0, 0}, white};
        draw_onto(canvas, (surf_draw_item){NULL, NULL, &dot, 1}, true, test_context(1, true));
        memset(before->pixels, 255, surf_format_size(format));
        cr_assert_eq(surf_image_digest(canvas), surf_image_digest(before));
    }
}

static float any_number(uint32_t *seed) {
    static const float scales[] = {200, 200, 200, 200, 1, 1e-30F, 1e7F, 3e38F};
    float scale = scales[test_random(seed) % SURF_COUNT(scales)];
    return (test_random_unit(seed) - 0.2F) * scale;
}

Test(draw, threads_and_kernels_never_change_the_pixels_whatever_the_numbers) {
    uint32_t seed = 6;
    for (uint32_t round = 0; round < 24; round++) {
        float numbers[60][2];
        surf_color colors[30];
        surf_sprite sprites[10];
        for (int i = 0; i < 120; i++) numbers[i / 2][i % 2] = any_number(&seed);
        for (int i = 0; i < 30; i++)
            colors[i] = (surf_color){test_random_unit(&seed), 1, 0.5F, (float)(i % 4) / 3};
        for (int i = 0; i < 10; i++) {
            sprites[i] = (surf_sprite){.source = {1, 0.5F, 5, 4}, .tint = colors[i]};
            memcpy(sprites[i].transform, numbers + 3 * i, sizeof sprites[i].transform);
        }
        const float(*points)[2] = (const void *)numbers;
        MUST(make_mesh((surf_mesh_params){0, 0, points, 30, points + 30, 30, colors, 30, NULL, 0},
                       &err));
        use_image(noise(7, 5, SURF_RGBA8, round), round % 2, round % 3);
        uint64_t digests[2];
        for (uint32_t k = 0; k < 2; k++) {
            surf_image *canvas = noise(67, 131, SURF_RGBA8, 9);
            surf_context *ctx = test_context(1 + 2 * k, k);
            draw_onto(canvas, (surf_draw_item){paint, mesh, NULL, 0}, round >= 18, ctx);
            draw_onto(canvas, (surf_draw_item){paint, NULL, sprites, 10}, round >= 18, ctx);
            digests[k] = surf_image_digest(canvas);
        }
        cr_assert_eq(digests[0], digests[1], "round %u", round);
    }
}
