/* The example maps' palette and textures. */
#include "base/hash.h"
#include "base/noise.h"
#include "generate/chapel/chapel.h"
#include "ops/lightbake/surfaces/picture.h"

#include <stdlib.h>

/* Fourteen ramps of 16 that rise from black, and two that glow. */
typedef enum ramp {
    GREY,
    SAND,
    SLATE,
    OAK,
    STEEL,
    MOSS,
    TEAL,
    RED,
    GOLD,
    BLUE,
    FIRE = 14,
    SPARK
} ramp;

surf_palette make_palette(void) {
    static const uint8_t peaks[14][3] = {
        {235, 235, 235}, {240, 214, 172}, {184, 196, 214}, {206, 138, 82}, {160, 164, 182},
        {140, 172, 88},  {84, 188, 196},  {214, 58, 52},   {252, 204, 92}, {150, 196, 255},
        {226, 150, 108}, {196, 184, 160}, {170, 120, 190}, {255, 236, 200}};
    static const uint8_t glows[2][3][3] = {{{70, 8, 4}, {244, 104, 16}, {255, 244, 176}},
                                           {{12, 36, 92}, {56, 156, 244}, {220, 248, 255}}};
    surf_palette palette = {.count = 256};
    for (int i = 0; i < 256; i++) {
        int row = i / 16, level = i % 16;
        for (int c = 0; c < 3; c++) {
            const uint8_t(*stops)[3] = glows[row == SPARK] + level / 8;
            double shade = surf_pow((level + (row ? 1 : 0)) / (row ? 16.0 : 15.0), 1.2);
            palette.rgba[i][c] =
                (uint8_t)(row < FIRE ? peaks[row][c] * shade + 0.5
                                     : surf_lerp(stops[0][c], stops[1][c], (float)(level % 8) / 8));
        }
        palette.rgba[i][3] = 255;
    }
    memcpy(palette.rgba[SURF_HOLE_INDEX], (const uint8_t[]){160, 88, 160}, 3);
    return palette;
}

static uint8_t tone(ramp row, float level) {
    return (uint8_t)(16 * (int)row +
                     SURF_CLAMP(surf_floor_to_int(level + 0.5F), 0, row == SPARK ? 14 : 15));
}

/* From -1 to 1, repeating every 64 texels, in which it has the given numbers of cells. */
static float noise(uint32_t seed, int x, int y, int across, int down) {
    int64_t step = SURF_NOISE_CELL / 64;
    return (float)surf_noise2(seed, step * x * across, step * y * down, (uint32_t)across,
                              (uint32_t)down) /
               32768 -
           1;
}

static float grain(uint32_t seed, int x, int y) {
    return noise(seed, x, y, 4, 4) * 0.9F + noise(seed + 1, x, y, 16, 16) * 0.6F +
           noise(seed + 2, x, y, 64, 64) * 0.55F;
}

/* The light and shade on the rim of a block, whose joint is its first row and column. */
static float relief(int x, int y, int width, int height) {
    if (x == 0 || y == 0) return -4.2F;
    if (x == 1 || y == 1) return 1.3F;
    return x == width - 1 || y == height - 1 ? -1.5F : 0;
}

static float block_tone(uint32_t seed, int column, int row) {
    return surf_hash_unit(surf_hash2(seed, (uint32_t)column, (uint32_t)row)) * 2 - 1;
}

static uint8_t wall(int x, int y) {
    int row = y / 16, along = (x + row * 13 + row % 2 * 6) % 64, cut = 26 + row * 7 % 13;
    int second = along >= cut;
    float rim = relief(along - second * cut, y % 16, second ? 64 - cut : cut, 16);
    float level = 8.2F + block_tone(3, second, row) + rim + grain(10, x, y);
    return tone(rim < -2 && noise(14, x, y, 4, 4) > 0.35F ? MOSS : SAND, level);
}

static uint8_t flagstones(int x, int y) {
    bool dark = (x / 32 + y / 32) % 2;
    float level = block_tone(5, x / 32, y / 32) * 0.5F + relief(x % 32, y % 32, 32, 32) * 0.8F +
                  grain(20, x, y) * 0.8F;
    return dark ? tone(SLATE, 7 + level) : tone(SAND, 8.6F + level);
}

static uint8_t trim(int x, int y) {
    static const float moulding[8] = {1.8F, 0.6F, 0, -2.2F, 0.8F, 0, -0.4F, -1.8F};
    return tone(SLATE,
                8.4F + moulding[y % 8] * 0.8F - (x == 0 ? 3.0F : 0) + grain(30, x, y) * 0.7F);
}

static uint8_t column(int x, int y) {
    return tone(SAND, 9.2F + relief(2, y, 64, 32) * 0.7F + noise(40, x, y, 32, 2) * 0.6F +
                          grain(41, x, y) * 0.7F);
}

static uint8_t planks(int x, int y) {
    return tone(OAK, 6.4F + block_tone(7, x / 8, 0) * 0.8F + relief(x % 8, 2, 8, 8) * 0.6F +
                         noise(50, x, y, 64, 4) * 1.1F + noise(51, x, y, 16, 2) * 0.6F);
}

static uint8_t iron(int x, int y) {
    int dx = x % 8 - 4, dy = y % 8 - 4;
    float rivet = dx * dx + dy * dy <= 2 ? 2.5F - (float)(dx + dy) * 1.5F : 0;
    return tone(STEEL, 5 + rivet +
                           (y % 8 == 0   ? 1.5F
                            : y % 8 == 7 ? -2.0F
                                         : 0) +
                           grain(60, x, y) * 0.6F);
}

static uint8_t door(int x, int y) {
    if (y / 8 == 2) return iron(x, y);
    return (uint8_t)(planks(x, y) + (y == 24 ? -2 : 1));
}

static uint8_t carpet(int x, int y) {
    int diamond = abs(x % 32 - 16) + abs(y % 32 - 16);
    float pile = grain(70, x, y) * 0.5F;
    return diamond == 12 || diamond < 3 ? tone(GOLD, 8 + pile)
                                        : tone(RED, (diamond < 12 ? 5.5F : 7) + pile);
}

static uint8_t lattice(int x, int y) {
    int rising = (x + y) % 32, falling = (x - y + 64) % 32;
    if (rising > 3 && falling > 3) return SURF_HOLE_INDEX;
    return tone(STEEL, rising == 0 || falling == 3 ? 7 : 4);
}

static uint8_t water(int x, int y) {
    float ripple = fabsf(noise(80, x, y, 6, 6) + noise(81, x, y, 12, 12) * 0.4F);
    return tone(TEAL, 4.4F + 3.4F * surf_saturate(1 - ripple * 4.5F) + noise(82, x, y, 2, 2));
}

/* The left half is the near layer, in which index 0 is clear. */
static uint8_t sky(int x, int y) {
    float cloud = noise(90, x / 2, y / 2, 4, 4) + noise(91, x, y, 8, 8) * 0.4F;
    if (x >= 128) return tone(BLUE, 14.2F + cloud);
    return cloud > 0.3F ? tone(GREY, 13 + 2 * cloud) : 0;
}

static uint8_t rune(int x, int y) {
    float dx = fabsf((float)x - 31.5F), dy = fabsf((float)y - 31.5F),
          radius = sqrtf(dx * dx + dy * dy);
    float line = SURF_MIN(fabsf(radius - 23), fabsf(sqrtf(dx) + sqrtf(dy) - 5.2F) * 3);
    if (radius < 25 && line < 1.5F) return tone(SPARK, 13 - line * 6);
    return tone(SLATE, 5 + relief(x, y, 64, 64) + grain(100, x, y) * 0.6F);
}

static uint8_t embers(int x, int y) {
    return tone(FIRE, 10.5F + noise(110, 4 * x, 4 * y, 4, 4) * 4 + noise(111, x, y, 64, 64) * 1.5F);
}

static uint8_t embers_stirred(int x, int y) {
    return embers(y, x);
}

static const struct {
    char name[16];
    uint32_t width, height;
    uint8_t (*paint)(int x, int y);
} textures[TEXTURE_COUNT] = {{"wall", 64, 64, wall},        {"flagstones", 64, 64, flagstones},
                             {"trim", 64, 16, trim},        {"column", 64, 32, column},
                             {"planks", 32, 64, planks},    {"door", 32, 48, door},
                             {"iron", 16, 16, iron},        {"carpet", 32, 32, carpet},
                             {"{lattice", 32, 32, lattice}, {"*water", 64, 64, water},
                             {"sky", 256, 128, sky},        {"rune", 64, 64, rune},
                             {"+0embers", 16, 16, embers},  {"+1embers", 16, 16, embers_stirred}};

surf_image *paint_texture(texture_id texture) {
    surf_image *image;
    NEED(!surf_image_create(textures[texture].width, textures[texture].height, SURF_INDEXED8,
                            &image, NULL));
    image->palette = make_palette();
    if (texture == LATTICE) image->palette.rgba[SURF_HOLE_INDEX][3] = 0;
    uint8_t *texel = image->pixels;
    for (int y = 0; y < (int)image->height; y++)
        for (int x = 0; x < (int)image->width; x++) *texel++ = textures[texture].paint(x, y);
    return image;
}

void put_texture(surf_buffer *out, texture_id texture) {
    surf_image *image = paint_texture(texture);
    surf_shading_params params;
    surf_shading_params_init(&params, sizeof params);
    params.palette = &image->palette;
    params.fullbrights = 1;
    surf_shading *shading;
    surf_face face = {0};
    surf_arena arena = {0};
    NEED(!surf_shading_create(&params, &shading, NULL));
    NEED(!surf_face_set_texture(&face, image, SURF_MIP_COUNT, shading, &arena, NULL));
    surf_put(out, textures[texture].name, 16);
    surf_put_u32(out, image->width);
    surf_put_u32(out, image->height);
    size_t area = surf_image_area(image);
    for (size_t mip = 0, offset = 40; mip < SURF_MIP_COUNT; offset += area >> 2 * mip++)
        surf_put_u32(out, (uint32_t)offset);
    for (size_t mip = 0; mip < SURF_MIP_COUNT; mip++)
        surf_put(out, face.mips[mip], area >> 2 * mip);
    surf_arena_free(&arena);
    surf_shading_destroy(shading);
    surf_image_destroy(image);
}
