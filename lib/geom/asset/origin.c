#include "geom/asset/origin.h"

/* Far is so many times its own size away, and so many units; or the larger ratio at any distance.
 * Nearer than that a float still resolves a 4000th of the model, and mostly a 250,000th. */
#define FAR_RATIO 64
#define FAR_UNITS 1024
#define FARTHEST_RATIO 4096

static void measure(const surf_extent *extent, double *size, double *distance) {
    *size = *distance = 0;
    for (int k = 0; k < 3; k++) {
        *size = SURF_MAX(*size, extent->max[k] - extent->min[k]);
        *distance = SURF_MAX(*distance, SURF_MAX(extent->min[k], -extent->max[k]));
    }
}

bool surf_extent_add(surf_extent *extent, const double point[3]) {
    for (int k = 0; k < 3; k++) {
        if (!extent->any || point[k] < extent->min[k]) extent->min[k] = point[k];
        if (!extent->any || point[k] > extent->max[k]) extent->max[k] = point[k];
    }
    extent->any = true;
    double size, distance;
    measure(extent, &size, &distance);
    return distance > FAR_RATIO * size;
}

void surf_extent_origin(const surf_extent *extent, double origin[3]) {
    double size, distance, step = 0x1p-20;
    measure(extent, &size, &distance);
    bool is_far = distance > (distance > FAR_UNITS ? FAR_RATIO : FARTHEST_RATIO) * size &&
                  distance <= SURF_MAX_COORDINATE;
    /* A power of two that leaves the origin exact as a float too. */
    while (is_far && (step < size || step < distance * 0x1p-22)) step *= 2;
    for (int k = 0; k < 3; k++)
        origin[k] = is_far ? floor((extent->min[k] + extent->max[k]) / 2 / step + 0.5) * step : 0;
}

static bool add_instance(const surf_asset *asset, const surf_instance *instance,
                         surf_extent *extent) {
    const double(*m)[3] = instance->matrix;
    for (uint32_t p = 0; p < instance->primitive_count; p++) {
        const surf_primitive *primitive = &asset->primitives.items[instance->first_primitive + p];
        const surf_vec3 *posed = instance->poses ? instance->poses[p].positions : NULL;
        for (size_t i = 0; i < 3 * primitive->triangle_count; i++) {
            uint32_t vertex = primitive->indices[i];
            uint32_t source =
                primitive->source_vertices ? primitive->source_vertices[vertex] : vertex;
            surf_vec3 v = posed ? posed[source] : primitive->positions[vertex];
            double point[3];
            for (int k = 0; k < 3; k++)
                point[k] = m[0][k] * v.x + m[1][k] * v.y + m[2][k] * v.z + m[3][k];
            if (!surf_extent_add(extent, point)) return false;
        }
    }
    return true;
}

void surf_asset_find_origin(const surf_asset *asset, double origin[3]) {
    surf_extent extent = {0};
    for (size_t i = 0; i < asset->instances.count; i++)
        if (!add_instance(asset, &asset->instances.items[i], &extent)) break;
    surf_extent_origin(&extent, origin);
    for (int k = 0; k < 3; k++) origin[k] += asset->origin[k];
}

void surf_asset_move_origin(surf_asset *asset, const double origin[3]) {
    double step[3];
    for (int k = 0; k < 3; k++) {
        step[k] = asset->origin[k] - origin[k];
        asset->origin[k] = origin[k];
    }
    if (step[0] == 0 && step[1] == 0 && step[2] == 0) return;
    for (size_t i = 0; i < 3 * asset->instances.count; i++)
        asset->instances.items[i / 3].matrix[3][i % 3] += step[i % 3];
    for (size_t i = 0; i < asset->lights.count; i++) {
        surf_vec3 *at = &asset->lights.items[i].position;
        *at = (surf_vec3){(float)(at->x + step[0]), (float)(at->y + step[1]),
                          (float)(at->z + step[2])};
    }
}
