/* Keys, flags and their errors. */
#include "cli/job/project.h"

Test(job_recipe, each_mistake_names_its_place_and_cure_and_writes_nothing) {
    static const char *const cases[][2] = {
        {"wear:\n  input: a.png\n  amuont: 1",
         "r.yaml:4:3: error: unknown key `amuont`; the nearest is `amount`"},
        {"wear:\n  input: a.png\n  amount: 0,5",
         "r.yaml:4:11: error: `amount` takes a number from 0 to 1"},
        {"wear: {input: a.png, amount: 0,5}", "with a point"},
        {"wear: {input: a.png, amount: 0x1}", "`0x1`"},
        {"wear: {input: a.png, seed: -1}", "whole number"},
        {"wear: {input: a.png, seed:4}", "space after the colon"},
        {"wear:\n  input: a.png\n\xc2\xa0\xc2\xa0seed: 1", "non-breaking"},
        {"wear:\n  input: a.png\nseed: 1", "indent it"},
        {"wear:\n  input: a #2.png", "no file a;"},
        {"wear: {input: A.png}", "letter case of a.png"},
        {"wear: {input: .}", "folder"},
        {"wear: {input: a.png, output: a.png}", "a.png is an input"},
        {"wear: {input: a.png, output: b.jpg}", "end it in .png"},
        {"wear: {input: a.png, output: b<page>.png}", "cannot hold <page>"},
        {"wear: {input: a.png, output: {maks: m.png}}", "the nearest is `mask`"},
        {"wear: {input: a.png, variants: 2, output: b.png}", "b_<variant>.png"},
        {"wear: {input: a.png}\nmesh: {}", "under `jobs`"},
        {"waer: {input: a.png}", "the nearest is `wear`"},
        {"wetsim: {method: clasic}", "the nearest is `classic`"},
        {"wetsim: {stains: [{uv: [1]}]}", "list of 2"},
        {"wetsim:\n  base_color: #c7a899", "in quotes"},
        {"mesh: {draws: [], high: a.obj}", "would have no effect"},
        {"jobs:\n- {after: gone, wear: {input: a.png}}", "no job named `gone`"},
    };
    write_texture("a.png", 8, 1);
    for (size_t i = 0; i < SURF_COUNT(cases); i++) {
        test_write_text("r.yaml", "version: 1\n%s\n", cases[i][0]);
        test_shell_refuses(cases[i][1], "surftool build r.yaml");
    }
    cr_expect_str_eq(test_shell_ok("ls -A").out, "a.png\nr.yaml\n");
}

Test(job_recipe, flags_give_what_keys_give_and_override_them) {
    write_texture("art/a.png", 16, 1);
    test_write_text(
        "art/r.yaml",
        "version: 1\nx-base: &b {material: METAL}\n"
        "wear: {<<: *b, input: '.\\a.png', amount: '.75', seed: 010, output: a_worn.png}");
    test_write_text("art/s.yaml",
                    "version: 1\nwear: {input: a.png, amount: 0.1, output: a_worn.png}");
    const char *expected = test_shell_ok("surftool wear art/r.yaml").out;
    cr_expect_str_eq(
        test_shell_ok("surftool wear art/s.yaml --material metal --amount=0.75 --seed 10").out,
        expected);
    cr_expect_str_eq(
        test_shell_ok("rm art/a_worn.png; env -i \"$SURFTOOL_BUILD/surftool\" wear art/a.png "
                      "--material metal --amount .75 --seed 10")
            .out,
        expected);
    cr_expect(test_exists("art/a_worn.png"));
    test_shell_ok(
        "surftool wear art/s.yaml --output.mask m.png -o out && test -f m.png -a -f out/a_worn.png"
        " && surftool digest --check out/s.fnv");
}

Test(job_recipe, bad_flags_get_advice) {
    test_shell_refuses("the nearest is --seam-rust", "surftool wear a.png --seamrust 1");
    test_shell_refuses("two hyphens: --amount", "surftool wear a.png \xe2\x80\x94"
                                                "amount 1");
    test_shell_refuses("two hyphens", "surftool wear a.png -amount 1");
    test_shell_refuses("--amount needs a value", "surftool wear a.png --amount");
    test_shell_refuses("from 1 to 1024", "surftool wear a.png -j0");
    test_shell_refuses("fast or small", "surftool wear a.png --compression tiny");
    test_shell_refuses("I/N", "surftool build . --shard 3/2");
    test_shell_refuses("holds no recipe", "surftool build .");
    test_shell_refuses("the nearest is `build`", "surftool biuld");
}
