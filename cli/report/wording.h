/* Keys and modes in words. `Backticks` mark literal text. Results live in the arena, and are empty
 * rather than NULL once it has failed. */
#ifndef CLI_REPORT_WORDING_H
#define CLI_REPORT_WORDING_H

#include "job/usage.h"
#include "report/keys.h"

/* "Keys for drawing and baking", or just the noun for all of the modes. */
const char *wording_heading(surf_arena *arena, const char *noun, const job_operation *operation,
                            unsigned modes);
/* How a mode is chosen; empty if there is only one. */
const char *wording_mode_choice(surf_arena *arena, const job_operation *operation);
/* What stands for the value: "N", "FILE", "[X, X]". */
const char *wording_value(surf_arena *arena, const key_entry *entry);
/* The help, followed by the values allowed and the default. */
const char *wording_description(surf_arena *arena, const key_entry *entry);
/* Of a key: its summary, and its words or its default. */
const char *wording_brief(surf_arena *arena, const key_entry *entry);
const char *wording_flag(surf_arena *arena, const usage_flag *flag);
/* The help's first clause, with a capital and without backticks. */
const char *wording_summary(surf_arena *arena, const char *help);

bool option_is_switch(const surf_option *option);
/* Whether only the words of `choices` are taken. */
bool option_is_choice(const surf_option *option);
bool option_is_number(const surf_option *option);

#endif
