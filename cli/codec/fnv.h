/* .fnv files: on each line 16 hex digits, two spaces and a name. */
#ifndef CLI_CODEC_FNV_H
#define CLI_CODEC_FNV_H

#include "base/bytes.h"
#include "base/memory.h"

#define FNV_INDICES "#indices"
#define FNV_STATE "#state"
#define FNV_CONTENT "#content"

typedef struct fnv_line {
    const char *name; /* with any #indices, #state or #content */
    uint64_t digest;
    float psnr; /* in dB, of a block-compressed output that was measured; no part of the file */
} fnv_line;

/* Sorted by name. */
typedef struct fnv_list {
    fnv_line *lines;
    size_t count;
} fnv_list;

/* NULL if there is no line of that name. */
const fnv_line *fnv_find(fnv_list list, const char *name);

/* The lines in the file's order. A name that stands twice is refused. */
surf_status fnv_decode(surf_bytes file, surf_arena *arena, fnv_line **lines, size_t *count,
                       surf_error *err);
void fnv_sort(fnv_line *lines, size_t count);
void fnv_encode(const fnv_line *lines, size_t count, surf_buffer *out);
/* The length of a line's name without that. */
size_t fnv_file_length(const char *name);

#endif
