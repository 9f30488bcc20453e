#include "report/wording.h"

#include "job/spelling.h"
#include "job/template.h"

bool option_is_switch(const surf_option *option) {
    return option->type == SURF_OPT_BOOL || option->flags & SURF_SWITCH;
}

bool option_is_choice(const surf_option *option) {
    return option->type == SURF_OPT_UINT && option->choices;
}

bool option_is_number(const surf_option *option) {
    return option->type >= SURF_OPT_INT && option->type <= SURF_OPT_DOUBLE &&
           !option_is_switch(option) && !option_is_choice(option);
}

static const char *keep(surf_arena *arena, surf_buffer *text) {
    const char *copy = text->size ? surf_arena_copy(arena, text->data, text->size) : NULL;
    arena->failed |= text->failed;
    surf_buffer_free(text);
    return copy ? copy : "";
}

/* What goes before item `index` of `count` in "a, b or c". */
static const char *separator(size_t index, size_t count, const char *last) {
    return index == 0 ? "" : index + 1 < count ? ", " : last;
}

const char *wording_heading(surf_arena *arena, const char *noun, const job_operation *operation,
                            unsigned modes) {
    surf_buffer out = {0};
    size_t all = keys_mode_count(operation), count = (size_t)__builtin_popcount(modes), index = 0;
    surf_put_format(&out, "%s%s", noun, count < all ? " for " : "");
    for (size_t i = all; count < all && i-- > 0;) {
        if (!(modes >> i & 1)) continue;
        surf_put_text(&out, separator(index++, count, " and "));
        surf_put_text(&out, operation->modes[i]->title);
    }
    return keep(arena, &out);
}

const char *wording_mode_choice(surf_arena *arena, const job_operation *operation) {
    size_t count = keys_mode_count(operation);
    if (count < 2) return "";
    surf_buffer out = {0};
    surf_put_text(&out, "A job takes the keys and outputs ");
    for (size_t i = 0; i + 1 < count; i++) {
        const job_mode *mode = operation->modes[i];
        if (mode->when_member)
            surf_put_format(&out, "for %s if its `%s` has `%s` or ends in %s, ", mode->title,
                            mode->when_key, mode->when_member,
                            choices_in_words(mode->when_endings).text);
        else if (mode->when_endings)
            surf_put_format(&out, "for %s if its `%s` ends in %s, ", mode->title, mode->when_key,
                            choices_in_words(mode->when_endings).text);
        else if (mode->when_mapping)
            surf_put_format(&out, "for %s if its `%s` is a mapping, ", mode->title, mode->when_key);
        else if (mode->unless_key)
            surf_put_format(&out, "for %s if it has `%s` and no `%s`, ", mode->title,
                            mode->when_key, mode->unless_key);
        else
            surf_put_format(&out, "for %s if it has `%s%s%s`, ", mode->title, mode->when_key,
                            mode->when_value ? ": " : "", mode->when_value ? mode->when_value : "");
    }
    surf_put_format(&out, "and otherwise those for %s.", operation->modes[count - 1]->title);
    return keep(arena, &out);
}

static const char *single_value(const surf_option *option) {
    if (option_is_switch(option)) return "BOOL";
    if (option_is_choice(option)) return "WORD";
    switch (option->type) {
    case SURF_OPT_INT:
    case SURF_OPT_UINT: return "N";
    case SURF_OPT_COLOR: return "COLOR";
    case SURF_OPT_TEXT: return "TEXT";
    case SURF_OPT_INPUT: return option->flags & SURF_MAY_BE_FOLDER ? "PATH" : "FILE";
    case SURF_OPT_GROUP: return "{...}";
    default: return "X";
    }
}

static void put_value(surf_buffer *out, const surf_option *option) {
    if (option->type == SURF_OPT_MAP) {
        surf_put_format(out, "{%s: ", single_value(&option->fields[0]));
        put_value(out, &option->fields[1]);
        surf_put_text(out, ", ...}");
        return;
    }
    if (option->list) surf_put_text(out, "[");
    const surf_option *lone =
        option->shorthand ? surf_options_find(option->fields, option->shorthand, NULL) : NULL;
    if (lone || option->flags & SURF_SPREAD)
        surf_put_format(out, "%s|", single_value(lone ? lone : option));
    for (uint32_t i = 0; i < option->width; i++)
        surf_put_format(out, "%s%s", i ? ", " : "[", single_value(option));
    surf_put_text(out, option->width ? "]" : single_value(option));
    if (option->list) surf_put_text(out, ", ...]");
}

const char *wording_value(surf_arena *arena, const key_entry *entry) {
    if (entry->port) return "FILE";
    surf_buffer out = {0};
    put_value(&out, entry->option);
    return keep(arena, &out);
}

static void put_number(surf_buffer *out, double value) {
    bool whole = value > -1e10 && value < 1e10 && value == (double)(int64_t)value;
    surf_put_format(out, whole ? "%.0f" : "%g", value);
}

static void put_part(surf_buffer *out, const surf_option *option, double value) {
    if (option_is_switch(option))
        surf_put_text(out, value != 0 ? "true" : "false");
    else if (option_is_choice(option))
        surf_put_text(out, option->choices[(size_t)value]);
    else if (option->choices && value < 0)
        surf_put_text(out, option->choices[(size_t)(-1 - value)]);
    else
        put_number(out, value);
}

static void put_default(surf_buffer *out, const surf_option *option) {
    size_t parts = option->width;
    if (option->type == SURF_OPT_COLOR) parts = surf_option_default(option, 3) == 1 ? 3 : 4;
    if (option->flags & SURF_SPREAD && !option->inits) parts = 0;
    if (parts == 0) put_part(out, option, surf_option_default(option, 0));
    for (size_t i = 0; i < parts; i++) {
        surf_put_text(out, i ? ", " : "[");
        put_part(out, option, surf_option_default(option, i));
    }
    if (parts) surf_put_text(out, "]");
}

static void put_allowed(surf_buffer *out, const surf_option *option) {
    bool ranged = option_is_number(option) && option->max > option->min;
    /* A bound that only keeps the arithmetic finite tells the reader nothing. */
    if (ranged && option->max < 1e9) {
        surf_put_text(out, " From ");
        put_number(out, option->min);
        surf_put_text(out, " to ");
        put_number(out, option->max);
        surf_put_text(out, option->choices ? "," : ".");
    } else if (option_is_number(option) && option->choices) {
        surf_put_text(out, " A number");
    }
    if (!option->choices) return;
    size_t count = surf_option_choice_count(option);
    surf_put_text(out, option_is_number(option) ? " or " : count > 1 ? " One of " : " Only ");
    for (size_t i = 0; i < count; i++)
        surf_put_format(out, "%s`%s`", separator(i, count, " or "), option->choices[i]);
    surf_put_text(out, ".");
}

static void describe_option(surf_buffer *out, const surf_option *option) {
    surf_put_text(out, option->help ? option->help : "");
    put_allowed(out, option);
    if (option->max_count) surf_put_format(out, " At most %zu.", option->max_count);
    if (option->shorthand) surf_put_format(out, " A lone value is its `%s`.", option->shorthand);
    if (option->flags & SURF_REQUIRED) {
        surf_put_text(out, " Required.");
    } else if (option->init_text) {
        surf_put_format(out, " Default: %s.", option->init_text);
    } else if (!option->list && option->type <= SURF_OPT_COLOR) {
        surf_put_text(out, " Default: `");
        put_default(out, option);
        surf_put_text(out, "`.");
    }
}

static void describe_port(surf_buffer *out, const job_port *port, bool main) {
    surf_put_text(out, port->help ? port->help : "");
    if (port->extension && !(port->help && strstr(port->help, port->extension)))
        surf_put_format(out, " A `%s` file.", port->extension);
    size_t count = (size_t)__builtin_popcount(port->placeholders), index = 0;
    if (count) surf_put_text(out, " Its path may hold ");
    for (size_t i = 0; i < PLACEHOLDER_COUNT; i++)
        if (port->placeholders >> i & 1)
            surf_put_format(out, "%s`<%s>`", separator(index++, count, " and "),
                            placeholder_names[i]);
    if (count) surf_put_text(out, ".");
    if (main || port->by_default)
        surf_put_text(out, main ? " The main output." : " Made when no output is named.");
}

const char *wording_description(surf_arena *arena, const key_entry *entry) {
    surf_buffer out = {0};
    if (entry->port)
        describe_port(&out, entry->port, entry->main);
    else
        describe_option(&out, entry->option);
    const char *text = keep(arena, &out);
    return text + (*text == ' ');
}

/* Up to the first of `stops` that ends a word, with a capital and without backticks. */
static void put_opening(surf_buffer *out, const char *at, const char *stops) {
    if (*at >= 'a' && *at <= 'z') surf_put_u8(out, (uint8_t)(*at++ - 'a' + 'A'));
    for (; *at && !(strchr(stops, *at) && (at[1] == ' ' || !at[1])); at++)
        if (*at != '`') surf_put(out, at, 1);
}

const char *wording_brief(surf_arena *arena, const key_entry *entry) {
    const surf_option *option = entry->option;
    surf_buffer out = {0};
    /* Help that begins with one choice goes on to the others. */
    put_opening(&out, option->help, *option->help == '`' ? "." : ".;");
    if (option_is_choice(option)) {
        for (size_t i = 0; option->choices[i]; i++)
            surf_put_format(&out, "%s%s", i ? " | " : " (", option->choices[i]);
        surf_put_text(&out, ")");
    } else if (option_is_number(option) && !option->list && !option->init_text) {
        surf_put_text(&out, " (default ");
        put_default(&out, option);
        surf_put_text(&out, ")");
    }
    return keep(arena, &out);
}

const char *wording_flag(surf_arena *arena, const usage_flag *flag) {
    surf_buffer out = {0};
    surf_put_text(&out, flag->help);
    surf_option like = {.type = SURF_OPT_DOUBLE, .min = flag->min, .max = flag->max};
    put_allowed(&out, &like);
    return keep(arena, &out);
}

const char *wording_summary(surf_arena *arena, const char *help) {
    surf_buffer out = {0};
    put_opening(&out, help ? help : "", ".;");
    return keep(arena, &out);
}
