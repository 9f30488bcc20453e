/* The list of subcommands, and the way to the right one. */
#include "cmd/command.h"

#include "job/spelling.h"
#include "report/console.h"
#include "report/help.h"
#include "report/json_report.h"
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

typedef enum help_wanted { NO_HELP, SHORT_HELP, ALL_HELP } help_wanted;

static help_wanted help_in(const char *word) {
    if (strcmp(word, "--help-all") == 0) return ALL_HELP;
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0 ? SHORT_HELP : NO_HELP;
}

static help_wanted help_among(char *const *words) {
    help_wanted most = NO_HELP;
    for (; *words && strcmp(*words, "--") != 0; words++)
        if (help_in(*words) > most) most = help_in(*words);
    return most;
}

static int print_help(const usage *topic, bool in_full) {
    surf_buffer text = {0};
    if (topic)
        help_command(&text, topic, in_full);
    else
        help_general(&text, all_commands);
    return console_print(&text);
}

int command_refuse(const command *c, const void *settings, const surf_error *why) {
    if (c->on_refusal && settings) c->on_refusal(settings, why);
    return console_error(why);
}

int command_misused(const command *c, const void *settings, const char *format, ...) {
    surf_error err;
    va_list args;
    va_start(args, format);
    surf_error_setv(&err, SURF_E_ARGUMENT, 0, 0, format, args);
    va_end(args);
    return command_refuse(c, settings, &err);
}

void command_report_refusal(const void *settings, const surf_error *why) {
    if (((const batch_settings *)settings)->json) json_report_print_error("jobs", why);
}

static int refuse_command(const char *word) {
    spelling guess = {.typed = word};
    for (const usage *const *each = all_commands; *each; each++)
        spelling_offer(&guess, (*each)->name);
    spelling_offer_all(&guess, SURF_CHOICES("--help", "--version"));
    if (strchr(word, '.'))
        return console_bad_usage("a command comes first, as in `surftool %s %s`",
                                 batch_is_recipe(word) ? "build" : "wear", word);
    return console_bad_usage("there is no command `%s`; %s", word,
                             spelling_advise(&guess, "see `surftool --help`").text);
}

static int run(const command *c, char *const *words) {
    surf_arena arena = {0};
    surf_error err = {0};
    arguments given;
    void *settings = surf_arena_alloc(&arena, 1, c->settings_size);
    surf_status status = settings
                             ? arguments_parse(&c->usage, words, &arena, settings, &given, &err)
                             : surf_out_of_memory(&err);
    int exit_status =
        status == SURF_OK ? c->run(c, settings, &given, &arena) : command_refuse(c, settings, &err);
    guard_forget();
    surf_arena_free(&arena);
    return exit_status;
}

static int dispatch(char *const *words) {
    if (!*words) return print_help(NULL, false) ? EXIT_CANNOT_WRITE : EXIT_BAD_INPUT;
    if (strcmp(*words, "--version") == 0) {
        printf("surftool %s\n", surf_version());
        return 0;
    }
    help_wanted wanted = help_among(words);
    bool help = help_in(*words) || strcmp(*words, "help") == 0;
    if (help && !*++words) return print_help(NULL, false);
    for (const usage *const *each = all_commands; *each; each++) {
        if (strcmp((*each)->name, *words) != 0) continue;
        return help || wanted ? print_help(*each, wanted == ALL_HELP)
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
