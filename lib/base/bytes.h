/* Reading and writing little-endian bytes. */
#ifndef SURF_BASE_BYTES_H
#define SURF_BASE_BYTES_H

#include "base/error.h"

#include <string.h>

typedef struct surf_bytes {
    const uint8_t *data;
    size_t size;
} surf_bytes;

/* How a reader asks for the files that its own file names. `out->data` is NULL for a file that is
 * not there, which is no failure. The bytes outlive whatever is read from them. */
typedef struct surf_side_reader {
    surf_status (*read)(void *user, const char *name, surf_bytes *out, surf_error *err);
    void *user;
} surf_side_reader;

static inline bool surf_bytes_begin(surf_bytes bytes, const char *magic, size_t size) {
    return bytes.size >= size && memcmp(bytes.data, magic, size) == 0;
}

static inline uint16_t surf_le16(const uint8_t *at) {
    return (uint16_t)(at[0] | at[1] << 8);
}

static inline uint32_t surf_le32(const uint8_t *at) {
    return surf_le16(at) | (uint32_t)surf_le16(at + 2) << 16;
}

static inline float surf_le_float(const uint8_t *at) {
    uint32_t bits = surf_le32(at);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Reads forward. Past the end it yields zeros and sets `overrun`, so a record needs one check. */
typedef struct surf_cursor {
    surf_bytes bytes;
    size_t at;
    bool overrun;
} surf_cursor;

/* The next `size` bytes, or NULL. */
const uint8_t *surf_take(surf_cursor *cursor, size_t size);
uint8_t surf_take_u8(surf_cursor *cursor);
uint16_t surf_take_u16(surf_cursor *cursor);
uint32_t surf_take_u32(surf_cursor *cursor);
uint64_t surf_take_u64(surf_cursor *cursor);

/* Bytes being written. Starts as {0} and ends with surf_buffer_free; check `failed` once. The data
 * is always followed by a NUL. */
typedef struct surf_buffer {
    uint8_t *data;
    size_t size, capacity;
    bool failed;
} surf_buffer;

/* Adds `size` unset bytes and returns them, or NULL. */
uint8_t *surf_buffer_extend(surf_buffer *buffer, size_t size);
void surf_put(surf_buffer *buffer, const void *bytes, size_t size);
void surf_put_text(surf_buffer *buffer, const char *text);
void surf_put_format(surf_buffer *buffer, const char *format, ...) SURF_PRINTF(2, 3);
void surf_put_u8(surf_buffer *buffer, uint8_t value);
void surf_put_u16(surf_buffer *buffer, uint16_t value);
void surf_put_u32(surf_buffer *buffer, uint32_t value);
void surf_put_u64(surf_buffer *buffer, uint64_t value);
void surf_put_float(surf_buffer *buffer, float value);
void surf_buffer_free(surf_buffer *buffer);

static inline surf_bytes surf_buffer_bytes(const surf_buffer *buffer) {
    return (surf_bytes){buffer->data, buffer->size};
}

#endif
