/* Every reader of other people's files, behind one signature, for the fuzzers and the sweeps. Each
 * walks what it has read, so that a sanitizer sees a bad index or pointer that got through. */
#ifndef TESTS_FUZZ_READERS_H
#define TESTS_FUZZ_READERS_H

#include "base/bytes.h"

/* What follows this in the data is the side file: a map's .lit, an OBJ's MTL, a glTF's buffer. */
#define READER_SIDE_MARK "\n--side--\n"

typedef struct reader reader;

/* NULL if there is none of that name. tests/fuzz/seed.sh makes a folder of samples for each. */
const reader *reader_named(const char *name);
/* Aborts if a refusal has no message, or if the result breaks the reader's promises. */
surf_status reader_run(const reader *r, surf_bytes data, surf_error *err);

#endif
