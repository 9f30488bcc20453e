#include "support/support.h"

#define LIBRARY "\"$SURFTOOL_BUILD/libsurftool.a\""
#define LAYERS "awk -f \"$SOURCE/tests/cli/project/layers.awk\""

/* Memory, threads, text without a locale, and the libm calls whose results IEEE 754 fixes. */
static const char allowed_imports[] =
    "(__)?(malloc|calloc|realloc|free|aligned_alloc|qsort|bsearch|abort|assert_fail|bcmp|"
    "mem(cpy|move|set|cmp|chr)|str(len|cmp|ncmp|chr|rchr|str|spn|cspn|pbrk|cpy|ncpy)|v?snprintf|"
    "(sqrt|fabs|floor|ceil|round|trunc|copysign|ldexp|frexp)f?)(_chk)?|pthread_[a-z_]+|sched_yield|"
    "_GLOBAL_OFFSET_TABLE_|__(stack_chk|cpu|asan|ubsan|aarch64|start|stop)_[A-Za-z0-9_]+|"
    "__(popcount|u?div|u?mod|float)[a-z0-9]+|surf_[a-z0-9_]+";

Test(architecture, the_library_imports_no_file_clock_locale_or_inexact_maths) {
    test_shell_ok("nm -u " LIBRARY " | awk 'NF == 2 {print $2}' | sort -u > imports");
    test_shell_ok("grep -qx pthread_create imports");
    const char *found = test_shell("grep -Evx '%s' imports", allowed_imports).out;
    cr_expect_str_eq(found, "", "imported:\n%s", found);
}

Test(architecture, the_library_has_no_mutable_global_and_no_name_outside_its_prefix) {
    test_shell_ok("objdump -t " LIBRARY
                  " | grep -v asan > symbols && grep -q surf_version symbols");
    /* The sRGB tables are written once, and Clang's sanitizers keep records in unnamed data. */
    const char *found =
        test_shell("awk '/file format/ {object = $1} / O \\.t?(data|bss)/ {print object, $0}' "
                   "symbols | grep -Ev '^srgb\\.o:|rel\\.ro|__unnamed'")
            .out;
    cr_expect_str_eq(found, "", "mutable:\n%s", found);
    found = test_shell("awk '$2 == \"g\" && $NF !~ /^surf_/ {print $NF}' symbols").out;
    cr_expect_str_eq(found, "", "not surf_:\n%s", found);
}

Test(architecture, includes_point_one_way) {
    const char *found =
        test_shell_ok("cd \"$SOURCE\" && " LAYERS " $(find lib cli -name '*.[ch]')").out;
    cr_expect_str_eq(found, "", "%s", found);
}

Test(architecture, an_include_upward_or_sideways_is_noticed) {
    test_shell_ok("mkdir -p lib/ops/wear");
    test_write_text("lib/ops/wear/a.c", "#include \"geom/a.h\"\n#include \"ops/wear/a.h\"\n"
                                        "#include \"ops/mesh/a.h\"\n#include \"format/a.h\"\n"
                                        "#include \"job/a.h\"\n");
    cr_expect_str_eq(test_shell_ok(LAYERS " lib/ops/wear/a.c | cut -d: -f2").out, "3\n4\n5\n");
}
