/* schema and completions: the tables, printed for editors and shells. */
#include "cmd/command.h"
#include "report/completion.h"
#include "report/console.h"
#include "report/schema.h"

static int run_schema(const command *self, void *settings, const arguments *given,
                      surf_arena *arena) {
    (void)self, (void)settings, (void)arena;
    if (given->operand_count)
        return console_bad_usage("schema takes no arguments; redirect it to write a file");
    surf_buffer text = {0};
    schema_write(&text, all_operations);
    return console_print(&text);
}

static int run_completions(const command *self, void *settings, const arguments *given,
                           surf_arena *arena) {
    (void)settings, (void)arena;
    surf_buffer text = {0};
    if (given->operand_count != 1 || !completion_write(&text, given->operands[0], all_commands))
        return console_bad_usage("name one shell: surftool completions %s", self->usage.operands);
    return console_print(&text);
}

const command schema_command = {
    .usage = {.name = "schema",
              .summary = "Print the JSON Schema of recipes, for editors",
              .examples = SURF_CHOICES("surftool schema > recipe.schema.json")},
    .run = run_schema,
};

const command completions_command = {
    .usage = {.name = "completions",
              .operands = "bash|zsh|fish",
              .summary = "Print a shell's completion script",
              .examples = SURF_CHOICES("source <(surftool completions bash)",
                                       "surftool completions zsh > $fpath[1]/_surftool",
                                       "surftool completions fish | source")},
    .run = run_completions,
};
