#include "support/maps.h"

void test_set32(uint8_t *at, uint32_t value) {
    for (int i = 0; i < 4; i++) at[i] = (uint8_t)(value >> 8 * i);
}

static test_lump copy_of(const void *bytes, size_t size) {
    return (test_lump){NULL, surf_arena_copy(test_arena(), bytes, size), size};
}

test_lump test_finish(surf_buffer *buffer) {
    test_lump lump = copy_of(buffer->data, buffer->size);
    surf_buffer_free(buffer);
    return lump;
}

test_map test_chapel(void) {
    surf_bsp_file file;
    MUST(surf_bsp_open(test_read(test_source("fixtures/chapel.bsp")), &file, &err));
    test_map map = {.version = {29}};
    for (int i = 0; i < SURF_LUMP_COUNT; i++)
        map.lumps[i] = copy_of(file.lumps[i].data, file.lumps[i].size);
    return map;
}

uint8_t *test_map_add_bspx(test_map *map, const char *name, size_t size) {
    map->bspx[map->bspx_count] = (test_lump){name, SURF_NEW(test_arena(), uint8_t, size), size};
    return map->bspx[map->bspx_count++].data;
}

void test_map_set_entities(test_map *map, const char *text) {
    map->lumps[SURF_LUMP_ENTITIES] = copy_of(text, strlen(text) + 1);
}

static size_t texture_count(const test_map *map) {
    return surf_le32(map->lumps[SURF_LUMP_TEXTURES].data);
}

static uint8_t *texture_at(const test_map *map, size_t i) {
    uint8_t *lump = map->lumps[SURF_LUMP_TEXTURES].data;
    return lump + surf_le32(lump + 4 + 4 * i);
}

static size_t texture_size(const uint8_t *texture) {
    return 40 + (size_t)surf_le32(texture + 16) * surf_le32(texture + 20) / 64 * 85;
}

uint8_t *test_map_texture(const test_map *map, const char *name) {
    size_t i = 0;
    while (strcmp((const char *)texture_at(map, i), name) != 0)
        cr_assert_lt(++i, texture_count(map));
    return texture_at(map, i);
}

void test_map_to_half_life(test_map *map, const uint8_t *palette, surf_bytes lit) {
    surf_buffer textures = {0};
    surf_put(&textures, map->lumps[SURF_LUMP_TEXTURES].data, 4 + 4 * texture_count(map));
    for (size_t i = 0; i < texture_count(map); i++) {
        test_set32(textures.data + 4 + 4 * i, (uint32_t)textures.size);
        surf_put(&textures, texture_at(map, i), texture_size(texture_at(map, i)));
        surf_put_u16(&textures, 256);
        surf_put(&textures, palette, 768);
    }
    map->version[0] = 30;
    map->lumps[SURF_LUMP_TEXTURES] = test_finish(&textures);
    map->lumps[SURF_LUMP_LIGHT] = copy_of(lit.data + 8, lit.size - 8);
    test_lump faces = map->lumps[SURF_LUMP_FACES];
    for (uint8_t *offset = faces.data + 16; offset < faces.data + faces.size; offset += 20)
        if (surf_le32(offset) != UINT32_MAX) test_set32(offset, 3 * surf_le32(offset));
}

surf_bytes test_map_extract_wad(test_map *map) {
    bool wad3 = map->version[0] == 30;
    surf_buffer wad = {0}, table = {0};
    surf_put_text(&wad, wad3 ? "WAD3" : "WAD2");
    surf_put_u64(&wad, texture_count(map));
    for (size_t i = 0; i < texture_count(map); i++) {
        uint8_t *texture = texture_at(map, i);
        uint32_t size = (uint32_t)texture_size(texture) + (wad3 ? 770 : 0);
        const uint32_t fields[] = {(uint32_t)wad.size, size, size, wad3 ? 0x43 : 0x44};
        for (size_t k = 0; k < SURF_COUNT(fields); k++) surf_put_u32(&table, fields[k]);
        for (uint8_t *c = texture; c < texture + 16; c++)
            surf_put_u8(&table, *c >= 'a' && *c <= 'z' ? (uint8_t)(*c - 32) : *c);
        surf_put(&wad, texture, size);
        memset(texture + 16, 0, 24);
    }
    test_set32(wad.data + 8, (uint32_t)wad.size);
    surf_put(&wad, table.data, table.size);
    surf_buffer_free(&table);
    test_lump whole = test_finish(&wad);
    return (surf_bytes){whole.data, whole.size};
}

static void put_lump(surf_buffer *file, size_t span, test_lump lump) {
    test_set32(file->data + span, (uint32_t)file->size);
    test_set32(file->data + span + 4, (uint32_t)lump.size);
    surf_put(file, lump.data, lump.size);
    surf_put(file, "\0\0", -file->size & 3);
}

surf_bytes test_map_bytes(const test_map *map) {
    static const uint8_t zeros[SURF_BSP_HEADER_SIZE];
    surf_buffer file = {0};
    surf_put(&file, zeros, sizeof zeros);
    memcpy(file.data, map->version, 4);
    for (size_t i = 0; i < SURF_LUMP_COUNT; i++) put_lump(&file, 4 + 8 * i, map->lumps[i]);
    size_t table = file.size + 8;
    if (map->bspx_count) {
        surf_put_text(&file, "BSPX");
        surf_put_u32(&file, (uint32_t)map->bspx_count);
    }
    for (size_t i = 0; i < map->bspx_count; i++) {
        surf_put_text(&file, map->bspx[i].name);
        surf_put(&file, zeros, 32 - strlen(map->bspx[i].name));
    }
    for (size_t i = 0; i < map->bspx_count; i++) put_lump(&file, table + 32 * i + 24, map->bspx[i]);
    test_lump whole = test_finish(&file);
    return (surf_bytes){whole.data, whole.size};
}

surf_status test_level_read(surf_bytes bytes, surf_level **out, surf_error *err) {
    surf_bsp_file file;
    *out = NULL;
    SURF_TRY(surf_bsp_open(bytes, &file, err));
    return surf_bsp_read(&file, false, out, err);
}

surf_level *test_level(const test_map *map) {
    /* Held here, so that they are not leaks. */
    static surf_level *volatile levels[32];
    static size_t count;
    cr_assert_lt(count, SURF_COUNT(levels));
    surf_level *level;
    MUST(test_level_read(test_map_bytes(map), &level, &err));
    levels[count++] = level;
    return level;
}

uint32_t test_level_face(const surf_level *level, const char *texture) {
    uint32_t best = 0, largest = 0;
    for (uint32_t i = 0; i < level->face_count; i++) {
        const surf_level_face *face = &level->faces[i];
        uint32_t area = face->extents[0] * face->extents[1];
        if (strcmp(surf_level_face_texture(level, face)->name, texture) != 0 || area <= largest)
            continue;
        best = i;
        largest = area;
    }
    cr_assert_gt(largest, 0, "no face shows %s", texture);
    return best;
}
