#include "job/cache_store.h"

#include "sys/file.h"
#include "sys/host.h"
#include "sys/path.h"
#include "sys/stage.h"

#include <inttypes.h>
#include <stdlib.h>

#define HEX_DIGITS "0123456789abcdef"

static const char *entry_path(surf_arena *arena, const char *folder, content_hash key) {
    return surf_arena_printf(arena, "%s/%x/%016" PRIx64 "%016" PRIx64 ".entry", folder,
                             (unsigned)(key.high >> 60), key.high, key.low);
}

surf_bytes cache_read(const char *folder, content_hash key, surf_arena *arena) {
    const char *path = entry_path(arena, folder, key);
    surf_bytes entry;
    if (!path || file_read_own(path, FILE_SIZE_LIMIT, arena, &entry, NULL) != SURF_OK)
        return (surf_bytes){0};
    file_touch(path);
    return entry;
}

surf_status cache_write(const char *folder, content_hash key, surf_bytes entry, surf_error *err) {
    surf_arena arena = {0};
    const char *path = entry_path(&arena, folder, key);
    surf_status status = path ? file_write(path, entry, err) : surf_out_of_memory(err);
    surf_arena_free(&arena);
    return status;
}

typedef struct stored {
    const char *path;
    file_stamp stamp;
} stored;

typedef SURF_ARRAY(stored) stored_list;

/* Only files with an entry's name are ever counted or removed, whatever else the folder holds. */
static void list_entries(const char *folder, surf_arena *arena, stored_list *all) {
    for (const char *digit = HEX_DIGITS; *digit; digit++) {
        const char *part = path_join(arena, folder, (char[]){*digit, '\0'});
        folder_listing listing;
        folder_list(part, arena, &listing, NULL);
        for (size_t i = 0; i < listing.count; i++) {
            const char *name = listing.entries[i].name;
            if (strspn(name, HEX_DIGITS) != 32 || strcmp(name + 32, ".entry") != 0) continue;
            const char *path = path_join(arena, part, name);
            if (!SURF_PUSH(*all, (stored){path, file_look(path)})) return;
        }
    }
}

static int by_last_use(const void *a, const void *b) {
    int64_t first = ((const stored *)a)->stamp.modified_ns;
    int64_t second = ((const stored *)b)->stamp.modified_ns;
    return (first > second) - (first < second);
}

/* Leaves a fifth free, so that the next few runs need not look at every entry. */
static uint64_t evict(const char *folder, uint64_t bound, surf_arena *arena) {
    stored_list all = {0};
    list_entries(folder, arena, &all);
    uint64_t total = 0;
    for (size_t i = 0; i < all.count; i++) total += all.items[i].stamp.size;
    if (total > bound) {
        qsort(all.items, all.count, sizeof(stored), by_last_use);
        for (size_t i = 0; i < all.count && total > bound - bound / 5; i++) {
            file_remove(all.items[i].path);
            total -= all.items[i].stamp.size;
        }
    }
    free(all.items);
    return total;
}

/* A running total spares most runs the listing. It may be too high, or missing; a listing mends it.
 */
void cache_trim(const char *folder, uint64_t added, uint64_t bound) {
    surf_arena arena = {0};
    const char *tally = path_join(&arena, folder, "surftool.size");
    int lock = host_lock(path_join(&arena, folder, "surftool.lock"));
    surf_bytes text;
    char *end = NULL;
    uint64_t total = 0;
    if (file_read_own(tally, 32, &arena, &text, NULL) == SURF_OK)
        total = strtoull((const char *)text.data, &end, 10);
    bool trusted = end && *end == '\n' && total <= bound && total + added <= bound;
    total = trusted ? total + added : evict(folder, bound, &arena);
    const char *line = surf_arena_printf(&arena, "%" PRIu64 "\n", total);
    if (!arena.failed) file_write(tally, (surf_bytes){(const uint8_t *)line, strlen(line)}, NULL);
    host_unlock(lock);
    surf_arena_free(&arena);
}
