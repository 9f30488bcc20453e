#include "job/spelling.h"

#include "base/text.h"

#include <stdio.h>

void spelling_offer(spelling *s, const char *known) {
    /* A word that was merely cut short is nearer than its missing letters suggest. */
    bool is_start = strlen(s->typed) > 2 && surf_starts_with(known, s->typed);
    size_t distance = 2 * surf_edit_distance(s->typed, known);
    if (is_start && distance > 3) distance = 3;
    if (s->nearest && distance >= s->distance) return;
    s->nearest = known;
    s->distance = distance;
}

void spelling_offer_all(spelling *s, const char *const *known) {
    for (; *known; known++) spelling_offer(s, *known);
}

static bool offer_key(void *user, const surf_option *option, size_t base) {
    (void)base;
    spelling_offer(user, option->key);
    return true;
}

void spelling_offer_keys(spelling *s, const surf_option *table) {
    surf_options_each(table, offer_key, s);
}

static char folded(char c) {
    return c == '-' || c == ' ' ? '_' : surf_lower(c);
}

int choice_index(const char *const *choices, const char *typed) {
    for (int i = 0; choices && choices[i]; i++) {
        size_t at = 0;
        while (typed[at] && folded(typed[at]) == folded(choices[i][at])) at++;
        if (!typed[at] && !choices[i][at]) return i;
    }
    return -1;
}

choice_list choices_in_words(const char *const *choices) {
    choice_list list = {""};
    for (size_t i = 0; choices[i]; i++) {
        size_t length = strlen(list.text);
        snprintf(list.text + length, sizeof list.text - length, "%s%s",
                 !i               ? ""
                 : choices[i + 1] ? ", "
                                  : " or ",
                 choices[i]);
    }
    return list;
}
