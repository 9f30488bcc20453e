#include "support/support.h"

#include "cmd/command.h"

#include <math.h>

static void write_flat(const char *path, uint32_t side, surf_format format, surf_color color) {
    surf_image *image = test_image(side, side, format);
    surf_image_fill(image, color);
    test_write_png(path, image);
}

static bool starts_with_texel(const char *path, const char *rgba) {
    uint8_t got[4];
    surf_image_read8(test_read_png(path), 0, 0, 1, got);
    return memcmp(got, rgba, 4) == 0;
}

Test(convert_command, packs_and_splits_maps_of_unequal_size) {
    write_flat("ao.png", 4, SURF_GREY8, (surf_color){0.2F, 0, 0, 1});
    write_flat("mr.png", 8, SURF_RGBA8, (surf_color){0, 0.4F, 0.6F, 1});
    test_shell_ok("surftool convert --input '{ao: ao.png, metallic_roughness: mr.png}' "
                  "--output '{orm: orm.png, metallic: m.png}' && "
                  "surftool convert --input.ao ao.png --output.orm alone.png");
    cr_expect(starts_with_texel("orm.png", "\63\146\231\377"));
    cr_expect(starts_with_texel("m.png", "\231\231\231\377"));
    cr_expect(starts_with_texel("alone.png", "\63\377\0\377"));
    cr_expect_eq(test_read_png("orm.png")->width, 8);
    test_shell_refuses("input.normal", "surftool convert --input.ao ao.png --output.normal n.png");
    test_shell_refuses("role: normal", "surftool convert ao.png --to-green directx");
}

Test(convert_command, a_slope_gives_its_normal_in_either_convention_at_any_size) {
    surf_image *ramp = test_image(32, 16, SURF_GREY16);
    for (uint32_t i = 0; i < 32 * 16; i++)
        ((uint16_t *)ramp->pixels)[i] = (uint16_t)(i % 32 * 1024 + i / 32 * 2048);
    test_write_png("h.png", ramp);
    test_shell_ok("surftool convert --input.height h.png --height-scale 1 --wrap false --size 8 "
                  "--output.normal gl.png && "
                  "surftool convert gl.png --role normal --to-green directx -o dx.png");
    const double meant[3] = {-0.5 / 1.5, 1 / 1.5, 1 / 1.5};
    const uint16_t *gl = test_read_png("gl.png")->pixels, *dx = test_read_png("dx.png")->pixels;
    for (size_t i = 0; i < 256; i++) {
        if (i % 4 < 3) cr_assert_float_eq(gl[i] / 32767.5 - 1, meant[i % 4], 0.001);
        cr_assert_eq(dx[i], i % 4 == 1 ? 65535 - gl[i] : gl[i]);
    }
}

static bool is_encoded(const char *path, const char *format, const char *curve) {
    const char *said = test_shell_ok("surftool info %s | grep -E 'encoding|curve'", path).out;
    return strstr(said, format) && strstr(said, curve);
}

Test(convert_command, each_output_is_encoded_as_its_role_says) {
    write_flat("a.png", 16, SURF_RGBA8, (surf_color){0.5F, 0.5F, 0.5F, 1});
    test_shell_ok("surftool convert --input '{albedo: a.png, normal: a.png, roughness: a.png}' "
                  "--output '{albedo: c.dds, normal: n.ktx2, roughness: r.dds}' && "
                  "surftool wetsim --size 16 --ticks 1 --stains '{uv: [0.5, 0.5], major: 0.2}' "
                  "--output.amount m.dds && "
                  "surftool convert --input.orm a.png --output.orm p.dds && "
                  "surftool convert a.png --role data -o g.dds && "
                  "surftool convert a.png -o a.exr && surftool convert a.exr -o l.dds");
    cr_expect(is_encoded("c.dds", "bc7", "sRGB") && is_encoded("p.dds", "bc7", "linear"));
    cr_expect(is_encoded("n.ktx2", "bc5", "linear") && is_encoded("l.dds", "bc6h", "linear"));
    cr_expect(is_encoded("r.dds", "bc4", "") && is_encoded("m.dds", "bc4", "") &&
              is_encoded("g.dds", "bc4", ""));
}

static bool is_among(const char *name, const char *names) {
    return strstr(names, surf_arena_printf(test_arena(), " %s ", name));
}

/* Colour is the default role, so an output that forgets its own would be written as sRGB. */
Test(convert_command, only_outputs_that_hold_colour_have_that_role_in_any_operation) {
    static const char colours[] = " albedo atlas decal emissive faces id image layout lightmap "
                                  "lightmap_srgb preview surface textures ";
    for (const job_operation *const *each = all_operations; *each; each++)
        for (const job_mode *const *mode = (*each)->modes; *mode; mode++)
            for (const job_port *port = (*mode)->outputs; port->name; port++) {
                if (port->extension) continue;
                cr_expect_eq(port->role == PICTURE_COLOR || port->role == PICTURE_LIGHT,
                             is_among(port->name, colours), "%s: %s", (*mode)->title, port->name);
                cr_expect_eq(port->role == PICTURE_NORMAL, strcmp(port->name, "normal") == 0,
                             "%s: %s", (*mode)->title, port->name);
            }
}

Test(convert_command, a_normal_map_that_is_taken_for_colour_is_warned_of_where_that_bends_it) {
    test_shell_ok(
        "cp \"$SOURCE\"/fixtures/blocks_*.png . && surftool convert blocks_normal.png --strict");
    cr_expect(test_exists("blocks_normal_converted.png"));
    test_shell_refuses("`role`", "surftool convert blocks_normal.png --strict -o n.dds");
    test_shell_refuses("`role`", "surftool convert blocks_normal.png --strict --size 8");
    test_shell_ok("surftool convert blocks_normal.png --strict --role color --size 8");
    write_flat("sky.png", 8, SURF_RGBA8, (surf_color){0.53F, 0.81F, 0.92F, 1});
    test_shell_ok("surftool convert sky.png --strict -o a.dds && "
                  "surftool convert blocks_albedo.png --strict --size 8");
}

Test(convert_command, the_cache_tells_endings_and_formats_apart_and_repeats_psnr_and_warnings) {
    write_flat("a.png", 6, SURF_RGBA8, (surf_color){0.3F, 0.5F, 0.7F, 0.5F});
    static const char *const jobs[] = {"-o o.dds", "-o o.ktx2", "-o o.dds --encode bc5"};
    for (size_t i = 0; i < 6; i++) {
        const char *said =
            test_shell_ok("surftool convert a.png %s --cache c --json", jobs[i % 3]).out;
        cr_expect_eq(strstr(said, "\"cached\": true") != NULL, i >= 3, "%s", said);
        cr_expect(strstr(said, "\"psnr\": 100") && strstr(said, "divide by 4"), "%s", said);
        cr_expect_eq(strstr(said, "has alpha") != NULL, i % 3 == 2);
    }
}

Test(convert_command, check_explains_a_changed_dds_by_its_texels) {
    write_flat("a.png", 8, SURF_RGBA8, (surf_color){0.2F, 0.4F, 0.6F, 1});
    test_write_text("r.yaml", "version: 1\nconvert: {input: a.png, output: o.dds}\n");
    test_shell_ok("surftool check r.yaml --update && surftool check r.yaml");
    write_flat("a.png", 8, SURF_RGBA8, (surf_color){0.2F, 0.4F, 0.8F, 1});
    test_run run = test_shell("surftool check r.yaml --report report 2>&1");
    cr_expect(run.status == 1 && strstr(run.out, "largest step is 51"), "%s", run.out);
}

Test(convert_command, shrinks_the_pictures_of_a_model) {
    test_shell_ok("surftool convert \"$SOURCE/fixtures/room.obj\" --max-size 16 -o out/room.gltf");
    const char *widths = test_shell_ok("surftool info out/*.png | awk '/width/ {print $2}'").out;
    cr_expect_str_eq(widths, "16\n16\n");
}
