/* Outputs are whole or absent, whatever stops a bake. */
#include "sys/stage.h"
#include "cli/job/project.h"

#include <signal.h>

Test(stage, a_failed_write_leaves_every_file_as_it_was) {
    write_texture("a.png", 64, 1);
    write_jobs("r.yaml", "- wear: {input: a.png, output: {seams: new/s.png, albedo: w.png}}");
    test_write_text("w.png", "old");
    const char *before = snapshot();
    test_run run = test_shell("ulimit -f 4; surftool build r.yaml");
    cr_expect(run.status == 3 && strstr(run.err, "w.png: error: cannot be written"), "%s", run.err);
    cr_expect_str_eq(snapshot(), before);
}

Test(stage, a_full_disk_and_a_blocked_path_are_status_3) {
    write_texture("a.png", 8, 1);
    test_run run = test_shell("surftool wear a.png --depfile /dev/full");
    cr_expect(run.status == 3 && strstr(run.err, "make room"), "%s", run.err);
    cr_expect_eq(test_shell("surftool wear a.png > /dev/full").status, 3);
    cr_expect_eq(test_shell("mkdir b.png; surftool wear a.png -o b.png").status, 3);
}

/* The first job's output is staged and held while the rest run; the signal comes when it appears.
 */
static int interrupt(int number) {
    test_run run = test_shell("(for i in $(seq 3000); do ls -A out 2>/dev/null | grep -q tmp && "
                              "kill -%d $$ && exit; sleep 0.01; done) &\n"
                              "exec surftool build r.yaml -o out -j 1",
                              number);
    return run.status;
}

Test(stage, an_interrupt_leaves_nothing_and_a_rerun_clears_up_after_a_kill) {
    write_texture("a.png", 64, 1);
    surf_buffer recipe = {0};
    surf_put_text(&recipe, "version: 1\ntogether: true\njobs:\n");
    for (int i = 0; i < 2000; i++)
        surf_put_format(&recipe, "- wear: {input: a.png, output: w%d.png}\n", i);
    test_write("r.yaml", recipe.data, recipe.size);
    surf_buffer_free(&recipe);
    signal(SIGINT, SIG_DFL); /* a background job's shell would have it ignored */
    cr_expect_eq(interrupt(SIGINT), 128 + SIGINT);
    cr_expect_eq(interrupt(SIGTERM), 128 + SIGTERM);
    cr_expect(!test_exists("out"));
    cr_expect_eq(interrupt(SIGKILL), 128 + SIGKILL);
    cr_expect_str_eq(test_shell_ok("surftool wear a.png -q -o out && ls -A out").out,
                     "a_worn.png\n");
}

static void stage_text(stage *s, const char *path, const char *text) {
    MUST(stage_write(s, test_path(path), (surf_bytes){(const uint8_t *)text, strlen(text)}, 0,
                     &err));
}

/* Whichever of the renames fails, and here it does because its temporary file has gone. */
Test(stage, a_failed_rename_undoes_the_others) {
    test_write_text("0/f", "old");
    test_write_text("2/f", "old");
    test_write_text("3/f", "new");
    test_shell_ok("mkdir 1");
    const char *before = snapshot();
    for (int lost = 0; lost < 3; lost++) {
        stage s = {0};
        for (int n = 0; n < 4; n++)
            stage_text(&s, surf_arena_printf(test_arena(), "%d/f", n), "new");
        test_shell_ok("rm %d/.surftool*", lost);
        MUST_FAIL(stage_commit(&s, &err), "cannot be written");
        cr_expect_str_eq(snapshot(), before, "after rename %d failed", lost);
    }
    stage s = {0};
    for (int n = 0; n < 4; n++) stage_text(&s, surf_arena_printf(test_arena(), "%d/f", n), "new");
    MUST(stage_commit(&s, &err));
    cr_expect_str_eq(test_shell_ok("cat $(find . -type f)").out, "newnewnewnew");
    stage_tidy();
}

Test(stage, outputs_that_stand_in_each_others_way_change_nothing) {
    write_texture("a.png", 8, 1);
    test_write_text("old.png", "old");
    write_jobs(
        "r.yaml",
        "- wear: {input: a.png, output: {albedo: old.png, mask: x.png, seams: x.png/s.png}}");
    const char *before = snapshot();
    cr_expect_eq(test_shell("surftool build r.yaml").status, 3);
    cr_expect_eq(test_shell("surftool wear a.png -o old.png --output.mask %0300d.png", 0).status,
                 3);
    cr_expect_str_eq(snapshot(), before);
}
