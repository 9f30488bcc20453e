/* A bake's keys, their defaults, and the choice of triangles. */
#include "ops/mesh/bake.h"

#include "base/bytes.h"
#include "base/text.h"
#include "image/normal_map.h"

#define VALUE(member) SURF_VALUE(surf_bake_params, member)
#define LENGTH(member, least) VALUE(member), .init = SURF_BAKE_UNSET, .min = (least), .max = 1e12
#define NAMES_LISTED 12
#define REAR_DIVISOR 10 /* of the model's size */

const surf_option surf_bake_options[] = {
    {SURF_TAG(surf_bake_params)},
    {"size", SURF_TUPLE(surf_bake_params, size), .flags = SURF_SPREAD, .init = 1024, .min = 1,
     .max = SURF_MAX_SIDE, .help = "The maps' width and height in texels."},
    {"samples", VALUE(samples), .init = 64, .min = 1, .max = 65536,
     .help = "Rays from each texel for `ao`, `bent_normal` and `thickness`."},
    {"denoise", VALUE(denoise), .init = 1, .help = "Whether to filter out the noise of sampling."},
    {"supersample", VALUE(supersample), .min = 1, .max = SURF_MAX_SUPERSAMPLE,
     .init_text = "2 with `high`, or else 1",
     .help = "Points along each side of a texel, which share its rays and are averaged."},
    {"padding", VALUE(padding), .init = -1, .max = SURF_MAX_SIDE, .choices = SURF_CHOICES("all"),
     .help = "Texels by which the UV islands grow outwards. With `all` they grow until they meet."},
    {"seed", VALUE(seed), .max = UINT32_MAX, .help = "Picks the pattern of rays."},
    {"uv_set", VALUE(uv_set), .max = SURF_MAX_UV_SETS - 1,
     .help = "Which of the model's sets of UVs to bake into."},
    {"outside", VALUE(outside), .choices = SURF_CHOICES("wrap", "clip"),
     .help = "What becomes of UVs outside 0..1, unless the outputs' paths hold `<UDIM>`."},
    {"material", SURF_LIST(surf_bake_params, materials, material_count), .max_count = 256,
     .init_text = "all", .help = "Bakes only these materials, by name or by number from 0."},
    {"object", SURF_LIST(surf_bake_params, objects, object_count), .max_count = 256,
     .init_text = "all", .help = "Bakes only these objects, by name or by number from 0."},
    {"isolate", VALUE(isolate),
     .help = "Lets rays pass through whatever `material` and `object` leave out."},
    {"depth", VALUE(depth), .choices = SURF_CHOICES("auto", "8", "16"),
     .help = "Bits in a sample. `auto` is 16 for `position`, `height`, `curvature` and "
             "`thickness`, and 8 for the rest."},
    {SURF_GREEN_OPTION(surf_bake_params, green)},
    {"ao_distance", LENGTH(ao_distance, 1e-12), .init_text = "a quarter of the model's size",
     .help = "How far away a surface still occludes, in the model's units."},
    {"thickness_distance", LENGTH(thickness_distance, 1e-12), .init_text = "`ao_distance`",
     .help = "The thickness that is white, in the model's units."},
    {"bent_space", VALUE(bent_space), .choices = SURF_CHOICES("world", "tangent"),
     .help = "The space of `bent_normal`."},
    {"curvature_radius", LENGTH(curvature_radius, 1e-12), .init_text = "1% of the model's size",
     .help = "How far a hard edge shows to each side, in the model's units."},
    {"curvature_scale", LENGTH(curvature_scale, 1e-12), .init_text = "`curvature_radius`",
     .help = "`curvature` is 0.5 plus this length times the mean curvature."},
    {"position_fit", VALUE(position_fit), .choices = SURF_CHOICES("axes", "cube"),
     .help = "Whether each axis of `position` fills 0..1, or all share the longest one's scale."},
    {"id_by", VALUE(id_by),
     .choices = SURF_CHOICES("auto", "material", "object", "part", "island", "vertex_color"),
     .help = "What gets a colour of its own in `id`. `auto` is the first of `material`, `object` "
             "and `part` of which there are several."},
    {"front", LENGTH(front, 0), .init_text = "2.5% of the model's size",
     .help = "How far outside `model` the search for `high` starts, in the model's units."},
    {"rear", LENGTH(rear, 0), .init_text = "10% of the model's size",
     .help = "How far inside `model` it ends."},
    {"projection", VALUE(projection), .choices = SURF_CHOICES("normal", "averaged", "adaptive"),
     .help = "Searches along the shading normals, or along normals averaged across hard edges, "
             "which closes the gaps there but skews detail. `adaptive` closes them with no skew, "
             "and finds its own `front` and `rear`."},
    {"match_names", VALUE(match_names),
     .help = "Bakes each object only from those of `high` that have its name, leaving aside "
             "`_low` or `_high` and what follows."},
    {"height_range", LENGTH(height_range, 1e-12), .init_text = "the larger of `front` and `rear`",
     .help = "The height that is white, and the depth that is black, in the model's units."},
    {"unwrap", VALUE(unwrap), .choices = SURF_CHOICES("auto", "always", "never"),
     .init = SURF_UNWRAP_NEVER,
     .help = "`always` lays the whole model out afresh in one square, and `auto` each texture set "
             "that lacks texels of its own. Pictures on those UVs are carried over."},
    {"chart_gap", VALUE(chart_gap), .init = 2, .max = 256,
     .help = "The fewest empty texels between the charts of new UVs."},
    {0},
};

static void settle(float *length, float fallback) {
    if (*length < 0) *length = fallback;
}

static float cage_reach(const surf_bake_models *models) {
    float reach = 0;
    for (size_t i = 0; i < 3 * models->low->triangle_count; i++) {
        float own = surf_length(surf_sub(models->cage->positions[i], models->low->positions[i]));
        reach = SURF_MAX(reach, own);
    }
    return reach;
}

static void settle_defaults(surf_bake_plan *plan) {
    surf_bake_params *params = &plan->params;
    float size = SURF_MAX(surf_model_size(plan->models.low), 1e-12F);
    if (!params->supersample) params->supersample = plan->models.high ? 2 : 1;
    settle(&params->ao_distance, size / 4);
    settle(&params->thickness_distance, params->ao_distance);
    settle(&params->curvature_radius, size / 100);
    settle(&params->curvature_scale, params->curvature_radius);
    settle(&params->front, plan->models.cage ? cage_reach(&plan->models) : size / 40);
    settle(&params->rear, size / REAR_DIVISOR);
    settle(&params->height_range, SURF_MAX(SURF_MAX(params->front, params->rear), 1e-12F));
}

static surf_box position_bounds(const surf_bake_plan *plan) {
    surf_box box = plan->models.low->bounds;
    const surf_model *high = plan->models.high;
    if (high)
        box =
            (surf_box){surf_min3(box.min, high->bounds.min), surf_max3(box.max, high->bounds.max)};
    surf_vec3 sides = surf_sub(box.max, box.min);
    float longest = SURF_MAX(SURF_MAX(sides.x, sides.y), sides.z);
    if (plan->params.position_fit == SURF_FIT_CUBE)
        box.max = surf_along(box.min, (surf_vec3){1, 1, 1}, longest);
    return box;
}

/* The model's materials or its objects. */
typedef struct name_list {
    const surf_model *model;
    bool materials;
    size_t count;
} name_list;

static const char *name_at(const name_list *list, size_t index) {
    return list->materials ? list->model->materials[index].name : list->model->objects[index];
}

static surf_status refuse_name(const name_list *list, const char *name, surf_error *err) {
    surf_buffer known = {0};
    for (size_t i = 0; i < SURF_MIN(list->count, NAMES_LISTED); i++)
        surf_put_format(&known, "%s%zu \"%.50s\"", i ? ", " : "", i, name_at(list, i));
    surf_status status =
        known.failed
            ? surf_out_of_memory(err)
            : surf_fail(err, SURF_E_ARGUMENT, "the model has no %s \"%.100s\"; it has %s%s",
                        list->materials ? "material" : "object", name, (const char *)known.data,
                        list->count > NAMES_LISTED ? ", ..." : "");
    surf_buffer_free(&known);
    return status;
}

static surf_status mark_name(const name_list *list, const char *name, bool *marks,
                             surf_error *err) {
    bool found = false;
    for (size_t i = 0; i < list->count; i++)
        if (strcmp(name_at(list, i), name) == 0) marks[i] = found = true;
    if (found) return SURF_OK;
    double number;
    const char *end = name + strlen(name);
    if (surf_parse_double(name, end, &number) != end || number != floor(number) || number < 0 ||
        number >= (double)list->count)
        return refuse_name(list, name, err);
    marks[(size_t)number] = true;
    return SURF_OK;
}

surf_status surf_bake_mark_materials(surf_material *materials, size_t count,
                                     const surf_bake_params *params, bool *marks, surf_error *err) {
    name_list list = {&(surf_model){.materials = materials}, true, count};
    for (size_t i = 0; i < count; i++) marks[i] = !params->material_count;
    for (size_t i = 0; i < params->material_count; i++)
        SURF_TRY(mark_name(&list, params->materials[i], marks, err));
    return SURF_OK;
}

/* Clears `chosen` for the triangles that are not of one of the names, if any is given. */
static surf_status keep_named(name_list list, const char *const *names, size_t count,
                              surf_arena *arena, uint8_t *chosen, surf_error *err) {
    if (!count) return SURF_OK;
    bool *marks = SURF_NEW(arena, bool, list.count);
    if (!marks) return surf_out_of_memory(err);
    for (size_t i = 0; i < count; i++) SURF_TRY(mark_name(&list, names[i], marks, err));
    const uint32_t *owner_of = list.materials ? list.model->material_of : list.model->object_of;
    for (size_t t = 0; t < list.model->triangle_count; t++) chosen[t] &= marks[owner_of[t]];
    return SURF_OK;
}

static surf_status choose_triangles(surf_bake_plan *plan, surf_arena *arena, surf_error *err) {
    const surf_model *model = plan->models.low;
    const surf_bake_params *params = &plan->params;
    uint8_t *chosen = SURF_NEW(arena, uint8_t, model->triangle_count);
    if (!chosen) return surf_out_of_memory(err);
    plan->texels.chosen = memset(chosen, 1, model->triangle_count);
    SURF_TRY(keep_named((name_list){model, true, model->material_count}, params->materials,
                        params->material_count, arena, chosen, err));
    SURF_TRY(keep_named((name_list){model, false, model->object_count}, params->objects,
                        params->object_count, arena, chosen, err));
    for (size_t t = 0; t < model->triangle_count; t++)
        if (chosen[t] && surf_model_has_uvs(model, t, params->uv_set)) return SURF_OK;
    return surf_fail(err, SURF_E_ARGUMENT,
                     "`material` and `object` choose no triangle that has UVs; choose others");
}

surf_status surf_bake_plan_make(surf_context *ctx, const surf_bake_models *models,
                                const surf_bake_params *params, surf_arena *arena,
                                surf_bake_plan *out, surf_error *err) {
    SURF_TRY(surf_model_need_uvs(models->low, params->uv_set, err));
    if (models->cage && models->cage->triangle_count != models->low->triangle_count)
        return surf_fail(err, SURF_E_ARGUMENT,
                         "it has %zu triangles and its `cage` has %zu; make the cage by moving the "
                         "vertices of a copy",
                         models->low->triangle_count, models->cage->triangle_count);
    *out = (surf_bake_plan){.models = *models, .params = *params};
    settle_defaults(out);
    out->bounds = position_bounds(out);
    out->texels = (surf_texel_params){.width = params->size[0],
                                      .height = params->size[1],
                                      .supersample = out->params.supersample,
                                      .uv_set = params->uv_set,
                                      .outside = params->outside};
    SURF_TRY(choose_triangles(out, arena, err));
    if (!surf_bake_adapts(out) || (params->front >= 0 && params->rear >= 0)) return SURF_OK;
    float reach;
    SURF_TRY(surf_bake_find_reach(ctx, out, &reach, err));
    out->params = *params;
    settle(&out->params.front, reach);
    settle(&out->params.rear, SURF_MAX(reach, surf_model_size(models->low) / REAR_DIVISOR));
    settle(&out->params.height_range, SURF_MAX(out->params.front, SURF_MAX(params->rear, reach)));
    settle_defaults(out);
    return SURF_OK;
}
