/* Patterns over nested folders, and what is run, kept and removed of them. */
#include "cli/job/project.h"
#include "job/path_index.h"
#include "job/pattern.h"
#include "job/template.h"

#define TREE "- name: all\n  wear: {input: 'art/**/*.png', output: '<dir>/<stem>.png'}\n"

static void write_tree(void) {
    write_texture("art/wall.png", 16, 1);
    test_shell_ok("cd art; mkdir -p base/deep cave; for to in base/wall base/deep/wall cave/wall "
                  "cave/wip; do cp wall.png $to.png; done");
    write_jobs("r.yaml", TREE);
}

static const char *baked(const char *flags) {
    return test_shell_ok("surftool build r.yaml -o out %s > lines && cut -c19- lines | xargs",
                         flags)
        .out;
}

static void expect_as_one_off(const char *output, const char *flags) {
    test_shell_ok("surftool wear art/wall.png -o one.png %s && surftool diff one.png out/%s", flags,
                  output);
}

Test(job_trees, a_tree_is_mirrored_with_its_exceptions) {
    write_tree();
    write_texture("masks/cave/wall.png", 16, 3);
    write_jobs(
        "r.yaml", TREE
        "  exclude: ['**/WIP*']\n  overrides:\n    art/base: {seed: 2, amount: 0.6}\n"
        "    art/*/deep/*: {amount: 0.9}\n    art/cave/*: {protect: 'masks/<dir>/<stem>.png'}\n"
        "    art/*: {input: {height: masks/cave/wall.png}}\n");
    cr_expect_str_eq(baked(""), "base/deep/wall.png base/wall.png cave/wall.png wall.png\n");
    expect_as_one_off("wall.png", "--input.height masks/cave/wall.png");
    expect_as_one_off("base/wall.png", "--seed 2 --amount 0.6");
    expect_as_one_off("base/deep/wall.png", "--seed 2 --amount 0.9");
    expect_as_one_off("cave/wall.png", "--protect masks/cave/wall.png");
    test_shell_ok(
        "cd art && surftool wear ../r.yaml -o ../out --seed 7 --input base/deep/wall.png");
    expect_as_one_off("wall.png", "--seed 7 --amount 0.9");
}

Test(job_trees, rules_that_cannot_work_are_refused_or_warned_of) {
    static const char *const cases[][2] = {
        {TREE "  exclude: art", "r.yaml:5:12: error: `exclude` leaves no file"},
        {TREE "  overrides: {art/cave: {amuont: 1}}",
         "r.yaml:5:26: error: art/cave/wall.png: unknown key"},
        {TREE "  overrides: {art/cave: {input: a.png}}", "cannot replace the input"},
        {TREE "  overrides: [art]", "maps patterns to keys"},
        {"- wear: {input: art/wall.png}\n  exclude: a", "no pattern"},
        {"- wear: {input: 'art/*.png', exclude: a}", "stands beside `wear`"},
        {"- wear: {input: 'art/**/*.png'}", "put <dir> and <stem>"}};
    write_tree();
    for (size_t i = 0; i < SURF_COUNT(cases); i++) {
        write_jobs("r.yaml", cases[i][0]);
        test_shell_refuses(cases[i][1], "surftool build r.yaml -o out");
    }
    write_jobs("r.yaml", TREE "  overrides: {cave/*: {seed: 1}}");
    cr_expect(strstr(test_shell_ok("surftool build r.yaml -o out").err, "`cave/*` fits none"));
    write_jobs("r.yaml", TREE "  exclude: [art/old, 'wip.*']");
    cr_expect_str_eq(
        test_shell_ok("surftool build r.yaml -o out").err,
        "surftool: warning: r.yaml:5: the exclusion `wip.*` is relative to the recipe, "
        "so it does not fit art/cave/wip.png; write \"**/wip.*\" for any depth\n");
}

Test(job_trees, a_one_off_s_lines_are_relative_to_the_folder_above_its_dir) {
    write_tree();
    cr_expect_str_eq(
        test_shell_ok("surftool convert 'art/**/wip.png' -o 'out/<dir>/<stem>.tga' | cut -c19-")
            .out,
        "cave/wip.tga\n");
    cr_expect(test_exists("out/cave/wip.tga"));
}

Test(job_trees, patterns_fit_paths_part_by_part) {
    static const struct {
        const char *pattern, *path;
        bool fits;
    } cases[] = {
        {"a/*.png", "a/B.PNG", true}, {"a/*", "a/b/c", false},  {"a/*/", "a/b/c", true},
        {"a", "a/b/c", true},         {"a", "ab", false},       {"b", "a/b", false},
        {"a/**", "a/b/c", true},      {"**/c", "c", true},      {"**/b/**/d*", "a/b/b/c/d1", true},
        {"**/b/c?", "b/b/c1", true},  {".\\a\\?", "a/é", true}, {"a/b", "a", false}};
    for (size_t i = 0; i < SURF_COUNT(cases); i++)
        cr_expect_eq(pattern_fits(cases[i].pattern, cases[i].path), cases[i].fits, "%s",
                     cases[i].pattern);
}

Test(job_trees, only_runs_what_fits_and_what_that_needs_and_keeps_other_lines) {
    write_tree();
    write_jobs("r.yaml",
               TREE "- wear: {input: cave/wip.png, variants: 2, output: 'v<variant>.png'}");
    test_shell_ok("surftool build r.yaml -o out && cp out/r.fnv before");
    write_texture("art/cave/wip.png", 16, 2);
    write_texture("art/wall.png", 16, 2);
    cr_expect_str_eq(baked("--only v1.png"), "cave/wip.png v0.png v1.png\n");
    cr_expect_str_eq(
        test_shell_ok("diff before out/r.fnv | sed -n 's/^> .*  //p' | xargs; wc -l < out/r.fnv")
            .out,
        "cave/wip.png v0.png v1.png\n7\n");
    cr_expect_str_eq(baked("--only all/base --only wall.png"),
                     "base/deep/wall.png base/wall.png wall.png\n");
    test_shell_ok("surftool build r.yaml -o fresh && diff -r fresh out");
    test_shell_refuses("--only wip.png", "surftool build r.yaml --only wip.png");
}

Test(job_trees, prune_removes_only_what_it_made_and_nobody_has_touched) {
    write_tree();
    test_shell_ok("cp art/wall.png art/input.png; cp art/wall.png art/moved.png; surftool build "
                  "r.yaml -o out && "
                  "mkdir away && cp out/wall.png away/a.png && ln -s ../away out/link && cp "
                  "out/wall.png out/mine.png && "
                  "for name in ../away/a.png link/a.png $PWD/away/a.png; do sed -n \"s|  wall.png| "
                  " $name|p\" out/r.fnv >> more; done && "
                  "cat more >> out/r.fnv && grep moved out/r.fnv > out/other.fnv && "
                  "rm -r art/cave art/base/deep art/input.png art/moved.png && cp art/wall.png "
                  "out/cave/wip.png");
    write_jobs("r.yaml", TREE "- wear: {input: out/input.png, output: x.png}");
    test_shell_ok("surftool build r.yaml -o out --prune --only x.png && test -e out/cave/wall.png");
    test_shell_ok("surftool build r.yaml -o out --prune");
    cr_expect_str_eq(test_shell_ok("find away out -name '*.png' -o -name deep | sort | xargs").out,
                     "away/a.png out/base/wall.png out/cave/wip.png out/input.png out/mine.png "
                     "out/moved.png out/wall.png out/x.png\n");
}

Test(job_trees, a_shard_prunes_nothing_that_has_moved_to_another) {
    write_tree();
    const char *parts = "for n in 2 1; do surftool build r.yaml -o out --prune --shard $n/2; done";
    test_shell_ok("%s; rm art/base/wall.png; %s; surftool build r.yaml -o out --join 2", parts,
                  parts);
    test_shell_ok("surftool build r.yaml -o fresh && diff -r fresh out");
}

Test(job_trees, a_join_needs_every_part_and_every_job) {
    write_tree();
    test_shell_ok("surftool build r.yaml -o out --shard 2/4");
    test_shell_refuses("run these again: 1,3,4", "surftool build r.yaml -o out --join 4");
    test_shell_ok("for n in 1 3 4; do surftool build r.yaml -o out --shard $n/4; done");
    test_shell_refuses("no part has baked `all/late`",
                       "cp art/wall.png art/late.png; surftool build r.yaml -o out --join 4");
    test_shell_refuses("wall.png is listed but not there",
                       "rm art/late.png; mv out/wall.png .; surftool build r.yaml -o out --join 4");
    cr_expect(!test_exists("out/r.fnv"));
    test_shell_ok("mv wall.png out; surftool build r.yaml -o out --join 4 > lines && surftool "
                  "build r.yaml -o one | diff - lines && diff -r one out");
}

Test(job_trees, outputs_that_differ_only_in_letter_case_are_warned_of) {
    write_tree();
    test_shell_ok("cp art/wall.png art/cave/Wall.png");
    cr_expect(strstr(test_shell_ok("surftool build r.yaml -o out").err,
                     "warning: art/cave/wall.png: an output differs from out/cave/Wall.png only in "
                     "letter case"));
    test_shell_refuses("letter case", "surftool check r.yaml --strict --update");
    write_jobs("r.yaml", "- wear: {input: art/wall.png, output: A0.png}\n- wear: {input: "
                         "art/wall.png, output: 'a<variant>.png'}");
    test_shell_refuses("letter case", "surftool build r.yaml -o out --strict");
}

Test(job_trees, the_index_finds_what_a_search_of_every_template_finds) {
    static const char *const forms[] = {"o/\1/t%u.png",     "o/t%u_\1.png", "o/\1/t%u/\6.png",
                                        "o/\10-t%u-\1.png", "o/%u\1.png",   "o/\1%u\6.png"};
    path_index index = {0};
    const char *patterns[300];
    for (unsigned i = 0; i < SURF_COUNT(patterns); i++) {
        patterns[i] = surf_arena_printf(test_arena(), forms[i % SURF_COUNT(forms)], i);
        cr_assert(path_index_add(&index, patterns[i], patterns[i]));
    }
    uint32_t seed = 1, hits = 0;
    for (int round = 0; round < 600; round++) {
        const char *form = surf_arena_printf(
            test_arena(), forms[test_random(&seed) % SURF_COUNT(forms)], test_random(&seed) % 300);
        const char *path = template_fill(
            test_arena(), form, (surf_place){.variant = test_random(&seed) % 30, .name = "x-t1"});
        const char *found = path_index_find(&index, path, NULL);
        bool any = false;
        for (size_t i = 0; i < SURF_COUNT(patterns); i++)
            any |= template_matches(patterns[i], path);
        cr_expect(found ? template_matches(found, path) : !any, "%s", path);
        hits += any;
    }
    cr_expect(hits > 100 && hits < 500);
    path_index_free(&index);
}

Test(job_trees, the_files_beside_a_gltf_belong_to_its_job) {
    test_write_text("art/a.obj",
                    "v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 0\nvt 0 1\nf 1/1 2/2 3/3\n");
    write_jobs(
        "r.yaml",
        "- wear: {model: 'art/*.obj', look: drawn, size: 16, output: {model: '<stem>.gltf'}}");
    test_shell_ok("cp art/a.obj art/b.obj; surftool build r.yaml -o out && cp -R out whole && "
                  "surftool build r.yaml -o out --prune --only b.bin > lines && ! grep ' a' lines "
                  "&& diff -r out whole");
    test_shell_ok("rm art/b.obj; surftool build r.yaml -o out --prune && surftool build r.yaml -o "
                  "one && diff -r out one");
}
