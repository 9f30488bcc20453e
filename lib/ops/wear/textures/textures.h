/* Wear on a WAD's or a map's textures. The call itself is in surftool/textures.h. */
#ifndef SURF_OPS_WEAR_TEXTURES_TEXTURES_H
#define SURF_OPS_WEAR_TEXTURES_TEXTURES_H

#include "base/error.h"

#define WEAR_MAX_RESERVED 256 /* ranges */

/* Refuses params that no such file can be worn with. */
surf_status surf_wear_textures_check(const surf_wear_params *params, surf_error *err);

#endif
