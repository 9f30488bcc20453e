#include "support/support.h"

#include <jansson.h>

#define PROJECT                                                                                    \
    "version: 1\njobs:\n"                                                                          \
    "  - wear: {input: in.png, amount: 0, output: 'a&b.png'}\n"                                    \
    "  - wear: {input: other.png, amount: 0, output: sub/c.png}\n"

/* With no wear each output is its input, so a test decides every texel. */
static void paint(const char *path, size_t texels) {
    surf_image *image = test_image(16, 16, SURF_GREY8);
    memset(image->pixels, 9, texels);
    test_write_png(path, image);
}

static void make_project(void) {
    test_write_text("art/set.yaml", PROJECT);
    paint("art/in.png", 0);
    paint("art/other.png", 0);
}

static void make_goldens(void) {
    make_project();
    test_shell_ok("surftool check art --update");
}

static void expect_difference(const char *flags, const char *text) {
    test_run run = test_shell("surftool check art %s", flags);
    cr_expect(run.status == 1 && strstr(run.out, text), "status %d, without \"%s\": %s%s",
              run.status, text, run.out, run.err);
}

Test(check_command, a_missing_or_empty_golden_fails_and_writes_nothing) {
    make_project();
    test_shell_ok("surftool build art && find . | sort > ../before");
    expect_difference("", "art/golden/set.fnv: the golden digests are missing");
    test_shell_ok("find . | sort | diff - ../before");
    test_write_text("art/golden/set.fnv", "\n");
    expect_difference("", "are empty");
    test_shell_refuses("recipe", "mkdir none && surftool check none");
}

Test(check_command, a_mismatch_says_which_output_by_how_much_and_how_to_accept_it) {
    make_goldens();
    cr_expect_str_eq(test_shell_ok("surftool check art").out, "2 of 2 checks passed.\n");
    paint("art/in.png", 5);
    expect_difference("", "art/set.yaml: a&b.png: 5 of 256 texels differ");
    expect_difference("", "the largest step is 9 of 255");
    test_shell_ok("mv art/golden \"it's here\"");
    test_shell_ok("surftool check art --golden \"it's here\" | sed -n 's/.*run: //p' | sh");
    test_shell_ok("surftool check art --golden it*");
}

Test(check_command, only_the_digests_decide) {
    make_goldens();
    test_shell_ok(
        "echo damaged > 'art/golden/a&b.png' && rm -r art/golden/sub && surftool check art");
    paint("art/in.png", 5);
    expect_difference("", "no golden copy");
    paint("art/golden/a&b.png", 5);
    expect_difference("", "out of date");
}

Test(check_command, a_recompressed_golden_passes_and_an_update_leaves_it_alone) {
    surf_image *same = test_image(16, 16, SURF_RGBA8);
    surf_image_fill(same, (surf_color){0, 0, 0, 1});
    make_goldens();
    test_write_png("art/golden/sub/c.png", same);
    paint("art/in.png", 5);
    test_run run = test_shell_ok("cp art/golden/sub/c.png kept && surftool check art --update");
    cr_expect_str_eq(run.out, "art/golden/set.fnv: 0 new, 1 changed, 0 removed, 1 the same\n");
    test_shell_ok("cmp kept art/golden/sub/c.png && surftool digest --check art/golden/set.fnv");
}

Test(check_command, new_and_vanished_outputs_are_named_and_an_update_follows_them) {
    make_goldens();
    test_shell_ok("sed -i 's,sub/c,d,' art/set.yaml");
    expect_difference("", "d.png: this is new");
    expect_difference("", "sub/c.png: this is no longer made");
    test_shell_ok("surftool check art --update && surftool check art");
    cr_expect(test_exists("art/golden/d.png") && !test_exists("art/golden/sub/c.png"));
}

Test(check_command, an_update_writes_nothing_outside_the_golden_folder) {
    make_project();
    test_shell_ok("sed -i 's,sub/c,../c,' art/set.yaml");
    test_shell_ok("surftool check art --update && surftool check art");
    test_shell_ok("surftool check art --update --digests-only --golden few");
    cr_expect_str_eq(test_shell_ok("find . -name c.png; ls few").out, "set.fnv\n");
}

Test(check_command, a_failed_job_is_an_error_and_keeps_its_recipes_goldens) {
    make_goldens();
    paint("art/in.png", 5);
    test_shell_ok("cp -R art/golden kept && echo damaged > art/other.png");
    test_shell_refuses("other.png", "surftool check art --update --keep-going");
    test_shell_ok("diff -r kept art/golden");
    test_shell_refuses("other.png", "surftool check art --keep-going --junit j.xml");
    const char *counts = "concat(//testsuite/@tests, count(//failure), count(//error))";
    cr_expect_str_eq(test_shell_ok("xmllint --xpath '%s' j.xml | xargs", counts).out, "211\n");
}

Test(check_command, a_damaged_fnv_is_refused_at_its_line_and_an_update_replaces_it) {
    make_goldens();
    test_shell_refuses("set.fnv:3:",
                       "echo '<<<<<<< HEAD' >> art/golden/set.fnv; surftool check art");
    test_shell_ok("surftool check art --update && surftool check art");
}

Test(check_command, the_shards_together_find_each_difference_once) {
    make_goldens();
    const char *parts = "for n in 1 2 3; do surftool check art --shard $n/3; done";
    test_shell_ok("set -e; %s", parts);
    paint("art/in.png", 5);
    paint("art/other.png", 6);
    test_shell_ok("echo '0000000000000000  old.png' >> art/golden/set.fnv");
    cr_expect_str_eq(test_shell_ok("%s | grep '^art' | cut -d: -f2 | sort | xargs", parts).out,
                     "a&b.png old.png sub/c.png\n");
    test_shell_refuses("--shard", "surftool check art --shard 1/2 --update");
}

Test(check_command, json_lists_the_differences_beside_the_jobs) {
    make_goldens();
    paint("art/in.png", 5);
    test_run run = test_shell("surftool check art --json");
    json_t *report = json_loads(run.out, 0, NULL), *jobs = NULL;
    const char *name = "";
    cr_expect_eq(json_unpack(report, "{sos[{ss}!]}", "jobs", &jobs, "differences", "name", &name),
                 0);
    cr_expect(run.status == 1 && json_array_size(jobs) == 2 && !strcmp(name, "a&b.png"), "%s",
              run.out);
    json_decref(report);
}

Test(check_command, never_touches_the_cache) {
    make_goldens();
    test_shell_ok("SURFTOOL_CACHE=cache surftool check art && test ! -e cache");
}

Test(check_command, the_report_holds_golden_actual_and_difference) {
    make_goldens();
    paint("art/in.png", 5);
    expect_difference("--report r", "r/index.html");
    test_shell_ok(
        "for role in golden actual difference; do grep \"^<img class=.$role\" r/index.html |"
        " sed 's/.*base64,//; s/\".*//' | base64 -d > $role.png; done");
    test_shell_ok("surftool diff golden.png art/other.png && surftool diff actual.png art/in.png");
    test_shell_ok(
        "surftool diff golden.png actual.png -o d.png; surftool diff d.png difference.png");
    test_shell_ok(
        "grep -q 'a&amp;b.png' r/index.html && ! grep -E '(src|href)=\"[^d#]' r/index.html");
}
