/* `surftool wetsim`: the keys and outputs that its methods share. */
#include "cmd/wetsim/steps.h"
#include "image/normal_map.h"

const surf_option wetsim_placement_options[] = {
    {"position", SURF_TUPLE(wetsim_placement, position), .min = -1e9, .max = 1e9,
     .help = "Where the model's origin is."},
    {"rotation", SURF_TUPLE(wetsim_placement, rotation), .min = -3600, .max = 3600,
     .help = "Degrees about x, then y, then z."},
    {"scale", SURF_TUPLE(wetsim_placement, scale), .flags = SURF_SPREAD, .init = 1, .min = -1e6,
     .max = 1e6, .help = "Applied before the rotation."},
    {0},
};

const surf_option wetsim_options[] = {
    {"method", SURF_VALUE(wetsim_params, method), .choices = SURF_CHOICES("film", "classic"),
     .help = "`film` looks real; `classic` agrees to the byte with games that run its rules."},
    {"size", SURF_TUPLE(wetsim_params, size), .flags = SURF_SPREAD, .min = 1, .max = SURF_MAX_SIDE,
     .init_text = "that of `input`, or else the method's own",
     .help = "The pictures' size in texels."},
    {"seed", SURF_VALUE(wetsim_params, seed), .max = UINT32_MAX,
     .help = "Picks the pattern, but for stains with a `seed` of their own."},
    {MATERIAL_INPUT(wetsim_params, input), .help = "A picture or a set of maps under the liquid."},
    {SURF_SPLICE(wetsim_params, ground, surf_wet_ground_options)},
    {SURF_GREEN_AUTO_OPTION(wetsim_params, green)},
    {"model", SURF_VALUE(wetsim_params, model),
     .help = "An OBJ, glTF or GLB file with UVs, for rays to hit and the preview to show."},
    {"placement", SURF_GROUP(wetsim_params, placement, wetsim_placement_options),
     .help = "Stands the model in the world that rays are given in."},
    {"frames", SURF_LIST(wetsim_params, frames, frames_listed), .max = SURF_MAX_TICKS,
     .max_count = WETSIM_MAX_FRAMES,
     .help = "Takes pictures after each of these numbers of ticks, in rising order. "
             "`ticks` is then the last of them by default."},
    {"frame_count", SURF_VALUE(wetsim_params, frame_count), .init = 1, .min = 1,
     .max = WETSIM_MAX_FRAMES, .help = "Takes this many pictures, evenly spaced up to `ticks`."},
    {"flipbook", SURF_VALUE(wetsim_params, flipbook),
     .help = "An output whose path has no `<tick>` or `<frame>` holds every frame, row by row."},
    {"columns", SURF_VALUE(wetsim_params, columns), .init_text = "as near square as may be",
     .min = 1, .max = WETSIM_MAX_FRAMES, .help = "Frames in a row of the flipbook."},
    {SURF_SPLICE(wetsim_params, view, surf_view_options)},
    {0},
};

#define PORT(port, holds, text)                                                                    \
    {                                                                                              \
        .name = (port), .help = (text), .placeholders = JOB_TICK | JOB_FRAME,                      \
        .role = PICTURE_##holds                                                                    \
    }
// clang-format off
#define FIRST_PORTS \
    {.name = "albedo", .help = "The ground with the liquid on it, in sRGB.", \
     .placeholders = JOB_TICK | JOB_FRAME}, \
    PORT("metallic_roughness", DATA, "Roughness in green and metallic in blue, linear, as in glTF."), \
    PORT("orm", DATA, "The same, with the input's occlusion in red."), \
    PORT("amount", GREY, "How much liquid there is: 8-bit grey, 0 where there is none."), \
    PORT("decal", COLOR, "The liquid alone, with straight alpha.")
#define PREVIEW_PORT \
    PORT("preview", COLOR, "The result under studio lights, on the model if there is one.")
// clang-format on

/* Both are in the order of surf_wet_layer, and end with the preview. */
const job_port wetsim_classic_ports[] = {FIRST_PORTS, PREVIEW_PORT, {0}};
const job_port wetsim_film_ports[] = {
    FIRST_PORTS,
    PORT("normal", NORMAL, "The liquid's relief, added to the input's normal map."),
    PORT("height", GREY, "The liquid's relief as 16-bit grey."),
    PREVIEW_PORT,
    {0},
};

const job_operation wetsim_operation = {
    .name = "wetsim",
    .summary = "Stain a surface with liquid that runs, spreads, soaks in and dries",
    .examples =
        SURF_CHOICES("surftool wetsim splash.yaml",
                     "surftool wetsim wall.png --stains '[{uv: [0.5, 0.2], major: 0.2}]'",
                     "surftool wetsim prop.glb --liquid water --rain 3000 --ticks 600 -o wet.glb",
                     "surftool wetsim splash.yaml --ticks 600 --frame-count 16 --flipbook true"),
    .modes = (const job_mode *const[]){&wetsim_asset_mode, &wetsim_classic_mode, &wetsim_film_mode,
                                       NULL},
    .usual_keys = SURF_CHOICES("stains", "liquid", "look", "rain", "ticks", "size", "seed", "model",
                               "gravity", "frame_count", "method"),
};
