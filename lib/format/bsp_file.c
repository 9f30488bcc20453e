/* A map's header and BSPX directory. */
#include "format/bsp_parts.h"

#define BSPX_ENTRY_SIZE 32

static const char *const lump_names[SURF_LUMP_COUNT] = {
    "entities", "planes",    "textures", "vertices", "visibility", "nodes",     "texinfo", "faces",
    "light",    "clipnodes", "leaves",   "marks",    "edges",      "surfedges", "models"};

surf_status surf_bsp_advise(surf_status status, surf_error *err) {
    if (status != SURF_E_FORMAT || !err) return status;
    surf_error found = *err;
    return surf_fail(err, SURF_E_FORMAT, "%s; the map is damaged, so copy or compile it again",
                     found.message);
}

surf_status surf_bsp_count(const surf_bsp_file *file, surf_bsp_lump lump, size_t record_size,
                           size_t *count, surf_error *err) {
    size_t size = file->lumps[lump].size;
    *count = size / record_size;
    if (size % record_size == 0) return SURF_OK;
    return surf_bsp_damaged(err, "the %s lump has %zu bytes, which is no multiple of %zu",
                            lump_names[lump], size, record_size);
}

bool surf_bsp_floats(const uint8_t *at, float *out, size_t count) {
    for (size_t i = 0; i < count; i++) {
        out[i] = surf_le_float(at + 4 * i);
        if (!(fabsf(out[i]) < INFINITY)) return false;
    }
    return true;
}

static surf_status identify(surf_bytes bytes, surf_level_format *format, surf_error *err) {
    static const char versions[][5] = {"\x1d\0\0\0", "\x1e\0\0\0", "BSP2", "2PSB"};
    static const struct {
        const char *magic, *game;
    } others[] = {{"IBSP", "Quake II or Quake III"},
                  {"QBSP", "Quake II"},
                  {"VBSP", "the Source engine"},
                  {"RBSP", "a Quake III engine"},
                  {"FBSP", "a Quake III engine"}};
    for (size_t i = 0; i < SURF_COUNT(versions); i++) {
        *format = (surf_level_format)i;
        if (surf_bytes_begin(bytes, versions[i], 4)) return SURF_OK;
    }
    const char *cure = "give a compiled Quake or Half-Life map (BSP29, BSP2, 2PSB or BSP30)";
    for (size_t i = 0; i < SURF_COUNT(others); i++)
        if (surf_bytes_begin(bytes, others[i].magic, 4))
            return surf_fail(err, SURF_E_FORMAT, "this is a map for %s (%s); %s", others[i].game,
                             others[i].magic, cure);
    if (surf_bytes_begin(bytes, "PACK", 4))
        return surf_fail(err, SURF_E_FORMAT,
                         "this is a PAK; name a map inside it, as in pak0.pak/maps/start.bsp");
    return surf_fail(err, SURF_E_FORMAT, "%s; %s",
                     bytes.size ? "this is not a map that can be read" : "the file is empty", cure);
}

static surf_status find_bspx(surf_bsp_file *file, size_t lumps_end, surf_error *err) {
    surf_bytes bytes = file->bytes;
    size_t at = (lumps_end + 3) & ~(size_t)3;
    if (!surf_span_fits(at, 8, 1, bytes.size) || memcmp(bytes.data + at, "BSPX", 4) != 0)
        return SURF_OK;
    file->bspx_count = surf_le32(bytes.data + at + 4);
    file->bspx_table = bytes.data + at + 8;
    if (!surf_span_fits(at + 8, file->bspx_count, BSPX_ENTRY_SIZE, bytes.size))
        return surf_bsp_damaged(err, "the BSPX directory runs past byte %zu", bytes.size);
    for (size_t i = 0; i < file->bspx_count; i++) {
        const uint8_t *span = file->bspx_table + i * BSPX_ENTRY_SIZE + SURF_BSPX_NAME_SIZE;
        if (!surf_span_fits(surf_le32(span), surf_le32(span + 4), 1, bytes.size))
            return surf_bsp_damaged(err, "BSPX lump %zu runs past byte %zu", i, bytes.size);
    }
    return SURF_OK;
}

static surf_status cut_lumps(surf_bsp_file *file, surf_error *err) {
    surf_bytes bytes = file->bytes;
    if (bytes.size < SURF_BSP_HEADER_SIZE)
        return surf_bsp_damaged(err, "the header runs past byte %zu", bytes.size);
    size_t end = SURF_BSP_HEADER_SIZE;
    for (size_t i = 0; i < SURF_LUMP_COUNT; i++) {
        size_t offset = surf_le32(bytes.data + 4 + 8 * i), size = surf_le32(bytes.data + 8 + 8 * i);
        if (!surf_span_fits(offset, size, 1, bytes.size))
            return surf_bsp_damaged(err, "the %s lump runs past byte %zu", lump_names[i],
                                    bytes.size);
        file->lumps[i] = (surf_bytes){bytes.data + offset, size};
        end = SURF_MAX(end, offset + size);
    }
    return find_bspx(file, end, err);
}

surf_status surf_bsp_open(surf_bytes bytes, surf_bsp_file *out, surf_error *err) {
    *out = (surf_bsp_file){.bytes = bytes};
    SURF_TRY(identify(bytes, &out->format, err));
    return surf_bsp_advise(cut_lumps(out, err), err);
}

surf_bspx_lump surf_bspx_at(const surf_bsp_file *file, size_t index) {
    const uint8_t *entry = file->bspx_table + index * BSPX_ENTRY_SIZE;
    const uint8_t *span = entry + SURF_BSPX_NAME_SIZE;
    surf_bspx_lump lump = {.bytes = {file->bytes.data + surf_le32(span), surf_le32(span + 4)}};
    for (size_t i = 0; i < SURF_BSPX_NAME_SIZE && entry[i]; i++) lump.name[i] = (char)entry[i];
    return lump;
}

surf_bytes surf_bspx_find(const surf_bsp_file *file, const char *name) {
    for (size_t i = 0; i < file->bspx_count; i++) {
        surf_bspx_lump lump = surf_bspx_at(file, i);
        if (strcmp(lump.name, name) == 0) return lump.bytes;
    }
    return (surf_bytes){0};
}
