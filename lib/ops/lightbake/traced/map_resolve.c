/* From sums of light to the bytes that a map holds. */
#include "ops/lightbake/traced/map.h"

#define BRIGHTEST 1e12F /* keeps every later sum finite */

static float scale_channel(const surf_map_rules *rules, float sum) {
    float value = SURF_MAX(sum, 0.0F) * rules->range;
    if (rules->gamma != 1 && value > 0 && value < BRIGHTEST)
        return (float)SURF_MIN(255 * surf_pow(value / 255.0, 1.0 / rules->gamma),
                               (double)BRIGHTEST);
    return SURF_CLAMP(value, 0.0F, BRIGHTEST);
}

/* How many of a luxel's samples along one axis take in this one, when each is blurred over
 * `margin` either way. */
static float blur_weight(const surf_map_grid *grid, uint32_t at) {
    uint32_t span = 2 * grid->margin, first = at > span ? at - span : 0;
    return (float)(SURF_MIN(at, grid->fineness - 1) - first + 1);
}

/* The margin holds real samples from beyond the face, so blurring leaves no seam. */
static surf_vec3 average_luxel(const surf_map_grid *grid, const surf_vec3 *corner) {
    uint32_t side = grid->fineness + 2 * grid->margin;
    surf_vec3 sum = {0, 0, 0};
    for (uint32_t y = 0; y < side; y++)
        for (uint32_t x = 0; x < side; x++) {
            float weight = grid->margin ? blur_weight(grid, x) * blur_weight(grid, y) : 1;
            sum = surf_along(sum, corner[(size_t)y * grid->width + x], weight);
        }
    float root = (float)(grid->fineness * (2 * grid->margin + 1)), total = root * root;
    return (surf_vec3){sum.x / total, sum.y / total, sum.z / total};
}

/* Light that is too bright keeps its hue. */
static void store_luxel(surf_vec3 light, uint8_t rgb[3]) {
    float largest = SURF_MAX(light.x, SURF_MAX(light.y, light.z));
    for (int channel = 0; channel < 3; channel++) {
        float value = surf_axis(light, channel);
        rgb[channel] = (uint8_t)(largest > 255 ? value / largest * 255 : value);
    }
}

float surf_map_resolve(const surf_map_rules *rules, const surf_map_grid *grid, surf_vec3 *light,
                       bool *known, uint8_t *luxels) {
    size_t count = (size_t)grid->width * grid->height;
    float brightest = 0, total = 0;
    for (size_t i = 0; i < count; i++) {
        light[i] = (surf_vec3){scale_channel(rules, light[i].x), scale_channel(rules, light[i].y),
                               scale_channel(rules, light[i].z)};
        brightest = SURF_MAX(brightest, light[i].x + light[i].y + light[i].z);
    }
    if (brightest < 3) return 0;
    surf_map_fill(grid, light, known);
    size_t luxel = 0;
    for (uint32_t y = 0; y < grid->height - 2 * grid->margin; y += grid->fineness)
        for (uint32_t x = 0; x < grid->width - 2 * grid->margin; x += grid->fineness) {
            surf_vec3 mean = average_luxel(grid, &light[(size_t)y * grid->width + x]);
            store_luxel(mean, &luxels[3 * luxel++]);
            total += surf_brightness(mean);
        }
    return total / (float)luxel;
}

static uint8_t direction_byte(float part) {
    return (uint8_t)SURF_CLAMP(128 * (part + 1), 0.0F, 255.0F);
}

void surf_map_resolve_directions(const surf_map *map, uint32_t face, const surf_map_grid *grid,
                                 const surf_vec3 *toward, uint8_t *luxels) {
    const surf_texinfo *info = &map->level->texinfos[map->level->faces[face].texinfo];
    surf_vec3 right = surf_unit(surf_vec3_from(info->axes[0]));
    surf_vec3 down = surf_unit(surf_vec3_from(info->axes[1]));
    for (uint32_t y = grid->margin; y < grid->height - grid->margin; y += grid->fineness)
        for (uint32_t x = grid->margin; x < grid->width - grid->margin; x += grid->fineness) {
            surf_vec3 sum = {0, 0, 0};
            for (uint32_t k = 0; k < grid->fineness * grid->fineness; k++) {
                size_t at = (size_t)(y + k / grid->fineness) * grid->width + x + k % grid->fineness;
                if (grid->usable[at]) sum = surf_add(sum, toward[at]);
            }
            surf_vec3 way = surf_unit((surf_vec3){surf_dot(sum, right), -surf_dot(sum, down),
                                                  surf_dot(sum, map->faces[face].normal)});
            if (surf_length(way) == 0) way.z = 1;
            for (int axis = 0; axis < 3; axis++) *luxels++ = direction_byte(surf_axis(way, axis));
        }
}
