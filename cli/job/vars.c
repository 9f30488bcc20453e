/* `vars` and --set. Variables are filled in after the YAML is read, so no value can become syntax.
 */
#include "job/scope.h"

#include "sys/path.h"

#define REFUSE(s, node, err, ...) REFUSE_NODE((s)->recipe_path, node, err, __VA_ARGS__)
#define NAME_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
/* As with aliases, a long text counts as several values. */
#define TEXT_PER_VALUE 64

surf_status scope_grow(scope *s, const doc_node *at, size_t values, surf_error *err) {
    s->growth += values;
    if (s->growth <= SCOPE_GROWTH_LIMIT) return SURF_OK;
    return REFUSE(s, at, err, "variables and presets add more than %d values; split the recipe",
                  SCOPE_GROWTH_LIMIT);
}

surf_status scope_add_vars(scope *s, const doc_node *vars, surf_error *err) {
    s->has_vars |= vars != NULL;
    if (!vars || vars->is_empty) return SURF_OK;
    if (vars->kind != DOC_MAP)
        return REFUSE(s, vars, err, "`vars` maps names to default values, as in {age: 0.5}");
    for (size_t i = 0; i < vars->count; i++) {
        const doc_node *key = doc_key(vars, i);
        if (!*key->text || key->text[strspn(key->text, NAME_LETTERS)])
            return REFUSE(s, key, err, "`%s` cannot name a variable; use letters, digits, _ and -",
                          key->text);
        void **slot = surf_table_slot(&s->vars, key->text);
        if (!slot) return surf_out_of_memory(err);
        *slot = (void *)doc_value(vars, i);
    }
    return SURF_OK;
}

surf_status plan_read_sets(batch *b, surf_error *err) {
    flag_list given = b->settings.set;
    b->sets = SURF_NEW(&b->arena, set_variable, given.count);
    for (size_t i = 0; b->sets && i < given.count; i++) {
        const char *text = given.items[i], *value = strchr(text, '=');
        if (!value || value == text)
            return surf_fail(err, SURF_E_ARGUMENT, "--set takes NAME=VALUE, not `%s`", text);
        for (const char *c = value; *c; c++)
            if ((uint8_t)*c < ' ')
                return surf_fail(err, SURF_E_ARGUMENT,
                                 "--set %s holds a control character; remove it", text);
        const char *name = surf_arena_copy(&b->arena, text, (size_t)(value - text));
        b->sets[i] = (set_variable){
            .guess.typed = name, .value = {.kind = DOC_TEXT, .from_flag = true, .text = value + 1}};
    }
    return b->arena.failed ? surf_out_of_memory(err) : SURF_OK;
}

surf_status scope_apply_sets(scope *s, surf_error *err) {
    for (size_t i = 0; i < s->batch->settings.set.count; i++) {
        set_variable *set = &s->batch->sets[i];
        if (!surf_table_get(&s->vars, set->guess.typed)) {
            if (!set->is_declared) spelling_offer_table(&set->guess, &s->vars);
            continue;
        }
        void **slot = surf_table_slot(&s->vars, set->guess.typed);
        if (!slot) return surf_out_of_memory(err);
        *slot = &set->value;
        set->is_declared = true;
    }
    return SURF_OK;
}

surf_status plan_check_sets(const batch *b, surf_error *err) {
    /* A recipe that could not be read may be the one that declares it. */
    for (size_t i = 0; i < b->tasks.count; i++)
        if (b->tasks.items[i]->shown.error) return SURF_OK;
    for (const set_variable *set = b->sets; set < b->sets + b->settings.set.count; set++)
        if (!set->is_declared)
            return surf_fail(err, SURF_E_ARGUMENT, "--set: no recipe has the variable `%s`; %s",
                             set->guess.typed,
                             spelling_advise(&set->guess, "declare it under `vars`").text);
    return SURF_OK;
}

typedef struct filling {
    scope *scope;
    size_t depth;   /* of variables within defaults */
    bool is_output; /* the value is a path below the output folder */
    surf_error *err;
} filling;

static surf_status fill(filling f, const doc_node *node, doc_node *out);

/* `*at` is at a `${`, and moves past the `}`. */
static surf_status read_variable(filling f, const doc_node *node, const char **at,
                                 doc_node *value) {
    const char *name = *at + 2;
    size_t length = strspn(name, NAME_LETTERS);
    if (!length || name[length] != '}')
        return REFUSE(
            f.scope, node, f.err,
            "`%s` holds a `${` with no name and `}` after it; write `$${` for those two characters",
            node->text);
    *at = name + length + 1;
    const doc_node *found = surf_table_get_prefix(&f.scope->vars, name, length);
    if (!found) {
        spelling guess = {.typed = surf_arena_copy(&f.scope->batch->arena, name, length)};
        if (!guess.typed) return surf_out_of_memory(f.err);
        spelling_offer_table(&guess, &f.scope->vars);
        return REFUSE(f.scope, node, f.err, "there is no variable `%s`; %s", guess.typed,
                      spelling_advise(&guess, "declare it under `vars`").text);
    }
    if (f.depth++ == SCOPE_DEPTH_LIMIT)
        return REFUSE(
            f.scope, node, f.err,
            "variables stand for each other more than %d deep; see if `%.*s` holds itself",
            SCOPE_DEPTH_LIMIT, (int)length, name);
    /* A piece of text is judged where it ends up. */
    f.is_output &= found->kind != DOC_TEXT;
    return fill(f, found, value);
}

/* The text, and the same with a letter for each variable. */
typedef struct pieces {
    surf_buffer text, plain;
    bool climbs; /* some variable's own value leads out of a folder */
} pieces;

static surf_status join_pieces(filling f, const doc_node *node, pieces *p, doc_node *out) {
    for (const char *at = node->text; *at && p->text.size <= SCOPE_TEXT_LIMIT;) {
        if (strncmp(at, "${", 2) != 0) {
            bool is_escape = strncmp(at, "$${", 3) == 0;
            surf_put(&p->text, at + is_escape, 1 + (size_t)is_escape);
            surf_put(&p->plain, at + is_escape, 1 + (size_t)is_escape);
            at += is_escape ? 3 : 1;
            continue;
        }
        const char *start = at;
        doc_node value;
        SURF_TRY(read_variable(f, node, &at, &value));
        if (value.kind != DOC_TEXT && (start != node->text || *at))
            return REFUSE(f.scope, node, f.err,
                          "%.*s is a list or a mapping, so it must stand alone", (int)(at - start),
                          start);
        if (value.kind != DOC_TEXT) *out = value;
        surf_put_text(&p->text, value.kind == DOC_TEXT ? value.text : "");
        surf_put_u8(&p->plain, 'x');
        p->climbs |= value.kind == DOC_TEXT && path_may_leave(value.text);
    }
    return SURF_OK;
}

static surf_status keep_text(filling f, const doc_node *node, const pieces *p, doc_node *out) {
    if (p->text.size > SCOPE_TEXT_LIMIT)
        return REFUSE(f.scope, node, f.err,
                      "with its variables this value has over %d bytes; shorten them",
                      SCOPE_TEXT_LIMIT);
    SURF_TRY(scope_grow(f.scope, node, p->text.size / TEXT_PER_VALUE, f.err));
    out->text = surf_arena_copy(&f.scope->batch->arena, p->text.data, p->text.size);
    if (!out->text || p->text.failed || p->plain.failed) return surf_out_of_memory(f.err);
    if (f.is_output && path_may_leave(out->text) &&
        (p->climbs || !path_may_leave((const char *)p->plain.data)))
        return REFUSE(f.scope, node, f.err,
                      "its variables make this output `%s`, which leads out of the output folder; "
                      "choose the folder with -o",
                      out->text);
    return SURF_OK;
}

static surf_status fill_text(filling f, const doc_node *node, doc_node *out) {
    if (node->from_flag || !strstr(node->text, "${")) return SURF_OK;
    pieces p = {0};
    surf_status status = join_pieces(f, node, &p, out);
    if (status == SURF_OK && out->kind == DOC_TEXT) status = keep_text(f, node, &p, out);
    surf_buffer_free(&p.text);
    surf_buffer_free(&p.plain);
    return status;
}

/* What holds no variable is shared and not copied. */
static surf_status fill(filling f, const doc_node *node, doc_node *out) {
    *out = *node;
    if (f.depth) SURF_TRY(scope_grow(f.scope, node, 1, f.err));
    if (node->kind == DOC_TEXT) return fill_text(f, node, out);
    size_t stride = node->kind == DOC_MAP ? 2 : 1, count = stride * node->count;
    doc_node *copy = NULL;
    for (size_t i = stride - 1; i < count; i += stride) {
        filling inner = f;
        doc_node item;
        inner.is_output |= stride == 2 && strcmp(node->items[i - 1].text, "output") == 0;
        SURF_TRY(fill(inner, &node->items[i], &item));
        if (item.kind == node->items[i].kind && item.items == node->items[i].items) continue;
        if (!copy)
            copy = surf_arena_copy(&f.scope->batch->arena, node->items, count * sizeof *copy);
        if (!copy) return surf_out_of_memory(f.err);
        copy[i] = item;
        out->items = copy;
    }
    return SURF_OK;
}

surf_status scope_fill(scope *s, const doc_node *node, doc_node *out, surf_error *err) {
    *out = *node;
    return s->has_vars ? fill((filling){s, .err = err}, node, out) : SURF_OK;
}
