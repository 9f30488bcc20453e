/* Output paths with placeholders. In a template each placeholder is one byte below TEMPLATE_MARKS,
 * so that no part of a file's name can be taken for one. */
#ifndef CLI_JOB_TEMPLATE_H
#define CLI_JOB_TEMPLATE_H

#include "job/job.h"

/* Placeholder number n has the bit 1 << n, and is written as the byte n + 1. */
#define PLACEHOLDER_COUNT 9
#define NUMBER_PLACEHOLDERS 7 /* the first ones; the rest are names */
#define NAME_MARKS "\10\11"
#define TEMPLATE_MARKS "\1\2\3\4\5\6\7" NAME_MARKS
extern const char *const placeholder_names[PLACEHOLDER_COUNT + 1];

/* The placeholders in which two places differ. */
unsigned place_difference(surf_place a, surf_place b);
/* Of one of the NUMBER_PLACEHOLDERS. */
uint32_t place_value(surf_place place, int placeholder);

/* What <stem> and <dir> stand for; NULL where a path cannot hold them. */
typedef struct template_words {
    const char *stem, *dir;
} template_words;

/* Results are "" when the arena has run out. This one turns `\` into `/` and fills in the words;
 * any other name in angle brackets must be among `allowed`. */
surf_status template_parse(surf_arena *arena, const char *text, template_words words,
                           unsigned allowed, const char **out, surf_error *err);
unsigned template_placeholders(const char *pattern);
const char *template_fill(surf_arena *arena, const char *pattern, surf_place place);
/* With the placeholders in words again. */
const char *template_show(surf_arena *arena, const char *pattern);
/* Adds `_<placeholder>` before the extension, for each of those given. */
const char *template_extend(surf_arena *arena, const char *pattern, unsigned placeholders);
/* Whether it can stand for `path`, in which a placeholder counts as a digit, and a name is any text
 * within one folder. */
bool template_matches(const char *pattern, const char *path);

#endif
