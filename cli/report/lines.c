#include "report/lines.h"

#include "report/console.h"
#include "sys/path.h"

#include <stdio.h>

static int print_sorted(const batch *b, bool as_paths) {
    size_t count = 0;
    for (size_t i = 0; i < batch_recipe_count(b); i++) count += batch_recipe_at(b, i)->line_count;
    surf_arena arena = {0};
    fnv_line *lines = SURF_NEW(&arena, fnv_line, count), *line = lines;
    for (size_t i = 0; lines && i < batch_recipe_count(b); i++) {
        const batch_recipe *r = batch_recipe_at(b, i);
        for (size_t n = 0; n < r->line_count; n++)
            *line++ = (fnv_line){as_paths ? path_join(&arena, r->out, r->lines[n].name)
                                          : batch_full_name(&arena, r, r->lines[n].name),
                                 r->lines[n].digest};
    }
    surf_buffer out = {.failed = arena.failed};
    if (!out.failed) {
        fnv_sort(lines, count);
        if (!as_paths) fnv_encode(lines, count, &out);
        for (size_t i = 0; as_paths && i < count; i++) surf_put_format(&out, "%s\n", lines[i].name);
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
        if (job->error && failed++ < NAMED) surf_put_format(&names, "%s%s", failed > 1 ? ", " : "", job->name);
    }
    if (failed > NAMED) surf_put_text(&names, ", ...");
    if (left) surf_put_format(&names, "; %zu not started, which --keep-going would run", left);
    if (failed && total > 1 && !names.failed)
        console_bad_usage("%zu of %zu jobs failed: %s", failed, total, (const char *)names.data);
    surf_buffer_free(&names);
}
