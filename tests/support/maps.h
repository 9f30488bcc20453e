/* The example map taken apart, for tests to change and put together again. */
#ifndef TESTS_SUPPORT_MAPS_H
#define TESTS_SUPPORT_MAPS_H

#include "format/bsp.h"
#include "support/support.h"

typedef struct test_lump {
    const char *name; /* of a BSPX lump */
    uint8_t *data;
    size_t size;
} test_lump;

typedef struct test_map {
    char version[4];
    test_lump lumps[SURF_LUMP_COUNT], bspx[4];
    size_t bspx_count;
} test_map;

test_map test_chapel(void);
/* Adds a BSPX lump of zeros, and returns its bytes. */
uint8_t *test_map_add_bspx(test_map *map, const char *name, size_t size);
void test_map_set_entities(test_map *map, const char *text);
/* The header of the texture with this name. */
uint8_t *test_map_texture(const test_map *map, const char *name);
/* Gives each texture this palette, and the map RGB light from a .lit. */
void test_map_to_half_life(test_map *map, const uint8_t *palette, surf_bytes lit);
/* Leaves only the textures' headers, and returns a WAD of them with names in capitals. */
surf_bytes test_map_extract_wad(test_map *map);
surf_bytes test_map_bytes(const test_map *map);

surf_status test_level_read(surf_bytes bytes, surf_level **out, surf_error *err);
/* Asserts that it loads. */
surf_level *test_level(const test_map *map);
/* The number of the largest face with this texture. */
uint32_t test_level_face(const surf_level *level, const char *texture);

void test_set32(uint8_t *at, uint32_t value);
/* Moves a buffer's bytes to the test's arena. */
test_lump test_finish(surf_buffer *buffer);

#endif
