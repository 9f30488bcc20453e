#include "cmd/command.h"

#include "base/maths.h"
#include "base/text.h"
#include "codec/digest.h"
#include "codec/fnv.h"
#include "report/console.h"
#include "sys/file.h"
#include "sys/path.h"

#include <inttypes.h>
#include <stdio.h>

typedef struct digest_settings {
    bool check;
} digest_settings;

static surf_status digest_file(const char *path, bool of_content, file_digests *out,
                               surf_error *err) {
    surf_arena arena = {0};
    surf_bytes file;
    surf_status status = file_read(path, FILE_SIZE_LIMIT, &arena, &file, err);
    if (status == SURF_OK) status = digests_of_file(path, file, of_content, out, err);
    surf_arena_free(&arena);
    if (status != SURF_OK) surf_error_in_file(err, path);
    return status;
}

static int print_digest(const char *path) {
    file_digests found;
    surf_error err;
    if (digest_file(path, false, &found, &err) != SURF_OK) return console_error(&err);
    printf("%016" PRIx64 "  %s\n", found.plain, path);
    return 0;
}

/* A file that is missing or damaged differs from its line, like any other. */
static int check_line(const char *path, const fnv_line *line, const char *suffix) {
    bool of_indices = strcmp(suffix, FNV_INDICES) == 0;
    file_digests found;
    surf_error err;
    surf_status status = digest_file(path, strcmp(suffix, FNV_CONTENT) == 0, &found, &err);
    if (status == SURF_E_MEMORY) return console_error(&err);
    uint64_t digest = status != SURF_OK ? 0 : of_indices ? found.indices : found.plain;
    if (status != SURF_OK)
        printf("%s: %s\n", line->name, err.message);
    else if (of_indices && !found.indexed)
        printf("%s: differs: the picture is no longer indexed\n", line->name);
    else if (digest != line->digest)
        printf("%s: differs: it has %016" PRIx64 ", not %016" PRIx64 "\n", line->name, digest,
               line->digest);
    else
        return 0;
    return EXIT_DIFFERENT;
}

static int check_list(const char *path, surf_arena *arena) {
    surf_bytes file;
    fnv_line *lines;
    size_t count;
    surf_error err;
    if (file_read(path, FILE_SIZE_LIMIT, arena, &file, &err) != SURF_OK ||
        fnv_decode(file, arena, &lines, &count, &err) != SURF_OK) {
        surf_error_in_file(&err, path);
        return console_error(&err);
    }
    int worst = 0;
    size_t checked = 0;
    for (const fnv_line *line = lines; line < lines + count; line++) {
        size_t length = fnv_file_length(line->name);
        if (strcmp(line->name + length, FNV_STATE) == 0) continue;
        const char *name = surf_arena_copy(arena, line->name, length);
        const char *beside = name ? path_join(arena, path_folder(arena, path), name) : "";
        if (arena->failed && surf_out_of_memory(&err)) return console_error(&err);
        int status = check_line(beside, line, line->name + length);
        worst = SURF_MAX(worst, status);
        checked++;
    }
    if (!checked) printf("%s: lists no files\n", path);
    return checked ? worst : EXIT_DIFFERENT;
}

static int run_digest(const command *self, void *settings, const arguments *given,
                      surf_arena *arena) {
    (void)self;
    bool check = ((const digest_settings *)settings)->check;
    if (!given->operand_count)
        return console_bad_usage("`digest` needs %s", check ? "a .fnv file" : "one or more files");
    int worst = 0;
    for (size_t i = 0; i < given->operand_count; i++) {
        int status =
            check ? check_list(given->operands[i], arena) : print_digest(given->operands[i]);
        worst = SURF_MAX(worst, status);
    }
    return worst;
}

static const usage_flag digest_flags[] = {
    {"check", 'c', FLAG_SWITCH, offsetof(digest_settings, check),
     .help = "Each FILE is a `.fnv` file: verify the files beside it, and name those that differ."},
    {0},
};

const command digest_command = {
    {"digest", "FILE...", "Print digests, or verify the files that a .fnv file lists",
     SURF_CHOICES("surftool digest wall_worn.png", "surftool digest --check baked/wall.fnv"),
     .flags = USAGE_FLAGS(digest_flags)},
    sizeof(digest_settings),
    .run = run_digest};
