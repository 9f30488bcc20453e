#include "cli/share/stage.h"
#include "sys/file.h"

Test(manual, mandoc_finds_nothing_to_say_and_nothing_is_left_unexpanded) {
    test_run run = test_shell("cd " STAGE "/share/man && ls man1/surftool.1 >&2 && "
                              "mandoc -Tlint */*; grep -E '@[A-Z]+[ @]' */*");
    cr_expect(!*run.out && !strcmp(run.err, "man1/surftool.1\n"), "%s%s", run.out, run.err);
}

/* Each page runs in order, in a folder of its own that holds the installed examples. */
Test(manual, every_example_runs) {
    folder_listing sources;
    size_t commands = 0;
    MUST(folder_list(test_source("man"), test_arena(), &sources, &err));
    for (size_t i = 0; i < sources.count; i++) {
        const char *name = sources.entries[i].name, *ending = strstr(name, ".in");
        if (!ending) continue;
        const char *page = surf_arena_copy(test_arena(), name, (size_t)(ending - name));
        test_run script = test_shell_ok("awk -f \"$SOURCE/tests/cli/project/examples.awk\" "
                                        "\"$SURFTOOL_BUILD/man/%s\"",
                                        page);
        for (const char *at = script.out; *at; at++) commands += *at == '\n';
        test_write_text("examples.sh", "%s", script.out);
        test_run run = test_shell(
            WITH_STAGE "mkdir %s && cd %s && cp -R " STAGE "/share/surftool/recipes " STAGE
                       "/share/surftool/fixtures . && timeout 250 bash -ex ../examples.sh",
            page, page);
        cr_expect_eq(run.status, 0, "%s:\n%s", page, run.err);
    }
    cr_expect_geq(commands, 20);
}
