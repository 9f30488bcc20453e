/* The pictures of a run: at its end, or at chosen ticks as files or flipbook sheets. */
#include "cmd/wetsim/steps.h"
#include "image/normal_map.h"

enum { PREVIEW = SURF_WET_LAYERS, OUTPUTS };

static const char *port_of(size_t output) {
    return wetsim_film_ports[output].name;
}

static bool is_wanted(const job *job, const wetsim_params *params, size_t output) {
    bool film_only = output == SURF_WET_NORMAL || output == SURF_WET_HEIGHT;
    return !(film_only && params->method == WETSIM_CLASSIC) && job_wants(job, port_of(output));
}

static bool is_sheet(const job *job, const wetsim_params *params, size_t output) {
    return params->flipbook && !job_path_has(job, port_of(output), JOB_TICK) &&
           !job_path_has(job, port_of(output), JOB_FRAME);
}

static uint32_t tick_of(const wetsim_params *params, uint32_t frame) {
    if (params->frames_listed) return params->frames[frame];
    return (uint32_t)((uint64_t)params->ticks * (frame + 1) / params->frame_count);
}

/* Either placeholder tells frames apart, and a default name takes <tick>. */
static surf_place place_of(const job *job, const wetsim_params *params, size_t output,
                           uint32_t frame) {
    bool by_frame = job_path_has(job, port_of(output), JOB_FRAME);
    bool by_tick =
        job_path_has(job, port_of(output), JOB_TICK) || (!by_frame && params->frame_count > 1);
    return (surf_place){.frame = by_frame ? frame : 0,
                        .tick = by_tick ? tick_of(params, frame) : 0};
}

static surf_status check_listed_frames(job *job, wetsim_params *params, surf_error *err) {
    const uint32_t *frames = params->frames;
    if (JOB_GIVEN(job, params->frame_count))
        return JOB_REFUSE(job, params->frame_count, err,
                          "give `frames` or `frame_count`, not both");
    params->frame_count = (uint32_t)params->frames_listed;
    if (!JOB_GIVEN(job, params->ticks)) params->ticks = frames[params->frame_count - 1];
    for (uint32_t i = 0; i < params->frame_count; i++) {
        if (i > 0 && frames[i] <= frames[i - 1])
            return JOB_REFUSE(job, frames[i], err, "%u follows %u; list `frames` in rising order",
                              frames[i], frames[i - 1]);
        if (frames[i] > params->ticks)
            return JOB_REFUSE(job, frames[i], err, "frame %u is after the end; raise `ticks`",
                              frames[i]);
    }
    return SURF_OK;
}

surf_status wetsim_check_frames(job *job, wetsim_params *params, surf_error *err) {
    if (params->frames_listed) {
        SURF_TRY(check_listed_frames(job, params, err));
    } else if (params->frame_count > 1 && params->ticks == SURF_UNTIL_DRY) {
        return JOB_REFUSE(job, params->frame_count, err,
                          "`frame_count` needs to know how long the run is; add `ticks`");
    } else if (params->frame_count > SURF_MAX(params->ticks, 1)) {
        return JOB_REFUSE(job, params->frame_count, err,
                          "`frame_count` is more than the %u ticks that run", params->ticks);
    }
    if (params->flipbook && !params->frames_listed && !JOB_GIVEN(job, params->frame_count))
        return JOB_REFUSE(job, params->flipbook, err,
                          "a `flipbook` needs `frames` or `frame_count`");
    if (params->columns && !params->flipbook)
        return JOB_REFUSE(job, params->columns, err, "`columns` needs `flipbook: true`");
    return SURF_OK;
}

surf_status wetsim_expect_frames(job *job, const wetsim_params *params, surf_error *err) {
    surf_place *places = SURF_NEW(job_arena(job), surf_place, params->frame_count);
    if (!places) return surf_out_of_memory(err);

    for (size_t output = 0; output < OUTPUTS; output++) {
        if (!is_wanted(job, params, output) || is_sheet(job, params, output)) continue;
        if (params->ticks == SURF_UNTIL_DRY && job_path_has(job, port_of(output), JOB_TICK))
            return JOB_REFUSE(job, params->ticks, err,
                              "a path with <tick> needs `ticks` or `frames`");
        for (uint32_t frame = 0; frame < params->frame_count; frame++)
            places[frame] = place_of(job, params, output, frame);
        SURF_TRY(job_expect(job, port_of(output), places, params->frame_count, err));
    }
    return SURF_OK;
}

/* ---- Taking the pictures --------------------------------------------------------------------- */

typedef struct recording {
    job *job;
    const wetsim_params *params;
    surf_wet *canvas;
    surf_green green;
    surf_image *pictures[OUTPUTS], *sheets[OUTPUTS];
    surf_wet_target targets[SURF_WET_LAYERS];
    size_t target_count;
} recording;

static surf_status add_to_sheet(recording *s, size_t output, uint32_t frame, surf_error *err) {
    const wetsim_params *params = s->params;
    surf_status status = surf_flipbook_put(&s->sheets[output], s->pictures[output], frame,
                                           params->frame_count, params->columns, err);
    SURF_TRY(JOB_AT(s->job, params->flipbook, status, err));
    return frame == 0 ? job_keep_image(s->job, s->sheets[output], err) : SURF_OK;
}

/* Only the layers that are wanted, or that the preview shows, are ever shaded. */
static surf_status set_up(recording *s, surf_error *err) {
    bool preview = is_wanted(s->job, s->params, PREVIEW);
    for (uint32_t layer = 0; layer < s->canvas->method->layer_count; layer++) {
        bool shown = layer == SURF_WET_ALBEDO || layer == SURF_WET_ORM || layer == SURF_WET_NORMAL;
        if (!is_wanted(s->job, s->params, layer) && !(preview && shown)) continue;
        const surf_wet_ground *ground = &s->canvas->ground;
        SURF_TRY(surf_image_create(ground->width, ground->height, surf_wet_layer_format(layer),
                                   &s->pictures[layer], err));
        SURF_TRY(job_keep_image(s->job, s->pictures[layer], err));
        s->targets[s->target_count++] = (surf_wet_target){s->pictures[layer], layer, 0};
    }
    return SURF_OK;
}

static surf_status emit_frame(recording *s, uint32_t frame, surf_error *err) {
    const wetsim_params *params = s->params;
    surf_result files[OUTPUTS];
    size_t count = 0;
    for (size_t output = 0; output < OUTPUTS; output++) {
        if (!is_wanted(s->job, params, output)) continue;
        const surf_image *picture = s->pictures[output];
        if (!is_sheet(s->job, params, output)) {
            files[count++] =
                (surf_result){port_of(output), place_of(s->job, params, output, frame), picture};
            continue;
        }
        SURF_TRY(add_to_sheet(s, output, frame, err));
        if (frame + 1 == params->frame_count)
            files[count++] = (surf_result){port_of(output), SURF_ONLY, s->sheets[output]};
    }
    return job_emit_images(s->job, files, count, err);
}

static surf_status take_frame(recording *s, uint32_t frame, surf_error *err) {
    SURF_TRY(surf_wet_draw(s->canvas, s->targets, s->target_count, err));
    if (is_wanted(s->job, s->params, PREVIEW))
        SURF_TRY(surf_wet_preview(s->canvas, s->targets, s->target_count, &s->params->view,
                                  &s->pictures[PREVIEW], err));
    if (s->pictures[SURF_WET_NORMAL] && s->green == SURF_GREEN_DIRECTX)
        surf_normal_flip_green(s->pictures[SURF_WET_NORMAL]);
    surf_status status = emit_frame(s, frame, err);
    surf_image_destroy(s->pictures[PREVIEW]);
    s->pictures[PREVIEW] = NULL;
    return status;
}

surf_status wetsim_play(job *job, const wetsim_params *params, surf_wet *canvas, surf_green green,
                        surf_schedule *schedule, surf_error *err) {
    recording s = {.job = job, .params = params, .canvas = canvas, .green = green};
    SURF_TRY(set_up(&s, err));
    for (uint32_t frame = 0; frame < params->frame_count; frame++) {
        SURF_TRY(surf_schedule_run(schedule, tick_of(params, frame), err));
        SURF_TRY(take_frame(&s, frame, err));
    }
    return params->frames_listed ? surf_schedule_run(schedule, params->ticks, err) : SURF_OK;
}
