/* `surftool wetsim` with the film method. */
#include "support/support.h"

#include <stdlib.h>

#define SMALL "surftool wetsim --size 32 -o a.png --stains '[{uv: [0.5, 0.9], major: 0.04%s}]' "
#define CRATE "--model \"$SOURCE/fixtures/crate.obj\" "

Test(wetsim_film, the_report_holds_a_ledger_that_balances) {
    const char *report = test_shell_ok(SMALL "--json", ", volume: 5").out;
    static const char *const parts[] = {"\"added\"", "\"present\"", "\"absorbed\"",
                                        "\"evaporated\"", "\"run_off\""};
    long long rest = 0;
    for (size_t i = 0; i < SURF_COUNT(parts); i++) {
        const char *found = strstr(report, parts[i]);
        cr_assert_not_null(found, "no %s", parts[i]);
        long long value = strtoll(found + strlen(parts[i]) + 1, NULL, 10);
        cr_expect_gt(value, 0, "%s", parts[i]);
        rest += i ? -value : value;
    }
    cr_expect_eq(rest, 0);
}

Test(wetsim_film, a_liquids_values_can_be_overridden) {
    const char *oil = test_shell_ok(SMALL "--ticks 60 --liquid oil", "").out;
    cr_expect_str_eq(test_shell_ok(SMALL "--ticks 60 --liquid oil --fluidity 0.6", "").out, oil);
    cr_expect_str_neq(test_shell_ok(SMALL "--ticks 60 --liquid oil --fluidity 0.1", "").out, oil);
}

Test(wetsim_film, keys_that_would_be_ignored_are_refused) {
    test_shell_refuses("[x, y]", SMALL "--gravity '[0, 1, 0]'", "");
    test_shell_refuses("[x, y, z]", SMALL CRATE "--gravity '[0, 1]'", "");
    test_shell_refuses("flat canvas", SMALL CRATE "--wrap true", "");
    test_shell_refuses("placement", SMALL CRATE "--meters-per-uv 2", "");
    test_shell_refuses("needs a `model`", SMALL "--padding 2", "");
    test_shell_refuses("needs `rain`", SMALL "--rain-ticks 2", "");
    test_shell_refuses("needs `leak_ticks`", SMALL, ", leak_rate: 2");
    test_shell_refuses("drip", SMALL "--drip-rate 0.5", "");
}

Test(wetsim_film, a_surface_too_large_to_be_in_metres_is_warned_of) {
    cr_expect(strstr(test_shell_ok(SMALL "--meters-per-uv 100", "").err, "cell_size"));
    cr_expect_not(
        strstr(test_shell_ok(SMALL "--meters-per-uv 100 --cell-size 0.01", "").err, "cell_size"));
}

Test(wetsim_film, a_uv_that_lies_on_nothing_is_reported) {
    const char *stray = "surftool wetsim --size 32 -o a.png --stains '[{uv: [3, 3]}]'";
    cr_expect(strstr(test_shell_ok("%s", stray).err, "off the canvas"));
    cr_expect(strstr(test_shell_ok("%s " CRATE, stray).err, "no island"));
}
