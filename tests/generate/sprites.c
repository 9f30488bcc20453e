/* Makes sprites.png: a sheet of four 64 x 64 sprites (leaf, blossom, glow and sparkle), pale so
 * that they take a tint. */
#include "base/maths.h"
#include "codec/picture/png.h"

#include <stdio.h>

enum { CELL = 64, CELLS = 4 };

/* Each takes a point of its cell, from -1 to 1 with y down. */
typedef surf_color sprite_shape(float x, float y);

static float inside(float distance) {
    return surf_smoothstep(0.025F, -0.025F, distance);
}

static surf_color grey(float level, float alpha) {
    return (surf_color){level, level, level, alpha};
}

static surf_color leaf(float x, float y) {
    y += 0.16F * x * x - 0.08F;
    float along = surf_saturate((x + 0.7F) / 1.62F);
    float width = 0.52F * (float)surf_sin(SURF_PI * surf_pow(along, 0.7)) * (1 - 0.25F * along);
    float blade = inside(SURF_MAX(fabsf(y) - width, fabsf(x - 0.11F) - 0.81F));
    float stalk = inside(SURF_MAX(fabsf(y) - 0.03F, fabsf(x + 0.6F) - 0.33F));
    float rib = (x - 0.9F * fabsf(y)) * 3.6F;
    float vein = SURF_MIN(fabsf(rib - floorf(rib) - 0.5F) / 4, fabsf(y) * 0.6F);
    float level = (y < 0 ? 0.9F : 0.74F) - 0.3F * fabsf(y) + 0.14F * inside(vein - 0.008F);
    return grey(level, SURF_MAX(blade, stalk));
}

static surf_color blossom(float x, float y) {
    float radius = sqrtf(x * x + y * y);
    float petal = fabsf((float)surf_cos(2.5 * surf_atan2(x, -y)));
    float level = 0.66F + 0.34F * surf_smoothstep(0.1F, 0.7F, radius) * sqrtf(petal);
    float heart = inside(radius - 0.17F);
    return (surf_color){surf_lerp(level, 1, heart), surf_lerp(level, 0.86F, heart),
                        surf_lerp(level, 0.3F, heart),
                        inside(radius - 0.34F - 0.58F * sqrtf(petal))};
}

static surf_color glow(float x, float y) {
    float rest = surf_saturate(1 - sqrtf(x * x + y * y) / 0.96F);
    return grey(1, 1.6F * rest * rest * rest + 0.2F * rest * rest);
}

static surf_color sparkle(float x, float y) {
    float star = sqrtf(fabsf(x)) + sqrtf(fabsf(y));
    return grey(1, surf_smoothstep(1.02F, 0.72F, star) + 0.5F * glow(x, y).a);
}

static void draw_sheet(surf_image *sheet) {
    sprite_shape *const shapes[CELLS] = {leaf, blossom, glow, sparkle};
    uint8_t *texel = sheet->pixels;
    for (int y = 0; y < CELL; y++)
        for (int x = 0; x < CELL * CELLS; x++, texel += 4) {
            surf_color c = shapes[x / CELL]((float)(2 * (x % CELL) + 1) / CELL - 1,
                                            (float)(2 * y + 1) / CELL - 1);
            const float parts[4] = {c.r, c.g, c.b, c.a};
            for (int i = 0; c.a > 0 && i < 4; i++) texel[i] = surf_unit_to_u8(parts[i]);
        }
}

static bool save(const char *folder, surf_bytes png) {
    char path[4096];
    snprintf(path, sizeof path, "%s/sprites.png", folder);
    FILE *file = fopen(path, "wb");
    if (!file) return false;
    bool whole = fwrite(png.data, 1, png.size, file) == png.size;
    return fclose(file) == 0 && whole;
}

int main(int argc, char **argv) {
    surf_context *ctx = NULL;
    surf_image *sheet = NULL;
    surf_buffer png = {0};
    bool done = argc == 2 && surf_context_create(NULL, &ctx, NULL) == SURF_OK &&
                surf_image_create(CELL * CELLS, CELL, SURF_RGBA8, &sheet, NULL) == SURF_OK;
    if (done) draw_sheet(sheet);
    done = done && png_encode(ctx, sheet, PNG_SMALL, &png, NULL) == SURF_OK &&
           save(argv[1], surf_buffer_bytes(&png));
    surf_buffer_free(&png);
    surf_image_destroy(sheet);
    surf_context_destroy(ctx);
    return !done;
}
