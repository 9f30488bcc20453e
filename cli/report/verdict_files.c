/* The end of a check or a diff: its summary, its JUnit file and its page. */
#include "report/verdict.h"

#include "sys/guard.h"
#include "sys/path.h"
#include "sys/stage.h"

static const char *page_of(surf_arena *arena, verdict_files files) {
    return files.report ? path_join(arena, files.report, "index.html") : NULL;
}

surf_status verdict_check_files(verdict_files files, surf_error *err) {
    surf_arena arena = {0};
    const char *page = page_of(&arena, files);
    surf_status status = files.junit ? guard_check(files.junit, err) : SURF_OK;
    if (status == SURF_OK && page) status = guard_check(page, err);
    if (status == SURF_OK && page && files.junit &&
        strcmp(path_identity(&arena, page), path_identity(&arena, files.junit)) == 0)
        status =
            surf_fail(err, SURF_E_ARGUMENT, "--report writes %s; give --junit another name", page);
    if (arena.failed) status = surf_out_of_memory(err);
    surf_arena_free(&arena);
    return status;
}

static surf_status write_and_free(const char *path, surf_buffer *text, surf_error *err) {
    surf_status status = text->failed || !*path ? surf_out_of_memory(err)
                                                : file_write(path, surf_buffer_bytes(text), err);
    surf_buffer_free(text);
    return status;
}

static surf_status write_files(const char *page, const char *junit, const verdict *verdicts,
                               size_t count, const char *accept, surf_error *err) {
    surf_buffer text = {0};
    if (page) {
        verdict_html(&text, verdicts, count, accept);
        SURF_TRY(write_and_free(page, &text, err));
    }
    if (!junit) return SURF_OK;
    verdict_junit(&text, verdicts, count);
    return write_and_free(junit, &text, err);
}

surf_status verdict_conclude(verdict_files files, const verdict *verdicts, size_t count,
                             const char *accept, bool quiet, surf_buffer *said, surf_error *err) {
    size_t different = verdict_count(verdicts, count, VERDICT_DIFFERENT),
           same = verdict_count(verdicts, count, VERDICT_SAME);
    if (same < count)
        surf_put_format(said, "%zu of %zu checks failed.\n", count - same, count);
    else if (!quiet)
        surf_put_format(said, "%zu of %zu checks passed.\n", same, count);
    if (different) surf_put_format(said, "If the changes are intended, run: %s\n", accept);
    surf_arena arena = {0};
    const char *page = page_of(&arena, files);
    if (different && page) surf_put_format(said, "To see them, open %s\n", page);
    surf_status status = write_files(page, files.junit, verdicts, count, accept, err);
    surf_arena_free(&arena);
    return status;
}

/* Such a run may not have learnt all of its inputs, so it replaces only what can be a report. */
static const char *if_replaceable(const char *path) {
    uint8_t first;
    return path && file_peek(path, &first, 1).size && first != '<' ? NULL : path;
}

void verdict_write_failure(verdict_files files, const char *command, const surf_error *why) {
    surf_arena arena = {0};
    verdict failure = {VERDICT_ERROR, *why->file ? why->file : "surftool", command,
                       .message = verdict_error_text(&arena, why)};
    if (!failure.message) failure.message = why->message;
    /* A refusal of the files themselves leaves both alone. */
    if (verdict_check_files(files, NULL) == SURF_OK) {
        write_files(NULL, if_replaceable(files.junit), &failure, 1, "", NULL);
        write_files(if_replaceable(page_of(&arena, files)), NULL, &failure, 1, "", NULL);
    }
    stage_tidy();
    surf_arena_free(&arena);
}
