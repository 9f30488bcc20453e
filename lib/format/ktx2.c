/* KTX2 files, without supercompression. */
#include "format/gpu_file.h"

#include "base/maths.h"
#include "base/memory.h"

/* The header, in words from the end of the signature. */
enum {
    FORMAT,
    TYPE_SIZE,
    WIDTH,
    HEIGHT,
    DEPTH,
    LAYERS,
    FACES,
    LEVELS,
    SCHEME,
    DESCRIPTOR_AT,
    DESCRIPTOR_SIZE,
    KEYS_AT,
    KEYS_SIZE,
    WORDS = 17
};

enum {
    HEADER_BYTES = 80,
    LEVEL_ENTRY_BYTES = 24,
    BC1_HOLES_STEP = 2, /* from BC1's vkFormat to that with alpha */
    BASIC_WORDS = 7,
    SAMPLE_WORDS = 4,
    ALPHA_CHANNEL = 15,
    IS_LINEAR = 0x10,
    IS_FLOAT = 0x80,
    FLOAT_ONE = 0x3f800000
};

/* A key and its value, padded to whole words. A version would make the bytes differ. */
static const char writer_key[20] = "KTXwriter\0surftool";
#define WRITER_KEY_BYTES 19

/* The data format descriptor. Returns its length in words. */
static size_t describe(const surf_gpu_picture *picture, uint32_t *words) {
    static const struct {
        uint8_t count, channels[4];
    } samples[] = {[SURF_GPU_BC1] = {1, {0}},
                   [SURF_GPU_BC3] = {2, {ALPHA_CHANNEL, 0}},
                   [SURF_GPU_BC4] = {1, {0}},
                   [SURF_GPU_BC5] = {2, {0, 1}},
                   [SURF_GPU_BC6H] = {1, {IS_FLOAT}},
                   [SURF_GPU_BC7] = {1, {0}},
                   [SURF_GPU_RGBA8] = {4, {0, 1, 2, ALPHA_CHANNEL}}};
    surf_gpu_format format = picture->format;
    uint32_t count = samples[format].count, unit = (uint32_t)surf_gpu_unit_size(format);
    uint32_t length = BASIC_WORDS + SAMPLE_WORDS * count, bits = 8 * unit / count;
    words[0] = 4 * length;
    words[2] = 2 | 4 * (length - 1) << 16;
    words[3] = surf_gpu_names_of[format].model | 1U << 8 | (picture->srgb ? 2U : 1U) << 16;
    words[4] = format == SURF_GPU_RGBA8 ? 0 : 0x303;
    words[5] = unit;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t *sample = words + BASIC_WORDS + (size_t)SAMPLE_WORDS * i;
        uint32_t channel = picture->has_holes ? 1 : samples[format].channels[i];
        if (channel == ALPHA_CHANNEL && picture->srgb) channel |= IS_LINEAR;
        sample[0] = i * bits | (bits - 1) << 16 | channel << 24;
        sample[3] = format == SURF_GPU_RGBA8  ? 255
                    : format == SURF_GPU_BC6H ? FLOAT_ONE
                                              : UINT32_MAX;
    }
    return length;
}

/* The levels go from the smallest. Each is a whole number of units, so only the first is padded. */
void surf_ktx2_write(const surf_gpu_picture *picture, surf_file_writer *to) {
    uint32_t descriptor[BASIC_WORDS + 4 * SAMPLE_WORDS] = {0}, count = picture->level_count;
    size_t length = describe(picture, descriptor), unit = surf_gpu_unit_size(picture->format);
    uint32_t descriptor_at = HEADER_BYTES + LEVEL_ENTRY_BYTES * count;
    const uint32_t header[WORDS] = {[FORMAT] =
                                        surf_gpu_names_of[picture->format].vulkan[picture->srgb] +
                                        (picture->has_holes ? BC1_HOLES_STEP : 0U),
                                    [TYPE_SIZE] = 1,
                                    [WIDTH] = picture->levels[0].width,
                                    [HEIGHT] = picture->levels[0].height,
                                    [FACES] = 1,
                                    [LEVELS] = count,
                                    [DESCRIPTOR_AT] = descriptor_at,
                                    [DESCRIPTOR_SIZE] = descriptor[0],
                                    [KEYS_AT] = descriptor_at + descriptor[0],
                                    [KEYS_SIZE] = 4 + sizeof writer_key};
    surf_write_bytes(to, SURF_KTX2_MAGIC, 12);
    surf_write_words(to, header, WORDS);
    size_t first = surf_ceil_div(header[KEYS_AT] + header[KEYS_SIZE], unit) * unit;
    for (uint32_t i = 0; i < count; i++) {
        size_t at = first;
        for (uint32_t smaller = i + 1; smaller < count; smaller++)
            at += picture->levels[smaller].size;
        uint32_t size = (uint32_t)picture->levels[i].size;
        surf_write_words(to, (uint32_t[]){(uint32_t)at, 0, size, 0, size, 0}, 6);
    }
    surf_write_words(to, descriptor, length);
    surf_write_words(to, &(uint32_t){WRITER_KEY_BYTES}, 1);
    surf_write_bytes(to, writer_key, sizeof writer_key);
    surf_write_bytes(to, (uint8_t[16]){0}, first - to->size);
    while (count--) surf_write_bytes(to, picture->levels[count].data, picture->levels[count].size);
}

static surf_status find_format(const uint32_t *header, surf_gpu_picture *out, surf_error *err) {
    if (header[SCHEME] || !header[FORMAT])
        return surf_fail(err, SURF_E_FORMAT,
                         "the KTX2 is supercompressed, or holds Basis Universal; use the picture "
                         "that it was made from, or `ktx extract`");
    if (header[DEPTH] || header[LAYERS] > 1 || header[FACES] != 1)
        return surf_fail(err, SURF_E_FORMAT,
                         "the KTX2 is a cube, a volume or an array; save one flat picture of it");
    uint32_t with_holes = surf_gpu_names_of[SURF_GPU_BC1].vulkan[0] + (uint32_t)BC1_HOLES_STEP;
    bool has_holes = header[FORMAT] == with_holes || header[FORMAT] == with_holes + 1;
    uint32_t name = header[FORMAT] - (has_holes ? BC1_HOLES_STEP : 0U);
    for (uint32_t i = 2 * SURF_GPU_BC1; i < 2 * SURF_COUNT(surf_gpu_names_of); i++) {
        if (surf_gpu_names_of[i / 2].vulkan[i % 2] != name) continue;
        *out = (surf_gpu_picture){i / 2, i % 2, .has_holes = has_holes};
        return SURF_OK;
    }
    return surf_fail(err, SURF_E_FORMAT,
                     "the KTX2 has vkFormat %u, which is not BC1, BC3, BC4, BC5, BC6H, BC7 or "
                     "RGBA8; convert it to PNG",
                     header[FORMAT]);
}

surf_status surf_ktx2_read(surf_bytes file, surf_gpu_picture *out, surf_error *err) {
    *out = (surf_gpu_picture){0};
    surf_cursor cursor = {.bytes = file};
    uint32_t header[WORDS];
    surf_take(&cursor, 12);
    for (size_t i = 0; i < WORDS; i++) header[i] = surf_take_u32(&cursor);
    if (cursor.overrun)
        return surf_fail(err, SURF_E_FORMAT,
                         "the KTX2 header is cut short; save or copy the picture again");
    SURF_TRY(find_format(header, out, err));
    SURF_TRY(surf_gpu_file_plan(out, header[WIDTH], header[HEIGHT], header[LEVELS], err));
    for (uint32_t i = 0; i < out->level_count; i++) {
        uint64_t at = surf_take_u64(&cursor), size = surf_take_u64(&cursor);
        surf_take_u64(&cursor);
        if (cursor.overrun || size != out->levels[i].size ||
            !surf_span_fits(at, size, 1, file.size))
            return surf_fail(
                err, SURF_E_FORMAT,
                "the KTX2 is damaged or cut short in level %u; save or copy the picture again", i);
        out->levels[i].data = file.data + at;
    }
    return SURF_OK;
}
