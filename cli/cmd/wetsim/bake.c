/* A wetsim job from end to end, whichever method moves the liquid. */
#include "cmd/wetsim/steps.h"
#include "job/model.h"
#include "job/sink.h"

/* Refuses a base value that the input's maps would hide. */
static surf_status check_base(job *job, const wetsim_params *params, surf_error *err) {
    const job_input *const *maps = params->input.maps;
    const surf_wet_ground *ground = &params->ground;
    if (maps[SURF_PBR_ALBEDO] && JOB_GIVEN(job, ground->base_color))
        return JOB_REFUSE(job, ground->base_color, err,
                          "`base_color` would be hidden by the `input` picture; remove one");
    if ((maps[SURF_PBR_ROUGHNESS] || maps[SURF_PBR_ORM]) && JOB_GIVEN(job, ground->base_roughness))
        return JOB_REFUSE(job, ground->base_roughness, err,
                          "`base_roughness` would be hidden by the input's map; remove one");
    if ((maps[SURF_PBR_METALLIC] || maps[SURF_PBR_ORM]) && JOB_GIVEN(job, ground->base_metallic))
        return JOB_REFUSE(job, ground->base_metallic, err,
                          "`base_metallic` would be hidden by the input's map; remove one");
    return SURF_OK;
}

surf_status wetsim_check(job *job, wetsim_params *params, surf_error *err) {
    if (JOB_GIVEN(job, params->placement) && !params->model)
        return JOB_REFUSE(job, params->placement, err, "`placement` needs a `model` to place");
    SURF_TRY(JOB_AT(job, params->view.camera, surf_camera_check(&params->view.camera, err), err));
    SURF_TRY(check_base(job, params, err));
    SURF_TRY(wetsim_check_frames(job, params, err));
    return wetsim_check_stains(job, params, err);
}

/* Quarter turns are exact, so that a ray along an axis stays along one. */
static void turn(double rows[3][3], int axis, double degrees) {
    double sine = surf_sin(degrees * (SURF_PI / 180)), cosine = surf_cos(degrees * (SURF_PI / 180));
    if (round(degrees / 90) == degrees / 90) {
        sine = round(sine);
        cosine = round(cosine);
    }
    double *a = rows[(axis + 1) % 3], *b = rows[(axis + 2) % 3];
    for (int column = 0; column < 3; column++) {
        double turned = a[column] * cosine - b[column] * sine;
        b[column] = a[column] * sine + b[column] * cosine;
        a[column] = turned;
    }
}

void wetsim_placement_matrix(const job *job, const wetsim_placement *placement, float matrix[12]) {
    double rows[3][3] = {{0}};
    for (int axis = 0; axis < 3; axis++) rows[axis][axis] = placement->scale[axis];
    for (int axis = 0; axis < 3; axis++) turn(rows, axis, placement->rotation[axis]);
    for (int i = 0; i < 12; i++)
        matrix[i] = i % 4 == 3 ? placement->position[i / 4] : (float)rows[i / 4][i % 4];
    /* Both the model and the rays are measured from the job's origin. */
    const double *origin = job_origin(job);
    for (int row = 0; row < 3; row++) {
        double moved =
            rows[row][0] * origin[0] + rows[row][1] * origin[1] + rows[row][2] * origin[2];
        matrix[4 * row + 3] = (float)(moved - origin[row] + placement->position[row]);
    }
}

static surf_status play(job *job, const wetsim_params *params, surf_wet *canvas, surf_green green,
                        surf_schedule *schedule, surf_error *err) {
    float matrix[12];
    wetsim_placement_matrix(job, &params->placement, matrix);
    SURF_TRY(JOB_AT(job, params->placement, surf_wet_place(canvas, matrix, err), err));
    const surf_wet_event *events;
    SURF_TRY(wetsim_events(job, params, &events, err));
    for (size_t i = 0; i < params->stain_count; i++)
        SURF_TRY(JOB_AT(job, params->stains[i], surf_schedule_add(schedule, &events[i], err), err));
    SURF_TRY(wetsim_play(job, params, canvas, green, schedule, err));
    job_emit_state(job, surf_wet_digest(canvas));
    surf_sink sink = job_sink(job, params->model);
    return surf_schedule_report(schedule, &sink, err);
}

static void destroy_canvas(void *canvas) {
    surf_wet_destroy(canvas);
}

surf_status wetsim_bake(job *job, const wetsim_params *params, surf_wet *canvas, surf_green green,
                        surf_error *err) {
    SURF_TRY(job_defer(job, destroy_canvas, canvas, err));
    surf_schedule *schedule;
    SURF_TRY(surf_schedule_create(canvas, &schedule, err));
    surf_status status = play(job, params, canvas, green, schedule, err);
    surf_schedule_destroy(schedule);
    return status;
}
