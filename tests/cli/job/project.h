/* Small inputs and recipes for the tests of the job runner. */
#ifndef TESTS_CLI_JOB_PROJECT_H
#define TESTS_CLI_JOB_PROJECT_H

#include "support/support.h"

static inline void write_texture(const char *path, uint32_t side, uint32_t seed) {
    surf_image *image = test_image(side, side, SURF_RGBA8);
    uint8_t *samples = image->pixels;
    for (size_t i = 0; i < 4 * surf_image_area(image); i++)
        samples[i] = i % 4 == 3 ? 255 : (uint8_t)(100 + test_random(&seed) % 80);
    test_write_png(path, image);
}

/* `jobs` holds a line for each. */
static inline void write_jobs(const char *path, const char *jobs) {
    test_write_text(path, "version: 1\njobs:\n%s", jobs);
}

static inline size_t count_of(const char *text, const char *word) {
    size_t count = 0;
    for (; (text = strstr(text, word)); text++) count++;
    return count;
}

/* Every file and folder, dot-names included, with each file's checksum. */
static inline const char *snapshot(void) {
    return test_shell_ok("find . | sort; find . -type f | sort | xargs -d '\\n' cksum").out;
}

#endif
