/* A set of maps, brought to a ground's size and formats. */
#include "image/normal_map.h"
#include "image/resize.h"

#include <stdlib.h>

struct surf_wet_maps {
    surf_image *images[SURF_PBR_MAPS];
};

/* Leaves NULL where the set lacks the map. */
static surf_status fit(surf_context *ctx, const surf_pbr_set *set, surf_pbr_map map,
                       surf_format format, const surf_wet_ground *ground, surf_wet_maps *maps,
                       surf_error *err) {
    if (!set->maps[map]) return SURF_OK;
    SURF_TRY(surf_image_create(ground->width, ground->height, format, &maps->images[map], err));
    return surf_image_resize(ctx, set->maps[map], map == SURF_PBR_ALBEDO, maps->images[map], err);
}

/* A separate map goes before the packed one, and that before the base value. */
static surf_status pack_orm(surf_context *ctx, const surf_pbr_set *set,
                            const surf_wet_ground *ground, surf_wet_maps *maps, surf_error *err) {
    static const surf_pbr_map parts[3] = {SURF_PBR_AO, SURF_PBR_ROUGHNESS, SURF_PBR_METALLIC};
    surf_image **orm = &maps->images[SURF_PBR_ORM];
    SURF_TRY(fit(ctx, set, SURF_PBR_ORM, SURF_RGBA8, ground, maps, err));
    for (size_t channel = 0; channel < 3; channel++) {
        SURF_TRY(fit(ctx, set, parts[channel], SURF_GREY8, ground, maps, err));
        const surf_image *part = maps->images[parts[channel]];
        if (!part) continue;
        if (!*orm) {
            SURF_TRY(surf_image_create(ground->width, ground->height, SURF_RGBA8, orm, err));
            surf_image_fill(*orm,
                            (surf_color){1, ground->base_roughness, ground->base_metallic, 1});
        }
        for (size_t i = 0; i < surf_image_area(part); i++)
            ((uint8_t *)(*orm)->pixels)[4 * i + channel] = ((const uint8_t *)part->pixels)[i];
    }
    for (size_t i = 0; *orm && i < surf_image_area(*orm); i++)
        ((uint8_t *)(*orm)->pixels)[4 * i + 3] = 255;
    return SURF_OK;
}

static surf_status fit_all(surf_context *ctx, const surf_pbr_set *set,
                           const surf_wet_ground *ground, surf_wet_maps *maps, surf_error *err) {
    SURF_TRY(fit(ctx, set, SURF_PBR_ALBEDO, SURF_RGBA8, ground, maps, err));
    SURF_TRY(fit(ctx, set, SURF_PBR_NORMAL, SURF_RGBA8, ground, maps, err));
    SURF_TRY(fit(ctx, set, SURF_PBR_HEIGHT, SURF_GREY16, ground, maps, err));
    return pack_orm(ctx, set, ground, maps, err);
}

surf_status surf_wet_ground_fit(surf_context *ctx, const surf_pbr_set *set, surf_green green,
                                surf_wet_ground *ground, surf_wet_maps **out, surf_error *err) {
    surf_wet_maps *maps = *out = calloc(1, sizeof *maps);
    if (!maps) return surf_out_of_memory(err);
    surf_status status = fit_all(ctx, set, ground, maps, err);
    if (status != SURF_OK) {
        surf_wet_maps_destroy(maps);
        *out = NULL;
        return status;
    }
    surf_image *normal = maps->images[SURF_PBR_NORMAL];
    green = surf_normal_green(green, set->maps[SURF_PBR_NORMAL], set->maps[SURF_PBR_HEIGHT]);
    if (normal && green == SURF_GREEN_DIRECTX) surf_normal_flip_green(normal);
    ground->albedo = maps->images[SURF_PBR_ALBEDO];
    ground->normal = normal;
    ground->height_map = maps->images[SURF_PBR_HEIGHT];
    ground->orm = maps->images[SURF_PBR_ORM];
    return SURF_OK;
}

void surf_wet_maps_destroy(surf_wet_maps *maps) {
    if (!maps) return;
    for (size_t i = 0; i < SURF_PBR_MAPS; i++) surf_image_destroy(maps->images[i]);
    free(maps);
}
