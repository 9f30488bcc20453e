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
    if (!same_text(keys_name(x), keys_name(y))) return false;
    if (x->port)
        return x->main == y->main && same_text(x->port->help, y->port->help) &&
               same_text(x->port->extension, y->port->extension) &&
               x->port->placeholders == y->port->placeholders &&
               x->port->by_default == y->port->by_default;
    const surf_option *a = x->option, *b = y->option;
    return a->type == b->type && a->width == b->width && a->list == b->list &&
           a->flags == b->flags && a->min == b->min && a->max == b->max && a->fields == b->fields &&
           same_text(a->help, b->help) && same_choices(a->choices, b->choices) &&
           same_defaults(a, b);
}

static void push(key_list *list, key_entry entry) {
    if (!SURF_PUSH(list->entries, entry)) list->arena.failed = true;
}

static const char *flag_of(surf_arena *arena, const char *path) {
    if (strpbrk(path, "[<")) return NULL;
    char *flag = surf_arena_copy(arena, path, strlen(path));
    for (char *at = flag; at && *at; at++)
        if (*at == '_') *at = '-';
    return flag;
}

typedef struct nesting {
    key_list *list;
    const char *prefix;
    unsigned depth, modes;
} nesting;

static bool add_key(void *user, const surf_option *option, size_t base) {
    (void)base;
    const nesting *in = user;
    surf_arena *arena = &in->list->arena;
    const char *path = surf_arena_printf(arena, "%s%s", in->prefix, option->key);
    if (!path) return false;
    push(in->list, (key_entry){option, NULL, path, flag_of(arena, path), in->depth, in->modes, 0});

    nesting inner = {in->list, NULL, in->depth + 1, in->modes};
    if (option->type == SURF_OPT_GROUP) {
        inner.prefix = surf_arena_printf(arena, "%s%s.", path, option->list ? "[]" : "");
    } else if (option->type == SURF_OPT_MAP && option->fields[1].type == SURF_OPT_GROUP) {
        inner.prefix = surf_arena_printf(arena, "%s.<%s>.", path, option->fields[0].key);
        option = &option->fields[1];
    }
    return !inner.prefix || surf_options_each(option->fields, add_key, &inner);
}

static void add_entry(key_list *list, key_entry entry) {
    if (entry.option) {
        add_key(&(nesting){list, "", 0, entry.modes}, entry.option, 0);
        return;
    }
    entry.path = surf_arena_printf(&list->arena, "output.%s", entry.port->name);
    if (!entry.path) return;
    entry.flag = flag_of(&list->arena, entry.path);
    push(list, entry);
}

static void merge(key_list *merged, key_entry entry) {
    for (size_t i = 0; i < merged->entries.count; i++) {
        if (!same_entry(&merged->entries.items[i], &entry)) continue;
        merged->entries.items[i].modes |= entry.modes;
        return;
    }
    push(merged, entry);
}

static bool merge_key(void *user, const surf_option *option, size_t base) {
    (void)base;
    const nesting *in = user;
    merge(in->list, (key_entry){.option = option, .modes = in->modes});
    return true;
}

/* The default mode is the last, so a higher mask is the more usual one. */
static void add_by_modes(key_list *list, key_list *merged, size_t mode_count) {
    for (int sharing = (int)mode_count; sharing > 0; sharing--) {
        for (unsigned modes = (1U << mode_count) - 1; modes > 0; modes--) {
            if (__builtin_popcount(modes) != sharing) continue;
            for (size_t i = 0; i < merged->entries.count; i++)
                if (merged->entries.items[i].modes == modes)
                    add_entry(list, merged->entries.items[i]);
        }
    }
    list->arena.failed |= merged->arena.failed;
    free(merged->entries.items);
}

void keys_of_operation(key_list *list, const job_operation *operation) {
    key_list merged = {0};
    size_t count = keys_mode_count(operation);
    for (size_t i = count; i-- > 0;)
        surf_options_each(operation->modes[i]->options, merge_key,
                          &(nesting){.list = &merged, .modes = 1U << i});
    add_by_modes(list, &merged, count);
}

void keys_of_outputs(key_list *list, const job_operation *operation) {
    key_list merged = {0};
    size_t count = keys_mode_count(operation);
    for (size_t i = count; i-- > 0;) {
        const job_port *first = operation->modes[i]->outputs;
        for (const job_port *port = first; port->name; port++)
            merge(&merged, (key_entry){.port = port, .modes = 1U << i, .main = port == first});
    }
    add_by_modes(list, &merged, count);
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

const char *keys_name(const key_entry *entry) {
    return entry->option ? entry->option->key : entry->port->name;
}

bool keys_begin_section(const key_list *list, size_t index) {
    return index == 0 || list->entries.items[index].modes != list->entries.items[index - 1].modes;
}
