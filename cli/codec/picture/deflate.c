/* Matches are found greedily, with one probe of a hash table. As in LZ4, the search strides out
 * while it finds none, which is most of the time in a photograph. Each block has its own codes. */
#include "codec/picture/deflate.h"

#include "base/maths.h"
#include "image/gpu/bits.h"

#include <stdlib.h>

enum {
    WINDOW = 32768,
    LONGEST_MATCH = 258,
    SHORTEST_MATCH = 6,
    HASH_BITS = 14,
    BLOCK_BYTES = 1 << 16,
    END_OF_BLOCK = 256,
    LITERALS = 286,
    DISTANCES = 30,
    LENGTH_CODES = 19,
    LONGEST_CODE = 14, /* so that four fit a word beside 7 bits */
    LONGEST_LENGTH_CODE = 7,
    ADLER_BASE = 65521,
    HEADER_ROOM = 1024
};

/* Some literals, and then a match unless `length` is 0. */
typedef struct sequence {
    uint32_t literals;
    uint16_t length, distance;
} sequence;

typedef struct code {
    uint32_t counts[LITERALS];
    uint16_t words[LITERALS];
    uint8_t lengths[LITERALS];
} code;

typedef struct deflater {
    uint32_t seen[1 << HASH_BITS]; /* where each hash last stood */
    sequence sequences[BLOCK_BYTES / SHORTEST_MATCH + 2];
    size_t count;
    code literals, distances;
} deflater;

typedef struct bit_writer {
    uint8_t *to;
    uint64_t held;
    uint32_t count;
} bit_writer;

static inline void add_bits(bit_writer *w, uint64_t bits, uint32_t count) {
    w->held |= bits << w->count;
    w->count += count;
}

static inline void flush_bits(bit_writer *w) {
    surf_store_le64(w->to, w->held);
    w->to += w->count / 8;
    w->held >>= w->count & ~7U;
    w->count %= 8;
}

static inline void add_symbol(bit_writer *w, const code *c, size_t symbol) {
    add_bits(w, c->words[symbol], c->lengths[symbol]);
}

/* A length or distance is a symbol and some plain bits. There are 2^`fine` symbols to an octave. */
typedef struct split {
    uint32_t symbol, bits, count;
} split;

static inline split split_of(uint32_t value, uint32_t fine) {
    uint32_t count = 31 - (uint32_t)__builtin_clz(value | 1U << fine) - fine;
    return (split){(count << fine) + (value >> count), value & ((1U << count) - 1), count};
}

static inline split length_of(sequence s) {
    split length = s.length == LONGEST_MATCH ? (split){28, 0, 0} : split_of(s.length - 3U, 2);
    length.symbol += END_OF_BLOCK + 1;
    return length;
}

static size_t match_length(const uint8_t *a, const uint8_t *b, size_t most) {
    for (size_t length = 0; length < most; length += 8) {
        uint64_t differing = surf_le64(a + length) ^ surf_le64(b + length);
        if (differing) return SURF_MIN(length + (size_t)__builtin_ctzll(differing) / 8, most);
    }
    return most;
}

static void find_sequences(deflater *d, const uint8_t *data, size_t start, size_t end) {
    size_t anchor = start;
    d->count = 0;
    for (size_t at = start; at + SHORTEST_MATCH <= end;) {
        uint64_t key = surf_le64(data + at) << (64 - 8 * SHORTEST_MATCH);
        uint32_t *slot = &d->seen[key * 0x9e3779b97f4a7c15 >> (64 - HASH_BITS)];
        size_t from = *slot, distance = at - from;
        *slot = (uint32_t)at;
        if (surf_le64(data + from) << (64 - 8 * SHORTEST_MATCH) != key || distance - 1 >= WINDOW) {
            at += 1 + SURF_MIN((at - anchor) / 32, (size_t)12);
            continue;
        }
        for (size_t back = 0; back < 32 && at > anchor && from && data[at - 1] == data[from - 1];
             back++)
            at--, from--;
        size_t length =
            match_length(data + at, data + from, SURF_MIN(end - at, (size_t)LONGEST_MATCH));
        d->sequences[d->count++] =
            (sequence){(uint32_t)(at - anchor), (uint16_t)length, (uint16_t)distance};
        anchor = at += length;
    }
    d->sequences[d->count++] = (sequence){.literals = (uint32_t)(end - anchor)};
}

static void count_symbols(deflater *d, const uint8_t *data) {
    uint32_t odd[256] = {0}, *counts = d->literals.counts; /* two tables wait on each other less */
    d->literals = d->distances = (code){0};
    for (const sequence *s = d->sequences; s < d->sequences + d->count; s++) {
        const uint8_t *end = data + s->literals;
        for (; end - data > 1; data += 2) counts[data[0]]++, odd[data[1]]++;
        if (data < end) counts[*data]++;
        data = end + s->length;
        if (!s->length) continue;
        counts[length_of(*s).symbol]++;
        d->distances.counts[split_of(s->distance - 1U, 1).symbol]++;
    }
    for (size_t i = 0; i < 256; i++) counts[i] += odd[i];
    counts[END_OF_BLOCK]++;
}

static int by_value(const void *a, const void *b) {
    return (*(const uint32_t *)a > *(const uint32_t *)b) -
           (*(const uint32_t *)a < *(const uint32_t *)b);
}

/* Huffman's tree, by two queues over the sorted leaves. Returns the greatest depth. */
static uint32_t find_depths(const uint32_t *leaves, size_t count, uint32_t least, code *c) {
    uint32_t weights[2 * LITERALS] = {0}, parents[2 * LITERALS] = {0}, depths[2 * LITERALS] = {0};
    for (size_t i = 0; i < count; i++) weights[i] = SURF_MAX(leaves[i] >> 9, least);
    for (size_t leaf = 0, node = count, made = count; made < 2 * count - 1; made++) {
        for (int child = 0; child < 2; child++) {
            bool is_leaf = leaf < count && (node == made || weights[leaf] <= weights[node]);
            size_t taken = is_leaf ? leaf++ : node++;
            weights[made] += weights[taken];
            parents[taken] = (uint32_t)made;
        }
    }
    for (size_t i = 2 * count - 2; i--;) depths[i] = depths[parents[i]] + 1;
    for (size_t i = 0; i < count; i++) c->lengths[leaves[i] % 512] = (uint8_t)depths[i];
    return depths[0];
}

/* Rare symbols are taken for commoner ones until no code is too long. */
static void make_code(code *c, size_t symbols, uint32_t longest) {
    uint32_t leaves[LITERALS], next = 0;
    size_t count = 0;
    for (uint32_t i = 0; i < symbols; i++) /* a code needs two symbols */
        if (c->counts[i] || i < 2) leaves[count++] = c->counts[i] << 9 | i;
    qsort(leaves, count, sizeof *leaves, by_value);
    for (uint32_t least = 1; find_depths(leaves, count, least, c) > longest;) least *= 2;
    for (uint32_t length = 1; length <= longest; length++, next *= 2) {
        for (size_t i = 0; i < symbols; i++) {
            if (c->lengths[i] != length) continue;
            for (uint32_t bit = 0; bit < length; bit++)
                c->words[i] |= (uint16_t)((next >> bit & 1) << (length - 1 - bit));
            next++;
        }
    }
}

/* The two codes' lengths, in a code of their own. Of its runs, only those of zeros are used. */
static void put_header(bit_writer *w, const deflater *d, bool last) {
    static const uint8_t order[LENGTH_CODES] = {16, 17, 18, 0, 8,  7, 9,  6, 10, 5,
                                                11, 4,  12, 3, 13, 2, 14, 1, 15};
    enum { ALL = LITERALS + DISTANCES, ZEROS = 18, FEWEST_ZEROS = 11, MOST_ZEROS = 138 };
    uint8_t lengths[ALL];
    split items[ALL];
    size_t count = 0;
    code c = {0};
    memcpy(lengths, d->literals.lengths, LITERALS);
    memcpy(lengths + LITERALS, d->distances.lengths, DISTANCES);
    for (uint32_t i = 0, run; i < ALL; i += run < FEWEST_ZEROS ? 1 : run) {
        for (run = 0; i + run < ALL && run < MOST_ZEROS && !lengths[i + run];) run++;
        items[count] =
            run < FEWEST_ZEROS ? (split){lengths[i], 0, 0} : (split){ZEROS, run - FEWEST_ZEROS, 7};
        c.counts[items[count++].symbol]++;
    }
    make_code(&c, LENGTH_CODES, LONGEST_LENGTH_CODE);
    add_bits(
        w, last | 2U << 1 | (LITERALS - 257) << 3 | (DISTANCES - 1) << 8 | (LENGTH_CODES - 4) << 13,
        17);
    for (size_t i = 0; i < LENGTH_CODES; i++, flush_bits(w)) add_bits(w, c.lengths[order[i]], 3);
    for (size_t i = 0; i < count; i++, flush_bits(w)) {
        add_symbol(w, &c, items[i].symbol);
        add_bits(w, items[i].bits, items[i].count);
    }
}

static bit_writer put_sequences(bit_writer w, const deflater *d, const uint8_t *data) {
    const code *literals = &d->literals;
    for (const sequence *s = d->sequences; s < d->sequences + d->count; s++) {
        const uint8_t *end = data + s->literals;
        for (; end - data >= 4; data += 4, flush_bits(&w)) {
            add_symbol(&w, literals, data[0]);
            add_symbol(&w, literals, data[1]);
            add_symbol(&w, literals, data[2]);
            add_symbol(&w, literals, data[3]);
        }
        while (data < end) add_symbol(&w, literals, *data++);
        flush_bits(&w);
        if (!s->length) break;
        split length = length_of(*s), distance = split_of(s->distance - 1U, 1);
        add_symbol(&w, literals, length.symbol);
        add_bits(&w, length.bits, length.count);
        add_symbol(&w, &d->distances, distance.symbol);
        add_bits(&w, distance.bits, distance.count);
        flush_bits(&w);
        data += s->length;
    }
    add_symbol(&w, literals, END_OF_BLOCK);
    flush_bits(&w);
    return w;
}

void deflate_piece(surf_bytes data, bool last, surf_buffer *out) {
    deflater *d = calloc(1, sizeof *d);
    size_t blocks = surf_ceil_div(data.size, BLOCK_BYTES), before = out->size;
    uint8_t *start = d ? surf_buffer_extend(out, 2 * data.size + blocks * HEADER_ROOM) : NULL;
    bit_writer w = {.to = start};
    for (size_t at = 0; start && at < data.size; at += BLOCK_BYTES) {
        size_t end = SURF_MIN(at + BLOCK_BYTES, data.size);
        find_sequences(d, data.data, at, end);
        count_symbols(d, data.data + at);
        make_code(&d->literals, LITERALS, LONGEST_CODE);
        make_code(&d->distances, DISTANCES, LONGEST_CODE);
        put_header(&w, d, last && end == data.size);
        w = put_sequences(w, d, data.data + at);
    }
    free(d);
    out->failed |= !start;
    if (!start) return;
    /* An empty stored block brings the next piece to a whole byte. */
    add_bits(&w, 0, last ? 0 : 3);
    add_bits(&w, 0, -w.count % 8);
    if (!last) add_bits(&w, 0xffff0000, 32);
    flush_bits(&w);
    out->size = before + (size_t)(w.to - start);
}

/* Its low half is 1 plus the bytes' sum, and its high half the sum of those sums. */
uint32_t deflate_join_adlers(uint32_t first, uint32_t second, size_t second_size) {
    uint64_t carried = ((first & 0xffff) + ADLER_BASE - 1) % ADLER_BASE;
    uint64_t high = (first >> 16) + (second >> 16) + carried * (second_size % ADLER_BASE);
    return (uint32_t)((carried + (second & 0xffff)) % ADLER_BASE | high % ADLER_BASE << 16);
}
