/* From polygons to a node tree and the lumps of a BSP29 file. It has no visibility or clipping
 * hulls, which nothing here reads. */
#include "format/bsp.h"
#include "generate/chapel/chapel.h"

#include <stdlib.h>

enum { MAX_EXTENT = 240, NODE_SIZE = 24, WORLD_REACH = 1024 };

typedef struct compiler {
    surf_buffer lumps[SURF_LUMP_COUNT];
    polygon_list faces;
    SURF_ARRAY(surf_vec3) vertices;
} compiler;

/* The number of a record, which is added to its lump if it is new. Frees the record. */
static uint16_t share(surf_buffer *lump, surf_buffer record) {
    size_t at = 0;
    NEED(!record.failed && !lump->failed);
    while (at < lump->size && memcmp(lump->data + at, record.data, record.size) != 0)
        at += record.size;
    if (at == lump->size) surf_put(lump, record.data, record.size);
    size_t number = at / record.size;
    surf_buffer_free(&record);
    return (uint16_t)number;
}

static void put_point(surf_buffer *out, surf_vec3 point) {
    for (int axis = 0; axis < 3; axis++) surf_put_float(out, surf_axis(point, axis) + 0.0F);
}

static int main_axis(surf_vec3 normal) {
    float x = fabsf(normal.x), y = fabsf(normal.y), z = fabsf(normal.z);
    return z >= x && z >= y ? 2 : x >= y ? 0 : 1;
}

/* Stored planes point up their main axis. */
static bool is_reversed(surf_plane plane) {
    return surf_axis(plane.normal, main_axis(plane.normal)) < 0;
}

static uint16_t plane_number(compiler *map, surf_plane plane) {
    float sign = is_reversed(plane) ? -1.0F : 1.0F;
    int axis = main_axis(plane.normal);
    surf_buffer record = {0};
    put_point(&record, surf_scale(plane.normal, sign));
    surf_put_float(&record, plane.distance * sign + 0.0F);
    surf_put_u32(&record, (uint32_t)(fabsf(surf_axis(plane.normal, axis)) == 1 ? axis : 3 + axis));
    return share(&map->lumps[SURF_LUMP_PLANES], record);
}

static surf_vec3 texture_axis(const polygon *face, int which) {
    static const surf_vec3 axes[3][2] = {
        {{0, 1, 0}, {0, 0, -1}}, {{1, 0, 0}, {0, 0, -1}}, {{1, 0, 0}, {0, -1, 0}}};
    return axes[main_axis(face->plane.normal)][which];
}

static bool is_special(const polygon *face) {
    return face->texture == SKY || face->texture == WATER;
}

/* Adds a face in parts that are small enough for the game's lightmaps. */
static void add_face(compiler *map, const polygon *face) {
    for (int which = 0; which < 2 && !is_special(face); which++) {
        surf_vec3 axis = texture_axis(face, which);
        float low = INFINITY, high = -INFINITY;
        for (size_t i = 0; i < face->count; i++) {
            low = SURF_MIN(low, surf_dot(axis, face->corners[i]));
            high = SURF_MAX(high, surf_dot(axis, face->corners[i]));
        }
        if (high - low <= MAX_EXTENT) continue;
        polygon front, back;
        split_polygon(face, (surf_plane){axis, 16 * floorf((low + high) / 32)}, &front, &back);
        add_face(map, &front);
        add_face(map, &back);
        return;
    }
    NEED(SURF_PUSH(map->faces, *face));
}

static void put_bounds(surf_buffer *out) {
    for (int i = 0; i < 6; i++) surf_put_u16(out, (uint16_t)(i < 3 ? -WORLD_REACH : WORLD_REACH));
}

/* As a node's child. With no visibility, one leaf for each kind of contents will do. */
static uint16_t leaf_child(compiler *map, int32_t contents) {
    surf_buffer record = {0};
    surf_put_u32(&record, (uint32_t)contents);
    surf_put_u32(&record, UINT32_MAX);
    put_bounds(&record);
    surf_put_u64(&record, 0);
    return (uint16_t)(UINT16_MAX - share(&map->lumps[SURF_LUMP_LEAVES], record));
}

/* The plane that cuts the fewest polygons. */
static const polygon *choose_divider(polygon_list list) {
    const polygon *best = list.items;
    size_t fewest = SIZE_MAX;
    for (size_t i = 0; i < list.count && fewest; i++) {
        size_t cuts = 0;
        for (size_t k = 0; k < list.count && cuts < fewest; k++) {
            polygon front, back;
            split_polygon(&list.items[k], list.items[i].plane, &front, &back);
            cuts += front.count && back.count;
        }
        if (cuts >= fewest) continue;
        fewest = cuts;
        best = &list.items[i];
    }
    return best;
}

/* Frees the list. Space in front of a last polygon is air, and behind it rock or sky. */
static uint16_t build_tree(compiler *map, polygon_list list, int32_t contents_if_empty) {
    if (list.count == 0) return leaf_child(map, contents_if_empty);
    polygon divider = *choose_divider(list);
    polygon_list sides[2] = {{0}, {0}};
    size_t first_face = map->faces.count;
    for (size_t i = 0; i < list.count; i++) {
        const polygon *face = &list.items[i];
        if (surf_dot(face->plane.normal, divider.plane.normal) > 0.9999F &&
            fabsf(face->plane.distance - divider.plane.distance) < 0.01F) {
            add_face(map, face);
            continue;
        }
        polygon parts[2];
        split_polygon(face, divider.plane, &parts[0], &parts[1]);
        for (int k = 0; k < 2; k++)
            if (parts[k].count >= 3) NEED(SURF_PUSH(sides[k], parts[k]));
    }
    free(list.items);
    surf_buffer *nodes = &map->lumps[SURF_LUMP_NODES], record = {0};
    size_t at = nodes->size, face_count = map->faces.count - first_face;
    NEED(surf_buffer_extend(nodes, NODE_SIZE));
    uint16_t front = build_tree(map, sides[0], SURF_CONTENTS_EMPTY);
    uint16_t back =
        build_tree(map, sides[1], divider.texture == SKY ? SURF_CONTENTS_SKY : SURF_CONTENTS_SOLID);
    surf_put_u32(&record, plane_number(map, divider.plane));
    surf_put_u16(&record, is_reversed(divider.plane) ? back : front);
    surf_put_u16(&record, is_reversed(divider.plane) ? front : back);
    put_bounds(&record);
    surf_put_u16(&record, (uint16_t)first_face);
    surf_put_u16(&record, (uint16_t)face_count);
    NEED(!record.failed);
    memcpy(nodes->data + at, record.data, NODE_SIZE);
    surf_buffer_free(&record);
    return (uint16_t)(at / NODE_SIZE);
}

static uint16_t vertex_number(compiler *map, surf_vec3 point) {
    for (size_t i = 0; i < map->vertices.count; i++)
        if (surf_length(surf_sub(map->vertices.items[i], point)) < 0.05F) return (uint16_t)i;
    NEED(SURF_PUSH(map->vertices, point));
    put_point(&map->lumps[SURF_LUMP_VERTICES], point);
    return (uint16_t)(map->vertices.count - 1);
}

/* Adds the surfedges from one vertex to another, by way of any that lie between. */
static void put_edges(compiler *map, uint16_t from, uint16_t to) {
    const surf_vec3 *points = map->vertices.items;
    surf_vec3 span = surf_sub(points[to], points[from]), along = surf_unit(span);
    for (size_t i = 0; i < map->vertices.count; i++) {
        surf_vec3 offset = surf_sub(points[i], points[from]);
        float distance = surf_dot(offset, along);
        if (distance < 0.1F || distance > surf_length(span) - 0.1F ||
            surf_length(surf_along(offset, along, -distance)) > 0.02F)
            continue;
        put_edges(map, from, (uint16_t)i);
        put_edges(map, (uint16_t)i, to);
        return;
    }
    if (from == to) return;
    surf_buffer record = {0};
    surf_put_u16(&record, SURF_MIN(from, to));
    surf_put_u16(&record, SURF_MAX(from, to));
    uint32_t edge = share(&map->lumps[SURF_LUMP_EDGES], record);
    surf_put_u32(&map->lumps[SURF_LUMP_SURFEDGES], from < to ? edge : 0 - edge);
}

static uint16_t texinfo_number(compiler *map, const polygon *face) {
    surf_buffer record = {0};
    for (int which = 0; which < 2; which++) {
        put_point(&record, texture_axis(face, which));
        surf_put_float(&record, 0);
    }
    surf_put_u32(&record, face->texture);
    surf_put_u32(&record, is_special(face));
    return share(&map->lumps[SURF_LUMP_TEXINFO], record);
}

static void put_faces(compiler *map) {
    for (size_t i = 0; i < map->faces.count; i++)
        for (size_t k = 0; k < map->faces.items[i].count; k++)
            vertex_number(map, map->faces.items[i].corners[k]);
    surf_buffer *out = &map->lumps[SURF_LUMP_FACES], *surfedges = &map->lumps[SURF_LUMP_SURFEDGES];
    for (size_t i = 0; i < map->faces.count; i++) {
        const polygon *face = &map->faces.items[i];
        size_t first = surfedges->size / 4;
        for (size_t k = 0; k < face->count; k++) {
            uint16_t from = vertex_number(map, face->corners[k]);
            put_edges(map, from, vertex_number(map, face->corners[(k + 1) % face->count]));
        }
        surf_put_u16(out, plane_number(map, face->plane));
        surf_put_u16(out, is_reversed(face->plane));
        surf_put_u32(out, (uint32_t)first);
        surf_put_u16(out, (uint16_t)(surfedges->size / 4 - first));
        surf_put_u16(out, texinfo_number(map, face));
        surf_put_u64(out, UINT64_MAX); /* no styles and no light */
    }
}

static void put_model(compiler *map, const brush_model *model, filling around) {
    size_t first = map->faces.count;
    uint16_t root = build_tree(map, carve(model, around), SURF_CONTENTS_SOLID);
    surf_vec3 low = {INFINITY, INFINITY, INFINITY}, high = surf_scale(low, -1);
    for (size_t i = first; i < map->faces.count; i++)
        for (size_t k = 0; k < map->faces.items[i].count; k++) {
            low = surf_min3(low, map->faces.items[i].corners[k]);
            high = surf_max3(high, map->faces.items[i].corners[k]);
        }
    surf_buffer *out = &map->lumps[SURF_LUMP_MODELS];
    put_point(out, low);
    put_point(out, high);
    put_point(out, (surf_vec3){0, 0, 0});
    for (int hull = 0; hull < 4; hull++) surf_put_u32(out, hull ? UINT32_MAX : root);
    surf_put_u32(out, 0);
    surf_put_u32(out, (uint32_t)first);
    surf_put_u32(out, (uint32_t)(map->faces.count - first));
}

/* Up to the last that a face uses, with its frames. */
static void put_textures(compiler *map) {
    uint32_t count = 0;
    for (size_t i = 0; i < map->faces.count; i++)
        count = SURF_MAX(count, map->faces.items[i].texture + 1);
    count += count == EMBERS + 1;
    surf_buffer *out = &map->lumps[SURF_LUMP_TEXTURES], pixels = {0};
    surf_put_u32(out, count);
    for (uint32_t i = 0; i < count; i++) {
        surf_put_u32(out, (uint32_t)(4 + 4 * count + pixels.size));
        put_texture(&pixels, (texture_id)i);
    }
    surf_put(out, pixels.data, pixels.size);
    surf_buffer_free(&pixels);
}

surf_buffer compile_map(const brush_model *models, size_t count, const char *entities) {
    compiler map = {0};
    surf_put(&map.lumps[SURF_LUMP_ENTITIES], entities, strlen(entities) + 1);
    surf_put_u32(&map.lumps[SURF_LUMP_EDGES], 0); /* edge 0 has no negative, so is never used */
    leaf_child(&map, SURF_CONTENTS_SOLID);
    for (size_t i = 0; i < count; i++) put_model(&map, &models[i], i ? AIR : ROCK);
    put_faces(&map);
    put_textures(&map);
    surf_buffer file = {0};
    surf_put_u32(&file, 29);
    for (size_t i = 0, at = SURF_BSP_HEADER_SIZE; i < SURF_LUMP_COUNT; i++) {
        surf_put_u32(&file, (uint32_t)at);
        surf_put_u32(&file, (uint32_t)map.lumps[i].size);
        at += (map.lumps[i].size + 3) / 4 * 4;
    }
    for (size_t i = 0; i < SURF_LUMP_COUNT; i++) {
        NEED(!map.lumps[i].failed);
        surf_put(&file, map.lumps[i].data, map.lumps[i].size);
        surf_put(&file, "\0\0", -file.size & 3);
        surf_buffer_free(&map.lumps[i]);
    }
    free(map.faces.items);
    free(map.vertices.items);
    return file;
}
