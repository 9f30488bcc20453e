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

void glb_put_name(surf_buffer *out, const char *name) {
    surf_put_text(out, "\"name\":\"");
    for (const uint8_t *at = (const uint8_t *)name; *at;) {
        size_t size = *at >= ' ' && *at < 127 && *at != '"' && *at != '\\' ? 1 : sequence_size(at);
        if (size)
            surf_put(out, at, size);
        else
            surf_put_format(out, "\\u%04x", *at);
        at += size ? size : 1;
    }
    surf_put_u8(out, '"');
}

void glb_put_floats(surf_buffer *out, const char *key, const float *values, size_t count) {
    surf_put_format(out, ",\"%s\":%s", key, count > 1 ? "[" : "");
    for (size_t i = 0; i < count; i++) surf_put_format(out, "%s%.9g", i ? "," : "", values[i]);
    if (count > 1) surf_put_u8(out, ']');
}
