#include "base/maths.h"
#include "image/srgb.h"
#include "support/support.h"

static void expect_close(const char *name, double x, double got, double expected) {
    cr_expect_leq(fabs(got - expected), 2e-14 * SURF_MAX(fabs(expected), 1), "%s(%a)", name, x);
}

Test(maths, our_functions_agree_with_libm) {
    uint32_t seed = 2;
    for (int i = 0; i < 4000; i++) {
        double unit = test_random_unit(&seed), x = (test_random_unit(&seed) - 0.5) * 200;
        expect_close("sin", x, surf_sin(x * 999), sin(x * 999));
        expect_close("cos", x, surf_cos(x), cos(x));
        expect_close("exp", x, surf_exp(x) / exp(x), 1);
        expect_close("log", x, surf_log(exp(x)), log(exp(x)));
        expect_close("pow", x, surf_pow(fabs(x), unit * 3), pow(fabs(x), unit * 3));
        expect_close("cbrt", x, surf_cbrt(x), cbrt(x));
        expect_close("acos", x, surf_acos(x / 100), acos(x / 100));
        expect_close("atan2", x, surf_atan2(x / 100, unit - 0.5), atan2(x / 100, unit - 0.5));
    }
}

Test(maths, casts_are_defined_for_any_value) {
    cr_expect_eq(surf_floor_to_int(-1.5), -2);
    cr_expect_eq(surf_floor_to_int(1e30), 2000000000);
    cr_expect_eq(surf_floor_to_int(NAN), -2000000000);
    cr_expect_eq(surf_unit_to_u8(NAN), 0);
}

Test(maths, srgb_tables_are_good_to_a_16_bit_step) {
    for (int i = 0; i <= 65535; i += 7) {
        double x = i / 65535.0;
        double linear = x <= 0.04045 ? x / 12.92 : pow((x + 0.055) / 1.055, 2.4);
        cr_assert_leq(fabs(surf_srgb_decode(surf_srgb(), (float)x) - linear), 1 / 65535.0);
        cr_assert_leq(fabs(surf_srgb_encode(surf_srgb(), (float)linear) - x), 1 / 65535.0, "%d", i);
    }
}
