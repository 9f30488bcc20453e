/* DDS and KTX2 files of one flat picture and its mips. */
#ifndef SURF_FORMAT_GPU_FILE_H
#define SURF_FORMAT_GPU_FILE_H

#include "base/bytes.h"
#include "image/gpu/encode.h"

#define SURF_DDS_MAGIC "DDS "
#define SURF_KTX2_MAGIC "\xabKTX 20\xbb\r\n\x1a\n"

/* What each container calls a format: without the sRGB curve, and with it (or 0). */
typedef struct surf_gpu_names {
    uint8_t dxgi[2], vulkan[2];
    uint8_t model; /* in a KTX2 descriptor */
} surf_gpu_names;

/* By surf_gpu_format. */
extern const surf_gpu_names surf_gpu_names_of[SURF_GPU_RGBA8 + 1];

/* The levels point into the file. */
surf_status surf_dds_read(surf_bytes file, surf_gpu_picture *out, surf_error *err);
surf_status surf_ktx2_read(surf_bytes file, surf_gpu_picture *out, surf_error *err);
/* Either, by its content. */
surf_status surf_gpu_file_read(surf_bytes file, surf_gpu_picture *out, surf_error *err);

/* Where a file goes. With no `data`, it is only measured. */
typedef struct surf_file_writer {
    uint8_t *data;
    size_t size;
} surf_file_writer;

void surf_write_bytes(surf_file_writer *to, const void *bytes, size_t size);
/* As little-endian u32s. */
void surf_write_words(surf_file_writer *to, const uint32_t *words, size_t count);

void surf_dds_write(const surf_gpu_picture *picture, surf_file_writer *to);
void surf_ktx2_write(const surf_gpu_picture *picture, surf_file_writer *to);

/* For the readers: checks the size and the number of levels, and plans those. */
surf_status surf_gpu_file_plan(surf_gpu_picture *picture, uint32_t width, uint32_t height,
                               uint32_t levels, surf_error *err);

#endif
