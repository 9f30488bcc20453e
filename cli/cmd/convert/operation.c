#include "cmd/convert/modes.h"

#include "image/snap.h"

static const char *const examples[] = {
    "surftool convert wall.jpg --max-size 1024 -o wall.dds",
    "surftool convert bumps.png --role normal --green directx --to-green opengl -o bumps.ktx2",
    "surftool convert --input '{ao: a.png, roughness: r.png}' --output.orm orm.png",
    "surftool convert prop.glb --max-size 512 -o prop_small.glb",
    "surftool convert e1m1.bsp --palette palette.lmp --output 'textures/<name>.tga'",
    NULL,
};

surf_status convert_check_palette(job *job, const surf_convert_params *params,
                                  const job_input *palette, surf_error *err) {
    if (params->reserved_count && !palette)
        return JOB_REFUSE(job, params->reserved, err,
                          "`reserved` is for a palette; give `palette`, or leave it out");
    return JOB_AT(job, params->reserved,
                  surf_snap_check(NULL, params->reserved, params->reserved_count, err), err);
}

static const job_mode *const modes[] = {&convert_model_mode, &convert_wad_mode, &convert_set_mode,
                                        &convert_picture_mode, NULL};

const job_operation convert_operation = {
    .name = "convert",
    .summary = "Resize, pack and encode pictures for an engine, changing no look",
    .examples = examples,
    .modes = modes,
    .usual_keys = SURF_CHOICES("size", "max_size", "role", "encode.format", "encode.quality",
                               "alpha_cutoff", "green", "to_green", "palette"),
};
