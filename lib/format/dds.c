/* DDS files. They are written with the DX10 header, since the older one cannot say sRGB. */
#include "format/gpu_file.h"

#include "base/memory.h"

/* The header, in words from the file's start. */
enum {
    SIZE = 1,
    FLAGS,
    HEIGHT,
    WIDTH,
    PITCH,
    DEPTH,
    LEVELS,
    PIXEL_SIZE = 19,
    PIXEL_FLAGS,
    FOURCC,
    BITS,
    MASKS,
    CAPS = 27,
    MORE_CAPS,
    OLD_WORDS = 32,
    DXGI = OLD_WORDS,
    DIMENSION,
    MISC,
    LAYERS,
    WORDS = 37
};

enum {
    HAS_BASICS = 0x1007,
    HAS_PITCH = 8,
    HAS_LEVELS = 0x20000,
    HAS_LINEAR_SIZE = 0x80000,
    PIXELS_FOURCC = 4,
    PIXELS_RGBA = 0x41,
    CAPS_TEXTURE = 0x1000,
    CAPS_MIPS = 0x400008,
    TEXTURE_2D = 3,
    MISC_CUBE = 4
};

static uint32_t fourcc(const char *name) {
    return surf_le32((const uint8_t *)name);
}

void surf_dds_write(const surf_gpu_picture *picture, surf_file_writer *to) {
    const surf_gpu_level *top = &picture->levels[0];
    bool blocks = picture->format != SURF_GPU_RGBA8, mips = picture->level_count > 1;
    const uint32_t header[WORDS] = {fourcc(SURF_DDS_MAGIC),
                                    [SIZE] = 4 * (OLD_WORDS - 1),
                                    [FLAGS] = HAS_BASICS | (mips ? HAS_LEVELS : 0U) |
                                              (blocks ? HAS_LINEAR_SIZE : HAS_PITCH),
                                    [HEIGHT] = top->height,
                                    [WIDTH] = top->width,
                                    [PITCH] = blocks ? (uint32_t)top->size : 4 * top->width,
                                    [LEVELS] = picture->level_count,
                                    [PIXEL_SIZE] = 4 * (CAPS - PIXEL_SIZE),
                                    [PIXEL_FLAGS] = PIXELS_FOURCC,
                                    [FOURCC] = fourcc("DX10"),
                                    [CAPS] = CAPS_TEXTURE | (mips ? CAPS_MIPS : 0U),
                                    [DXGI] = surf_gpu_names_of[picture->format].dxgi[picture->srgb],
                                    [DIMENSION] = TEXTURE_2D,
                                    [LAYERS] = 1};
    surf_write_words(to, header, WORDS);
    for (uint32_t i = 0; i < picture->level_count; i++)
        surf_write_bytes(to, top[i].data, top[i].size);
}

static surf_gpu_format old_format(const uint32_t *header) {
    static const struct {
        const char *name;
        surf_gpu_format format;
    } names[] = {{"DXT1", SURF_GPU_BC1}, {"DXT5", SURF_GPU_BC3}, {"ATI1", SURF_GPU_BC4},
                 {"BC4U", SURF_GPU_BC4}, {"ATI2", SURF_GPU_BC5}, {"BC5U", SURF_GPU_BC5}};
    static const uint32_t rgba[] = {32, 0xff, 0xff00, 0xff0000, 0xff000000};
    if (header[PIXEL_FLAGS] == PIXELS_RGBA && memcmp(header + BITS, rgba, sizeof rgba) == 0)
        return SURF_GPU_RGBA8;
    for (size_t i = 0; header[PIXEL_FLAGS] & PIXELS_FOURCC && i < SURF_COUNT(names); i++)
        if (header[FOURCC] == fourcc(names[i].name)) return names[i].format;
    return SURF_GPU_AUTO;
}

surf_status surf_dds_read(surf_bytes file, surf_gpu_picture *out, surf_error *err) {
    *out = (surf_gpu_picture){0};
    surf_cursor cursor = {.bytes = file};
    uint32_t header[WORDS] = {[DIMENSION] = TEXTURE_2D};
    for (size_t i = 0; i < OLD_WORDS; i++) header[i] = surf_take_u32(&cursor);
    bool is_new = header[PIXEL_FLAGS] & PIXELS_FOURCC && header[FOURCC] == fourcc("DX10");
    for (size_t i = OLD_WORDS; is_new && i < WORDS; i++) header[i] = surf_take_u32(&cursor);
    if (cursor.overrun || header[SIZE] != 4 * (OLD_WORDS - 1))
        return surf_fail(err, SURF_E_FORMAT,
                         "the DDS header is damaged or cut short; save or copy the picture again");
    if (header[MORE_CAPS] || header[DIMENSION] != TEXTURE_2D || header[MISC] & MISC_CUBE ||
        header[LAYERS] > 1)
        return surf_fail(err, SURF_E_FORMAT,
                         "the DDS is a cube, a volume or an array; save one flat picture of it");
    out->format = old_format(header);
    for (uint32_t i = 2 * SURF_GPU_BC1; header[DXGI] && i < 2 * SURF_COUNT(surf_gpu_names_of); i++)
        if (surf_gpu_names_of[i / 2].dxgi[i % 2] == header[DXGI])
            *out = (surf_gpu_picture){i / 2, .srgb = i % 2};
    if (out->format == SURF_GPU_AUTO)
        return surf_fail(err, SURF_E_FORMAT,
                         "the DDS is not in BC1, BC3, BC4, BC5, BC6H, BC7 or RGBA8, all unsigned; "
                         "convert it to PNG");
    out->has_holes = out->format == SURF_GPU_BC1;
    SURF_TRY(surf_gpu_file_plan(out, header[WIDTH], header[HEIGHT], header[LEVELS], err));
    for (uint32_t i = 0; i < out->level_count; i++) {
        out->levels[i].data = surf_take(&cursor, out->levels[i].size);
        if (cursor.overrun)
            return surf_fail(err, SURF_E_FORMAT,
                             "the DDS is cut short in level %u; save or copy the picture again", i);
    }
    return SURF_OK;
}
