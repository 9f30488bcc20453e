#include "image/normal_map.h"

/* A grid of this many probes a side is plenty for one yes-or-no answer. */
enum { PROBES = 96 };

typedef struct probe {
    int64_t across[3], down[3]; /* the change in each channel over one step */
    int64_t green;              /* at the probe, from flat */
} probe;

/* Differences over a square of four texels, so that both lie at its centre. */
static probe probe_at(const surf_image *image, uint32_t x, uint32_t y) {
    uint16_t top[8], bottom[8];
    surf_image_read16(image, x, y, 2, top);
    surf_image_read16(image, x, y + 1, 2, bottom);
    probe p = {.green = top[1] + top[5] + bottom[1] + bottom[5] - 2 * 65535};
    for (int c = 0; c < 3; c++) {
        p.across[c] = top[4 + c] + bottom[4 + c] - top[c] - bottom[c];
        p.down[c] = bottom[c] + bottom[4 + c] - top[c] - top[4 + c];
    }
    return p;
}

surf_green surf_normal_green(surf_green stated, const surf_image *normal,
                             const surf_image *height) {
    if (stated != SURF_GREEN_AUTO) return stated;
    if (!normal || normal->width < 2 || normal->height < 2) return SURF_GREEN_OPENGL;
    /* Ground that rises down the picture faces up it. And the slopes of any surface have no curl,
     * so with green up, red's change downwards is the opposite of green's change across. */
    int64_t by_height = 0, by_curl = 0;
    uint32_t columns = SURF_MIN(normal->width - 1, PROBES),
             rows = SURF_MIN(normal->height - 1, PROBES);
    for (uint32_t j = 0; j < rows; j++) {
        for (uint32_t i = 0; i < columns; i++) {
            /* Each row and column is shifted, so that the grid cannot miss a regular pattern. */
            uint32_t x = (i * (normal->width - 1) / columns + j) % (normal->width - 1);
            uint32_t y = (j * (normal->height - 1) / rows + i) % (normal->height - 1);
            probe p = probe_at(normal, x, y);
            by_curl -= p.down[0] * p.across[1];
            if (height) by_height += p.green * probe_at(height, x, y).down[0];
        }
    }
    return (by_height ? by_height : by_curl) < 0 ? SURF_GREEN_DIRECTX : SURF_GREEN_OPENGL;
}

void surf_normal_flip_green(surf_image *normal) {
    if (normal->format == SURF_RGBA32F) {
        float(*rgba)[4] = normal->pixels;
        for (size_t i = 0; i < surf_image_area(normal); i++) rgba[i][1] = 1 - rgba[i][1];
        return;
    }
    size_t sample = surf_image_is_deep(normal) ? 2 : 1;
    uint8_t *green = (uint8_t *)normal->pixels + sample;
    for (size_t i = 0; i < surf_image_area(normal); i++)
        for (size_t byte = 0; byte < sample; byte++) green[4 * sample * i + byte] ^= 255;
}

/* A normal that leaves its surface has a blue of a half or more. JPEG leaves some noise in none. */
#define EMPTY_BLUE 16384

bool surf_normal_lacks_blue(const surf_image *normal) {
    if (surf_image_is_grey(normal) || normal->format == SURF_RGBA32F) return false;
    bool any_tilt = false;
    for (uint32_t y = 0; y < normal->height; y++) {
        for (uint32_t x = 0; x < normal->width; x++) {
            uint16_t rgba[4];
            surf_image_read16(normal, x, y, 1, rgba);
            if (rgba[2] >= EMPTY_BLUE) return false;
            any_tilt |= rgba[0] >= EMPTY_BLUE || rgba[1] >= EMPTY_BLUE;
        }
    }
    return any_tilt;
}

static uint16_t blue_of(uint16_t red, uint16_t green) {
    surf_vec3 n = surf_normal_decode((const uint16_t[]){red, green, 0}, SURF_GREEN_OPENGL);
    return surf_unit_to_u16(sqrtf(SURF_MAX(1 - n.x * n.x - n.y * n.y, 0.0F)) * 0.5F + 0.5F);
}

bool surf_normal_complete(surf_image *normal) {
    if (!surf_normal_lacks_blue(normal)) return false;
    bool indexed = normal->format == SURF_INDEXED8;
    uint16_t(*deep)[4] = normal->format == SURF_RGBA16 ? normal->pixels : NULL;
    uint8_t *rgba = indexed ? (uint8_t *)normal->palette.rgba : normal->pixels;
    for (size_t i = 0; i < (indexed ? normal->palette.count : surf_image_area(normal)); i++)
        if (deep)
            deep[i][2] = blue_of(deep[i][0], deep[i][1]);
        else
            rgba[4 * i + 2] = surf_narrow(
                blue_of((uint16_t)(rgba[4 * i] * 257), (uint16_t)(rgba[4 * i + 1] * 257)));
    return true;
}

bool surf_looks_like_normal_map(const surf_image *image) {
    int64_t sums[3] = {0}, count = 0;
    for (uint32_t y = 0; y < image->height; y += image->height / PROBES + 1) {
        for (uint32_t x = 0; x < image->width; x += image->width / PROBES + 1, count++) {
            uint16_t rgba[4];
            surf_image_read16(image, x, y, 1, rgba);
            for (int c = 0; c < 3; c++) sums[c] += rgba[c];
        }
    }
    /* On average it points out of the surface: red and green near a half, and blue above both. */
    for (int c = 0; c < 2; c++)
        if (sums[c] < count * 8192 || sums[c] > count * 57344) return false;
    return sums[2] - SURF_MIN(sums[0], sums[1]) > count * 12288 || surf_normal_lacks_blue(image);
}

/* Squared lengths: resizing shortens normals, and JPEG moves them either way. */
#define SHORTEST_UNIT 0.6F
#define LONGEST_UNIT 1.15F
#define MOST_MEAN_TILT 0.1F
#define LEAST_MEAN_RISE 0.7F

bool surf_holds_unit_normals(const surf_image *image) {
    surf_vec3 sum = {0, 0, 0};
    uint32_t count = 0, unit = 0;
    for (uint32_t y = 0; y < image->height; y += image->height / PROBES + 1) {
        for (uint32_t x = 0; x < image->width; x += image->width / PROBES + 1, count++) {
            uint16_t rgba[4];
            surf_image_read16(image, x, y, 1, rgba);
            surf_vec3 normal = surf_normal_decode(rgba, SURF_GREEN_OPENGL);
            float length2 = surf_dot(normal, normal);
            unit += length2 > SHORTEST_UNIT && length2 < LONGEST_UNIT;
            sum = surf_add(sum, normal);
        }
    }
    surf_vec3 mean = surf_scale(sum, 1 / (float)count);
    return 10 * unit >= 9 * count && mean.z > LEAST_MEAN_RISE && fabsf(mean.x) < MOST_MEAN_TILT &&
           fabsf(mean.y) < MOST_MEAN_TILT;
}
