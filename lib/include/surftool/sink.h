/* Where a call that makes many results sends them, one by one, so that it need not hold them all.
 */
#ifndef SURFTOOL_SINK_H
#define SURFTOOL_SINK_H

#include "asset.h"

SURF_BEGIN_DECLARATIONS

/* Which of an output's pictures one is. These fill the placeholders of a recipe's paths. */
typedef struct surf_place {
    uint32_t variant, face, page, mip, tick, frame, udim;
    uint32_t reserved;
    const char *name; /* of a texture set or of a texture; may be NULL */
} surf_place;

typedef enum surf_fact_type {
    SURF_FACT_INT = 0,
    SURF_FACT_REAL = 1,
    SURF_FACT_TEXT = 2,
    SURF_FACT_NONE = 3 /* starts a list, which may stay empty */
} surf_fact_type;

/* What `--json` reports under `facts`. A dotted name nests, and one ending in [] adds to a list.
 * All that follows a {} is one key of a mapping, dots included. */
typedef struct surf_fact {
    const char *name, *text;
    uint32_t type; /* a surf_fact_type */
    int64_t whole;
    double real;
} surf_fact;

/* Outputs have the names that the operation's manual page gives them. Every callback is optional,
 * and borrows its arguments. */
typedef struct surf_sink {
    uint32_t struct_size;
    uint32_t only_lists;       /* not 0: the call returns once it has called `expect` */
    const char *const *wanted; /* the outputs to make; ends with NULL */
    const char *input_name;    /* what warnings call the model or map */
    /* Before the heavy work, for each wanted output that may have several pictures. */
    surf_status (*expect)(void *user, const char *output, const surf_place *places, size_t count,
                          surf_error *err);
    /* Any thread may call it, and several at once. */
    surf_status (*picture)(void *user, const char *output, const surf_place *place,
                           const surf_image *image, surf_error *err);
    /* The name by which an exported model is to refer to a picture. It must outlast the call. */
    surf_status (*link)(void *user, const char *output, const surf_place *place, const char **name,
                        surf_error *err);
    surf_status (*model)(void *user, const surf_model *model, surf_error *err);
    void (*fact)(void *user, const surf_fact *fact);
    void *user;
} surf_sink;

SURF_API void surf_sink_init(surf_sink *sink, size_t size);

/* Gives the sink the facts that `surftool info` has of a model: its size, names and UV faults. */
SURF_API surf_status surf_model_report(surf_context *ctx, const surf_model *model,
                                       const surf_sink *sink, surf_error *err);

SURF_END_DECLARATIONS

#endif
