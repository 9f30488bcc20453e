/* expand PAGE.in, from the project's folder: prints the page with @VERSION@ filled in, and each of
 * these lines replaced:
 *
 *     @KEYS OPERATION@   its keys and outputs
 *     @FLAGS COMMAND@    its flags, but for those that it shares with `build`
 *     @PART NAME@        man/parts/NAME.in, expanded in turn
 *     @INCLUDE PATH@     that file, as an example
 *
 * Long lines of prose are folded, as mandoc asks.
 */
#include "base/text.h"
#include "cmd/command.h"
#include "report/console.h"
#include "report/roff.h"
#include "sys/file.h"

#include <stdio.h>

enum { DEPTH_LIMIT = 8, LINE_LIMIT = 78 };

typedef struct page {
    surf_arena arena;
    surf_buffer text;
    unsigned depth;
    bool unfilled; /* inside an example, where lines are kept */
    bool one_line; /* the last macro takes just the next line */
} page;

static surf_status expand_file(page *p, const char *path, surf_error *err);

static bool build_has(const usage_flag *table) {
    for (const usage_flag *const *each = build_command.usage.flags; *each; each++)
        if (*each == table) return true;
    return false;
}

static surf_status expand_command(page *p, const char *name, bool keys, surf_error *err) {
    const usage *const *found = all_commands;
    while (*found && strcmp((*found)->name, name) != 0) found++;
    if (!*found || (keys ? !(*found)->operation : !(*found)->flags))
        return surf_fail(err, SURF_E_ARGUMENT, "`%s` has no such table", name);
    if (keys) roff_operation(&p->text, (*found)->operation);
    for (const usage_flag *const *table = (*found)->flags; !keys && *table; table++)
        if (*found == &build_command.usage || !build_has(*table)) roff_flags(&p->text, *table);
    return SURF_OK;
}

static void fold(char *line) {
    char *gap = NULL;
    for (char *at = line; *at; at++) {
        bool breakable = *at == ' ' && at > line && !strchr(" \\", at[-1]) && !strchr(" .'", at[1]);
        if (breakable) gap = at;
        if (at - line < LINE_LIMIT || !gap) continue;
        *gap = '\n';
        line = gap + 1;
        gap = NULL;
    }
}

static void put_source_line(page *p, const char *line) {
    size_t start = p->text.size;
    bool prose = *line != '.' && !p->unfilled && !p->one_line;
    if (surf_starts_with(line, ".EX") || surf_starts_with(line, ".nf")) p->unfilled = true;
    if (surf_starts_with(line, ".EE") || surf_starts_with(line, ".fi")) p->unfilled = false;
    p->one_line = surf_starts_with(line, ".TP") || surf_starts_with(line, ".TQ");
    for (const char *at; (at = strstr(line, "@VERSION@")); line = at + strlen("@VERSION@"))
        surf_put_format(&p->text, "%.*s%s", (int)(at - line), line, SURF_VERSION);
    surf_put_format(&p->text, "%s\n", line);
    if (prose && !p->text.failed) fold((char *)p->text.data + start);
}

static surf_status expand_line(page *p, const char *line, surf_error *err) {
    char directive[16], argument[200], part[256];
    if (sscanf(line, "@%15[A-Z] %199[^@]@", directive, argument) != 2) {
        put_source_line(p, line);
        return SURF_OK;
    }
    if (strcmp(directive, "KEYS") == 0) return expand_command(p, argument, true, err);
    if (strcmp(directive, "FLAGS") == 0) return expand_command(p, argument, false, err);
    snprintf(part, sizeof part, "man/parts/%s.in", argument);
    if (strcmp(directive, "PART") == 0) return expand_file(p, part, err);
    if (strcmp(directive, "INCLUDE") != 0)
        return surf_fail(err, SURF_E_FORMAT, "@%s is not KEYS, FLAGS, PART or INCLUDE", directive);
    surf_bytes file;
    SURF_TRY(file_read(argument, FILE_SIZE_LIMIT, &p->arena, &file, err));
    roff_example(&p->text, file);
    return SURF_OK;
}

static surf_status expand_file(page *p, const char *path, surf_error *err) {
    surf_bytes rest, line;
    if (++p->depth > DEPTH_LIMIT) return surf_fail(err, SURF_E_LIMIT, "%s includes itself", path);
    SURF_TRY(file_read(path, FILE_SIZE_LIMIT, &p->arena, &rest, err));
    while (surf_text_line(&rest, &line)) {
        const char *text = surf_arena_copy(&p->arena, line.data, line.size);
        surf_status status = text ? expand_line(p, text, err) : surf_out_of_memory(err);
        if (status == SURF_OK) continue;
        surf_error_in_file(err, path);
        return status;
    }
    p->depth--;
    return SURF_OK;
}

int main(int argc, char **argv) {
    if (argc != 2) return console_bad_usage("expand PAGE.in");
    page p = {0};
    surf_error err = {0};
    int status = expand_file(&p, argv[1], &err) ? console_error(&err) : console_print(&p.text);
    surf_buffer_free(&p.text);
    surf_arena_free(&p.arena);
    return status;
}
