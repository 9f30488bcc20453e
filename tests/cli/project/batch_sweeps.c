/* The sweeps of sweeps.c, for recipes that include others and for folders of pictures. */
#include "fuzz/readers.h"
#include "support/support.h"

Test(batch_sweeps, a_truncated_tree_recipe_is_refused_or_planned_safely) {
    surf_bytes file = test_read(test_source("tests/fuzz/seeds/plan/tree.plan"));
    MUST(reader_run(reader_named("plan"), file, &err));
    size_t refused = 0;
    for (size_t length = 0; length < file.size; length++) {
        surf_error err;
        surf_status status =
            reader_run(reader_named("plan"), (surf_bytes){file.data, length}, &err);
        cr_expect_neq(status, SURF_E_MEMORY, "cut to %zu bytes", length);
        refused += status != SURF_OK;
    }
    cr_expect_gt(refused, 0);
}

Test(batch_sweeps, any_allocation_may_fail) {
    static const char *const commands[] = {
        "build tree.yaml -j 1 -o out --set to=b --only b --prune",
        "diff a b -j 1 --shift 1 --report out --json", "diff out b -j 1 --update"};
    test_shell_ok(
        "cp \"$SOURCE\"/tests/sweep/*.yaml . && surftool build small.yaml && mkdir a b && "
        "cp small.png a && cp small.png b/c.png && surftool wear small.png -o b/small.png");
    for (size_t i = 0; i < SURF_COUNT(commands); i++) {
        test_run run = test_shell("surftool-failing %s", commands[i]);
        cr_expect_eq(run.status, 0, "%s: %s%s", commands[i], run.out, run.err);
    }
}
