#include "ops/lightbake/traced/environment.h"

#include "image/sampler.h"
#include "image/srgb.h"
#include "ops/lightbake/traced/recipe_light.h"

#include <string.h>

#define BASE_CEILING 4      /* times a picture's mean; what is above that is a highlight */
#define BRIGHTEST 1e12F     /* stands in for infinity */
#define FEWEST_COLUMNS 1024 /* and half as many rows, so that every texel of the cube is met */
#define GOLDEN_SHARE 0.6180339887498949

/* An equirectangular picture as a light. */
typedef struct panorama {
    const surf_image *image;
    surf_vec3 gain;
    double rotation; /* radians */
    float ceiling;
    const double *row_angles; /* the solid angle of a texel of each row */
} panorama;

static panorama panorama_of(const surf_light *light) {
    return (panorama){light->image, surf_scale(surf_light_color(light), light->intensity),
                      .rotation = surf_radians(light->rotation)};
}

static surf_vec3 radiance_at(const panorama *sky, uint32_t x, uint32_t y) {
    float rgb[3];
    if (sky->image->format == SURF_RGBA32F) {
        memcpy(rgb, (const float *)surf_image_row(sky->image, y) + 4 * (size_t)x, sizeof rgb);
        for (int c = 0; c < 3; c++) rgb[c] = SURF_CLAMP(rgb[c], 0.0F, BRIGHTEST);
    } else {
        uint16_t stored[4];
        surf_image_read16(sky->image, x, y, 1, stored);
        for (int c = 0; c < 3; c++)
            rgb[c] = surf_srgb_decode(surf_srgb(), (float)stored[c] / 65535);
    }
    return surf_mul(surf_vec3_from(rgb), sky->gain);
}

/* The angle from -Z towards +X of a place across the picture, from 0 to 1. */
static double turn_of(const panorama *sky, double across) {
    return (across - 0.5) * 2 * SURF_PI - sky->rotation;
}

surf_vec3 surf_environment_seen(const surf_light *light, surf_vec3 direction) {
    panorama sky = panorama_of(light);
    uint32_t width = sky.image->width, height = sky.image->height;
    direction = surf_unit(direction);
    double across = (surf_atan2(direction.x, -direction.z) + sky.rotation) / (2 * SURF_PI) + 0.5;
    double down = SURF_CLAMP(surf_acos(direction.y) / SURF_PI, 0.5 / height, 1 - 0.501 / height);
    surf_bilinear taps = surf_bilinear_at((surf_vec2){(float)across, (float)down}, width, height);
    surf_vec3 sum = {0, 0, 0};
    for (int i = 0; i < 4; i++) {
        size_t at = taps.texel[i];
        sum = surf_along(sum, radiance_at(&sky, (uint32_t)(at % width), (uint32_t)(at / width)),
                         taps.weight[i]);
    }
    return sum;
}

/* ---- The base -------------------------------------------------------------------------------- */

/* Sets the ceiling, and returns the picture's brightness summed over the sphere. */
static double measure(panorama *sky, double *row_angles) {
    uint32_t width = sky->image->width, height = sky->image->height;
    double total = 0;
    for (uint32_t y = 0; y < height; y++) {
        double band = surf_cos(SURF_PI * y / height) - surf_cos(SURF_PI * (y + 1) / height),
               sum = 0;
        row_angles[y] = band * 2 * SURF_PI / width;
        for (uint32_t x = 0; x < width; x++) sum += surf_brightness(radiance_at(sky, x, y));
        total += sum * row_angles[y];
    }
    sky->row_angles = row_angles;
    sky->ceiling = (float)(BASE_CEILING * total / (4 * SURF_PI));
    return total;
}

typedef struct cube_sum {
    double light[3], angle;
} cube_sum;

/* Adds the light below the ceiling to the cube, and returns the sum of what is above it. */
static double add_base(const panorama *sky, surf_arena *scratch, surf_vec3 *base) {
    uint32_t width = sky->image->width, height = sky->image->height;
    uint32_t across = (uint32_t)surf_ceil_div(FEWEST_COLUMNS, width), columns = across * width;
    uint32_t down = (uint32_t)surf_ceil_div(FEWEST_COLUMNS / 2, height);
    cube_sum *sums = SURF_NEW(scratch, cube_sum, (size_t)SURF_CUBE_TEXELS);
    surf_vec2 *turns = SURF_NEW(scratch, surf_vec2, columns);
    if (scratch->failed) return 0;
    for (uint32_t x = 0; x < columns; x++) {
        double turn = turn_of(sky, (x + 0.5) / columns);
        turns[x] = (surf_vec2){(float)surf_sin(turn), (float)-surf_cos(turn)};
    }
    double excess = 0;
    for (uint32_t y = 0; y < down * height; y++) {
        double drop = SURF_PI * (y + 0.5) / (down * height);
        float ring = (float)surf_sin(drop), up = (float)surf_cos(drop);
        for (uint32_t x = 0; x < width; x++) {
            surf_vec3 light = radiance_at(sky, x, y / down);
            float brightness = surf_brightness(light);
            if (brightness > sky->ceiling) {
                light = surf_scale(light, sky->ceiling / brightness);
                excess += (brightness - sky->ceiling) * sky->row_angles[y / down] / down;
            }
            for (const surf_vec2 *t = turns + (size_t)x * across, *end = t + across; t < end; t++) {
                cube_sum *sum = &sums[surf_cube_texel((surf_vec3){t->x * ring, up, t->y * ring})];
                for (int c = 0; c < 3; c++) sum->light[c] += (double)surf_axis(light, c) * ring;
                sum->angle += ring;
            }
        }
    }
    for (size_t i = 0; i < (size_t)SURF_CUBE_TEXELS; i++) {
        const double *light = sums[i].light, angle = sums[i].angle;
        base[i] =
            surf_add(base[i], (surf_vec3){(float)(light[0] / angle), (float)(light[1] / angle),
                                          (float)(light[2] / angle)});
    }
    return excess;
}

/* ---- Highlights ------------------------------------------------------------------------------ */

/* Takes one each time that `excess` / SURF_HIGHLIGHTS more light has been passed. */
typedef struct collector {
    surf_highlight *highlights;
    uint32_t count;
    double excess, passed;
} collector;

static void collect_texel(collector *c, const panorama *sky, uint32_t x, uint32_t y) {
    surf_vec3 light = radiance_at(sky, x, y);
    float brightness = surf_brightness(light);
    if (!(brightness > sky->ceiling)) return;
    double own = (brightness - sky->ceiling) * sky->row_angles[y], before = c->passed;
    double height = sky->image->height, step = c->excess / SURF_HIGHLIGHTS;
    for (c->passed += own; c->count < SURF_HIGHLIGHTS; c->count++) {
        double across = ((c->count + 0.5) * step - before) / own, down = c->count * GOLDEN_SHARE;
        if (across >= 1) break;
        double top = surf_cos(SURF_PI * y / height), bottom = surf_cos(SURF_PI * (y + 1) / height);
        double up = top + (bottom - top) * (down - floor(down)), ring = sqrt(fabs(1 - up * up));
        double turn = turn_of(sky, (x + across) / sky->image->width);
        c->highlights[c->count] = (surf_highlight){
            {(float)(ring * surf_sin(turn)), (float)up, (float)(-ring * surf_cos(turn))},
            surf_scale(light, (float)(c->excess / SURF_PI / brightness))};
    }
}

/* In Morton order, which keeps each bright spot together in the list. */
static void collect_square(collector *c, const panorama *sky, uint32_t x, uint32_t y,
                           uint32_t side) {
    if (x >= sky->image->width || y >= sky->image->height) return;
    if (side == 1) collect_texel(c, sky, x, y);
    for (uint32_t k = 0; k < 4 && side > 1; k++)
        collect_square(c, sky, x + k % 2 * (side / 2), y + k / 2 * (side / 2), side / 2);
}

static bool fill(surf_environment *out, panorama *skies, size_t count, surf_arena *scratch) {
    collector c = {.highlights = out->highlights};
    double total = 0;
    for (size_t i = 0; i < count; i++) {
        double *row_angles = SURF_NEW(scratch, double, skies[i].image->height);
        if (!row_angles) return false;
        total += measure(&skies[i], row_angles);
        c.excess += add_base(&skies[i], scratch, out->base);
    }
    for (size_t i = 0; i < count && c.excess > 0; i++)
        collect_square(&c, &skies[i], 0, 0, SURF_MAX_SIDE);
    if (c.excess > 0) out->highlight_share = (float)(c.excess / total);
    out->base_mean = (float)((total - c.excess) / (4 * SURF_PI));
    return !scratch->failed;
}

surf_status surf_environment_create(const surf_light *lights, size_t count, surf_arena *arena,
                                    surf_environment **out, surf_error *err) {
    surf_arena scratch = {0};
    panorama *skies = SURF_NEW(arena, panorama, count);
    size_t found = 0;
    *out = NULL;
    if (!skies) return surf_out_of_memory(err);
    for (size_t i = 0; i < count; i++) {
        if (lights[i].type != SURF_LIGHT_ENVIRONMENT) continue;
        if (!lights[i].image)
            return surf_fail(err, SURF_E_ARGUMENT,
                             "light %zu is an environment, and needs an `image`", i);
        skies[found++] = panorama_of(&lights[i]);
    }
    if (found == 0) return SURF_OK;
    *out = SURF_NEW(arena, surf_environment, 1);
    bool filled = *out && fill(*out, skies, found, &scratch);
    surf_arena_free(&scratch);
    return filled ? SURF_OK : surf_out_of_memory(err);
}
