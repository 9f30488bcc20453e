/* Depfiles that Make, Ninja and CMake all read alike, or that one of them reads exactly. */
#include "job/plan.h"

#include "base/context.h"
#include "sys/path.h"

#include <stdlib.h>

/* No escape carries these through every build tool, and Make can go stale on them in silence. */
#define UNWRITABLE "=;|\t\n\r"
#define MAKE_WILDCARDS "*?["

/* What a tool misreads in spite of every escape, found by trying each character on GNU Make 4.3,
 * Ninja 1.11 and both of CMake 3.25's generators. */
typedef struct misreading {
    depfile_reader reader;
    const char *anywhere, *first, *last;
    const char *effect;
} misreading;

static const misreading misreadings[] = {
    {DEPFILE_MAKE, "\\", "~", ") &", "Make may miss a change, bake on every build or stop"},
    {DEPFILE_NINJA, "'\"&*?<>^`\\", "", ":", "Ninja will bake again on every build"},
    {DEPFILE_CMAKE, "'\"&*?<>^`\\#$%:[", "~", ") ",
     "CMake may miss a change, bake on every build or stop"},
};
/* Ninja would take the backslash that Make needs before these as part of the name. */
static const misreading unescaped_wildcard = {
    DEPFILE_ANY, MAKE_WILDCARDS, "", "",
    "Make may follow another file, unless you add --depfile-for make"};

surf_status depfile_check_name(const char *path, surf_error *err) {
    const char *bad = strpbrk(path, UNWRITABLE);
    if (!bad) return SURF_OK;
    return surf_fail(err, SURF_E_ARGUMENT,
                     "a depfile cannot name %s, because of the `%c`; rename it", path, *bad);
}

static char misread_character(const misreading *m, const char *path) {
    /* The colon of a drive is read rightly. */
    const char *inside =
        strpbrk(path + (path_is_absolute(path) && path[1] == ':' ? 2 : 0), m->anywhere);
    char last = path[strlen(path) - 1];
    return (char)(inside                    ? *inside
                  : strchr(m->first, *path) ? *path
                  : strchr(m->last, last)   ? last
                                            : 0);
}

static void warn_of(batch *b, const misreading *m, const char *const *paths, size_t count) {
    const char *first = NULL;
    size_t found = 0;
    for (size_t i = 0; i < count; i++)
        if (misread_character(m, paths[i]) && !found++) first = paths[i];
    if (!first) return;
    bool may_choose = b->settings.depfile_for == DEPFILE_ANY && m->reader != DEPFILE_ANY;
    surf_warn(b->ctx, "%s, because of the `%c` in %s%s; rename it%s", m->effect,
              misread_character(m, first), first, found > 1 ? " and of other names" : "",
              may_choose ? ", or name another tool with --depfile-for" : "");
}

static void warn_of_misreadings(batch *b, const char *const *paths, size_t count) {
    depfile_reader reader = b->settings.depfile_for;
    for (const misreading *m = misreadings; m < misreadings + SURF_COUNT(misreadings); m++)
        if (reader == DEPFILE_ANY || reader == m->reader) warn_of(b, m, paths, count);
    if (reader == DEPFILE_ANY) warn_of(b, &unescaped_wildcard, paths, count);
}

static surf_status put_path(const batch *b, surf_buffer *out, const char *path, bool is_target,
                            surf_error *err) {
    SURF_TRY(depfile_check_name(path, err));
    bool for_make = b->settings.depfile_for == DEPFILE_MAKE;
    for (const char *c = path; *c; c++) {
        if (strchr(" #:", *c) ||
            (for_make && (strchr(MAKE_WILDCARDS, *c) || (is_target && *c == '%'))))
            surf_put_u8(out, '\\');
        if (*c == '$') surf_put_u8(out, '$');
        surf_put_u8(out, (uint8_t)*c);
    }
    return SURF_OK;
}

static bool is_output_folder(batch *b, const char *folder) {
    file_id id = file_look(folder).id;
    for (size_t i = 0; i < b->recipes.count; i++)
        if (file_ids_equal(file_look(b->recipes.items[i]->shown.out).id, id)) return true;
    return false;
}

/* A side file that is absent cannot be listed, but the nearest folder that is there changes when it
 * appears, or when the next folder on its way does. A folder that bakes write to is left out, or
 * two of them would keep each other out of date for ever. */
static const char *stand_in(batch *b, const seen_file *seen) {
    if (seen->stamp.kind != FILE_ABSENT) return seen->path;
    const char *below = seen->path, *folder = path_folder(&b->arena, below);
    while (*folder && strcmp(folder, below) != 0 && file_look(folder).kind == FILE_ABSENT) {
        below = folder;
        folder = path_folder(&b->arena, below);
    }
    /* What names a file by another machine's absolute path should not depend on the root. */
    bool is_root = path_is_absolute(folder) && !*path_name(folder);
    return file_look(folder).kind == FILE_FOLDER && !is_root && !is_output_folder(b, folder)
               ? folder
               : NULL;
}

static int by_text(const void *a, const void *b) {
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static size_t list_paths(batch *b, const char **paths) {
    size_t count = 0, distinct = 0;
    for (size_t i = 0; i < b->seen.count; i++)
        if ((paths[count] = stand_in(b, b->seen.items[i]))) count++;
    qsort(paths, count, sizeof *paths, by_text);
    for (size_t i = 0; i < count; i++)
        if (!distinct || strcmp(paths[i], paths[distinct - 1]) != 0) paths[distinct++] = paths[i];
    return distinct;
}

static surf_status put_rules(batch *b, const char *target, surf_buffer *out, surf_error *err) {
    const char **paths = SURF_NEW(&b->arena, const char *, b->seen.count);
    size_t count = paths ? list_paths(b, paths) : 0;
    warn_of_misreadings(b, paths, count);
    SURF_TRY(put_path(b, out, target, true, err));
    surf_put_u8(out, ':');
    for (size_t i = 0; i < count; i++) {
        surf_put_text(out, " \\\n  ");
        SURF_TRY(put_path(b, out, paths[i], false, err));
    }
    surf_put_u8(out, '\n');
    /* Without a rule of its own, a deleted input would stop Make before surftool could explain. A
     * bare % makes the rule a pattern, which counts only if it has a recipe, here an empty one. */
    for (size_t i = 0; i < count; i++) {
        SURF_TRY(put_path(b, out, paths[i], true, err));
        bool is_pattern = b->settings.depfile_for == DEPFILE_ANY && strchr(paths[i], '%');
        surf_put_text(out, is_pattern ? ":\n\t\n" : ":\n");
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
