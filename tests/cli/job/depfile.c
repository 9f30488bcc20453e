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
