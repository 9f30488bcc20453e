#include "codec/gltf/glb_document.h"

surf_buffer *glb_add(glb_document *doc, glb_list list, uint32_t *number) {
    if (number) *number = doc->counts[list];
    if (doc->counts[list]++) surf_put_u8(&doc->lists[list], ',');
    return &doc->lists[list];
}

uint32_t glb_share(glb_document *doc, glb_list list, const char *text) {
    void **slot = text ? surf_table_slot(&doc->numbers, text) : NULL;
    if (slot && *slot) return *(uint32_t *)*slot;
    uint32_t *number = SURF_NEW(&doc->arena, uint32_t, 1);
    if (!slot || !number) {
        doc->arena.failed = true;
        return 0;
    }
    surf_put_text(glb_add(doc, list, number), text);
    *slot = number;
    return *number;
}

/* The bytes of the well-formed UTF-8 sequence beyond ASCII that starts here, or 0. */
static size_t sequence_size(const uint8_t *at) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    if (*at < 0xc0 || *at > 0xf4) return 0;
    size_t size = *at >= 0xf0 ? 4 : *at >= 0xe0 ? 3 : 2;
    uint32_t code = *at & 0x7fU >> size;
    for (size_t i = 1; i < size; i++) {
        if ((at[i] & 0xc0) != 0x80) return 0;
        code = code << 6 | (at[i] & 0x3fU);
    }
    return code >= least[size] && code <= 0x10ffff && code >> 11 != 0xd800 >> 11 ? size : 0;
}

void glb_put_string(surf_buffer *out, const char *text) {
    surf_put_u8(out, '"');
    for (const uint8_t *at = (const uint8_t *)text; *at;) {
        size_t size = *at >= ' ' && *at < 127 && *at != '"' && *at != '\\' ? 1 : sequence_size(at);
        if (size)
            surf_put(out, at, size);
        else
            surf_put_format(out, "\\u%04x", *at);
        at += size ? size : 1;
    }
    surf_put_u8(out, '"');
}

void glb_put_name(surf_buffer *out, const char *name) {
    surf_put_text(out, "\"name\":");
    glb_put_string(out, name);
}

void glb_put_uri(surf_buffer *out, const char *path) {
    surf_put_text(out, "");
    for (const char *at = path; *at; at++) {
        bool plain = (*at >= 'a' && *at <= 'z') || (*at >= 'A' && *at <= 'Z') ||
                     (*at >= '0' && *at <= '9') || strchr("-._~/", *at);
        surf_put_format(out, plain ? "%c" : "%%%02X", (uint8_t)*at);
    }
}

surf_status glb_put_head(surf_buffer *json, size_t binary_size, surf_buffer *out, surf_error *err) {
    surf_put(json, "   ", -json->size & 3);
    if (json->failed) return surf_out_of_memory(err);
    uint64_t total = 12 + 8 + (uint64_t)json->size + (binary_size ? 8 : 0) + binary_size;
    if (total > UINT32_MAX)
        return surf_fail(err, SURF_E_LIMIT, "the model is past the limit of 4 GiB for a .glb");
    surf_put_text(out, "glTF");
    surf_put_u32(out, 2);
    surf_put_u32(out, (uint32_t)total);
    surf_put_u32(out, (uint32_t)json->size);
    surf_put_text(out, "JSON");
    surf_put(out, json->data, json->size);
    if (binary_size) surf_put_u32(out, (uint32_t)binary_size);
    if (binary_size) surf_put(out, "BIN", 4);
    return out->failed ? surf_out_of_memory(err) : SURF_OK;
}

void glb_put_floats(surf_buffer *out, const char *key, const float *values, size_t count) {
    surf_put_format(out, ",\"%s\":%s", key, count > 1 ? "[" : "");
    for (size_t i = 0; i < count; i++) surf_put_format(out, "%s%.9g", i ? "," : "", values[i]);
    if (count > 1) surf_put_u8(out, ']');
}
