#include "cli/share/stage.h"

#define EXAMPLE "\"$SOURCE/tests/install/example.c\""
#define STRICTLY " -Wall -Wextra -pedantic -Werror $TEST_SANITIZERS "

/* The example's first three steps, as the command line takes them. */
static const char *expected_output(void) {
    test_write_text(
        "same.yaml",
        "version: 1\njobs:\n"
        "  - mesh: {size: 64, output: 1-tile.png, draws: [{mode: fan, paint: {color: [1, 0.75, "
        "0.25]},\n"
        "      positions: [[0, 0], [64, 0], [64, 64], [0, 64]]}]}\n"
        "  - wear: {input: 1-tile.png, material: metal, output: 2-worn.png}\n"
        "  - wetsim: {method: classic, input: 2-worn.png, ticks: 30, output: 3-wet.png,\n"
        "      stains: [{uv: [0.5, 0.25], major: 0.25}]}\n");
    return test_shell_ok("surftool build same.yaml | grep -v '#' && echo 'lit to 100'").out;
}

static void expect_example_works(const char *commands) {
    const char *printed = test_shell_ok(WITH_STAGE "%s", commands).out,
               *expected = expected_output();
    cr_expect_str_eq(printed, expected, "%s\nis not\n%s", printed, expected);
}

Test(install, a_c_program_on_the_shared_library_gets_the_command_lines_pixels) {
    expect_example_works("$TEST_CC -std=c99" STRICTLY EXAMPLE
                         " $(pkg-config --cflags --libs surftool)"
                         " && readelf -d a.out | grep -q 'libsurftool.so.1]' && ./a.out");
}

Test(install, a_c_program_wears_a_model_as_the_command_line_does) {
    test_write_text("panel.obj",
                    "usemtl oak\nv 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3\nf 1 3 4\n");
    const char *expected = test_shell_ok("surftool wear panel.obj --amount 0.8 --size 64 --output "
                                         "'{model: p.glb, albedo: <set>.png}' | grep oak")
                               .out;
    cr_expect_str_eq(test_shell_ok(WITH_STAGE "$TEST_CC -std=c99" STRICTLY
                                              "\"$SOURCE/tests/install/prop.c\" "
                                              "$(pkg-config --cflags --libs surftool) && ./a.out")
                         .out,
                     expected);
}

Test(install, the_same_program_is_cplusplus_and_links_statically) {
    expect_example_works("case $TEST_CC in *clang*) cxx=clang++ ;; *) cxx=g++ ;; esac; "
                         "$cxx -std=c++11" STRICTLY "-x c++ " EXAMPLE
                         " -x none $(pkg-config --static "
                         "--cflags --libs surftool | sed s/-lsurftool/-l:libsurftool.a/) && "
                         "LD_LIBRARY_PATH= ./a.out");
}

Test(install, cmake_finds_both_libraries_in_an_installation_that_has_moved) {
    test_write_text("CMakeLists.txt", "cmake_minimum_required(VERSION 3.20)\n"
                                      "project(user C)\n"
                                      "find_package(surftool 1.0 REQUIRED)\n"
                                      "foreach(kind shared static)\n"
                                      "  add_executable(${kind} example.c)\n"
                                      "  target_link_libraries(${kind} surftool::${kind})\n"
                                      "endforeach()\n");
    expect_example_works(
        "cp " EXAMPLE " . && mkdir moved && cp -R " STAGE "/lib " STAGE "/include moved && "
        "CC=$TEST_CC CFLAGS=$TEST_SANITIZERS CMAKE_PREFIX_PATH=$PWD/moved "
        "cmake -B b -G Ninja >&2 && ninja -C b >&2 && ! grep -q /stage/ b/build.ninja && "
        "b/shared >&2 && b/static");
}

Test(install, the_libraries_export_just_what_the_header_declares) {
    test_shell_ok("$TEST_CC -E -P " STAGE "/include/surftool.h | tr -d '\\n' | tr ';' '\\n' | "
                  "sed -n 's/.*visibility(\"default\")))[^(]*\\(surf_[a-z0-9_]*\\)(.*/\\1/p' | "
                  "sort > declared && grep -qx surf_wear declared");
    static const char *const lists[] = {"-D libsurftool.so", "-g libsurftool.a"};
    for (size_t i = 0; i < SURF_COUNT(lists); i++) {
        test_run run = test_shell("(cd " STAGE "/lib && nm --defined-only %s) | "
                                  "awk 'NF == 3 && $3 !~ /^_/ {print $3}' | sort | diff declared -",
                                  lists[i]);
        cr_expect_eq(run.status, 0, "%s:\n%s", lists[i], run.out);
    }
}

Test(install, uninstall_removes_all_that_install_placed_and_nothing_else) {
    test_shell_ok("mkdir 'the root' && cp -R " STAGE
                  " 'the root/opt' && touch 'the root/opt/bin/other'");
    test_shell_ok("make -s -C \"$SOURCE\" uninstall DESTDIR=\"$PWD/the root\" PREFIX=/opt");
    const char *left = test_shell_ok("find . ! -type d -o -name '*surftool*'").out;
    cr_expect_str_eq(left, "./the root/opt/bin/other\n", "%s", left);
}
