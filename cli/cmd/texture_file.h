/* What `wear` and `convert` share when their input is a WAD or a map. */
#ifndef CLI_CMD_TEXTURE_FILE_H
#define CLI_CMD_TEXTURE_FILE_H

#include "job/job.h"

typedef struct texture_file_keys {
    const job_input *input, *palette;
    const char *const *patterns;
    size_t pattern_count;
} texture_file_keys;

extern const surf_option texture_file_options[];
/* A mode's `when_endings`. */
extern const char *const texture_file_endings[];

/* For `check`. Keeps the one of the ports `wad` and `map` that suits the input, and the port of the
 * pictures only if it is named. */
surf_status texture_file_check(job *job, const texture_file_keys *keys, const char *picture_port,
                               surf_error *err);
/* Whether the job writes a WAD or a map. */
bool texture_file_is_written(const job *job);

/* A fresh copy with its textures chosen, which the caller destroys. */
surf_status texture_file_read(job *job, const texture_file_keys *keys, surf_textures **out,
                              surf_error *err);

/* The pictures that a job exports. Starts as {0}, and lasts as long as the job. */
typedef struct texture_exports {
    const char *port;
    size_t *indices; /* among the chosen textures */
    size_t count;
} texture_exports;

/* Gives the facts and warnings of the choice, and declares each texture's picture at each take. */
surf_status texture_file_expect(job *job, const texture_file_keys *keys,
                                const surf_textures *textures, const surf_place *takes,
                                size_t take_count, texture_exports *exports, surf_error *err);
/* Emits the file and one take's pictures, which go through `convert` unless that is NULL. */
surf_status texture_file_emit(job *job, const surf_textures *textures,
                              const texture_exports *exports, surf_place take,
                              const surf_convert_params *convert, surf_error *err);

#endif
