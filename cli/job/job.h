/* What a mode's `check` and `run` may ask of their job. They see no path: inputs come by option and
 * results leave by port name, so that nothing escapes the depfile or the cache key. */
#ifndef CLI_JOB_JOB_H
#define CLI_JOB_JOB_H

#include "base/bytes.h"
#include "base/context.h"
#include "base/memory.h"
#include "image/image.h"
#include "job/operation.h"

/* For calls into lib. surf_warn on it is the job's warning. */
surf_context *job_context(job *job);
/* Freed when the job ends. */
surf_arena *job_arena(job *job);
/* Calls destroy(object) when the job ends, last in first out, or at once if this fails. */
surf_status job_defer(job *job, void (*destroy)(void *object), void *object, surf_error *err);
surf_status job_keep_image(job *job, surf_image *image, surf_error *err);

/* ---- Keys. `field` is any member or list item of the bound params, in place and not a copy. -- */

/* Whether the recipe or a flag set it. */
#define JOB_GIVEN(job, field) job_given(job, &(field), sizeof(__typeof__(field)))
/* An error at the line and column where it was set, or else at the job. */
#define JOB_REFUSE(job, field, err, ...)                                                           \
    (surf_error_set(err, SURF_E_ARGUMENT, 0, 0, __VA_ARGS__),                                      \
     job_locate(job, &(field), sizeof(__typeof__(field)), err), (surf_status)SURF_E_ARGUMENT)
/* Yields `status`, and if that is a failure from lib, moves its error to that place. */
#define JOB_AT(job, field, status, err)                                                            \
    job_status_at(job, &(field), sizeof(__typeof__(field)), status, err)

bool job_given(const job *job, const void *field, size_t size);
void job_locate(const job *job, const void *field, size_t size, surf_error *err);
/* The same for one of the mode's own keys, by its name. */
void job_locate_key(const job *job, const char *key, surf_error *err);
surf_status job_status_at(const job *job, const void *field, size_t size, surf_status status,
                          surf_error *err);

/* ---- Inputs, from the job's own thread. Each is read once, and lasts until the job ends. ----- */

typedef enum job_file_kind {
    JOB_FILE_OTHER,
    JOB_FILE_FOLDER,
    JOB_FILE_PICTURE,
    JOB_FILE_PALETTE, /* .lmp, .gpl or .hex */
    JOB_FILE_MAP,
    JOB_FILE_WAD,
    JOB_FILE_PAK,
    JOB_FILE_MODEL
} job_file_kind;

job_file_kind job_input_kind(const job_input *input);
/* For warnings: the file's name without its folder, which is no part of the cache key. */
const char *job_input_name(const job_input *input);
/* A path may lead into a PAK, as in id1/pak0.pak/maps/e1m1.bsp. */
surf_bytes job_bytes(const job_input *input);
/* A NULL input gives a NULL result, so optional inputs need no test. */
surf_status job_image(job *job, const job_input *input, const surf_image **out, surf_error *err);
/* That refuses a picture of floats. This gives a file's own format, whatever it is. */
surf_status job_any_image(job *job, const job_input *input, const surf_image **out,
                          surf_error *err);
/* Linear light as SURF_RGBA32F: an HDR or EXR as it is, and any other without its sRGB curve. */
surf_status job_light_image(job *job, const job_input *input, const surf_image **out,
                            surf_error *err);
surf_status job_palette(job *job, const job_input *input, const surf_palette **out,
                        surf_error *err);
/* Yields `status`, and if that is a failure, names the input as the file at fault. */
surf_status job_blame(const job_input *input, surf_status status, surf_error *err);

/* A file that belongs with an input: `name` is relative to the input's folder (or to the input, if
 * that is a folder), and "*.lit" is the input's own name with that ending. Letter case is ignored
 * where no file matches exactly. *out is NULL if there is none, which is recorded too. */
surf_status job_side_input(job *job, const job_input *input, const char *name,
                           const job_input **out, surf_error *err);
/* The same, for lib's readers. */
surf_side_reader job_side_reader(const job_input *input);

/* ---- Outputs --------------------------------------------------------------------------------- */

bool job_wants(const job *job, const char *port);
/* Whether the user named it, as against its being made by default. */
bool job_names(const job *job, const char *port);
/* For `check`: withdraws an output that is made by default, where it does not apply. */
void job_drop(job *job, const char *port);
/* Whether it goes to the main input's own file of its kind, such as the .lit beside a map. */
bool job_is_in_place(const job *job, const char *port);
/* Whether the port is wanted and its path holds the placeholder, such as JOB_UDIM. */
bool job_path_has(const job *job, const char *port, unsigned placeholder);
/* Whether the port is wanted and its path's ending (.exr, .hdr, .dds, .ktx2) can keep values above
 * 1, so that light should go there as SURF_RGBA32F. */
bool job_holds_light(const job *job, const char *port);
/* How a wanted port's pictures will be encoded, for a mode to change before it emits; else NULL. */
surf_encode_params *job_encoding(job *job, const char *port);
/* For `check`: if `needed_by` is wanted and `port` is not, adds `port` under a name beside it. */
surf_status job_imply(job *job, const char *port, const char *needed_by, surf_error *err);
/* For `check`: warns if a file that this job does not write lies beside a wanted output, with the
 * same name but for this extension. */
void job_warn_stale_beside(job *job, const char *port, const char *extension);

/* A mode whose ports have placeholders declares each port's pictures before its heavy work, and
 * then returns if job_only_lists. This refuses a path that cannot tell them apart, completes
 * default names, and answers --list-outputs. A port that is not declared has one, at SURF_ONLY. */
surf_status job_expect(job *job, const char *port, const surf_place *places, size_t count,
                       surf_error *err);
bool job_only_lists(const job *job);
/* The path of one output relative to the folder of another, for a model to name its pictures. */
surf_status job_output_link(job *job, const char *from_port, const char *port, surf_place place,
                            const char **out, surf_error *err);

/* These borrow the result, and digest, encode and store it before they return. They do nothing for
 * a port that is not wanted. Any thread may call them, so several pictures encode at once. */
surf_status job_emit_image(job *job, const char *port, surf_place place, const surf_image *image,
                           surf_error *err);
surf_status job_emit_bytes(job *job, const char *port, surf_place place, surf_bytes bytes,
                           surf_error *err);
/* A file that belongs with a port's own, such as a glTF's buffer: its name is that file's, with
 * `ending` in place of the extension. `picture` is what it holds if it is a PNG, and else NULL. */
surf_status job_emit_beside(job *job, const char *port, const char *ending, surf_bytes bytes,
                            const surf_image *picture, surf_error *err);
/* Its name from the port's own folder. */
const char *job_beside_name(job *job, const char *port, const char *ending);
/* A file whose one line is `NAME#content`, with this digest. */
surf_status job_emit_content(job *job, const char *port, surf_bytes bytes, uint64_t digest,
                             surf_error *err);
/* Several at once, in parallel; from the job's own thread. */
surf_status job_emit_images(job *job, const surf_result *pictures, size_t count, surf_error *err);
/* The `#state` line. */
void job_emit_state(job *job, uint64_t digest);

/* ---- Facts, for --json and `info`. A dotted name nests, and one ending in [] adds to a list. - */

void job_fact_int(job *job, const char *name, int64_t value);
void job_fact_real(job *job, const char *name, double value);
void job_fact_text(job *job, const char *name, const char *value);

#endif
