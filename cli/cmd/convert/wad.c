/* `convert` on the textures in a WAD or a map: new mips, and pictures by name. */
#include "cmd/convert/modes.h"
#include "cmd/texture_file.h"

typedef struct wad_keys {
    texture_file_keys file;
    uint32_t size[2], max_size;
    bool wrap;
    float alpha_cutoff;
} wad_keys;

static const surf_option options[] = {
    {SURF_SPLICE(wad_keys, file, texture_file_options)},
    {"size", SURF_TUPLE(wad_keys, size), .flags = SURF_SPREAD, .min = 1, .max = SURF_MAX_SIDE,
     .init_text = "its own", .help = "Resize each exported picture to this."},
    {"max_size", SURF_VALUE(wad_keys, max_size), .min = 1, .max = SURF_MAX_SIDE,
     .init_text = "none",
     .help = "Shrink each exported picture until no side is longer than this."},
    {"wrap", SURF_VALUE(wad_keys, wrap), .init = 1, .help = "Resizing wraps round the edges."},
    {"alpha_cutoff", SURF_VALUE(wad_keys, alpha_cutoff), .max = 1, .init_text = "none",
     .help = "An exported fence keeps, at every size and mip, the share of texels whose alpha "
             "reaches this."},
    {0},
};

static const job_port ports[] = {
    {"image", "Each texture as a picture, by its `<name>`.", .placeholders = JOB_NAME},
    {"wad", "The WAD, with its mips remade.", ".wad", .by_default = true, .suffix = "converted"},
    {"map", "The map, with its mips remade.", ".bsp", .by_default = true, .suffix = "converted"},
    {0},
};

#define REFUSE_IF_GIVEN(field, why)                                                                \
    if (JOB_GIVEN(job, keys->field))                                                               \
    return JOB_REFUSE(job, keys->field, err,                                                       \
                      "`" #field "` %s; leave it out, or write only pictures, as in --output "     \
                      "'textures/<name>.png'",                                                     \
                      why)

static surf_status check(job *job, void *params, surf_error *err) {
    const wad_keys *keys = params;
    SURF_TRY(texture_file_check(job, &keys->file, "image", err));
    if (texture_file_is_written(job)) {
        REFUSE_IF_GIVEN(size, "cannot change the textures in a WAD or a map");
        REFUSE_IF_GIVEN(max_size, "cannot change the textures in a WAD or a map");
    }
    if (!job_wants(job, "image")) {
        REFUSE_IF_GIVEN(wrap, "is for exported pictures");
        REFUSE_IF_GIVEN(alpha_cutoff, "is for exported pictures");
    }
    return SURF_OK;
}

static void destroy_textures(void *textures) {
    surf_textures_destroy(textures);
}

static surf_status run(job *job, const void *params, surf_error *err) {
    const wad_keys *keys = params;
    surf_textures *textures;
    texture_exports exports = {.port = "image"};
    SURF_TRY(texture_file_read(job, &keys->file, &textures, err));
    SURF_TRY(job_defer(job, destroy_textures, textures, err));
    SURF_TRY(texture_file_expect(job, &keys->file, textures, &SURF_ONLY, 1, &exports, err));
    if (job_only_lists(job)) return SURF_OK;
    if (texture_file_is_written(job))
        SURF_TRY(surf_textures_remake_mips(job_context(job), textures, err));
    surf_convert_params convert;
    surf_convert_params_init(&convert, sizeof convert);
    memcpy(convert.size, keys->size, sizeof keys->size);
    convert.max_size = keys->max_size;
    convert.wrap = keys->wrap;
    surf_encode_params *encoding = job_encoding(job, "image");
    if (encoding && keys->alpha_cutoff > 0) encoding->alpha_cutoff = keys->alpha_cutoff;
    if (encoding) convert.alpha_cutoff = encoding->alpha_cutoff;
    return texture_file_emit(job, textures, &exports, SURF_ONLY, &convert, err);
}

const job_mode convert_wad_mode = {
    .title = "converting a WAD or a map",
    .when_key = "input",
    .when_endings = texture_file_endings,
    .options = options,
    .params_size = sizeof(wad_keys),
    .outputs = ports,
    .main_input = "input",
    .check = check,
    .run = run,
};
