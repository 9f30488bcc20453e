/* What `check` found, and the two files that it can be written as. */
#ifndef CLI_REPORT_VERDICT_H
#define CLI_REPORT_VERDICT_H

#include "base/bytes.h"

typedef enum verdict_kind {
    VERDICT_SAME,
    VERDICT_DIFFERENT, /* from its golden, or one of the two is missing */
    VERDICT_ERROR      /* a job failed, so there is nothing to compare */
} verdict_kind;

/* One digest line, job or .fnv file. Those of a recipe stand together. */
typedef struct verdict {
    verdict_kind kind;
    const char *recipe, *name;
    const char *message; /* NULL if the same */
    double seconds;
    surf_bytes golden, actual, difference; /* PNG files; any may be empty */
    uint32_t focus_x, focus_y;             /* the texel that differs most */
} verdict;

size_t verdict_count(const verdict *verdicts, size_t count, verdict_kind kind);

/* A page that needs no other file. `accept` is the command that accepts the changes. */
void verdict_html(surf_buffer *out, const verdict *verdicts, size_t count, const char *accept);
/* JUnit XML: a suite for each recipe and a case for each verdict. */
void verdict_junit(surf_buffer *out, const verdict *verdicts, size_t count);

#endif
