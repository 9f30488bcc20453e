/* Artists' own pictures, which say where an effect starts. */
#include "image/resize.h"
#include "ops/wear/photo/photo.h"

enum { MOST_SIDE = 2048 };

float surf_photo_grid_at(const photo_grid *grid, float u, float v) {
    float x = u * (float)grid->columns - 0.5F, y = v * (float)grid->rows - 0.5F;
    int32_t left = surf_floor_to_int(x), top = surf_floor_to_int(y);
    int32_t columns = (int32_t)grid->columns, rows = (int32_t)grid->rows;
    float across = x - (float)left, down = y - (float)top;
    if (left < 0 || left >= columns) left = surf_wrap(left, columns);
    if (top < 0 || top >= rows) top = surf_wrap(top, rows);
    int32_t right = left + 1 < columns ? left + 1 : 0;
    const float *upper = grid->values + (size_t)top * grid->columns;
    const float *lower = top + 1 < rows ? upper + columns : grid->values;
    return surf_lerp(surf_lerp(upper[left], upper[right], across),
                     surf_lerp(lower[left], lower[right], across), down);
}

/* So that the amount still says how much wears, however light or dark the picture is. */
static void standardise(const surf_image *picture, photo_grid *grid) {
    uint8_t row[MOST_SIDE];
    uint64_t sum = 0, squares = 0;
    for (uint32_t y = 0; y < grid->rows; y++) {
        surf_wear_mask_row(picture, y, row);
        for (uint32_t x = 0; x < grid->columns; x++) {
            grid->values[(size_t)y * grid->columns + x] = row[x];
            sum += row[x];
            squares += (uint64_t)row[x] * row[x];
        }
    }
    size_t area = surf_image_area(picture);
    double mean = (double)sum / (double)area;
    double variance = (double)squares / (double)area - mean * mean;
    double deviation = sqrt(SURF_MAX(variance, 16.0));
    for (size_t i = 0; i < area; i++) {
        double value = (grid->values[i] - mean) / deviation;
        grid->values[i] = (float)SURF_CLAMP(value, -3.0, 3.0);
    }
}

surf_status surf_photo_grunge_read(surf_context *ctx, const surf_wear_grunge *given, uint32_t side,
                                   surf_arena *arena, photo_grunge *out, surf_error *err) {
    const surf_image *const maps[PHOTO_EFFECTS] = PHOTO_GRUNGE_MAPS(given);
    *out = (photo_grunge){.repeats = (float)given->repeats};
    side = SURF_CLAMP(side / given->repeats, 1U, (uint32_t)MOST_SIDE);
    for (int i = 0; i < PHOTO_EFFECTS; i++) {
        if (!maps[i]) continue;
        photo_grid *grid = &out->maps[i];
        grid->columns = SURF_MIN(maps[i]->width, side);
        grid->rows = SURF_MIN(maps[i]->height, side);
        grid->values = SURF_NEW(arena, float, (size_t)grid->columns * grid->rows);
        if (!grid->values) return surf_out_of_memory(err);
        surf_image *small;
        SURF_TRY(surf_image_create(grid->columns, grid->rows, SURF_RGBA8, &small, err));
        surf_status status = surf_image_resize(ctx, maps[i], false, small, err);
        if (status == SURF_OK) standardise(small, grid);
        surf_image_destroy(small);
        SURF_TRY(status);
    }
    return SURF_OK;
}

/* Along each axis, blended by how squarely the surface faces it. `p` is 0 at the model's middle. */
static float triplanar(const photo_grid *map, const float p[3], const float normal[3]) {
    const float planes[3][2] = {{p[2], -p[1]}, {p[0], p[2]}, {p[0], -p[1]}};
    float sum = 0, weights = 1e-9F;
    for (int k = 0; k < 3; k++) {
        float weight = normal[k] * normal[k] - 0.25F;
        if (weight <= 0) continue;
        sum += weight * weight * surf_photo_grid_at(map, planes[k][0] + 0.5F, planes[k][1] + 0.5F);
        weights += weight * weight;
    }
    return sum / weights;
}

void surf_photo_grunge_places(const photo_grunge *grunge, const photo_scene *scene, size_t count,
                              photo_places *places) {
    float(*at)[PHOTO_SPAN] = places->facts;
    float across = grunge->repeats / scene->extent[0], up = grunge->repeats / scene->extent[1];
    for (int effect = 0; effect < PHOTO_EFFECTS; effect++) {
        const photo_grid *map = &grunge->maps[effect];
        for (size_t i = 0; map->values && i < count; i++) {
            const float p[3] = {at[AT_X][i] * across, at[AT_Y][i] * up, at[AT_Z][i] * across};
            const float normal[3] = {at[AT_NORMAL][i], at[AT_NORMAL + 1][i], at[AT_NORMAL + 2][i]};
            at[AT_GRUNGE + effect][i] = scene->solid
                                            ? triplanar(map, p, normal)
                                            : surf_photo_grid_at(map, p[0], grunge->repeats - p[1]);
        }
    }
}
