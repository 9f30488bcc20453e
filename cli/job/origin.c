/* The origin that a job's models are measured from, and the keys that are positions among them. */
#include "job/running.h"

#include "base/text.h"
#include "job/model.h"

/* A tuple of two is x and z. */
static uint32_t axis_of(const surf_option *option, uint32_t part) {
    return option->width == 2 ? 2 * part : part;
}

double job_position_part(const job *job, const surf_option *option, const float *position,
                         uint32_t part) {
    const doc_node *node = bind_node_of(&job->bound, position, option->item_size, false);
    double value = position[part];
    if (node && node->kind == DOC_LIST && part < node->count &&
        node->items[part].kind == DOC_TEXT) {
        const char *text = node->items[part].text, *end = text + strlen(text);
        double exact;
        if (surf_parse_double(text, end, &exact) == end) value = exact;
    }
    return value;
}

typedef struct rebasing {
    job *job;
    char *owner;
} rebasing;

static bool rebase(void *user, const surf_option *option, size_t base) {
    const rebasing *r = user;
    size_t count;
    char *item = (char *)surf_option_items(option, r->owner + base, &count);
    for (size_t i = 0; i < count; i++, item += option->item_size) {
        if (option->fields) surf_options_each(option->fields, rebase, &(rebasing){r->job, item});
        if (!(option->flags & SURF_POSITION) ||
            (option->init_text && !job_given(r->job, item, option->item_size)))
            continue;
        float *position = (float *)(void *)item;
        for (uint32_t k = 0; k < option->width; k++)
            position[k] = (float)(job_position_part(r->job, option, position, k) -
                                  r->job->origin[axis_of(option, k)]);
    }
    return true;
}

const double *job_origin(const job *job) {
    return job->origin;
}

void job_set_origin(job *job, const double origin[3]) {
    if (job->has_origin) return;
    job->has_origin = true;
    memcpy(job->origin, origin, sizeof job->origin);
    if (job->bound.params && (origin[0] != 0 || origin[1] != 0 || origin[2] != 0))
        surf_options_each(job->task->mode->options, rebase, &(rebasing){job, job->bound.params});
}
