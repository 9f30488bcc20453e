#include "ops/wetsim/classic/shade.h"

#include "base/bytes.h"
#include "base/hash.h"
#include "base/parallel.h"
#include "ops/wetsim/film/liquids.h"

#include <string.h>

/* Blood has the colours that games know. The others are the film method's. */
static surf_status find_liquid(surf_liquid_kind kind, surf_liquid *out, surf_error *err) {
    *out = (surf_liquid){.color = {0.60F, 0.03F, 0.03F, 1},
                         .half_dry_color = {0.42F, 0.09F, 0.05F, 1},
                         .dry_color = {0.26F, 0.11F, 0.08F, 1},
                         .opacity = 1,
                         .wet_roughness = 0.12F,
                         .dry_roughness = 0.85F};
    if (kind == SURF_LIQUID_BLOOD) return SURF_OK;
    surf_film_params asked, full;
    surf_film_params_init(&asked, sizeof asked);
    asked.liquid = kind;
    SURF_TRY(surf_film_params_adopt(&asked, &full, err));
    *out = full.values;
    /* A full texel is many times the depth that film's opacity is given for. */
    out->opacity = 0.25F + 4 * out->opacity;
    return SURF_OK;
}

static uint8_t between(float from, float to, float share) {
    return surf_classic_byte(from * (1 - share) + to * share);
}

/* Every operation is binary32, in this order: doubles would change three bytes. */
surf_status surf_classic_curve(surf_liquid_kind kind, surf_drying_curve *curve, surf_error *err) {
    surf_liquid liquid;
    SURF_TRY(find_liquid(kind, &liquid, err));
    curve->opacity = surf_classic_byte(liquid.opacity);
    for (int step = 0; step <= SURF_CURVE_STEPS; step++) {
        float t = (float)step / SURF_CURVE_STEPS, x = SURF_MIN(t / 0.6F, 1.0F);
        bool late = t >= 0.35F;
        float share = late ? (t - 0.35F) / 0.65F : t / 0.35F;
        surf_color from = late ? liquid.half_dry_color : liquid.color;
        surf_color to = late ? liquid.dry_color : liquid.half_dry_color;
        uint8_t *bytes = curve->steps[step];
        bytes[0] = between(from.r, to.r, share);
        bytes[1] = between(from.g, to.g, share);
        bytes[2] = between(from.b, to.b, share);
        bytes[3] = surf_classic_byte(
            surf_lerp(liquid.wet_roughness, liquid.dry_roughness, x * x * (3 - 2 * x)));
    }
    return SURF_OK;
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
        uint8_t alpha = mix(0, s->curve->opacity, amount);
        for (int c = 0; albedo && c < 3; c++) albedo[x][c] = mix(albedo[x][c], liquid[c], alpha);
        if (packed) cover_material(packed[x], liquid, amount);
        if (orm) cover_material(orm[x], liquid, amount);
        if (decal) memcpy(decal[x], (texel){liquid[0], liquid[1], liquid[2], alpha}, 4);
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

static uint64_t with_liquid(uint64_t hash, uint64_t place, const uint8_t liquid[4]) {
    hash = (hash ^ place) * SURF_FNV_PRIME;
    hash = (hash ^ hash >> 32 ^ surf_le32(liquid)) * SURF_FNV_PRIME;
    return hash ^ hash >> 32;
}

uint64_t surf_classic_look(const surf_field *field, const surf_drying_curve *curve) {
    shading s = {.field = field, .curve = curve};
    uint64_t hash = SURF_FNV_START;
    for (uint64_t y = 0; y < (uint64_t)field->height; y++) {
        surf_planes row = surf_field_row(field, (size_t)y);
        for (uint64_t x = 0; x < (uint64_t)field->width; x++)
            if (row.amount[x])
                hash =
                    with_liquid(hash, y << 24 | x << 8 | row.amount[x], liquid_at(&s, row.age[x]));
    }
    return with_liquid(hash, 0, liquid_at(&s, mean_age(field)));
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
    /* A decal's clear texels take the liquid's mean colour, so that filtering leaves no fringe. */
    if (layers[SURF_WET_DECAL]) memcpy(s.clear, liquid_at(&s, mean_age(field)), 3);
    surf_parallel_for(field->ctx, (size_t)field->height, surf_ceil_div(65536, ground->width),
                      shade_rows, &s);
}
