/* The report of --json. */
#ifndef CLI_REPORT_JSON_REPORT_H
#define CLI_REPORT_JSON_REPORT_H

#include "job/batch.h"

#include <jansson.h>

/* A JSON string for any bytes. */
json_t *json_report_text(const char *text);

/* Each prints one JSON object to stdout, and returns 0, or the exit status if memory ran out. */
/* `differences` is NULL, or a list that this takes over. */
int json_report_print(const batch *b, json_t *differences);
/* For a run that was refused before any job began; `list` names the list that is empty. */
int json_report_print_error(const char *list, const surf_error *err);
/* Takes over the value, which is NULL if memory ran out. */
int json_report_print_value(json_t *value);
/* For `info`: one file's name, facts and any error. */
int json_report_print_facts(const char *path, const batch_job *job);

#endif
