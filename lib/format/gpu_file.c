#include "format/gpu_file.h"

#include <stdlib.h>

const surf_gpu_names surf_gpu_names_of[SURF_GPU_RGBA8 + 1] = {
    [SURF_GPU_BC1] = {{71, 72}, {131, 132}, 128}, [SURF_GPU_BC3] = {{77, 78}, {137, 138}, 130},
    [SURF_GPU_BC4] = {{80}, {139}, 131},          [SURF_GPU_BC5] = {{83}, {141}, 132},
    [SURF_GPU_BC6H] = {{95}, {143}, 133},         [SURF_GPU_BC7] = {{98, 99}, {145, 146}, 134},
    [SURF_GPU_RGBA8] = {{28, 29}, {37, 43}, 1},
};

void surf_write_bytes(surf_file_writer *to, const void *bytes, size_t size) {
    if (to->data) memcpy(to->data + to->size, bytes, size);
    to->size += size;
}

void surf_write_words(surf_file_writer *to, const uint32_t *words, size_t count) {
    for (size_t i = 0; i < 4 * count; i++)
        surf_write_bytes(to, &(uint8_t){(uint8_t)(words[i / 4] >> 8 * (i % 4))}, 1);
}

surf_status surf_gpu_file_plan(surf_gpu_picture *picture, uint32_t width, uint32_t height,
                               uint32_t levels, surf_error *err) {
    SURF_TRY(surf_image_check_size(width, height, err));
    if (levels > surf_gpu_full_levels(width, height))
        return surf_fail(err, SURF_E_FORMAT,
                         "the header gives %u levels to %u x %u texels; save the picture again",
                         levels, width, height);
    picture->level_count = levels ? levels : 1;
    surf_gpu_plan_levels(picture, width, height);
    return SURF_OK;
}

surf_status surf_gpu_file_read(surf_bytes file, surf_gpu_picture *out, surf_error *err) {
    if (surf_bytes_begin(file, SURF_DDS_MAGIC, 4)) return surf_dds_read(file, out, err);
    if (surf_bytes_begin(file, SURF_KTX2_MAGIC, 12)) return surf_ktx2_read(file, out, err);
    return surf_fail(err, SURF_E_FORMAT, "this is not a DDS or KTX2 file");
}

surf_status surf_gpu_picture_read(const void *file, size_t size, surf_gpu_picture **out,
                                  surf_error *err) {
    *out = NULL;
    surf_gpu_picture picture;
    SURF_TRY(surf_gpu_file_read((surf_bytes){file, size}, &picture, err));
    *out = malloc(sizeof picture);
    if (!*out) return surf_out_of_memory(err);
    **out = picture;
    return SURF_OK;
}

size_t surf_gpu_picture_write(const surf_gpu_picture *picture, surf_gpu_container container,
                              void *file, size_t room) {
    void (*write)(const surf_gpu_picture *, surf_file_writer *) =
        container == SURF_GPU_KTX2 ? surf_ktx2_write : surf_dds_write;
    surf_file_writer measured = {0};
    write(picture, &measured);
    if (file && room >= measured.size) write(picture, &(surf_file_writer){file, 0});
    return measured.size;
}
