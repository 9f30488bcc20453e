#include "report/help.h"

#include "report/wording.h"

enum { WIDTH = 80, COLUMN = 28, COMMAND_COLUMN = 15 };
#define ANY_MODE (~0U)

/* Ends the line that is `used` columns long with `text`, which starts at `column` on each line. */
static void put_wrapped(surf_buffer *out, size_t used, size_t column, const char *text) {
    bool fresh = true;
    while (*text) {
        size_t length = strcspn(text, " ");
        if (fresh ? used && used + 2 > column : used + 1 + length > WIDTH) {
            surf_put_text(out, "\n");
            used = 0;
            fresh = true;
        }
        size_t gap = fresh ? column - used : 1;
        surf_put_format(out, "%*s%.*s", (int)gap, "", (int)length, text);
        used += gap + length;
        fresh = false;
        text += length + strspn(text + length, " ");
    }
    surf_put_text(out, "\n");
}

static void put_keys(surf_buffer *out, key_list *list, const char *noun,
                     const job_operation *operation) {
    for (size_t i = 0; i < list->entries.count; i++) {
        const key_entry *entry = &list->entries.items[i];
        if (keys_begin_section(list, i))
            surf_put_format(out, "\n%s:\n",
                            wording_heading(&list->arena, noun, operation, entry->modes));
        size_t line = out->size;
        surf_put_format(out, "  %s%s %s", entry->flag ? "--" : "  ",
                        entry->flag ? entry->flag : entry->path,
                        wording_value(&list->arena, entry));
        put_wrapped(out, out->size - line, COLUMN, wording_description(&list->arena, entry));
    }
    keys_finish(list, out);
}

static void put_operation(surf_buffer *out, const job_operation *operation) {
    key_list list = {0};
    surf_put_text(out, "\n");
    put_wrapped(out, 0, 0,
                "Each key is a flag, and in a recipe is spelled with _ for -. A value that begins "
                "with [ or { is YAML.");
    if (operation->modes[1]) put_wrapped(out, 0, 0, wording_mode_choice(&list.arena, operation));
    keys_of_operation(&list, operation);
    put_keys(out, &list, "Keys", operation);
    keys_of_outputs(&list, operation);
    put_keys(out, &list, "Outputs", operation);
}

static const key_entry *find_entry(const key_list *list, const char *path, unsigned modes) {
    for (size_t i = 0; i < list->entries.count; i++) {
        const key_entry *entry = &list->entries.items[i];
        if (entry->modes & modes && strcmp(entry->path, path) == 0) return entry;
    }
    return NULL;
}

static void put_briefs(surf_buffer *out, key_list *list, const char *const *paths, unsigned modes) {
    for (; paths && *paths; paths++) {
        const key_entry *entry = find_entry(list, *paths, modes);
        if (!entry) continue;
        size_t line = out->size;
        surf_put_format(out, "  --%s %s", entry->flag, wording_value(&list->arena, entry));
        put_wrapped(out, out->size - line, COLUMN, wording_brief(&list->arena, entry));
    }
}

static void put_usual_keys(surf_buffer *out, const job_operation *operation) {
    key_list list = {0};
    keys_of_operation(&list, operation);
    surf_put_text(out, "\nUsual keys (in a recipe, with _ for -):\n");
    put_briefs(out, &list, operation->usual_keys, ANY_MODE);
    for (size_t i = 0; operation->modes[i]; i++) {
        const job_mode *mode = operation->modes[i];
        if (!mode->usual_keys) continue;
        surf_put_format(out, "\nFor %s:\n", mode->title);
        put_briefs(out, &list, mode->usual_keys, 1U << i);
    }
    keys_finish(&list, out);
}

static void put_output_names(surf_buffer *out, const job_operation *operation) {
    key_list list = {0};
    surf_buffer names = {0};
    keys_of_outputs(&list, operation);
    for (size_t i = 0; i < list.entries.count; i++) {
        const key_entry *entry = &list.entries.items[i];
        if (find_entry(&list, entry->path, ANY_MODE) == entry)
            surf_put_format(&names, "%s ", entry->port->name);
    }
    surf_put_text(out, "\nOutputs (--output.NAME FILE):\n");
    if (names.data) put_wrapped(out, 0, 2, (const char *)names.data);
    out->failed |= names.failed;
    surf_buffer_free(&names);
    keys_finish(&list, out);
}

static void put_flags(surf_buffer *out, const usage_flag *const *tables, bool in_full) {
    surf_arena arena = {0};
    surf_put_text(out, in_full ? "\nOptions:\n" : "\nUsual options:\n");
    for (; *tables; tables++) {
        for (const usage_flag *flag = *tables; flag->name; flag++) {
            if (!in_full && !flag->is_usual) continue;
            size_t line = out->size;
            surf_put_text(out, "  ");
            if (flag->letter) surf_put_format(out, "-%c, ", flag->letter);
            surf_put_format(out, "--%s", flag->name);
            if (flag->value) surf_put_format(out, " %s", flag->value);
            put_wrapped(out, out->size - line, COLUMN,
                        in_full ? wording_flag(&arena, flag) : wording_summary(&arena, flag->help));
        }
    }
    out->failed |= arena.failed;
    surf_arena_free(&arena);
}

const char *help_summary(surf_arena *arena, const usage *command) {
    return wording_summary(arena,
                           command->operation ? command->operation->summary : command->summary);
}

static void put_summary(surf_buffer *out, size_t used, size_t column, const usage *command) {
    surf_arena arena = {0};
    put_wrapped(out, used, column, help_summary(&arena, command));
    out->failed |= arena.failed;
    surf_arena_free(&arena);
}

void help_command(surf_buffer *out, const usage *command, bool in_full) {
    const job_operation *operation = command->operation;
    const char *const *examples = operation ? operation->examples : command->examples;
    surf_put_format(out, "Usage: surftool %s", command->name);
    if (command->operands) surf_put_format(out, " %s", command->operands);
    surf_put_format(out, "%s%s\n\n", operation ? " [--KEY VALUE]..." : "",
                    command->flags ? " [OPTIONS]" : "");
    put_summary(out, 0, 0, command);
    if (examples && *examples) surf_put_text(out, "\nExamples:\n");
    for (; examples && *examples; examples++) surf_put_format(out, "  %s\n", *examples);
    bool is_brief = operation && !in_full;
    if (is_brief) {
        put_usual_keys(out, operation);
        put_output_names(out, operation);
    } else if (operation) {
        put_operation(out, operation);
    }
    if (command->flags) put_flags(out, command->flags, !is_brief);
    if (is_brief)
        surf_put_format(out, "\nEvery key, output and option: surftool %s --help-all",
                        command->name);
    surf_put_format(out, "\nThe manual: man surftool%s%s\n", operation ? "-" : "",
                    operation ? operation->name : "");
}

static void put_commands(surf_buffer *out, const usage *const *commands, bool operations) {
    surf_put_format(out, "\n%s:\n", operations ? "Operations" : "Other commands");
    for (; *commands; commands++) {
        if (((*commands)->operation != NULL) != operations) continue;
        surf_put_format(out, "  %s", (*commands)->name);
        put_summary(out, 2 + strlen((*commands)->name), COMMAND_COLUMN, *commands);
    }
}

void help_general(surf_buffer *out, const usage *const *commands) {
    surf_put_text(out, "Usage: surftool OPERATION RECIPE.yaml|INPUT [--KEY VALUE]... [OPTIONS]\n"
                       "       surftool COMMAND [ARGUMENTS]\n"
                       "       surftool --version\n\n"
                       "A batch texture pipeline that gives the same pixels on every machine.\n");
    put_commands(out, commands, true);
    put_commands(out, commands, false);
    surf_put_text(out,
                  "\nTo start:\n"
                  "  surftool wear prop.glb      writes prop_worn.glb\n"
                  "  surftool wear wall.png      writes wall_worn.png\n"
                  "  surftool init wear          writes a commented recipe, wear.yaml\n"
                  "  surftool wear --help        lists the usual keys, and --help-all the rest\n\n"
                  "Exit status: 0 done or equal; 1 a difference; 2 bad usage, recipe or input;\n"
                  "3 could not write, or out of memory.\n\n"
                  "The manual: man surftool, and for worked examples, man surftool-tasks\n");
}
