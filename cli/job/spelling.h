/* Answering a mistyped word with the nearest known one. */
#ifndef CLI_JOB_SPELLING_H
#define CLI_JOB_SPELLING_H

#include "base/options.h"
#include "base/table.h"

/* Starts as {.typed = word}. */
typedef struct spelling {
    const char *typed, *nearest;
    size_t distance;
} spelling;

void spelling_offer(spelling *s, const char *known);
void spelling_offer_all(spelling *s, const char *const *known);
void spelling_offer_keys(spelling *s, const surf_option *table);
void spelling_offer_table(spelling *s, const surf_table *names);
/* Whether `nearest` is near enough to be what was meant. */
bool spelling_is_near(const spelling *s);

typedef struct spelling_advice {
    char text[200];
} spelling_advice;
/* "the nearest is `x`" if that is near, and else `otherwise`. */
spelling_advice spelling_advise(const spelling *s, const char *otherwise);

/* Where `typed` stands among the choices, or -1. Letter case does not matter, and `-` or a space
 * may stand for `_`. */
int choice_index(const char *const *choices, const char *typed);

typedef struct choice_list {
    char text[512];
} choice_list;
/* "a, b or c" */
choice_list choices_in_words(const char *const *choices);

#endif
