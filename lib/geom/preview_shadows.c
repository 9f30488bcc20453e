#include "geom/preview_shadows.h"

#include "base/parallel.h"

enum { ROOM_MAPS = 32, KEY_RADIUS = 3, FLOOR_SIDE = 96, FLOOR_BLURS = 3 };
#define GOLDEN_ANGLE 2.399963229728653
#define FLOOR_MARGIN 0.3F /* of the model's size */

typedef struct shadow_map {
    surf_lens lens;
    surf_vec3 toward_light;
    float texel; /* its width in the world */
    float *nearness;
} shadow_map;

struct surf_shadows {
    surf_shadow_params params;
    shadow_map maps[1 + ROOM_MAPS]; /* the key light's first */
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

/* Percentage-closer filtering under a tent that reaches `radius` texels each way. */
static inline float lit_share(const shadow_map *map, surf_vec3 point, int radius) {
    surf_dvec3 local = surf_lens_local(&map->lens, point);
    surf_point at = surf_lens_project(&map->lens, local);
    int32_t side = (int32_t)map->lens.width;
    if (!(at.x > -radius && at.y > -radius && at.x < side + radius && at.y < side + radius))
        return 1;
    int32_t left = (int32_t)(at.x + radius + 0.5) - 2 * radius;
    int32_t top = (int32_t)(at.y + radius + 0.5) - 2 * radius;
    float nearness = (float)(1 / local.z), shaded = 0;
    for (int32_t y = SURF_MAX(top, 0); y < SURF_MIN(top + 2 * radius, side); y++) {
        const float *row = map->nearness + (size_t)y * (size_t)side;
        float sum = 0;
        for (int32_t x = SURF_MAX(left, 0); x < SURF_MIN(left + 2 * radius, side); x++)
            sum += (float)(row[x] > nearness) * ((float)radius - fabsf((float)(x + 0.5 - at.x)));
        shaded += sum * ((float)radius - fabsf((float)(y + 0.5 - at.y)));
    }
    return 1 - shaded / (float)(radius * radius * radius * radius);
}

/* Lifting a point by the filter's reach keeps its own surface out of the filter at any slope. */
static inline float lit_share_above(const shadow_map *map, surf_vec3 point, surf_vec3 face,
                                    int radius) {
    return lit_share(map, surf_along(point, face, map->texel * ((float)radius + 0.3F)), radius);
}

float surf_shadows_key(const surf_shadows *shadows, surf_vec3 point, surf_vec3 face) {
    return lit_share_above(&shadows->maps[0], point, face, KEY_RADIUS);
}

float surf_shadows_openness(const surf_shadows *shadows, surf_vec3 point, surf_vec3 face) {
    float open = 0, all = 0;
    for (int i = 1; i <= ROOM_MAPS; i++) {
        float weight = surf_dot(face, shadows->maps[i].toward_light) - 0.15F;
        if (weight <= 0) continue;
        open += weight * lit_share_above(&shadows->maps[i], point, face, 1);
        all += weight;
    }
    return all > 0 ? open / all : 1;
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
            shadows->floor[y][x] = fade * (1 - surf_shadows_openness(shadows, below, up));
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
    shadows->up = params->up == SURF_UP_Z ? 2 : 1;
    shadows->floor_axes[1] = 3 - shadows->up;
    for (int i = 0; i <= ROOM_MAPS; i++) {
        shadow_map *map = &shadows->maps[i];
        uint32_t side = i == 0 ? SURF_CLAMP(params->picture_side, 64U, 1024U)
                               : SURF_CLAMP(params->picture_side / 5, 48U, 160U);
        map->toward_light = i == 0 ? params->toward_key : room_direction(shadows, i - 1);
        map->lens = surf_lens_distant(model, map->toward_light, side);
        map->texel = surf_model_size(model) * 1.06F / (float)side;
        map->nearness = SURF_NEW(arena, float, (size_t)side *side);
    }
    if (arena->failed) return NULL;
    surf_parallel_for(ctx, 1 + ROOM_MAPS, 1, draw_map, shadows);
    shade_floor(shadows, scratch);
    return shadows;
}
