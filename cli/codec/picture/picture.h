/* Picture files of every kind. Each kind is a row of one table, and no other part names one. */
#ifndef CLI_CODEC_PICTURE_PICTURE_H
#define CLI_CODEC_PICTURE_PICTURE_H

#include "base/bytes.h"
#include "image/image.h"

/* What a picture's samples mean, which decides its colour space and how it may be packed. */
typedef enum picture_role {
    PICTURE_COLOR,  /* sRGB */
    PICTURE_DATA,   /* linear channels, or one */
    PICTURE_NORMAL, /* in tangent space */
    PICTURE_LIGHT   /* linear */
} picture_role;

typedef struct picture_encoding {
    picture_role role;
    bool small; /* spend time on the file's size */
} picture_encoding;

typedef struct picture_codec {
    const char *title, *media_type;
    const char *const *endings; /* ends with NULL */
    /* Its bytes differ between libraries' versions, so its digest is that of its pixels. */
    bool digests_pixels;
    bool (*sniff)(surf_bytes file);
    /* Width times height as the header has them, or 0 if it has none. */
    uint64_t (*measure)(surf_bytes file);
    surf_status (*decode)(surf_bytes file, surf_image **out, surf_error *err);
    /* Appends the file to `out`. NULL for a kind that is only read. */
    surf_status (*encode)(surf_context *ctx, const surf_image *image,
                          const picture_encoding *encoding, surf_buffer *out, surf_error *err);
} picture_codec;

/* The kind that every reader takes: that of outputs by default, and of pictures inside models. */
extern const picture_codec *const picture_default_codec;

/* By a file's content, and by a path's ending; NULL for none. */
const picture_codec *picture_codec_of(surf_bytes file);
const picture_codec *picture_codec_for(const char *path);

/* 0 for what is no picture. */
uint64_t picture_texels(surf_bytes file);
/* `path` may be NULL. A file that is named as the default kind must be one. */
surf_status picture_decode(surf_bytes file, const char *path, surf_image **out, surf_error *err);
/* As the default kind. */
surf_status picture_encode(surf_context *ctx, const surf_image *image, bool small, surf_buffer *out,
                           surf_error *err);

#endif
