/* Wear on the textures in a WAD or a map. */
#include "cmd/texture_file.h"
#include "cmd/wear/takes.h"
#include "ops/wear/drawn/materials.h"
#include "ops/wear/textures/textures.h"

#define MAX_TAKES 1024

typedef struct wad_keys {
    texture_file_keys file;
    wear_keys takes; /* only its amounts */
    surf_wear_params wear;
} wad_keys;

static const surf_option amount_options[] = {
    {"amount", SURF_LIST(wear_keys, amounts, amount_count), .max = 1, .max_count = 256,
     .init_text = "0.5",
     .help = "How worn: 0 keeps each texture, and remakes its mips. A list is only for pictures, "
             "which then need `<frame>`."},
    {0},
};

static const surf_option options[] = {
    {SURF_SPLICE(wad_keys, file, texture_file_options)},
    {SURF_SPLICE(wad_keys, takes, amount_options)},
    {SURF_SPLICE(wad_keys, wear, surf_wear_options)},
    {0},
};

static const job_port ports[] = {
    {"albedo", "Each texture as a picture, by its `<name>`.",
     .placeholders = JOB_NAME | WEAR_EACH_TAKE, .suffix = "worn"},
    {"wad", "The WAD, with its textures worn.", ".wad", .by_default = true, .suffix = "worn"},
    {"map", "The map, with its textures worn.", ".bsp", .by_default = true, .suffix = "worn"},
    {0},
};

static size_t take_count(const wad_keys *keys) {
    return (keys->takes.amount_count ? keys->takes.amount_count : 1) * keys->wear.common.variants;
}

static surf_status check(job *job, void *params, surf_error *err) {
    const wad_keys *keys = params;
    const surf_wear_params *wear = &keys->wear;
    SURF_TRY(texture_file_check(job, &keys->file, "albedo", err));
    surf_status status = surf_wear_textures_check(wear, err);
    SURF_TRY(wear->look == SURF_WEAR_PHOTO ? JOB_AT(job, wear->look, status, err)
                                           : JOB_AT(job, wear->material, status, err));
    if (JOB_GIVEN(job, wear->green))
        return JOB_REFUSE(job, wear->green, err, "`green` is for a normal map; leave it out");
    if (JOB_GIVEN(job, wear->meters))
        return JOB_REFUSE(job, wear->meters, err, "`meters` is for `look: photo`; use `scale`");
    const char *cure =
        "a WAD or a map holds one of each texture; leave it out, or write only `albedo`";
    if (texture_file_is_written(job) && wear->common.variants > 1)
        return JOB_REFUSE(job, wear->common.variants, err, "`variants` makes several, and %s",
                          cure);
    if (texture_file_is_written(job) && keys->takes.amount_count > 1)
        return JOB_REFUSE(job, keys->takes.amounts, err, "a list as `amount` makes several, and %s",
                          cure);
    if (take_count(keys) > MAX_TAKES)
        return JOB_REFUSE(job, keys->takes.amounts, err,
                          "amounts times variants are more than %d; split the job", MAX_TAKES);
    return SURF_OK;
}

static surf_status run_take(job *job, const wad_keys *keys, const surf_place *takes, size_t take,
                            surf_textures *textures, texture_exports *exports, surf_error *err) {
    if (take == 0)
        SURF_TRY(
            texture_file_expect(job, &keys->file, textures, takes, take_count(keys), exports, err));
    if (job_only_lists(job)) return SURF_OK;
    SURF_TRY(surf_wear_textures(job_context(job), textures, &keys->wear,
                                wear_amount(&keys->takes, takes[take].frame), takes[take].variant,
                                err));
    return texture_file_emit(job, textures, exports, takes[take], NULL, err);
}

static surf_status run(job *job, const void *params, surf_error *err) {
    const wad_keys *keys = params;
    uint32_t variants = keys->wear.common.variants;
    surf_place *takes = SURF_NEW(job_arena(job), surf_place, take_count(keys));
    if (!takes) return surf_out_of_memory(err);
    for (uint32_t i = 0; i < take_count(keys); i++)
        takes[i] = (surf_place){.variant = i % variants, .frame = i / variants};
    texture_exports exports = {.port = "albedo"};
    for (size_t take = 0; take < (job_only_lists(job) ? 1 : take_count(keys)); take++) {
        surf_textures *textures;
        SURF_TRY(texture_file_read(job, &keys->file, &textures, err));
        surf_status status = run_take(job, keys, takes, take, textures, &exports, err);
        surf_textures_destroy(textures);
        SURF_TRY(status);
    }
    return SURF_OK;
}

const job_mode wear_wad_mode = {
    .title = "wear on a WAD or a map",
    .when_key = "input",
    .when_endings = texture_file_endings,
    .options = options,
    .params_size = sizeof(wad_keys),
    .outputs = ports,
    .main_input = "input",
    .check = check,
    .run = run,
};
