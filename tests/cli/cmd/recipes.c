/* The shipped recipes keep their pixels. What those should be is tested with each operation. */
#include "support/support.h"

Test(recipes, every_example_matches_its_golden_digests) {
    test_run run =
        test_shell_ok("surftool check \"$SOURCE/recipes\" --golden \"$SOURCE/fixtures/golden\"");
    cr_expect(strstr(run.out, "checks passed"), "%s", run.out);
    cr_expect_str_empty(run.err, "an example gives a warning: %s", run.err);
}
