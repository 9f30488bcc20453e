/* Patterns match in any letter case, as pictures are often named .PNG, and never match a name that
 * starts with a dot. */
#include "job/plan.h"

#include "base/text.h"
#include "sys/path.h"

typedef struct walk {
    batch *batch;
    const char *skipped; /* the output folder's identity, which `**` stays out of */
    path_list *matches;
} walk;

static const char *first_wild_part(const char *pattern) {
    const char *part = pattern + strcspn(pattern, "*?");
    while (part > pattern && part[-1] != '/') part--;
    return part;
}

static surf_status match_in(const walk *w, const char *folder, const char *pattern,
                            surf_error *err);

static surf_status match_entry(const walk *w, const char *folder, const folder_entry *entry,
                               const char *pattern, surf_error *err) {
    surf_arena *arena = &w->batch->arena;
    const char *end = pattern + strcspn(pattern, "/");
    bool any_depth = strncmp(pattern, "**/", 3) == 0;
    if (entry->name[0] == '.' || entry->kind != (*end ? FILE_FOLDER : FILE_PLAIN) ||
        !surf_wildcards_match(pattern, end, entry->name))
        return SURF_OK;
    const char *path = path_join(arena, folder, entry->name);
    if (!*end)
        return !arena->failed && SURF_PUSH(*w->matches, path) ? SURF_OK : surf_out_of_memory(err);
    if (any_depth && (entry->is_link || strcmp(path_identity(arena, path), w->skipped) == 0))
        return SURF_OK;
    return match_in(w, path, any_depth ? pattern : end + 1, err);
}

static surf_status match_in(const walk *w, const char *folder, const char *pattern,
                            surf_error *err) {
    surf_arena *arena = &w->batch->arena;
    const char *part = first_wild_part(pattern);
    const char *fixed = surf_arena_copy(arena, pattern, (size_t)(part - pattern));
    folder = fixed ? path_join(arena, folder, fixed) : "";
    if (arena->failed) return surf_out_of_memory(err);
    SURF_TRY(batch_see(w->batch, folder, err));
    if (file_look(folder).kind != FILE_FOLDER) return SURF_OK;
    if (strncmp(part, "**/", 3) == 0) SURF_TRY(match_in(w, folder, part + 3, err));
    surf_arena scratch = {0};
    folder_listing listing;
    surf_status status = folder_list(folder, &scratch, &listing, err);
    for (size_t i = 0; i < listing.count && status == SURF_OK; i++)
        status = match_entry(w, folder, &listing.entries[i], part, err);
    surf_arena_free(&scratch);
    return status;
}

surf_status plan_glob(batch *b, const char *folder, const char *pattern, path_list *matches,
                      size_t *fixed_length, surf_error *err) {
    const char *deep = strstr(pattern, "**/");
    if (deep && strstr(deep + 3, "**/"))
        return surf_fail(err, SURF_E_LIMIT, "`%s` has `**` twice; once reaches every folder",
                         pattern);
    /* Each would multiply the folders to be searched by the number that are there. */
    if (strstr(pattern + strcspn(pattern, "*?"), "/../"))
        return surf_fail(err, SURF_E_LIMIT,
                         "`%s` has `..` after a wildcard; name the folder itself", pattern);
    walk w = {b, b->settings.out ? path_identity(&b->arena, b->settings.out) : "", matches};
    const char *start =
        surf_arena_copy(&b->arena, pattern, (size_t)(first_wild_part(pattern) - pattern));
    const char *fixed = start ? path_join(&b->arena, folder, start) : "";
    *fixed_length = strcmp(fixed, ".") == 0 ? 0 : strlen(fixed) + (*path_name(fixed) != '\0');
    return match_in(&w, folder, pattern, err);
}
