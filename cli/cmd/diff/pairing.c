/* Which pictures are held against which. */
#include "cmd/diff/diff.h"

#include "codec/picture/picture.h"
#include "job/pattern.h"
#include "sys/guard.h"
#include "sys/path.h"

#include <stdlib.h>

typedef struct walk {
    diff *diff;
    /* The operands, masks and outputs: where one lies inside a folder, it is no part of it. */
    file_id apart[5];
    size_t apart_count;
} walk;

static void set_apart(walk *w, const char *path) {
    file_stamp stamp = path ? file_look(path) : (file_stamp){.kind = FILE_ABSENT};
    if (stamp.kind != FILE_ABSENT) w->apart[w->apart_count++] = stamp.id;
}

static bool is_apart(const walk *w, const char *path) {
    file_id id = file_look(path).id;
    for (size_t i = 0; i < w->apart_count; i++)
        if (file_ids_equal(id, w->apart[i])) return true;
    return false;
}

/* Links to folders are not followed, as they may lead in a ring. */
static surf_status add_folder(const walk *w, bool is_golden, const char *place, surf_error *err) {
    diff *d = w->diff;
    const char *root = is_golden ? d->goldens : d->actuals;
    folder_listing listing;
    const char *folder = path_join(d->arena, root, place);
    SURF_TRY(*folder ? folder_list(folder, d->arena, &listing, err) : surf_out_of_memory(err));
    for (const folder_entry *e = listing.entries; e < listing.entries + listing.count; e++) {
        bool is_folder = e->kind == FILE_FOLDER;
        if (e->name[0] == '.' || (is_folder ? e->is_link : !picture_codec_for(e->name))) continue;
        diff_pair pair = {.name = path_join(d->arena, place, e->name)};
        const char *path = path_join(d->arena, root, pair.name);
        *(is_golden ? &pair.golden : &pair.actual) = path;
        if (d->arena->failed) return surf_out_of_memory(err);
        if (is_apart(w, path)) continue;
        if (is_folder)
            SURF_TRY(add_folder(w, is_golden, pair.name, err));
        else if (!SURF_PUSH(d->pairs, pair))
            return surf_out_of_memory(err);
    }
    return SURF_OK;
}

static int by_name(const void *a, const void *b) {
    const diff_pair *first = a, *second = b;
    int order = strcmp(first->name, second->name);
    return order ? order : (first->actual != NULL) - (second->actual != NULL);
}

static void join_twins(diff *d) {
    diff_pair *pairs = d->pairs.items;
    size_t count = 0;
    if (pairs) qsort(pairs, d->pairs.count, sizeof *pairs, by_name);
    for (size_t i = 0; i < d->pairs.count; i++) {
        if (count && strcmp(pairs[i].name, pairs[count - 1].name) == 0)
            pairs[count - 1].actual = pairs[i].actual;
        else
            pairs[count++] = pairs[i];
    }
    d->pairs.count = count;
}

static surf_status list_folders(diff *d, surf_error *err) {
    const diff_settings *s = d->settings;
    walk w = {.diff = d};
    const char *const apart[] = {d->goldens, d->actuals, s->ignore, s->out, s->files.report};
    for (size_t i = 0; i < SURF_COUNT(apart); i++) set_apart(&w, apart[i]);
    SURF_TRY(add_folder(&w, false, ".", err));
    size_t actuals = d->pairs.count;
    if (file_look(d->goldens).kind != FILE_ABSENT) SURF_TRY(add_folder(&w, true, ".", err));
    /* An empty folder is a run that took no screenshots, and must neither pass nor be accepted. */
    if (!(s->update ? actuals : d->pairs.count))
        return surf_fail(err, SURF_E_ARGUMENT, "%s holds no pictures; check the folder",
                         d->actuals);
    join_twins(d);
    return SURF_OK;
}

static surf_status keep_chosen(diff *d, surf_error *err) {
    flag_list only = d->settings->only;
    for (size_t n = 0; n < only.count; n++) {
        size_t i = 0;
        while (i < d->pairs.count && !pattern_fits(only.items[n], d->pairs.items[i].name)) i++;
        if (i == d->pairs.count)
            return surf_fail(err, SURF_E_ARGUMENT,
                             "no picture fits --only %s; give its path below the two folders",
                             only.items[n]);
    }
    size_t count = 0;
    for (size_t i = 0; i < d->pairs.count; i++)
        if (!only.count || patterns_fit(only, d->pairs.items[i].name))
            d->pairs.items[count++] = d->pairs.items[i];
    d->pairs.count = count;
    return SURF_OK;
}

static surf_status protect(const char *path, surf_error *err) {
    return path ? guard_input(path, file_look(path), err) : SURF_OK;
}

static surf_status protect_pairs(diff *d, surf_error *err) {
    for (diff_pair *pair = d->pairs.items; pair < d->pairs.items + d->pairs.count; pair++) {
        SURF_TRY(protect(pair->actual, err));
        if (!d->settings->update) SURF_TRY(protect(pair->golden, err));
    }
    return SURF_OK;
}

static surf_status find_masks(diff *d, surf_error *err) {
    const char *masks = d->settings->ignore;
    if (!masks || file_look(masks).kind != FILE_FOLDER) return SURF_OK;
    for (diff_pair *pair = d->pairs.items; pair < d->pairs.items + d->pairs.count; pair++) {
        const char *path = path_join(d->arena, masks, pair->name);
        if (file_look(path).kind != FILE_ABSENT) pair->mask = path;
        SURF_TRY(protect(pair->mask, err));
    }
    return d->arena->failed ? surf_out_of_memory(err) : SURF_OK;
}

surf_status diff_find_pairs(diff *d, surf_error *err) {
    file_kind first = file_look(d->goldens).kind, second = file_look(d->actuals).kind;
    d->of_folders = first == FILE_FOLDER || second == FILE_FOLDER;
    if (d->of_folders && (second != FILE_FOLDER || (first != FILE_FOLDER && first != FILE_ABSENT)))
        return surf_fail(err, SURF_E_ARGUMENT, "%s is no folder; name two folders or two pictures",
                         second != FILE_FOLDER ? d->actuals : d->goldens);
    bool is_new = first == FILE_ABSENT && d->settings->update;
    diff_pair lone = {path_name(d->actuals), is_new ? NULL : d->goldens, .actual = d->actuals};
    if (d->of_folders)
        SURF_TRY(list_folders(d, err));
    else if (!SURF_PUSH(d->pairs, lone))
        return surf_out_of_memory(err);
    SURF_TRY(protect_pairs(d, err));
    SURF_TRY(keep_chosen(d, err));
    return find_masks(d, err);
}
