#include "base/options.h"
#include "support/support.h"

typedef struct params {
    uint32_t struct_size;
    float share;
    int32_t newer;
} params;

static const surf_option options[] = {
    {SURF_TAG(params)},
    {"share", SURF_VALUE(params, share), .init = 0.1, .min = 0.1, .max = 1},
    {"newer", SURF_VALUE(params, newer), .init = 7, .max = 9},
    {0},
};

Test(options, a_caller_built_with_fewer_fields_gets_the_new_defaults) {
    params old = {.newer = -1}, full;
    SURF_PARAMS_INIT(options, params, &old, offsetof(params, newer));
    cr_expect_eq(old.newer, -1, "_init wrote past the caller's struct");
    old.share = 0.5F;
    MUST(surf_params_adopt(options, &old, &full, sizeof full, &err));
    cr_expect(full.share == 0.5F && full.newer == 7);
}

Test(options, bad_values_and_unfilled_structs_are_refused) {
    params given, full;
    MUST(surf_params_adopt(options, NULL, &given, sizeof given, &err));
    given.share = __builtin_nanf("");
    MUST_FAIL(surf_params_adopt(options, &given, &full, sizeof full, &err), "`share`");
    MUST_FAIL(surf_params_adopt(options, &(params){0}, &full, sizeof full, &err), "_init");
}
