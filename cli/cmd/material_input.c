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
    {"metallic_roughness", SURF_VALUE(material_input, metallic_roughness),
     .help = "Roughness in green and metallic in blue, as glTF packs them."},
    {0},
};

/* Its red may hold anything, so it cannot stand for an `orm`. */
static surf_status split_packed(job *job, const material_input *input, surf_pbr_set *set,
                                surf_error *err) {
    const surf_image *packed;
    SURF_TRY(job_image(job, input->metallic_roughness, &packed, err));
    if (!packed) return SURF_OK;
    if (set->maps[SURF_PBR_ROUGHNESS] || set->maps[SURF_PBR_METALLIC] || set->maps[SURF_PBR_ORM])
        return JOB_REFUSE(job, input->metallic_roughness, err,
                          "`metallic_roughness` takes the place of `roughness`, `metallic` and "
                          "`orm`; give one or the other");
    bool deep = surf_image_is_deep(packed);
    for (int channel = 1; channel <= 2; channel++) {
        surf_pbr_map map = channel == 1 ? SURF_PBR_ROUGHNESS : SURF_PBR_METALLIC;
        surf_image *grey;
        SURF_TRY(surf_image_create(packed->width, packed->height, deep ? SURF_GREY16 : SURF_GREY8,
                                   &grey, err));
        SURF_TRY(job_keep_image(job, grey, err));
        for (size_t i = 0; i < surf_image_area(grey); i++) {
            uint16_t rgba[4];
            surf_image_read16(packed, (uint32_t)(i % grey->width), (uint32_t)(i / grey->width), 1,
                              rgba);
            if (deep)
                ((uint16_t *)grey->pixels)[i] = rgba[channel];
            else
                ((uint8_t *)grey->pixels)[i] = surf_narrow(rgba[channel]);
        }
        set->maps[map] = grey;
        SURF_TRY(job_blame(input->metallic_roughness, surf_pbr_check_map(set, map, err), err));
    }
    return SURF_OK;
}

surf_status material_input_load(job *job, const material_input *input, surf_pbr_set *out,
                                surf_error *err) {
    *out = (surf_pbr_set){0};
    for (surf_pbr_map map = 0; map < SURF_PBR_MAPS; map++) {
        SURF_TRY(job_image(job, input->maps[map], &out->maps[map], err));
        if (!input->maps[map]) continue;
        SURF_TRY(job_blame(input->maps[map], surf_pbr_check_map(out, map, err), err));
    }
    SURF_TRY(split_packed(job, input, out, err));
    const surf_image *normal = out->maps[SURF_PBR_NORMAL];
    if (!normal || !surf_normal_lacks_blue(normal)) return SURF_OK;
    surf_image *whole;
    SURF_TRY(surf_image_recode(normal, SURF_ROLE_DATA, normal->format, &whole, err));
    surf_normal_complete(whole);
    out->maps[SURF_PBR_NORMAL] = whole;
    return job_keep_image(job, whole, err);
}
