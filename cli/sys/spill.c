#include "sys/spill.h"

#include "base/memory.h"
#include "sys/os.h"

#include <stdatomic.h>
#include <stdlib.h>

#define LEAST_MAPPED_BYTES ((size_t)64 << 10) /* a process may have only so many mappings */

typedef struct spilled {
    struct spilled *earlier;
    const uint8_t *mapped; /* or else the bytes follow */
    size_t mapped_size;
    uint8_t bytes[];
} spilled;

static const uint8_t *map_copy(surf_bytes bytes) {
    static const uint8_t slack[SURF_SLACK];
    os_file file;
    if (os_open_nameless(&file)) return NULL;
    int cause = os_write_all(file, bytes);
    if (!cause) cause = os_write_all(file, (surf_bytes){slack, sizeof slack});
    const uint8_t *mapped = cause ? NULL : os_map(file, bytes.size + SURF_SLACK);
    os_close(file);
    return mapped;
}

const uint8_t *spill_copy(spill *s, surf_bytes bytes) {
    bool spills =
        bytes.size >= LEAST_MAPPED_BYTES && s->bytes_in_memory + bytes.size > SPILL_BUDGET;
    const uint8_t *mapped = spills ? map_copy(bytes) : NULL;
    spilled *kept = calloc(1, sizeof *kept + (mapped ? 0 : bytes.size + SURF_SLACK));
    if (!kept) {
        if (mapped) os_unmap(mapped, bytes.size + SURF_SLACK);
        return NULL;
    }
    kept->mapped = mapped;
    kept->mapped_size = bytes.size + SURF_SLACK;
    if (!mapped && bytes.size) memcpy(kept->bytes, bytes.data, bytes.size);
    if (!mapped) s->bytes_in_memory += bytes.size;
    kept->earlier = s->latest;
    while (!atomic_compare_exchange_weak(&s->latest, &kept->earlier, kept)) continue;
    return mapped ? mapped : kept->bytes;
}

void spill_page_out(spill *s) {
    for (const spilled *kept = s->latest; kept; kept = kept->earlier)
        if (kept->mapped) os_page_out(kept->mapped, kept->mapped_size);
}

void spill_free(spill *s) {
    for (spilled *kept = atomic_exchange(&s->latest, NULL), *earlier; kept; kept = earlier) {
        earlier = kept->earlier;
        if (kept->mapped) os_unmap(kept->mapped, kept->mapped_size);
        free(kept);
    }
    s->bytes_in_memory = 0;
}
