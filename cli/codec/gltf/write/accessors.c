/* New vertex data. Primitives that share an array share its accessor. */
#include "codec/gltf/write/draft.h"

enum { ARRAY_BUFFER = 34962, ELEMENT_ARRAY_BUFFER = 34963 };

uint32_t draft_view(draft *d, surf_bytes bytes) {
    tree *view = tree_new(d->arena, TREE_OBJECT);
    if (view) view->payload = surf_arena_copy(d->arena, &bytes, sizeof bytes);
    return tree_add(d->lists[DRAFT_VIEWS], view);
}

/* The least and greatest of each component, as they are stored. */
static void set_bounds(draft *d, tree *json, const gltf_accessor *made) {
    gltf_accessor raw = *made;
    raw.normalized = false;
    float least[4] = {0}, most[4] = {0}, values[4];
    for (uint32_t i = 0; i < raw.count; i++) {
        gltf_read_floats(&raw, i, values);
        for (uint32_t k = 0; k < raw.width; k++) {
            if (!i || values[k] < least[k]) least[k] = values[k];
            if (!i || values[k] > most[k]) most[k] = values[k];
        }
    }
    tree *min = tree_open(json, "min", TREE_LIST), *max = tree_open(json, "max", TREE_LIST);
    for (uint32_t k = 0; k < raw.width; k++) {
        tree_add(min, tree_real(d->arena, least[k], true));
        tree_add(max, tree_real(d->arena, most[k], true));
    }
}

/* Completes `json` for data that lies in a view of its own, and returns its number from 1. */
static uint32_t add_accessor(draft *d, tree *json, const gltf_accessor *made, uint32_t target,
                             bool bounded) {
    static const char *const types[] = {"SCALAR", "VEC2", "VEC3", "VEC4"};
    static const char *const stale[] = {"byteOffset", "sparse", "min", "max"};
    for (size_t i = 0; i < SURF_COUNT(stale); i++) tree_remove(json, stale[i]);
    uint32_t number = draft_view(d, (surf_bytes){made->data, made->stride * made->count});
    tree *view = tree_at(d->lists[DRAFT_VIEWS], number);
    tree_set_whole(view, "target", target);
    if (made->stride != gltf_element_size(made)) tree_set_whole(view, "byteStride", made->stride);
    tree_set_whole(json, "bufferView", number);
    tree_set_whole(json, "componentType", made->component);
    tree_set_whole(json, "count", made->count);
    tree_set_text(json, "type", types[made->width - 1]);
    if (bounded) set_bounds(d, json, made);
    return 1 + tree_add(d->lists[DRAFT_ACCESSORS], json);
}

static void store(uint8_t *to, uint32_t value, size_t size) {
    for (size_t i = 0; i < size; i++) to[i] = (uint8_t)(value >> 8 * i);
}

uint32_t draft_indices(draft *d, const surf_primitive *primitive) {
    size_t count = 3 * primitive->triangle_count;
    size_t size = primitive->vertex_count > UINT16_MAX ? 4 : 2;
    uint32_t *number = draft_recall(d, "indices %p %zu", (void *)primitive->indices, count);
    uint8_t *data = *number ? NULL : surf_arena_alloc(d->arena, count, size);
    if (!data) return *number - 1;
    for (size_t i = 0; i < count; i++) store(data + i * size, primitive->indices[i], size);
    gltf_accessor made = {.count = (uint32_t)count,
                          .width = 1,
                          .component = size == 4 ? GLTF_UINT32 : GLTF_UINT16,
                          .data = data,
                          .stride = size};
    *number = add_accessor(d, tree_new(d->arena, TREE_OBJECT), &made, ELEMENT_ARRAY_BUFFER, false);
    return *number - 1;
}

/* glTF wants directions of unit length, even at the vertices of triangles that have no area. */
static void make_unit(float values[4]) {
    surf_vec3 unit = surf_unit(surf_vec3_from(values));
    if (surf_is_zero(unit)) unit = (surf_vec3){1, 0, 0};
    for (int k = 0; k < 3; k++) values[k] = surf_axis(unit, k);
    values[3] = values[3] < 0 ? -1 : 1;
}

uint32_t draft_floats(draft *d, const char *semantic, const void *values, uint32_t width,
                      size_t count, float fill) {
    uint32_t *number = draft_recall(d, "%.5s %p %zu", semantic, values, count);
    uint8_t *data = *number ? NULL : surf_arena_alloc(d->arena, count, sizeof(float) * width);
    if (!data) return *number - 1;
    bool direction = strcmp(semantic, "NORMAL") == 0 || strcmp(semantic, "TANGENT") == 0;
    bool color = strcmp(semantic, "COLOR_0") == 0;
    for (size_t i = 0; i < count; i++) {
        float element[4] = {fill, fill, fill, fill};
        if (values) memcpy(element, (const float *)values + i * width, width * sizeof(float));
        for (uint32_t k = 0; k < width; k++)
            element[k] = !isfinite(element[k]) ? 0 : color ? surf_saturate(element[k]) : element[k];
        if (direction) make_unit(element);
        for (uint32_t k = 0, bits; k < width; k++) {
            memcpy(&bits, &element[k], sizeof bits);
            store(data + 4 * (i * width + k), bits, 4);
        }
    }
    gltf_accessor made = {.count = (uint32_t)count,
                          .width = width,
                          .component = GLTF_FLOAT32,
                          .data = data,
                          .stride = sizeof(float) * width};
    *number = add_accessor(d, tree_new(d->arena, TREE_OBJECT), &made, ARRAY_BUFFER,
                           strcmp(semantic, "POSITION") == 0);
    return *number - 1;
}

uint32_t draft_gather(draft *d, uint32_t accessor, const surf_primitive *primitive) {
    const uint32_t *sources = primitive->source_vertices;
    size_t count = primitive->vertex_count;
    uint32_t *number = draft_recall(d, "gather %u %p %zu", accessor, (const void *)sources, count);
    if (*number) return *number - 1;
    gltf_item item = gltf_at(d->file, "accessors", accessor);
    const gltf_accessor *from = gltf_accessor_of(item);
    if (from && from->width > 4) gltf_fail(item, "vertices that hold matrices cannot be split");
    if (!from || !draft_ok(d)) return 0;
    size_t size = gltf_element_size(from);
    gltf_accessor made = {.count = (uint32_t)count,
                          .width = from->width,
                          .component = from->component,
                          .stride = (size + 3) / 4 * 4};
    gltf_charge(d->file, count / 64);
    uint8_t *data = gltf_allocate(d->file, d->arena, count, made.stride);
    for (size_t i = 0; data && i < count && draft_ok(d); i++) {
        if (sources[i] >= from->count) gltf_fail(item, "it has fewer elements than POSITION");
        const uint8_t *element = draft_ok(d) ? gltf_element(from, sources[i]) : NULL;
        if (element) memcpy(data + i * made.stride, element, size);
    }
    if (!draft_ok(d)) return 0;
    made.data = data;
    tree *json = tree_copy(draft_source(d, "accessors", accessor));
    *number = add_accessor(d, json, &made, ARRAY_BUFFER, tree_get(json, "min") && made.width == 3);
    return *number - 1;
}
