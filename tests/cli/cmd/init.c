#include "cmd/command.h"
#include "support/support.h"

Test(init_command, each_starter_is_written_as_shipped_and_bakes_without_a_warning) {
    for (const job_operation *const *each = all_operations; *each; each++) {
        const char *name = (*each)->name;
        test_shell_ok("surftool init %s && for path in %s*; do "
                      "diff -r $path \"$SOURCE/recipes/starter/$path\" || exit; done",
                      name, name);
        cr_expect(*test_shell_ok("surftool %s %s.yaml --strict", name, name).out, "%s", name);
    }
}

Test(init_command, never_overwrites_and_then_writes_nothing) {
    test_shell_ok("surftool init wear && echo mine > wear.yaml");
    test_shell_refuses("wear.yaml", "surftool init wear");
    cr_expect_str_eq((const char *)test_read("wear.yaml").data, "mine\n");
    test_shell_refuses("wear-inputs/", "rm wear.yaml && surftool init wear");
    cr_expect_str_eq(test_shell_ok("ls -A").out, "wear-inputs\n");
}

Test(init_command, an_unknown_operation_is_answered_with_the_known_ones) {
    test_shell_refuses("lightbake", "surftool init wer");
    test_shell_refuses("lightbake", "surftool init");
}
