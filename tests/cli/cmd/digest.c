#include "cli/job/project.h"

Test(digest_command, other_files_go_by_their_bytes_and_a_png_must_be_one) {
    cr_expect_str_eq(test_shell_ok("printf a > a.bin; surftool digest a.bin").out,
                     "af63dc4c8601ec8c  a.bin\n");
    test_shell_refuses("a.PNG: error: this is not a PNG", "cp a.bin a.PNG; surftool digest a.PNG");
}

Test(digest_command, check_reads_lists_as_people_save_them_and_names_each_difference) {
    test_write_text("out/sub/a b", "a");
    test_write_text("out/r.fnv",
                    "\xef\xbb\xbf"
                    "AF63DC4C8601EC8C  sub\\a b \r\n\r\n0000000000000000  x.png#state");
    test_shell_ok("surftool digest --check out/r.fnv");
    test_write_text("out/r.fnv", "0000000000000000  sub/a b\n0000000000000000  gone\n");
    test_run run = test_shell("surftool digest --check out/r.fnv");
    cr_expect(run.status == 1 && strstr(run.out, "sub/a b: differs") && strstr(run.out, "gone: "));
    cr_expect_eq(test_shell(": > e.fnv; surftool digest --check e.fnv").status, 1);
    test_shell_refuses("e.fnv:2:1",
                       "printf '\\n<<<<<<< HEAD\\n' > e.fnv; surftool digest --check e.fnv");
}

Test(digest_command, info_describes_a_picture_inside_a_pak) {
    write_texture("a.png", 9, 1);
    surf_bytes png = test_read("a.png");
    surf_buffer pak = {0};
    surf_put_text(&pak, "PACK");
    surf_put_u32(&pak, 12);
    surf_put_u32(&pak, 64);
    surf_put(&pak, (char[56]){"gfx/A.png"}, 56);
    surf_put_u32(&pak, 76);
    surf_put_u32(&pak, (uint32_t)png.size);
    surf_put(&pak, png.data, png.size);
    test_write("p.pak", pak.data, pak.size);
    test_write("cut.pak", pak.data, pak.size - 1);
    surf_buffer_free(&pak);
    cr_expect(strstr(test_shell_ok("surftool info p.pak").out, "gfx/A.png"));
    cr_expect(strstr(test_shell_ok("surftool info p.pak/gfx/a.png --json").out, "\"width\": 9"));
    test_shell_refuses("p.pak holds no gfx/b.png", "surftool info p.pak/gfx/b.png");
    test_shell_refuses("cut.pak: error: the entry gfx/A.png", "surftool info cut.pak/gfx/a.png");
}

Test(digest_command, names_stay_text_in_json) {
    write_texture("a\"\xe9.png", 8, 1);
    cr_expect(strstr(test_shell_ok("surftool wear a*.png --json").out,
                     "\"path\": \"a\\\"\xc3\xa9_worn.png\""));
}
