#include "cmd/material_keys.h"

#include "base/text.h"
#include "geom/asset/asset.h"

enum { NAMES_SHOWN = 8 };

typedef struct overlay {
    const job *job;
    const char *from;
    char *onto;
} overlay;

static bool copy_if_given(void *user, const surf_option *option, size_t base) {
    const overlay *o = user;
    size_t at = base + option->offset, size = option->list ? sizeof(void *) : option->item_size;
    if (option->type == SURF_OPT_GROUP && !option->list)
        return surf_options_each(option->fields, copy_if_given,
                                 &(overlay){o->job, o->from + at, o->onto + at});
    if (!job_given(o->job, o->from + at, size)) return true;
    memcpy(o->onto + at, o->from + at, size);
    if (option->list)
        memcpy(o->onto + base + option->count_offset, o->from + base + option->count_offset,
               sizeof(size_t));
    return true;
}

static const char *const *pattern_of(const surf_option *row, const char *rule) {
    return (const char *const *)(rule + row->fields[0].offset);
}

static surf_status check_rule(job *job, const surf_asset *asset, const char *const *pattern,
                              surf_error *err) {
    const char *names = "";
    for (size_t i = 0; i < asset->materials.count; i++) {
        const char *name = asset->materials.items[i].name;
        if (surf_pattern_fits(*pattern, name)) return SURF_OK;
        if (i <= NAMES_SHOWN && names)
            names =
                surf_arena_printf(job_arena(job), i < NAMES_SHOWN ? "%s%s\"%.60s\"" : "%s%s...%.0s",
                                  names, i ? ", " : "", name);
    }
    if (!names) return surf_out_of_memory(err);
    return JOB_REFUSE(job, *pattern, err,
                      "`%s` fits no material of the model, which has %s; change it or remove it",
                      *pattern, names);
}

surf_status material_keys_resolve(job *job, const surf_asset *asset, const surf_option *row,
                                  const void *owner, const void *own, const void ***out,
                                  surf_error *err) {
    const surf_option *group = &row->fields[1];
    size_t rule_count, count = asset->materials.count;
    const char *rule = surf_option_items(row, owner, &rule_count);
    const void **keys = *out = SURF_NEW(job_arena(job), const void *, count);
    const void **before = SURF_NEW(job_arena(job), const void *, count);
    if (!keys || !before) return surf_out_of_memory(err);
    for (size_t i = 0; i < count; i++) keys[i] = own;
    for (size_t r = 0; r < rule_count; r++, rule += row->item_size) {
        SURF_TRY(check_rule(job, asset, pattern_of(row, rule), err));
        for (size_t i = 0; i < count; i++) {
            before[i] = surf_pattern_fits(*pattern_of(row, rule), asset->materials.items[i].name)
                            ? keys[i]
                            : NULL;
            if (!before[i]) continue;
            size_t twin = 0;
            while (before[twin] != before[i]) twin++;
            char *own_copy =
                twin < i ? NULL : surf_arena_copy(job_arena(job), keys[i], group->item_size);
            if (twin == i && !own_copy) return surf_out_of_memory(err);
            if (own_copy)
                surf_options_each(group->fields, copy_if_given,
                                  &(overlay){job, rule + group->offset, own_copy});
            keys[i] = own_copy ? own_copy : keys[twin];
        }
    }
    return SURF_OK;
}
