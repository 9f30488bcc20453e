/* Deflate (RFC 1951) in pieces that can be made apart and then joined, which libdeflate's streams
 * cannot be. It is quick rather than thorough. */
#ifndef CLI_CODEC_PICTURE_DEFLATE_H
#define CLI_CODEC_PICTURE_DEFLATE_H

#include "base/bytes.h"

/* Appends whole bytes, which end the stream if `last`. `data` has 8 readable bytes after it. */
void deflate_piece(surf_bytes data, bool last, surf_buffer *out);
/* The Adler-32 of two runs of bytes, one after the other. */
uint32_t deflate_join_adlers(uint32_t first, uint32_t second, size_t second_size);

#endif
