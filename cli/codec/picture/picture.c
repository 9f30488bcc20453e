#include "codec/picture/picture.h"

#include "base/options.h"
#include "base/text.h"
#include "codec/picture/png.h"

static bool sniff_png(surf_bytes file) {
    return surf_bytes_begin(file, PNG_MAGIC, 4);
}

static surf_status encode_png(surf_context *ctx, const surf_image *image,
                              const picture_encoding *encoding, surf_buffer *out, surf_error *err) {
    return png_encode(ctx, image, encoding->small ? PNG_SMALL : PNG_FAST, out, err);
}

static const picture_codec codecs[] = {
    {"PNG", "image/png", SURF_CHOICES(".png"), true, sniff_png, png_texels, png_decode, encode_png},
};

const picture_codec *const picture_default_codec = &codecs[0];

const picture_codec *picture_codec_of(surf_bytes file) {
    for (size_t i = 0; i < SURF_COUNT(codecs); i++)
        if (codecs[i].sniff(file)) return &codecs[i];
    return NULL;
}

const picture_codec *picture_codec_for(const char *path) {
    for (size_t i = 0; i < SURF_COUNT(codecs); i++)
        for (const char *const *ending = codecs[i].endings; *ending; ending++)
            if (surf_ends_with(path, *ending)) return &codecs[i];
    return NULL;
}

uint64_t picture_texels(surf_bytes file) {
    const picture_codec *codec = picture_codec_of(file);
    return codec ? codec->measure(file) : 0;
}

surf_status picture_decode(surf_bytes file, const char *path, surf_image **out, surf_error *err) {
    const picture_codec *codec = picture_codec_of(file);
    if (!codec || (path && picture_codec_for(path) == picture_default_codec))
        codec = picture_default_codec;
    return codec->decode(file, out, err);
}

surf_status picture_encode(surf_context *ctx, const surf_image *image, bool small, surf_buffer *out,
                           surf_error *err) {
    return picture_default_codec->encode(ctx, image, &(picture_encoding){.small = small}, out, err);
}
