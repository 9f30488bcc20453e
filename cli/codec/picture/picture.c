#include "codec/picture/picture.h"

#include "base/options.h"
#include "base/text.h"
#include "codec/picture/gpu.h"
#include "codec/picture/png.h"
#include "codec/picture/readers.h"
#include "format/exr.h"
#include "format/hdr.h"
#include "format/tga.h"
#include "image/linear.h"

static bool sniff_png(surf_bytes file) {
    return surf_bytes_begin(file, PNG_MAGIC, 4);
}

static bool sniff_jpeg(surf_bytes file) {
    return surf_bytes_begin(file, "\xff\xd8\xff", 3);
}

static bool sniff_webp(surf_bytes file) {
    return surf_bytes_begin(file, "RIFF", 4) && file.size >= 12 &&
           memcmp(file.data + 8, "WEBP", 4) == 0;
}

static bool sniff_exr(surf_bytes file) {
    return surf_bytes_begin(file, SURF_EXR_MAGIC, 4);
}

/* For a kind that holds only integers. `*made` is set if the picture had to be changed. */
static surf_status to_integers(const surf_image **image, picture_encoding *encoding,
                               surf_format format, surf_image **made, surf_error *err) {
    *made = NULL;
    if ((*image)->format != SURF_RGBA32F) return SURF_OK;
    if (surf_image_would_clip(*image)) encoding->remarks |= PICTURE_CLIPPED;
    SURF_TRY(surf_image_recode(*image, encoding->params.role, format, made, err));
    *image = *made;
    return SURF_OK;
}

static surf_status encode_tga(surf_context *ctx, const surf_image *image,
                              picture_encoding *encoding, surf_buffer *out, surf_error *err) {
    (void)ctx;
    surf_image *made;
    SURF_TRY(to_integers(&image, encoding, SURF_RGBA8, &made, err));
    surf_status status = surf_tga_write(image, out, err);
    surf_image_destroy(made);
    return status;
}

static surf_status encode_png(surf_context *ctx, const surf_image *image,
                              picture_encoding *encoding, surf_buffer *out, surf_error *err) {
    surf_image *made;
    SURF_TRY(to_integers(&image, encoding, SURF_RGBA8, &made, err));
    surf_status status = png_encode(ctx, image, encoding->small ? PNG_SMALL : PNG_FAST, out, err);
    surf_image_destroy(made);
    return status;
}

static surf_status encode_hdr(surf_context *ctx, const surf_image *image,
                              picture_encoding *encoding, surf_buffer *out, surf_error *err) {
    (void)ctx;
    if (encoding->params.role != SURF_ROLE_LIGHT && !surf_image_is_opaque(image))
        encoding->remarks |= PICTURE_ALPHA_LOST;
    return surf_hdr_write(image, encoding->params.role, out, err);
}

static surf_status encode_exr(surf_context *ctx, const surf_image *image,
                              picture_encoding *encoding, surf_buffer *out, surf_error *err) {
    (void)ctx;
    return surf_exr_write(image, encoding->params.role, out, err);
}

/* The Makefile's WITHOUT leaves a library out. */
#ifdef WITHOUT_jpeg
#define jpeg_texels NULL
#define jpeg_decode NULL
#endif
#ifdef WITHOUT_webp
#define webp_texels NULL
#define webp_decode NULL
#endif
#ifdef WITHOUT_exr
#define openexr_texels NULL
#define openexr_decode NULL
#endif

/* TGA has no signature, so it is tried last. */
static const picture_codec codecs[] = {
    {"PNG", "image/png", SURF_CHOICES(".png"), sniff_png, png_texels, png_decode, encode_png,
     .digests_pixels = true},
    {"JPEG", "image/jpeg", SURF_CHOICES(".jpg", ".jpeg"), sniff_jpeg, jpeg_texels,
     .decode = jpeg_decode},
    {"WebP", "image/webp", SURF_CHOICES(".webp"), sniff_webp, webp_texels, .decode = webp_decode},
    {"HDR", "image/vnd.radiance", SURF_CHOICES(".hdr"), surf_hdr_sniff, surf_hdr_texels,
     surf_hdr_read, encode_hdr, .holds_light = true},
    {"EXR", "image/x-exr", SURF_CHOICES(".exr"), sniff_exr, openexr_texels, openexr_decode,
     encode_exr, .holds_light = true},
    {"DDS", "image/vnd-ms.dds", SURF_CHOICES(".dds"), dds_sniff, gpu_texels, gpu_decode, dds_encode,
     .holds_light = true, .is_for_gpu = true},
    {"KTX2", "image/ktx2", SURF_CHOICES(".ktx2"), ktx2_sniff, gpu_texels, gpu_decode, ktx2_encode,
     .holds_light = true, .is_for_gpu = true},
    {"TGA", "image/x-tga", SURF_CHOICES(".tga"), surf_tga_sniff, surf_tga_texels, surf_tga_read,
     .encode = encode_tga},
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

bool picture_is_written(const char *path) {
    const picture_codec *codec = picture_codec_for(path);
    return codec && codec->encode;
}

uint64_t picture_texels(surf_bytes file) {
    const picture_codec *codec = picture_codec_of(file);
    return codec && codec->measure ? codec->measure(file) : 0;
}

/* `named` is the kind that the file's name promises, or NULL. */
static surf_status refuse_unknown(surf_bytes file, const picture_codec *named, surf_error *err) {
    static const struct {
        const char *magic, *title;
    } others[] = {{"GIF8", "GIF"}, {"BM", "BMP"},         {"II*", "TIFF"},
                  {"MM", "TIFF"},  {"8BPS", "Photoshop"}, {"\xabKTX 11", "KTX 1"}};
    for (size_t i = 0; i < SURF_COUNT(others); i++)
        if (surf_bytes_begin(file, others[i].magic, strlen(others[i].magic)))
            return surf_fail(err, SURF_E_FORMAT,
                             "this is a %s file, which is not read; convert it to PNG",
                             others[i].title);
    if (surf_bytes_begin(file, "version https://git-lfs", 23))
        return surf_fail(err, SURF_E_FORMAT,
                         "this is a Git LFS pointer, not a picture; run `git lfs pull`");
    if (!file.size)
        return surf_fail(err, SURF_E_FORMAT, "the file is empty; save or copy the picture again");
    if (named == picture_default_codec)
        return surf_fail(err, SURF_E_FORMAT, "this is not a PNG file; convert it to PNG");
    if (named)
        return surf_fail(err, SURF_E_FORMAT,
                         "the %s header is damaged or cut short; save or copy the picture again",
                         named->title);
    return surf_fail(err, SURF_E_FORMAT,
                     "this is not a PNG, JPEG, TGA, WebP, HDR or EXR file; convert it to PNG");
}

surf_status picture_decode_any(surf_bytes file, const char *path, surf_image **out,
                               surf_error *err) {
    *out = NULL;
    const picture_codec *codec = picture_codec_of(file);
    const picture_codec *named = path ? picture_codec_for(path) : NULL;
    if (named == picture_default_codec && codec && codec != named)
        return surf_fail(err, SURF_E_FORMAT, "this is a %s file, not a PNG; end its name in %s",
                         codec->title, codec->endings[0]);
    if (!codec) return refuse_unknown(file, named, err);
    if (codec->decode) return codec->decode(file, out, err);
    return surf_fail(err, SURF_E_FORMAT,
                     "this surftool was built without its %s library; use another build",
                     codec->title);
}

surf_status picture_refuse_floats(const surf_image *image, surf_error *err) {
    if (image->format != SURF_RGBA32F) return SURF_OK;
    return surf_fail(err, SURF_E_FORMAT,
                     "the picture holds linear floats, and one of 8 or 16 bits is needed here; "
                     "make a PNG of it with `surftool convert`, and `--role data` unless it is "
                     "colour");
}

surf_status picture_decode(surf_bytes file, const char *path, surf_image **out, surf_error *err) {
    SURF_TRY(picture_decode_any(file, path, out, err));
    surf_status status = picture_refuse_floats(*out, err);
    if (status == SURF_OK) return SURF_OK;
    surf_image_destroy(*out);
    *out = NULL;
    return status;
}

surf_status picture_encode(surf_context *ctx, const surf_image *image, bool small, surf_buffer *out,
                           surf_error *err) {
    return picture_default_codec->encode(ctx, image, &(picture_encoding){.small = small}, out, err);
}
