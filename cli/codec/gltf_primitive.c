/* A primitive's attributes, and the triangles that they make. */
#include "codec/gltf_file.h"

enum { TRIANGLES = 4, STRIP, FAN };

static const gltf_accessor *attribute(gltf_item from, const char *key, uint32_t least,
                                      uint32_t most, const gltf_accessor *positions) {
    const gltf_accessor *accessor = gltf_accessor_at(from, key, least, most);
    if (!accessor || accessor->count == positions->count) return accessor;
    gltf_fail(from, "%s has %u elements and POSITION has %u", key, accessor->count,
              positions->count);
    return NULL;
}

gltf_primitive gltf_read_primitive(gltf_item item) {
    static const char *const uv_keys[SURF_MAX_UV_SETS] = {"TEXCOORD_0", "TEXCOORD_1", "TEXCOORD_2",
                                                          "TEXCOORD_3"};
    if (!json_is_object(item.json)) gltf_fail(item, "a primitive is not an object");
    gltf_item attributes = gltf_object(item, "attributes");
    gltf_primitive out = {.item = item, .mode = gltf_whole(item, "mode", TRIANGLES)};
    if (out.mode > FAN) gltf_fail(item, "`mode` %u is not one of glTF's", out.mode);
    if (out.mode >= TRIANGLES) out.positions = gltf_accessor_at(attributes, "POSITION", 3, 3);
    if (!out.positions) return out;
    out.normals = attribute(attributes, "NORMAL", 3, 3, out.positions);
    if (out.normals) out.tangents = attribute(attributes, "TANGENT", 4, 4, out.positions);
    out.colors = attribute(attributes, "COLOR_0", 3, 4, out.positions);
    for (int set = 0; set < SURF_MAX_UV_SETS; set++)
        out.uvs[set] = attribute(attributes, uv_keys[set], 2, 2, out.positions);
    out.indices = gltf_accessor_at(item, "indices", 1, 1);
    if (out.indices && !gltf_holds_indices(out.indices))
        gltf_fail(item, "`indices` are not unsigned whole numbers");
    gltf_item material = gltf_link(item, "material", "materials");
    out.material = material.json ? material.index : GLTF_NONE;
    uint32_t points = out.indices ? out.indices->count : out.positions->count;
    if (out.mode == TRIANGLES && points % 3)
        gltf_fail(item, "a list of triangles has %u corners, which 3 does not divide", points);
    if (item.file->status == SURF_OK && points >= 3)
        out.triangle_count = out.mode == TRIANGLES ? points / 3 : points - 2;
    return out;
}

/* The vertex at a corner. Mirroring swaps two corners, so that the front stays outside. */
static uint32_t vertex_at(const gltf_primitive *primitive, size_t corner, bool mirrored) {
    uint32_t t = (uint32_t)(corner / 3), k = (uint32_t)(corner % 3);
    if (mirrored != (primitive->mode == STRIP && t % 2)) k = (3 - k) % 3;
    uint32_t point = primitive->mode == STRIP ? t + k : 3 * t + k;
    if (primitive->mode == FAN) point = k == 2 ? 0 : t + 1 + k;
    uint32_t vertex = primitive->indices ? gltf_read_index(primitive->indices, point) : point;
    if (vertex < primitive->positions->count) return vertex;
    gltf_fail(primitive->item, "index %u names vertex %u of %u", point, vertex,
              primitive->positions->count);
    return GLTF_NONE;
}

static void read_finite(const gltf_primitive *primitive, const gltf_accessor *accessor,
                        uint32_t vertex, float values[4]) {
    gltf_read_floats(accessor, vertex, values);
    for (uint32_t k = 0; k < accessor->width; k++)
        if (!isfinite(values[k]))
            gltf_fail(primitive->item, "vertex %u holds a number that is not finite", vertex);
}

static void copy_vertex(const gltf_primitive *primitive, uint32_t vertex, surf_model *model,
                        size_t corner) {
    float v[4] = {0, 0, 0, 1};
    if (primitive->colors) {
        read_finite(primitive, primitive->colors, vertex, v);
        model->colors[corner] = (surf_color){surf_saturate(v[0]), surf_saturate(v[1]),
                                             surf_saturate(v[2]), surf_saturate(v[3])};
    }
    read_finite(primitive, primitive->positions, vertex, v);
    model->positions[corner] = surf_vec3_from(v);
    if (primitive->normals) {
        read_finite(primitive, primitive->normals, vertex, v);
        model->normals[corner] = surf_vec3_from(v);
    }
    if (primitive->tangents) {
        read_finite(primitive, primitive->tangents, vertex, v);
        model->tangents[corner] = (surf_tangent){surf_vec3_from(v), v[3] < 0 ? -1.0F : 1.0F};
    }
    for (int set = 0; set < SURF_MAX_UV_SETS; set++) {
        if (!primitive->uvs[set]) continue;
        read_finite(primitive, primitive->uvs[set], vertex, v);
        model->uvs[set][corner] = (surf_vec2){v[0], v[1]};
    }
}

static void nudge(const gltf_primitive *primitive, const gltf_accessor *deltas, uint32_t vertex,
                  float weight, surf_vec3 *value) {
    float delta[4];
    read_finite(primitive, deltas, vertex, delta);
    *value = surf_along(*value, surf_vec3_from(delta), weight);
}

static void add_target(const gltf_primitive *primitive, gltf_item target, float weight,
                       bool mirrored, surf_model *model, size_t first) {
    const gltf_accessor *base = primitive->positions;
    const gltf_accessor *positions = attribute(target, "POSITION", 3, 3, base);
    const gltf_accessor *normals = attribute(target, "NORMAL", 3, 3, base);
    const gltf_accessor *tangents = attribute(target, "TANGENT", 3, 3, base);
    for (size_t i = 0; i < 3 * (size_t)primitive->triangle_count; i++) {
        uint32_t vertex = vertex_at(primitive, i, mirrored);
        size_t corner = 3 * first + i;
        if (positions) nudge(primitive, positions, vertex, weight, &model->positions[corner]);
        if (normals && primitive->normals)
            nudge(primitive, normals, vertex, weight, &model->normals[corner]);
        if (tangents && primitive->tangents)
            nudge(primitive, tangents, vertex, weight, &model->tangents[corner].direction);
    }
}

static void morph(const gltf_primitive *primitive, json_t *weights, bool mirrored,
                  surf_model *model, size_t first) {
    gltf_item target = primitive->item;
    json_t *targets = gltf_array(target, "targets");
    for (size_t i = 0; i < SURF_MIN(json_array_size(targets), json_array_size(weights)); i++) {
        double weight = json_number_value(json_array_get(weights, i));
        if (fabs(weight) > 1e30) gltf_fail(target, "a morph weight is too large");
        target.json = json_array_get(targets, i);
        if (weight != 0 && target.file->status == SURF_OK)
            add_target(primitive, target, (float)weight, mirrored, model, first);
    }
}

void gltf_add_primitive(const gltf_primitive *primitive, const gltf_matrix *world, json_t *weights,
                        surf_model *model, size_t first) {
    if (!primitive->triangle_count) return;
    gltf_matrix for_normals;
    bool mirrored = gltf_normal_matrix(world, &for_normals);
    size_t corners = 3 * (size_t)primitive->triangle_count;
    for (size_t i = 0; i < corners; i++) {
        uint32_t vertex = vertex_at(primitive, i, mirrored);
        if (vertex == GLTF_NONE) return;
        copy_vertex(primitive, vertex, model, 3 * first + i);
    }
    morph(primitive, weights, mirrored, model, first);
    for (size_t i = 3 * first; i < 3 * first + corners; i++) {
        model->positions[i] = gltf_transform(world, model->positions[i], 1);
        model->normals[i] = gltf_transform(&for_normals, model->normals[i], 0);
        if (!primitive->tangents) continue;
        surf_tangent *tangent = &model->tangents[i];
        tangent->direction = surf_unit(gltf_transform(world, tangent->direction, 0));
        if (mirrored) tangent->sign = -tangent->sign;
        if (surf_is_zero(tangent->direction)) tangent->sign = 0;
    }
    for (int set = 0; set < SURF_MAX_UV_SETS; set++)
        for (size_t t = first; !primitive->uvs[set] && t < first + primitive->triangle_count; t++)
            model->lacks_uvs[t] |= (uint8_t)(1U << set);
}
