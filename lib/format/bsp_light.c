/* A map's light: the plain lump, the BSPX lumps that replace or index it, and .lit files. */
#include "format/bsp_parts.h"

enum { DECOUPLED_SIZE = 40, LIT_HEADER_SIZE = 8, LIT_BYTES = 1, LIT_HDR = 0x10001 };

/* A BSPX lump that holds a record for each face; `data` is NULL if there is none. */
typedef struct face_table {
    const uint8_t *data;
    size_t record_size;
} face_table;

typedef struct face_tables {
    face_table shifts, offsets, styles, wide_styles, decoupled;
} face_tables;

static void choose_light(const surf_bsp_file *file, bool grey, surf_level_light *light) {
    static const struct {
        const char *name;
        surf_light_encoding encoding;
    } colored[] = {{"RGBLIGHTING", SURF_LIGHT_RGB}, {"LIGHTING_E5BGR9", SURF_LIGHT_RGB9E5}};
    surf_bytes own = file->lumps[SURF_LUMP_LIGHT];
    bool rgb = file->format == SURF_BSP30;
    light->samples = own.data;
    light->encoding = rgb ? SURF_LIGHT_RGB : SURF_LIGHT_GREY;
    light->count = own.size / light->encoding;
    light->source = !light->count ? "none" : rgb ? "RGB lump" : "grey lump";
    if (light->count && (grey || rgb)) return;
    for (size_t i = 0; i < SURF_COUNT(colored); i++) {
        surf_bytes lump = surf_bspx_find(file, colored[i].name);
        size_t count = lump.size / colored[i].encoding;
        if (lump.size == 0) continue;
        if (lump.size % colored[i].encoding == 0 && (own.size == 0 || count == own.size)) {
            *light = (surf_level_light){.samples = lump.data,
                                        .count = count,
                                        .encoding = colored[i].encoding,
                                        .source = colored[i].name};
            return;
        }
        light->stale_lump = colored[i].name;
    }
}

/* A record is one item, or with `several` any whole number of them. */
static surf_status find_table(const surf_bsp_file *file, size_t face_count, const char *name,
                              size_t item_size, bool several, face_table *out, surf_error *err) {
    surf_bytes lump = surf_bspx_find(file, name);
    if (lump.size == 0 || face_count == 0) return SURF_OK;
    *out = (face_table){lump.data, lump.size / face_count};
    if (lump.size % (face_count * item_size) == 0 && (several || out->record_size == item_size))
        return SURF_OK;
    return surf_bsp_damaged(err, "the %s lump has %zu bytes, which does not suit %zu faces", name,
                            lump.size, face_count);
}

static surf_status find_tables(const surf_bsp_file *file, size_t faces, face_tables *out,
                               surf_error *err) {
    SURF_TRY(find_table(file, faces, "LMSHIFT", 1, false, &out->shifts, err));
    SURF_TRY(find_table(file, faces, "LMOFFSET", 4, false, &out->offsets, err));
    SURF_TRY(find_table(file, faces, "LMSTYLE", 1, true, &out->styles, err));
    SURF_TRY(find_table(file, faces, "LMSTYLE16", 2, true, &out->wide_styles, err));
    return find_table(file, faces, "DECOUPLED_LM", DECOUPLED_SIZE, false, &out->decoupled, err);
}

static const uint8_t *record_of(face_table table, size_t face) {
    return table.data + face * table.record_size;
}

static surf_status read_styles(const face_tables *tables, size_t index, const uint8_t *own,
                               surf_face_light *light, surf_error *err) {
    bool wide = tables->wide_styles.data != NULL;
    face_table table = wide ? tables->wide_styles : tables->styles;
    if (!table.data) table = (face_table){own, 0};
    const uint8_t *record = record_of(table, index);
    size_t count = table.record_size ? table.record_size >> wide : 4;
    for (size_t i = 0; i < count; i++) {
        uint16_t style = wide ? surf_le16(record + 2 * i) : record[i];
        if (style == (wide ? UINT16_MAX : UINT8_MAX)) break;
        if (i == SURF_FACE_STYLES)
            return surf_fail(err, SURF_E_LIMIT,
                             "face %zu has more light styles than the limit of %d; light the map "
                             "with fewer",
                             index, SURF_FACE_STYLES);
        light->styles[light->style_count++] = style;
    }
    return SURF_OK;
}

static surf_status read_face_light(const surf_bsp_file *file, const face_tables *tables,
                                   surf_level *level, size_t index, surf_error *err) {
    surf_level_face *face = &level->faces[index];
    surf_face_light *light = &face->light;
    const uint8_t *own =
        file->lumps[SURF_LUMP_FACES].data + (index + 1) * surf_bsp_face_size(file->format) - 8;
    uint32_t shift = tables->shifts.data ? *record_of(tables->shifts, index) : SURF_LUXEL_SHIFT;
    if (shift > SURF_MAX_LUXEL_SHIFT)
        return surf_bsp_damaged(err, "LMSHIFT gives face %zu luxels of over %d texels", index,
                                1 << SURF_MAX_LUXEL_SHIFT);
    if (!surf_level_measure_face(level, face, shift))
        return surf_bsp_damaged(err, "the texture position of face %zu is out of range", index);
    SURF_TRY(read_styles(tables, index, own, light, err));
    const uint8_t *offset = tables->offsets.data ? record_of(tables->offsets, index) : own + 4;
    if (tables->decoupled.data) {
        const uint8_t *record = record_of(tables->decoupled, index);
        offset = record + 4;
        if (surf_le16(record) == 0 || surf_le16(record + 2) == 0) {
            light->offset = -1;
            return SURF_OK;
        }
        light->decoupled = true;
        for (size_t axis = 0; axis < 2; axis++) {
            light->size[axis] = surf_le16(record + 2 * axis);
            if (!surf_bsp_floats(record + 8 + 16 * axis, light->axes[axis], 4))
                return surf_bsp_damaged(err, "the light axes of face %zu are not finite", index);
        }
    }
    int32_t bytes = (int32_t)surf_le32(offset);
    light->offset = bytes < 0 ? -1 : bytes / (file->format == SURF_BSP30 ? 3 : 1);
    return SURF_OK;
}

static void drop_missing_styles(surf_level_light *whole, surf_face_light *light) {
    if (whole->count == 0) light->offset = -1;
    uint64_t blocks = 0;
    if (light->offset >= 0 && (uint64_t)light->offset < whole->count)
        blocks = (whole->count - (uint64_t)light->offset) / light->size[0] / light->size[1];
    if (blocks >= light->style_count) return;
    light->style_count = (uint32_t)blocks;
    whole->cut_faces += light->offset >= 0;
}

surf_status surf_bsp_read_light(const surf_bsp_file *file, bool grey, surf_level *level,
                                surf_error *err) {
    choose_light(file, grey, &level->light);
    face_tables tables = {0};
    SURF_TRY(find_tables(file, level->face_count, &tables, err));
    for (size_t i = 0; i < level->face_count; i++) {
        SURF_TRY(read_face_light(file, &tables, level, i, err));
        drop_missing_styles(&level->light, &level->faces[i].light);
    }
    return SURF_OK;
}

surf_status surf_lit_apply(surf_level *level, surf_bytes lit, surf_error *err) {
    const char *cure = "light the map again, or set `lit` to `none` to do without it";
    if (level->format == SURF_BSP30)
        return surf_fail(err, SURF_E_FORMAT,
                         "a Half-Life map holds its own coloured light; leave out `lit`");
    if (lit.size < LIT_HEADER_SIZE || !surf_bytes_begin(lit, "QLIT", 4))
        return surf_fail(err, SURF_E_FORMAT, "this is not a .lit file; %s", cure);
    uint32_t version = surf_le32(lit.data + 4);
    if (version != LIT_BYTES && version != LIT_HDR)
        return surf_fail(err, SURF_E_FORMAT, "a .lit of version %u cannot be read; %s", version,
                         cure);
    surf_light_encoding encoding = version == LIT_HDR ? SURF_LIGHT_RGB9E5 : SURF_LIGHT_RGB;
    size_t needed = LIT_HEADER_SIZE + level->light.count * encoding;
    if (lit.size != needed)
        return surf_fail(err, SURF_E_FORMAT,
                         "this .lit has %zu bytes but the map needs %zu, so it is stale or "
                         "another map's; %s",
                         lit.size, needed, cure);
    level->light.samples = lit.data + LIT_HEADER_SIZE;
    level->light.encoding = encoding;
    level->light.source = ".lit";
    level->light.stale_lump = NULL;
    return SURF_OK;
}
