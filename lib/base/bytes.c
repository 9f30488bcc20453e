#include "base/bytes.h"

#include "base/memory.h"

#include <stdio.h>
#include <stdlib.h>

const uint8_t *surf_take(surf_cursor *cursor, size_t size) {
    if (cursor->overrun || !surf_span_fits(cursor->at, size, 1, cursor->bytes.size)) {
        cursor->overrun = true;
        return NULL;
    }
    cursor->at += size;
    return cursor->bytes.data ? cursor->bytes.data + cursor->at - size : NULL;
}

static uint64_t take_number(surf_cursor *cursor, size_t size) {
    const uint8_t *at = surf_take(cursor, size);
    uint64_t value = 0;
    for (size_t i = 0; at && i < size; i++) value |= (uint64_t)at[i] << 8 * i;
    return value;
}

uint8_t surf_take_u8(surf_cursor *cursor) {
    return (uint8_t)take_number(cursor, 1);
}

uint16_t surf_take_u16(surf_cursor *cursor) {
    return (uint16_t)take_number(cursor, 2);
}

uint32_t surf_take_u32(surf_cursor *cursor) {
    return (uint32_t)take_number(cursor, 4);
}

uint64_t surf_take_u64(surf_cursor *cursor) {
    return take_number(cursor, 8);
}

uint8_t *surf_buffer_extend(surf_buffer *buffer, size_t size) {
    if (buffer->failed || size > SIZE_MAX / 2 ||
        !surf_reserve(&buffer->data, &buffer->capacity, buffer->size + size + 1, 1)) {
        buffer->failed = true;
        return NULL;
    }
    buffer->size += size;
    buffer->data[buffer->size] = 0;
    return buffer->data + buffer->size - size;
}

void surf_put(surf_buffer *buffer, const void *bytes, size_t size) {
    uint8_t *to = surf_buffer_extend(buffer, size);
    if (to && size) memcpy(to, bytes, size);
}

void surf_put_text(surf_buffer *buffer, const char *text) {
    surf_put(buffer, text, strlen(text));
}

void surf_put_format(surf_buffer *buffer, const char *format, ...) {
    va_list args, again;
    va_start(args, format);
    va_copy(again, args);
    int length = vsnprintf(NULL, 0, format, args);
    char *to = (char *)surf_buffer_extend(buffer, length < 0 ? SIZE_MAX : (size_t)length);
    if (to) vsnprintf(to, (size_t)length + 1, format, again);
    va_end(again);
    va_end(args);
}

static void put_number(surf_buffer *buffer, uint64_t value, size_t size) {
    uint8_t *to = surf_buffer_extend(buffer, size);
    for (size_t i = 0; to && i < size; i++) to[i] = (uint8_t)(value >> 8 * i);
}

void surf_put_u8(surf_buffer *buffer, uint8_t value) {
    put_number(buffer, value, 1);
}

void surf_put_u16(surf_buffer *buffer, uint16_t value) {
    put_number(buffer, value, 2);
}

void surf_put_u32(surf_buffer *buffer, uint32_t value) {
    put_number(buffer, value, 4);
}

void surf_put_u64(surf_buffer *buffer, uint64_t value) {
    put_number(buffer, value, 8);
}

void surf_put_float(surf_buffer *buffer, float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    surf_put_u32(buffer, bits);
}

void surf_buffer_free(surf_buffer *buffer) {
    free(buffer->data);
    *buffer = (surf_buffer){0};
}
