#include "cli/job/project.h"

Test(job_depfile, make_and_ninja_follow_awkward_names) {
    write_texture("my wall #1 $5 100%.png", 8, 1);
    write_jobs("r.yaml", "- wear: {input: 'my wall #1 $5 100%.png', output: w.png}");
    static const char bake[] = "surftool build r.yaml -q -o out --depfile r.d && echo >> log";
    test_write_text("Makefile", "out/r.fnv:\n\t%s\n-include r.d\n", bake);
    test_write_text("build.ninja",
                    "rule bake\n  command = %s\n  depfile = r.d\nbuild out/r.fnv: bake\n", bake);
    static const char *const tools[] = {"make", "ninja"};
    for (size_t i = 0; i < SURF_COUNT(tools); i++) {
        test_shell_ok("rm -rf out log; %s && %s", tools[i], tools[i]);
        cr_expect_eq(test_read("log").size, 1, "%s baked with no change", tools[i]);
        test_shell_ok("sleep 0.02; touch my*; %s", tools[i]);
        cr_expect_eq(test_read("log").size, 2, "%s missed a change", tools[i]);
    }
}

Test(job_depfile, a_new_match_beside_the_outputs_bakes_once) {
    write_texture("art/a.png", 8, 1);
    write_jobs("art/r.yaml", "- wear: {input: '*.png'}");
    test_write_text(
        "Makefile",
        "art/r.fnv:\n\tsurftool build art/r.yaml --depfile r.d && echo >> log\n-include r.d\n");
    test_shell_ok("make && make && sleep 0.02 && cp -p art/a.png art/b.png && make && make");
    cr_expect(test_read("log").size == 2 && test_exists("art/b_worn.png"));
}

Test(job_depfile, names_that_build_tools_misread_are_refused_or_warned_of) {
    write_texture("a=b.png", 8, 1);
    write_texture("a&b.png", 8, 1);
    test_shell_refuses("because of the `=`", "surftool wear a=b.png --depfile d");
    cr_expect(!test_exists("d") && !test_exists("a=b_worn.png"));
    cr_expect(strstr(test_shell_ok("surftool wear 'a&b.png' --depfile d --depfile-target t").err,
                     "Ninja"));
    cr_expect_str_eq((const char *)test_read("d").data, "t: \\\n  a&b.png\na&b.png:\n");
}

Test(job_depfile, a_one_off_in_another_shard_writes_none) {
    write_texture("a.png", 8, 1);
    test_shell_ok("surftool wear a.png --shard 2/2 --depfile a.d");
    cr_expect(!test_exists("a.d"));
}

/* Whether the tool bakes once, again after a change, and again after the input is deleted. */
static bool follows(const char *tool, const char *name, const char *flags, bool *warned) {
    test_shell_ok("rm -rf w; mkdir w");
    write_texture(surf_arena_printf(test_arena(), "w/in/%s", name), 4, 1);
    write_jobs("w/r.yaml", "- wear: {input: 'in/*', amount: 0, output: 'o<dir>.png'}");
    const char *bake = surf_arena_printf(
        test_arena(), "echo >> log; surftool build r.yaml -q -o out --depfile r.d %s 2>> said",
        flags);
    test_write_text("w/Makefile", "out/r.fnv:\n\t%s\n-include r.d\n", bake);
    test_write_text("w/build.ninja",
                    "rule bake\n  command = %s\n  depfile = r.d\nbuild out/r.fnv: bake\n", bake);
    test_shell("cd w; %s; %s; cp log first; touch -d '1 hour ago' r.yaml in; touch -d '1 minute "
               "ago' out/r.fnv; %s; rm in/*; touch -d '1 hour ago' in; %s",
               tool, tool, tool, tool);
    *warned = strstr((const char *)test_read("w/said").data,
                     *tool == 'm' ? "warning: Make" : "warning: Ninja");
    return test_read("w/first").size == 1 && test_read("w/log").size == 3;
}

Test(job_depfile, each_special_character_is_followed_or_warned_of) {
    bool warned;
    for (const char *c = "!\"#$%&'()*+,:<>?@[]^`{}~"; *c; c++) {
        const char *name = surf_arena_printf(test_arena(), "a%cb.png", *c);
        cr_expect(follows("make", name, "", &warned) || warned, "make, %s", name);
        cr_expect_neq(follows("ninja", name, "", &warned), warned, "ninja, %s", name);
    }
    cr_expect(follows("make", "a[1]%*.png", "--depfile-for make", &warned) && !warned);
    cr_expect(!follows("make", "a(png)", "", &warned) && warned);
    write_texture("#.png", 4, 1);
    cr_expect(strstr(test_shell_ok("surftool wear '#.png' --depfile d").err, "CMake"));
    cr_expect_str_eq(test_shell_ok("surftool wear '#.png' --depfile d --depfile-for ninja").err,
                     "");
}

Test(job_depfile, a_side_file_whose_folder_is_missing_stands_as_the_folder_above) {
    test_write_text("art/m.obj", "mtllib far/away/m.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
    test_shell_ok(
        "surftool lightbake art/m.obj --size 8 -o out/o.png --depfile d && grep -x art: d");
}

/* The depfile is a pipe, so the run waits after its jobs until `cat` has been started. */
#define SAVED_MEANWHILE                                                                            \
    "mkfifo d; surftool build r.yaml -o out --depfile d > lines 2> said & "                        \
    "for i in $(seq 1500); do test -f out/a_worn.png && break; sleep 0.02; done; "

Test(job_depfile, an_input_that_is_saved_or_added_during_the_bake_is_baked) {
    static const char *const changes[] = {"cp new.png art/a.png", "cp new.png art/b.png"};
    write_texture("new.png", 8, 2);
    write_jobs("r.yaml", "- wear: {input: 'art/*.png'}");
    for (size_t i = 0; i < SURF_COUNT(changes); i++) {
        write_texture("art/a.png", 8, 1);
        test_shell_ok("rm -rf d out; " SAVED_MEANWHILE
                      "sleep 0.02; %s; exec 3<> d; wait $! && grep 'run again' said && "
                      "surftool build r.yaml -o fresh | diff - lines && cmp fresh/r.fnv out/r.fnv",
                      changes[i]);
    }
}
