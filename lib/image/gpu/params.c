#include "image/gpu/params.h"

const char *const surf_role_names[] = {"color", "data", "normal", "light", NULL};
const char *const surf_gpu_format_names[] = {"auto", "bc1", "bc3",   "bc4", "bc5",
                                             "bc6h", "bc7", "rgba8", NULL};

const surf_option surf_encode_options[] = {
    {SURF_TAG(surf_encode_params)},
    {"format", SURF_VALUE(surf_encode_params, format), .choices = surf_gpu_format_names,
     .help = "`auto` is BC7 for colour and packed data, BC5 for a normal map, BC4 for one channel "
             "and BC6H for light."},
    {"quality", SURF_VALUE(surf_encode_params, quality), .init = SURF_QUALITY_NORMAL,
     .choices = SURF_CHOICES("fast", "normal", "best"),
     .help = "How long to search for the best blocks."},
    {"mips", SURF_VALUE(surf_encode_params, mips), .flags = SURF_SWITCH, .init = 1, .max = 1,
     .help = "Add every smaller level, down to 1 x 1."},
    {"alpha_cutoff", SURF_VALUE(surf_encode_params, alpha_cutoff), .max = 1, .init_text = "none",
     .help = "Every mip keeps the share of texels whose alpha reaches this."},
    {"normalize", SURF_VALUE(surf_encode_params, normalize), .flags = SURF_SWITCH, .max = 1,
     .help = "Make the normals of the largest level unit before BC5 drops their blue. Those of "
             "mips always are."},
    {0},
};

const surf_option surf_encode_all_options[] = {
    {.type = SURF_OPT_SPLICE, .fields = surf_encode_options},
    {"role", SURF_VALUE(surf_encode_params, role), .choices = surf_role_names},
    {"measure", SURF_VALUE(surf_encode_params, measure), .max = UINT32_MAX},
    {0},
};

void surf_encode_params_init(surf_encode_params *params, size_t size) {
    SURF_PARAMS_INIT(surf_encode_all_options, surf_encode_params, params, size);
}
