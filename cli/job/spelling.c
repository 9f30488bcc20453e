#include "job/spelling.h"

#include "base/text.h"

#include <stdio.h>

/* Distances are in halves of an edit. */
#define PART_DISTANCE 3

/* Whether `part` is one or more whole words of `key`, as `rust` is of `seam_rust`. */
static bool is_word_of(const char *key, const char *part) {
    size_t length = strlen(part);
    for (const char *at = key; length > 2 && *at; at++)
        if ((at == key || strchr("_-", at[-1])) && surf_starts_with(at, part) &&
            strchr("_-", at[length]))
            return true;
    return false;
}

void spelling_offer(spelling *s, const char *known) {
    /* A word that was merely cut short, or added to, is nearer than its letters suggest. */
    bool is_part = (strlen(s->typed) > 2 && surf_starts_with(known, s->typed)) ||
                   is_word_of(known, s->typed) || is_word_of(s->typed, known);
    size_t distance = 2 * surf_edit_distance(s->typed, known);
    if (is_part && distance > PART_DISTANCE) distance = PART_DISTANCE;
    if (s->nearest && distance >= s->distance) return;
    s->nearest = known;
    s->distance = distance;
}

/* A slip changes up to a third of a word. */
bool spelling_is_near(const spelling *s) {
    return s->nearest && (s->distance <= PART_DISTANCE || s->distance / 2 <= strlen(s->typed) / 3);
}

spelling_advice spelling_advise(const spelling *s, const char *otherwise) {
    spelling_advice advice;
    if (spelling_is_near(s))
        snprintf(advice.text, sizeof advice.text, "the nearest is `%s`", s->nearest);
    else
        snprintf(advice.text, sizeof advice.text, "%s", otherwise);
    return advice;
}

void spelling_offer_all(spelling *s, const char *const *known) {
    for (; *known; known++) spelling_offer(s, *known);
}

void spelling_offer_table(spelling *s, const surf_table *names) {
    for (size_t i = 0; i < names->capacity; i++)
        if (surf_table_key_at(names, i)) spelling_offer(s, surf_table_key_at(names, i));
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
