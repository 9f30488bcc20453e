/* The parts of `convert`. The public calls are in surftool/convert.h. */
#ifndef SURF_OPS_CONVERT_CONVERT_H
#define SURF_OPS_CONVERT_CONVERT_H

#include "base/options.h"
#include "image/image.h"

/* The keys of every mode; and those of pictures that stand outside a model. */
extern const surf_option surf_convert_common_options[], surf_convert_picture_options[];
extern const surf_option surf_convert_lone_options[], surf_convert_set_options[];

/* Lays a caller's params over the defaults, and checks them. */
surf_status surf_convert_adopt(const surf_convert_params *given, surf_convert_params *out,
                               surf_error *err);

typedef struct surf_extent {
    uint32_t width, height;
} surf_extent;

/* What `size` and `max_size` make of a picture's size. */
surf_extent surf_convert_extent(const surf_convert_params *params, uint32_t width, uint32_t height);

/* How one picture is used. */
typedef struct surf_picture_use {
    surf_role role;
    bool wrap[2], ignores_alpha, snaps, flips;
    float alpha_cutoff;
} surf_picture_use;

/* Leaves *out NULL if the picture would stay as it is. */
surf_status surf_convert_picture(surf_context *ctx, const surf_image *image,
                                 const surf_convert_params *params, surf_picture_use use,
                                 surf_image **out, surf_error *err);
/* The use that the params give a picture of this role outside a model. */
surf_picture_use surf_convert_use(const surf_convert_params *params, surf_role role,
                                  const surf_image *image);

/* Whether an output can be made from inputs with these names. `has` is asked for each. */
bool surf_convert_can_make(const char *output, bool (*has)(const void *user, const char *input),
                           const void *user);

surf_status surf_normals_from_height(surf_context *ctx, const surf_image *height,
                                     const surf_convert_params *params, surf_image **out,
                                     surf_error *err);

#endif
