/* glTF documents made in a test. Apostrophes in their JSON stand for quotes. */
#ifndef TESTS_SUPPORT_GLTF_H
#define TESTS_SUPPORT_GLTF_H

#include "codec/gltf/gltf.h"
#include "support/support.h"

typedef struct test_gltf {
    surf_buffer binary, views, accessors, images;
    uint32_t view_count;
} test_gltf;

/* Each adds the next accessor or image. `members` has an accessor's type, count and so on. */
void test_gltf_accessor(test_gltf *doc, const void *data, size_t size, const char *members);
void test_gltf_floats(test_gltf *doc, const char *type, size_t width, const float *values,
                      size_t count);
void test_gltf_image(test_gltf *doc, const surf_image *image);
/* Accessors 0 to 3: positions, normals, UVs and indices of a unit square that faces +Z. */
void test_gltf_square(test_gltf *doc);
#define TEST_SQUARE "'indices':3,'attributes':{'POSITION':0,'NORMAL':1,'TEXCOORD_0':2"
#define TEST_FLOATS(doc, type, width, ...)                                                         \
    test_gltf_floats(doc, type, width, (const float[]){__VA_ARGS__},                               \
                     sizeof((const float[]){__VA_ARGS__}) / sizeof(float) / (width))

/* Ends the document with these top-level members, and saves it as a GLB in the scratch folder. */
surf_bytes test_gltf_save(test_gltf *doc, const char *path, const char *members);

/* These last until the test ends. The asset is whole, and has a codec. */
surf_asset *test_asset_of(surf_bytes file);
const surf_model *test_model_of(const surf_asset *asset);
/* As a GLB. With $KEEP_MODELS naming a folder, a copy goes there for `make validate`. */
surf_bytes test_glb_of(surf_asset *asset);
/* A GLB's JSON, with apostrophes for quotes. */
const char *test_json_of(surf_bytes glb);

surf_image *test_flat_image(uint32_t side, uint8_t red, uint8_t green, uint8_t blue, uint8_t alpha);

#endif
