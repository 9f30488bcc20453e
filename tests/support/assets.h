/* Assets for tests. They are freed when the test ends. */
#ifndef TESTS_SUPPORT_ASSETS_H
#define TESTS_SUPPORT_ASSETS_H

#include "geom/asset/asset.h"

surf_asset *test_asset(void);
/* Adds a wall of 1 m that faces +Z, 2 m to the right of the last, with a material of its own. Its
 * UVs run from `left` to `right`, and from top to bottom. Returns the material's number. */
uint32_t test_add_wall(surf_asset *asset, const char *name, float left, float right);
/* Adds a picture that is a smooth ramp in each channel, and returns a texture of it. */
surf_texture test_add_ramp(surf_asset *asset, uint32_t side);

#endif
