/* Small scenes of quads for a model's lightmap to be baked on. */
#ifndef TESTS_SUPPORT_LIGHTING_H
#define TESTS_SUPPORT_LIGHTING_H

#include "geom/uv/charts.h"
#include "ops/lightbake/traced/lightmap.h"
#include "support/shapes.h"
#include "support/support.h"

#define V(x, y, z) ((surf_vec3){(float)(x), (float)(y), (float)(z)})
#define EXPECT_CLOSE(got, expected, share)                                                         \
    cr_expect_leq(fabs((got) / (double)(expected)-1), share, "%g, not %g", (double)(got),          \
                  (double)(expected))

typedef struct scene {
    surf_model *model;
    surf_lightmap_params params;
    surf_light lights[256];
    surf_lightmap *lightmap;
} scene;

static inline void begin(scene *s, uint32_t size) {
    *s = (scene){0};
    MUST(surf_model_create(
        (surf_model_shape){.triangles = 64, .materials = 2, .lights = 1, .uv_sets = 1}, &s->model,
        &err));
    test_keep_model(s->model);
    s->model->triangle_count = s->model->light_count = 0;
    surf_options_init(surf_lightmap_options, &s->params);
    s->params.size[0] = s->params.size[1] = size;
    s->params.bounces = 0;
    s->params.lights = s->lights;
}

/* It faces along cross(a, b). */
static inline void add_quad(scene *s, surf_vec3 middle, surf_vec3 a, surf_vec3 b,
                            uint32_t material) {
    static const float signs[6][2] = {{-1, -1}, {1, -1}, {1, 1}, {-1, -1}, {1, 1}, {-1, 1}};
    size_t first = s->model->triangle_count;
    for (size_t k = 0; k < 6; k++) {
        s->model->positions[3 * first + k] =
            surf_along(surf_along(middle, a, signs[k][0]), b, signs[k][1]);
        s->model->material_of[first + k / 3] = material;
    }
    s->model->triangle_count += 2;
}

/* Triangles 0 and 1, 4 units square. */
static inline void add_floor(scene *s) {
    add_quad(s, V(0, 0, 0), V(0, 0, 2), V(2, 0, 0), 0);
}

/* Facing outward (1) or inward (-1). */
static inline void add_box(scene *s, surf_vec3 middle, surf_vec3 half, float facing,
                           uint32_t material) {
    const surf_vec3 axes[3] = {{half.x, 0, 0}, {0, half.y, 0}, {0, 0, half.z}};
    for (int side = 0; side < 6; side++) {
        float sign = side % 2 ? 1.0F : -1.0F;
        add_quad(s, surf_along(middle, axes[side / 2], sign), axes[(side / 2 + 1) % 3],
                 surf_scale(axes[(side / 2 + 2) % 3], sign * facing), material);
    }
}

static inline surf_light *add_light(scene *s, surf_light_type type, float intensity,
                                    surf_vec3 position) {
    surf_light *light = &s->lights[s->params.light_count++];
    surf_options_init(surf_model_light_options, light);
    light->type = type;
    light->intensity = intensity;
    memcpy(light->position, &position, sizeof position);
    return light;
}

static inline void bake_with(scene *s, surf_context *ctx) {
    MUST(surf_model_finish(s->model, &err));
    surf_chart_facts facts;
    MUST(surf_charts_unwrap(s->model, (surf_chart_params){s->params.size[0], s->params.size[1], 2},
                            s->model->uvs[0], &facts, &err));
    surf_lightmap *made;
    MUST(surf_lightmap_bake(ctx, s->model, 0, &s->params, &made, &err));
    s->lightmap = surf_arena_copy(test_arena(), made, sizeof *made);
    s->lightmap->light = surf_arena_copy(test_arena(), made->light,
                                         (size_t)made->width * made->height * sizeof *made->light);
    surf_lightmap_destroy(made);
}

static inline void bake(scene *s) {
    bake_with(s, test_context(1, true));
}

/* On the quad that begins at triangle `first`, from -1 to 1 along its two sides. */
static inline surf_vec3 quad_light(const scene *s, size_t first, double a, double b) {
    surf_vec2 uv =
        surf_blend2(&s->model->uvs[0][3 * first], (float)(a - b) / 2, (float)(b + 1) / 2);
    return surf_lightmap_sample(s->lightmap, uv);
}

static inline float floor_at(const scene *s, double x, double z) {
    return quad_light(s, 0, z / 2, x / 2).x;
}

#endif
