/* A job whose input is a pattern: which files it is for, and with which keys. */
#ifndef CLI_JOB_MATCHES_H
#define CLI_JOB_MATCHES_H

#include "job/scope.h"

#define MATCH_RULE_LIMIT 4096 /* patterns under `exclude`, and under `overrides` */

typedef struct match_override {
    doc_node pattern, keys;
    bool was_used;
} match_override;

typedef struct match_exclusion {
    doc_node pattern;
    bool was_used;
    const char *at_any_depth, *missed; /* a wider pattern, and a match that only it would fit */
} match_exclusion;

/* A job as its recipe has it. */
typedef struct job_rules {
    doc_node keys;          /* without the flags */
    const doc_node *marker; /* its `exclude` or `overrides`, or NULL */
    match_exclusion *exclusions;
    match_override *overrides;
    size_t exclusion_count, override_count;
} job_rules;

/* Reads `exclude` and `overrides` from the mapping that holds the job's operation. */
surf_status rules_read(scope *s, const doc_node *map, job_rules *rules, surf_error *err);
/* Checks a job, and adds it, or a copy for each match of its pattern. */
surf_status plan_job(batch *b, task *model, const job_rules *rules, surf_error *err);

#endif
