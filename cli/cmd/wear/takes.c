#include "cmd/wear/takes.h"

#include "ops/wear/common.h"

#define DEFAULT_AMOUNT 0.5F
#define MAX_TAKES 1024

const surf_option wear_keys_options[] = {
    {"amount", SURF_LIST(wear_keys, amounts, amount_count), .max = 1, .max_count = 256,
     .init_text = "0.5",
     .help = "How worn: 0 is the input, and wear only grows from there. A list makes a picture "
             "for each, and outputs then need `<frame>`."},
    {"protect", SURF_VALUE(wear_keys, protect),
     .help = "A mask of the input's size. White is spared, and grey partly so."},
    {"amount_mask", SURF_VALUE(wear_keys, amount_mask),
     .help = "A painted mask of the input's size, by which `amount` is multiplied."},
    {0},
};

static uint32_t frame_count(const wear_keys *keys) {
    return keys->amount_count ? (uint32_t)keys->amount_count : 1;
}

float wear_amount(const wear_keys *keys, uint32_t frame) {
    return keys->amount_count ? keys->amounts[frame] : DEFAULT_AMOUNT;
}

surf_status wear_expect(job *job, const job_port *port, const wear_keys *keys, uint32_t variants,
                        surf_error *err) {
    if (frame_count(keys) * variants > MAX_TAKES)
        return JOB_REFUSE(job, keys->amounts, err,
                          "%u amounts of %u variants are more than %d pictures; split the job",
                          frame_count(keys), variants, MAX_TAKES);
    if (!job_wants(job, port->name)) return SURF_OK;
    uint32_t frames = port->placeholders & JOB_FRAME ? frame_count(keys) : 1;
    if (!(port->placeholders & JOB_VARIANT)) variants = 1;
    surf_place *places = SURF_NEW(job_arena(job), surf_place, (size_t)frames * variants);
    if (!places) return surf_out_of_memory(err);
    for (uint32_t i = 0; i < frames * variants; i++)
        places[i] = (surf_place){.variant = i % variants, .frame = i / variants};
    return job_expect(job, port->name, places, (size_t)frames * variants, err);
}

surf_status wear_load_mask(job *job, const job_input *input, const char *key,
                           const surf_image *like, const surf_image **out, surf_error *err) {
    SURF_TRY(job_image(job, input, out, err));
    if (!input) return SURF_OK;
    return job_blame(input, surf_wear_check_mask(*out, key, like->width, like->height, err), err);
}

surf_status wear_load_masks(job *job, const wear_keys *keys, const surf_image *like,
                            surf_wear_common *common, surf_error *err) {
    SURF_TRY(wear_load_mask(job, keys->protect, "protect", like, &common->protect, err));
    return wear_load_mask(job, keys->amount_mask, "amount_mask", like, &common->amount_mask, err);
}

static surf_status run_frame(job *job, const wear_takes *takes, uint32_t frame, surf_image **sheet,
                             surf_error *err) {
    for (uint32_t variant = 0; variant < takes->variants; variant++) {
        surf_place place = {.variant = variant, .frame = frame};
        surf_image *look = NULL;
        bool shown = variant < SURF_WEAR_SHEET_TILES;
        surf_status status = takes->make(takes->user, place, wear_amount(takes->keys, frame),
                                         shown ? &look : NULL, err);
        if (status == SURF_OK && shown)
            status = surf_wear_sheet_put(job_context(job), sheet, takes->before, look, variant,
                                         takes->variants, err);
        surf_image_destroy(look);
        SURF_TRY(status);
    }
    return job_emit_image(job, "preview", (surf_place){.frame = frame}, *sheet, err);
}

/* Each variant's pattern is made once in this order. A sheet needs the other. */
static surf_status run_variants(const wear_takes *takes, surf_error *err) {
    for (surf_place place = {0}; place.variant < takes->variants; place.variant++)
        for (place.frame = 0; place.frame < frame_count(takes->keys); place.frame++)
            SURF_TRY(
                takes->make(takes->user, place, wear_amount(takes->keys, place.frame), NULL, err));
    return SURF_OK;
}

surf_status wear_run_takes(job *job, const wear_takes *takes, surf_error *err) {
    if (!takes->before || !job_wants(job, "preview")) return run_variants(takes, err);
    surf_image *sheet = NULL;
    surf_status status = SURF_OK;
    for (uint32_t frame = 0; frame < frame_count(takes->keys) && status == SURF_OK; frame++)
        status = run_frame(job, takes, frame, &sheet, err);
    surf_image_destroy(sheet);
    return status;
}
