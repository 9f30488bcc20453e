/* A PNG's framing and small chunks, checked before anything large is allocated. */
#ifndef CLI_CODEC_PICTURE_PNG_CHUNKS_H
#define CLI_CODEC_PICTURE_PNG_CHUNKS_H

#include "codec/picture/png.h"

typedef struct png_outline {
    uint32_t width, height, bits, channels;
    bool indexed, interlaced, has_grab;
    int32_t grab[2];
    surf_bytes colors, transparency; /* PLTE and tRNS */
    surf_bytes data_chunks;          /* from the first IDAT to the end of the last */
    size_t data_size;                /* of their bodies */
} png_outline;

surf_status png_read_outline(surf_bytes file, png_outline *out, surf_error *err);
/* Copies the bodies of the IDAT chunks. */
void png_join_data(const png_outline *outline, uint8_t *to);

#endif
