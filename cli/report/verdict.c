#include "report/verdict.h"

#include "sys/embedded.h"

#include <stdlib.h>

size_t verdict_count(const verdict *verdicts, size_t count, verdict_kind kind) {
    size_t found = 0;
    for (size_t i = 0; i < count; i++) found += verdicts[i].kind == kind;
    return found;
}

static surf_bytes copied(surf_arena *arena, surf_bytes bytes) {
    const uint8_t *data = bytes.size ? surf_arena_copy(arena, bytes.data, bytes.size) : NULL;
    return (surf_bytes){data, data ? bytes.size : 0};
}

verdict_pictures verdict_keep_pictures(surf_arena *arena, verdict_pictures pictures) {
    return (verdict_pictures){copied(arena, pictures.thumbnail), copied(arena, pictures.golden),
                              copied(arena, pictures.actual), copied(arena, pictures.difference)};
}

const char *verdict_error_text(surf_arena *arena, const surf_error *err) {
    if (err->line && *err->file)
        return surf_arena_printf(arena, "%s:%u:%u: %s", err->file, err->line,
                                 err->column ? err->column : 1, err->message);
    return surf_arena_printf(arena, "%s%s%s", err->file, *err->file ? ": " : "", err->message);
}

void verdict_put_word(surf_buffer *command, const char *word) {
    static const char plain[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-./=";
    const char *quote = word[strspn(word, plain)] ? "'" : "";
    surf_put_format(command, " %s%s", quote, *word == '-' ? "./" : "");
    for (; *word; word++) surf_put(command, *word == '\'' ? "'\\''" : word, *word == '\'' ? 4 : 1);
    surf_put_text(command, quote);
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

static void put_card(surf_buffer *out, const verdict *v, size_t number) {
    surf_put_format(out, "<a href=\"#failure-%zu\"><span class=\"frame\">", number);
    put_picture(out, "thumbnail", v->pictures.thumbnail);
    if (!v->pictures.thumbnail.size)
        surf_put_text(out, v->kind == VERDICT_ERROR ? "error" : "no picture");
    put_escaped(out, "</span><strong>", v->name, "</strong>");
    surf_buffer gist = {0};
    surf_put(&gist, v->message, v->gist ? v->gist : strcspn(v->message, ";"));
    put_escaped(out, "<span>", gist.data ? (const char *)gist.data : "", "</span></a>\n");
    out->failed |= gist.failed;
    surf_buffer_free(&gist);
}

static void put_failure(surf_buffer *out, const verdict *v, size_t number) {
    const verdict_pictures *pictures = &v->pictures;
    bool has_pictures = pictures->golden.size || pictures->actual.size;
    surf_put_format(out, "<section id=\"failure-%zu\" data-x=\"%u\" data-y=\"%u\"%s>\n", number,
                    v->focus_x, v->focus_y, has_pictures ? " class=\"pictured\"" : "");
    put_escaped(out, "<a class=\"back\" href=\"#top\">Overview</a><h2>", v->name, "");
    put_escaped(out, " <small>", v->suite, "</small></h2>\n");
    put_escaped(out, "<p>", v->message, "</p>\n");
    if (v->accept) put_escaped(out, "<p>To accept it: <code>", v->accept, "</code></p>\n");
    if (pictures->thumbnail.size && !has_pictures)
        surf_put_text(
            out, "<p>The page has no room for its pictures; compare it alone, with --only.</p>\n");
    put_picture(out, "golden", pictures->golden);
    put_picture(out, "actual", pictures->actual);
    put_picture(out, "difference", pictures->difference);
    surf_put_text(out, "</section>\n");
}

static int worst_first(const void *a, const void *b) {
    const verdict *first = *(const verdict *const *)a, *second = *(const verdict *const *)b;
    if (first->kind != second->kind) return first->kind == VERDICT_ERROR ? -1 : 1;
    if (first->severity != second->severity) return first->severity > second->severity ? -1 : 1;
    return (first > second) - (first < second);
}

static void put_failures(surf_buffer *out, const verdict *verdicts, size_t count) {
    const verdict **order = calloc(count + 1, sizeof(const verdict *));
    size_t failed = 0;
    for (size_t i = 0; order && i < count; i++)
        if (verdicts[i].kind != VERDICT_SAME) order[failed++] = &verdicts[i];
    if (order) qsort(order, failed, sizeof(const verdict *), worst_first);
    out->failed |= !order;
    surf_put_text(out, "<nav>\n");
    for (size_t i = 0; i < failed; i++) put_card(out, order[i], i + 1);
    surf_put_text(out, "</nav>\n");
    for (size_t i = 0; i < failed; i++) put_failure(out, order[i], i + 1);
    free(order);
}

void verdict_html(surf_buffer *out, const verdict *verdicts, size_t count, const char *accept) {
    size_t same = verdict_count(verdicts, count, VERDICT_SAME);
    size_t told = same == count ? same : count - same;
    const char *outcome = same == count ? "passed" : "failed";
    surf_put_format(out,
                    "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
                    "<meta name=\"viewport\" content=\"width=device-width\">\n"
                    "<title>surftool: %zu of %zu checks %s</title>\n<style>\n",
                    told, count, outcome);
    surf_put_text(out, embedded_text("cli/report/assets/report.css"));
    surf_put_format(out, "</style>\n<h1 class=\"%s\">%zu of %zu checks %s</h1>\n", outcome, told,
                    count, outcome);
    if (verdict_count(verdicts, count, VERDICT_DIFFERENT))
        put_escaped(out, "<p>To accept all of the changes: <code>", accept, "</code></p>\n");
    put_failures(out, verdicts, count);

    if (same) surf_put_format(out, "<details><summary>%zu passed</summary><ul>\n", same);
    for (size_t i = 0; i < count; i++) {
        if (verdicts[i].kind != VERDICT_SAME) continue;
        put_escaped(out, "<li>", verdicts[i].name, "");
        put_escaped(out, " <small>", verdicts[i].suite, "</small></li>\n");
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
    put_escaped(out, "    <testcase classname=\"", v->suite, "\"");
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
        while (end < count && strcmp(verdicts[end].suite, verdicts[first].suite) == 0) end++;
        put_escaped(out, "  <testsuite name=\"", verdicts[first].suite, "\"");
        put_totals(out, verdicts + first, end - first);
        for (size_t i = first; i < end; i++) put_case(out, &verdicts[i]);
        surf_put_text(out, "  </testsuite>\n");
    }
    surf_put_text(out, "</testsuites>\n");
}
