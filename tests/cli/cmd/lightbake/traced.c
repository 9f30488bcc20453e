#include "support/support.h"

#define CHAPEL "surftool lightbake -q --palette \"$SOURCE/fixtures/chapel.lmp\" "
#define COPY_CHAPEL "cp \"$SOURCE/fixtures/chapel.bsp\" \"$SOURCE/fixtures/chapel.lit\" ."
#define TRACED CHAPEL "chapel.bsp --light traced --worldspawn '{_sunlight2: 0}' "
#define FLOOR "surftool lightbake -q floor.obj --size 8 --samples 4 "
#define SKY "--lights '[{type: sky}]' "

static void write_floor(void) {
    test_write_text("floor.obj", "v -1 0 1\nv 1 0 1\nv 1 0 -1\nv -1 0 -1\nvt 0 0\nvt 1 0\nvt 1 1\n"
                                 "vt 0 1\nf 1/1 2/2 3/3 4/4\n");
}

static void write_flat(const char *path, surf_color color) {
    surf_image *image = test_image(2, 2, SURF_RGBA8);
    surf_image_fill(image, color);
    test_write_png(path, image);
}

static int sample16(const char *path, int channel) {
    uint16_t rgba[4];
    surf_image_read16(test_read_png(path), 3, 3, 1, rgba);
    return rgba[channel];
}

static bool holds(const char *path, const char *text) {
    return test_shell("grep -aq '%s' %s", text, path).status == 0;
}

Test(traced_command, going_straight_to_surfaces_gives_what_the_written_map_does) {
    test_shell_ok(COPY_CHAPEL);
    static const char *const modes[] = {"rgba", "indexed"};
    for (size_t i = 0; i < SURF_COUNT(modes); i++) {
        test_run run = test_shell_ok(
            TRACED "--mode %s --mip 3 --output '{map: new.bsp, lit: new.lit, atlas: a<page>.png}'",
            modes[i]);
        cr_expect_str_empty(run.err);
        test_shell_ok(
            CHAPEL
            "new.bsp --mode %s --mip 3 --output 'b<page>.png' && surftool diff a0.png b0.png",
            modes[i]);
    }
}

Test(traced_command, a_lit_file_that_no_longer_fits_is_warned_of) {
    test_shell_ok(COPY_CHAPEL);
    /* An engine looks only under the new map's name. */
    cr_expect_str_empty(test_shell_ok(TRACED "-o new.bsp").err);
    test_shell_ok("mv chapel.lit new.lit");
    cr_expect(strstr(test_shell_ok(TRACED "-o new.bsp").err, "new.lit"));
    cr_expect(strstr(test_shell_ok(TRACED "-o chapel.lit").err, "fits only the relit map"));
    test_shell_ok(TRACED
                  "--output '{map: chapel.bsp, lit: chapel.lit}' --in-place --strict && " TRACED
                  "-o chapel.lux --strict");
}

Test(traced_command, a_map_is_replaced_only_in_place_and_only_by_its_own_job) {
    test_shell_ok(COPY_CHAPEL " && cp chapel.bsp old.bsp && cp chapel.bsp other.bsp");
    test_shell_ok(TRACED "--output '{map: new.bsp, lit: new.lit}'");
    test_shell_refuses("--in-place", TRACED "-o chapel.bsp");
    test_shell_refuses("--watch", TRACED "-o chapel.bsp --in-place --watch");
    test_shell_refuses("is an input", TRACED "--wads other.bsp -o other.bsp --in-place");
    test_shell_ok("cmp chapel.bsp old.bsp");
    cr_expect(strstr(test_shell_ok(TRACED "-o x.bsp --in-place").err, "no effect"));
    test_shell_ok(TRACED "--output '{map: chapel.bsp, lit: chapel.lit}' --in-place --strict");
    test_shell_ok("cmp chapel.bsp new.bsp && cmp chapel.lit new.lit");
}

Test(traced_command, the_texinfo_file_is_found_beside_the_map_or_named) {
    test_shell_ok(COPY_CHAPEL);
    test_write_text("keys.json", "{\"0\": {\"minlight\": 400}, \"1\": {\"minlight\": 400}}");
    test_shell_ok(TRACED "-o plain.lit && " TRACED "-o named.lit --texinfo keys.json");
    test_shell_ok("cp keys.json chapel.texinfo.json && " TRACED "-o found.lit --depfile d");
    test_shell_ok("cmp named.lit found.lit && ! cmp -s plain.lit found.lit && grep -q texinfo d");
    test_write_text("chapel.texinfo.json", "{\"0\": {\"minlight\": 400}, \"9999\": {}}");
    cr_expect(strstr(test_shell_ok(TRACED "-o other.lit && cmp plain.lit other.lit").err,
                     "chapel.texinfo.json is ignored"));
    test_write_text("chapel.texinfo.json", "{\n  \"0\": {\"minlight\": ");
    test_shell_refuses("chapel.texinfo.json:2:21", TRACED "-o none.lit");
    test_shell_ok(TRACED "-o none.lit --texinfo none && cmp plain.lit none.lit");
}

Test(traced_command, keys_that_would_do_nothing_are_refused) {
    test_shell_ok(COPY_CHAPEL);
    write_floor();
    test_shell_refuses("not a lighting key",
                       CHAPEL "chapel.bsp --light traced --worldspawn '{_sunlite: 9}'");
    test_shell_refuses("takes numbers",
                       CHAPEL "chapel.bsp --light traced --worldspawn '{_sunlight: high}'");
    test_shell_refuses("needs a `position`", FLOOR "--lights '[{type: spot}]'");
    test_shell_refuses("has no `position`", FLOOR "--lights '[{type: sun, position: [0, 1, 0]}]'");
    test_shell_refuses("no length", FLOOR "--lights '[{type: sun, direction: [0, 0, 0]}]'");
    test_shell_refuses("needs `dirt", FLOOR "--dirt-depth 1");
    test_shell_refuses("UV", FLOOR "--uv-set 2");
}

Test(traced_command, a_white_sky_gives_one_over_the_range_and_clipping_warns) {
    write_floor();
    cr_expect_str_empty(
        test_shell_ok(FLOOR SKY "--output '{lightmap: l.png, lightmap_srgb: s.png}'").err);
    cr_expect_eq(sample16("l.png", 0), 16384);
    cr_expect(surf_image_is_deep(test_read_png("l.png")) &&
              !surf_image_is_deep(test_read_png("s.png")));
    cr_expect_eq(sample16("s.png", 0), 137 * 257);
    cr_expect(strstr(test_shell_ok(FLOOR SKY "--range 0.5 -o l.png").err, "a range of 1 would"));
    cr_expect(strstr(test_shell_ok(FLOOR "-o l.png").err, "nothing gives light"));
}

Test(traced_command, lit_albedo_is_the_given_picture_times_the_light_plus_emission) {
    write_floor();
    write_flat("albedo.png", (surf_color){1, 0.6F, 0, 1});
    write_flat("glow.png", (surf_color){0, 0, 0.4F, 1});
    test_shell_ok(FLOOR "--albedo albedo.png --emissive glow.png --atlas-size 16 "
                        "--lights '[{type: sky, intensity: 0.25}]' --output.atlas a.png");
    cr_expect_eq(test_read_png("a.png")->width, 16);
    static const int expected[] = {137, 80, 102};
    for (int channel = 0; channel < 3; channel++)
        cr_expect_eq(sample16("a.png", channel) / 257, expected[channel]);
}

Test(traced_command, with_a_palette_lit_albedo_goes_through_the_light_table) {
    write_floor();
    test_write_text("greys.hex", "000000\n404040\n808080\nffffff\n");
    test_shell_ok(
        FLOOR "--palette greys.hex --lights '[{type: sky, intensity: 0.22}]' --output.atlas a.png");
    cr_expect_eq(test_read_png("a.png")->format, SURF_INDEXED8);
    cr_expect_eq(sample16("a.png", 0), 0x8080);
}

Test(traced_command, the_exported_model_holds_the_charts_and_names_its_pictures) {
    write_floor();
    write_flat("albedo.png", (surf_color){1, 0.6F, 0, 1});
    test_shell_ok(FLOOR SKY "--output '{model: m.glb, atlas: art/a.png}'");
    cr_expect(holds("m.glb", "art/a.png") && holds("m.glb", "TEXCOORD_1") &&
              holds("m.glb", "unlit"));
    test_shell_ok(FLOOR "--lights '[{position: [1, 1, 0]}]' --albedo albedo.png --texturing tiling "
                        "--output '{model: m.glb, lightmap: l.png, textures: t<page>.png}'");
    cr_expect(holds("m.glb", "t0.png") && holds("m.glb", "l.png"));
    test_shell_ok(
        "surftool lightbake -q m.glb --size 8 --samples 4 --lights '[{position: [1, 1, 0]}]' "
        "-o again.png && surftool diff l.png again.png && surftool diff t0.png albedo.png");
}

Test(traced_command, a_chart_gap_is_refused_when_the_model_brings_its_own_charts) {
    write_floor();
    test_shell_ok(FLOOR SKY "--chart-gap 1 --output.model m.glb");
    test_run run = test_shell("surftool lightbake m.glb --size 8 --chart-gap 1 -o l.png");
    cr_expect(run.status != 0 && strstr(run.err, "needs `uv_set: generate`"), "%s", run.err);
}

Test(traced_command, a_camera_in_the_scene_sees_the_sky) {
    write_floor();
    test_shell_ok(FLOOR SKY "--exposure 0.25 --preview-size 16 --output.preview p.png "
                            "--camera '{position: [0, 1, 0], target: [0, 2, -1]}'");
    cr_expect_eq(sample16("p.png", 0), 137 * 257);
}

Test(traced_command, overlapping_uvs_are_warned_of_with_the_cure) {
    write_floor();
    test_shell_ok("echo 'f 4/1 3/2 2/3' >> floor.obj");
    cr_expect(strstr(test_shell_ok(FLOOR SKY "--uv-set 0 -o l.png").err, "uv_set: generate"));
}

Test(traced_command, the_whole_export_names_its_lightmap_and_lights_the_same_again) {
    write_floor();
    test_shell_ok(FLOOR "--lights '{position: [1, 1, 0]}' --texturing lightmap "
                        "--output '{model: m.glb, lightmap: l.exr}'");
    cr_expect(holds("m.glb", "MOZ_lightmap") && !holds("m.glb", "unlit"));
    test_shell_ok("surftool lightbake -q m.glb --size 8 --samples 4 --texturing lightmap "
                  "--lights '{position: [1, 1, 0]}' --output '{model: n.gltf, lightmap: k.exr}' && "
                  "cmp l.exr k.exr && [ $(ls n*.png | wc -l) = 1 ]");
}

Test(traced_command, the_whole_exports_preview_is_clipped_as_its_model_is) {
    write_floor();
    test_shell_ok(
        "show() { " FLOOR "--texturing lightmap --preview-size 32 --range $2 --lights "
        "\"{type: sky, intensity: $1}\" --output.preview $3; } && show 0.25 0.25 a.png && "
        "show 0.75 0.25 b.png && show 0.75 1 c.png && cmp a.png b.png && "
        "! cmp -s a.png c.png");
}

Test(traced_command, keys_of_another_export_or_light_are_refused) {
    write_floor();
    test_shell_refuses("needs `texturing: lightmap`", FLOOR "--texels-per-meter 4");
    test_shell_refuses("no `atlas`", FLOOR "--texturing lightmap --output.atlas a.png");
    test_shell_refuses("end it in .glb", FLOOR "--output.model m.gltf");
    test_shell_refuses("a .png",
                       FLOOR "--texturing tiling --output '{model: m.glb, lightmap: l.exr}'");
    test_shell_refuses("remove one", FLOOR "--unwrap always --uv-set 0");
    test_shell_refuses("UV", FLOOR "--unwrap never");
    test_shell_refuses("needs an `image`", FLOOR "--lights '{type: environment}'");
    test_shell_refuses("has no `rotation`", FLOOR "--lights '{type: sky, rotation: 3}'");
}

Test(traced_command, what_tiling_drops_and_faces_with_no_area_are_warned_of) {
    write_floor();
    test_shell_ok(FLOOR SKY "--unwrap always --texturing tiling --output.model m.glb");
    test_run run = test_shell_ok("surftool lightbake -q m.glb --size 8 " SKY
                                 "--texturing tiling --output.model n.glb");
    cr_expect(strstr(run.err, "drops the occlusion picture"), "%s", run.err);
    test_shell_ok("printf 'v 0 1 0\\nf 1/1 2/1 5/1\\n' >> floor.obj");
    cr_expect(strstr(test_shell_ok(FLOOR SKY "--uv-set 0 -o l.png").err, "have no area"));
}
