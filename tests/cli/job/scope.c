/* vars, presets and include. */
#include "cli/job/project.h"

#define V1 "version: 1\n"

static void write_house(void) {
    write_texture("a.png", 16, 1);
    write_texture("house/mask.png", 16, 2);
    test_write_text("house/base.yaml", V1
                    "vars: {age: 0.1, to: x}\npresets: {masked: {protect: mask.png, seed: 1}}\n");
    test_write_text("house/style.yaml", V1 "include: base.yaml\nvars: {age: 0.3}\n"
                                           "presets:\n  old: {preset: masked, material: metal, "
                                           "amount: '${age}', output: {mask: m.png}}\n");
}

static void expect_as_one_off(const char *output, const char *flags) {
    test_shell_ok("surftool wear a.png -o one.png %s && surftool diff one.png '%s'", flags, output);
}

Test(job_scope, the_nearest_setting_wins_and_paths_belong_to_their_file) {
    write_house();
    test_write_text("r.yaml",
                    V1 "include: [house/style.yaml]\nvars: {to: 'p${n}', n: 1}\n"
                       "wear: {preset: old, seed: 5, input: a.png, output: '${to}/$${a}.png'}\n");
    test_shell_ok("surftool build . -o out --cache .cache --depfile d && grep -x house/base.yaml: "
                  "d && ls out | xargs | grep -x 'p1 r.fnv'");
    expect_as_one_off("out/p1/${a}.png",
                      "--protect house/mask.png --material metal --amount 0.3 --seed 5");
    test_shell_ok("sed -i s/metal/stone/ house/style.yaml; surftool build . -o out --cache .cache "
                  "--set age=0.8 --set 'to={a: ${n}}'");
    expect_as_one_off("out/{a: ${n}}/${a}.png",
                      "--protect house/mask.png --material stone --amount 0.8 --seed 5");
    test_shell_ok("surftool wear r.yaml -o out --preset masked");
    expect_as_one_off("out/p1/${a}.png", "--protect house/mask.png --seed 5");
}

Test(job_scope, a_default_may_be_a_list_and_without_vars_nothing_is_a_variable) {
    write_house();
    test_write_text("r.yaml", V1
                    "vars: {size: [8, 4]}\nwetsim: {size: '${size}', ticks: 1, output: w.png}\n");
    test_shell_ok("surftool build r.yaml");
    cr_expect_eq(test_read_png("w.png")->height, 4);
    test_shell_refuses("not `[2, 2]`", "surftool build r.yaml --set 'size=[2, 2]'");
    test_write_text("r.yaml", V1 "wear: {input: a.png, output: '$${x}${y.png'}\n");
    test_shell_ok("surftool build r.yaml && test -f '$${x}${y.png'");
}

Test(job_scope, no_value_leads_an_output_out_of_its_folder) {
    static const char *const values[] = {"..", "", "/tmp", "a/../..", "..\\\\b"};
    write_house();
    test_write_text(
        "r.yaml",
        V1 "vars: {to: a, dot: b}\nwear: {input: a.png, output: {mask: '${to}/.${dot}/m.png'}}\n");
    for (size_t i = 0; i < SURF_COUNT(values); i++)
        test_shell_refuses("out of the output folder",
                           "surftool build r.yaml --list-outputs --set to=%s", values[i]);
    test_shell_refuses("out of the output folder",
                       "surftool build r.yaml --list-outputs --set dot=.");
    test_shell_ok("surftool build r.yaml --list-outputs --set to=a/b..c");
}

Test(job_scope, errors_point_at_the_line_of_the_file_at_fault) {
    static const char *const cases[][3] = {
        {"presets: {p: {amuont: 1}}", "wear: {preset: p, input: a.png}",
         "i.yaml:2:15: error: unknown key"},
        {"presets: {p: {palette: no.png}}", "wear: {preset: p, input: a.png}",
         "i.yaml:2:24: error: there is no file"},
        {"presets: {p: {seed: '${sed}'}}\nvars: {seed: 1}", "wear: {preset: p, input: a.png}",
         "i.yaml:2:21: error: there is no variable `sed`; the nearest is `seed`"},
        {"presets: {rusty: {}}", "wear: {preset: rusti}",
         "r.yaml:3:16: error: there is no preset `rusti`; the nearest is `rusty`"},
        {"presets: {p: {preset: p}}", "wear: {preset: p}", "names itself"},
        {"vars: {a: '${a}'}", "wear: {input: '${a}'}", "holds itself"},
        {"vars: {a: [1]}", "wear: {input: 'x${a}'}", "stand alone"},
        {"vars: {a: 1}", "wear: {input: '${a'}", "no name and `}`"},
        {"vars: {a: 1}", "wear: {input: a.png, seed: ${a}}", "in quotes, as \"${name}\""},
        {"vars: {a b: 1}", "wear: {}", "i.yaml:2:8: error: `a b` cannot name"},
        {"wear: {input: a.png}", "wear: {}", "i.yaml:2:1: error: an included file holds only"},
        {"include: r.yaml", "wear: {}", "i.yaml:2:10: error: r.yaml includes itself"},
        {"include: gone.yaml", "wear: {}", "i.yaml:2:10: error: there is no file gone.yaml"},
        {"vars: [", "wear: {}", "i.yaml:3:1: error"}};
    write_texture("a.png", 8, 1);
    for (size_t i = 0; i < SURF_COUNT(cases); i++) {
        test_write_text("i.yaml", V1 "%s\n", cases[i][0]);
        test_write_text("r.yaml", V1 "include: i.yaml\n%s\n", cases[i][1]);
        test_shell_refuses(cases[i][2], "surftool build r.yaml");
    }
    test_write_text("i.yaml", V1 "vars: {age: 1}\n");
    test_write_text("r.yaml", V1 "include: i.yaml\nwear: {input: a.png}\n");
    test_shell_refuses("`agee`; the nearest is `age`", "surftool build r.yaml --set agee=1");
    test_shell_refuses("NAME=VALUE", "surftool build r.yaml --set age");
    test_shell_refuses("no job", "surftool build i.yaml");
}

Test(job_scope, nothing_grows_without_bound) {
    write_jobs("r.yaml", "- wear: {input: '${v0}'}\ninclude: 0.yaml");
    test_shell_refuses("8 deep", "for n in $(seq 0 9); do printf 'version: 1\\ninclude: %%s.yaml' "
                                 "$((n + 1)) > $n.yaml; done; surftool build r.yaml");
    test_shell_refuses("256 files", "sed -i 's/e: \\(.*\\)/e: [\\1, \\1, \\1, \\1]/' [0-5].yaml; "
                                    "echo 'version: 1' > 6.yaml; surftool build r.yaml");
    test_shell_refuses("limit is 1 MiB",
                       "head -c 1100000 /dev/zero > 0.yaml; surftool build r.yaml");
    static const char *const joints[][3] = {{"'", "", "'"}, {"['", "', '", "']"}};
    for (size_t k = 0; k < SURF_COUNT(joints); k++) {
        surf_buffer text = {0};
        surf_put_text(&text, V1 "vars:\n  v7: x\n");
        for (int n = 0; n < 7; n++) {
            surf_put_format(&text, "  v%d: %s", n, joints[k][0]);
            for (int i = 0; i < 20; i++)
                surf_put_format(&text, "${v%d}%s", n + 1, joints[k][i < 19 ? 1 : 2]);
            surf_put_text(&text, "\n");
        }
        test_write("0.yaml", text.data, text.size);
        surf_buffer_free(&text);
        test_shell_refuses(k ? "1000000 values" : "4096 bytes", "surftool build r.yaml");
    }
}
