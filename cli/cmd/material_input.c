#include "cmd/material_input.h"

#include "image/normal_map.h"
#include "image/pbr.h"

#define MAP(which) SURF_VALUE(material_input, maps[which])

const surf_option material_input_options[] = {
    {"albedo", MAP(SURF_PBR_ALBEDO), .help = "The base colour, in sRGB."},
    {"normal", MAP(SURF_PBR_NORMAL), .help = "A tangent-space normal map."},
    {"roughness", MAP(SURF_PBR_ROUGHNESS), .help = "Grey; white is rough."},
    {"metallic", MAP(SURF_PBR_METALLIC), .help = "Grey; white is metal."},
    {"height", MAP(SURF_PBR_HEIGHT), .help = "Grey; white is high."},
    {"ao", MAP(SURF_PBR_AO), .help = "Ambient occlusion, grey; white is open."},
    {"orm", MAP(SURF_PBR_ORM),
     .help = "Occlusion, roughness and metallic, packed in red, green and blue."},
    {0},
};

surf_status material_input_load(job *job, const material_input *input, surf_pbr_set *out,
                                surf_error *err) {
    *out = (surf_pbr_set){0};
    for (surf_pbr_map map = 0; map < SURF_PBR_MAPS; map++) {
        SURF_TRY(job_image(job, input->maps[map], &out->maps[map], err));
        if (!input->maps[map]) continue;
        SURF_TRY(job_blame(input->maps[map], surf_pbr_check_map(out, map, err), err));
    }
    const surf_image *normal = out->maps[SURF_PBR_NORMAL];
    if (!normal || !surf_normal_lacks_blue(normal)) return SURF_OK;
    surf_image *whole;
    SURF_TRY(surf_image_recode(normal, SURF_ROLE_DATA, normal->format, &whole, err));
    surf_normal_complete(whole);
    out->maps[SURF_PBR_NORMAL] = whole;
    return job_keep_image(job, whole, err);
}
