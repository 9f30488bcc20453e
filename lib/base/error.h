/* The code that finds a fault says what it is, and each caller adds where. */
#ifndef SURF_BASE_ERROR_H
#define SURF_BASE_ERROR_H

#include "surftool.h"

#include <stdarg.h>

#if defined(__MINGW32__) && !defined(__clang__)
#define SURF_PRINTF(at, first) __attribute__((format(gnu_printf, at, first)))
#else
#define SURF_PRINTF(at, first) __attribute__((format(printf, at, first)))
#endif

/* Returns from the enclosing function when the call fails. */
#define SURF_TRY(call)                                                                             \
    do {                                                                                           \
        surf_status tried_ = (call);                                                               \
        if (tried_ != SURF_OK) return tried_;                                                      \
    } while (0)

void surf_error_setv(surf_error *err, surf_status status, uint32_t line, uint32_t column,
                     const char *format, va_list args) SURF_PRINTF(5, 0);
void surf_error_set(surf_error *err, surf_status status, uint32_t line, uint32_t column,
                    const char *format, ...) SURF_PRINTF(5, 6);

/* These fill *err and yield the status. They are macros so that the compiler sees that the result
 * is not SURF_OK. */
#define surf_fail(err, status, ...)                                                                \
    (surf_error_set(err, status, 0, 0, __VA_ARGS__), (surf_status)(status))
#define surf_fail_at(err, status, line, column, ...)                                               \
    (surf_error_set(err, status, line, column, __VA_ARGS__), (surf_status)(status))
#define surf_out_of_memory(err)                                                                    \
    surf_fail(err, SURF_E_MEMORY, "out of memory; use a smaller size or fewer threads")

/* Puts "text: " before the message. */
void surf_error_prefix(surf_error *err, const char *format, ...) SURF_PRINTF(2, 3);
/* Names the file at fault, unless one is named already. */
void surf_error_in_file(surf_error *err, const char *path);

#endif
