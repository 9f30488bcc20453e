/* All that running a job gives, and its form as a cache entry. */
#ifndef CLI_JOB_OUTCOME_H
#define CLI_JOB_OUTCOME_H

#include "job/batch.h"
#include "job/job.h"

/* XXH3-128 */
typedef struct content_hash {
    uint64_t low, high;
} content_hash;

content_hash hash_of(surf_bytes bytes);

static inline bool hashes_equal(content_hash a, content_hash b) {
    return a.low == b.low && a.high == b.high;
}

typedef struct job_result {
    uint32_t port; /* its place in the mode's table */
    surf_place place;
    bool indexed;
    bool beside;  /* the place's name is the ending of a file beside the port's own */
    bool content; /* the digest is that of its `#content` line */
    uint64_t digest, index_digest;
    float psnr;
    surf_bytes file;  /* kept only for the cache */
    const char *name; /* no part of an entry */
} job_result;

/* A side file that was asked for. */
typedef struct side_record {
    uint32_t beside; /* the input's place among the job's, earlier side files included */
    const char *name;
    content_hash hash; /* zero if it was absent */
} side_record;

typedef struct job_outcome {
    SURF_ARRAY(side_record) sides;
    SURF_ARRAY(job_result) results;
    SURF_ARRAY(const char *) warnings;
    SURF_ARRAY(surf_fact) facts;
    bool has_state;
    uint64_t state;
    uint64_t names_digest; /* of the inputs' names if a warning or fact may quote one, else 0 */
} job_outcome;

void outcome_encode(const job_outcome *outcome, content_hash key, surf_buffer *out);
/* False for an entry that is damaged or has another key. The result points into `entry`, and is to
 * be freed either way. */
bool outcome_decode(surf_bytes entry, content_hash key, job_outcome *out);
/* The same for what lies between an entry's key and its checksum. */
bool outcome_decode_body(surf_bytes body, job_outcome *out);
void outcome_free(job_outcome *outcome);

#endif
