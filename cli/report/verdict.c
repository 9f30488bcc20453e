#include "report/verdict.h"

#include "sys/embedded.h"

size_t verdict_count(const verdict *verdicts, size_t count, verdict_kind kind) {
    size_t found = 0;
    for (size_t i = 0; i < count; i++) found += verdicts[i].kind == kind;
    return found;
}

/* The length of the UTF-8 character at `text`, or 0 if XML cannot hold it. */
static size_t character_length(const uint8_t *text) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    if (*text < 0x80) return *text >= ' ' || *text == '\n' || *text == '\t';
    size_t length = *text >= 0xf8   ? 0
                    : *text >= 0xf0 ? 4
                    : *text >= 0xe0 ? 3
                    : *text >= 0xc0 ? 2
                                    : 0;
    uint32_t code = *text & 0x7fU >> length;
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80) return 0;
        code = code << 6 | (text[i] & 0x3fU);
    }
    bool reserved = (code >= 0xd800 && code < 0xe000) || code == 0xfffe || code == 0xffff;
    return code < least[length] || code > 0x10ffff || reserved ? 0 : length;
}

/* Safe in HTML and XML, between tags or in a quoted attribute. */
static void put_escaped(surf_buffer *out, const char *before, const char *text, const char *after) {
    static const char special[] = "&<>\"'";
    static const char *const entities[] = {"&amp;", "&lt;", "&gt;", "&quot;", "&#39;"};
    surf_put_text(out, before);
    while (*text) {
        size_t length = character_length((const uint8_t *)text);
        const char *found = strchr(special, *text);
        if (found || length == 0)
            surf_put_text(out, found ? entities[found - special] : "&#xfffd;");
        else
            surf_put(out, text, length);
        text += length ? length : 1;
    }
    surf_put_text(out, after);
}

static void put_base64(surf_buffer *out, surf_bytes bytes) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    uint8_t *to = surf_buffer_extend(out, (bytes.size + 2) / 3 * 4);
    for (size_t at = 0; to && at < bytes.size; at += 3) {
        uint32_t group = 0;
        for (size_t i = 0; i < 3; i++)
            group = group << 8 | (at + i < bytes.size ? bytes.data[at + i] : 0U);
        for (size_t i = 0; i < 4; i++)
            *to++ = at + i <= bytes.size ? (uint8_t)digits[group >> (18 - 6 * i) & 63] : '=';
    }
}

static void put_picture(surf_buffer *out, const char *role, surf_bytes png) {
    if (png.size == 0) return;
    surf_put_format(out, "<img class=\"%s\" alt=\"%s\" src=\"data:image/png;base64,", role, role);
    put_base64(out, png);
    surf_put_text(out, "\">\n");
}

static void put_failure(surf_buffer *out, const verdict *v) {
    surf_put_format(out, "<section data-x=\"%u\" data-y=\"%u\">\n", v->focus_x, v->focus_y);
    put_escaped(out, "<h2>", v->name, "");
    put_escaped(out, " <small>", v->recipe, "</small></h2>\n");
    put_escaped(out, "<p>", v->message, "</p>\n");
    put_picture(out, "golden", v->golden);
    put_picture(out, "actual", v->actual);
    put_picture(out, "difference", v->difference);
    surf_put_text(out, "</section>\n");
}

void verdict_html(surf_buffer *out, const verdict *verdicts, size_t count, const char *accept) {
    size_t same = verdict_count(verdicts, count, VERDICT_SAME);
    surf_put_text(out, "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
                       "<meta name=\"viewport\" content=\"width=device-width\">\n"
                       "<title>surftool check</title>\n<style>\n");
    surf_put_text(out, embedded_text("cli/report/assets/report.css"));
    surf_put_text(out, "</style>\n");
    if (same == count)
        surf_put_format(out, "<h1 class=\"pass\">%zu of %zu checks passed</h1>\n", same, count);
    else
        surf_put_format(out, "<h1>%zu of %zu checks failed</h1>\n", count - same, count);
    if (verdict_count(verdicts, count, VERDICT_DIFFERENT))
        put_escaped(out, "<p>If the changes are intended, run <code>", accept, "</code></p>\n");

    for (size_t i = 0; i < count; i++)
        if (verdicts[i].kind != VERDICT_SAME) put_failure(out, &verdicts[i]);

    if (same) surf_put_format(out, "<details><summary>%zu passed</summary><ul>\n", same);
    for (size_t i = 0; i < count; i++) {
        if (verdicts[i].kind != VERDICT_SAME) continue;
        put_escaped(out, "<li>", verdicts[i].name, "");
        put_escaped(out, " <small>", verdicts[i].recipe, "</small></li>\n");
    }
    surf_put_text(out, same ? "</ul></details>\n<script>\n" : "<script>\n");
    surf_put_text(out, embedded_text("cli/report/assets/report.js"));
    surf_put_text(out, "</script>\n</html>\n");
}

static void put_totals(surf_buffer *out, const verdict *verdicts, size_t count) {
    double seconds = 0;
    for (size_t i = 0; i < count; i++) seconds += verdicts[i].seconds;
    surf_put_format(out, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" time=\"%.3f\">\n", count,
                    verdict_count(verdicts, count, VERDICT_DIFFERENT),
                    verdict_count(verdicts, count, VERDICT_ERROR), seconds);
}

static void put_case(surf_buffer *out, const verdict *v) {
    put_escaped(out, "    <testcase classname=\"", v->recipe, "\"");
    put_escaped(out, " name=\"", v->name, "\"");
    surf_put_format(out, " time=\"%.3f\"%s>\n", v->seconds, v->kind == VERDICT_SAME ? "/" : "");
    if (v->kind == VERDICT_SAME) return;
    const char *tag = v->kind == VERDICT_ERROR ? "error" : "failure";
    surf_put_format(out, "      <%s", tag);
    put_escaped(out, " message=\"", v->message, "\"");
    put_escaped(out, ">", v->message, "");
    surf_put_format(out, "</%s>\n    </testcase>\n", tag);
}

void verdict_junit(surf_buffer *out, const verdict *verdicts, size_t count) {
    surf_put_text(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"surftool\"");
    put_totals(out, verdicts, count);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && strcmp(verdicts[end].recipe, verdicts[first].recipe) == 0) end++;
        put_escaped(out, "  <testsuite name=\"", verdicts[first].recipe, "\"");
        put_totals(out, verdicts + first, end - first);
        for (size_t i = first; i < end; i++) put_case(out, &verdicts[i]);
        surf_put_text(out, "  </testsuite>\n");
    }
    surf_put_text(out, "</testsuites>\n");
}
