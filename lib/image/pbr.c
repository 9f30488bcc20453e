#include "image/pbr.h"

const char *surf_pbr_name(surf_pbr_map map) {
    static const char *const names[SURF_PBR_MAPS] = {"albedo", "normal", "roughness", "metallic",
                                                     "height", "ao",     "orm"};
    return names[map];
}

static surf_pbr_map first_map(const surf_pbr_set *set) {
    surf_pbr_map map = SURF_PBR_ALBEDO;
    while (map < SURF_PBR_ORM && !set->maps[map]) map++;
    return map;
}

const surf_image *surf_pbr_first(const surf_pbr_set *set) {
    return set->maps[first_map(set)];
}

surf_status surf_pbr_check_map(const surf_pbr_set *set, surf_pbr_map map, surf_error *err) {
    const surf_image *first = surf_pbr_first(set), *image = set->maps[map];
    if (!image || (image->width == first->width && image->height == first->height)) return SURF_OK;
    return surf_fail(err, SURF_E_ARGUMENT,
                     "the %s map is %u x %u but the %s map is %u x %u; export all maps at one size",
                     surf_pbr_name(map), image->width, image->height, surf_pbr_name(first_map(set)),
                     first->width, first->height);
}
