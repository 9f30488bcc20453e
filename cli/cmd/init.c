/* init: writes out an operation's starter recipe and its inputs. */
#include "base/text.h"
#include "cmd/command.h"
#include "report/console.h"
#include "sys/embedded.h"
#include "sys/file.h"
#include "sys/stage.h"

#define STARTERS "recipes/starter/"

/* Where the file is written, or NULL if it is not the operation's. */
static const char *target_of(const embedded_file *file, const char *operation) {
    if (!surf_starts_with(file->path, STARTERS)) return NULL;
    const char *path = file->path + strlen(STARTERS);
    size_t length = strcspn(path, ".-");
    return length == strlen(operation) && surf_starts_with(path, operation) ? path : NULL;
}

static surf_status stage_starter(stage *files, const char *operation, surf_buffer *said,
                                 surf_error *err) {
    /* Backward, so that the recipe is the file named when it is all there already. */
    const embedded_file *file = embedded_files;
    while (file->path) file++;
    while (file != embedded_files) {
        const char *path = target_of(--file, operation);
        if (!path) continue;
        if (file_look(path).kind != FILE_ABSENT) {
            surf_error_set(err, SURF_E_ARGUMENT, 0, 0,
                           "this is here already, and init never overwrites; move it, or run "
                           "init in another folder");
            surf_error_in_file(err, path);
            return SURF_E_ARGUMENT;
        }
        SURF_TRY(stage_write(files, path, file->bytes, false, err));
        surf_put_format(said, "Wrote %s\n", path);
    }
    surf_put_format(said, "Bake it with: surftool %s %s.yaml\n", operation, operation);
    return said->failed ? surf_out_of_memory(err) : stage_commit(files, err);
}

static int run(const command *self, void *settings, const arguments *given, surf_arena *arena) {
    (void)settings, (void)arena;
    const job_operation *const *operation = all_operations;
    if (given->operand_count != 1)
        return console_bad_usage("name one operation: surftool init %s", self->usage.operands);
    while (*operation && !surf_same_word((*operation)->name, given->operands[0])) operation++;
    if (!*operation)
        return console_bad_usage("there is no operation `%s`; use surftool init %s",
                                 given->operands[0], self->usage.operands);

    stage files = {0};
    surf_buffer said = {0};
    surf_error err = {0};
    if (stage_starter(&files, (*operation)->name, &said, &err) == SURF_OK)
        return console_print(&said);
    stage_discard(&files);
    stage_tidy();
    surf_buffer_free(&said);
    return console_error(&err);
}

const command init_command = {
    .usage = {.name = "init",
              .operands = "wear|lightbake|wetsim|mesh|convert",
              .summary = "Write a commented recipe that runs as it is, with its inputs",
              .examples = SURF_CHOICES("surftool init wear && surftool wear wear.yaml")},
    .run = run,
};
