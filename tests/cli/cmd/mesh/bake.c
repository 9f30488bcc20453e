#include "base/maths.h"
#include "support/support.h"

#include <math.h>

/* Quads, each with a side of 1, that face up, down and towards +z. */
#define UP "v 0 0 1\nv 1 0 1\nv 1 0 0\nv 0 0 0\n"
#define DOWN "v 5 0 0\nv 6 0 0\nv 6 0 1\nv 5 0 1\n"
#define FRONT "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"
#define FACE "f -4/-4 -3/-3 -2/-2 -1/-1\n"
#define ISLAND(left, bottom, right, top)                                                           \
    "vt " #left " " #bottom "\nvt " #right " " #bottom "\nvt " #right " " #top "\nvt " #left       \
    " " #top "\n" FACE
#define WHOLE ISLAND(0, 0, 1, 1)
#define SHEET(z) "v -1 -1 " #z "\nv 2 -1 " #z "\nv 2 2 " #z "\nv -1 2 " #z "\n"
#define BARE_FACE "f -4 -3 -2 -1\n"
#define CRATE "\"$SOURCE/fixtures/crate.obj\""

static unsigned sample_of(const surf_image *image, uint32_t x, uint32_t y, int channel) {
    uint8_t rgba[4];
    surf_image_read8(image, x, y, 1, rgba);
    return rgba[channel];
}

/* Bakes one map of m.obj, 16 texels a side unless the flags say otherwise. */
static surf_image *bake(const char *map, const char *flags) {
    test_shell_ok("surftool mesh m.obj %s --output.%s out.png %s",
                  strstr(flags, "--size") ? "" : "--size 16", map, flags);
    return test_read_png("out.png");
}

static bool is_all(const surf_image *image, int channel, unsigned value) {
    for (uint32_t i = 0; i < surf_image_area(image); i++)
        if (sample_of(image, i % image->width, i / image->width, channel) != value) return false;
    return true;
}

Test(mesh_bake, a_model_alone_gives_an_occlusion_map_beside_it) {
    test_write_text("prop.obj", UP ISLAND(0, 0, 0.1, 0.1));
    test_shell_ok("surftool mesh prop.obj");
    const surf_image *ao = test_read_png("prop_ao.png");
    cr_expect(ao->width == 1024 && is_all(ao, 0, 255), "every texel that a filter reads is filled");
}

Test(mesh_bake, gutters_take_the_nearest_island_as_far_as_the_padding_goes) {
    test_write_text("m.obj", UP ISLAND(0.125, 0, 0.25, 1) DOWN ISLAND(0.75, 0, 0.875, 1));
    const surf_image *all = bake("world_normal", ""), *one = bake("world_normal", "--padding 1");
    const surf_image *coverage = bake("coverage", "");
    for (uint32_t x = 0; x < 16; x++) {
        bool padded = (x >= 1 && x <= 4) || (x >= 11 && x <= 14);
        cr_expect_eq(sample_of(all, x, 7, 1), x < 8 ? 255 : 0, "x %u", x);
        cr_expect_eq(sample_of(one, x, 7, 0), padded ? 128 : 0, "x %u", x);
        cr_expect_eq(sample_of(coverage, x, 7, 0) > 0, x / 2 == 1 || x / 2 == 6, "x %u", x);
    }
}

/* Facing up or towards +z, green plus blue is 255 + 128; mixing in the black background lowers it.
 */
static unsigned green_plus_blue(const surf_image *image, uint32_t x, uint32_t y) {
    return sample_of(image, x, y, 1) + sample_of(image, x, y, 2);
}

static unsigned darkest_in_mip(const surf_image *image, uint32_t step) {
    unsigned darkest = UINT32_MAX;
    for (uint32_t top = 0; top < image->height; top += step)
        for (uint32_t left = 0; left < image->width; left += step) {
            unsigned sum = 0;
            for (uint32_t i = 0; i < step * step; i++)
                sum += green_plus_blue(image, left + i % step, top + i / step);
            darkest = SURF_MIN(darkest, sum / (step * step));
        }
    return darkest;
}

Test(mesh_bake, no_mip_level_holds_background) {
    test_write_text("m.obj", UP ISLAND(0.1, 0.1, 0.3, 0.2) FRONT ISLAND(0.7, 0.6, 0.8, 0.9));
    const surf_image *all = bake("world_normal", ""), *one = bake("world_normal", "--padding 1");
    for (uint32_t step = 1; step <= 16; step *= 2) {
        cr_expect_eq(darkest_in_mip(all, step), 383, "step %u", step);
        cr_expect_lt(darkest_in_mip(one, step), 383, "step %u", step);
    }
}

static double bilinear_at(const surf_image *image, double u, double v) {
    double x = u * image->width - 0.5, y = (1 - v) * image->height - 0.5, sum = 0;
    for (uint32_t k = 0; k < 4; k++) {
        uint32_t column = (uint32_t)x + k % 2, row = (uint32_t)y + k / 2;
        sum += (1 - fabs(x - column)) * (1 - fabs(y - row)) * green_plus_blue(image, column, row);
    }
    return sum;
}

Test(mesh_bake, bilinear_filtering_along_an_islands_edge_reads_only_the_island) {
    static const double uvs[4][2] = {{0.13, 0.21}, {0.88, 0.37}, {0.42, 0.9}, {0.13, 0.21}};
    test_write_text("m.obj", UP "vt .13 .21\nvt .88 .37\nvt .42 .9\nf 1/1 2/2 3/3\n");
    for (int padding = 0; padding <= 1; padding++) {
        const surf_image *image = bake("world_normal", padding ? "--padding 1" : "--padding 0");
        int dark = 0;
        for (int i = 0; i < 300; i++) {
            const double *from = uvs[i / 100], *to = uvs[i / 100 + 1], t = i % 100 / 100.0;
            dark += bilinear_at(image, from[0] + t * (to[0] - from[0]),
                                from[1] + t * (to[1] - from[1])) < 382.999;
        }
        cr_expect_eq(dark == 0, padding, "%d dark with padding %d", dark, padding);
    }
}

Test(mesh_bake, a_mirrored_solid_stays_open_and_faces_outwards) {
    static const float tetrahedron[12][5] = {
        {0, 0, 0, 0, 0}, {0, 0, 1, 0.5F, 0},    {0, 1, 0, 0, 0.5F}, {0, 0, 0, 0.5F, 0},
        {1, 0, 0, 1, 0}, {0, 0, 1, 0.5F, 0.5F}, {0, 0, 0, 0, 0.5F}, {0, 1, 0, 0.5F, 0.5F},
        {1, 0, 0, 0, 1}, {1, 0, 0, 0.5F, 0.5F}, {0, 1, 0, 1, 0.5F}, {0, 0, 1, 0.5F, 1}};
    test_write("m.bin", tetrahedron, sizeof tetrahedron);
    for (int outer = -1; outer <= 1; outer += 2) {
        test_shell_ok(
            "echo \"{'asset':{'version':'2.0'},'buffers':[{'uri':'m.bin','byteLength':240}],"
            "'bufferViews':[{'buffer':0,'byteLength':240,'byteStride':20}],"
            "'nodes':[{'children':[1],'scale':[%d,1,1]},{'mesh':0,'scale':[-1,1,1]}],'accessors':["
            "{'bufferView':0,'count':12,'componentType':5126,'type':'VEC3'},"
            "{'bufferView':0,'byteOffset':12,'count':12,'componentType':5126,'type':'VEC2'}],"
            "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'TEXCOORD_0':1}}]}]}\" |"
            "tr \\' '\"' > m.gltf && surftool mesh m.gltf --size 16 --ao-distance 9 "
            "--output.ao a.png --output.world_normal n.png",
            outer);
        cr_expect(is_all(test_read_png("a.png"), 0, 255), "outer %d", outer);
        cr_expect_eq(sample_of(test_read_png("n.png"), 1, 1, 0), outer > 0 ? 255 : 0);
    }
}

Test(mesh_bake, a_small_job_cannot_ask_for_endless_work) {
    test_write_text("m.obj", UP ISLAND(0, 0, 10, 100));
    test_shell_refuses("2^32 texels", "surftool mesh m.obj --size 4096 --output.id '<UDIM>.png'");
    test_shell_refuses("2^36 samples", "surftool mesh m.obj --size 2048 --samples 65536");
    test_shell_refuses("1000 tiles",
                       "surftool mesh m.obj --output.ao '<UDIM>.png' --output.preview p.png");
}

Test(mesh_bake, keys_for_other_outputs_are_accepted_and_change_nothing) {
    test_write_text("m.obj", UP WHOLE);
    cr_expect(is_all(bake("world_normal", "--ao-distance 2 --show id --camera.yaw 5"), 1, 255));
}

Test(mesh_bake, a_sliver_between_texel_centres_gets_its_own_value) {
    test_write_text("m.obj", UP ISLAND(0, 0, 0.5, 1) DOWN ISLAND(0.57, 0.1, 0.58, 0.9));
    const surf_image *normals = bake("world_normal", "");
    cr_expect(sample_of(normals, 9, 8, 1) == 0 && sample_of(normals, 7, 8, 1) == 255);
}

Test(mesh_bake, overlap_is_counted_the_first_triangle_wins_and_strict_refuses) {
    test_write_text("m.obj", UP WHOLE DOWN ISLAND(0, 0, 0.5, 0.5));
    test_run run = test_shell_ok("surftool mesh m.obj --size 16 --json");
    cr_expect(strstr(run.out, "overlap on 64 of 256"), "%s", run.out);
    cr_expect(is_all(bake("world_normal", "-j 3"), 1, 255));
    test_shell_refuses("overlap", "surftool mesh m.obj --size 16 --strict");
}

Test(mesh_bake, materials_and_objects_are_baked_one_at_a_time) {
    test_write_text("m.obj",
                    "o floor\nusemtl a\n" FRONT WHOLE "o lid\nusemtl b\n" SHEET(0.01) WHOLE);
    test_shell_refuses("share 256 texels", "surftool mesh m.obj --size 16 --strict");
    cr_expect(is_all(bake("ao", "--material b --strict"), 0, 255));
    cr_expect(is_all(bake("ao", "--object 0 --strict"), 0, 0));
    cr_expect(is_all(bake("ao", "--object floor --isolate true"), 0, 255));
    test_shell_refuses("1 \"b\"", "surftool mesh m.obj --material c");
    test_shell_refuses("no triangle", "surftool mesh m.obj --material a --object lid");
}

Test(mesh_bake, uvs_outside_the_square_wrap_or_are_clipped_or_make_udim_tiles) {
    test_write_text("m.obj", UP ISLAND(0, 0, 0.5, 0.5) DOWN ISLAND(1.5, 0, 2, 0.5)
                                 FRONT ISLAND(0, 1.5, 1, 2));
    cr_expect(is_all(bake("coverage", "--strict"), 0, 255));
    cr_expect_eq(sample_of(bake("coverage", "--outside clip"), 12, 12, 0), 0);
    test_run run =
        test_shell_ok("surftool mesh m.obj --size 16 --output.world_normal 'n.<UDIM>.png'"
                      " --output.preview p.png --preview-size 32 | wc -l");
    cr_expect_str_eq(run.out, "4\n");
    cr_expect(is_all(test_read_png("n.1001.png"), 1, 255) &&
              is_all(test_read_png("n.1002.png"), 1, 0));
    cr_expect(is_all(test_read_png("n.1011.png"), 2, 255));
    test_shell_refuses("<UDIM>", "surftool mesh m.obj --output.ao 'a<UDIM>.png' --output.id i.png");
}

Test(mesh_bake, position_is_sixteen_bits_with_v_up_and_the_same_from_obj_and_gltf) {
    test_write_text("m.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n");
    test_write("m.bin", (float[]){0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 1, 1, 1, 0, 0}, 60);
    test_shell_ok("echo \"{'asset':{'version':'2.0'},'buffers':[{'uri':'m.bin','byteLength':60}],"
                  "'bufferViews':[{'buffer':0,'byteLength':60}],'nodes':[{'mesh':0}],'accessors':["
                  "{'bufferView':0,'count':3,'componentType':5126,'type':'VEC3'},"
                  "{'bufferView':0,'byteOffset':36,'count':3,'componentType':5126,'type':'VEC2'}],"
                  "'meshes':[{'primitives':[{'attributes':{'POSITION':0,'TEXCOORD_0':1}}]}]}\" |"
                  "tr \\' '\"' > m.gltf && surftool mesh m.gltf --size 16 --output.position g.png");
    const surf_image *position = bake("position", "");
    uint16_t rgba[4];
    surf_image_read16(position, 2, 12, 1, rgba);
    cr_expect(rgba[0] == 10240 && rgba[1] == 14336 && rgba[2] == 0, "%u %u", rgba[0], rgba[1]);
    cr_expect_eq(surf_image_digest(position), surf_image_digest(test_read_png("g.png")));
    cr_expect_not(surf_image_is_deep(bake("position", "--depth 8")));
}

Test(mesh_bake, the_top_of_a_dome_is_green_in_opengl_and_directx_differs_only_in_green) {
    test_write_text("m.obj", FRONT WHOLE);
    test_write_text("dome.obj", FRONT "v .5 .5 .25\nf 1 2 5\nf 2 3 5\nf 3 4 5\nf 4 1 5\n");
    const surf_image *gl = bake("normal", "--high dome.obj --front 1 --strict");
    const surf_image *dx = bake("normal", "--high dome.obj --front 1 --green directx");
    cr_expect(sample_of(gl, 8, 1, 1) == 185 && sample_of(gl, 14, 8, 0) == 185);
    for (uint32_t y = 0; y < 16; y++) {
        cr_expect(sample_of(gl, 3, y, 0) == sample_of(dx, 3, y, 0) &&
                  sample_of(gl, 3, y, 2) == sample_of(dx, 3, y, 2));
        cr_expect_leq(sample_of(gl, 3, y, 1) + sample_of(dx, 3, y, 1) - 255, 1);
    }
}

Test(mesh_bake, a_smooth_model_baked_onto_itself_is_flat) {
    test_write_text("m.obj", FRONT "v .4 .7 .3\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nvt .5 .5\ns 1\n"
                                   "f 1/1 2/2 5/5\nf 2/2 3/3 5/5\nf 3/3 4/4 5/5\nf 4/4 1/1 5/5\n");
    const surf_image *normal = bake("normal", "--high m.obj --strict");
    cr_expect(is_all(normal, 0, 128) && is_all(normal, 1, 128) && is_all(normal, 2, 255));
    cr_expect(is_all(bake("height", "--high m.obj --front 0 --rear 0 --strict"), 0, 128));
}

Test(mesh_bake, height_is_that_of_the_first_front_face_in_reach_and_misses_are_counted) {
    test_write_text("m.obj", "o lid_low\n" FRONT WHOLE);
    test_write_text("cage.obj", "v 0 0 .9\nv 1 0 .9\nv 1 1 .9\nv 0 1 .9\n" BARE_FACE);
    test_write_text("h.obj", "o other\n" SHEET(0.6) BARE_FACE SHEET(0.3) "f -1 -2 -3 -4\n"
                                                                         "o LID_high\n" SHEET(-0.2)
                                                                             BARE_FACE);
    cr_expect(is_all(bake("height", "--high h.obj --front 1 --rear 1"), 0, 204));
    cr_expect(is_all(bake("height", "--high h.obj --front .5 --rear 1"), 0, 102));
    cr_expect(is_all(bake("height", "--high h.obj --cage cage.obj --height-range 1"), 0, 204));
    cr_expect(is_all(bake("height", "--high h.obj --front 1 --rear 1 --match-names true"), 0, 102));
    test_shell_refuses("256 of 256 texels missed",
                       "surftool mesh m.obj --high h.obj --size 16 --strict");
    test_shell_refuses("its `cage` has 6", "surftool mesh m.obj --high h.obj --cage h.obj");
    test_shell_refuses("lid_low", "surftool mesh m.obj --high cage.obj --match-names true");
}

Test(mesh_bake, averaged_rays_lean_over_a_hard_edge) {
    test_write_text("m.obj", FRONT WHOLE "v 1 0 0\nv 1 0 -1\nv 1 1 -1\nv 1 1 0\n" BARE_FACE);
    test_write_text("h.obj", SHEET(0.5) BARE_FACE);
    const char *flags = "--high h.obj --front 1 --projection averaged";
    cr_expect(is_all(bake("height", "--high h.obj --front 1"), 0, 191));
    cr_expect_float_eq(sample_of(bake("height", flags), 15, 8, 0), 127.5 * (1 + 0.5 * 1.38), 2);
}

Test(mesh_bake, supersampling_averages_all_but_ids) {
    test_write_text("m.obj",
                    UP ISLAND(0, 0, 0.53125,
                              1) "v 0 1 1\nv 1 1 1\nv 1 1 0\nv 0 1 0\n" ISLAND(0.53125, 0, 1, 1));
    cr_expect_eq(sample_of(bake("position", "--supersample 4"), 8, 8, 1), 128);
    const surf_image *ids = bake("id", "--supersample 4 --id-by island");
    cr_expect(sample_of(ids, 0, 0, 0) == 255 && sample_of(ids, 15, 0, 0) == 0);
    cr_expect_eq(sample_of(ids, 8, 8, 0) % 255, 0);
}

static double mean_error(const surf_image *a, const surf_image *b) {
    double sum = 0;
    for (uint32_t i = 0; i < 32 * 32; i++)
        sum += fabs((double)sample_of(a, i % 32, i / 32, 0) - sample_of(b, i % 32, i / 32, 0));
    return sum / (32 * 32);
}

Test(mesh_bake, sixty_four_rays_come_within_a_step_or_two_of_thousands) {
    test_write_text("m.obj", FRONT WHOLE "v 0 .3 .6\nv 1.5 0 .5\nv .3 1 .7\nf -3 -2 -1\n");
    const surf_image *truth =
        bake("ao", "--size 32 --ao-distance 9 --samples 2048 --denoise false");
    double clean = mean_error(bake("ao", "--size 32 --ao-distance 9"), truth);
    double raw = mean_error(bake("ao", "--size 32 --ao-distance 9 --denoise false"), truth);
    cr_expect(clean < 1.5 && clean < raw / 2, "%g, and %g unfiltered", clean, raw);
}

Test(mesh_bake, holes_in_a_masked_texture_let_rays_through) {
    test_write_text("m.obj",
                    "mtllib m.mtl\nusemtl a\n" FRONT WHOLE "usemtl net\n" SHEET(0.01) WHOLE);
    test_write_text("m.mtl", "newmtl net\nmap_Kd C:\\art\\net.png\nmap_d net.png\n");
    test_shell_refuses("net.png", "surftool mesh m.obj --size 16 --material a --strict");
    test_write_png("net.png", test_image(2, 2, SURF_RGBA8));
    cr_expect(is_all(bake("ao", "--material a --strict"), 0, 255));
}

Test(mesh_bake, a_texture_scale_past_the_range_of_coordinates_is_refused) {
    test_write_text("m.obj", "mtllib m.mtl\nusemtl a\n" FRONT WHOLE);
    test_write_text("m.mtl", "newmtl a\nmap_Kd -s 1e30 1 net.png\n");
    test_shell_refuses("-1e9 to 1e9", "surftool mesh m.obj --size 4");
}

Test(mesh_bake, no_map_depends_on_threads_kernels_or_the_other_outputs) {
    const char *pair = "surftool mesh \"$SOURCE/fixtures/crate_low.obj\" --high " CRATE
                       " --size '[37,29]' --samples 20 --preview-size 48";
    test_shell_ok("maps='ao bent_normal curvature height id normal position preview thickness';"
                  "for m in $maps; do all=\"$all --output.$m $m.png\";"
                  " SURFTOOL_SIMD=off %s -j 1 --output.$m $m.png || exit; done > alone &&"
                  "%s -j 3 $all > together && cmp alone together",
                  pair, pair);
}

Test(mesh_bake, what_cannot_be_baked_is_refused_with_advice) {
    test_write_text("bare.obj", FRONT BARE_FACE);
    test_write_text("m.obj", FRONT WHOLE DOWN BARE_FACE);
    test_write_text("m.fbx", "Kaydara FBX Binary  ");
    test_shell_refuses("unwrap", "surftool mesh bare.obj");
    test_shell_ok("surftool mesh bare.obj --output.preview p.png --preview-size 32 --strict");
    test_shell_refuses("2 of its triangles have no UVs", "surftool mesh m.obj --size 4 --strict");
    test_shell_refuses("no UV set 1", "surftool mesh m.obj --uv-set 1");
    test_shell_refuses("without `high`", "surftool mesh m.obj --front 1");
    test_shell_refuses("FBX", "surftool mesh m.fbx");
    test_shell_refuses("vertex colours",
                       "surftool mesh m.obj --output.id i.png --id-by vertex_color");
}

/* Drawn tile by tile, this would be ten thousand pictures of the audit's size. */
Test(mesh_bake, info_audits_a_floor_that_tiles_a_hundred_times_each_way) {
    test_write_text("m.obj", UP ISLAND(0, 0, 100, 100));
    const char *said = test_shell_ok("surftool info m.obj | tr -s ' '").out;
    cr_expect(strstr(said, "coverage 1\n") && strstr(said, "overlapping_texels 1048576\n"), "%s",
              said);
}

Test(mesh_bake, info_lists_a_models_names_and_audits_its_uvs) {
    test_write_text("m.obj", "o lid\n" FRONT ISLAND(0, 0, 0.5, 1) UP ISLAND(0.25, 0, 0, 0.25));
    test_run run = test_shell_ok("surftool info m.obj | tr -s ' '");
    static const char *const lines[] = {"triangles 4\n", "objects lid\n", "coverage 0.5\n",
                                        "overlapping_texels 65536\n", "flipped_triangles 2\n"};
    for (size_t i = 0; i < SURF_COUNT(lines); i++)
        cr_expect(strstr(run.out, lines[i]), "no %s in %s", lines[i], run.out);
}
