/* Bytes that must last but are seldom read, such as the picture files of a model. Past a budget
 * they go to nameless temporary files, mapped into memory, whose pages can be given back. */
#ifndef CLI_SYS_SPILL_H
#define CLI_SYS_SPILL_H

#include "base/bytes.h"

#define SPILL_BUDGET ((size_t)32 << 20) /* bytes that are simply kept in memory */

/* Starts as {0}. Any thread may call the first two. */
typedef struct spill {
    _Atomic size_t bytes_in_memory;
    _Atomic(struct spilled *) latest;
} spill;

/* A copy that lasts until spill_free, followed by SURF_SLACK zeros; NULL without memory for it.
 * Where no temporary file can be made, it stays in memory. */
const uint8_t *spill_copy(spill *s, surf_bytes bytes);
/* Gives back the pages that have been read. The copies stay valid. */
void spill_page_out(spill *s);
void spill_free(spill *s);

#endif
