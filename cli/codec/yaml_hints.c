#include "codec/yaml_hints.h"

#include "base/text.h"
#include "codec/palette.h"

static void step(doc_gaps *gaps) {
    const uint8_t *text = gaps->text.data;
    uint8_t c = text[gaps->at++];
    while (gaps->at < gaps->text.size && (text[gaps->at] & 0xc0) == 0x80) gaps->at++;
    bool ends_line =
        c == '\n' || (c == '\r' && (gaps->at == gaps->text.size || text[gaps->at] != '\n'));
    gaps->characters++;
    gaps->line += ends_line;
    gaps->column = ends_line ? 0 : gaps->column + 1;
}

static bool is_bare_color(const doc_gaps *gaps) {
    const char *digits = (const char *)gaps->text.data + gaps->at + 1;
    size_t length = 0, room = gaps->text.size - gaps->at - 1;
    while (length < room && length < 9 && !strchr(" \t\r\n,]}", digits[length])) length++;
    uint8_t rgba[4];
    return palette_parse_hex(digits, length, rgba);
}

surf_status doc_pass(doc_gaps *gaps, yaml_mark_t mark, bool is_gap, bool in_flow, surf_error *err) {
    bool in_comment = false;
    for (; gaps->characters < mark.index && gaps->at < gaps->text.size; step(gaps)) {
        if (!gaps->column) in_comment = false;
        if (!is_gap || in_comment || gaps->text.data[gaps->at] != '#') continue;
        in_comment = true;
        if (in_flow && is_bare_color(gaps))
            return surf_fail_at(err, SURF_E_FORMAT, gaps->line + 1, gaps->column + 1,
                                "YAML reads this colour as a comment; put it in quotes, as "
                                "\"#rrggbb\"");
    }
    return SURF_OK;
}

static surf_status explain_encoding(const yaml_parser_t *parser, surf_bytes text, surf_error *err) {
    /* The parser's mark is of no use here; only its offset is right. */
    doc_gaps place = {.text = text};
    while (place.at < parser->problem_offset && place.at < text.size) step(&place);
    bool has_nul = memchr(text.data, 0, text.size < 8 ? text.size : 8);
    return surf_fail_at(err, SURF_E_FORMAT, place.line + 1, place.column + 1, "%s; %s",
                        has_nul ? "this looks like UTF-16 without a byte-order mark"
                                : parser->problem,
                        "save the recipe as UTF-8 text");
}

static const char *advice(const yaml_parser_t *parser, surf_bytes line, uint8_t found) {
    const char *problem = parser->problem, *context = parser->context ? parser->context : "";
    if (found == '\t' || strstr(problem, "tab") || surf_bytes_begin(line, "\t", 1))
        return "YAML does not allow a tab here, so use spaces";
    if (surf_find_text(line, "\xc2\xa0"))
        return "this line holds a non-breaking space, so type plain spaces";
    if (surf_bytes_begin(line, "```", 3)) return "remove the Markdown fence around the recipe";
    if (strstr(problem, "escape") || strstr(problem, "hexdecimal"))
        return "write paths with / instead of \\";
    if (strstr(context, "alias") || strstr(context, "anchor") || strchr("@`%*", found))
        return "put a value that starts with *, &, @, % or ` in quotes";
    if (strstr(context, "quoted")) return "close the quotes";
    if (strstr(context, "flow") && surf_find_text(line, "${"))
        return "inside braces or brackets, put a value that holds a variable in quotes, as "
               "\"${name}\"";
    if (strstr(context, "flow"))
        return "check the commas and brackets, and put colours and paths in quotes";
    if (strstr(problem, "mapping values"))
        return "check the indentation, and put a value that holds \": \" in quotes";
    return "check the indentation, and put a value that starts with { or [ in quotes";
}

surf_status doc_explain(const yaml_parser_t *parser, surf_bytes text, surf_error *err) {
    if (parser->error == YAML_MEMORY_ERROR || !parser->problem) return surf_out_of_memory(err);
    if (parser->error == YAML_READER_ERROR) return explain_encoding(parser, text, err);
    yaml_mark_t mark = parser->problem_mark;
    surf_bytes line = {0};
    for (size_t i = 0; i <= mark.line && surf_text_line(&text, &line);) i++;
    uint8_t found = mark.column < line.size ? line.data[mark.column] : ' ';
    return surf_fail_at(err, SURF_E_FORMAT, (uint32_t)mark.line + 1, (uint32_t)mark.column + 1,
                        "%s; %s", parser->problem, advice(parser, line, found));
}
