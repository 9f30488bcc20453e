#include "job/bind.h"

#include "base/text.h"
#include "image/gpu/params.h"
#include "job/overrides.h"
#include "job/spelling.h"

#include <stdlib.h>

/* The keys from the job down to the value in hand. */
typedef struct trail {
    const struct trail *outer;
    const char *key;
} trail;

#define REFUSE(b, node, err, ...) REFUSE_NODE((b)->recipe_path, node, err, __VA_ARGS__)

const surf_option job_shared_options[] = {
    {"encode", SURF_GROUP(job_shared_keys, encode, surf_encode_options), .shorthand = "format",
     .help = "How outputs that end in `.dds` or `.ktx2` are made."},
    {0},
};

const job_mode *bind_choose_mode(const job_operation *operation, const doc_node *keys) {
    const job_mode *const *mode = operation->modes;
    for (; mode[1]; mode++) {
        const doc_node *given = (*mode)->when_key ? doc_get(keys, (*mode)->when_key) : NULL;
        if (!given || ((*mode)->unless_key && doc_get(keys, (*mode)->unless_key))) continue;
        if ((*mode)->when_member && given->kind == DOC_MAP && doc_get(given, (*mode)->when_member))
            break;
        const char *const *ending = (*mode)->when_endings;
        while (ending && *ending &&
               !(given->kind == DOC_TEXT && surf_ends_with(given->text, *ending)))
            ending++;
        if ((ending && !*ending) || ((*mode)->when_mapping && given->kind != DOC_MAP)) continue;
        if (!(*mode)->when_value) break;
        if (given->kind == DOC_TEXT &&
            !choice_index(SURF_CHOICES((*mode)->when_value), given->text))
            break;
    }
    return *mode;
}

static surf_status note(binding *b, const void *field, size_t size, const doc_node *node,
                        surf_error *err) {
    return SURF_PUSH(b->fields, (bound_field){field, size, node}) ? SURF_OK
                                                                  : surf_out_of_memory(err);
}

static const surf_option *follow(const surf_option *table, const trail *path) {
    if (path->outer) {
        const surf_option *outer = follow(table, path->outer);
        table = outer ? outer->fields : NULL;
    }
    return table ? surf_options_find(table, path->key, NULL) : NULL;
}

static surf_status refuse_key(binding *b, const surf_option *table, const trail *path,
                              const doc_node *key, surf_error *err) {
    spelling guess = {.typed = key->text};
    spelling_offer_keys(&guess, table);
    if (!path->outer) spelling_offer(&guess, "output");
    if (!path->outer) spelling_offer_keys(&guess, job_shared_options);
    for (const job_mode *const *mode = b->operation->modes; *mode; mode++) {
        if (follow((*mode)->options, path))
            return REFUSE(b, key, err,
                          "`%s` belongs to %s and would have no effect on %s; remove it", key->text,
                          bind_describe_mode(*mode).text, b->mode->title);
        if (!path->outer) spelling_offer_keys(&guess, (*mode)->options);
    }
    return bind_refuse_key(b->recipe_path, key, &guess, err);
}

static surf_status bind_option(binding *b, const surf_option *option, const trail *path,
                               const doc_node *node, char *owner, surf_error *err);

typedef struct requirement {
    const doc_node *map;
    const char *shorthand, *missing;
} requirement;

static bool is_met(void *user, const surf_option *option, size_t base) {
    (void)base;
    requirement *r = user;
    bool is_lone = r->shorthand && strcmp(option->key, r->shorthand) == 0 &&
                   (r->map->kind != DOC_MAP || doc_get(r->map, LONE_KEY));
    r->missing = option->key;
    return !(option->flags & SURF_REQUIRED) || is_lone || doc_get(r->map, option->key);
}

/* A word that chooses another mode is as good an answer to a slip as this mode's own words. */
static surf_status refuse_word(binding *b, const surf_option *option, const doc_node *value,
                               surf_error *err) {
    const char *words[32] = {0};
    size_t count = surf_option_choice_count(option);
    if (count >= SURF_COUNT(words)) count = SURF_COUNT(words) - 1;
    memcpy(words, option->choices, count * sizeof *words);
    for (const job_mode *const *mode = b->operation->modes; *mode; mode++)
        if ((*mode)->when_value && strcmp((*mode)->when_key, option->key) == 0 &&
            choice_index(words, (*mode)->when_value) < 0 && count + 1 < SURF_COUNT(words))
            words[count++] = (*mode)->when_value;
    surf_option wider = *option;
    uint32_t index;
    wider.choices = words;
    SURF_TRY(bind_plain(b->recipe_path, &wider, value, &index, err));
    return REFUSE(b, value, err, "`%s: %s` does not go with %s; remove one of the two", option->key,
                  value->text, bind_describe_mode(b->mode).text);
}

static surf_status bind_field(binding *b, const surf_option *table, const trail *path,
                              const doc_node *key, const doc_node *value, char *owner,
                              surf_error *err) {
    size_t base;
    const surf_option *option = surf_options_find(table, path->key, &base);
    if (!option && !path->outer) {
        option = surf_options_find(job_shared_options, path->key, &base);
        owner = (char *)&b->shared;
    }
    if (!option) return refuse_key(b, table, path, key, err);
    if (!path->outer && option->type == SURF_OPT_UINT && option->choices &&
        value->kind == DOC_TEXT && choice_index(option->choices, value->text) < 0)
        return refuse_word(b, option, value, err);
    return bind_option(b, option, path, value, owner + base, err);
}

static surf_status bind_group(binding *b, const surf_option *group, const trail *outer,
                              const doc_node *node, char *item, surf_error *err) {
    const doc_node *lone = node->kind == DOC_MAP ? doc_get(node, LONE_KEY) : node;
    if (lone && !group->shorthand)
        return REFUSE(b, lone, err, "`%s` takes a mapping of keys, such as {key: value}",
                      group->key);
    /* Where a flag meets a recipe, the flag wins. */
    const doc_node *named = lone ? doc_get(node, group->shorthand) : NULL;
    if (named && named->from_flag) lone = NULL;
    if (lone && lone->is_empty)
        return bind_expect_text(b->recipe_path, group->key, lone, "one", err);
    if (lone)
        SURF_TRY(
            bind_field(b, group->fields, &(trail){outer, group->shorthand}, lone, lone, item, err));
    for (size_t i = 0; node->kind == DOC_MAP && i < node->count; i++) {
        const doc_node *key = doc_key(node, i);
        if (strcmp(key->text, LONE_KEY) == 0 || (lone && doc_value(node, i) == named)) continue;
        if (!outer && strcmp(key->text, "output") == 0) continue;
        SURF_TRY(bind_field(b, group->fields, &(trail){outer, key->text}, key, doc_value(node, i),
                            item, err));
    }
    requirement r = {node, group->shorthand, NULL};
    if (surf_options_each(group->fields, is_met, &r)) return SURF_OK;
    return REFUSE(b, node, err, "`%s` needs `%s`; see `surftool %s --help`", group->key, r.missing,
                  b->operation->name);
}

static surf_status bind_item(binding *b, const surf_option *option, const trail *path,
                             const doc_node *node, char *item, surf_error *err) {
    SURF_TRY(note(b, item, option->item_size, node, err));
    if (option->type == SURF_OPT_GROUP) return bind_group(b, option, path, node, item, err);
    if (option->type != SURF_OPT_TEXT && option->type != SURF_OPT_INPUT)
        return bind_plain(b->recipe_path, option, node, item, err);
    bool is_text = option->type == SURF_OPT_TEXT;
    if (!is_text || node->kind != DOC_TEXT || node->is_empty)
        SURF_TRY(
            bind_expect_text(b->recipe_path, option->key, node, is_text ? "text" : "a path", err));
    if (is_text) {
        memcpy(item, &node->text, sizeof node->text);
        return SURF_OK;
    }
    if (option->flags & SURF_MAY_BE_NONE && !choice_index(SURF_CHOICES("none"), node->text))
        return SURF_OK;
    while (path->outer) path = path->outer;
    return b->make_input(b->user, option, path->key, node, (const job_input **)item, err);
}

/* Whether a list is one tuple or colour, where a list of those is wanted. */
static bool is_lone_item(const surf_option *option, const doc_node *node) {
    if (node->kind != DOC_LIST) return true;
    if (!node->count || node->items[0].kind != DOC_TEXT) return false;
    if (option->type == SURF_OPT_COLOR)
        return node->count > 2 && !strchr("#", *node->items[0].text);
    return option->width && !(option->flags & SURF_SPREAD);
}

static surf_status bind_pair(binding *b, const surf_option *option, const trail *path,
                             const doc_node *pair, char *item, surf_error *err) {
    SURF_TRY(note(b, item, option->item_size, pair, err));
    const surf_option *value = &option->fields[1];
    if (value->type == SURF_OPT_GROUP && !value->shorthand && pair[0].kind == DOC_TEXT &&
        pair[1].kind != DOC_MAP)
        return REFUSE(b, &pair[1], err, "in `%s`: `%s` takes a mapping of keys, such as {%s: ...}",
                      option->key, pair[0].text, value->fields[0].key);
    for (size_t i = 0; i < 2; i++) {
        const surf_option *part = &option->fields[i];
        surf_status status = bind_option(b, part, &(trail){path, part->key}, &pair[i], item, err);
        if (status == SURF_E_ARGUMENT) surf_error_prefix(err, "in `%s`", option->key);
        SURF_TRY(status);
    }
    return SURF_OK;
}

static surf_status bind_option(binding *b, const surf_option *option, const trail *path,
                               const doc_node *node, char *owner, surf_error *err) {
    if (!option->list) return bind_item(b, option, path, node, owner + option->offset, err);
    bool is_map = option->type == SURF_OPT_MAP, is_lone = !is_map && is_lone_item(option, node);
    if (is_map && (node->kind != DOC_MAP || doc_get(node, LONE_KEY)))
        return REFUSE(b, node, err, "`%s` takes a mapping, such as {key: value}", option->key);
    size_t count = is_lone ? 1 : node->count;
    if (option->max_count && count > option->max_count)
        return REFUSE(b, node, err, "`%s` has %zu items, and the limit is %zu", option->key, count,
                      option->max_count);
    char *items = surf_arena_alloc(b->arena, count, option->item_size);
    if (!items) return surf_out_of_memory(err);
    memcpy(owner + option->offset, &items, sizeof items);
    memcpy(owner + option->count_offset, &count, sizeof count);
    SURF_TRY(note(b, owner + option->offset, sizeof items, node, err));
    for (size_t i = 0; i < count; i++, items += option->item_size) {
        surf_option_init_item(option, items);
        SURF_TRY(is_map ? bind_pair(b, option, path, doc_key(node, i), items, err)
                        : bind_item(b, option, path, is_lone ? node : &node->items[i], items, err));
    }
    return SURF_OK;
}

static int by_address(const void *a, const void *b) {
    const bound_field *first = a, *second = b;
    if (first->start != second->start)
        return (uintptr_t)first->start < (uintptr_t)second->start ? -1 : 1;
    return (first->size < second->size) - (first->size > second->size);
}

surf_status bind_keys(binding *b, const doc_node *keys, surf_error *err) {
    b->params = surf_arena_alloc(b->arena, 1, b->mode->params_size);
    if (!b->params) return surf_out_of_memory(err);
    surf_options_init(b->mode->options, b->params);
    surf_options_init(job_shared_options, &b->shared);
    surf_option whole = {.key = b->operation->name, .fields = b->mode->options};
    SURF_TRY(bind_group(b, &whole, NULL, keys, b->params, err));
    if (b->fields.count) qsort(b->fields.items, b->fields.count, sizeof(bound_field), by_address);
    return SURF_OK;
}

const doc_node *bind_node_of(const binding *b, const void *field, size_t size, bool or_owner) {
    bound_field wanted = {field, size, NULL};
    size_t low = 0, high = b->fields.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (by_address(&b->fields.items[middle], &wanted) <= 0)
            low = middle + 1;
        else
            high = middle;
    }
    while (low--) {
        const bound_field *f = &b->fields.items[low];
        bool holds = surf_span_fits((uintptr_t)field - (uintptr_t)f->start, size, 1, f->size);
        /* A part of a tuple is set with it; a member of a group is not. */
        if (holds && (or_owner || f->size == size || f->node->kind == DOC_LIST)) return f->node;
        if (!or_owner) break;
    }
    return NULL;
}
