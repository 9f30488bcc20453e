#include "base/options.h"

#include <math.h>
#include <string.h>

static bool each_from(const surf_option *table, size_t base, surf_option_visitor *visit,
                      void *user) {
    for (const surf_option *option = table; option->type != SURF_OPT_END; option++) {
        if (option->type == SURF_OPT_SPLICE) {
            if (!each_from(option->fields, base + option->offset, visit, user)) return false;
        } else if (option->type != SURF_OPT_TAG && !visit(user, option, base)) {
            return false;
        }
    }
    return true;
}

bool surf_options_each(const surf_option *table, surf_option_visitor *visit, void *user) {
    return each_from(table, 0, visit, user);
}

typedef struct search {
    const char *key;
    const surf_option *found;
    size_t base;
} search;

static bool keep_searching(void *user, const surf_option *option, size_t base) {
    search *s = user;
    if (strcmp(option->key, s->key) != 0) return true;
    s->found = option;
    s->base = base;
    return false;
}

const surf_option *surf_options_find(const surf_option *table, const char *key, size_t *base) {
    search s = {.key = key};
    surf_options_each(table, keep_searching, &s);
    if (base) *base = s.base;
    return s.found;
}

const void *surf_option_items(const surf_option *option, const void *owner, size_t *count) {
    const void *items = (const char *)owner + option->offset;
    *count = 1;
    if (option->list) {
        memcpy(count, (const char *)owner + option->count_offset, sizeof *count);
        memcpy(&items, (const char *)owner + option->offset, sizeof items);
    }
    return items;
}

double surf_option_get(const surf_option *option, const void *item, size_t part) {
    switch (option->type) {
    case SURF_OPT_BOOL: return ((const bool *)item)[part];
    case SURF_OPT_INT: return ((const int32_t *)item)[part];
    case SURF_OPT_DOUBLE: return ((const double *)item)[part];
    case SURF_OPT_FLOAT:
    case SURF_OPT_COLOR: return ((const float *)item)[part];
    default: return ((const uint32_t *)item)[part];
    }
}

void surf_option_set(const surf_option *option, void *item, size_t part, double value) {
    switch (option->type) {
    case SURF_OPT_BOOL: ((bool *)item)[part] = value != 0; break;
    case SURF_OPT_INT: ((int32_t *)item)[part] = (int32_t)value; break;
    case SURF_OPT_DOUBLE: ((double *)item)[part] = value; break;
    case SURF_OPT_FLOAT:
    case SURF_OPT_COLOR: ((float *)item)[part] = (float)value; break;
    default: ((uint32_t *)item)[part] = (uint32_t)value; break;
    }
}

double surf_option_default(const surf_option *option, size_t part) {
    return option->inits ? option->inits[part] : option->init;
}

size_t surf_option_numbers(const surf_option *option) {
    if (option->type == SURF_OPT_COLOR) return 4;
    bool numeric = option->type < SURF_OPT_COLOR || option->type == SURF_OPT_TAG;
    return !numeric ? 0 : option->width ? option->width : 1;
}

void surf_option_init_item(const surf_option *option, void *item) {
    if (option->fields) surf_options_init(option->fields, item);
    if (option->type == SURF_OPT_TEXT || option->type == SURF_OPT_INPUT)
        memset(item, 0, option->item_size);
    for (size_t part = 0; part < surf_option_numbers(option); part++)
        surf_option_set(option, item, part, surf_option_default(option, part));
}

void surf_options_init(const surf_option *table, void *params) {
    for (const surf_option *option = table; option->type != SURF_OPT_END; option++) {
        char *field = (char *)params + option->offset;
        if (option->list) {
            memset(field, 0, sizeof(void *));
            memset((char *)params + option->count_offset, 0, sizeof(size_t));
        } else {
            surf_option_init_item(option, field);
        }
    }
}

size_t surf_option_choice_count(const surf_option *option) {
    size_t count = 0;
    while (option->choices && option->choices[count]) count++;
    return count;
}

void surf_option_range(const surf_option *option, size_t part, double *min, double *max) {
    *min = option->min;
    *max = option->max;
    bool is_color = option->type == SURF_OPT_COLOR;
    if (option->type == SURF_OPT_BOOL || option->flags & SURF_SWITCH ||
        (is_color && (part == 3 || option->max == 0))) {
        *min = 0;
        *max = 1;
    } else if (option->type == SURF_OPT_UINT && option->choices) {
        *min = 0;
        *max = (double)surf_option_choice_count(option) - 1;
    } else if (option->type == SURF_OPT_FLOAT || is_color) {
        /* A bound such as 0.1 must admit the float that "0.1" is read as. */
        *min = (float)*min;
        *max = (float)*max;
    }
}

static bool is_allowed(const surf_option *option, size_t part, double value) {
    double min, max, marker = surf_option_default(option, part);
    surf_option_range(option, part, &min, &max);
    if (option->type != SURF_OPT_UINT && value < 0 && value == floor(value) &&
        value >= -(double)surf_option_choice_count(option))
        return true;
    if (option->init_text && (value == marker || value == (float)marker)) return true;
    return value >= min && value <= max;
}

static surf_status check_item(const surf_option *option, const void *item, surf_error *err) {
    if (option->fields) return surf_options_check(option->fields, item, err);
    for (size_t part = 0; part < surf_option_numbers(option); part++) {
        double min, max, value = surf_option_get(option, item, part);
        if (is_allowed(option, part, value)) continue;
        surf_option_range(option, part, &min, &max);
        return surf_fail(err, SURF_E_ARGUMENT, "`%s` is %g, but must be from %g to %g", option->key,
                         value, min, max);
    }
    return SURF_OK;
}

surf_status surf_options_check(const surf_option *table, const void *params, surf_error *err) {
    for (const surf_option *option = table; option->type != SURF_OPT_END; option++) {
        if (option->type == SURF_OPT_TAG) continue;
        size_t count;
        const char *items = surf_option_items(option, params, &count);
        if (count && !items)
            return surf_fail(err, SURF_E_ARGUMENT, "`%s` has a count but is NULL", option->key);
        if (option->max_count && count > option->max_count)
            return surf_fail(err, SURF_E_LIMIT, "`%s` has %zu items, and the limit is %zu",
                             option->key, count, option->max_count);
        for (size_t i = 0; i < count; i++)
            SURF_TRY(check_item(option, items + i * option->item_size, err));
    }
    return SURF_OK;
}

void surf_params_init(const surf_option *table, void *params, size_t size, void *full,
                      size_t full_size) {
    uint32_t tag = (uint32_t)size;
    if (size < sizeof tag) return;
    surf_options_init(table, full);
    memset(params, 0, size);
    memcpy(params, full, size < full_size ? size : full_size);
    memcpy(params, &tag, sizeof tag);
}

surf_status surf_params_adopt(const surf_option *table, const void *params, void *full,
                              size_t full_size, surf_error *err) {
    uint32_t size, tag = (uint32_t)full_size;
    memset(full, 0, full_size);
    surf_options_init(table, full);
    if (params) {
        memcpy(&size, params, sizeof size);
        if (size < sizeof size || size % 4 || size > full_size)
            return surf_fail(err, SURF_E_ARGUMENT,
                             "the params' struct_size is %u, and this library's is %zu; fill them "
                             "with their _init, or use a newer library",
                             size, full_size);
        memcpy(full, params, size);
    }
    memcpy(full, &tag, sizeof tag);
    return surf_options_check(table, full, err);
}
