/* An entry is its key, a body, and the hash of both. The key covers the build, so the layout is
 * free to change. */
#include "job/outcome.h"

#include "image/linear.h"
#include "job/template.h"

#include <stdlib.h>
#include <xxhash.h>

#define HASH_SIZE ((size_t)16)

content_hash hash_of(surf_bytes bytes) {
    XXH128_hash_t hash = XXH3_128bits(bytes.data, bytes.size);
    return (content_hash){hash.low64, hash.high64};
}

static void put_hash(surf_buffer *out, content_hash hash) {
    surf_put_u64(out, hash.low);
    surf_put_u64(out, hash.high);
}

static content_hash take_hash(surf_cursor *in) {
    uint64_t low = surf_take_u64(in);
    return (content_hash){low, surf_take_u64(in)};
}

static void put_bytes(surf_buffer *out, const void *bytes, size_t size) {
    surf_put_u64(out, size);
    surf_put(out, bytes, size);
}

static surf_bytes take_bytes(surf_cursor *in) {
    size_t size = (size_t)surf_take_u64(in);
    const uint8_t *data = surf_take(in, size);
    return (surf_bytes){data, data ? size : 0};
}

static void put_text(surf_buffer *out, const char *text) {
    put_bytes(out, text, strlen(text) + 1);
}

static const char *take_text(surf_cursor *in) {
    surf_bytes text = take_bytes(in);
    if (text.size && !text.data[text.size - 1]) return (const char *)text.data;
    in->overrun = true;
    return "";
}

static void put_result(surf_buffer *out, const job_result *result) {
    surf_put_u32(out, result->port);
    for (int i = 0; i < NUMBER_PLACEHOLDERS; i++) surf_put_u32(out, place_value(result->place, i));
    put_text(out, result->place.name ? result->place.name : "");
    surf_put_u8(out, (uint8_t)(result->indexed | result->beside << 1 | result->content << 2));
    surf_put_u64(out, result->digest);
    surf_put_u64(out, result->index_digest);
    surf_put_float(out, result->psnr);
    put_bytes(out, result->file.data, result->file.size);
}

static job_result take_result(surf_cursor *in) {
    job_result result = {.port = surf_take_u32(in)};
    uint32_t v[NUMBER_PLACEHOLDERS];
    for (int i = 0; i < NUMBER_PLACEHOLDERS; i++) v[i] = surf_take_u32(in);
    result.place = (surf_place){v[0], v[1], v[2], v[3], v[4], v[5], v[6], .name = take_text(in)};
    uint8_t flags = surf_take_u8(in);
    result.indexed = flags & 1;
    result.beside = flags & 2;
    result.content = flags & 4;
    result.digest = surf_take_u64(in);
    result.index_digest = surf_take_u64(in);
    result.psnr = surf_float_of_bits(surf_take_u32(in));
    result.file = take_bytes(in);
    return result;
}

static void put_fact(surf_buffer *out, const surf_fact *fact) {
    uint64_t real;
    memcpy(&real, &fact->real, sizeof real);
    put_text(out, fact->name);
    put_text(out, fact->text);
    surf_put_u8(out, (uint8_t)fact->type);
    surf_put_u64(out, (uint64_t)fact->whole);
    surf_put_u64(out, real);
}

static surf_fact take_fact(surf_cursor *in) {
    surf_fact fact = {.name = take_text(in)};
    fact.text = take_text(in);
    fact.type = (surf_fact_type)(surf_take_u8(in) % (SURF_FACT_NONE + 1));
    fact.whole = (int64_t)surf_take_u64(in);
    uint64_t real = surf_take_u64(in);
    memcpy(&fact.real, &real, sizeof real);
    return fact;
}

static void put_side(surf_buffer *out, const side_record *side) {
    surf_put_u32(out, side->beside);
    put_text(out, side->name);
    put_hash(out, side->hash);
}

static side_record take_side(surf_cursor *in) {
    side_record side = {.beside = surf_take_u32(in)};
    side.name = take_text(in);
    side.hash = take_hash(in);
    return side;
}

void outcome_encode(const job_outcome *outcome, content_hash key, surf_buffer *out) {
    put_hash(out, key);
    surf_put_u64(out, outcome->names_digest);
    surf_put_u8(out, outcome->has_state);
    surf_put_u64(out, outcome->state);
    surf_put_u64(out, outcome->sides.count);
    for (size_t i = 0; i < outcome->sides.count; i++) put_side(out, &outcome->sides.items[i]);
    surf_put_u64(out, outcome->warnings.count);
    for (size_t i = 0; i < outcome->warnings.count; i++) put_text(out, outcome->warnings.items[i]);
    surf_put_u64(out, outcome->facts.count);
    for (size_t i = 0; i < outcome->facts.count; i++) put_fact(out, &outcome->facts.items[i]);
    surf_put_u64(out, outcome->results.count);
    for (size_t i = 0; i < outcome->results.count; i++) put_result(out, &outcome->results.items[i]);
    put_hash(out, hash_of(surf_buffer_bytes(out)));
}

/* Running out of memory ends the reading just as running out of bytes does. */
#define TAKE_ALL(in, array, take)                                                                  \
    for (uint64_t left = surf_take_u64(&(in)); left && !(in).overrun; left--)                      \
        if (!SURF_PUSH(array, take(&(in)))) (in).overrun = true

bool outcome_decode_body(surf_bytes body, job_outcome *out) {
    surf_cursor in = {.bytes = body};
    *out = (job_outcome){.names_digest = surf_take_u64(&in)};
    out->has_state = surf_take_u8(&in);
    out->state = surf_take_u64(&in);
    TAKE_ALL(in, out->sides, take_side);
    TAKE_ALL(in, out->warnings, take_text);
    TAKE_ALL(in, out->facts, take_fact);
    TAKE_ALL(in, out->results, take_result);
    return !in.overrun && in.at == body.size;
}

bool outcome_decode(surf_bytes entry, content_hash key, job_outcome *out) {
    *out = (job_outcome){0};
    if (entry.size < 2 * HASH_SIZE) return false;
    surf_bytes summed = {entry.data, entry.size - HASH_SIZE};
    surf_cursor head = {.bytes = entry}, tail = {.bytes = entry, .at = summed.size};
    return hashes_equal(take_hash(&head), key) && hashes_equal(take_hash(&tail), hash_of(summed)) &&
           outcome_decode_body((surf_bytes){entry.data + HASH_SIZE, summed.size - HASH_SIZE}, out);
}

void outcome_free(job_outcome *outcome) {
    free(outcome->sides.items);
    free(outcome->results.items);
    free(outcome->warnings.items);
    free(outcome->facts.items);
    *outcome = (job_outcome){0};
}
