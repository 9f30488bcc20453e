#include "report/keys.h"

#include <stdlib.h>

static bool same_text(const char *a, const char *b) {
    return a == b || (a && b && strcmp(a, b) == 0);
}

static bool same_choices(const char *const *a, const char *const *b) {
    if (!a || !b) return a == b;
    for (; *a && same_text(*a, *b); a++) b++;
    return !*a && !*b;
}

static bool same_defaults(const surf_option *a, const surf_option *b) {
    for (size_t i = 0; i < surf_option_numbers(a); i++)
        if (surf_option_default(a, i) != surf_option_default(b, i)) return false;
    return same_text(a->init_text, b->init_text);
}

/* Whether two entries read alike, wherever their values are stored. */
static bool same_entry(const key_entry *x, const key_entry *y) {
    if (!same_text(x->path, y->path)) return false;
    if (x->port && y->port)
        return x->main == y->main && same_text(x->port->help, y->port->help) &&
               same_text(x->port->extension, y->port->extension) &&
               x->port->placeholders == y->port->placeholders &&
               x->port->by_default == y->port->by_default;
    const surf_option *a = x->option, *b = y->option;
    return a && b && a->type == b->type && a->width == b->width && a->list == b->list &&
           a->flags == b->flags && a->min == b->min && a->max == b->max &&
           a->max_count == b->max_count && same_text(a->shorthand, b->shorthand) &&
           same_text(a->help, b->help) && same_choices(a->choices, b->choices) &&
           same_defaults(a, b);
}

static const char *flag_of(surf_arena *arena, const char *path) {
    if (strpbrk(path, "[<")) return NULL;
    char *flag = surf_arena_copy(arena, path, strlen(path));
    for (char *at = flag; at && *at; at++)
        if (*at == '_') *at = '-';
    return flag;
}

static void merge(key_list *list, key_entry entry) {
    if (!entry.path) return;
    for (size_t i = 0; i < list->entries.count; i++) {
        if (!same_entry(&list->entries.items[i], &entry)) continue;
        list->entries.items[i].modes |= entry.modes;
        return;
    }
    entry.flag = flag_of(&list->arena, entry.path);
    if (!SURF_PUSH(list->entries, entry)) list->arena.failed = true;
}

typedef struct nesting {
    key_list *list;
    const char *prefix;
    unsigned modes;
    const surf_option *top; /* the mode's own table */
} nesting;

/* Whether a group only gives the mode's own keys again, as `materials` does for each pattern. */
static bool repeats_top(const nesting *in, const surf_option *group) {
    const surf_option *first = group->fields;
    return first->key && surf_options_find(in->top, first->key, NULL) == first;
}

static bool add_key(void *user, const surf_option *option, size_t base) {
    (void)base;
    const nesting *in = user;
    surf_arena *arena = &in->list->arena;
    const char *path = surf_arena_printf(arena, "%s%s", in->prefix, option->key);
    if (!path) return false;
    merge(in->list, (key_entry){option, .path = path, .modes = in->modes});

    nesting inner = {in->list, NULL, in->modes, in->top};
    if (option->type == SURF_OPT_GROUP) {
        inner.prefix = surf_arena_printf(arena, "%s%s.", path, option->list ? "[]" : "");
    } else if (option->type == SURF_OPT_MAP && option->fields[1].type == SURF_OPT_GROUP &&
               !repeats_top(in, &option->fields[1])) {
        inner.prefix = surf_arena_printf(arena, "%s.<%s>.", path, option->fields[0].key);
        option = &option->fields[1];
    }
    return !inner.prefix || surf_options_each(option->fields, add_key, &inner);
}

/* The default mode is the last, so a higher mask is the more usual one. */
static bool goes_before(unsigned a, unsigned b) {
    int more = __builtin_popcount(a) - __builtin_popcount(b);
    return more ? more > 0 : a > b;
}

/* An insertion sort, since it must be stable. */
static void group_by_modes(key_list *list) {
    key_entry *entries = list->entries.items;
    for (size_t i = 1; i < list->entries.count; i++) {
        key_entry moved = entries[i];
        size_t at = i;
        for (; at && goes_before(moved.modes, entries[at - 1].modes); at--)
            entries[at] = entries[at - 1];
        entries[at] = moved;
    }
}

void keys_of_operation(key_list *list, const job_operation *operation) {
    for (size_t i = keys_mode_count(operation); i-- > 0;) {
        const surf_option *table = operation->modes[i]->options;
        surf_options_each(table, add_key, &(nesting){list, "", 1U << i, table});
    }
    unsigned all = (1U << keys_mode_count(operation)) - 1;
    surf_options_each(job_shared_options, add_key, &(nesting){list, "", all, job_shared_options});
    group_by_modes(list);
}

void keys_of_outputs(key_list *list, const job_operation *operation) {
    for (size_t i = keys_mode_count(operation); i-- > 0;) {
        const job_port *first = operation->modes[i]->outputs;
        for (const job_port *port = first; port->name; port++) {
            const char *path = surf_arena_printf(&list->arena, "output.%s", port->name);
            merge(list,
                  (key_entry){.port = port, .path = path, .modes = 1U << i, .main = port == first});
        }
    }
    group_by_modes(list);
}

void keys_finish(key_list *list, surf_buffer *out) {
    out->failed |= list->arena.failed;
    free(list->entries.items);
    surf_arena_free(&list->arena);
    *list = (key_list){0};
}

size_t keys_mode_count(const job_operation *operation) {
    size_t count = 0;
    while (operation->modes[count]) count++;
    return count;
}

bool keys_begin_section(const key_list *list, size_t index) {
    return index == 0 || list->entries.items[index].modes != list->entries.items[index - 1].modes;
}
