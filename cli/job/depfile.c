/* Depfiles that Make, Ninja and CMake all read alike. */
#include "job/plan.h"

#include "base/context.h"
#include "sys/path.h"

#include <stdlib.h>

/* No escape carries these through every build tool, and Make can go stale on them in silence. */
#define UNWRITABLE "=;|\t\n\r"
/* These are safe, but Ninja then runs the step on every build. */
#define ALWAYS_DIRTY "'\"&*?\\"

surf_status depfile_check_name(const char *path, surf_error *err) {
    const char *bad = strpbrk(path, UNWRITABLE);
    if (!bad) return SURF_OK;
    return surf_fail(err, SURF_E_ARGUMENT,
                     "a depfile cannot name %s, because of the `%c`; rename it", path, *bad);
}

static surf_status put_path(surf_buffer *out, const char *path, surf_error *err) {
    SURF_TRY(depfile_check_name(path, err));
    for (const char *c = path; *c; c++) {
        if (strchr(" #:", *c)) surf_put_u8(out, '\\');
        if (*c == '$') surf_put_u8(out, '$');
        surf_put_u8(out, (uint8_t)*c);
    }
    return SURF_OK;
}

static bool is_output_folder(batch *b, const char *folder) {
    const char *identity = path_identity(&b->arena, folder);
    for (size_t i = 0; i < b->recipes.count; i++)
        if (strcmp(path_identity(&b->arena, b->recipes.items[i]->shown.out), identity) == 0)
            return true;
    return false;
}

/* A side file that is absent cannot be listed, but its folder changes when it appears. A folder
 * that bakes write to is left out, or two of them would keep each other out of date for ever. */
static const char *stand_in(batch *b, const seen_file *seen) {
    if (seen->stamp.kind != FILE_ABSENT) return seen->path;
    const char *folder = path_folder(&b->arena, seen->path);
    return file_look(folder).kind == FILE_FOLDER && !is_output_folder(b, folder) ? folder : NULL;
}

static int by_text(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static size_t list_paths(batch *b, const char **paths) {
    size_t count = 0, distinct = 0;
    for (size_t i = 0; i < b->seen.count; i++)
        if ((paths[count] = stand_in(b, &b->seen.items[i]))) count++;
    qsort(paths, count, sizeof *paths, by_text);
    for (size_t i = 0; i < count; i++)
        if (!distinct || strcmp(paths[i], paths[distinct - 1]) != 0) paths[distinct++] = paths[i];
    return distinct;
}

static surf_status put_rules(batch *b, const char *target, surf_buffer *out, surf_error *err) {
    const char **paths = SURF_NEW(&b->arena, const char *, b->seen.count);
    size_t count = paths ? list_paths(b, paths) : 0;
    SURF_TRY(put_path(out, target, err));
    surf_put_u8(out, ':');
    for (size_t i = 0; i < count; i++) {
        surf_put_text(out, " \\\n  ");
        SURF_TRY(put_path(out, paths[i], err));
        const char *awkward = strpbrk(paths[i], ALWAYS_DIRTY);
        if (awkward)
            surf_warn(b->ctx, "Ninja will bake again on every build, because of the `%c` in %s",
                      *awkward, paths[i]);
    }
    surf_put_u8(out, '\n');
    /* Without a rule of its own, a deleted input would stop Make before surftool could explain. */
    for (size_t i = 0; i < count; i++) {
        SURF_TRY(put_path(out, paths[i], err));
        surf_put_text(out, ":\n");
    }
    return out->failed || b->arena.failed ? surf_out_of_memory(err) : SURF_OK;
}

surf_status depfile_write(batch *b, const char *target, surf_error *err) {
    surf_buffer text = {0};
    surf_status status = put_rules(b, target, &text, err);
    if (status == SURF_OK) status = file_write(b->settings.depfile, surf_buffer_bytes(&text), err);
    surf_buffer_free(&text);
    if (status != SURF_OK) surf_error_in_file(err, b->settings.depfile);
    return status;
}
