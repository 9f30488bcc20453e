/* OpenEXRCore parses the header and decompresses each chunk. Its samples are then rows of one
 * channel after another, which are placed here. */
#include "codec/picture/readers.h"

#include "base/maths.h"
#include "base/text.h"
#include "image/linear.h"

#include <OpenEXR/openexr.h>
#include <errno.h>

#define UNSUPPORTED(err, ...) surf_fail(err, SURF_E_FORMAT, __VA_ARGS__)
enum { ABSENT = -1 };

typedef struct reader {
    surf_bytes file;
    exr_context_t exr;
    exr_attr_box2i_t window;
    int64_t width, height;
    uint32_t tile_width, tile_height; /* a chunk of rows counts as a tile of the whole width */
    bool tiled;
    int sources[4]; /* the channel that gives red, green, blue and alpha */
} reader;

static int64_t on_read(exr_const_context_t exr, void *user, void *to, uint64_t size, uint64_t at,
                       exr_stream_error_func_ptr_t complain) {
    (void)exr, (void)complain;
    const reader *r = user;
    if (at >= r->file.size) return 0;
    size = SURF_MIN(size, r->file.size - at);
    memcpy(to, r->file.data + at, (size_t)size);
    return (int64_t)size;
}

static int64_t on_size(exr_const_context_t exr, void *user) {
    (void)exr;
    return (int64_t)((const reader *)user)->file.size;
}

static void on_error(exr_const_context_t exr, exr_result_t code, const char *message) {
    (void)exr, (void)code, (void)message;
}

static surf_status checked(exr_result_t code, surf_error *err) {
    if (code == EXR_ERR_SUCCESS) return SURF_OK;
    /* The library says this of a chunk that is too short, too; errno tells the two apart. */
    if (code == EXR_ERR_OUT_OF_MEMORY) code = EXR_ERR_CORRUPT_CHUNK;
    return surf_fail(err, SURF_E_FORMAT,
                     "the EXR is damaged or cut short (%s); save or copy the picture again",
                     exr_get_default_error_message(code));
}

static surf_status open_file(reader *r, surf_error *err) {
    exr_context_initializer_t setup = EXR_DEFAULT_CONTEXT_INITIALIZER;
    setup.user_data = r;
    setup.read_fn = on_read;
    setup.size_fn = on_size;
    setup.error_handler_fn = on_error;
    setup.flags = EXR_CONTEXT_FLAG_DISABLE_CHUNK_RECONSTRUCTION;
    SURF_TRY(checked(exr_start_read(&r->exr, "picture", &setup), err));
    SURF_TRY(checked(exr_get_data_window(r->exr, 0, &r->window), err));
    r->width = (int64_t)r->window.max.x - r->window.min.x + 1;
    r->height = (int64_t)r->window.max.y - r->window.min.y + 1;
    return SURF_OK;
}

static int find_channel(const exr_attr_chlist_t *list, const char *layer, size_t length,
                        char letter) {
    for (int i = 0; i < list->num_channels; i++) {
        const char *name = list->entries[i].name.str;
        if (strlen(name) == length + 1 && strncmp(name, layer, length) == 0 &&
            surf_lower(name[length]) == letter)
            return i;
    }
    return ABSENT;
}

/* The layer with no name, else Blender's combined pass, else the first one that has a red. */
static const char *red_of_best_layer(const exr_attr_chlist_t *list) {
    const char *best = NULL;
    for (int i = 0; i < list->num_channels; i++) {
        const char *name = list->entries[i].name.str;
        if (surf_same_word(name, "R")) return name;
        if (surf_ends_with(name, ".Combined.R") || (!best && surf_ends_with(name, ".R")))
            best = name;
    }
    return best;
}

static surf_status choose_channels(reader *r, surf_error *err) {
    const exr_attr_chlist_t *list;
    SURF_TRY(checked(exr_get_channels(r->exr, 0, &list), err));
    for (int i = 0; i < list->num_channels; i++)
        if (list->entries[i].x_sampling != 1 || list->entries[i].y_sampling != 1)
            return UNSUPPORTED(err, "the EXR has subsampled channels; save it as plain RGB");
    const char *red = red_of_best_layer(list);
    for (int c = 0; c < 4; c++)
        r->sources[c] = red ? find_channel(list, red, strlen(red) - 1, "rgba"[c])
                            : find_channel(list, "", 0, "yyya"[c]);
    if (list->num_channels == 1) memcpy(r->sources, (int[]){0, 0, 0, ABSENT}, sizeof r->sources);
    if (r->sources[0] != ABSENT) return SURF_OK;
    return UNSUPPORTED(err, "the EXR has no channel named R or Y; save it as RGB or grey");
}

static surf_status read_layout(reader *r, surf_error *err) {
    exr_storage_t storage;
    exr_compression_t compression;
    SURF_TRY(checked(exr_get_storage(r->exr, 0, &storage), err));
    SURF_TRY(checked(exr_get_compression(r->exr, 0, &compression), err));
    if (storage != EXR_STORAGE_SCANLINE && storage != EXR_STORAGE_TILED)
        return UNSUPPORTED(err, "the EXR is a deep picture; flatten it");
    /* Some versions of the library read these, and a recipe must work with every one. */
    if (compression == EXR_COMPRESSION_DWAA || compression == EXR_COMPRESSION_DWAB)
        return UNSUPPORTED(err, "the EXR is compressed with %s; save it with ZIP or PIZ",
                           compression == EXR_COMPRESSION_DWAA ? "DWAA" : "DWAB");
    r->tiled = storage == EXR_STORAGE_TILED;
    int32_t across = (int32_t)r->width, down = 0;
    SURF_TRY(checked(r->tiled ? exr_get_tile_sizes(r->exr, 0, 0, 0, &across, &down)
                              : exr_get_scanlines_per_chunk(r->exr, 0, &down),
                     err));
    r->tile_width = (uint32_t)across;
    r->tile_height = (uint32_t)down;
    return checked(across > 0 && down > 0 ? EXR_ERR_SUCCESS : EXR_ERR_INVALID_ATTR, err);
}

static float sample_at(const uint8_t *row, size_t x, uint16_t type) {
    if (type == EXR_PIXEL_HALF) return surf_float_of_half(surf_le16(row + 2 * x));
    if (type == EXR_PIXEL_UINT) return (float)surf_le32(row + 4 * x);
    return surf_finite(surf_le_float(row + 4 * x));
}

static bool place_chunk(const reader *r, const exr_decode_pipeline_t *chunk, uint32_t left,
                        uint32_t top, surf_image *image) {
    size_t width = SURF_MIN(r->tile_width, image->width - left);
    size_t height = SURF_MIN(r->tile_height, image->height - top);
    surf_cursor samples = {.bytes = {chunk->unpacked_buffer, (size_t)chunk->chunk.unpacked_size}};
    if (!chunk->unpacked_buffer) return false;
    for (size_t y = 0; y < height; y++) {
        float(*to)[4] = (float(*)[4])surf_image_row(image, top + y) + left;
        for (int i = 0; i < chunk->channel_count; i++) {
            uint16_t type = chunk->channels[i].data_type;
            const uint8_t *row = surf_take(&samples, width * (type == EXR_PIXEL_HALF ? 2 : 4));
            if (!row) return false;
            for (int c = 0; c < 4; c++)
                for (size_t x = 0; r->sources[c] == i && x < width; x++)
                    to[x][c] = sample_at(row, x, type);
        }
    }
    return true;
}

static exr_result_t read_chunk(const reader *r, uint32_t left, uint32_t top, surf_image *image) {
    exr_chunk_info_t info;
    exr_result_t code =
        r->tiled ? exr_read_tile_chunk_info(r->exr, 0, (int)(left / r->tile_width),
                                            (int)(top / r->tile_height), 0, 0, &info)
                 : exr_read_scanline_chunk_info(r->exr, 0, r->window.min.y + (int)top, &info);
    if (code) return code;
    if (!info.packed_size || !surf_span_fits(info.data_offset, info.packed_size, 1, r->file.size) ||
        (info.compression == EXR_COMPRESSION_NONE && info.packed_size != info.unpacked_size))
        return EXR_ERR_CORRUPT_CHUNK;
    if (!image) return EXR_ERR_SUCCESS;
    exr_decode_pipeline_t chunk = EXR_DECODE_PIPELINE_INITIALIZER;
    code = exr_decoding_initialize(r->exr, 0, &info, &chunk);
    if (!code) code = exr_decoding_choose_default_routines(r->exr, 0, &chunk);
    chunk.unpack_and_convert_fn = NULL;
    if (!code) code = exr_decoding_run(r->exr, 0, &chunk);
    if (!code && !place_chunk(r, &chunk, left, top, image)) code = EXR_ERR_CORRUPT_CHUNK;
    exr_decoding_destroy(r->exr, &chunk);
    return code;
}

/* With a NULL image this only checks that they are all there, which comes before the allocation. */
static surf_status read_chunks(const reader *r, surf_image *image, surf_error *err) {
    for (uint32_t top = 0; top < r->height; top += r->tile_height)
        for (uint32_t left = 0; left < r->width; left += r->tile_width)
            SURF_TRY(checked(read_chunk(r, left, top, image), err));
    return SURF_OK;
}

static void straighten_alpha(surf_image *image, bool has_alpha) {
    float *rgba = image->pixels;
    for (size_t i = 0; i < surf_image_area(image); i++, rgba += 4) {
        if (!has_alpha) rgba[3] = 1;
        if (rgba[3] > 0 && rgba[3] < 1)
            for (int c = 0; c < 3; c++) rgba[c] = surf_finite(rgba[c] / rgba[3]);
    }
}

static surf_status read_picture(reader *r, surf_image **out, surf_error *err) {
    SURF_TRY(open_file(r, err));
    SURF_TRY(surf_image_check_size((uint64_t)r->width, (uint64_t)r->height, err));
    SURF_TRY(read_layout(r, err));
    SURF_TRY(choose_channels(r, err));
    SURF_TRY(read_chunks(r, NULL, err));
    SURF_TRY(surf_image_create((uint32_t)r->width, (uint32_t)r->height, SURF_RGBA32F, out, err));
    SURF_TRY(read_chunks(r, *out, err));
    straighten_alpha(*out, r->sources[3] != ABSENT);
    return SURF_OK;
}

surf_status openexr_decode(surf_bytes file, surf_image **out, surf_error *err) {
    reader r = {.file = file};
    surf_image *image = NULL;
    errno = 0;
    surf_status status = read_picture(&r, &image, err);
    /* The library drops an attribute that it has no memory for, and reads on. */
    if (errno == ENOMEM && status != SURF_OK) status = surf_out_of_memory(err);
    if (r.exr) exr_finish(&r.exr);
    if (status != SURF_OK) surf_image_destroy(image);
    *out = status == SURF_OK ? image : NULL;
    return status;
}

uint64_t openexr_texels(surf_bytes file) {
    reader r = {.file = file};
    bool opened = open_file(&r, NULL) == SURF_OK;
    if (r.exr) exr_finish(&r.exr);
    return opened ? (uint64_t)r.width * (uint64_t)r.height : 0;
}
