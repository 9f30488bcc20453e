/* What an operation declares. The runner does the rest, once for all of them. */
#ifndef CLI_JOB_OPERATION_H
#define CLI_JOB_OPERATION_H

#include "base/options.h"
#include "codec/picture/picture.h"

typedef struct job job;

/* The placeholders of an output's path: <variant>, <face> and so on. */
enum {
    JOB_VARIANT = 1,
    JOB_FACE = 2,
    JOB_PAGE = 4,
    JOB_MIP = 8,
    JOB_TICK = 16,
    JOB_FRAME = 32,
    JOB_UDIM = 64,
    JOB_SET = 128, /* these two are a place's `name` */
    JOB_NAME = 256
};

/* A named output. Tables of them end with {0}, and the first is the main one. */
typedef struct job_port {
    const char *name;
    const char *help;
    const char *extension; /* such as ".glb", which takes ".gltf" too; NULL is ".png" */
    unsigned placeholders; /* those that its path may hold */
    bool by_default;       /* made when no output is named; the main one always is */
    const char *suffix;    /* its default name is STEM_SUFFIX; NULL is `name` */
    picture_role role;     /* of a picture; colour by default */
    /* With --in-place it may replace the main input, or the file beside that with its extension. */
    bool in_place;
} job_port;

/* One way of running an operation, with keys and outputs of its own. A key that belongs only to
 * another mode is refused. Keys that modes share are spliced in from one table. */
typedef struct job_mode {
    const char *title; /* "drawing": a noun phrase, for headings and messages */
    /* The first mode whose key is given (with this value, if there is one) is chosen, and failing
     * that the last. */
    const char *when_key, *when_value;
    const char *const *when_endings; /* optional: the value is a path that ends in one of these */
    const char *when_member; /* optional, with endings: or it is a mapping that has this key */
    bool when_mapping;       /* the value is a mapping */
    const char *unless_key;  /* optional: a mode is passed over if this is given too */
    const surf_option *options;
    size_t params_size;
    const job_port *outputs;
    const char *main_input; /* the key whose file gives <stem>, and may be a pattern */
    /* Optional: keys that --help shows under the mode's title, after the operation's. */
    const char *const *usual_keys;
    /* Optional: rules between keys, before any job runs. It reads no input, and may fill in
     * defaults that follow from other keys. */
    surf_status (*check)(job *job, void *params, surf_error *err);
    /* Optional: a rough peak in bytes, beyond the decoded inputs, for the memory budget. Without
     * it, the job is taken to need JOB_BYTES_PER_TEXEL for each texel of its largest input. */
    uint64_t (*memory)(const void *params);
    surf_status (*run)(job *job, const void *params, surf_error *err);
} job_mode;

#define JOB_BYTES_PER_TEXEL 40

/* The keys that every mode takes beside its own and `output`. */
typedef struct job_shared_keys {
    surf_encode_params encode;
} job_shared_keys;
extern const surf_option job_shared_options[];

typedef struct job_operation {
    const char *name;
    const char *summary;          /* one line, for --help */
    const char *const *examples;  /* command lines, for --help; ends with NULL */
    const job_mode *const *modes; /* ends with NULL */
    /* The dozen or so keys that most jobs use, such as "input.normal": --help shows these, in this
     * order, and --help-all the rest. Ends with NULL. */
    const char *const *usual_keys;
} job_operation;

#endif
