/* How a subcommand is called. Parsing, --help, the manual and completions all follow from it. */
#ifndef CLI_JOB_USAGE_H
#define CLI_JOB_USAGE_H

#include "job/operation.h"

typedef enum flag_type {
    FLAG_SWITCH, /* bool */
    FLAG_TEXT,   /* const char * */
    FLAG_FILE,   /* the same, completed as a file */
    FLAG_FOLDER, /* the same, completed as a folder */
    FLAG_LIST,   /* flag_list, with an item for each time that it is given */
    FLAG_COUNT,  /* uint32_t, from `min` to `max` */
    FLAG_NUMBER, /* double, from `min` to `max` */
    FLAG_CHOICE  /* uint32_t, an index into `choices` */
} flag_type;

typedef struct flag_list {
    const char **items;
    size_t count;
} flag_list;

/* Tables of these end with {0}. */
typedef struct usage_flag {
    const char *name; /* without the dashes */
    char letter;      /* or 0 */
    flag_type type;
    size_t offset;     /* into the subcommand's settings */
    const char *value; /* "PATH"; NULL for a switch */
    const char *help;
    double min, max;
    const char *const *choices;
    bool is_usual; /* an operation's short help shows it */
} usage_flag;

typedef struct usage {
    const char *name;
    const char *operands;           /* "RECIPE|FOLDER..." */
    const char *summary;            /* one line */
    const char *const *examples;    /* ends with NULL; may be NULL */
    const usage_flag *const *flags; /* tables, ending with NULL; may be NULL */
    /* If set, its keys are flags too, and the summary and examples are its own. */
    const job_operation *operation;
} usage;

#define USAGE_FLAGS(...) ((const usage_flag *const[]){__VA_ARGS__, NULL})

#endif
