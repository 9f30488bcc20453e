/* The colours of the id map. */
#include "ops/mesh/baker.h"

#include "geom/asset/topology.h"
#include "image/srgb.h"

surf_status surf_ids_prepare(surf_baker *baker, surf_error *err) {
    const surf_model *model = baker->source;
    const surf_bake_params *params = &baker->plan->params;
    surf_bake_id by = params->id_by;
    if (by == SURF_ID_AUTO && model->material_count > 1) by = SURF_ID_MATERIAL;
    if (by == SURF_ID_AUTO) by = model->object_count > 1 ? SURF_ID_OBJECT : SURF_ID_PART;
    if (by == SURF_ID_VERTEX_COLOR)
        return model->colors ? SURF_OK
                             : surf_fail(err, SURF_E_ARGUMENT,
                                         "`id_by` is `vertex_color`, but there are no vertex "
                                         "colours; export them, or choose `material` or `part`");
    if (by == SURF_ID_MATERIAL || by == SURF_ID_OBJECT) {
        baker->id_of = by == SURF_ID_MATERIAL ? model->material_of : model->object_of;
        return SURF_OK;
    }
    if (by == SURF_ID_ISLAND) model = baker->plan->models.low;
    baker->id_of = SURF_NEW(&baker->arena, uint32_t, model->triangle_count);
    if (!baker->id_of) return surf_out_of_memory(err);
    return surf_model_parts(model, by == SURF_ID_ISLAND ? model->uvs[params->uv_set] : NULL,
                            baker->id_of, err);
}

/* Hues step by the golden angle round the 1530 of 8-bit colour, and then shades change too. */
static surf_vec3 numbered_color(uint32_t number) {
    static const uint8_t shades[][2] = {{0, 255}, {0, 150}, {130, 255}, {60, 200}, {70, 130}};
    const uint8_t *shade = shades[number / 8 % SURF_COUNT(shades)];
    int32_t hue = (int32_t)((uint64_t)(number * 0x61c88647U) * 1530 >> 32);
    float rgb[3];
    for (int32_t k = 0; k < 3; k++) {
        int32_t away = surf_wrap(hue - 510 * k, 1530);
        int32_t strength = 510 - SURF_MIN(away, 1530 - away);
        int32_t level = shade[0] + SURF_CLAMP(strength, 0, 255) * (shade[1] - shade[0]) / 255;
        rgb[k] = (float)level / 255;
    }
    return surf_vec3_from(rgb);
}

/* Vertex colours are not blended either: the nearest corner's is taken. */
static surf_vec3 corner_color(const bake_spot *spot) {
    float u = spot->point.u, v = spot->point.v;
    size_t corner = 1 - u - v >= SURF_MAX(u, v) ? 0 : u >= v ? 1 : 2;
    surf_color color = spot->model->colors[3 * (size_t)spot->point.triangle + corner];
    const surf_srgb_tables *srgb = surf_srgb();
    return (surf_vec3){surf_srgb_encode(srgb, color.r), surf_srgb_encode(srgb, color.g),
                       surf_srgb_encode(srgb, color.b)};
}

surf_vec3 surf_id_color(const surf_baker *baker, const surf_texel *own) {
    if (baker->plan->params.id_by == SURF_ID_ISLAND)
        return numbered_color(baker->id_of[own->triangle]);
    bake_spot spot = surf_project(baker, own);
    if (spot.model != baker->source) return (surf_vec3){0, 0, 0};
    return baker->id_of ? numbered_color(baker->id_of[spot.point.triangle]) : corner_color(&spot);
}
