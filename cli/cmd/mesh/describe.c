/* `surftool info MODEL`: what a model holds, and an audit of each set of its UVs. */
#include "cmd/describe.h"

#include "geom/uv/audit.h"
#include "job/model.h"

#include <stdio.h>

#define AUDIT_SIDE 1024

static void report_vector(job *job, const char *name, const surf_model *model, surf_vec3 vector) {
    for (int axis = 0; axis < 3; axis++)
        job_fact_real(job, name, model->origin[axis] + surf_axis(vector, axis));
}

static void report_audit(job *job, uint32_t set, const surf_uv_audit *audit) {
    const struct {
        const char *name;
        double value;
        bool whole;
    } facts[] = {{"coverage", audit->coverage, false},
                 {"overlapping_texels", (double)audit->overlapping_texels, true},
                 {"texels_shared_by_materials", (double)audit->shared_texels, true},
                 {"flipped_triangles", (double)audit->flipped, true},
                 {"zero_area_triangles", (double)audit->zero_area, true},
                 {"outside_triangles", (double)audit->outside, true},
                 {"unmapped_triangles", (double)audit->unmapped, true},
                 {"texel_density.mean", audit->density, false},
                 {"texel_density.low", audit->density_low, false},
                 {"texel_density.high", audit->density_high, false}};
    for (size_t i = 0; i < SURF_COUNT(facts); i++) {
        char name[64];
        snprintf(name, sizeof name, "uv_set_%u.%s", set, facts[i].name);
        if (facts[i].whole)
            job_fact_int(job, name, (int64_t)facts[i].value);
        else
            job_fact_real(job, name, facts[i].value);
    }
}

static surf_status audit_uvs(job *job, const surf_model *model, uint32_t set, surf_error *err) {
    surf_texel_params params = {
        .width = AUDIT_SIDE, .height = AUDIT_SIDE, .uv_set = set, .centers_only = true};
    surf_texel_map *map;
    surf_uv_audit audit;
    SURF_TRY(surf_texel_map_create(job_context(job), model, &params, &map, err));
    surf_status status = surf_uv_audit_make(model, &params, map, &audit, err);
    surf_texel_map_destroy(map);
    if (status == SURF_OK) report_audit(job, set, &audit);
    return status;
}

/* One without a name goes by its number, as `material` and `object` take it. */
static void report_name(job *job, const char *list, const char *name, size_t index) {
    char number[24];
    snprintf(number, sizeof number, "%zu", index);
    job_fact_text(job, list, *name ? name : number);
}

surf_status describe_model(job *job, const job_input *input, surf_error *err) {
    const surf_model *model;
    SURF_TRY(job_model(job, input,
                       JOB_BAKES_ON(0) | JOB_BAKES_ON(1) | JOB_BAKES_ON(2) | JOB_BAKES_ON(3),
                       &model, err));
    job_fact_int(job, "triangles", (int64_t)model->triangle_count);
    job_fact_real(job, "size", surf_model_size(model));
    report_vector(job, "bounds.min[]", model, model->bounds.min);
    report_vector(job, "bounds.max[]", model, model->bounds.max);
    for (size_t i = 0; i < model->object_count; i++)
        report_name(job, "objects[]", model->objects[i], i);
    for (size_t i = 0; i < model->material_count; i++)
        report_name(job, "materials[]", model->materials[i].name, i);
    job_fact_int(job, "lights", (int64_t)model->light_count);
    job_fact_text(job, "tangents", model->tangents ? "stored" : "none");
    job_fact_text(job, "vertex_colors", model->colors ? "stored" : "none");
    int64_t sets = 0;
    for (uint32_t set = 0; set < SURF_MAX_UV_SETS; set++) sets += model->uvs[set] != NULL;
    job_fact_int(job, "uv_sets", sets);
    if (sets) job_fact_int(job, "audit_size", AUDIT_SIDE);
    for (uint32_t set = 0; set < SURF_MAX_UV_SETS; set++)
        if (model->uvs[set]) SURF_TRY(job_blame(input, audit_uvs(job, model, set, err), err));
    return SURF_OK;
}
