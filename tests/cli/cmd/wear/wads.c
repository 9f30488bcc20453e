#include "support/maps.h"

#define COPY "cp \"$SOURCE\"/fixtures/chapel.bsp \"$SOURCE\"/fixtures/chapel.lmp . && "
#define WEAR "surftool wear -q chapel.bsp --palette chapel.lmp "
#define CONVERT "surftool convert -q chapel.bsp --palette chapel.lmp "

Test(wad_commands, a_one_off_gives_back_the_same_kind_of_file) {
    test_map map = test_chapel();
    surf_bytes wad = test_map_extract_wad(&map), bare = test_map_bytes(&map);
    test_write("a.WAD", wad.data, wad.size);
    test_write("bare.bsp", bare.data, bare.size);
    test_shell_ok(COPY WEAR "--strict && " CONVERT "--strict");
    test_shell_ok("surftool wear a.WAD --palette chapel.lmp --textures wall");
    cr_expect_eq(test_read("a_worn.wad").size, wad.size);
    cr_expect_str_eq(test_shell_ok("ls chapel_*").out, "chapel_converted.bsp\nchapel_worn.bsp\n");
    cr_expect(strstr(test_shell_ok("surftool wear bare.bsp").err, "no pixels here"));
    test_shell_refuses("end its name in .wad", "cp a.WAD b.bsp && surftool wear b.bsp");
    test_shell_refuses("cut.wad", "head -c 999 a.WAD >cut.wad && surftool wear cut.wad");
}

Test(wad_commands, textures_are_exported_by_name_at_each_take_and_size) {
    test_shell_ok(COPY WEAR
                  "--textures '[+0*, \"?water\"]' --variants 2 --output 'w/<name>_<variant>.png'");
    cr_expect_str_eq(test_shell_ok("cd w && LC_ALL=C ls | tr '\\n' ' '").out,
                     "#water_0.png #water_1.png +0embers_0.png +0embers_1.png +1embers_0.png "
                     "+1embers_1.png ");
    test_shell_ok(
        WEAR "--textures wall --output '{map: new.bsp, albedo: worn.png}' && "
             "surftool convert new.bsp --palette chapel.lmp --output 'c/<name>.png' && "
             "surftool diff worn.png c/wall.png && surftool diff 'w/#water_1.png' 'c/#water.png'");
    cr_expect_not(surf_image_is_opaque(test_read_png("c/{lattice.png")));
    test_shell_ok(CONVERT "--textures wall --size 8 -o small.png");
    cr_expect_eq(test_read_png("small.png")->width, 8);
}

Test(wad_commands, what_such_a_file_cannot_hold_is_refused) {
    test_shell_refuses("--palette", COPY "surftool wear chapel.bsp");
    test_shell_refuses("`brick*`", WEAR "--textures '[wall, brick*]'");
    test_shell_refuses(".bsp", WEAR "-o a.wad");
    test_shell_refuses("<name>", WEAR "-o a.png");
    test_shell_refuses("`variants`", WEAR "--variants 2");
    test_shell_refuses("`amount`", WEAR "--amount '[0.1, 0.2]'");
    test_shell_refuses("drawn look", WEAR "--look photo");
    test_shell_refuses("`max_size`", CONVERT "--max-size 8");
    test_shell_refuses("is an input", WEAR "-o chapel.bsp --in-place");
    cr_expect_str_eq(test_shell_ok("ls").out, "chapel.bsp\nchapel.lmp\n");
}

Test(wad_commands, a_lone_picture_that_gains_fullbrights_is_warned_of) {
    /* Quake's greys and the ends of its fullbrights, between which lie the only browns. */
    uint8_t colors[256][3] = {
        [1] = {15, 15, 15}, [15] = {235, 235, 235}, [224] = {43, 0, 0}, [254] = {255, 255, 255}};
    for (size_t i = 16; i < 224; i++) memset(colors[i], (int)i, 3);
    for (size_t i = 0; i < 20; i++)
        memcpy(colors[225 + i], (uint8_t[]){(uint8_t)(60 + 6 * i), (uint8_t)(30 + 3 * i), 20}, 3);
    test_write("quake.lmp", colors, sizeof colors);
    colors[15][0] = 0;
    test_write("other.lmp", colors, sizeof colors);
    surf_image *grey = test_image(32, 32, SURF_RGBA8);
    surf_image_fill(grey, (surf_color){0.5F, 0.5F, 0.5F, 1});
    test_write_png("a.png", grey);
#define RUST "surftool wear a.png --material metal --amount 0.9 --palette "
    cr_expect(strstr(test_shell_ok(RUST "quake.lmp").err, "fullbright"));
    cr_expect_not(strstr(test_shell_ok(RUST "other.lmp").err, "fullbright"));
    cr_expect_not(strstr(test_shell_ok(RUST "quake.lmp --reserved '[]'").err, "fullbright"));
    cr_expect_not(strstr(test_shell_ok(RUST "quake.lmp --amount 0").err, "fullbright"));
}
