#include "report/completion.h"

#include "report/help.h"
#include "report/wording.h"
#include "sys/embedded.h"

#include <stdlib.h>

typedef enum takes { TAKES_NOTHING, TAKES_WORDS, TAKES_FILE, TAKES_FOLDER } takes;

/* A flag, or with no name the operands. Free text is TAKES_WORDS with none to offer. */
typedef struct offer {
    const char *name, *summary;
    char letter;
    takes value;
    const char *words; /* each followed by a space */
} offer;

typedef struct offers {
    SURF_ARRAY(offer) flags;
    offer operands;
    const char *summary;
    key_list keys;
} offers;

static void add_words(surf_arena *arena, offer *to, const char *const *words) {
    for (; words && *words; words++) {
        const char *padded = surf_arena_printf(arena, " %s", to->words);
        const char *word = surf_arena_printf(arena, " %s ", *words);
        if (!padded || !word || strstr(padded, word)) continue;
        const char *joined = surf_arena_printf(arena, "%s%s", to->words, word + 1);
        if (joined) to->words = joined;
    }
}

/* A key that modes describe differently is one flag, with the words of them all. */
static void add_flag(offers *all, offer flag, const char *const *words) {
    size_t at = 0;
    while (at < all->flags.count && strcmp(all->flags.items[at].name, flag.name) != 0) at++;
    if (at == all->flags.count && !SURF_PUSH(all->flags, flag))
        all->keys.arena.failed = true;
    else
        add_words(&all->keys.arena, &all->flags.items[at], words);
}

static void add_key(offers *all, const key_entry *entry) {
    const surf_option *option = entry->option;
    const char *help = option ? option->help : entry->port->help;
    if (option && option->shorthand)
        option = surf_options_find(option->fields, option->shorthand, NULL);
    takes value = !option || option->type == SURF_OPT_INPUT ? TAKES_FILE : TAKES_WORDS;
    offer flag = {entry->flag, wording_summary(&all->keys.arena, help), 0, value, ""};
    const char *const *truths = SURF_CHOICES("true", "false");
    add_flag(all, flag, !option ? NULL : option_is_switch(option) ? truths : option->choices);
}

static void add_table(offers *all, const usage_flag *table) {
    for (const usage_flag *flag = table; flag->name; flag++) {
        takes value = flag->type == FLAG_SWITCH   ? TAKES_NOTHING
                      : flag->type == FLAG_FILE   ? TAKES_FILE
                      : flag->type == FLAG_FOLDER ? TAKES_FOLDER
                                                  : TAKES_WORDS;
        const char *summary = wording_summary(&all->keys.arena, flag->help);
        add_flag(all, (offer){flag->name, summary, flag->letter, value, ""}, flag->choices);
    }
}

/* Operands in capitals are files, and `a|b` is one of those words. */
static offer operands_of(surf_arena *arena, const char *text) {
    offer operands = {.value = text && *text < 'a' ? TAKES_FILE : TAKES_WORDS, .words = ""};
    if (!text || operands.value == TAKES_FILE) return operands;
    char *words = surf_arena_printf(arena, "%s ", text);
    for (char *at = words; at && *at; at++)
        if (*at == '|') *at = ' ';
    if (words) operands.words = words;
    return operands;
}

static void gather(offers *all, const usage *command) {
    all->summary = help_summary(&all->keys.arena, command);
    all->operands = operands_of(&all->keys.arena, command->operands);
    if (command->operation) {
        keys_of_operation(&all->keys, command->operation);
        keys_of_outputs(&all->keys, command->operation);
        add_flag(all, (offer){"output", "The main output", 0, TAKES_FILE, ""}, NULL);
    }
    for (size_t i = 0; i < all->keys.entries.count; i++)
        if (all->keys.entries.items[i].flag) add_key(all, &all->keys.entries.items[i]);
    for (const usage_flag *const *table = command->flags; table && *table; table++)
        add_table(all, *table);
    add_flag(all, (offer){"help", "Show how to use this command", 0, TAKES_NOTHING, ""}, NULL);
    if (command->operation)
        add_flag(all,
                 (offer){"help-all", "Show every key, output and option", 0, TAKES_NOTHING, ""},
                 NULL);
}

/* Text between single quotes. Those of `special` get a backslash. */
static void put_quoted(surf_buffer *out, const char *text, const char *special) {
    for (; *text; text++) {
        if (strchr(special, *text)) surf_put_text(out, "\\");
        if (*text == '\'')
            surf_put_text(out, "'\\''");
        else
            surf_put(out, text, 1);
    }
}

static void put_bash_value(surf_buffer *out, const offer *o) {
    if (o->value == TAKES_WORDS)
        surf_put_format(out, "words='%s'", o->words);
    else
        surf_put_format(out, "files=%s", o->value == TAKES_FILE ? "-f" : "-d");
}

static void put_bash(surf_buffer *out, const usage *command, const offers *all) {
    surf_put_format(out, "_surftool_%s() {\n    flags='", command->name);
    for (size_t i = 0; i < all->flags.count; i++)
        surf_put_format(out, "--%s ", all->flags.items[i].name);
    surf_put_text(out, "'\n    case $1 in\n");
    for (size_t i = 0; i < all->flags.count; i++) {
        const offer *flag = &all->flags.items[i];
        if (flag->value == TAKES_NOTHING) continue;
        surf_put_format(out, "    --%s", flag->name);
        if (flag->letter) surf_put_format(out, "|-%c", flag->letter);
        surf_put_text(out, ") flags= ");
        put_bash_value(out, flag);
        surf_put_text(out, " ;;\n");
    }
    surf_put_text(out, "    *) ");
    put_bash_value(out, &all->operands);
    surf_put_format(out, " ;;\n    esac\n}\n_surftool_commands+=' %s'\n\n", command->name);
}

static void put_zsh_value(surf_buffer *out, const offer *o) {
    if (o->value == TAKES_WORDS)
        surf_put_format(out, *o->words ? ":value:(%s)" : ":value: %s", o->words);
    else if (o->value != TAKES_NOTHING)
        surf_put_text(out, o->value == TAKES_FILE ? ":file:_files" : ":folder:_files -/");
}

static void put_zsh(surf_buffer *out, const usage *command, const offers *all) {
    surf_put_format(out, "_surftool_%s() {\n  _arguments \\\n", command->name);
    for (size_t i = 0; i < all->flags.count; i++) {
        const offer *flag = &all->flags.items[i];
        const char *equals = flag->value == TAKES_NOTHING ? "" : "=";
        if (flag->letter)
            surf_put_format(out, "    {-%c,--%s%s}'[", flag->letter, flag->name, equals);
        else
            surf_put_format(out, "    '--%s%s[", flag->name, equals);
        put_quoted(out, flag->summary, "[]\\");
        surf_put_text(out, "]");
        put_zsh_value(out, flag);
        surf_put_text(out, "' \\\n");
    }
    surf_put_text(out, all->operands.value == TAKES_FILE ? "    '*" : "    '");
    put_zsh_value(out, &all->operands);
    surf_put_format(out, "'\n}\ncommands+=('%s:", command->name);
    put_quoted(out, all->summary, "\\");
    surf_put_text(out, "')\n\n");
}

static void put_fish_line(surf_buffer *out, const usage *command, const offer *o) {
    surf_put_format(out, "complete -c surftool -n '__surftool_is %s'", command->name);
    if (o->letter) surf_put_format(out, " -s %c", o->letter);
    if (o->name) surf_put_format(out, " -l %s%s", o->name, o->value == TAKES_NOTHING ? "" : " -r");
    if (o->value == TAKES_WORDS) surf_put_format(out, " -f -a '%s'", o->words);
    if (o->value == TAKES_FOLDER) surf_put_text(out, " -f -a '(__fish_complete_directories)'");
    if (o->value == TAKES_FILE && o->name) surf_put_text(out, " -F");
    if (o->name) {
        surf_put_text(out, " -d '");
        put_quoted(out, o->summary, "\\");
    }
    surf_put_text(out, o->name ? "'\n" : "\n");
}

static void put_fish(surf_buffer *out, const usage *command, const offers *all) {
    surf_put_format(out, "\ncomplete -c surftool -n __fish_use_subcommand -f -a %s -d '",
                    command->name);
    put_quoted(out, all->summary, "\\");
    surf_put_text(out, "'\n");
    for (size_t i = 0; i < all->flags.count; i++) put_fish_line(out, command, &all->flags.items[i]);
    if (all->operands.value == TAKES_WORDS) put_fish_line(out, command, &all->operands);
}

/* A shell's fixed part has this line where the commands go. */
#define MARK "#COMMANDS\n"

static const struct {
    const char *name, *frame;
    void (*put)(surf_buffer *out, const usage *command, const offers *all);
} shells[] = {
    {"bash", "cli/report/assets/completion.bash", put_bash},
    {"zsh", "cli/report/assets/completion.zsh", put_zsh},
    {"fish", "cli/report/assets/completion.fish", put_fish},
};

bool completion_write(surf_buffer *out, const char *shell, const usage *const *commands) {
    size_t at = 0;
    while (at < SURF_COUNT(shells) && strcmp(shells[at].name, shell) != 0) at++;
    if (at == SURF_COUNT(shells)) return false;

    const char *frame = embedded_text(shells[at].frame), *mark = strstr(frame, MARK);
    surf_put(out, frame, (size_t)(mark - frame));
    for (; *commands; commands++) {
        offers all = {0};
        gather(&all, *commands);
        shells[at].put(out, *commands, &all);
        free(all.flags.items);
        keys_finish(&all.keys, out);
    }
    surf_put_text(out, mark + strlen(MARK));
    return true;
}
