/* The cache's folder, which several processes may share. Entries appear by rename, so a reader sees
 * one whole or not at all. */
#ifndef CLI_JOB_CACHE_STORE_H
#define CLI_JOB_CACHE_STORE_H

#include "job/outcome.h"

#define CACHE_DEFAULT_MIB 2048

/* No bytes if there is no such entry. */
surf_bytes cache_read(const char *folder, content_hash key, surf_arena *arena);
surf_status cache_write(const char *folder, content_hash key, surf_bytes entry, surf_error *err);
/* Counts `added` bytes, and if the cache is then over its bound, removes the entries that were used
 * longest ago. */
void cache_trim(const char *folder, uint64_t added, uint64_t bound);

#endif
