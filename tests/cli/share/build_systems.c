#include "cli/share/stage.h"

/* File times are coarse, so a change waits for the clock to pass the last build. */
#define LATER "sleep 0.02; "

static void copy_example(void) {
    test_shell_ok("cp -R " STAGE "/share/surftool/recipes/build-systems/. . && cp " STAGE
                  "/share/surftool/ninja/surftool.ninja .");
}

/* Runs the build after a change, and expects the steps that ran and the pictures that changed. */
static void expect_rebuilt(const char *build, const char *change, const char *steps,
                           const char *pictures) {
    test_shell_ok(LATER "touch before; " LATER "%s", change);
    const char *said = test_shell_ok(WITH_STAGE "%s", build).out;
    static const char *const recipes[] = {"props", "puddle"};
    for (size_t i = 0; i < SURF_COUNT(recipes); i++)
        cr_expect_eq(strstr(said, recipes[i]) != NULL, strstr(steps, recipes[i]) != NULL,
                     "after `%s`, %s said:\n%s", change, build, said);
    const char *changed =
        test_shell_ok("find . -path '*/out/*.png' -newer before -printf '%%f\\n' | sort | xargs")
            .out;
    cr_expect_str_eq(changed, pictures, "after `%s`, %s wrote %s", change, build, changed);
}

static void expect_a_sound_step(const char *build) {
    expect_rebuilt(build, ":", "props puddle", "props_panel.png props_tiles.png puddle.png\n");
    expect_rebuilt(build, ":", "", "\n");
    expect_rebuilt(build, "touch art/panel.png", "props", "\n");
    expect_rebuilt(build, ":", "", "\n");
    expect_rebuilt(build, "cp art/tiles.png art/panel.png", "props", "props_panel.png\n");
    expect_rebuilt(build, "sed -i 's/ticks: 30/ticks: 3/' puddle.yaml", "puddle", "puddle.png\n");
    expect_rebuilt(build,
                   "mv art/panel.png 'art/é 1.png'; sed -i 's/panel.png, m/é 1.png, m/' props.yaml",
                   "props", "\n");
    expect_rebuilt(build, ":", "", "\n");
    expect_rebuilt(build, "touch art/é*", "props", "\n");

    test_run run = test_shell(WITH_STAGE "mv art/é* gone.png; %s 2>&1", build);
    cr_expect(run.status != 0 && strstr(run.out, "props.yaml:5:") && strstr(run.out, " 1.png"),
              "%s", run.out);
    test_shell_ok(WITH_STAGE "cp gone.png 'art/é 1.png'; %s", build);
}

static void expect_awkward_names_work(const char *build) {
    expect_rebuilt(
        build, "mv art/é* 'art/#$%:.png'; sed -i 's/art.é 1.png/\"art\\/#$%:.png\"/' props.yaml",
        "props", "\n");
    expect_rebuilt(build, ":", "", "\n");
    expect_rebuilt(build, "touch art/#*", "props", "\n");
    expect_rebuilt(build, "mv art/#* art/n.png; sed -i 's/#$%:/n/' props.yaml", "props", "\n");
}

Test(build_systems, make_rebuilds_just_what_changed) {
    copy_example();
    expect_a_sound_step("make");
    expect_awkward_names_work("make");
    expect_rebuilt("make", "rm out/props_tiles.png", "props", "props_tiles.png\n");
    expect_rebuilt("make", ":", "", "\n");
    test_shell_ok(WITH_STAGE "! make check && make accept && make check");
}

Test(build_systems, the_make_include_leaves_the_default_goal_alone) {
    copy_example();
    test_write_text("Makefile", "include $(STAGE)/share/surftool/make/surftool.mk\n"
                                "A := $(call surftool-bake,props.yaml,out/)\n"
                                "B := $(call surftool-bake, props.yaml, out)\n"
                                "first: ; @echo $(A) $(B)\n");
    test_run run = test_shell_ok(WITH_STAGE "make STAGE=" STAGE);
    cr_expect_str_eq(run.out, "out/props.fnv out/props.fnv\n");
    cr_expect_str_eq(run.err, "");
}

Test(build_systems, ninja_rebuilds_just_what_changed) {
    copy_example();
    expect_a_sound_step("ninja");
    expect_awkward_names_work("ninja");
    expect_rebuilt("ninja", "rm out/props_tiles.png", "props", "props_tiles.png\n");
    test_shell_ok("! ninja check && surftool check . --update && ninja check");
}

Test(build_systems, cmake_with_make_rebuilds_just_what_changed) {
    copy_example();
    test_shell_ok(WITH_STAGE "cmake -B b -G 'Unix Makefiles'");
    expect_a_sound_step("cmake --build b");
}

Test(build_systems, an_output_that_is_no_longer_made_is_removed) {
    copy_example();
    test_shell_ok(WITH_STAGE "cmake -B b -G Ninja && make && ninja -C b && " LATER
                             "sed -i s/puddle.png/pool.png/ puddle.yaml && make && ninja -C b");
    cr_expect_str_eq(test_shell_ok("ls out/p[ou]*.png b/out/p[ou]*.png").out,
                     "b/out/pool.png\nout/pool.png\n");
}

/* Debian's libraries go in lib/ARCH, where a project with no language does not look. */
Test(build_systems, cmake_finds_the_package_wherever_the_libraries_are) {
    copy_example();
    test_shell_ok(
        "env -u MAKEFLAGS make -s -C \"$SOURCE\" -o installable install BUILD=\"$SURFTOOL_BUILD\" "
        "DESTDIR=\"$PWD/root\" PREFIX=/usr LIBDIR=/usr/lib/some-arch && "
        "cmake -B b -DCMAKE_PREFIX_PATH=\"$PWD/root/usr\" && grep \"surftool_DIR.*$PWD/root\" "
        "b/CMakeCache.txt && cmake --build b");
}

Test(build_systems, cmake_with_ninja_rebuilds_just_what_changed) {
    copy_example();
    test_shell_ok(
        "sed -i '/^surftool_check/s/)/ OPTIONS --junit j.xml -j 1 --shard=1\\/1)/' CMakeLists.txt");
    test_shell_ok(WITH_STAGE "cmake -B b -G Ninja");
    expect_a_sound_step("cmake --build b");
    test_shell_ok("cd b && ! ctest && ninja goldens-update && ctest --no-tests=error");
}
