#include "support/support.h"

#define CRATE "\"$SOURCE/fixtures/crate.obj\""

/* Adds a box with hard edges to OBJ text. */
static const char *with_box(const char *text, float x, float y, float z, float half) {
    for (int i = 0; i < 8; i++)
        text = surf_arena_printf(test_arena(), "%sv %g %g %g\n", text, x + (i & 1 ? half : -half),
                                 y + (i & 2 ? half : -half), z + (i & 4 ? half : -half));
    return surf_arena_printf(test_arena(),
                             "%sf -8 -6 -5 -7\nf -4 -3 -1 -2\nf -8 -7 -3 -4\nf -6 -2 -1 -5\n"
                             "f -8 -4 -2 -6\nf -7 -5 -1 -3\n",
                             text);
}

/* A cube, and a larger, blue one on which a red stud, 0.2 wide, stands up to 0.2 above the first.
 */
static void write_cubes(void) {
    test_write_text("low.obj", "%s", with_box("", 0, 0, 0, 0.5F));
    test_write_text(
        "high.mtl",
        "newmtl blue\nKd 0 0 1\nPr 0.2\nPm 1\nnewmtl red\nKd 1 0 0\nPr 0.2\nPm 1\nKe 0 3 0\n");
    const char *body = with_box("mtllib high.mtl\nusemtl blue\n", 0, 0, 0, 0.52F);
    test_write_text(
        "high.obj", "%s",
        with_box(surf_arena_printf(test_arena(), "%susemtl red\n", body), 0.2F, 0.6F, 0.2F, 0.1F));
}

/* Of the covered texels. */
static double share_with(const char *path, int channel) {
    const surf_image *map = test_read_png(path), *covered = test_read_png("c.png");
    double all = 0, found = 0;
    for (uint32_t i = 0; i < surf_image_area(map); i++) {
        uint8_t value[4], cover[4];
        surf_image_read8(map, i % map->width, i / map->width, 1, value);
        surf_image_read8(covered, i % map->width, i / map->width, 1, cover);
        all += cover[0] > 0;
        found += cover[0] && value[channel] > 187;
    }
    return found / all;
}

#define BAKE                                                                                       \
    "surftool mesh low.obj --high high.obj --unwrap always --size 192 --output.coverage c.png "

Test(mesh_asset, adaptive_rays_find_a_tall_stud_at_its_true_size) {
    write_cubes();
    test_run run =
        test_shell_ok(BAKE "--projection adaptive --strict --json --output '{albedo: a.png, "
                           "emissive: e.png, metallic_roughness: m.png, model: game.gltf}'");
    cr_expect_float_eq(share_with("a.png", 0), 0.04 / 6, 0.0012);
    cr_expect_float_eq(share_with("e.png", 1), 0.04 / 6, 0.0012);
    cr_expect(share_with("m.png", 2) == 1 && share_with("m.png", 1) == 0);
    cr_expect(strstr(run.out, "emissive_strength"));
    const char *written = (const char *)test_read("game.gltf").data;
    cr_expect(strstr(written, "baseColorTexture") && strstr(written, "emissiveTexture") &&
              strstr(written, "emissiveStrength"));
    cr_expect_not(strstr(written, "normalTexture") || strstr(written, "occlusionTexture"));
}

Test(mesh_asset, adaptive_rays_see_round_hard_edges) {
    write_cubes();
    test_write_text("high.obj", "%s", with_box("", 0, 0, 0, 0.6F));
    test_shell_ok(BAKE "--projection adaptive --supersample 1 --output.position p.png");
    /* Beyond 0.54 in x lie a face, and a strip of four others that straight rays never meet. */
    const surf_image *map = test_read_png("p.png");
    size_t in_strip = 0;
    for (uint32_t i = 0; i < surf_image_area(map); i++) {
        uint8_t at[4];
        surf_image_read8(map, i % map->width, i / map->width, 1, at);
        in_strip += at[0] > 243 && at[0] < 253;
    }
    cr_expect_gt(in_strip, 100);
}

Test(mesh_asset, other_projections_warn_of_what_they_cannot_reach) {
    write_cubes();
    cr_expect(strstr(test_shell_ok(BAKE "--output.normal n.png").err, "projection: adaptive"));
    test_shell_ok(BAKE "--front 0.21 --strict --output.normal n.png");
}

Test(mesh_asset, unwrapping_alone_writes_a_model_with_sound_uvs) {
    write_cubes();
    cr_expect(strstr(test_shell_ok("surftool mesh low.obj --unwrap always --size 64 --json").out,
                     "\"stretch\""));
    cr_expect(test_exists("low_unwrapped.glb") && !test_exists("low_ao.png"));
    test_shell_ok("surftool mesh low_unwrapped.glb --size 64 --samples 1 --strict");
}

Test(mesh_asset, a_bake_that_names_no_map_is_warned_of) {
    write_cubes();
    test_shell_refuses("nothing is baked", "surftool mesh " CRATE " --strict -o a.glb");
    test_shell_refuses("nothing is baked", "surftool mesh low.obj --high high.obj --unwrap always "
                                           "--size 64 --strict -o a.glb");
    test_shell_ok("surftool mesh low.obj --unwrap always --size 64 --strict -o a.glb");
}

Test(mesh_asset, each_texture_set_has_its_own_maps) {
    test_shell_ok("surftool mesh " CRATE
                  " --size 32 --samples 2 --output '{model: a.glb, ao: \"ao/<set>.png\"}'");
    cr_expect(test_exists("ao/iron.png") &&
              strcmp(test_shell_ok("ls ao | wc -l | tr -d ' '").out, "1\n") != 0);
    test_shell_refuses("<set>",
                       "surftool mesh " CRATE " --size 32 --output '{model: b.glb, ao: ao.png}'");
}

Test(mesh_asset, impossible_jobs_are_refused) {
    write_cubes();
    test_shell_refuses("unwrap", "surftool mesh low.obj --output '{model: a.glb, ao: ao.png}'");
    test_shell_refuses("chart_gap", "surftool mesh " CRATE " --chart-gap 4");
    test_shell_refuses("`size`", "surftool mesh low.obj --unwrap always --size 4");
    test_shell_refuses("UDIM", "surftool mesh low.obj --unwrap always --output.ao 'a.<UDIM>.png'");
    cr_expect_not(test_exists("a.glb"));
}
