/* PNG's row filters. `step` is the bytes of one texel. Every row, `above` included, has at least
 * PNG_ROW_MARGIN bytes before and after it, and those before it are zeros. */
#ifndef CLI_CODEC_PICTURE_PNG_ROWS_H
#define CLI_CODEC_PICTURE_PNG_ROWS_H

#include "base/context.h"

#define PNG_ROW_MARGIN 32

enum { PNG_ROW_NONE, PNG_ROW_SUB, PNG_ROW_UP, PNG_ROW_AVERAGE, PNG_ROW_PAETH };

/* Writes the filter's byte and the filtered row, by the filter that leaves the least residue.
 * `scratch` holds `size` bytes. */
SURF_DECLARE_KERNEL(void, png_filter_row, const uint8_t *row, const uint8_t *above, size_t size,
                    size_t step, uint8_t *scratch, uint8_t *out);
/* Lays out a row of samples as the file has them: big-endian, and with 3 of every 4 if asked. */
SURF_DECLARE_KERNEL(void, png_pack_row, const void *samples, size_t count, bool deep,
                    bool drop_alpha, uint8_t *row);

/* The reverse of each. `in` starts after the filter's byte and has 8 readable bytes after it. */
void png_unfilter_row(int filter, const uint8_t *in, const uint8_t *above, size_t size, size_t step,
                      uint8_t *row);
void png_unpack_row(const uint8_t *row, size_t width, size_t channels, bool deep, void *samples);

#endif
