#include "geom/view/preview_shadows.h"

#include "base/parallel.h"

enum { ROOM_MAPS = 96, KEY_RADIUS = 4, FLOOR_SIDE = 96, FLOOR_BLURS = 3 };
#define GOLDEN_ANGLE 2.399963229728653
#define FLOOR_MARGIN 0.3F /* of the model's size */

typedef struct shadow_map {
    surf_lens lens;
    surf_vec3 toward_light;
    float texel;           /* its width in the world */
    surf_vec3 right, down; /* the lens's axes, times its focal length */
    float distance;        /* from the eye to the middle of the model */
    float *nearness;
} shadow_map;

struct surf_shadows {
    surf_shadow_params params;
    shadow_map maps[1 + ROOM_MAPS]; /* the key light's first */
    surf_vec3 middle;
    int up, floor_axes[2];
    float floor_level, floor_start[2], floor_step[2];
    float floor[FLOOR_SIDE][FLOOR_SIDE];
};

static void draw_map(void *user, surf_chunk chunk) {
    const surf_shadows *shadows = user;
    const surf_preview_surfaces *surfaces = shadows->params.surfaces;
    const shadow_map *map = &shadows->maps[chunk.index];
    surf_depth_buffer buffer = {.lens = &map->lens,
                                .rows = {0, (int32_t)map->lens.height},
                                .samples = &SURF_PIXEL_CENTER,
                                .sample_count = 1,
                                .nearness = map->nearness};
    for (uint32_t t = 0; t < surfaces->model->triangle_count; t++)
        if (shadows->params.casts[t])
            surf_depth_draw(&buffer, surfaces->model, t, surf_preview_holes(surfaces, t));
}

/* Where a point, given from the model's middle, falls in a map: the centre of texel (0, 0) is at
 * (0, 0), and z is its nearness. Lifting it by the reach of a filter first keeps its own surface
 * out of that filter at any slope. */
static inline surf_vec3 place_in(const shadow_map *map, surf_vec3 point, surf_vec3 face,
                                 int radius) {
    point = surf_along(point, face, map->texel * ((float)radius + 0.3F));
    float nearness = 1 / (map->distance + surf_dot(point, map->lens.forward));
    float center = (float)map->lens.width * 0.5F - 0.5F;
    return (surf_vec3){center + surf_dot(point, map->right) * nearness,
                       center + surf_dot(point, map->down) * nearness, nearness};
}

/* Percentage-closer filtering under a tent. */
float surf_shadows_key(const surf_shadows *shadows, surf_vec3 point, surf_vec3 face) {
    const shadow_map *map = &shadows->maps[0];
    surf_vec3 at = place_in(map, surf_sub(point, shadows->middle), face, KEY_RADIUS);
    int32_t side = (int32_t)map->lens.width;
    if (!(at.x >= 0 && at.y >= 0 && at.x < (float)side && at.y < (float)side)) return 1;
    int32_t left = (int32_t)at.x + 1 - KEY_RADIUS, top = (int32_t)at.y + 1 - KEY_RADIUS;
    left = SURF_CLAMP(left, 0, side - 2 * KEY_RADIUS);
    top = SURF_CLAMP(top, 0, side - 2 * KEY_RADIUS);
    float columns[2 * KEY_RADIUS] = {0}, shaded = 0;
    for (int32_t y = top; y < top + 2 * KEY_RADIUS; y++) {
        const float *row = map->nearness + y * side + left;
        float weight = surf_saturate(1 - fabsf((float)y - at.y) / KEY_RADIUS);
        for (int x = 0; x < 2 * KEY_RADIUS; x++) columns[x] += row[x] > at.z ? weight : 0;
    }
    for (int x = 0; x < 2 * KEY_RADIUS; x++)
        shaded += columns[x] * surf_saturate(1 - fabsf((float)(left + x) - at.x) / KEY_RADIUS);
    return 1 - shaded / (KEY_RADIUS * KEY_RADIUS);
}

static inline float bilinear_shade(const shadow_map *map, surf_vec3 at) {
    int32_t side = (int32_t)map->lens.width;
    if (!(at.x >= 0 && at.y >= 0 && at.x < (float)(side - 1) && at.y < (float)(side - 1))) return 0;
    int32_t x = (int32_t)at.x, y = (int32_t)at.y;
    const float *upper = map->nearness + y * side + x, *lower = upper + side;
    float s = at.x - (float)x, t = at.y - (float)y;
    surf_vec4 kept = {upper[0], upper[1], lower[0], lower[1]};
    surf_vec4 weights = (surf_vec4){1 - s, s, 1 - s, s} * (surf_vec4){1 - t, 1 - t, t, t};
    weights = (surf_vec4)((surf_ivec4)weights & (kept > at.z));
    return surf_vec4_sum(weights);
}

float surf_shadows_openness(const surf_shadows *shadows, surf_vec3 point, surf_vec3 face) {
    float shaded = 0, all = 0;
    point = surf_sub(point, shadows->middle);
    for (const shadow_map *map = shadows->maps + 1; map <= shadows->maps + ROOM_MAPS; map++) {
        float weight = surf_dot(face, map->toward_light) - 0.2F;
        if (weight <= 0) continue;
        shaded += weight * bilinear_shade(map, place_in(map, point, face, 1));
        all += weight;
    }
    return all > 0 ? 1 - shaded / all : 1;
}

static surf_vec3 floor_point(const surf_shadows *shadows, const float across[2], float level) {
    float xyz[3];
    xyz[shadows->up] = level;
    for (int k = 0; k < 2; k++) xyz[shadows->floor_axes[k]] = across[k];
    return surf_vec3_from(xyz);
}

/* Blurs the rows by 1 2 3 2 1 and turns them into columns. */
static void blur_and_turn(float from[FLOOR_SIDE][FLOOR_SIDE], float to[FLOOR_SIDE][FLOOR_SIDE]) {
    for (int y = 0; y < FLOOR_SIDE; y++)
        for (int x = 0; x < FLOOR_SIDE; x++) {
            float sum = 0;
            for (int k = SURF_MAX(-2, -x); k <= SURF_MIN(2, FLOOR_SIDE - 1 - x); k++)
                sum += from[y][x + k] * (float)(k < 0 ? 3 + k : 3 - k);
            to[x][y] = sum / 9;
        }
}

static void shade_floor(surf_shadows *shadows, float scratch[FLOOR_SIDE][FLOOR_SIDE]) {
    const surf_model *model = shadows->params.surfaces->model;
    float margin = surf_model_size(model) * FLOOR_MARGIN;
    shadows->floor_level = surf_axis(model->bounds.min, shadows->up);
    for (int k = 0; k < 2; k++) {
        shadows->floor_start[k] = surf_axis(model->bounds.min, shadows->floor_axes[k]) - margin;
        float end = surf_axis(model->bounds.max, shadows->floor_axes[k]) + margin;
        shadows->floor_step[k] = (end - shadows->floor_start[k]) / (FLOOR_SIDE - 1);
    }
    surf_vec3 up = floor_point(shadows, (float[2]){0, 0}, 1);
    for (int y = 0; y < FLOOR_SIDE; y++)
        for (int x = 0; x < FLOOR_SIDE; x++) {
            float across[2] = {shadows->floor_start[0] + shadows->floor_step[0] * (float)x,
                               shadows->floor_start[1] + shadows->floor_step[1] * (float)y};
            surf_vec3 below = floor_point(shadows, across, shadows->floor_level - margin * 0.06F);
            float u = (float)x * 2 / (FLOOR_SIDE - 1) - 1, v = (float)y * 2 / (FLOOR_SIDE - 1) - 1;
            float fade = surf_smoothstep(0.95F, 0.4F, sqrtf(sqrtf(u * u * u * u + v * v * v * v)));
            float dark = 1 - surf_shadows_openness(shadows, below, up);
            shadows->floor[y][x] = fade * dark * sqrtf(surf_saturate(dark));
        }
    for (int pass = 0; pass < FLOOR_BLURS; pass++) {
        blur_and_turn(shadows->floor, scratch);
        blur_and_turn(scratch, shadows->floor);
    }
}

float surf_shadows_floor(const surf_shadows *shadows, const surf_lens *lens, surf_point pixel) {
    surf_vec3 ray = surf_lens_ray(lens, pixel);
    double eye[3] = {lens->eye.x, lens->eye.y, lens->eye.z}, place[2];
    double height = eye[shadows->up] - shadows->floor_level, fall = -surf_axis(ray, shadows->up);
    if (height <= 0 || fall <= 0) return 0;
    for (int k = 0; k < 2; k++) {
        int axis = shadows->floor_axes[k];
        place[k] = (eye[axis] + surf_axis(ray, axis) * height / fall - shadows->floor_start[k]) /
                   shadows->floor_step[k];
        if (!(place[k] >= 0 && place[k] < FLOOR_SIDE - 1)) return 0;
    }
    int x = (int)place[0], y = (int)place[1];
    float s = (float)(place[0] - x), t = (float)(place[1] - y);
    return surf_lerp(surf_lerp(shadows->floor[y][x], shadows->floor[y][x + 1], s),
                     surf_lerp(shadows->floor[y + 1][x], shadows->floor[y + 1][x + 1], s), t);
}

/* Directions spread evenly over the sphere, on a Fibonacci spiral about the upward axis. */
static surf_vec3 room_direction(const surf_shadows *shadows, int i) {
    double rise = 1 - (2 * i + 1.0) / ROOM_MAPS, level = sqrt(1 - rise * rise);
    float across[2] = {(float)(level * surf_cos(i * GOLDEN_ANGLE)),
                       (float)(level * surf_sin(i * GOLDEN_ANGLE))};
    return floor_point(shadows, across, (float)rise);
}

const surf_shadows *surf_shadows_cast(surf_context *ctx, const surf_shadow_params *params,
                                      surf_arena *arena) {
    surf_shadows *shadows = SURF_NEW(arena, surf_shadows, 1);
    void *scratch = surf_arena_alloc(arena, 1, sizeof shadows->floor);
    if (arena->failed) return NULL;
    const surf_model *model = params->surfaces->model;
    shadows->params = *params;
    shadows->middle = surf_scale(surf_add(model->bounds.min, model->bounds.max), 0.5F);
    shadows->up = params->up == SURF_UP_Z ? 2 : 1;
    shadows->floor_axes[1] = 3 - shadows->up;
    for (int i = 0; i <= ROOM_MAPS; i++) {
        shadow_map *map = &shadows->maps[i];
        uint32_t side = i == 0 ? SURF_CLAMP(params->picture_side * 3 / 4, 64U, 768U)
                               : SURF_CLAMP(params->picture_side / 8, 48U, 112U);
        map->toward_light = i == 0 ? params->toward_key : room_direction(shadows, i - 1);
        map->lens = surf_lens_distant(model, map->toward_light, side);
        map->right = surf_scale(map->lens.right, (float)map->lens.focal);
        map->down = surf_scale(map->lens.up, (float)-map->lens.focal);
        map->distance = (float)surf_lens_local(&map->lens, shadows->middle).z;
        map->texel = surf_model_size(model) * 1.06F / (float)side;
        map->nearness = SURF_NEW(arena, float, (size_t)side *side);
    }
    if (arena->failed) return NULL;
    surf_parallel_for(ctx, 1 + ROOM_MAPS, 1, draw_map, shadows);
    shade_floor(shadows, scratch);
    return shadows;
}
