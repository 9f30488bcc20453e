/* The list of subcommands, and the way to the right one. */
#include "cmd/command.h"

#include "job/spelling.h"
#include "report/console.h"
#include "report/help.h"
#include "sys/guard.h"

#include <errno.h>
#include <stdio.h>

const job_operation *const all_operations[] = {&wear_operation,    &lightbake_operation,
                                               &wetsim_operation,  &mesh_operation,
                                               &convert_operation, NULL};

const usage *const all_commands[] = {&wear_command.usage,        &lightbake_command.usage,
                                     &wetsim_command.usage,      &mesh_command.usage,
                                     &convert_command.usage,     &build_command.usage,
                                     &check_command.usage,       &diff_command.usage,
                                     &digest_command.usage,      &info_command.usage,
                                     &init_command.usage,        &schema_command.usage,
                                     &completions_command.usage, NULL};

static bool is_help(const char *word) {
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static bool asks_for_help(char *const *words) {
    for (; *words && strcmp(*words, "--") != 0; words++)
        if (is_help(*words)) return true;
    return false;
}

static int print_help(const usage *topic) {
    surf_buffer text = {0};
    if (topic)
        help_command(&text, topic);
    else
        help_general(&text, all_commands);
    return console_print(&text);
}

static int refuse_command(const char *word) {
    spelling guess = {.typed = word};
    for (const usage *const *each = all_commands; *each; each++)
        spelling_offer(&guess, (*each)->name);
    spelling_offer_all(&guess, SURF_CHOICES("--help", "--version"));
    if (strchr(word, '.'))
        return console_bad_usage("a command comes first, as in `surftool %s %s`",
                                 batch_is_recipe(word) ? "build" : "wear", word);
    return console_bad_usage("there is no command `%s`; the nearest is `%s`", word, guess.nearest);
}

static int run(const command *c, char *const *words) {
    surf_arena arena = {0};
    surf_error err = {0};
    arguments given;
    void *settings = surf_arena_alloc(&arena, 1, c->settings_size);
    surf_status status = settings
                             ? arguments_parse(&c->usage, words, &arena, settings, &given, &err)
                             : surf_out_of_memory(&err);
    int exit_status = status == SURF_OK ? c->run(c, settings, &given, &arena) : console_error(&err);
    guard_forget();
    surf_arena_free(&arena);
    return exit_status;
}

static int dispatch(char *const *words) {
    if (!*words) return print_help(NULL) ? EXIT_CANNOT_WRITE : EXIT_BAD_INPUT;
    if (strcmp(*words, "--version") == 0) {
        printf("surftool %s\n", surf_version());
        return 0;
    }
    bool help = is_help(*words) || strcmp(*words, "help") == 0;
    if (help && !*++words) return print_help(NULL);
    for (const usage *const *each = all_commands; *each; each++) {
        if (strcmp((*each)->name, *words) != 0) continue;
        return help || asks_for_help(words) ? print_help(*each)
                                            : run((const command *)*each, words + 1);
    }
    return refuse_command(*words);
}

int command_line_run(char *const *words) {
    int status = dispatch(words);
    if (!fflush(stdout) && !ferror(stdout)) return status;
    surf_error err;
    surf_error_set(&err, SURF_E_WRITE, 0, 0, "standard output cannot be written: %s",
                   strerror(errno));
    return console_error(&err);
}
