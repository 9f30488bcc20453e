/* FNV-1a for digests, and the position hash that stands in for a random stream. */
#ifndef SURF_BASE_HASH_H
#define SURF_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

#define SURF_FNV_START UINT64_C(0xcbf29ce484222325)
#define SURF_FNV_PRIME UINT64_C(0x100000001b3)

static inline uint64_t surf_fnv_byte(uint64_t digest, uint8_t byte) {
    return (digest ^ byte) * SURF_FNV_PRIME;
}

static inline uint64_t surf_fnv(uint64_t digest, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) digest = surf_fnv_byte(digest, ((const uint8_t *)bytes)[i]);
    return digest;
}

/* A bijection in which every input bit reaches every output bit. */
static inline uint32_t surf_mix(uint32_t h) {
    h = (h ^ h >> 16) * 0x7feb352dU;
    h = (h ^ h >> 15) * 0x846ca68bU;
    return h ^ h >> 16;
}

/* A seed of its own for each named pass, so that a new pass moves no other. */
static inline uint32_t surf_seed(uint32_t seed, const char *pass) {
    for (seed = surf_mix(seed + 0x9e3779b9U); *pass; pass++) seed = surf_mix(seed ^ (uint8_t)*pass);
    return seed;
}

#define SURF_HASH_COLUMN 0x9e3779b1U
#define SURF_HASH_ROW 0x85ebca77U

/* The part of surf_hash2 that a row shares. */
static inline uint32_t surf_hash_row(uint32_t seed, uint32_t y) {
    return surf_mix(seed + y * SURF_HASH_ROW);
}

static inline uint32_t surf_hash2(uint32_t seed, uint32_t x, uint32_t y) {
    return surf_mix(surf_hash_row(seed, y) + x * SURF_HASH_COLUMN);
}

static inline uint32_t surf_hash3(uint32_t seed, uint32_t x, uint32_t y, uint32_t z) {
    return surf_hash2(surf_mix(seed + z * 0xc2b2ae3dU), x, y);
}

/* A hash as a number in [0, 1). */
static inline float surf_hash_unit(uint32_t hash) {
    return (float)(hash >> 8) * 0x1p-24F;
}

/* A hash as a whole number in [0, bound). */
static inline uint32_t surf_hash_below(uint32_t hash, uint32_t bound) {
    return (uint32_t)((uint64_t)hash * bound >> 32);
}

#endif
