/* A 128 x 128 bulkhead in a palette of eight ramps of 16. The last ramp glows. */
#include "base/hash.h"
#include "base/maths.h"
#include "generate/wear/pictures.h"

#include <string.h>

enum { SIDE = 128, SHADES = 16 };
typedef enum ramp { STEEL, PAINT, YELLOW, RUST, EARTH, OLIVE, TAN, GLOW, RAMPS } ramp;

typedef struct box {
    int x, y, width, height;
} box;

static surf_palette make_palette(void) {
    static const float ends[RAMPS][3][3] = {{{12, 13, 16}, {118, 124, 130}, {226, 230, 232}},
                                            {{10, 20, 26}, {66, 116, 126}, {176, 214, 212}},
                                            {{34, 24, 6}, {178, 134, 30}, {255, 228, 120}},
                                            {{24, 12, 8}, {122, 68, 36}, {214, 140, 78}},
                                            {{16, 13, 11}, {96, 84, 72}, {196, 182, 164}},
                                            {{14, 18, 14}, {78, 94, 82}, {170, 184, 164}},
                                            {{26, 18, 10}, {124, 94, 58}, {218, 184, 134}},
                                            {{20, 70, 30}, {90, 220, 100}, {232, 255, 220}}};
    surf_palette palette = {.count = RAMPS * SHADES};
    for (uint32_t i = 0; i < palette.count; i++) {
        float place = (float)(i % SHADES) / (SHADES - 1) * 2;
        int half = place > 1;
        for (int c = 0; c < 3; c++)
            palette.rgba[i][c] = (uint8_t)surf_lerp(
                ends[i / SHADES][half][c], ends[i / SHADES][half + 1][c], place - (float)half);
        palette.rgba[i][3] = 255;
    }
    return palette;
}

static uint8_t *texel(surf_image *image, int x, int y) {
    return (uint8_t *)surf_image_row(image, (size_t)y) + x;
}

static void put(surf_image *image, int x, int y, ramp color, int shade) {
    *texel(image, x, y) = (uint8_t)((int)color * SHADES + SURF_CLAMP(shade, 0, SHADES - 1));
}

static void lighten(surf_image *image, int x, int y, int by) {
    uint8_t index = *texel(image, x, y);
    put(image, x, y, (ramp)(index / SHADES), index % SHADES + by);
}

/* Lit from the top left. A bevel below 0 sinks the plate. */
static void plate(surf_image *image, box b, ramp color, int shade, int bevel) {
    for (int y = 0; y < b.height; y++) {
        for (int x = 0; x < b.width; x++) {
            uint32_t brushed = surf_hash2(7, (uint32_t)(b.x + x), (uint32_t)(b.y + y + x * 5) / 9);
            float fall =
                1.3F * (0.5F - (float)y / (float)b.height) + surf_hash_unit(brushed) * 0.55F;
            int edge = y == 0              ? bevel
                       : y == b.height - 1 ? -bevel
                       : x == 0            ? bevel / 2
                       : x == b.width - 1  ? -bevel / 2
                                           : 0;
            put(image, b.x + x, b.y + y, color, shade + edge + surf_floor_to_int(fall + 0.3F));
        }
    }
}

static void rivet(surf_image *image, int x, int y) {
    put(image, x, y, STEEL, 14);
    put(image, x + 1, y, STEEL, 10);
    put(image, x, y + 1, STEEL, 10);
    put(image, x + 1, y + 1, STEEL, 7);
    for (int i = 0; i < 3; i++) lighten(image, x + i, y + 2, -4);
    lighten(image, x + 2, y + 1, -3);
}

static void riveted_plate(surf_image *image, box b, ramp color, int shade) {
    plate(image, b, color, shade, 4);
    for (int i = 0; i < 4; i++)
        rivet(image, b.x + (i % 2 ? b.width - 6 : 3), b.y + (i / 2 ? b.height - 6 : 3));
}

static void fittings(surf_image *image) {
    plate(image, (box){11, 27, 41, 31}, STEEL, 8, 3);
    for (int slat = 0; slat < 5; slat++) {
        plate(image, (box){14, 30 + slat * 5, 35, 2}, STEEL, 1, 0);
        plate(image, (box){14, 32 + slat * 5, 35, 3}, STEEL, 8, 3);
    }
    plate(image, (box){76, 27, 39, 42}, PAINT, 3, -2);
    riveted_plate(image, (box){77, 28, 37, 40}, PAINT, 10);
    plate(image, (box){88, 52, 15, 4}, STEEL, 11, 4);
    for (int x = 88; x < 104; x++) lighten(image, x, 56, -5);
    plate(image, (box){87, 37, 17, 7}, STEEL, 3, -2);
    for (int lamp = 0; lamp < 3; lamp++) plate(image, (box){89 + lamp * 5, 39, 3, 3}, GLOW, 9, 4);
    for (int y = 86; y < 98; y++)
        for (int x = 0; x < SIDE; x++) {
            int lit = y == 86 ? 3 : y == 97 ? -2 : 0;
            if ((x + y) / 8 % 2)
                put(image, x, y, YELLOW, 10 + lit);
            else
                put(image, x, y, STEEL, 2 + lit);
        }
}

void make_panel(void) {
    surf_image *image = new_picture(SIDE, SIDE, SURF_INDEXED8);
    image->palette = make_palette();
    memset(image->pixels, 1, (size_t)SIDE * SIDE);
    plate(image, (box){0, 0, SIDE, 13}, STEEL, 9, 4);
    for (int x = 7; x < SIDE; x += 16) rivet(image, x, 5);
    for (int x = 0; x < SIDE; x += 64) riveted_plate(image, (box){x, 15, 63, 69}, PAINT, 8);
    for (int x = 0; x < SIDE; x += 32) riveted_plate(image, (box){x, 100, 31, 26}, STEEL, 8);
    fittings(image);

    surf_image *swatches = new_picture(SHADES, RAMPS, SURF_RGBA8);
    memcpy(swatches->pixels, image->palette.rgba, (size_t)4 * RAMPS * SHADES);
    save_picture("panel_palette", swatches);
    save_picture("panel", image);
}
