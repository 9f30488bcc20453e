#include "base/text.h"
#include "support/support.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* The C library's conversions are correctly rounded, and these tests run in the C locale. */
static void expect_as_libc(const char *text) {
    const char *end = text + strlen(text);
    double wide = 0, expected_wide = strtod(text, NULL);
    float narrow = 0, expected_narrow = strtof(text, NULL);
    const char *stop = surf_parse_double(text, end, &wide);
    cr_expect(isinf(expected_wide) ? !stop : stop == end && wide == expected_wide, "%s", text);
    stop = surf_parse_float(text, end, &narrow);
    cr_expect(isinf(expected_narrow) ? !stop : stop == end && narrow == expected_narrow, "%s",
              text);
}

Test(decimal, random_numbers_round_correctly) {
    uint32_t seed = 1;
    for (int i = 0; i < 5000; i++) {
        char text[64];
        int digits = (int)(test_random(&seed) % 24) + 1, length = 0;
        int point = (int)(test_random(&seed) % 25), spread = i % 4 ? 30 : 340;
        for (int d = 0; d < digits; d++) {
            if (d == point) text[length++] = '.';
            text[length++] = (char)('0' + test_random(&seed) % 10);
        }
        snprintf(text + length, 16, "e%d",
                 (int)(test_random(&seed) % 9999) % (2 * spread) - spread);
        expect_as_libc(text);
    }
}

Test(decimal, ties_and_extremes_round_correctly) {
    static const char *const cases[] = {"16777217",
                                        "16777217.0000000001",
                                        "16777219",
                                        "9007199254740993",
                                        "9007199254740993.00000000000000000001",
                                        "1.00000005960464477539",
                                        "4.9e-324",
                                        "2.4703282292062327e-324",
                                        "2.4703282292062328e-324",
                                        "1.7976931348623158e308",
                                        "1.7976931348623159e308",
                                        "3.4028235677973366e38",
                                        "7e-46",
                                        "1e999",
                                        "1e-999",
                                        "-.5",
                                        "+2.",
                                        "0e99999999999999999999"};
    for (size_t i = 0; i < SURF_COUNT(cases); i++) expect_as_libc(cases[i]);
    expect_as_libc(surf_arena_printf(test_arena(), "9007199254740993.%01500de-330", 1));
}

Test(decimal, only_decimals_are_numbers) {
    static const char *const cases[] = {"", ".", "-", "nan", "inf", "e5", " 1"};
    double value;
    for (size_t i = 0; i < SURF_COUNT(cases); i++)
        cr_expect_null(surf_parse_double(cases[i], cases[i] + strlen(cases[i]), &value));
    const char *hex = "0x10";
    cr_expect_eq(surf_parse_double(hex, hex + 4, &value), hex + 1);
}
