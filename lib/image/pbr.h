/* Sets of PBR maps. The struct is in surftool.h. */
#ifndef SURF_IMAGE_PBR_H
#define SURF_IMAGE_PBR_H

#include "image/image.h"

/* As recipes write it. */
const char *surf_pbr_name(surf_pbr_map map);
/* The first map that the set has, which gives its size; NULL if it is empty. */
const surf_image *surf_pbr_first(const surf_pbr_set *set);
/* Refuses a map whose size is not the first's. */
surf_status surf_pbr_check_map(const surf_pbr_set *set, surf_pbr_map map, surf_error *err);

#endif
