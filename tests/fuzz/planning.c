#include "fuzz/planning.h"

#include "cmd/command.h"
#include "job/batch.h"
#include "sys/guard.h"
#include "sys/path.h"
#include "sys/stage.h"

#include <ctype.h>
#include <stdlib.h>
#include <unistd.h>

static char folder[] = "/tmp/surftool-plan-XXXXXX";
static const char *const files[] = {
    "r.yaml", "house.yaml", "a.png", "art/a.png", "art/A1.png", "art/b/a.png", "art/b/c/wip_2.png"};

static void put(size_t file, surf_bytes bytes) {
    surf_arena arena = {0};
    guard_forget();
    if (file_write(path_join(&arena, folder, files[file]), bytes, NULL) != SURF_OK) abort();
    surf_arena_free(&arena);
}

static void remove_tree(void) {
    surf_arena arena = {0};
    guard_forget();
    for (size_t i = 0; i < SURF_COUNT(files); i++) {
        file_remove(path_join(&arena, folder, files[i]));
        folder_remove_empty(folder, path_join(&arena, folder, files[i]));
    }
    rmdir(folder);
    surf_arena_free(&arena);
}

static void make_tree(void) {
    static bool is_made;
    if (is_made) return;
    if (!mkdtemp(folder)) abort();
    is_made = true;
    atexit(remove_tree);
    for (size_t i = 0; i < SURF_COUNT(files); i++) put(i, (surf_bytes){0});
}

/* No pattern may walk the rest of the machine, so each `/` must follow part of a folder's name. */
static bool stays_inside(surf_bytes text) {
    for (size_t i = 0; i < text.size; i++) {
        uint8_t before = i ? text.data[i - 1] : ' ';
        bool follows_name = isalnum(before) || before == '*' || before == '>';
        if (text.data[i] == '\\' || (text.data[i] == '/' && !follows_name)) return false;
    }
    return true;
}

static surf_status plan(const batch_settings *settings, size_t *chosen, size_t *all,
                        surf_error *err) {
    batch *b = NULL;
    batch_request request = {settings, all_operations, .paths = SURF_CHOICES(folder),
                             .path_count = 1};
    surf_status status = batch_plan(&request, &b, err);
    for (*all = 0; status == SURF_OK && *all < batch_job_count(b); ++*all)
        *chosen += batch_job_at(b, *all)->in_shard;
    batch_destroy(b);
    return status;
}

surf_status plan_in_scratch_tree(surf_bytes recipe, surf_bytes house, surf_error *err) {
    static const char nothing[] = "version: 1\nvars:\n";
    if (!stays_inside(recipe) || !stays_inside(house))
        return surf_fail(err, SURF_E_ARGUMENT, "a path may leave the scratch folder");
    make_tree();
    put(0, recipe);
    put(1, house.size ? house : (surf_bytes){(const uint8_t *)nothing, sizeof nothing - 1});
    size_t chosen = 0, all;
    SURF_TRY(plan(&(batch_settings){.threads = 1, .shard = "1/2"}, &chosen, &all, err));
    /* The two shards must be planned alike, and be the whole between them. */
    if (plan(&(batch_settings){.threads = 1, .shard = "2/2"}, &chosen, &all, err) != SURF_OK ||
        chosen != all)
        abort();
    const char *set[] = {"age=0.5"}, *only[] = {"**/a*"};
    plan(&(batch_settings){.threads = 1, .set = {set, 1}, .only = {only, 1}}, &chosen, &all,
         &(surf_error){0});
    return SURF_OK;
}
