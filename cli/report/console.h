/* What a person at the terminal sees: errors, warnings and the progress bar, all on stderr. */
#ifndef CLI_REPORT_CONSOLE_H
#define CLI_REPORT_CONSOLE_H

#include "base/thread.h"
#include "job/batch.h"

/* Prints FILE:LINE:COLUMN: error: MESSAGE, and returns the exit status that goes with it. */
int console_error(const surf_error *err);
/* The same for a fault in the arguments. */
int console_bad_usage(const char *format, ...) SURF_PRINTF(1, 2);
/* `file` may be NULL, and `line` 0. */
void console_warning(const char *file, uint32_t line, uint32_t column, const char *message);
/* Names come from files, and must not steer the terminal. */
void console_put_printable(surf_buffer *out, const char *text);
/* Prints to stdout and frees the buffer. Returns 0, or the exit status if memory had run out. */
int console_print(surf_buffer *text);

/* How fast the bar has moved. Starts as {0}. */
typedef struct console_pace {
    bool is_set;
    double since, share, latest;
} console_pace;

typedef struct console_wait {
    char text[48];
} console_wait;

/* Such as "  about 3 min left", or nothing while that is short or unknown. */
console_wait console_time_left(console_pace *pace, double now, double share);

typedef struct console {
    console_pace pace;
    surf_mutex lock;
    unsigned columns; /* 0 when there is no bar */
    double next_draw;
    bool drawn;
} console;

/* Shows each job's warnings and error as it ends, and a bar unless `quiet`. */
batch_observer console_begin(console *c, bool quiet);
void console_end(console *c);

#endif
