/* A map's faces, and what they refer to. */
#include "format/bsp_parts.h"

#include <stdlib.h>

enum { VERTEX_SIZE = 12, PLANE_SIZE = 20, TEXINFO_SIZE = 40, TEXINFO_SPECIAL = 1 };

/* The vertex that each surfedge starts at. */
typedef struct corner_list {
    uint32_t *vertices;
    size_t count;
} corner_list;

static surf_status read_vertices(const surf_bsp_file *file, surf_level *level, surf_error *err) {
    SURF_TRY(surf_bsp_count(file, SURF_LUMP_VERTICES, VERTEX_SIZE, &level->vertex_count, err));
    level->vertices = SURF_NEW(&level->arena, surf_vec3, level->vertex_count);
    if (!level->vertices) return surf_out_of_memory(err);
    for (size_t i = 0; i < level->vertex_count; i++) {
        float xyz[3];
        if (!surf_bsp_floats(file->lumps[SURF_LUMP_VERTICES].data + i * VERTEX_SIZE, xyz, 3))
            return surf_bsp_damaged(err, "vertex %zu is not a finite point", i);
        level->vertices[i] = surf_vec3_from(xyz);
    }
    return SURF_OK;
}

static surf_status read_planes(const surf_bsp_file *file, surf_level *level, surf_error *err) {
    SURF_TRY(surf_bsp_count(file, SURF_LUMP_PLANES, PLANE_SIZE, &level->plane_count, err));
    level->planes = SURF_NEW(&level->arena, surf_plane, level->plane_count);
    if (!level->planes) return surf_out_of_memory(err);
    for (size_t i = 0; i < level->plane_count; i++) {
        float numbers[4];
        if (!surf_bsp_floats(file->lumps[SURF_LUMP_PLANES].data + i * PLANE_SIZE, numbers, 4))
            return surf_bsp_damaged(err, "plane %zu is not finite", i);
        level->planes[i] = (surf_plane){surf_vec3_from(numbers), numbers[3]};
    }
    return SURF_OK;
}

static surf_status read_texinfos(const surf_bsp_file *file, surf_level *level, surf_error *err) {
    SURF_TRY(surf_bsp_count(file, SURF_LUMP_TEXINFO, TEXINFO_SIZE, &level->texinfo_count, err));
    level->texinfos = SURF_NEW(&level->arena, surf_texinfo, level->texinfo_count);
    if (!level->texinfos) return surf_out_of_memory(err);
    uint32_t nameless = (uint32_t)level->texture_count;
    for (size_t i = 0; i < level->texinfo_count; i++) {
        const uint8_t *record = file->lumps[SURF_LUMP_TEXINFO].data + i * TEXINFO_SIZE;
        surf_texinfo *info = &level->texinfos[i];
        if (!surf_bsp_floats(record, info->axes[0], 4) ||
            !surf_bsp_floats(record + 16, info->axes[1], 4))
            return surf_bsp_damaged(err, "the axes of texinfo %zu are not finite", i);
        info->texture = SURF_MIN(surf_le32(record + 32), nameless);
        if (info->texture == nameless) level->texture_count = (size_t)nameless + 1;
        info->special = (surf_le32(record + 36) & TEXINFO_SPECIAL) != 0;
    }
    return SURF_OK;
}

static uint32_t take_index(surf_cursor *cursor, bool wide) {
    return wide ? surf_take_u32(cursor) : surf_take_u16(cursor);
}

static surf_status read_corners(const surf_bsp_file *file, surf_level *level, corner_list *out,
                                surf_error *err) {
    bool wide = surf_bsp_is_wide(file->format);
    size_t index_size = wide ? 4 : 2, edge_count;
    SURF_TRY(surf_bsp_count(file, SURF_LUMP_EDGES, 2 * index_size, &edge_count, err));
    SURF_TRY(surf_bsp_count(file, SURF_LUMP_SURFEDGES, 4, &out->count, err));
    out->vertices = SURF_NEW(&level->arena, uint32_t, out->count);
    if (!out->vertices) return surf_out_of_memory(err);
    for (size_t i = 0; i < out->count; i++) {
        uint32_t stored = surf_le32(file->lumps[SURF_LUMP_SURFEDGES].data + 4 * i);
        size_t reversed = stored >> 31, edge = reversed ? 0U - stored : stored;
        if (edge >= edge_count)
            return surf_bsp_damaged(err, "surfedge %zu names edge %zu of %zu", i, edge, edge_count);
        surf_cursor end = {file->lumps[SURF_LUMP_EDGES], (2 * edge + reversed) * index_size, false};
        out->vertices[i] = take_index(&end, wide);
        if (out->vertices[i] >= level->vertex_count)
            return surf_bsp_damaged(err, "edge %zu names vertex %u of %zu", edge, out->vertices[i],
                                    level->vertex_count);
    }
    return SURF_OK;
}

static surf_status read_faces(const surf_bsp_file *file, surf_level *level, surf_error *err) {
    corner_list corners;
    SURF_TRY(read_corners(file, level, &corners, err));
    size_t size = surf_bsp_face_size(file->format);
    SURF_TRY(surf_bsp_count(file, SURF_LUMP_FACES, size, &level->face_count, err));
    level->faces = SURF_NEW(&level->arena, surf_level_face, level->face_count);
    if (!level->faces) return surf_out_of_memory(err);
    bool wide = surf_bsp_is_wide(file->format);
    uint64_t corners_used = 0;
    for (size_t i = 0; i < level->face_count; i++) {
        surf_cursor record = {file->lumps[SURF_LUMP_FACES], i * size, false};
        surf_level_face *face = &level->faces[i];
        face->plane = take_index(&record, wide);
        face->back = take_index(&record, wide) != 0;
        uint32_t first = surf_take_u32(&record);
        face->corner_count = take_index(&record, wide);
        face->texinfo = take_index(&record, wide);
        face->model = UINT32_MAX;
        if (face->plane >= level->plane_count || face->texinfo >= level->texinfo_count)
            return surf_bsp_damaged(err, "face %zu names a plane or texinfo that is not there", i);
        if (!surf_span_fits(first, face->corner_count, 1, corners.count))
            return surf_bsp_damaged(err, "the corners of face %zu run past the surfedges", i);
        face->corners = corners.vertices + first;
        /* Otherwise a small file could hold billions of triangles. */
        corners_used += face->corner_count;
        if (corners_used > 4 * (uint64_t)corners.count)
            return surf_bsp_damaged(err, "the faces use the same surfedges over and over");
    }
    return SURF_OK;
}

static surf_status read_level(const surf_bsp_file *file, bool grey, surf_level *level,
                              surf_error *err) {
    level->format = file->format;
    SURF_TRY(
        surf_entities_parse(file->lumps[SURF_LUMP_ENTITIES], &level->arena, &level->entities, err));
    SURF_TRY(read_vertices(file, level, err));
    SURF_TRY(read_planes(file, level, err));
    SURF_TRY(surf_bsp_read_textures(file, level, err));
    SURF_TRY(read_texinfos(file, level, err));
    SURF_TRY(read_faces(file, level, err));
    SURF_TRY(surf_bsp_read_trees(file, level, err));
    return surf_bsp_read_light(file, grey, level, err);
}

surf_status surf_bsp_read(const surf_bsp_file *file, bool grey, surf_level **out, surf_error *err) {
    *out = NULL;
    surf_level *level = calloc(1, sizeof *level);
    if (!level) return surf_out_of_memory(err);
    surf_status status = surf_bsp_advise(read_level(file, grey, level, err), err);
    if (status == SURF_OK)
        *out = level;
    else
        surf_level_destroy(level);
    return status;
}
