/* Painting a canvas of either method: by UV, by ray and from a mask. */
#include "ops/wetsim/canvas.h"
#include "ops/wetsim/model.h"
#include "ops/wetsim/stain.h"

surf_status surf_wet_paint_spot(surf_wet *canvas, const surf_wet_spot *spot,
                                const surf_stain *stain, surf_error *err) {
    surf_stain full = {0};
    SURF_TRY(surf_stain_adopt(stain, &full, err));
    if (!isfinite(spot->u) || !isfinite(spot->v)) return SURF_OK;
    return canvas->method->paint(canvas, spot, &full, err);
}

surf_status surf_wet_paint_uv(surf_wet *canvas, float u, float v, const surf_stain *stain,
                              surf_error *err) {
    return surf_wet_paint_spot(canvas, &(surf_wet_spot){.u = u, .v = v}, stain, err);
}

static surf_vec3 transform(const float rows[12], const float xyz[3], float w) {
    float out[3];
    for (size_t i = 0; i < 3; i++)
        out[i] = surf_dot(surf_vec3_from(rows + 4 * i), surf_vec3_from(xyz)) + rows[4 * i + 3] * w;
    return surf_vec3_from(out);
}

bool surf_wet_aim(const surf_wet *canvas, const float from[3], const float direction[3],
                  surf_wet_spot *spot) {
    return surf_wet_model_hit(canvas->ground.model, transform(canvas->world_to_model, from, 1),
                              transform(canvas->world_to_model, direction, 0), spot);
}

surf_status surf_wet_paint_ray(surf_wet *canvas, const float from[3], const float direction[3],
                               const surf_stain *stain, bool *hit, surf_error *err) {
    if (hit) *hit = false;
    if (!canvas->ground.model)
        return surf_fail(err, SURF_E_ARGUMENT, "a ray needs a model; give the ground one");
    surf_wet_spot spot;
    if (!surf_wet_aim(canvas, from, direction, &spot)) return SURF_OK;
    if (hit) *hit = true;
    return surf_wet_paint_spot(canvas, &spot, stain, err);
}

static double cofactor(const float rows[12], int row, int column) {
    int r1 = (row + 1) % 3 * 4, r2 = (row + 2) % 3 * 4, c1 = (column + 1) % 3,
        c2 = (column + 2) % 3;
    return (double)rows[r1 + c1] * rows[r2 + c2] - (double)rows[r1 + c2] * rows[r2 + c1];
}

surf_status surf_wet_place(surf_wet *canvas, const float model_to_world[12], surf_error *err) {
    double determinant = 0;
    for (int i = 0; i < 3; i++) determinant += model_to_world[i] * cofactor(model_to_world, 0, i);
    double inverse[12] = {0};
    bool usable = fabs(determinant) > 0;
    for (int i = 0; usable && i < 9; i++) {
        int row = i / 3, column = i % 3;
        double value = cofactor(model_to_world, column, row) / determinant;
        inverse[4 * row + column] = value;
        inverse[4 * row + 3] -= value * model_to_world[4 * column + 3];
    }
    for (int i = 0; i < 12; i++) usable = usable && fabs(inverse[i]) < 1e30;
    if (!usable)
        return surf_fail(err, SURF_E_ARGUMENT,
                         "the placement cannot be undone; use finite numbers and no scale of 0");
    for (int i = 0; i < 12; i++) canvas->world_to_model[i] = (float)inverse[i];
    return SURF_OK;
}

surf_status surf_wet_paint_mask(surf_wet *canvas, const surf_image *mask, int32_t left, int32_t top,
                                surf_error *err) {
    if (!mask) return surf_fail(err, SURF_E_ARGUMENT, "there is no mask to paint");
    if (mask->format == SURF_GREY8) return canvas->method->stamp(canvas, mask, left, top, err);
    surf_image *grey = NULL;
    SURF_TRY(surf_image_create(mask->width, mask->height, SURF_GREY8, &grey, err));
    for (uint32_t y = 0; y < mask->height; y++) {
        uint8_t *row = surf_image_row(grey, y), rgba[256][4];
        for (uint32_t x = 0; x < mask->width; x++) {
            if (x % 256 == 0) surf_image_read8(mask, x, y, SURF_MIN(256, mask->width - x), *rgba);
            row[x] = (uint8_t)((rgba[x % 256][0] * rgba[x % 256][3] + 127) / 255);
        }
    }
    surf_status status = canvas->method->stamp(canvas, grey, left, top, err);
    surf_image_destroy(grey);
    return status;
}

void surf_wet_shape_impact(const surf_wet *canvas, const surf_impact *impact, double sine,
                           surf_stain *stain) {
    surf_impact_shape(impact, sine, stain);
    if (canvas->method->lengthens_oblique_hits) {
        stain->minor = stain->major;
        stain->major = (float)(stain->minor / SURF_MAX(sine, 0.125));
    } else if (stain->direction[0] == 0 && stain->direction[1] == 0) {
        double angle = 2 * SURF_PI * surf_stain_hash(stain->seed ^ 0x5F356495U);
        stain->direction[0] = (float)surf_cos(angle);
        stain->direction[1] = (float)surf_sin(angle);
    }
}

surf_status surf_wet_impact(const surf_wet *canvas, const surf_impact *impact, surf_stain *stain,
                            surf_error *err) {
    surf_impact full = {0};
    SURF_TRY(surf_params_adopt(surf_impact_options, impact, &full, sizeof full, err));
    surf_wet_shape_impact(canvas, &full, surf_impact_sine(&full), stain);
    return SURF_OK;
}
