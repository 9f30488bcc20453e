/* URIs, buffers, views and accessors. */
#include "codec/gltf/file.h"

#include "base/text.h"

bool gltf_is_data_uri(const char *uri) {
    return surf_starts_with(uri, "data:");
}

static int base64_digit(char c) {
    if (c >= 'A' && c <= 'Z') return c - 'A';
    if (c >= 'a' && c <= 'z') return c - 'a' + 26;
    if (c >= '0' && c <= '9') return c - '0' + 52;
    return c == '+' || c == '-' ? 62 : c == '/' || c == '_' ? 63 : -1;
}

surf_bytes gltf_decode_data_uri(gltf_item item, const char *uri, surf_arena *arena) {
    const char *text = strstr(uri, ";base64,");
    if (!text) gltf_fail(item, "its data URI is not base64");
    uint8_t *bytes = gltf_allocate(item.file, arena, strlen(uri), 1);
    if (!text || !bytes) return (surf_bytes){0};
    size_t size = 0;
    uint32_t bits = 0, held = 0;
    for (text += strlen(";base64,"); base64_digit(*text) >= 0; text++) {
        bits = bits << 6 | (uint32_t)base64_digit(*text);
        held += 6;
        if (held < 8) continue;
        held -= 8;
        bytes[size++] = (uint8_t)(bits >> held);
    }
    if (text[strspn(text, "=")]) gltf_fail(item, "its data URI holds damaged base64");
    return (surf_bytes){bytes, size};
}

static int hex_digit(char c) {
    c = surf_lower(c);
    return c >= '0' && c <= '9' ? c - '0' : c >= 'a' && c <= 'f' ? c - 'a' + 10 : -1;
}

const char *gltf_decode_path(gltf_item item, const char *uri, surf_arena *arena) {
    size_t size = strnlen(uri, 4097);
    if (size > 4096) gltf_fail(item, "its `uri` is past the limit of 4096 bytes");
    char *path = gltf_allocate(item.file, arena, size + 1, 1);
    for (char *to = path; to && *uri; to++) {
        bool escape = *uri == '%' && hex_digit(uri[1]) >= 0 && hex_digit(uri[2]) >= 0;
        *to = escape ? (char)(hex_digit(uri[1]) * 16 + hex_digit(uri[2])) : *uri;
        uri += escape ? 3 : 1;
    }
    return path;
}

static surf_bytes read_side_buffer(gltf_item buffer, const char *uri) {
    gltf_file *file = buffer.file;
    surf_bytes bytes = {0};
    const char *path = gltf_decode_path(buffer, uri, &file->arena);
    if (!path) return bytes;
    if (path[0] == '/' || path[0] == '\\' || path[strcspn(path, ":/")] == ':')
        gltf_fail(buffer, "\"%.200s\" is not a relative path; keep the buffer beside the model",
                  path);
    else if (file->side.read)
        file->status = file->side.read(file->side.user, path, &bytes, file->err);
    if (!bytes.data)
        gltf_fail(buffer, "the file \"%.200s\" is missing; keep it beside the model", path);
    return bytes;
}

static surf_bytes buffer_bytes(gltf_item buffer) {
    gltf_file *file = buffer.file;
    if (!buffer.json) return (surf_bytes){0};
    if (file->buffers[buffer.index].data) return file->buffers[buffer.index];
    const char *uri = gltf_text(buffer, "uri", NULL);
    surf_bytes bytes = file->bin;
    if (uri)
        bytes = gltf_is_data_uri(uri) ? gltf_decode_data_uri(buffer, uri, &file->arena)
                                      : read_side_buffer(buffer, uri);
    else if (buffer.index || !bytes.data)
        gltf_fail(buffer, "it has no `uri`, and no GLB chunk holds it");
    uint32_t length = gltf_needed_whole(buffer, "byteLength");
    if (length > bytes.size)
        gltf_fail(buffer, "%.200s holds %zu of its %u bytes; copy or export it again",
                  uri && !gltf_is_data_uri(uri) ? uri : "it", bytes.size, length);
    if (file->status != SURF_OK) return (surf_bytes){0};
    if (uri) file->bytes_read += length;
    return file->buffers[buffer.index] = (surf_bytes){bytes.data, length};
}

surf_bytes gltf_view_bytes(gltf_item view) {
    gltf_needed_whole(view, "buffer");
    surf_bytes buffer = buffer_bytes(gltf_link(view, "buffer", "buffers"));
    uint32_t offset = gltf_whole(view, "byteOffset", 0);
    uint32_t length = gltf_needed_whole(view, "byteLength");
    if (!surf_span_fits(offset, length, 1, buffer.size))
        gltf_fail(view, "it runs past the end of its buffer");
    return view.file->status == SURF_OK ? (surf_bytes){buffer.data + offset, length}
                                        : (surf_bytes){0};
}

/* 0 for a type that glTF does not have. */
static size_t component_size(uint32_t type) {
    static const uint8_t sizes[] = {1, 1, 2, 2, 0, 4, 4};
    return type >= GLTF_INT8 && type <= GLTF_FLOAT32 ? sizes[type - GLTF_INT8] : 0;
}

static bool is_index_type(uint32_t type) {
    return type == GLTF_UINT8 || type == GLTF_UINT16 || type == GLTF_UINT32;
}

static uint32_t unsigned_at(const uint8_t *at, uint32_t type) {
    return type == GLTF_UINT8 ? *at : type == GLTF_UINT16 ? surf_le16(at) : surf_le32(at);
}

/* Where the elements of `item`, which names a view and an offset, begin. */
static const uint8_t *find_elements(gltf_item item, uint32_t count, size_t size, size_t stride) {
    gltf_needed_whole(item, "bufferView");
    surf_bytes bytes = gltf_view_bytes(gltf_link(item, "bufferView", "bufferViews"));
    uint64_t offset = gltf_whole(item, "byteOffset", 0);
    if (count && offset + (uint64_t)stride * (count - 1) + size > bytes.size)
        gltf_fail(item, "its %u elements run past the end of their view", count);
    return item.file->status == SURF_OK && count ? bytes.data + offset : NULL;
}

static void check_sparse(gltf_item sparse, gltf_accessor *accessor, size_t element_size) {
    gltf_item indices = gltf_object(sparse, "indices");
    uint32_t count = gltf_needed_whole(sparse, "count");
    uint32_t type = gltf_needed_whole(indices, "componentType");
    if (!is_index_type(type)) gltf_fail(sparse, "its sparse indices are not unsigned");
    size_t size = component_size(type);
    accessor->sparse_indices = find_elements(indices, count, size, size);
    accessor->sparse_values =
        find_elements(gltf_object(sparse, "values"), count, element_size, element_size);
    for (uint32_t i = 0, least = 0; i < count && sparse.file->status == SURF_OK; i++) {
        uint32_t index = unsigned_at(accessor->sparse_indices + i * size, type);
        if (index < least || index >= accessor->count)
            gltf_fail(sparse, "sparse index %u does not rise, or is past the count", i);
        least = index + 1;
    }
    accessor->sparse_count = count;
    accessor->sparse_component = type;
}

static void check_accessor(gltf_item item, gltf_accessor *accessor) {
    static const char *const types[] = {"SCALAR", "VEC2", "VEC3", "VEC4"};
    const char *type = gltf_text(item, "type", "");
    for (uint32_t i = 0; i < SURF_COUNT(types); i++)
        if (strcmp(type, types[i]) == 0) accessor->width = i + 1;
    if (strcmp(type, "MAT4") == 0) accessor->width = 16;
    accessor->checked = true;
    accessor->count = gltf_needed_whole(item, "count");
    accessor->component = gltf_needed_whole(item, "componentType");
    accessor->normalized = gltf_flag(item, "normalized");
    size_t size = accessor->width * component_size(accessor->component);
    if (!size) gltf_fail(item, "its `type` or `componentType` is not one for vertices");
    gltf_item view = gltf_link(item, "bufferView", "bufferViews");
    accessor->stride = gltf_whole(view, "byteStride", 0);
    if (!accessor->stride) accessor->stride = size;
    if (accessor->stride < size || accessor->stride > 252)
        gltf_fail(view, "`byteStride` is not from the element's size to 252");
    if (view.json) accessor->data = find_elements(item, accessor->count, size, accessor->stride);
    gltf_item sparse = gltf_object(item, "sparse");
    if (sparse.json) check_sparse(sparse, accessor, size);
}

const gltf_accessor *gltf_accessor_of(gltf_item item) {
    if (!item.json) return NULL;
    gltf_accessor *accessor = &item.file->accessors[item.index];
    if (!accessor->checked) check_accessor(item, accessor);
    return item.file->status == SURF_OK ? accessor : NULL;
}

const gltf_accessor *gltf_accessor_at(gltf_item from, const char *key, uint32_t least,
                                      uint32_t most) {
    gltf_item item = gltf_link(from, key, "accessors");
    const gltf_accessor *accessor = gltf_accessor_of(item);
    if (accessor && (accessor->width < least || accessor->width > most))
        gltf_fail(item, "its `type` is the wrong one for %s", key);
    return from.file->status == SURF_OK ? accessor : NULL;
}

size_t gltf_element_size(const gltf_accessor *accessor) {
    return accessor->width * component_size(accessor->component);
}

const uint8_t *gltf_element(const gltf_accessor *accessor, uint32_t element) {
    size_t index_size = component_size(accessor->sparse_component);
    for (uint32_t low = 0, high = accessor->sparse_count; low < high;) {
        uint32_t middle = low + (high - low) / 2;
        uint32_t index =
            unsigned_at(accessor->sparse_indices + middle * index_size, accessor->sparse_component);
        if (index == element)
            return accessor->sparse_values +
                   middle * component_size(accessor->component) * accessor->width;
        if (index < element)
            low = middle + 1;
        else
            high = middle;
    }
    return accessor->data ? accessor->data + element * accessor->stride : NULL;
}

static float component_at(const uint8_t *at, uint32_t type, bool normalized) {
    if (type == GLTF_FLOAT32) return surf_le_float(at);
    bool is_signed = type == GLTF_INT8 || type == GLTF_INT16;
    double value = unsigned_at(at, type + is_signed);
    double range = (double)((uint64_t)1 << 8 * component_size(type));
    if (is_signed && value >= range / 2) value -= range;
    if (normalized) value = SURF_MAX(value / ((is_signed ? range / 2 : range) - 1), -1);
    return (float)value;
}

void gltf_read_floats(const gltf_accessor *accessor, uint32_t element, float *values) {
    const uint8_t *at = gltf_element(accessor, element);
    size_t size = component_size(accessor->component);
    for (uint32_t k = 0; k < accessor->width; k++)
        values[k] = at ? component_at(at + k * size, accessor->component, accessor->normalized) : 0;
}

bool gltf_holds_indices(const gltf_accessor *accessor) {
    return is_index_type(accessor->component);
}

uint32_t gltf_read_index(const gltf_accessor *accessor, uint32_t element) {
    const uint8_t *at = gltf_element(accessor, element);
    return at ? unsigned_at(at, accessor->component) : 0;
}
