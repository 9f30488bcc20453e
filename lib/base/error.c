#include "base/error.h"

#include <stdio.h>
#include <string.h>

void surf_error_setv(surf_error *err, surf_status status, uint32_t line, uint32_t column,
                     const char *format, va_list args) {
    if (!err) return;
    /* The arguments may point into the message that this replaces. */
    char message[sizeof err->message];
    vsnprintf(message, sizeof message, format, args);
    memcpy(err->message, message, strlen(message) + 1);
    err->status = status;
    err->line = line;
    err->column = column;
    err->file[0] = '\0';
}

void surf_error_set(surf_error *err, surf_status status, uint32_t line, uint32_t column,
                    const char *format, ...) {
    va_list args;
    va_start(args, format);
    surf_error_setv(err, status, line, column, format, args);
    va_end(args);
}

void surf_error_prefix(surf_error *err, const char *format, ...) {
    if (!err) return;
    char text[sizeof err->message / 2], rest[sizeof err->message];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    memcpy(rest, err->message, sizeof rest);
    int room = (int)(sizeof rest - strlen(text) - sizeof ": ");
    if (snprintf(err->message, sizeof rest, "%s: %.*s", text, room, rest) < 0)
        err->message[0] = '\0';
}

void surf_error_in_file(surf_error *err, const char *path) {
    if (err && !err->file[0]) snprintf(err->file, sizeof err->file, "%s", path);
}
