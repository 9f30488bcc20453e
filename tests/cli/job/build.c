/* Many jobs: their order, patterns, folders, failures and shards. */
#include "cli/job/project.h"

Test(job_build, a_job_reads_another_s_output_wherever_that_is_written) {
    write_texture("art/a.png", 16, 1);
    write_jobs("art/r.yaml", "- wear: {input: c.png, seed: 3, output: d.png}\n"
                             "- wear: {input: b1.png, seed: 2, output: c.png}\n"
                             "- wear: {input: a.png, variants: 2, output: b<variant>.png}\n");
    const char *all = test_shell_ok("surftool build art -o out -j 3").out;
    cr_expect(strstr(all, test_shell_ok("surftool wear out/c.png --seed 3 -o d.png").out));
    cr_expect_str_eq(test_shell_ok("surftool build art -j 1 --memory 1").out, all);
}

Test(job_build, cycles_and_shared_outputs_are_refused_before_anything_runs) {
    write_texture("a.png", 8, 1);
    static const char *const cases[][2] = {
        {"- wear: {input: x.png, output: y.png}\n- wear: {input: y.png, output: x.png}", "cycle"},
        {"- wear: {input: a.png, output: sub/../ok.png}", "ok.png is also written"},
        {"- wear: {input: a.png, output: v<variant>.png}\n- wear: {input: a.png, output: v0.png}",
         "also written"},
        {"- wear: {input: a.png, output: link.png}", "a.png is an input"}};
    test_shell_ok("ln -s a.png link.png");
    for (size_t i = 0; i < SURF_COUNT(cases); i++) {
        test_write_text("r.yaml", "version: 1\njobs:\n- wear: {input: a.png, output: ok.png}\n%s",
                        cases[i][0]);
        test_shell_refuses(cases[i][1], "surftool build r.yaml --keep-going");
        cr_expect(!test_exists("ok.png"));
    }
}

Test(job_build, a_numbered_output_never_replaces_an_input) {
    write_texture("a1.png", 8, 1);
    const char *before = snapshot();
    test_shell_refuses("a1.png is an input",
                       "surftool wear a1.png --variants 2 -o 'a<variant>.png'");
    cr_expect_str_eq(snapshot(), before);
}

Test(job_build, a_pattern_makes_a_job_for_each_match_and_never_matches_its_own_outputs) {
    write_texture("art/a.png", 8, 1);
    write_texture("art/deep/B.PNG", 8, 2);
    write_texture("art/.hidden.png", 8, 3);
    write_jobs("r.yaml", "- wear: {input: 'art/**/*.png', output: art/<stem>_worn.png}");
    const char *first = test_shell_ok("surftool build r.yaml").out;
    cr_expect(count_of(first, "\n") == 2 && strstr(first, "art/B_worn.png"), "%s", first);
    cr_expect_str_eq(test_shell_ok("surftool build r.yaml").out, first);
    cr_expect_str_eq(test_shell_ok("surftool build r.yaml -o out").out, first);
    test_shell_refuses("no file matches", "surftool wear 'art/z*.png'");
    test_shell_refuses("put <stem>", "surftool wear 'art/*.png' -o one.png");
}

Test(job_build, a_folder_keeps_its_shape_and_listing_names_what_a_bake_writes) {
    write_texture("art/a.png", 8, 1);
    write_jobs("art/top.yaml", "- wear: {input: a.png, variants: 2}");
    write_jobs("art/sub/low.YML", "- wear: {input: ../a.png, output: x/b.png}");
    test_write_text("art/.git/no.yaml", "[");
    test_write_text("art/out/no.yaml", "[");
    const char *listed = test_shell_ok("surftool build art -o art/out --list-outputs").out;
    cr_expect_str_eq(listed, "art/out/a_worn_0.png\nart/out/a_worn_1.png\nart/out/sub/x/b.png\n");
    cr_expect(!test_exists("art/out/sub"));
    cr_expect(strstr(test_shell_ok("surftool build art -o art/out").out, "  sub/x/b.png\n"));
    cr_expect_str_eq(test_shell_ok("find art/out -name '*.png' | LC_ALL=C sort").out, listed);
    test_shell_ok("surftool digest --check art/out/top.fnv art/out/sub/low.fnv");
}

Test(job_build, keep_going_finishes_what_it_can_and_sums_up) {
    write_texture("a.png", 8, 1);
    write_jobs("r.yaml",
               "- wear: {input: gone.png, output: b.png}\n- wear: {input: b.png, output: c.png}\n"
               "- wear: {input: a.png, output: d.png}\n");
    test_shell_refuses("2 not started", "surftool build r.yaml -j 1");
    cr_expect(!test_exists("d.png"));
    test_write_text("broken.yaml", "version: 1\nwear: [");
    write_jobs("sound.yaml", "- wear: {input: a.png, output: e.png}");
    test_shell_refuses("3 of 5 jobs failed", "surftool build . --keep-going");
    cr_expect(test_exists("d.png") && test_exists("sound.fnv") && !test_exists("r.fnv"));
}

Test(job_build, together_writes_all_or_none) {
    write_texture("a.png", 8, 1);
    test_write_text("r.yaml",
                    "version: 1\ntogether: true\njobs:\n- wear: {input: a.png, output: new/b.png}\n"
                    "- wear: {input: new/b.png, output: c.png}\n- wear: {input: z.png}\n");
    const char *before = snapshot();
    cr_expect_str_empty(test_shell("surftool build r.yaml --keep-going").out);
    cr_expect_str_eq(snapshot(), before);
    test_shell_ok("cp a.png z.png && surftool build r.yaml && surftool digest --check r.fnv");
}

Test(job_build, shards_are_even_add_up_and_keep_chains_whole) {
    write_texture("a.png", 8, 1);
    write_jobs("r.yaml",
               "- wear: {input: a.png, output: p.png}\n- wear: {input: a.png, output: q.png}\n"
               "- wear: {input: a.png, output: x.png}\n- wear: {input: x.png, output: y.png}\n");
    const char *whole = test_shell_ok("surftool build r.yaml | sort").out;
    test_shell_ok("for i in 1 2; do surftool build r.yaml --shard $i/2 -o part$i; done");
    cr_expect_str_eq(test_shell_ok("sort part1/r.1-of-2.fnv part2/r.2-of-2.fnv").out, whole);
    cr_expect_str_eq(test_shell_ok("ls part1").out, "r.1-of-2.fnv\nx.png\ny.png\n");
    cr_expect_str_empty(test_shell_ok("surftool build r.yaml --shard 9/9").out);
}

Test(job_build, a_side_file_made_by_another_job_needs_after) {
    write_texture("a.png", 8, 1);
    test_write_text("m.mtl", "newmtl m\nmap_Kd worn.png\n");
    test_write_text("m.obj", "mtllib m.mtl\nusemtl m\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nvt 1 "
                             "0\nvt 0 1\nf 1/1 2/2 3/3\n");
    for (int after = 0; after < 2; after++) {
        test_write_text(
            "r.yaml",
            "version: 1\njobs:\n- {%smesh: {model: m.obj, size: 16, output: {preview: p.png}}}\n"
            "- {name: w, wear: {input: a.png, output: worn.png}}\n",
            after ? "after: w, " : "");
        if (!after) test_shell_refuses("`after`", "surftool build r.yaml -o out");
    }
    cr_expect_str_empty(test_shell_ok("surftool build r.yaml -o out").err);
}

Test(job_build, editing_one_input_leaves_the_other_outputs_untouched) {
    write_texture("a.png", 8, 1);
    write_texture("b.png", 8, 2);
    test_shell_ok("surftool wear '?.png' -o out && touch -d 2001-01-01 out/* stamp");
    write_texture("b.png", 8, 3);
    cr_expect_str_eq(
        test_shell_ok(
            "surftool wear '?.png' -o out -q --keep-unchanged && find out -type f -newer stamp")
            .out,
        "out/b_worn.png\n");
}

Test(job_build, files_are_the_same_bytes_at_any_thread_count_and_place) {
    write_texture("a.png", 301, 1);
    test_shell_ok("for j in 1 2 3 16; do surftool wear a.png -j $j -o $j && cmp 1/a_worn.png "
                  "$j/a_worn.png || exit; done");
    cr_expect_str_eq(test_shell_ok("surftool wear a.png --compression small").out,
                     test_shell_ok("cd 1 && surftool digest a_worn.png").out);
}

Test(job_build, a_job_waits_for_a_default_name_that_gains_a_number) {
    write_texture("a.png", 8, 1);
    write_texture("a_worn_1.png", 8, 2);
    write_jobs("r.yaml",
               "- wear: {input: a_worn_1.png, output: z.png}\n- wear: {input: a.png, variants: 2}");
    const char *all = test_shell_ok("surftool build r.yaml -o out").out;
    cr_expect(strstr(all, test_shell_ok("surftool wear out/a_worn_1.png -o z.png").out));
}

Test(job_build, a_small_recipe_cannot_ask_for_endless_planning) {
    test_shell_refuses("`..` after a wildcard", "surftool wear '*/../*/../*.png'");
    test_shell_ok("for i in $(seq 200); do : > $i.png; done\n"
                  "{ echo \"version: 1\nx-a: &a $(printf %%0256000d 0)\nx-b:\"; yes -- '- *a' | "
                  "head -n 1001; } > long.yaml\n"
                  "{ echo \"version: 1\njobs:\n- {name: a, wear: {input: '*.png'}}\n"
                  "- wear: {input: '*.png', output: o/<stem>.png}\n  after:\"; yes '  - a' | head "
                  "-n 251; } > r.yaml");
    test_shell_refuses("aliases add more", "surftool build long.yaml");
    test_shell_refuses("10000000 pairs", "surftool build r.yaml");
}

Test(job_build, slips_on_the_command_line_are_named) {
    write_texture("x/a.png", 8, 1);
    write_texture("y/a.png", 8, 2);
    write_jobs("r.yaml", "- wear: {input: x/a.png}");
    test_shell_refuses("x/a.png and y/a.png would both", "surftool wear '*/a.png'");
    test_shell_refuses(".jpg files are not written", "surftool wear x/a.png -o b.jpg");
    test_shell_refuses("leave out one", "surftool wear x/a.png --input y/a.png");
    test_shell_refuses("holds no recipe", "surftool build r.yaml x");
    test_shell_refuses("a .lit file is written by",
                       "surftool lightbake $SOURCE/fixtures/chapel.bsp -o x.lit");
    test_shell_ok("surftool build r.yaml . -o=out && test -f out/a_worn.png");
}

Test(job_build, a_file_that_is_right_already_is_dated_anew_only_if_its_job_succeeds) {
    write_texture("a.png", 8, 1);
    test_shell_ok("surftool wear a.png -o b.png && touch -d 2001-01-01 b.png stamp && ls -i b.png "
                  "> before && mkdir m.png");
    cr_expect_eq(test_shell("surftool wear a.png -o b.png --output.mask m.png -j 1").status, 3);
    cr_expect_str_empty(test_shell_ok("find b.png -newer stamp").out);
    cr_expect_str_eq(test_shell_ok("surftool wear a.png -o b.png -q && ls -i b.png | cmp - before "
                                   "&& find b.png -newer stamp")
                         .out,
                     "b.png\n");
}

/* The first job cannot end until the pipe is read, which happens only once the third has run. */
Test(job_build, a_job_that_waits_does_not_hold_up_those_behind_it) {
    write_texture("a.png", 8, 1);
    write_jobs(
        "r.yaml",
        "- wear: {input: a.png, output: pipe.png}\n- wear: {input: pipe.png, output: c.png}\n"
        "- wear: {input: a.png, output: d.png}\n");
    test_shell_ok("mkfifo pipe.png; surftool build r.yaml -j 2 &\n"
                  "for i in $(seq 1500); do test -f d.png && break; sleep 0.02; done\n"
                  "test -f d.png; ran=$?; cat pipe.png > b.png; wait $! && exit $ran");
}
