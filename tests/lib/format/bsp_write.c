#include "format/bsp_write.h"
#include "support/maps.h"
#include "support/stage.h"

typedef struct rewritten {
    surf_bsp_file before, after;
    surf_level *relit, *reread;
    surf_bytes lit;
} rewritten;

static surf_bytes finished(surf_buffer *buffer) {
    test_lump lump = test_finish(buffer);
    return (surf_bytes){lump.data, lump.size};
}

static surf_level *read_back;

static void destroy_read_back(void) {
    surf_level_destroy(read_back);
}

TestSuite(bsp_write, .fini = destroy_read_back);

static rewritten rewrite(const test_map *map) {
    rewritten out = {.relit = test_level(map)};
    MUST(surf_bsp_open(test_map_bytes(map), &out.before, &err));
    surf_relit relit = stage_light(out.relit, NULL);
    surf_bsp_relit source = {&out.before, out.relit, relit.grey.samples, relit.restyled};
    surf_buffer bsp = {0}, lit = {0};
    MUST(surf_bsp_write(test_context(1, true), &source, &bsp, &err));
    MUST(surf_lit_write(out.relit, out.relit->light.samples, &lit, &err));
    out.lit = finished(&lit);
    surf_bytes bytes = finished(&bsp);
    MUST(surf_bsp_open(bytes, &out.after, &err));
    MUST(test_level_read(bytes, &read_back, &err));
    out.reread = read_back;
    return out;
}

static bool same_bytes(surf_bytes a, surf_bytes b) {
    return a.size == b.size && (a.size == 0 || memcmp(a.data, b.data, a.size) == 0);
}

static test_map chapel_with(const char *entities) {
    test_map map = test_chapel();
    test_map_set_entities(&map, entities);
    return map;
}

#define DUSK "{\"light\" \"90\" \"_minlight_color\" \"0.5 1 0\"}"

Test(bsp_write, only_the_light_changes_and_it_reads_back_in_grey_and_in_colour) {
    test_map map = chapel_with(DUSK);
    rewritten out = rewrite(&map);
    for (int lump = 0; lump < SURF_LUMP_COUNT; lump++)
        cr_expect_eq(same_bytes(out.before.lumps[lump], out.after.lumps[lump]),
                     lump != SURF_LUMP_LIGHT && lump != SURF_LUMP_FACES, "lump %d", lump);
    for (size_t i = 0; i < out.relit->face_count; i++) {
        const surf_level_face *a = &out.relit->faces[i], *b = &out.reread->faces[i];
        cr_expect(a->light.offset == b->light.offset &&
                  a->light.style_count == b->light.style_count && a->texinfo == b->texinfo &&
                  a->corner_count == b->corner_count);
    }
    cr_expect_eq(out.reread->light.samples[0], 45);
    MUST(surf_lit_apply(out.reread, out.lit, &err));
    cr_expect_arr_eq(out.reread->light.samples, ((uint8_t[]){22, 45, 0}), 3);
}

Test(bsp_write, bspx_light_is_rewritten_or_dropped_and_the_rest_kept) {
    test_map map = chapel_with(DUSK);
    test_map_add_bspx(&map, "LIGHTGRID_OCTREE", 9);
    memcpy(test_map_add_bspx(&map, "BRUSHLIST", 5), "keep", 5);
    test_map_add_bspx(&map, "RGBLIGHTING", 3 * map.lumps[SURF_LUMP_LIGHT].size);
    memset(test_map_add_bspx(&map, "LMSHIFT", map.lumps[SURF_LUMP_FACES].size / 20), 5,
           map.lumps[SURF_LUMP_FACES].size / 20);
    rewritten out = rewrite(&map);
    cr_expect_eq(out.after.bspx_count, 2);
    cr_expect_str_eq((const char *)surf_bspx_find(&out.after, "BRUSHLIST").data, "keep");
    cr_expect(same_bytes(surf_bspx_find(&out.after, "RGBLIGHTING"),
                         (surf_bytes){out.lit.data + 8, out.lit.size - 8}));
    cr_expect_eq(out.reread->faces[0].light.shift, SURF_LUXEL_SHIFT);
    cr_expect(strstr(test_warnings(), "dropped: LMSHIFT LIGHTGRID_OCTREE"));
}

Test(bsp_write, a_new_switched_light_gets_its_style_in_the_file) {
    test_map map = chapel_with(DUSK "{\"classname\" \"light\" \"targetname\" \"caf\xe9\"}");
    const surf_entity *light = &rewrite(&map).reread->entities.items[1];
    cr_expect_str_eq(surf_entity_value(light, "style"), "32");
    cr_expect_str_eq(surf_entity_value(light, "targetname"), "caf\xe9");
}
