/* What `check` or `diff` found, and the two files that it can be written as. */
#ifndef CLI_REPORT_VERDICT_H
#define CLI_REPORT_VERDICT_H

#include "base/bytes.h"
#include "base/memory.h"

typedef enum verdict_kind {
    VERDICT_SAME,
    VERDICT_DIFFERENT, /* from its golden, or one of the two is missing */
    VERDICT_ERROR      /* something failed, so there is nothing to compare */
} verdict_kind;

/* A page with more bytes of pictures than this is slow to open. Thumbnails do not count. */
#define VERDICT_PICTURES_LIMIT ((size_t)128 << 20)
/* The severity of a change that cannot be measured, such as a missing picture or another size. */
#define VERDICT_WHOLLY 2.0

/* PNG files; any may be empty. */
typedef struct verdict_pictures {
    surf_bytes thumbnail, golden, actual, difference;
} verdict_pictures;

/* One digest line, picture, job or .fnv file. Those of a suite stand together. */
typedef struct verdict {
    verdict_kind kind;
    const char *suite, *name; /* the first is a recipe or a folder */
    const char *message;      /* NULL if the same */
    double seconds;
    double severity;    /* of a difference; the report begins with the highest */
    const char *accept; /* the command that accepts this difference, or NULL */
    verdict_pictures pictures;
    uint32_t focus_x, focus_y; /* the texel that differs most */
    size_t gist; /* the bytes of `message` that say enough for a card; 0 for its first clause */
} verdict;

size_t verdict_count(const verdict *verdicts, size_t count, verdict_kind kind);
/* Copies that the arena holds. */
verdict_pictures verdict_keep_pictures(surf_arena *arena, verdict_pictures pictures);
/* An error with its place, as one line. */
const char *verdict_error_text(surf_arena *arena, const surf_error *err);
/* Adds a space and the word to a command, quoted if a shell would need that. */
void verdict_put_word(surf_buffer *command, const char *word);

/* A page that needs no other file. `accept` is the command that accepts all of the changes. */
void verdict_html(surf_buffer *out, const verdict *verdicts, size_t count, const char *accept);
/* JUnit XML, with a case for each verdict. */
void verdict_junit(surf_buffer *out, const verdict *verdicts, size_t count);

/* The values of --report and --junit, either of which may be NULL. */
typedef struct verdict_files {
    const char *report, *junit;
} verdict_files;

/* Refuses files that would replace an input that is known by now, or each other. */
surf_status verdict_check_files(verdict_files files, surf_error *err);
/* Writes both, and adds to `said` how the run went and what to do next. */
surf_status verdict_conclude(verdict_files files, const verdict *verdicts, size_t count,
                             const char *accept, bool quiet, surf_buffer *said, surf_error *err);
/* For a run that was cut short, so that an earlier run's files do not speak for it. */
void verdict_write_failure(verdict_files files, const char *command, const surf_error *why);

#endif
