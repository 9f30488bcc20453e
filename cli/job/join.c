/* --join: the jobs take their lines from the .fnv files of a sharded run, in place of running. */
#include "job/plan.h"

#include "sys/path.h"

#include <stdlib.h>

const char *plan_part_path(surf_arena *arena, const batch_recipe *r, uint32_t part,
                           uint32_t parts) {
    const char *name = surf_arena_printf(arena, "%s.%u-of-%u.fnv", r->stem, part + 1, parts);
    return name ? path_join(arena, r->out, name) : "";
}

static surf_status check_parts(batch *b, surf_error *err) {
    surf_buffer missing = {0};
    const char *first = NULL;
    for (uint32_t part = 0; part < b->settings.join; part++) {
        for (size_t i = 0; i < b->recipes.count; i++) {
            const char *path =
                plan_part_path(&b->arena, &b->recipes.items[i]->shown, part, b->settings.join);
            if (file_look(path).kind == FILE_PLAIN) continue;
            surf_put_format(&missing, "%s%u", first ? "," : "", part + 1);
            if (!first) first = path;
            break;
        }
    }
    surf_status status = missing.failed || b->arena.failed ? surf_out_of_memory(err) : SURF_OK;
    if (status == SURF_OK && first)
        status =
            surf_fail(err, SURF_E_ARGUMENT, "there is no %s; of the %u parts, run these again: %s",
                      first, b->settings.join, (const char *)missing.data);
    surf_buffer_free(&missing);
    return status;
}

static surf_status refuse_line(const char *path, const fnv_line *line, const char *fault,
                               surf_error *err) {
    surf_error_set(err, SURF_E_ARGUMENT, 0, 0, "%s %s; run this part again", line->name, fault);
    surf_error_in_file(err, path);
    return SURF_E_ARGUMENT;
}

/* A line, and the job that it is of. */
typedef struct claimed_line {
    const fnv_line *line;
    task *task;
} claimed_line;

typedef struct joining {
    batch *batch;
    surf_table names; /* of the recipe in hand */
    SURF_ARRAY(claimed_line) lines;
} joining;

static surf_status take_part(joining *j, const batch_recipe *r, const char *path, surf_error *err) {
    batch *b = j->batch;
    fnv_list part;
    SURF_TRY(listing_read(path, &b->arena, &part, err));
    for (fnv_line *line = part.lines; line < part.lines + part.count; line++) {
        const batch_job *writer = batch_writer_of(b, r, line->name);
        const char *file = surf_arena_copy(&b->arena, line->name, fnv_file_length(line->name));
        void **known = file ? surf_table_slot(&j->names, line->name) : NULL;
        if (!known) return surf_out_of_memory(err);
        if (*known) return refuse_line(path, line, "is in another part too", err);
        if (!writer || writer->recipe != r)
            return refuse_line(path, line, "is no output of the recipe as it is now", err);
        if (file_look(path_join(&b->arena, r->out, file)).kind == FILE_ABSENT)
            return refuse_line(path, line, "is listed but not there", err);
        *known = line;
        if (!SURF_PUSH(j->lines, (claimed_line){line, (task *)writer}))
            return surf_out_of_memory(err);
    }
    return SURF_OK;
}

static surf_status hand_out_lines(joining *j, surf_error *err) {
    batch *b = j->batch;
    for (size_t i = 0; i < j->lines.count; i++) j->lines.items[i].task->shown.line_count++;
    for (size_t i = 0; i < b->tasks.count; i++) {
        task *t = b->tasks.items[i];
        if (t->shown.error) continue;
        if (!t->shown.line_count)
            return REFUSE_NODE(t->recipe->shown.path, t->keys, err,
                               "no part has baked `%s`, so the recipe or its files have changed "
                               "since; run the parts again",
                               t->shown.name);
        t->shown.lines = SURF_NEW(&b->arena, fnv_line, t->shown.line_count);
        t->shown.line_count = 0;
        t->shown.ran = t->shown.cached = true;
    }
    if (b->arena.failed) return surf_out_of_memory(err);
    for (size_t i = 0; i < j->lines.count; i++) {
        batch_job *shown = &j->lines.items[i].task->shown;
        shown->lines[shown->line_count++] = *j->lines.items[i].line;
    }
    return SURF_OK;
}

surf_status join_take_parts(batch *b, surf_error *err) {
    joining j = {.batch = b};
    surf_status status = check_parts(b, err);
    for (size_t i = 0; i < b->recipes.count && status == SURF_OK; i++) {
        const batch_recipe *r = &b->recipes.items[i]->shown;
        for (uint32_t part = 0; part < b->settings.join && status == SURF_OK; part++)
            status = take_part(&j, r, plan_part_path(&b->arena, r, part, b->settings.join), err);
        surf_table_free(&j.names);
    }
    if (status == SURF_OK) status = hand_out_lines(&j, err);
    free(j.lines.items);
    return status;
}

/* So that none can stand in for a part of the next run that fails. */
void join_remove_parts(batch *b) {
    for (size_t i = 0; i < b->recipes.count; i++)
        for (uint32_t part = 0; part < b->settings.join; part++)
            file_remove(
                plan_part_path(&b->arena, &b->recipes.items[i]->shown, part, b->settings.join));
}
