#include "ops/convert/convert.h"

#include "base/maths.h"
#include "image/gpu/params.h"
#include "image/snap.h"

#define KEY(name) #name, SURF_VALUE(surf_convert_params, name)

const surf_option surf_convert_common_options[] = {
    {SURF_TAG(surf_convert_params)},
    {"size", SURF_TUPLE(surf_convert_params, size), .flags = SURF_SPREAD, .min = 1,
     .max = SURF_MAX_SIDE, .init_text = "its own", .help = "Resize each picture to this."},
    {KEY(max_size), .min = 1, .max = SURF_MAX_SIDE, .init_text = "none",
     .help = "Shrink each picture, keeping its shape, until no side is longer than this."},
    {KEY(green), .choices = SURF_CHOICES("opengl", "directx", "auto"),
     .help = "Whether green in the input's normal map points up the picture, as in OpenGL, or "
             "down. `auto` works it out from the map."},
    {"reserved", SURF_TUPLE_LIST(surf_convert_params, reserved, reserved_count), .max = 255,
     .max_count = 256,
     .help = "Ranges of palette indices, such as `[[224, 255]]`, that are never chosen."},
    {0},
};

const surf_option surf_convert_picture_options[] = {
    {.type = SURF_OPT_SPLICE, .fields = surf_convert_common_options},
    {KEY(to_green), .choices = SURF_CHOICES("opengl", "directx"), .init = SURF_GREEN_AUTO,
     .init_text = "the input's", .help = "The way that green points in the output."},
    {KEY(wrap), .flags = SURF_SWITCH, .init = 1, .max = 1,
     .help = "Filters wrap round the edges, as a picture that tiles needs."},
    {KEY(alpha_cutoff), .max = 1, .init_text = "none",
     .help = "Every size and mip keeps the share of texels whose alpha reaches this, so that "
             "leaves and fences do not thin out."},
    {0},
};

const surf_option surf_convert_lone_options[] = {
    {KEY(role), .choices = surf_role_names,
     .help = "What the picture holds, which decides how it is averaged and encoded: sRGB colour, "
             "separate channels, a tangent-space normal map, or linear light."},
    {0},
};

const surf_option surf_convert_set_options[] = {
    {KEY(height_scale), .init = 0.01, .max = 10,
     .help = "Where `normal` is made from `height`: how far white stands above black, as a share "
             "of the picture's width."},
    {0},
};

static const surf_option all_options[] = {
    {.type = SURF_OPT_SPLICE, .fields = surf_convert_picture_options},
    {.type = SURF_OPT_SPLICE, .fields = surf_convert_lone_options},
    {.type = SURF_OPT_SPLICE, .fields = surf_convert_set_options},
    {0},
};

void surf_convert_params_init(surf_convert_params *params, size_t size) {
    SURF_PARAMS_INIT(all_options, surf_convert_params, params, size);
}

surf_status surf_convert_adopt(const surf_convert_params *given, surf_convert_params *out,
                               surf_error *err) {
    *out = (surf_convert_params){0};
    SURF_TRY(surf_params_adopt(all_options, given, out, sizeof *out, err));
    if (!out->size[0] != !out->size[1])
        return surf_fail(err, SURF_E_ARGUMENT, "`size` needs both a width and a height");
    return surf_snap_check(out->palette, out->reserved, out->reserved_count, err);
}

surf_extent surf_convert_extent(const surf_convert_params *params, uint32_t width,
                                uint32_t height) {
    if (params->size[0]) width = params->size[0], height = params->size[1];
    uint32_t longest = SURF_MAX(width, height), limit = params->max_size;
    if (!limit || longest <= limit) return (surf_extent){width, height};
    return (surf_extent){SURF_MAX((width * limit + longest / 2) / longest, 1U),
                         SURF_MAX((height * limit + longest / 2) / longest, 1U)};
}
