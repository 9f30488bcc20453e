/* The stages of surf_bsp_read. Each says what is damaged, and its caller adds the cure. */
#ifndef SURF_FORMAT_BSP_PARTS_H
#define SURF_FORMAT_BSP_PARTS_H

#include "format/bsp.h"

#define surf_bsp_damaged(err, ...) surf_fail(err, SURF_E_FORMAT, __VA_ARGS__)

/* Yields `status`, and completes the message if it tells of a damaged map. */
surf_status surf_bsp_advise(surf_status status, surf_error *err);
/* Refuses a lump that is not a whole number of records. */
surf_status surf_bsp_count(const surf_bsp_file *file, surf_bsp_lump lump, size_t record_size,
                           size_t *count, surf_error *err);
/* False if one of the numbers is not finite. */
bool surf_bsp_floats(const uint8_t *at, float *out, size_t count);

/* Leaves room for one more texture, for faces that name none. */
surf_status surf_bsp_read_textures(const surf_bsp_file *file, surf_level *level, surf_error *err);
/* Nodes, leaves and models, after the planes, faces and entities. */
surf_status surf_bsp_read_trees(const surf_bsp_file *file, surf_level *level, surf_error *err);
/* The light, and each face's extents and place in it. */
surf_status surf_bsp_read_light(const surf_bsp_file *file, bool grey, surf_level *level,
                                surf_error *err);

#endif
