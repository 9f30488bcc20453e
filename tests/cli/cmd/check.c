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

Test(check_command, the_report_gives_a_command_that_accepts_each_change_alone) {
    make_goldens();
    paint("art/in.png", 5);
    paint("art/other.png", 50);
    test_shell_ok(
        "mv art/golden g; surftool check art --golden g --report r; "
        "sed -n 's/.*To accept it: <code>\\(.*\\)<.code>.*/\\1/p' r/index.html | head -n 1 | sh");
    expect_difference("--golden g", "a&b.png: 5 of");
    expect_difference("--golden g", "1 of 2 checks failed");
    test_shell_ok("surftool check art --golden g --only 'sub/*'");
}

Test(check_command, goldens_whose_recipe_is_gone_are_named_and_can_be_removed) {
    make_project();
    test_write_text("art/deep/more.yaml", "version: 1\nwear: {input: ../in.png}\n");
    test_shell_ok("surftool check art --update && surftool check art --update --golden g && rm "
                  "art/deep/more.yaml");
    expect_difference("", "art/deep/golden/more.fnv: nothing checks this");
    cr_expect(
        strstr(test_shell_ok("surftool check art --golden g").err, "g/deep/more.fnv: warning"));
    expect_difference("--golden g --strict", "g/deep/more.fnv");
    test_shell_ok("surftool check art | sed -n 's/.*run: //p' | sh && surftool check art");
    cr_expect_str_eq(test_shell_ok("find art/deep -type f").out, "");
}

Test(check_command, two_recipes_cannot_share_one_fnv) {
    make_project();
    test_write_text("b/set.yaml", "version: 1\nwear: {input: ../art/in.png}\n");
    test_shell_refuses("two recipes have their goldens in g/set.fnv",
                       "surftool check art b --golden g --update");
}

Test(check_command, junit_tells_of_whatever_goes_wrong) {
    static const char *const faults[] = {"surftool check art --junt x", "surftool check nowhere",
                                         "surftool check art --report art/in.png/r",
                                         "echo 'jobs: [' >> art/set.yaml; surftool check art"};
    make_goldens();
    for (size_t i = 0; i < SURF_COUNT(faults); i++) {
        test_shell_ok("surftool check art --junit j.xml");
        cr_expect_geq(test_shell("%s --junit j.xml", faults[i]).status, 2);
        cr_expect_str_eq(test_shell_ok("xmllint --xpath 'count(//error)' j.xml | xargs").out, "1\n",
                         "%s", faults[i]);
    }
    test_shell_ok("! surftool check art --junit art/in.png && cmp art/in.png art/other.png");
}

Test(check_command, no_report_replaces_a_golden) {
    make_goldens();
    paint("art/other.png", 5);
    test_shell_refuses("replace", "surftool check art --junit art/golden/set.fnv");
    test_shell_refuses("replace", "surftool check art --junit art/golden/sub/c.png");
    test_shell_ok("surftool digest --check art/golden/set.fnv");
}

Test(check_command, goldens_with_crlf_pass_and_an_update_leaves_them) {
    make_goldens();
    test_shell_ok(
        "sed -i 's/$/\\r/' art/golden/set.fnv art/set.yaml && cp art/golden/set.fnv kept && "
        "surftool check art && surftool digest --check art/golden/set.fnv && "
        "surftool check art --update && cmp kept art/golden/set.fnv");
}
