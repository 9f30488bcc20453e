#include "support/support.h"

/* Debian's Python, which is the one that has Debian's modules. */
#define VALIDATE                                                                                   \
    "surftool schema > schema.json && "                                                            \
    "/usr/bin/python3 \"$SOURCE/tests/cli/report/validate.py\" schema.json "

Test(schema, every_shipped_recipe_is_valid) {
    test_run run = test_shell_ok(
        "cp -R \"$SOURCE/recipes\" . && test -f recipes/starter/wear.yaml && " VALIDATE
        "$(find recipes -name '*.yaml')");
    cr_expect_str_eq(run.out, "", "%s", run.out);
}

Test(schema, agrees_with_the_program_on_what_is_a_recipe) {
    static const char *const bodies[] = {
        "wear: {input: a.png, material: METAL, amount: '.5', output: {mask: m.png}}",
        "jobs: [{name: a, wear: {input: {albedo: a.png}}}, {after: a, wetsim: {size: [8, 4]}}]",
        "wetsim: {method: Classic, size: 8, base_color: '#102030', stains: {uv: [0, 1]}}",
        "vars: {a: 1}\nwear: {input: '*.png', seed: '${a}'}\nexclude: b\noverrides: {a*: {}}",
        "presets: {p: {input: a.png}}\nwear: {preset: p}",
        "wear: {input: a.png, amuont: 1}",
        "wear: {input: a.png, amount: 2}",
        "wear: {input: a.png, material: cheese}",
        "wear: {input: a.png, output: {nothing: n.png}}",
        "wetsim: {size: [8, 8, 8]}",
        "wetsim: {size: 8, stains: [{uw: [0, 1]}]}",
        "mesh: {size: 8, draws: [], ao_distance: 1}",
        "jobs: [{wear: {input: a.png}, wetsim: {size: 8}}]",
        "together: true",
    };
    enum { VALID = 5 };
    test_write_png("a.png", test_image(8, 8, SURF_RGBA8));
    for (size_t i = 0; i < SURF_COUNT(bodies); i++)
        test_write_text(surf_arena_printf(test_arena(), "r%zu.yaml", i), "version: 1\n%s\n",
                        bodies[i]);
    const char *refused = test_shell_ok(VALIDATE "r*.yaml").out;
    for (size_t i = 0; i < SURF_COUNT(bodies); i++) {
        const char *name = surf_arena_printf(test_arena(), "r%zu.yaml", i);
        cr_expect_eq(!strstr(refused, name), i < VALID, "%s\n%s", bodies[i], refused);
        test_run run = test_shell("surftool build %s --list-outputs", name);
        cr_expect_eq(run.status, i < VALID ? 0 : 2, "%s: %s", bodies[i], run.err);
    }
}
