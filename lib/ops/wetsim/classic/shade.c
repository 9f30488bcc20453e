#include "ops/wetsim/classic/shade.h"

#include "base/parallel.h"

#include <string.h>

/* Every operation is binary32, in this order: doubles would change three bytes. */
void surf_classic_curve(surf_drying_curve *curve) {
    static const float colors[3][3] = {
        {0.60F, 0.03F, 0.03F}, {0.42F, 0.09F, 0.05F}, {0.26F, 0.11F, 0.08F}};
    for (int step = 0; step <= SURF_CURVE_STEPS; step++) {
        float t = (float)step / SURF_CURVE_STEPS;
        int late = t >= 0.35F;
        float w = late ? (t - 0.35F) / 0.65F : t / 0.35F;
        for (int c = 0; c < 3; c++)
            curve->steps[step][c] =
                surf_classic_byte(colors[late][c] * (1 - w) + colors[late + 1][c] * w);
        float x = SURF_MIN(t / 0.6F, 1.0F);
        curve->steps[step][3] = surf_classic_byte(0.12F + (0.85F - 0.12F) * (x * x * (3 - 2 * x)));
    }
}

typedef struct shading {
    const surf_field *field;
    const surf_drying_curve *curve;
    const surf_wet_ground *ground;
    surf_image *const *layers;
    uint8_t base_albedo[4], base_orm[4], clear[4];
} shading;

static const uint8_t *liquid_at(const shading *s, uint32_t age) {
    return s->curve->steps[age * SURF_CURVE_STEPS / s->field->rules.span];
}

static uint8_t mix(unsigned base, unsigned liquid, unsigned amount) {
    return (uint8_t)((base * (255 - amount) + liquid * amount + 127) / 255);
}

typedef uint8_t texel[4];

/* A layer's row as it is without liquid, or NULL if the layer is not wanted. */
static texel *bare_row(const shading *s, surf_wet_layer layer, size_t y, const surf_image *under,
                       const uint8_t base[4]) {
    if (!s->layers[layer]) return NULL;
    texel *row = surf_image_row(s->layers[layer], y);
    if (under)
        memcpy(row, surf_image_row(under, y), under->row_size);
    else
        for (int x = 0, width = s->field->width; x < width; x++) memcpy(row[x], base, 4);
    return row;
}

static void cover_material(texel material, const uint8_t liquid[4], unsigned amount) {
    material[1] = mix(material[1], liquid[3], amount);
    material[2] = mix(material[2], 0, amount);
}

static void shade_row(const shading *s, size_t y) {
    texel *albedo = bare_row(s, SURF_WET_ALBEDO, y, s->ground->albedo, s->base_albedo);
    texel *packed = bare_row(s, SURF_WET_METALLIC_ROUGHNESS, y, s->ground->orm, s->base_orm);
    texel *orm = bare_row(s, SURF_WET_ORM, y, s->ground->orm, s->base_orm);
    texel *decal = bare_row(s, SURF_WET_DECAL, y, NULL, s->clear);
    surf_planes state = surf_field_row(s->field, y);
    int width = s->field->width;
    for (int x = 0; packed && x < width; x++) packed[x][0] = 0;
    if (s->layers[SURF_WET_AMOUNT]) {
        uint8_t *amounts = surf_image_row(s->layers[SURF_WET_AMOUNT], y);
        for (int x = 0; x < width; x++) amounts[x] = (uint8_t)state.amount[x];
    }
    for (int x = 0; x < width; x++) {
        unsigned amount = state.amount[x];
        if (amount == 0) continue;
        const uint8_t *liquid = liquid_at(s, state.age[x]);
        for (int c = 0; albedo && c < 3; c++) albedo[x][c] = mix(albedo[x][c], liquid[c], amount);
        if (packed) cover_material(packed[x], liquid, amount);
        if (orm) cover_material(orm[x], liquid, amount);
        if (decal) memcpy(decal[x], (texel){liquid[0], liquid[1], liquid[2], (uint8_t)amount}, 4);
    }
}

static void shade_rows(void *user, surf_chunk chunk) {
    for (size_t y = chunk.begin; y < chunk.end; y++) shade_row(user, y);
}

static uint32_t mean_age(const surf_field *field) {
    uint64_t total = 0, weighted = 0;
    for (size_t y = 0; y < (size_t)field->height; y++) {
        surf_planes row = surf_field_row(field, y);
        for (int x = 0; x < field->width; x++) {
            total += row.amount[x];
            weighted += (uint64_t)row.amount[x] * row.age[x];
        }
    }
    return total > 0 ? (uint32_t)(weighted / total) : 0;
}

void surf_classic_shade(const surf_field *field, const surf_drying_curve *curve,
                        const surf_wet_ground *ground, surf_image *const layers[SURF_WET_LAYERS]) {
    surf_color base = ground->base_color;
    shading s = {field,
                 curve,
                 ground,
                 layers,
                 {surf_classic_byte(base.r), surf_classic_byte(base.g), surf_classic_byte(base.b),
                  surf_classic_byte(base.a)},
                 {255, surf_classic_byte(ground->base_roughness),
                  surf_classic_byte(ground->base_metallic), 255},
                 {0}};
    /* A decal's clear texels take the liquid's mean color, so that filtering leaves no fringe. */
    if (layers[SURF_WET_DECAL]) memcpy(s.clear, liquid_at(&s, mean_age(field)), 3);
    surf_parallel_for(field->ctx, (size_t)field->height, surf_ceil_div(65536, ground->width),
                      shade_rows, &s);
}
