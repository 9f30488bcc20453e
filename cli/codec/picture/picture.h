/* Picture files of every kind. Each kind is a row of one table, and no other part names one. */
#ifndef CLI_CODEC_PICTURE_PICTURE_H
#define CLI_CODEC_PICTURE_PICTURE_H

#include "base/bytes.h"
#include "image/image.h"

/* What an output's pictures hold. */
typedef enum picture_role {
    PICTURE_COLOR = SURF_ROLE_COLOR,
    PICTURE_DATA = SURF_ROLE_DATA,
    PICTURE_NORMAL = SURF_ROLE_NORMAL,
    PICTURE_LIGHT = SURF_ROLE_LIGHT,
    PICTURE_GREY /* data of one channel, even where it is stored as RGB */
} picture_role;

/* What a file could not keep, or an engine may mind. */
enum { PICTURE_CLIPPED = 1, PICTURE_PART_BLOCKS = 2, PICTURE_ALPHA_LOST = 4 };

typedef struct picture_encoding {
    surf_encode_params params; /* every kind goes by the role, and GPU files by the rest too */
    bool small;                /* spend time on the file's size */
    /* Results: */
    unsigned remarks;
    float psnr; /* of a block format's largest level, in dB, and otherwise 0 */
} picture_encoding;

typedef struct picture_codec {
    const char *title, *media_type;
    const char *const *endings; /* ends with NULL */
    bool (*sniff)(surf_bytes file);
    /* Width times height as the header has them, or 0 if it has none. */
    uint64_t (*measure)(surf_bytes file);
    surf_status (*decode)(surf_bytes file, surf_image **out, surf_error *err);
    /* Appends the file to `out`. NULL for a kind that is only read. */
    surf_status (*encode)(surf_context *ctx, const surf_image *image, picture_encoding *encoding,
                          surf_buffer *out, surf_error *err);
    /* Its bytes differ between libraries' versions, so its digest is that of its pixels. */
    bool digests_pixels;
    bool holds_light; /* it can keep values above 1 */
    bool is_for_gpu;  /* it goes by the key `encode` */
} picture_codec;

/* The endings of the kinds that are written, for messages. */
#define PICTURE_WRITTEN_ENDINGS ".png, .tga, .dds, .ktx2, .hdr or .exr"

/* The kind that every reader takes: that of outputs by default, and of pictures inside models. */
extern const picture_codec *const picture_default_codec;

/* By a file's content, and by a path's ending; NULL for none. */
const picture_codec *picture_codec_of(surf_bytes file);
const picture_codec *picture_codec_for(const char *path);
/* Whether a picture can be written to a path with this ending. */
bool picture_is_written(const char *path);

/* 0 for what is no picture. */
uint64_t picture_texels(surf_bytes file);
/* In the file's own format, which may be floats. `path` may be NULL. A file that is named as the
 * default kind must be one. */
surf_status picture_decode_any(surf_bytes file, const char *path, surf_image **out,
                               surf_error *err);
/* The same where a range above 1 makes no sense, so floats are refused. */
surf_status picture_decode(surf_bytes file, const char *path, surf_image **out, surf_error *err);
surf_status picture_refuse_floats(const surf_image *image, surf_error *err);
/* As the default kind. Floats are taken as colour. */
surf_status picture_encode(surf_context *ctx, const surf_image *image, bool small, surf_buffer *out,
                           surf_error *err);

#endif
