/* What a scalar means is decided here, by its key's type and never by its looks. */
#include "job/bind.h"

#include "base/text.h"
#include "codec/palette.h"
#include "job/spelling.h"

#include <math.h>
#include <stdio.h>

void bind_locate(const char *recipe_path, const doc_node *node, surf_error *err) {
    if (!err) return;
    bool in_file = recipe_path && !node->from_flag;
    err->file[0] = '\0';
    err->line = in_file ? node->line : 0;
    err->column = in_file ? node->column : 0;
    if (recipe_path)
        surf_error_in_file(err, !in_file ? "command line" : node->file ? node->file : recipe_path);
}

int bind_truth(const char *text) {
    int index =
        choice_index(SURF_CHOICES("false", "true", "no", "yes", "off", "on", "0", "1"), text);
    return index < 0 ? -1 : index % 2;
}

surf_status bind_refuse_key(const char *recipe_path, const doc_node *key, const spelling *guess,
                            surf_error *err) {
    const char *text = key->text;
    if (strstr(text, "\xc2\xa0"))
        return REFUSE_NODE(recipe_path, key, err,
                           "the key `%s` holds a non-breaking space (\\xa0); use plain spaces",
                           text);
    if (strchr(text, ':'))
        return REFUSE_NODE(recipe_path, key, err, "unknown key `%s`; put a space after the colon",
                           text);
    if (*text && !text[strspn(text, "0123456789")])
        return REFUSE_NODE(recipe_path, key, err,
                           "unknown key `%s`; write numbers without commas, decimals with a point, "
                           "and lists in brackets",
                           text);
    return REFUSE_NODE(
        recipe_path, key, err, "unknown key `%s`; %s", text,
        spelling_advise(guess, "--help-all and surftool-recipe(5) list the keys").text);
}

surf_status bind_expect_text(const char *recipe_path, const char *key, const doc_node *node,
                             const char *what, surf_error *err) {
    if (node->kind != DOC_TEXT)
        return REFUSE_NODE(recipe_path, node, err, "`%s` takes %s, not a %s", key, what,
                           node->kind == DOC_LIST ? "list" : "mapping");
    if (!*node->text)
        return REFUSE_NODE(recipe_path, node, err,
                           "`%s` has no value; give it %s, in quotes if that starts with #", key,
                           what);
    return SURF_OK;
}

static bool parse_number(const surf_option *option, const char *text, double *value) {
    const char *end = text + strlen(text);
    if (option->type != SURF_OPT_FLOAT && option->type != SURF_OPT_COLOR)
        return surf_parse_double(text, end, value) == end;
    /* Going through a double would round twice. */
    float narrow = 0;
    bool whole = surf_parse_float(text, end, &narrow) == end;
    *value = narrow;
    return whole;
}

/* A comma groups thousands in some countries, and is the decimal mark in others. */
static const char *number_hint(const char *text, bool whole, double max) {
    const char *comma = strchr(text, ',');
    if (strstr(text, "${")) return "; declare the variable under `vars`";
    if (*text == '[' || *text == '{') return "; what --set gives, or quotes hold, is no list";
    if (!comma) return strchr(text, '%') ? "; write 50% as 0.5" : "";
    bool may_group = strspn(comma + 1, "0123456789") == 3 && *text != '0' && max >= 1000;
    if (whole) return "; write it without commas";
    return may_group ? "; write it without commas, and decimals with a point"
                     : "; write decimals with a point";
}

static surf_status read_number(const char *recipe_path, const surf_option *option, size_t part,
                               const doc_node *node, double *value, surf_error *err) {
    SURF_TRY(bind_expect_text(recipe_path, option->key, node, "a number", err));
    double min, max;
    surf_option_range(option, part, &min, &max);
    bool whole = option->type == SURF_OPT_INT || option->type == SURF_OPT_UINT;
    bool parsed = parse_number(option, node->text, value);
    if (parsed && *value >= min && *value <= max && (!whole || *value == floor(*value)))
        return SURF_OK;
    const char *hint = parsed ? "" : number_hint(node->text, whole, max);
    if (!parsed && option->width == 2 && node->text[strspn(node->text, "0123456789 ")] == 'x')
        hint = "; write a pair as [64, 32]";
    int digits = whole ? 10 : 6;
    return REFUSE_NODE(
        recipe_path, node, err, "`%s` takes a %snumber from %.*g to %.*g%s%s, not `%s`%s",
        option->key, whole ? "whole " : "", digits, min, digits, max, option->choices ? " or " : "",
        option->choices ? choices_in_words(option->choices).text : "", node->text, hint);
}

static surf_status read_word(const char *recipe_path, const surf_option *option,
                             const doc_node *node, double *value, surf_error *err) {
    choice_list words = choices_in_words(option->choices);
    SURF_TRY(bind_expect_text(recipe_path, option->key, node, words.text, err));
    *value = choice_index(option->choices, node->text);
    if (*value >= 0) return SURF_OK;
    spelling guess = {.typed = node->text};
    spelling_offer_all(&guess, option->choices);
    return REFUSE_NODE(recipe_path, node, err, "`%s` takes %s, not `%s`; %s", option->key,
                       words.text, node->text, spelling_advise(&guess, "choose one of those").text);
}

static surf_status read_scalar(const char *recipe_path, const surf_option *option, size_t part,
                               const doc_node *node, double *value, surf_error *err) {
    if (option->type == SURF_OPT_BOOL || option->flags & SURF_SWITCH) {
        SURF_TRY(bind_expect_text(recipe_path, option->key, node, "true or false", err));
        *value = bind_truth(node->text);
        if (*value >= 0) return SURF_OK;
        return REFUSE_NODE(recipe_path, node, err, "`%s` takes true or false, not `%s`",
                           option->key, node->text);
    }
    if (option->choices && option->type == SURF_OPT_UINT)
        return read_word(recipe_path, option, node, value, err);
    int word = node->kind == DOC_TEXT ? choice_index(option->choices, node->text) : -1;
    *value = -1 - word;
    return word >= 0 ? SURF_OK : read_number(recipe_path, option, part, node, value, err);
}

static surf_status read_parts(const char *recipe_path, const surf_option *option,
                              const doc_node *node, size_t count, void *item, surf_error *err) {
    for (size_t part = 0; part < count; part++) {
        const doc_node *from = node->kind == DOC_LIST && count > 1 ? &node->items[part] : node;
        double value;
        SURF_TRY(read_scalar(recipe_path, option, part, from, &value, err));
        surf_option_set(option, item, part, value);
    }
    return SURF_OK;
}

static surf_status read_color(const char *recipe_path, const surf_option *option,
                              const doc_node *node, surf_color *color, surf_error *err) {
    static const char forms[] = "\"#rrggbb\", \"#rrggbbaa\" or a list of 3 or 4 numbers";
    color->a = 1;
    if (node->kind == DOC_LIST && (node->count == 3 || node->count == 4))
        return read_parts(recipe_path, option, node, node->count, color, err);
    if (node->is_empty) SURF_TRY(bind_expect_text(recipe_path, option->key, node, "a colour", err));
    uint8_t rgba[4];
    if (node->kind != DOC_TEXT || *node->text != '#' ||
        !palette_parse_hex(node->text + 1, strlen(node->text + 1), rgba))
        return REFUSE_NODE(recipe_path, node, err, "`%s` takes a colour: %s", option->key, forms);
    for (size_t part = 0; part < 4; part++)
        surf_option_set(option, color, part, (float)rgba[part] / 255);
    return SURF_OK;
}

surf_status bind_plain(const char *recipe_path, const surf_option *option, const doc_node *node,
                       void *item, surf_error *err) {
    if (option->type == SURF_OPT_COLOR) return read_color(recipe_path, option, node, item, err);
    bool spreads = option->flags & SURF_SPREAD;
    bool fits = node->kind == DOC_LIST ? node->count == option->width : spreads;
    if (option->width && !fits)
        return REFUSE_NODE(recipe_path, node, err, "`%s` takes %sa list of %u numbers in brackets",
                           option->key, spreads ? "a number, or " : "", option->width);
    return read_parts(recipe_path, option, node, surf_option_numbers(option), item, err);
}

mode_words bind_describe_mode(const job_mode *mode) {
    mode_words words;
    if (!mode->when_key)
        snprintf(words.text, sizeof words.text, "%s", mode->title);
    else if (mode->when_member)
        snprintf(words.text, sizeof words.text, "%s (with an `%s` named `%s`)", mode->title,
                 mode->when_key, mode->when_member);
    else if (mode->when_endings)
        snprintf(words.text, sizeof words.text, "%s (with `%s` ending in %.64s)", mode->title,
                 mode->when_key, choices_in_words(mode->when_endings).text);
    else if (mode->when_mapping)
        snprintf(words.text, sizeof words.text, "%s (with a mapping as `%s`)", mode->title,
                 mode->when_key);
    else if (mode->unless_key)
        snprintf(words.text, sizeof words.text, "%s (with `%s` and no `%s`)", mode->title,
                 mode->when_key, mode->unless_key);
    else
        snprintf(words.text, sizeof words.text, "%s (with `%s%s%s`)", mode->title, mode->when_key,
                 mode->when_value ? ": " : "", mode->when_value ? mode->when_value : "");
    return words;
}
