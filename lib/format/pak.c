#include "format/pak.h"

#include "base/text.h"

#define ENTRY_SIZE 64
#define NAME_SIZE 56

surf_status surf_pak_open(surf_bytes file, surf_pak *out, surf_error *err) {
    if (!surf_bytes_begin(file, "PACK", 4) || file.size < 12)
        return surf_fail(err, SURF_E_FORMAT,
                         "this is not a Quake PAK; unpack it with its own tool");
    uint32_t offset = surf_le32(file.data + 4), size = surf_le32(file.data + 8);
    if (size % ENTRY_SIZE || !surf_span_fits(offset, size, 1, file.size))
        return surf_fail(err, SURF_E_FORMAT,
                         "the PAK's table does not fit its %zu bytes; copy the file again",
                         file.size);
    *out = (surf_pak){file, file.data + offset, size / ENTRY_SIZE};
    for (size_t i = 0; i < out->count; i++) {
        const uint8_t *entry = out->table + i * ENTRY_SIZE;
        if (!surf_span_fits(surf_le32(entry + NAME_SIZE), surf_le32(entry + NAME_SIZE + 4), 1,
                            file.size))
            return surf_fail(err, SURF_E_FORMAT,
                             "the entry %.56s runs past byte %zu; copy the file again",
                             (const char *)entry, file.size);
    }
    return SURF_OK;
}

surf_pak_entry surf_pak_at(const surf_pak *pak, size_t index) {
    const uint8_t *at = pak->table + index * ENTRY_SIZE;
    surf_pak_entry entry = {
        .bytes = {pak->file.data + surf_le32(at + NAME_SIZE), surf_le32(at + NAME_SIZE + 4)}};
    for (size_t i = 0; i < NAME_SIZE && at[i]; i++)
        entry.name[i] = (char)(at[i] == '\\' ? '/' : at[i]);
    return entry;
}

surf_bytes surf_pak_find(const surf_pak *pak, const char *name) {
    for (size_t i = 0; i < pak->count; i++) {
        surf_pak_entry entry = surf_pak_at(pak, i);
        if (surf_same_word(entry.name, name)) return entry.bytes;
    }
    return (surf_bytes){0};
}
