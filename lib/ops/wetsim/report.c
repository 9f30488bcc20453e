/* What has become of a schedule's events. */
#include "geom/asset/model.h"
#include "ops/wetsim/film/liquids.h"
#include "ops/wetsim/model.h"
#include "ops/wetsim/schedule.h"

#include <stdlib.h>
#include <string.h>

#define SURELY_SEEN 2.0F /* texels across */
#define AROUND 8         /* texels each way, in which a smaller stain is looked for */

static float texels_across(const surf_wet *canvas, const surf_wet_spot *spot,
                           const surf_stain *stain) {
    const surf_wet_ground *ground = &canvas->ground;
    float width = stain->minor > 0 ? stain->minor : stain->major;
    if (!ground->model || !canvas->method->holds_uv)
        return width / ground->meters_per_uv * (float)ground->width;
    const surf_model *model = ground->model->model;
    double texels = 0, area = 1e-30;
    size_t first = spot->by_ray ? spot->triangle : 0,
           end = spot->by_ray ? first + 1 : model->triangle_count;
    for (size_t i = first; i < end; i++) {
        const surf_vec2 *t = &model->uvs[0][3 * i];
        texels +=
            fabsf((t[1].x - t[0].x) * (t[2].y - t[0].y) - (t[1].y - t[0].y) * (t[2].x - t[0].x)) /
            2;
        area += surf_triangle_area(&model->positions[3 * i]);
    }
    float units = surf_length(surf_vec3_from(canvas->world_to_model)); /* in a metre */
    return width * units * (float)sqrt(texels * ground->width * ground->height / area);
}

/* A model's stain may show on any island. */
static surf_wet_rect where_to_look(const surf_wet *canvas, const surf_wet_spot *spot) {
    const surf_wet_ground *ground = &canvas->ground;
    if (ground->model || !(spot->u >= 0 && spot->u <= 1 && spot->v >= 0 && spot->v <= 1))
        return (surf_wet_rect){0, 0, ground->width, ground->height};
    int32_t x = (int32_t)(spot->u * (float)ground->width),
            y = (int32_t)(spot->v * (float)ground->height);
    uint32_t left = (uint32_t)SURF_MAX(x - AROUND, 0), top = (uint32_t)SURF_MAX(y - AROUND, 0);
    return (surf_wet_rect){left, top, SURF_MIN(2 * AROUND + 1, ground->width - left),
                           SURF_MIN(2 * AROUND + 1, ground->height - top)};
}

static surf_status paint_and_compare(surf_wet *canvas, const surf_wet_spot *spot,
                                     const surf_stain *stain, uint8_t *amounts, bool *unseen,
                                     surf_error *err) {
    surf_wet_rect r = where_to_look(canvas, spot);
    size_t count = (size_t)r.width * r.height;
    SURF_TRY(surf_wet_read(canvas, r.left, r.top, r.width, r.height, amounts, NULL, err));
    SURF_TRY(surf_wet_paint_spot(canvas, spot, stain, err));
    SURF_TRY(surf_wet_read(canvas, r.left, r.top, r.width, r.height, amounts + count, NULL, err));
    /* Liquid that is already there may hide it, which is no loss. */
    bool hidden = count <= (2 * AROUND + 1) * (2 * AROUND + 1) &&
                  amounts[r.height / 2 * r.width + r.width / 2];
    *unseen = !hidden && memcmp(amounts, amounts + count, count) == 0;
    return SURF_OK;
}

static bool is_later_instance(const surf_model *model, uint32_t triangle) {
    size_t own = 0;
    while (own + 1 < model->part_count && model->parts[own + 1].first_triangle <= triangle) own++;
    for (size_t i = 0; i < own; i++)
        if (model->parts[i].primitive == model->parts[own].primitive) return true;
    return false;
}

surf_status surf_schedule_paint(surf_schedule *schedule, surf_wet_entry *entry,
                                const surf_wet_spot *spot, const surf_stain *stain,
                                surf_error *err) {
    surf_wet *canvas = schedule->canvas;
    if (schedule->on_asset && spot->by_ray && !entry->sprayed)
        entry->on_copy = is_later_instance(canvas->ground.model->model, spot->triangle);
    if (!schedule->looks || entry->sprayed || stain->leak_ticks ||
        !(texels_across(canvas, spot, stain) < SURELY_SEEN))
        return surf_wet_paint_spot(canvas, spot, stain, err);
    schedule->looks--;
    surf_wet_rect r = where_to_look(canvas, spot);
    uint8_t *amounts = calloc((size_t)r.width * r.height, 2);
    if (!amounts) return surf_out_of_memory(err);
    surf_status status = paint_and_compare(canvas, spot, stain, amounts, &entry->unseen, err);
    free(amounts);
    return status;
}

/* A spray is expected to lose some drops over the edge, so only one that loses all is warned of. */
static void warn_of(const surf_wet *canvas, const surf_wet_entry *entry, size_t number) {
    surf_context *ctx = canvas->ctx;
    if (entry->tick >= canvas->tick)
        surf_warn(ctx, "stain %zu is due at tick %u, after the last that runs; raise `ticks`",
                  number, entry->tick);
    else if (entry->on_copy)
        surf_warn(ctx,
                  "stain %zu lands on a later instance of a mesh, which shows only the liquid "
                  "of the first; aim at that, or give this one a mesh of its own",
                  number);
    else if (entry->unseen)
        surf_warn(ctx, "stain %zu wets no texel; make it larger, raise `size`%s", number,
                  canvas->ground.model ? ", or give the model UVs with room for it"
                                       : ", or lower `meters_per_uv`");
    else if (!entry->landed && entry->by_ray)
        surf_warn(ctx,
                  "the ray of stain %zu misses the model; check its `from` and "
                  "`direction` against the bounds that `surftool info` prints",
                  number);
    else if (!entry->landed && canvas->ground.model && canvas->method->holds_uv)
        surf_warn(ctx, "stain %zu lies on no island of the model; move it, or use a `ray`", number);
    else if (!entry->landed)
        surf_warn(ctx, "stain %zu lies wholly off the canvas", number);
}

static void report_film(const surf_run *run, const surf_wet *canvas) {
    surf_film_ledger ledger = surf_wet_ledger(canvas);
    surf_fact_int(run, "ledger.added", (int64_t)ledger.added);
    surf_fact_int(run, "ledger.present", (int64_t)ledger.present);
    surf_fact_int(run, "ledger.absorbed", (int64_t)ledger.absorbed);
    surf_fact_int(run, "ledger.evaporated", (int64_t)ledger.evaporated);
    surf_fact_int(run, "ledger.run_off", (int64_t)ledger.run_off);
    surf_fact_real(run, "cell_size", surf_film_cell_size(canvas));
}

surf_status surf_schedule_report(const surf_schedule *schedule, const surf_sink *sink,
                                 surf_error *err) {
    const surf_wet *canvas = schedule->canvas;
    surf_run run;
    SURF_TRY(surf_run_begin(&run, canvas->ctx, sink, err));
    double area = surf_wet_area(canvas);
    if (schedule->entries.count == 0 && area == 0)
        surf_warn(
            canvas->ctx,
            "nothing lands on the canvas; add `stains`, such as [{uv: [0.5, 0.2], major: 0.2}]");
    int64_t missed = 0;
    for (size_t i = 0; i < schedule->played; i++) missed += schedule->drops.items[i].missed;
    surf_fact_real(&run, "wetted_area", area);
    surf_fact_int(&run, "ticks", (int64_t)canvas->tick);
    surf_fact_int(&run, "missed", missed);
    for (size_t i = 0; i < schedule->entries.count; i++)
        warn_of(canvas, &schedule->entries.items[i], i + 1);
    if (surf_is_film(canvas)) report_film(&run, canvas);
    return surf_run_end(&run, SURF_OK);
}
