#include "job/arguments.h"

#include "base/text.h"
#include "job/bind.h"
#include "job/overrides.h"
#include "job/spelling.h"
#include "sys/file.h"
#include "sys/host.h"
#include "sys/path.h"

#include <stdlib.h>

#include <math.h>

#define MISUSE(p, ...) surf_fail((p)->err, SURF_E_ARGUMENT, __VA_ARGS__)

typedef struct parser {
    const usage *command;
    char *const *next;
    surf_arena *arena;
    void *settings;
    arguments *out;
    surf_error *err;
} parser;

/* By name, or by letter if `name` is NULL. */
static const usage_flag *find_flag(const usage *command, const char *name, char letter) {
    for (const usage_flag *const *table = command->flags; table && *table; table++)
        for (const usage_flag *flag = *table; flag->name; flag++)
            if (name ? choice_index(SURF_CHOICES(flag->name), name) == 0 : flag->letter == letter)
                return flag;
    return NULL;
}

static surf_status set_number(parser *p, const usage_flag *flag, const char *text, void *field) {
    const char *end = text + strlen(text);
    double value;
    bool whole = flag->type == FLAG_COUNT;
    if (surf_parse_double(text, end, &value) != end || value < flag->min || value > flag->max ||
        (whole && value != floor(value)))
        return MISUSE(p, "--%s takes a %snumber from %.10g to %.10g, not `%s`", flag->name,
                      whole ? "whole " : "", flag->min, flag->max, text);
    if (whole)
        *(uint32_t *)field = (uint32_t)value;
    else
        *(double *)field = value;
    return SURF_OK;
}

static surf_status add_item(parser *p, flag_list *list, const char *value) {
    if (!list->items) {
        size_t room = 1;
        for (char *const *word = p->next; *word; word++) room++;
        list->items = SURF_NEW(p->arena, const char *, room);
    }
    if (!list->items) return surf_out_of_memory(p->err);
    list->items[list->count++] = value;
    return SURF_OK;
}

/* `value` is what came in the same word, or NULL. */
static surf_status set_flag(parser *p, const usage_flag *flag, const char *value) {
    void *field = (char *)p->settings + flag->offset;
    if (flag->type == FLAG_SWITCH) {
        *(bool *)field = true;
        return value ? MISUSE(p, "--%s takes no value; leave out `%s`", flag->name, value)
                     : SURF_OK;
    }
    if (!value && *p->next && strncmp(*p->next, "--", 2) != 0) value = *p->next++;
    if (!value || !*value)
        return MISUSE(p, "--%s needs a value: --%s %s", flag->name, flag->name, flag->value);
    if (flag->type == FLAG_COUNT || flag->type == FLAG_NUMBER)
        return set_number(p, flag, value, field);
    if (flag->type == FLAG_LIST) return add_item(p, field, value);
    const char *fault =
        flag->type == FLAG_FILE || flag->type == FLAG_FOLDER ? path_misreading(value) : NULL;
    if (fault) return MISUSE(p, "--%s %s: %s", flag->name, value, fault);
    if (flag->type != FLAG_CHOICE) {
        *(const char **)field = value;
        return SURF_OK;
    }
    int index = choice_index(flag->choices, value);
    if (index < 0)
        return MISUSE(p, "--%s takes %s, not `%s`", flag->name,
                      choices_in_words(flag->choices).text, value);
    *(uint32_t *)field = (uint32_t)index;
    return SURF_OK;
}

static char *respelled(surf_arena *arena, const char *word, char from, char to) {
    char *copy = surf_arena_copy(arena, word, strlen(word));
    for (char *c = copy; c && (c = strchr(c, from));) *c = to;
    return copy;
}

static bool names_an_input(const job_operation *operation, const char *key) {
    for (const job_mode *const *mode = operation->modes; *mode; mode++) {
        const surf_option *input = surf_options_find((*mode)->options, "input", NULL);
        if (input && input->fields && surf_options_find(input->fields, key, NULL)) return true;
    }
    return false;
}

static bool names_an_output(const job_operation *operation, const char *key) {
    for (const job_mode *const *mode = operation->modes; *mode; mode++)
        for (const job_port *port = (*mode)->outputs; port->name; port++)
            if (strcmp(port->name, key) == 0) return true;
    return false;
}

/* --normal or --preview, for --input.normal or --output.preview. */
static surf_status refuse_bare_picture(parser *p, const char *name, const char *key) {
    const job_operation *operation = p->command->operation;
    bool is_read = names_an_input(operation, key), is_written = names_an_output(operation, key);
    if (is_read && is_written)
        return MISUSE(p,
                      "`%s` has no option --%s; --input.%s reads one, and --output.%s writes one",
                      operation->name, name, name, name);
    if (!is_read && !is_written) return SURF_OK;
    return MISUSE(p, "`%s` has no option --%s; the nearest is --%s.%s", operation->name, name,
                  is_read ? "input" : "output", name);
}

static surf_status refuse_unknown(parser *p, const char *name, const char *key) {
    if (p->command->operation) SURF_TRY(refuse_bare_picture(p, name, key));
    for (const surf_option *group = job_shared_options; p->command->operation && group->key;
         group++)
        if (group->fields && surf_options_find(group->fields, key, NULL))
            return MISUSE(p, "`%s` has no option --%s; the nearest is --%s.%s", p->command->name,
                          name, group->key, name);
    spelling guess = {.typed = key};
    spelling_offer_all(&guess, SURF_CHOICES("help", "help-all"));
    for (const usage_flag *const *table = p->command->flags; table && *table; table++)
        for (const usage_flag *flag = *table; flag->name; flag++)
            spelling_offer(&guess, flag->name);
    if (p->command->operation) {
        spelling_offer(&guess, "output");
        spelling_offer_keys(&guess, job_shared_options);
        for (const job_mode *const *mode = p->command->operation->modes; *mode; mode++)
            spelling_offer_keys(&guess, (*mode)->options);
    }
    const char *nearest = respelled(p->arena, guess.nearest, '_', '-');
    if (!nearest) return surf_out_of_memory(p->err);
    if (!spelling_is_near(&guess))
        return MISUSE(p, "`%s` has no option --%s; see `surftool %s --help%s`", p->command->name,
                      name, p->command->name, p->command->operation ? "-all" : "");
    return MISUSE(p, "`%s` has no option --%s; the nearest is --%s", p->command->name, name,
                  nearest);
}

static const surf_option *find_key(const job_operation *operation, const char *key) {
    const surf_option *option = surf_options_find(job_shared_options, key, NULL);
    for (const job_mode *const *mode = operation->modes; *mode && !option; mode++)
        option = surf_options_find((*mode)->options, key, NULL);
    return option;
}

static surf_status add_key(parser *p, const char *name, const char *key, const char *value) {
    doc_node node = override_text(value);
    if (*value == '[' || *value == '{') {
        surf_bytes text = {(const uint8_t *)value, strlen(value)};
        surf_status status = doc_decode(text, true, p->arena, &node, p->err);
        if (status != SURF_OK) surf_error_prefix(p->err, "--%s", name);
        SURF_TRY(status);
    }
    node = override_at(p->arena, key, node);
    p->out->keys = override_merge(p->arena, &p->out->keys, &node);
    return p->arena->failed ? surf_out_of_memory(p->err) : SURF_OK;
}

static surf_status set_key(parser *p, const char *name, const char *value) {
    const char *key = respelled(p->arena, name, '-', '_');
    const char *top = key ? surf_arena_copy(p->arena, key, strcspn(key, ".")) : NULL;
    if (!top) return surf_out_of_memory(p->err);
    const job_operation *operation = p->command->operation;
    const surf_option *option = operation ? find_key(operation, top) : NULL;
    if (!option && !(operation && choice_index(SURF_CHOICES("output", "preset"), top) >= 0))
        return refuse_unknown(p, name, top);
    const char *next = *p->next;
    bool is_switch = option && (option->type == SURF_OPT_BOOL || option->flags & SURF_SWITCH);
    if (!value && is_switch && (!next || bind_truth(next) < 0)) value = "true";
    if (!value && next && strncmp(next, "--", 2) != 0) value = *p->next++;
    if (!value || !*value)
        return MISUSE(p, "--%s needs a value; in a shell, put one that starts with # in quotes",
                      name);
    return add_key(p, name, key, value);
}

static surf_status read_long(parser *p, const char *word) {
    size_t length = strcspn(word, "=");
    const char *name = surf_arena_copy(p->arena, word, length);
    const char *value = word[length] ? word + length + 1 : NULL;
    if (!name) return surf_out_of_memory(p->err);
    const usage_flag *flag = find_flag(p->command, name, 0);
    return flag ? set_flag(p, flag, value) : set_key(p, name, value);
}

static surf_status read_short(parser *p, const char *word) {
    const job_operation *operation = p->command->operation;
    if (find_flag(p->command, word, 0) || (operation && find_key(operation, word)))
        return MISUSE(p, "-%s needs two hyphens: --%s", word, word);
    for (const char *at = word; *at; at++) {
        const usage_flag *flag = find_flag(p->command, NULL, *at);
        if (!flag)
            return MISUSE(p, "`%s` has no option -%s; see `surftool %s --help`", p->command->name,
                          word, p->command->name);
        if (flag->type != FLAG_SWITCH)
            return set_flag(p, flag, at[1] ? at + 1 + (at[1] == '=') : NULL);
        SURF_TRY(set_flag(p, flag, NULL));
    }
    return SURF_OK;
}

/* Word processors turn two hyphens into one of U+2010 to U+2015, or a minus sign. */
static bool starts_with_long_dash(const char *word) {
    return (strncmp(word, "\xe2\x80", 2) == 0 && (uint8_t)word[2] - 0x90U <= 5) ||
           strncmp(word, "\xe2\x88\x92", 3) == 0;
}

typedef SURF_ARRAY(const char *) word_list;

/* As a POSIX shell would in the last part of a path: a pattern that fits nothing stays as it is. */
static bool add_matches(surf_arena *arena, const char *word, word_list *words) {
    const char *pattern = path_name(word), *folder = path_folder(arena, word);
    folder_listing listing = {0};
    if (strpbrk(pattern, "*?") && folder_list(folder, arena, &listing, NULL) == SURF_E_MEMORY)
        return false;
    size_t before = words->count;
    for (size_t i = 0; i < listing.count; i++) {
        const char *name = listing.entries[i].name;
        if (*name != '.' && surf_pattern_fits(pattern, name) &&
            !SURF_PUSH(*words, path_join(arena, folder, name)))
            return false;
    }
    return words->count > before || SURF_PUSH(*words, word);
}

static surf_status expand_operands(surf_arena *arena, arguments *out, surf_error *err) {
    word_list words = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < out->operand_count; i++)
        ok = add_matches(arena, out->operands[i], &words);
    out->operands = surf_arena_copy(arena, words.items, words.count * sizeof *words.items);
    out->operand_count = words.count;
    free(words.items);
    return ok && !arena->failed ? SURF_OK : surf_out_of_memory(err);
}

static surf_status read_flag(parser *p, const char *word) {
    if (starts_with_long_dash(word))
        return MISUSE(p, "`%s` starts with a long dash; type two hyphens: --%s", word,
                      word + 3 + (word[3] == '-'));
    return word[1] == '-' ? read_long(p, word + 2) : read_short(p, word + 1);
}

surf_status arguments_parse(const usage *command, char *const *words, surf_arena *arena,
                            void *settings, arguments *out, surf_error *err) {
    size_t count = 0;
    while (words[count]) count++;
    *out = (arguments){.operands = SURF_NEW(arena, const char *, count),
                       .keys = {.kind = DOC_MAP, .from_flag = true}};
    if (!out->operands) return surf_out_of_memory(err);
    parser p = {command, words, arena, settings, out, err};
    surf_status status = SURF_OK;
    surf_error later;
    for (bool only_operands = false; *p.next;) {
        const char *word = *p.next++;
        if (only_operands || !((word[0] == '-' && word[1]) || starts_with_long_dash(word))) {
            out->operands[out->operand_count++] = word;
        } else if (strcmp(word, "--") == 0) {
            only_operands = true;
        } else {
            surf_status read = read_flag(&p, word);
            if (status == SURF_OK) status = read;
            if (status != SURF_OK) p.err = &later;
        }
    }
    SURF_TRY(status);
    /* An operation makes a job of each match by itself. */
    return host_leaves_wildcards() && !command->operation ? expand_operands(arena, out, err)
                                                          : SURF_OK;
}
