#include "ops/lightbake/surfaces/styles.h"

#include "base/memory.h"
#include "ops/lightbake/surfaces/shading.h"

#include <string.h>

enum { LETTERS_PER_SECOND = 10, SCALE_PER_LETTER = 22, MILLION = 1000000 };

uint64_t surf_count_ticks(double seconds, uint32_t rate) {
    return (uint64_t)(seconds * MILLION + 0.5) * rate / MILLION;
}

bool surf_is_pattern(const char *text) {
    return text[0] && !text[strspn(text, "abcdefghijklmnopqrstuvwxyz")];
}

static const char *standard_pattern(uint32_t style) {
    static const char *const patterns[] = {"m",
                                           "mmnmmommommnonmmonqnmmo",
                                           "abcdefghijklmnopqrstuvwxyzyxwvutsrqponmlkjihgfedcba",
                                           "mmmmmaaaaammmmmaaaaaabcdefgabcdefg",
                                           "mamamamamama",
                                           "jklmnopqrstuvwxyzyxwvutsrqponmlkj",
                                           "nmonqnmomnmomomno",
                                           "mmmaaaabcdefgmmmmaaaammmaamm",
                                           "mmmaaammmaaammmabcdefaaaammmmabcdefmmmaaaa",
                                           "aaaaaaaazzzzzzzz",
                                           "mmamammmmammamamaaamammma",
                                           "abcdefghijklmnopqrrqponmlkjihgfedcba"};
    if (style < SURF_COUNT(patterns)) return patterns[style];
    /* Those from 32 belong to switched lights, which are on unless a map says otherwise. */
    return style == 63 ? "a" : style >= 32 && style < 63 ? "m" : NULL;
}

static int32_t pattern_scale(const char *pattern, double seconds) {
    if (!pattern || seconds < 0) return SURF_PLAIN_SCALE;
    size_t letter = surf_count_ticks(seconds, LETTERS_PER_SECOND) % strlen(pattern);
    return SCALE_PER_LETTER * (pattern[letter] - 'a');
}

/* trunc(color * scale) for the number that the float was written as: a part of "#rrggbb" or a short
 * decimal. The float nearest to 0.29 is below it, and times 100 would give 28. */
static int32_t scale_color(float color, int32_t scale) {
    static const int64_t denominators[] = {255, MILLION};
    for (size_t i = 0; i < SURF_COUNT(denominators); i++) {
        double denominator = (double)denominators[i];
        int64_t numerator = (int64_t)(color * denominator + 0.5);
        if ((float)((double)numerator / denominator) == color)
            return (int32_t)(numerator * scale / denominators[i]);
    }
    return (int32_t)((double)color * scale);
}

surf_status surf_style_factors(const surf_lighting *lighting, uint32_t style, bool colored,
                               int32_t factors[3], surf_error *err) {
    const surf_style *given = NULL;
    for (size_t i = 0; i < lighting->style_count && !given; i++)
        if (lighting->styles[i].style == style) given = &lighting->styles[i];
    if (!given) {
        factors[0] = factors[1] = factors[2] =
            pattern_scale(standard_pattern(style), lighting->time);
        return SURF_OK;
    }
    const float color[3] = {given->color.r, given->color.g, given->color.b};
    bool valid = given->scale >= -1 && given->scale <= SURF_MAX_STYLE_SCALE &&
                 (!given->pattern || surf_is_pattern(given->pattern));
    for (int c = 0; c < 3; c++) valid &= color[c] >= 0 && color[c] <= SURF_MAX_STYLE_COLOR;
    if (!valid)
        return surf_fail(err, SURF_E_ARGUMENT,
                         "style %u needs a scale of -1 to %d, a colour of 0 to %d, and in its "
                         "pattern only the letters a to z",
                         style, SURF_MAX_STYLE_SCALE, SURF_MAX_STYLE_COLOR);
    const char *pattern = given->pattern ? given->pattern : standard_pattern(style);
    int32_t scale = given->scale >= 0 ? given->scale : pattern_scale(pattern, lighting->time);
    for (int c = 0; c < 3; c++) factors[c] = colored ? scale_color(color[c], scale) : scale;
    return SURF_OK;
}
