#include "format/bsp_write.h"

#define STYLES_IN_RECORD 4
#define NO_STYLE 255
#define BSPX_ENTRY_SIZE (SURF_BSPX_NAME_SIZE + 8)

static const char *const stale_lumps[] = {"LIGHTING_E5BGR9", "LIGHTINGDIR",      "LMSHIFT",
                                          "LMOFFSET",        "LMSTYLE",          "LMSTYLE16",
                                          "DECOUPLED_LM",    "LIGHTGRID_OCTREE", "LIGHTGRIDS"};

static bool is_stale(const surf_bspx_lump *lump) {
    for (size_t i = 0; i < SURF_COUNT(stale_lumps); i++)
        if (strcmp(lump->name, stale_lumps[i]) == 0) return true;
    return false;
}

static void align(surf_buffer *out) {
    while (out->size % 4 && !out->failed) surf_put_u8(out, 0);
}

/* Ends the lump that began at `start`, and writes its offset and length at `entry`. */
static void end_lump(surf_buffer *out, size_t entry, size_t start) {
    const size_t span[2] = {start, out->size - start};
    for (size_t i = 0; i < 8 && !out->failed; i++)
        out->data[entry + i] = (uint8_t)(span[i / 4] >> 8 * (i % 4));
    align(out);
}

static void put_entities(surf_buffer *out, const surf_entities *entities) {
    for (size_t i = 0; i < entities->count; i++) {
        const surf_entity *entity = &entities->items[i];
        surf_put_text(out, "{\n");
        for (size_t k = 0; k < entity->pair_count; k++)
            surf_put_format(out, "\"%s\" \"%s\"\n", entity->pairs[k].key, entity->pairs[k].value);
        surf_put_text(out, "}\n");
    }
    surf_put_u8(out, 0);
}

static void put_faces(surf_buffer *out, const surf_bsp_relit *relit) {
    size_t size = surf_bsp_face_size(relit->file->format);
    for (size_t i = 0; i < relit->level->face_count; i++) {
        const surf_face_light *light = &relit->level->faces[i].light;
        surf_put(out, relit->file->lumps[SURF_LUMP_FACES].data + i * size, size - 8);
        for (uint32_t k = 0; k < STYLES_IN_RECORD; k++)
            surf_put_u8(out, k < light->style_count ? (uint8_t)light->styles[k] : NO_STYLE);
        surf_put_u32(out, (uint32_t)light->offset);
    }
}

static void put_lump(surf_buffer *out, const surf_bsp_relit *relit, size_t lump) {
    size_t start = out->size;
    if (lump == SURF_LUMP_FACES)
        put_faces(out, relit);
    else if (lump == SURF_LUMP_LIGHT)
        surf_put(out, relit->grey, relit->level->light.count);
    else if (lump == SURF_LUMP_ENTITIES && relit->new_entities)
        put_entities(out, &relit->level->entities);
    else
        surf_put(out, relit->file->lumps[lump].data, relit->file->lumps[lump].size);
    end_lump(out, 4 + 8 * lump, start);
}

static void put_bspx(surf_buffer *out, const surf_bsp_relit *relit) {
    const surf_bsp_file *file = relit->file;
    uint32_t kept = 0;
    for (size_t i = 0; i < file->bspx_count; i++) {
        surf_bspx_lump lump = surf_bspx_at(file, i);
        kept += !is_stale(&lump);
    }
    if (kept == 0) return;
    surf_put_text(out, "BSPX");
    surf_put_u32(out, kept);
    size_t entry = out->size;
    if (!surf_buffer_extend(out, (size_t)kept * BSPX_ENTRY_SIZE)) return;
    for (size_t i = 0; i < file->bspx_count && !out->failed; i++) {
        surf_bspx_lump lump = surf_bspx_at(file, i);
        if (is_stale(&lump)) continue;
        if (strcmp(lump.name, "RGBLIGHTING") == 0)
            lump.bytes = (surf_bytes){relit->level->light.samples, 3 * relit->level->light.count};
        memcpy(out->data + entry, file->bspx_table + i * BSPX_ENTRY_SIZE, SURF_BSPX_NAME_SIZE);
        size_t start = out->size;
        surf_put(out, lump.bytes.data, lump.bytes.size);
        end_lump(out, entry + SURF_BSPX_NAME_SIZE, start);
        entry += BSPX_ENTRY_SIZE;
    }
}

static void warn_of_dropped_lumps(surf_context *ctx, const surf_bsp_file *file) {
    char names[256];
    size_t length = 0;
    for (size_t i = 0; i < SURF_COUNT(stale_lumps); i++) {
        if (!surf_bspx_find(file, stale_lumps[i]).data) continue;
        names[length++] = ' ';
        memcpy(names + length, stale_lumps[i], strlen(stale_lumps[i]) + 1);
        length += strlen(stale_lumps[i]);
    }
    if (length) surf_warn(ctx, "BSPX lumps that belong to the old light are dropped:%s", names);
}

/* Lumps may overlap in the file, and each is written out on its own. */
static surf_status check_size(const surf_bsp_relit *relit, surf_error *err) {
    const surf_bsp_file *file = relit->file;
    uint64_t kept = 0, light = relit->level->light.count;
    for (size_t i = 0; i < SURF_LUMP_COUNT; i++) kept += file->lumps[i].size;
    for (size_t i = 0; i < file->bspx_count; i++) {
        surf_bspx_lump lump = surf_bspx_at(file, i);
        kept += strcmp(lump.name, "RGBLIGHTING") == 0 ? 3 * light : lump.bytes.size;
    }
    if (kept > 2 * (uint64_t)file->bytes.size + 3 * light)
        return surf_fail(err, SURF_E_FORMAT, "the map's lumps overlap; compile it again");
    if (kept + light > INT32_MAX / 2)
        return surf_fail(err, SURF_E_LIMIT,
                         "the relit map would be larger than the limit of 1 GiB");
    return SURF_OK;
}

surf_status surf_bsp_write(surf_context *ctx, const surf_bsp_relit *relit, surf_buffer *out,
                           surf_error *err) {
    SURF_TRY(check_size(relit, err));
    surf_put(out, relit->file->bytes.data, SURF_BSP_HEADER_SIZE);
    for (size_t lump = 0; lump < SURF_LUMP_COUNT; lump++) put_lump(out, relit, lump);
    put_bspx(out, relit);
    if (out->failed) return surf_out_of_memory(err);
    warn_of_dropped_lumps(ctx, relit->file);
    return SURF_OK;
}

surf_status surf_lit_write(const surf_level *level, const uint8_t *triples, surf_buffer *out,
                           surf_error *err) {
    surf_put_text(out, "QLIT");
    surf_put_u32(out, 1);
    surf_put(out, triples, 3 * level->light.count);
    return out->failed ? surf_out_of_memory(err) : SURF_OK;
}
