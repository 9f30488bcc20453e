#include "report/lines.h"

#include "report/console.h"
#include "sys/path.h"

#include <stdio.h>

/* Lines are printed in runs of about this many bytes. */
#define PRINT_BYTES 16384

static size_t gather(const batch *b, bool as_paths, surf_arena *arena, fnv_line *lines) {
    size_t count = 0;
    for (size_t i = 0; i < batch_job_count(b); i++) {
        const batch_job *job = batch_job_at(b, i);
        const char *folder = as_paths ? job->recipe->out : job->recipe->place;
        for (size_t n = 0; !job->reused && n < job->line_count; n++) {
            lines[count] = job->lines[n];
            if (strcmp(folder, ".") != 0)
                lines[count].name = path_join(arena, folder, job->lines[n].name);
            count++;
        }
    }
    return count;
}

static int print_sorted(const batch *b, bool as_paths) {
    size_t count = 0;
    for (size_t i = 0; i < batch_job_count(b); i++) count += batch_job_at(b, i)->line_count;
    surf_arena arena = {0};
    fnv_line *lines = SURF_NEW(&arena, fnv_line, count);
    count = lines ? gather(b, as_paths, &arena, lines) : 0;
    fnv_sort(lines, count);
    surf_buffer out = {.failed = arena.failed};
    for (size_t i = 0; i < count && !out.failed; i++) {
        if (as_paths)
            surf_put_format(&out, "%s\n", lines[i].name);
        else
            fnv_encode(&lines[i], 1, &out);
        if (out.size >= PRINT_BYTES && !out.failed) console_print(&out);
    }
    surf_arena_free(&arena);
    return console_print(&out);
}

int lines_print_digests(const batch *b) {
    return print_sorted(b, false);
}

int lines_print_paths(const batch *b) {
    return print_sorted(b, true);
}

void lines_print_failures(const batch *b) {
    enum { NAMED = 8 };
    size_t total = 0, failed = 0, left = 0;
    surf_buffer names = {0};
    for (size_t i = 0; i < batch_job_count(b); i++) {
        const batch_job *job = batch_job_at(b, i);
        if (!job->in_shard) continue;
        total++;
        left += !job->ran && !job->error;
        if (job->error && failed++ < NAMED)
            surf_put_format(&names, "%s%s", failed > 1 ? ", " : "", job->name);
    }
    if (failed > NAMED) surf_put_text(&names, ", ...");
    if (left) surf_put_format(&names, "; %zu not started, which --keep-going would run", left);
    if (failed && total > 1 && !names.failed)
        console_bad_usage("%zu of %zu jobs failed: %s", failed, total, (const char *)names.data);
    surf_buffer_free(&names);
}
