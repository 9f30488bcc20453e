/* `convert` on a lone picture, and on a set of maps. */
#include "cmd/convert/modes.h"

#include "cmd/material_input.h"
#include "image/normal_map.h"
#include "job/sink.h"
#include "ops/convert/convert.h"

typedef struct set_input {
    material_input maps;
    const job_input *emissive;
} set_input;

typedef struct keys {
    const job_input *image;
    set_input set;
    surf_convert_params params;
    const job_input *palette;
} keys;

static const surf_option set_input_options[] = {
    {SURF_SPLICE(set_input, maps, material_input_options)},
    {"emissive", SURF_VALUE(set_input, emissive), .help = "The colour that it gives off."},
    {0},
};

static const surf_option picture_options[] = {
    {"input", SURF_VALUE(keys, image), .flags = SURF_REQUIRED,
     .help = "A PNG, JPEG, TGA, WebP, HDR, EXR, DDS or KTX2 file."},
    {SURF_SPLICE(keys, params, surf_convert_lone_options)},
    {SURF_SPLICE(keys, params, surf_convert_picture_options)},
    {CONVERT_PALETTE_OPTION(keys, palette)},
    {0},
};

static const surf_option set_options[] = {
    {"input", SURF_GROUP(keys, set, set_input_options), .flags = SURF_REQUIRED,
     .shorthand = "albedo", .help = "Any of the maps of a PBR set. They may differ in size."},
    {SURF_SPLICE(keys, params, surf_convert_set_options)},
    {SURF_SPLICE(keys, params, surf_convert_picture_options)},
    {CONVERT_PALETTE_OPTION(keys, palette)},
    {0},
};

static const job_port picture_ports[] = {{"image", "The converted picture.", .suffix = "converted"},
                                         {0}};

static const job_port set_ports[] = {
    {"albedo", .help = "The base colour."},
    {"normal", "The normal map, or else one made from `height`.", .by_default = true,
     .role = PICTURE_NORMAL},
    {"roughness", "As given, or split from a packed map.", .by_default = true,
     .role = PICTURE_GREY},
    {"metallic", "As given, or split from a packed map.", .by_default = true, .role = PICTURE_GREY},
    {"height", "As given.", .by_default = true, .role = PICTURE_GREY},
    {"ao", "As given, or split from `orm`.", .by_default = true, .role = PICTURE_GREY},
    {"orm", "Occlusion, roughness and metallic, packed. Missing parts are 1, 1 and 0.",
     .by_default = true, .role = PICTURE_DATA},
    {"metallic_roughness", "Roughness in green and metallic in blue.", .by_default = true,
     .role = PICTURE_DATA},
    {"emissive", "As given.", .by_default = true},
    {0},
};

#define REFUSE_IF_GIVEN(field, ...)                                                                \
    if (JOB_GIVEN(job, k->field)) return JOB_REFUSE(job, k->field, err, __VA_ARGS__)

static surf_status check_picture(job *job, void *params, surf_error *err) {
    const keys *k = params;
    if (k->params.role != SURF_ROLE_NORMAL) {
        REFUSE_IF_GIVEN(params.green, "`green` is for a normal map; add `role: normal`");
        REFUSE_IF_GIVEN(params.to_green, "`to_green` is for a normal map; add `role: normal`");
    }
    if (k->params.role != SURF_ROLE_COLOR)
        REFUSE_IF_GIVEN(palette, "`palette` is for colour; leave out either it or `role`");
    return convert_check_palette(job, &k->params, k->palette, err);
}

static bool is_given(const void *user, const char *name) {
    size_t base;
    const surf_option *option = surf_options_find(set_input_options, name, &base);
    return option && *(const job_input *const *)((const char *)user + base + option->offset);
}

/* By default each input has its output, and no other is made. */
static surf_status choose_outputs(job *job, const keys *k, surf_error *err) {
    bool any = false;
    for (const job_port *port = set_ports; port->name; port++) {
        any |= is_given(&k->set, port->name);
        if (!job_names(job, port->name) && !is_given(&k->set, port->name))
            job_drop(job, port->name);
        if (job_names(job, port->name) && !surf_convert_can_make(port->name, is_given, &k->set))
            return JOB_REFUSE(job, k->set, err,
                              "no input gives the output `%s`; add `input.%s`, or name other "
                              "outputs",
                              port->name, port->name);
    }
    return any ? SURF_OK
               : JOB_REFUSE(job, k->set, err,
                            "`input` names no map; give at least one, such as `albedo`");
}

static surf_status check_set(job *job, void *params, surf_error *err) {
    const keys *k = params;
    const job_input *const *maps = k->set.maps.maps;
    SURF_TRY(choose_outputs(job, k, err));
    if (maps[SURF_PBR_NORMAL] || !maps[SURF_PBR_HEIGHT])
        REFUSE_IF_GIVEN(params.height_scale, "`height_scale` is for normals that are made from "
                                             "`height`; give that input, and no `normal`");
    if (!maps[SURF_PBR_ALBEDO]) {
        REFUSE_IF_GIVEN(palette, "`palette` needs an albedo; give one, or leave it out");
        REFUSE_IF_GIVEN(params.alpha_cutoff,
                        "`alpha_cutoff` needs an albedo; give one, or leave it out");
    }
    return convert_check_palette(job, &k->params, k->palette, err);
}

static surf_status convert(job *job, const keys *k, const surf_convert_inputs *inputs,
                           const char *main_port, surf_error *err) {
    surf_convert_params params = k->params;
    surf_encode_params *encoding = job_encoding(job, main_port);
    if (encoding && params.alpha_cutoff > 0) encoding->alpha_cutoff = params.alpha_cutoff;
    if (encoding) params.alpha_cutoff = encoding->alpha_cutoff;
    SURF_TRY(job_palette(job, k->palette, &params.palette, err));
    surf_sink sink = job_sink(job, NULL);
    surf_status status = surf_convert(job_context(job), inputs, &params, &sink, err);
    return status == SURF_E_ARGUMENT ? JOB_AT(job, k->palette, status, err) : status;
}

/* Taken for colour, its normals would be bent by the sRGB curve, and no picture of it would show.
 */
static void warn_of_normal_map(job *job, const keys *k, const surf_image *image) {
    surf_extent size = surf_convert_extent(&k->params, image->width, image->height);
    bool role_counts =
        size.width != image->width || size.height != image->height || job_holds_light(job, "image");
    if (role_counts && !JOB_GIVEN(job, k->params.role) && surf_holds_unit_normals(image))
        surf_warn(
            job_context(job),
            "%s looks like a normal map, but is taken as sRGB colour; set `role` to `normal`, "
            "or to `color` if it is that",
            job_input_name(k->image));
}

static surf_status run_picture(job *job, const void *params, surf_error *err) {
    const keys *k = params;
    surf_convert_inputs inputs = {.struct_size = sizeof inputs};
    SURF_TRY(job_any_image(job, k->image, &inputs.image, err));
    surf_encode_params *encoding = job_encoding(job, "image");
    encoding->role = k->params.role;
    warn_of_normal_map(job, k, inputs.image);
    /* Grey data is often saved as RGB. */
    if (encoding->format == SURF_GPU_AUTO && encoding->role == SURF_ROLE_DATA &&
        surf_image_looks_grey(inputs.image))
        encoding->format = SURF_GPU_BC4;
    return convert(job, k, &inputs, "image", err);
}

static surf_status run_set(job *job, const void *params, surf_error *err) {
    const keys *k = params;
    surf_convert_inputs inputs = {.struct_size = sizeof inputs};
    for (size_t map = 0; map < SURF_PBR_MAPS; map++)
        SURF_TRY(job_any_image(job, k->set.maps.maps[map], &inputs.set.maps[map], err));
    SURF_TRY(job_any_image(job, k->set.maps.metallic_roughness, &inputs.metallic_roughness, err));
    SURF_TRY(job_any_image(job, k->set.emissive, &inputs.emissive, err));
    return convert(job, k, &inputs, "albedo", err);
}

const job_mode convert_set_mode = {
    .title = "converting a set of maps",
    .when_key = "input",
    .when_mapping = true,
    .options = set_options,
    .params_size = sizeof(keys),
    .outputs = set_ports,
    .main_input = "input",
    .check = check_set,
    .run = run_set,
};

const job_mode convert_picture_mode = {
    .title = "converting a picture",
    .options = picture_options,
    .params_size = sizeof(keys),
    .outputs = picture_ports,
    .main_input = "input",
    .check = check_picture,
    .run = run_picture,
};
