/* What a model holds, and an audit of each set of its UVs, as facts. */
#include "base/run.h"
#include "geom/uv/audit.h"

#include <stdio.h>

#define AUDIT_SIDE 1024

static void report_vector(surf_run *run, const char *name, const surf_model *model,
                          surf_vec3 vector) {
    for (int axis = 0; axis < 3; axis++)
        surf_fact_real(run, name, model->origin[axis] + surf_axis(vector, axis));
}

static void report_audit(surf_run *run, uint32_t set, const surf_uv_audit *audit) {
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
            surf_fact_int(run, name, (int64_t)facts[i].value);
        else
            surf_fact_real(run, name, facts[i].value);
    }
}

static surf_status audit_uvs(surf_run *run, const surf_model *model, uint32_t set,
                             surf_error *err) {
    surf_texel_params params = {
        .width = AUDIT_SIDE, .height = AUDIT_SIDE, .uv_set = set, .centers_only = true};
    surf_texel_map *map;
    surf_uv_audit audit;
    SURF_TRY(surf_texel_map_create(run->ctx, model, &params, &map, err));
    surf_status status = surf_uv_audit_make(model, &params, map, &audit, err);
    surf_texel_map_destroy(map);
    if (status == SURF_OK) report_audit(run, set, &audit);
    return status;
}

/* One without a name goes by its number, as `material` and `object` take it. */
static void report_name(surf_run *run, const char *list, const char *name, size_t index) {
    char number[24];
    snprintf(number, sizeof number, "%zu", index);
    surf_fact_text(run, list, *name ? name : number);
}

static surf_status report_model(surf_run *run, const surf_model *model, surf_error *err) {
    surf_fact_int(run, "triangles", (int64_t)model->triangle_count);
    surf_fact_real(run, "size", surf_model_size(model));
    report_vector(run, "bounds.min[]", model, model->bounds.min);
    report_vector(run, "bounds.max[]", model, model->bounds.max);
    for (size_t i = 0; i < model->object_count; i++)
        report_name(run, "objects[]", model->objects[i], i);
    for (size_t i = 0; i < model->material_count; i++)
        report_name(run, "materials[]", model->materials[i].name, i);
    surf_fact_int(run, "lights", (int64_t)model->light_count);
    surf_fact_text(run, "tangents", model->tangents ? "stored" : "none");
    surf_fact_text(run, "vertex_colors", model->colors ? "stored" : "none");
    int64_t sets = 0;
    for (uint32_t set = 0; set < SURF_MAX_UV_SETS; set++) sets += model->uvs[set] != NULL;
    surf_fact_int(run, "uv_sets", sets);
    if (sets) surf_fact_int(run, "audit_size", AUDIT_SIDE);
    for (uint32_t set = 0; set < SURF_MAX_UV_SETS; set++)
        if (model->uvs[set]) SURF_TRY(audit_uvs(run, model, set, err));
    return SURF_OK;
}

surf_status surf_model_report(surf_context *ctx, const surf_model *model, const surf_sink *sink,
                              surf_error *err) {
    surf_run run;
    SURF_TRY(surf_run_begin(&run, ctx, sink, err));
    return surf_run_end(&run, report_model(&run, model, err));
}
