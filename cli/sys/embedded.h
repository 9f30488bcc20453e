/* Files that are compiled into the program. embed.mk lists them. */
#ifndef CLI_SYS_EMBEDDED_H
#define CLI_SYS_EMBEDDED_H

#include "base/bytes.h"

typedef struct embedded_file {
    const char *path; /* from the project's folder; NULL ends the table */
    surf_bytes bytes; /* followed by a NUL */
} embedded_file;

extern const embedded_file embedded_files[];

/* The text of a file that is known to be in the table. */
static inline const char *embedded_text(const char *path) {
    const embedded_file *file = embedded_files;
    while (strcmp(file->path, path) != 0) file++;
    return (const char *)file->bytes.data;
}

#endif
