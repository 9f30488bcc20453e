#include "support/gltf.h"

#include "base/hash.h"
#include "codec/gltf/glb_document.h"
#include "codec/gltf/write.h"
#include "codec/picture/picture.h"
#include "support/shapes.h"

#include <inttypes.h>
#include <stdlib.h>

static uint32_t add_view(test_gltf *doc, const void *data, size_t size) {
    surf_put_format(&doc->views, ",{'buffer':0,'byteOffset':%zu,'byteLength':%zu}",
                    doc->binary.size, size);
    surf_put(&doc->binary, data, size);
    surf_put(&doc->binary, "\0\0", -size & 3);
    return doc->view_count++;
}

void test_gltf_accessor(test_gltf *doc, const void *data, size_t size, const char *members) {
    surf_put_format(&doc->accessors, ",{'bufferView':%u,%s}", add_view(doc, data, size), members);
}

void test_gltf_floats(test_gltf *doc, const char *type, size_t width, const float *values,
                      size_t count) {
    surf_buffer text = {0};
    surf_put_format(&text, "'type':'%s','componentType':5126,'count':%zu", type, count);
    for (int most = 0; most < 2 && width <= 3; most++) {
        for (size_t k = 0; k < width; k++) {
            float bound = values[k];
            for (size_t i = 0; i < count; i++)
                if ((values[i * width + k] > bound) == most) bound = values[i * width + k];
            surf_put_format(&text, "%s%.9g", k ? "," : most ? ",'max':[" : ",'min':[", bound);
        }
        surf_put_u8(&text, ']');
    }
    test_gltf_accessor(doc, values, count * width * sizeof(float), (const char *)text.data);
    surf_buffer_free(&text);
}

static surf_bytes kept(surf_buffer *buffer) {
    surf_bytes copy = {surf_arena_copy(test_arena(), buffer->data, buffer->size), buffer->size};
    surf_buffer_free(buffer);
    return copy;
}

static surf_status encode(void *user, surf_picture *picture, surf_error *err) {
    (void)user;
    surf_buffer png = {0};
    SURF_TRY(picture_encode(test_context(1, false), picture->image, false, &png, err));
    picture->size = png.size;
    picture->bytes = kept(&png).data;
    return SURF_OK;
}

static surf_status decode(void *user, const surf_picture *picture, surf_image **out,
                          surf_error *err) {
    (void)user;
    return picture_decode((surf_bytes){picture->bytes, picture->size}, NULL, out, err);
}

void test_gltf_image(test_gltf *doc, const surf_image *image) {
    surf_picture picture = {.image = (surf_image *)image};
    MUST(encode(NULL, &picture, &err));
    surf_put_format(&doc->images, ",{'mimeType':'image/png','bufferView':%u}",
                    add_view(doc, picture.bytes, picture.size));
}

void test_gltf_square(test_gltf *doc) {
    TEST_FLOATS(doc, "VEC3", 3, 0, 0, 0, 1, 0, 0, 0, 1, 0, 1, 1, 0);
    TEST_FLOATS(doc, "VEC3", 3, 0, 0, 1, 0, 0, 1, 0, 0, 1, 0, 0, 1);
    TEST_FLOATS(doc, "VEC2", 2, 0, 1, 1, 1, 0, 0, 1, 0);
    test_gltf_accessor(doc, (const uint8_t[]){0, 1, 2, 2, 1, 3}, 6,
                       "'type':'SCALAR','componentType':5121,'count':6");
}

static void replace(char *text, char from, char to) {
    while ((text = strchr(text, from))) *text = to;
}

surf_bytes test_gltf_save(test_gltf *doc, const char *path, const char *members) {
    surf_buffer json = {0}, file = {0};
    surf_put_format(&json, "{'asset':{'version':'2.0'},'buffers':[{'byteLength':%zu}],",
                    doc->binary.size);
    surf_put_format(&json, "'bufferViews':[%s],", kept(&doc->views).data + 1);
    surf_put_format(&json, "'accessors':[%s],", kept(&doc->accessors).data + 1);
    if (doc->images.size) surf_put_format(&json, "'images':[%s],", kept(&doc->images).data + 1);
    surf_put_format(&json, "%s}", members);
    replace((char *)json.data, '\'', '"');
    MUST(glb_put_head(&json, doc->binary.size, &file, &err));
    surf_put(&file, doc->binary.data, doc->binary.size);
    surf_buffer_free(&json);
    surf_buffer_free(&doc->binary);
    test_write(path, file.data, file.size);
    return kept(&file);
}

surf_asset *test_asset_of(surf_bytes file) {
    surf_asset *asset;
    MUST(gltf_read_asset(file, (surf_side_reader){0}, GLTF_WHOLE, NULL, &asset, &(gltf_notes){0},
                         &err));
    surf_asset_use_codec(asset, &(surf_picture_codec){sizeof(surf_picture_codec), .decode = decode,
                                                      .encode = encode});
    surf_model *owner;
    MUST(surf_model_create((surf_model_shape){0}, &owner, &err));
    owner->owned_asset = asset;
    test_keep_model(owner);
    return asset;
}

const surf_model *test_model_of(const surf_asset *asset) {
    surf_model *model;
    MUST(surf_model_from_asset(asset, &model, &err));
    return test_keep_model(model);
}

surf_bytes test_glb_of(surf_asset *asset) {
    gltf_written written;
    MUST(gltf_write(test_context(1, false), asset, &(gltf_request){0}, &written, &err));
    surf_bytes file = kept(&written.file);
    written.file = (surf_buffer){0};
    gltf_written_free(&written);
    const char *folder = getenv("KEEP_MODELS");
    if (folder)
        test_write(surf_arena_printf(test_arena(), "%s/%016" PRIx64 ".glb", folder,
                                     surf_fnv(SURF_FNV_START, file.data, file.size)),
                   file.data, file.size);
    return file;
}

const char *test_json_of(surf_bytes glb) {
    char *text = surf_arena_copy(test_arena(), glb.data + 20, surf_le32(glb.data + 12));
    replace(text, '"', '\'');
    return text;
}

surf_image *test_flat_image(uint32_t side, uint8_t red, uint8_t green, uint8_t blue,
                            uint8_t alpha) {
    surf_image *image = test_image(side, side, SURF_RGBA8);
    for (size_t i = 0; i < surf_image_area(image); i++)
        memcpy((uint8_t *)image->pixels + 4 * i, (const uint8_t[]){red, green, blue, alpha}, 4);
    return image;
}
