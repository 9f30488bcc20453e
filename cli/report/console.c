#include "report/console.h"

#include "base/maths.h"
#include "sys/host.h"

#include <stdio.h>

/* A run that ends sooner shows no bar at all. */
#define FIRST_DRAW_SECONDS 0.2
#define REDRAW_SECONDS 0.05
#define BAR_CELLS 24
/* A pace is trusted after this long, and told if this much is left. */
#define PACE_SECONDS 1.5
#define LONG_SECONDS 5
/* The bar falls back by more than this only when a lone job begins another of its stages. */
#define RESTART_SHARE 0.6

static void make_printable(char *text) {
    for (; *text; text++)
        if ((uint8_t)*text < ' ' || *text == 0x7f) *text = '?';
}

static void say(const char *file, uint32_t line, uint32_t column, bool is_error,
                const char *message) {
    char place[600], text[1100];
    int length = snprintf(place, sizeof place, "%.512s", file && *file ? file : "surftool");
    if (line && file && *file)
        snprintf(place + length, sizeof place - (size_t)length, ":%u:%u", line,
                 column ? column : 1);
    snprintf(text, sizeof text, "%s", message);
    make_printable(place);
    make_printable(text);
    bool color = host_wants_color();
    const char *tint = is_error ? "\033[1;31m" : "\033[1;33m";
    fprintf(stderr, "%s: %s%s:%s %s\n", place, color ? tint : "", is_error ? "error" : "warning",
            color ? "\033[0m" : "", text);
}

int console_error(const surf_error *err) {
    say(err->file, err->line, err->column, true, err->message);
    return exit_status_of(err->status);
}

int console_bad_usage(const char *format, ...) {
    surf_error err;
    va_list args;
    va_start(args, format);
    surf_error_setv(&err, SURF_E_ARGUMENT, 0, 0, format, args);
    va_end(args);
    return console_error(&err);
}

void console_warning(const char *file, uint32_t line, uint32_t column, const char *message) {
    say(file, line, column, false, message);
}

void console_put_printable(surf_buffer *out, const char *text) {
    size_t start = out->size;
    surf_put_text(out, text);
    if (!out->failed && *text) make_printable((char *)out->data + start);
}

int console_print(surf_buffer *text) {
    surf_error err;
    bool failed = text->failed;
    if (!failed && text->size) fwrite(text->data, 1, text->size, stdout);
    surf_buffer_free(text);
    return failed && surf_out_of_memory(&err) ? console_error(&err) : 0;
}

static void erase_bar(console *c) {
    if (c->drawn) fputs(HOST_CLEAR_LINE, stderr);
    c->drawn = false;
}

static void on_job_end(void *user, const batch_job *job) {
    console *c = user;
    if (job->reused || (!job->warning_count && !job->error)) return;
    surf_mutex_lock(&c->lock);
    erase_bar(c);
    for (size_t i = 0; i < job->warning_count; i++) {
        char text[1100];
        bool adds_match = job->match && !strstr(job->warnings[i], job->match);
        snprintf(text, sizeof text, "%s%s%s", adds_match ? job->match : "", adds_match ? ": " : "",
                 job->warnings[i]);
        console_warning(job->recipe->path, job->line, job->column, text);
    }
    if (job->error) console_error(job->error);
    surf_mutex_unlock(&c->lock);
}

static void on_warning(void *user, const char *message) {
    console *c = user;
    surf_mutex_lock(&c->lock);
    erase_bar(c);
    console_warning(NULL, 0, 0, message);
    surf_mutex_unlock(&c->lock);
}

console_wait console_time_left(console_pace *pace, double now, double share) {
    if (!pace->is_set || share < pace->share || share < pace->latest - RESTART_SHARE)
        *pace = (console_pace){true, now, share, share};
    pace->latest = share;
    console_wait wait = {""};
    if (now - pace->since < PACE_SECONDS || share <= pace->share) return wait;
    double left = (now - pace->since) * (1 - share) / (share - pace->share);
    if (left >= 2 * 3600)
        snprintf(wait.text, sizeof wait.text, "  about %.0f h left", left / 3600);
    else if (left >= 90)
        snprintf(wait.text, sizeof wait.text, "  about %.0f min left", left / 60);
    else if (left >= LONG_SECONDS)
        snprintf(wait.text, sizeof wait.text, "  about %.0f s left", left);
    return wait;
}

static void on_progress(void *user, const batch_job *job, const char *stage, double share) {
    console *c = user;
    if (!surf_mutex_try_lock(&c->lock)) return;
    double now = host_seconds();
    if (now >= c->next_draw) {
        char bar[BAR_CELLS + 1] = "", line[320];
        for (int i = 0; i < BAR_CELLS; i++) bar[i] = i + 0.5 < share * BAR_CELLS ? '#' : '-';
        snprintf(line, sizeof line, "[%s] %3.0f%%%s  %.120s%s%.60s", bar, share * 100,
                 console_time_left(&c->pace, now, share).text, job->name, stage ? ": " : "",
                 stage ? stage : "");
        make_printable(line);
        fprintf(stderr, HOST_CLEAR_LINE "%.*s", (int)c->columns - 1, line);
        c->drawn = true;
        c->next_draw = now + REDRAW_SECONDS;
    }
    surf_mutex_unlock(&c->lock);
}

batch_observer console_begin(console *c, bool quiet) {
    *c = (console){.columns = quiet ? 0 : host_terminal_columns(),
                   .next_draw = host_seconds() + FIRST_DRAW_SECONDS};
    surf_mutex_init(&c->lock);
    return (batch_observer){on_job_end, c->columns ? on_progress : NULL, on_warning, c};
}

void console_end(console *c) {
    erase_bar(c);
    surf_mutex_destroy(&c->lock);
}
