/* The digests of a file that is already written. */
#ifndef CLI_CODEC_DIGEST_H
#define CLI_CODEC_DIGEST_H

#include "base/bytes.h"

typedef struct file_digests {
    uint64_t plain, indices;
    bool indexed;
} file_digests;

/* The path's ending says what the file is. With `of_content`, `plain` is a GLB's `#content`. */
surf_status digests_of_file(const char *path, surf_bytes file, bool of_content, file_digests *out,
                            surf_error *err);

#endif
