/* `wear` and `wetsim` on a model's own materials, through the command line. */
#include "geom/asset/pictures.h"
#include "support/gltf.h"

#define WEAR "surftool wear walls.obj --size 32 "
#define MASKS "--output '{model: w.glb, mask: \"<set>.png\"}' "

/* Three walls side by side, each with a material and the whole UV square. */
static void write_walls(void) {
    static const char *const names[] = {"Hose_left", "hose2", "Glass"};
    const char *obj = "mtllib walls.mtl\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\n";
    for (int i = 0; i < 3; i++)
        obj = surf_arena_printf(test_arena(),
                                "%susemtl %s\nv %d 0 0\nv %d.9 0 0\nv %d.9 1 0\nv %d 1 0\n"
                                "f -4/1 -3/2 -2/3 -1/4\n",
                                obj, names[i], i, i, i, i);
    test_write_text("walls.obj", "%s", obj);
    test_write_text("walls.mtl", "newmtl Hose_left\nKd 0.2 0.3 0.4\nnewmtl hose2\nKd 0.2 0.3 0.4\n"
                                 "newmtl Glass\nKd 0.25 0.5 0.75\n");
}

static uint64_t digest_of(const char *path) {
    return surf_image_digest(test_read_png(path));
}

static surf_material *written_material(const char *path, size_t index) {
    surf_asset *asset = test_asset_of(test_read(path));
    MUST(surf_asset_load_material(asset, &asset->materials.items[index], SURF_ALL_ROLES, &err));
    return &asset->materials.items[index];
}

static void expect_plain_glass(const char *path) {
    const surf_material *glass = written_material(path, 2);
    for (size_t role = 0; role < SURF_TEXTURE_SLOTS; role++)
        cr_expect_not(glass->textures[role].picture, "role %zu", role);
    cr_expect(glass->base_color.r == 0.25F && glass->base_color.b == 0.75F);
}

/* The JSON report, without blanks and with apostrophes for quotes. */
static const char *report_of(const char *command) {
    test_shell_ok("%s --json > report.json", command);
    return test_shell_ok("tr -d ' \\n' < report.json | tr '\"' \"'\"").out;
}

Test(whole_models, patterns_fit_in_any_case_and_the_later_one_wins_key_by_key) {
    write_walls();
    const char *report =
        report_of(WEAR "-o w.glb --material stone --materials "
                       "'{\"HOSE*\": {material: copper}, \"hose?\": {material: wood}, "
                       "\"*left\": {amount: 1}}'");
    cr_expect(strstr(report, "'materials':{'Hose_left':'copper','hose2':'wood','Glass':'stone'}"),
              "%s", report);
}

Test(whole_models, a_key_for_every_material_is_that_key_for_the_job) {
    write_walls();
    test_shell_ok(WEAR MASKS);
    uint64_t usual = digest_of("hose2.png");
    const char *for_job = test_shell_ok(WEAR MASKS "--amount 0.9 --moss 2").out;
    cr_expect_neq(digest_of("hose2.png"), usual);
    cr_expect_str_eq(test_shell_ok(WEAR MASKS "--moss 2 --materials '{\"*\": {amount: 0.9}}'").out,
                     for_job);
}

Test(whole_models, a_material_at_amount_0_is_neither_worn_nor_stained) {
    write_walls();
    test_shell_ok(WEAR "-o w.glb --materials '{glass: {amount: 0}}'");
    expect_plain_glass("w.glb");
    cr_expect(written_material("w.glb", 1)->textures[SURF_TEXTURE_BASE_COLOR].picture);
    const char *stain =
        "surftool wetsim walls.obj --size 32 --ticks 2 --cell-size 0.02 --stains "
        "'[{ray: {from: [2.5, 0.5, 1], direction: [0, 0, -1]}, major: 0.3}]' -o s.glb";
    test_shell_ok("%s", stain);
    cr_expect(written_material("s.glb", 2)->textures[SURF_TEXTURE_BASE_COLOR].picture);
    test_shell_ok("%s --materials '{\"gl*\": {amount: 0}}'", stain);
    expect_plain_glass("s.glb");
}

Test(whole_models, a_pattern_that_fits_nothing_and_a_key_of_the_whole_job_are_refused) {
    write_walls();
    test_write_text("r.yaml", "version: 1\nwear:\n  model: walls.obj\n  output: w.glb\n"
                              "  materials:\n    Hose: {amount: 0}\n");
    test_shell_refuses("r.yaml:6:5: error: `Hose` fits no material of the model, which has "
                       "\"Hose_left\", \"hose2\", \"Glass\"",
                       "surftool build r.yaml");
    test_shell_refuses("`unwrap`", WEAR "-o w.glb --materials '{Glass: {unwrap: never}}'");
    test_shell_refuses("amount", WEAR "-o w.glb --materials '{Glass: {amount: 2}}'");
    test_shell_refuses("<set>", WEAR "--output '{model: w.glb, mask: mask.png}'");
    cr_expect_not(test_exists("w.glb"));
}

Test(whole_models, a_swatch_gives_way_to_a_picture_that_can_show_marks) {
    write_walls();
    test_write_text("walls.mtl",
                    "newmtl Hose_left\nmap_Kd dot.png\nnewmtl hose2\nmap_Kd small.png\n"
                    "newmtl Glass\n");
    test_write_png("dot.png", test_flat_image(1, 200, 0, 0, 255));
    test_write_png("small.png", test_flat_image(16, 200, 0, 0, 255));
    cr_expect(strstr(report_of(WEAR "-o w.glb --strict"), "'unwrapped':['Hose_left']"));
    cr_expect_eq(written_material("w.glb", 0)->textures[SURF_TEXTURE_BASE_COLOR].image->width, 32);
    cr_expect_eq(written_material("w.glb", 1)->textures[SURF_TEXTURE_BASE_COLOR].image->width, 16);
    test_shell_refuses("1 x 1 texels", WEAR "-o w.glb --strict --unwrap never");
}

Test(whole_models, an_mtl_picture_that_is_left_out_is_warned_of) {
    write_walls();
    test_write_text("walls.mtl",
                    "newmtl Hose_left\nnewmtl hose2\nnewmtl Glass\nmap_Ns rough.png\n");
    test_shell_refuses("`map_Ns`", WEAR "--amount 0 --strict -o w.glb");
    test_shell_ok("surftool mesh walls.obj --material Glass --size 8 --strict -o ao.png");
}
