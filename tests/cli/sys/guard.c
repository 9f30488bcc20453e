/* Nothing that is written replaces an input. */
#include "cli/job/project.h"
#include "sys/path.h"

#define TRIANGLE "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n"
#define POINTER "version https://git-lfs.example/spec/v1\noid sha256:00\nsize 9\n"

Test(guard, no_command_writes_over_what_it_read) {
    static const char *const commands[] = {
        "check r.yaml --update --golden art",
        "check r.yaml --junit art/wall.png",
        "check r.yaml --junit r.yaml",
        "check r.yaml --report page",
        "build r.yaml --depfile v1/wall.png",
        "wear art/wall.png --variants 2 --output 'v<variant>/wall.png'",
        "wear art/wall.png --variants 2 --output 'new/../v<variant>/wall.png'",
        "lightbake m.obj --size 8 -o o.png --depfile m.mtl",
        "diff art/wall.png art/wall.png -o v1/wall.png"};
    write_texture("art/wall.png", 8, 1);
    write_jobs("r.yaml", "- wear: {input: art/wall.png, output: wall.png}");
    test_write_text("m.obj", "mtllib m.mtl\nusemtl red\n" TRIANGLE);
    test_write_text("m.mtl", "newmtl red\nKd 1 0 0\n");
    test_shell_ok("mkdir page; ln -s art v1; "
                  "ln -s ../r.yaml page/index.html");
    const char *before = snapshot();
    for (size_t i = 0; i < SURF_COUNT(commands); i++) {
        test_shell_refuses("replace", "surftool %s", commands[i]);
        cr_assert_str_eq(snapshot(), before, "%s", commands[i]);
    }
}

Test(guard, another_hard_link_of_an_input_may_be_replaced_but_not_the_input) {
    write_texture("a.png", 8, 1);
    test_shell_ok("cp a.png kept; ln a.png b.png; ln a.png c.png; ln -s . v0");
    test_shell_ok("surftool wear a.png -o b.png && cmp a.png kept && ! cmp -s a.png b.png");
    test_shell_refuses("replace", "surftool wear a.png --output 'v<variant>/a.png'");
}

Test(guard, a_git_lfs_pointer_is_named_whatever_it_stands_for) {
    static const char *const commands[] = {"wear p.png",       "wear a.png --palette p.lmp",
                                           "lightbake p.bsp",  "mesh p.glb",
                                           "info p.wad",       "build p.yaml",
                                           "diff a.png p.png", "digest p.png",
                                           "digest -c p.fnv",  "lightbake p.pak/maps/a.bsp"};
    write_texture("a.png", 8, 1);
    test_write_text("pointer", POINTER);
    test_shell_ok("for end in png lmp bsp glb wad yaml fnv pak; do cp pointer p.$end; done");
    for (size_t i = 0; i < SURF_COUNT(commands); i++)
        test_shell_refuses("Git LFS pointer", "surftool %s", commands[i]);
    test_write_text("m.obj", "mtllib m.mtl\nusemtl red\n" TRIANGLE);
    test_write_text("m.mtl", POINTER);
    test_shell_refuses("Git LFS pointer", "surftool lightbake m.obj --size 8 --strict -o o.png");
    test_write_text("m.mtl", "newmtl red\nmap_Kd p.png\n");
    test_shell_refuses("Git LFS pointer",
                       "surftool lightbake m.obj --size 8 --strict --output.atlas o.png");
}

Test(guard, names_fold_as_on_windows_and_macos) {
    cr_expect_str_eq(path_folded(test_arena(), "Wall/ÉÞ×ĄĹŽΩЖЁ.PNG\xc3"), "wall/éþ×ąĺžωжё.png\xc3");
}

/* The first job ends before the second has said which files it needs. */
Test(guard, a_file_that_a_later_model_refers_to_is_not_replaced) {
    write_texture("a.png", 8, 1);
    write_texture("art/paint.png", 8, 2);
    test_write_text("art/m.obj", "mtllib m.mtl\nusemtl red\n" TRIANGLE);
    test_write_text("art/m.mtl", "newmtl red\nmap_Kd paint.png\n");
    write_jobs("r.yaml", "- wear: {input: a.png, output: paint.png}\n- lightbake: {model: "
                         "art/m.obj, size: 8, output: {atlas: o.png}}");
    const char *before = snapshot();
    test_shell_refuses("replace", "surftool build r.yaml -o art -j 1");
    cr_expect_str_eq(snapshot(), before);
    test_shell_ok("cp art/paint.png kept; mkdir out; cp a.png out/paint.png; surftool build r.yaml "
                  "-o out -j 1 && surftool digest --check out/r.fnv");
}
