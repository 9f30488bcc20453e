#include "report/roff.h"

#include "base/text.h"
#include "report/wording.h"

enum { SOURCE_WIDTH = 60 }; /* a line is broken at the first space past this */

/* Quotes and hyphens are named, or a typesetter would give ones that no shell accepts. */
static void put_literal(surf_buffer *out, char c) {
    switch (c) {
    case '\\': surf_put_text(out, "\\e"); break;
    case '-': surf_put_text(out, "\\-"); break;
    case '\'': surf_put_text(out, "\\(aq"); break;
    case '`': surf_put_text(out, "\\(ga"); break;
    case '"': surf_put_text(out, "\\(dq"); break;
    case '^': surf_put_text(out, "\\(ha"); break;
    case '~': surf_put_text(out, "\\(ti"); break;
    default: surf_put(out, &c, 1);
    }
}

static void put_in_font(surf_buffer *out, char font, const char *text) {
    surf_put_format(out, "\\f%c", font);
    for (; *text; text++) put_literal(out, *text);
    surf_put_text(out, "\\fR");
}

/* A line for each sentence, with `literal text` in bold. */
static void put_prose(surf_buffer *out, const char *text) {
    bool literal = false;
    size_t line = out->size;
    for (const char *at = text; *at; at++) {
        if (out->size == line && (*at == '.' || *at == '\'')) surf_put_text(out, "\\&");
        if (*at == '`') {
            literal = !literal;
            surf_put_text(out, literal ? "\\fB" : "\\fR");
        } else if (*at == ' ' && at > text && (at[-1] == '.' || out->size - line > SOURCE_WIDTH)) {
            surf_put_text(out, "\n");
            line = out->size;
        } else if (literal || *at == '\\') {
            put_literal(out, *at);
        } else {
            surf_put(out, at, 1);
        }
    }
    if (out->size > line) surf_put_text(out, "\n");
}

static void put_entry(surf_buffer *out, surf_arena *arena, const key_entry *entry) {
    surf_put_text(out, ".TP\n");
    put_in_font(out, 'B', entry->port ? entry->port->name : entry->path);
    if (entry->option) {
        surf_put_text(out, ": ");
        put_in_font(out, 'I', wording_value(arena, entry));
    }
    surf_put_text(out, "\n");
    put_prose(out, wording_description(arena, entry));
}

static void put_sections(surf_buffer *out, key_list *list, const char *noun,
                         const job_operation *operation) {
    for (size_t i = 0; i < list->entries.count; i++) {
        const key_entry *entry = &list->entries.items[i];
        if (keys_begin_section(list, i))
            surf_put_format(out, ".SS \"%s\"\n",
                            wording_heading(&list->arena, noun, operation, entry->modes));
        put_entry(out, &list->arena, entry);
    }
    keys_finish(list, out);
}

void roff_operation(surf_buffer *out, const job_operation *operation) {
    key_list list = {0};
    surf_put_text(out, ".SH KEYS AND OUTPUTS\n");
    put_prose(out, wording_mode_choice(&list.arena, operation));
    keys_of_operation(&list, operation);
    put_sections(out, &list, "Keys", operation);
    keys_of_outputs(&list, operation);
    put_sections(out, &list, "Outputs", operation);
}

void roff_flags(surf_buffer *out, const usage_flag *table) {
    surf_arena arena = {0};
    for (const usage_flag *flag = table; flag->name; flag++) {
        surf_put_text(out, ".TP\n");
        if (flag->letter) surf_put_format(out, "\\fB\\-%c\\fR, ", flag->letter);
        surf_put_text(out, "\\fB\\-\\-");
        put_in_font(out, 'B', flag->name);
        if (flag->value) {
            surf_put_text(out, " ");
            put_in_font(out, 'I', flag->value);
        }
        surf_put_text(out, "\n");
        put_prose(out, wording_flag(&arena, flag));
    }
    out->failed |= arena.failed;
    surf_arena_free(&arena);
}

void roff_example(surf_buffer *out, surf_bytes file) {
    surf_put_text(out, ".EX\n");
    for (surf_bytes line; surf_text_line(&file, &line);) {
        if (line.size == 0 || line.data[0] == '.' || line.data[0] == '$') surf_put_text(out, "\\&");
        for (size_t i = 0; i < line.size; i++) put_literal(out, (char)line.data[i]);
        surf_put_text(out, "\n");
    }
    surf_put_text(out, ".EE\n");
}
