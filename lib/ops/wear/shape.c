/* Surveys a model: curvature and occlusion are added to the seams of its maps. */
#include "base/parallel.h"
#include "geom/asset/curvature.h"
#include "geom/ray/occlusion.h"
#include "geom/uv/gutters.h"
#include "ops/wear/shape_points.h"

#include <string.h>

const surf_option surf_wear_model_options[] = {
    {SURF_TAG(surf_wear_model)},
    {"uv_set", SURF_VALUE(surf_wear_model, uv_set), .max = SURF_MAX_UV_SETS - 1,
     .help = "Which of the model's sets of UVs the input lies on."},
    {"gravity", SURF_TUPLE(surf_wear_model, gravity), .min = -1000, .max = 1000,
     .inits = SURF_INITS(0, -1, 0), .help = "Which way is down, in the model's space."},
    {"samples", SURF_VALUE(surf_wear_model, samples), .min = 1, .max = 1024,
     .init_text = "64 up to 512 x 512, falling to 8", .help = "Occlusion rays for each texel."},
    {"padding", SURF_VALUE(surf_wear_model, padding), .max = SURF_MAX_SIDE, .init = 8,
     .help = "Texels by which wear is carried past the edges of the UV islands."},
    {0},
};

void surf_wear_model_init(surf_wear_model *model, size_t size) {
    SURF_PARAMS_INIT(surf_wear_model_options, surf_wear_model, model, size);
}

/* From the ratio of the model's area to that of its UVs. */
static float mean_texel(const surf_weathering *w, const surf_wear_model *source) {
    const surf_model *model = source->model;
    double area = 0, texels = 0;
    for (size_t t = 0; t < model->triangle_count; t++) {
        if (!surf_model_has_uvs(model, t, source->uv_set) || (source->chosen && !source->chosen[t]))
            continue;
        const surf_vec2 *uv = model->uvs[source->uv_set] + 3 * t;
        area += surf_triangle_area(model->positions + 3 * t);
        texels += fabs((double)(uv[1].x - uv[0].x) * (uv[2].y - uv[0].y) -
                       (double)(uv[2].x - uv[0].x) * (uv[1].y - uv[0].y)) /
                  2;
    }
    double size = surf_model_size(model),
           side = texels > 0 ? sqrt(area / (texels * w->width * w->height)) : size;
    return (float)SURF_CLAMP(side, size / 40000, size / 16);
}

surf_status surf_wear_shape_create(surf_weathering *w, const surf_wear_model *model,
                                   surf_error *err) {
    surf_vec3 up = surf_unit(surf_scale(surf_vec3_from(model->gravity), -1));
    if (surf_dot(up, up) == 0)
        return wear_refuse(w, "gravity", err,
                           "`gravity` has no direction; give one, such as [0, -1, 0]");
    SURF_TRY(surf_model_need_uvs(model->model, model->uv_set, err));
    float size = surf_model_size(model->model);
    if (size < 1e-12F)
        return wear_refuse(w, "model", err, "the model has no size; export it at a larger scale");
    wear_shape *shape = w->shape = SURF_NEW(&w->arena, wear_shape, 1);
    if (!shape) return surf_out_of_memory(err);
    shape->source = *model;
    shape->middle = surf_scale(surf_add(model->model->bounds.min, model->model->bounds.max), 0.5F);
    shape->axes[1] = up;
    surf_basis(up, &shape->axes[2], &shape->axes[0]);
    shape->texel = mean_texel(w, model);
    /* A true edge is surer than one that is read from a picture. */
    w->material.chip_edges *= 1.6F;
    float span = 0.42F * size / shape->texel * w->params.scale;
    w->span = SURF_CLAMP(span, 24.0F, (float)SURF_MAX_SIDE);
    surf_texel_params layout = {
        .width = w->width, .height = w->height, .uv_set = model->uv_set, .chosen = model->chosen};
    SURF_TRY(surf_texel_map_create(w->ctx, model->model, &layout, &shape->map, err));
    if (shape->map->inside_texels + shape->map->touched_texels == 0)
        return wear_refuse(w, "uv_set", err,
                           "the model's UVs cover no texel; unwrap it, or choose another `uv_set`");
    return surf_gutters_plan(w->ctx, model->model, &layout, shape->map, model->padding,
                             &shape->padding, err);
}

void surf_wear_shape_destroy(wear_shape *shape) {
    if (!shape) return;
    surf_texel_map_destroy(shape->map);
    surf_padding_free(&shape->padding);
}

uint64_t surf_wear_overlapping_texels(const surf_weathering *w) {
    return w->shape->map->overlapping_texels + w->shape->map->shared_texels;
}

void surf_wear_shape_row(const surf_weathering *w, uint32_t y, float *const xyz[3]) {
    for (uint32_t x = 0; x < w->width; x++) {
        surf_model_point point;
        surf_vec3 place = {0};
        if (wear_shape_point(w->shape, (size_t)y * w->width + x, &point))
            place = wear_shape_place(w->shape, point.position);
        for (int k = 0; k < 3; k++) xyz[k][x] = surf_axis(place, k);
    }
}

typedef struct probing {
    const surf_weathering *w;
    surf_occluder occluder;
    surf_curvature *curvature;
    float radius; /* of the curvature */
} probing;

static void probe(const probing *p, const surf_model_point *point, uint32_t x, uint32_t y) {
    const surf_weathering *w = p->w;
    float bend = surf_curvature_at(p->curvature, point) * p->radius;
    float hidden = 1 - surf_occlusion_at(&p->occluder, point, surf_sample_shift(0, x, y), NULL);
    float rise = surf_dot(point->normal, w->shape->axes[1]);
    const float values[WEAR_FEATURES] = {
        [WEAR_SEAM] = (-bend - 0.3F) * 2.5F,
        [WEAR_TIGHT] = SURF_MAX(-bend * 1.2F, hidden * 1.3F - 0.7F),
        [WEAR_HOLLOW] = SURF_MIN(hidden * 1.6F, 0.55F + hidden * 0.35F),
        [WEAR_EDGE] = bend * 1.7F * (1 - hidden),
        [WEAR_LEDGE] = fabsf(bend) * 2.2F,
        [WEAR_DETAIL] = 0.502F,
        [WEAR_TOP] = rise * fabsf(rise),
    };
    size_t at = (size_t)y * w->width + x;
    /* What the maps show is added, but counts for less than the shape. */
    static const float trust[WEAR_FEATURES] = {[WEAR_SEAM] = 1,
                                               [WEAR_TIGHT] = 0.7F,
                                               [WEAR_HOLLOW] = 0.45F,
                                               [WEAR_EDGE] = 0.4F,
                                               [WEAR_LEDGE] = 0.9F};
    w->features[WEAR_LEDGE][at] = w->features[WEAR_SEAM][at];
    for (int i = 0; i < WEAR_FEATURES; i++) {
        float mapped = (float)w->features[i][at] / 255 * trust[i];
        w->features[i][at] = surf_unit_to_u8(SURF_MAX(values[i], mapped));
    }
    /* Faces that nobody sees count for little in the ranking, or they would take all the dirt. */
    if (hidden > 0.6F && (x + 3 * y) % 8) w->solid[at] = 0;
}

static void probe_rows(void *user, surf_chunk chunk) {
    const probing *p = user;
    const surf_weathering *w = p->w;
    const surf_wear_model *source = &w->shape->source;
    for (size_t at = chunk.begin * w->width; at < chunk.end * w->width; at++) {
        surf_model_point point;
        bool lies = wear_shape_point(w->shape, at, &point), covered = w->shape->map->cover[at];
        if (!covered) w->solid[at] = 0;
        if (!lies ||
            (source->is_worn &&
             !source->is_worn(
                 source->user, (float[]){point.position.x, point.position.y, point.position.z},
                 (float[]){point.face_normal.x, point.face_normal.y, point.face_normal.z})))
            w->allowance[at] = 0;
        if (lies && covered) probe(p, &point, (uint32_t)(at % w->width), (uint32_t)(at / w->width));
    }
}

static surf_status need_plane(surf_weathering *w, uint8_t **plane, surf_error *err) {
    if (*plane) return SURF_OK;
    *plane = wear_new_plane(w, &w->arena);
    if (!*plane) return surf_out_of_memory(err);
    memset(*plane, 255, (size_t)w->width * w->height);
    return SURF_OK;
}

surf_status surf_wear_survey_shape(surf_weathering *w, surf_error *err) {
    SURF_TRY(need_plane(w, &w->solid, err));
    SURF_TRY(need_plane(w, &w->allowance, err));
    SURF_TRY(need_plane(w, &w->features[WEAR_TOP], err));
    const wear_shape *shape = w->shape;
    const surf_model *model = shape->source.model;
    size_t suited = ((size_t)16 << 20) / ((size_t)w->width * w->height);
    uint32_t samples =
        shape->source.samples ? shape->source.samples : (uint32_t)SURF_CLAMP(suited, 8, 64);
    probing p = {w,
                 {w->ctx, model, NULL, NULL, samples, surf_model_size(model) * 0.12F},
                 .radius = shape->texel * SURF_MAX(w->span / 60, 1.6F)};
    surf_bvh *bvh;
    SURF_TRY(surf_bvh_create(w->ctx, model->positions, model->triangle_count, &bvh, err));
    p.occluder.bvh = bvh;
    surf_status status = surf_curvature_create(w->ctx, model, p.radius, &p.curvature, err);
    if (status == SURF_OK) {
        surf_parallel_stage(w->ctx, "shape", w->height, 4, probe_rows, &p);
        for (int i = 0; i < WEAR_FEATURES; i++)
            surf_pad_texels(w->ctx, &shape->padding, w->features[i], 1);
    }
    surf_curvature_destroy(p.curvature);
    surf_bvh_destroy(bvh);
    return status;
}
