/* Textures, and the pictures that they show. */
#include "codec/gltf/file.h"

#include "base/text.h"

#include <stdio.h>

enum { NEAREST = 9728, CLAMP_TO_EDGE = 33071, MIRRORED_REPEAT = 33648 };

#define KEY_LIMIT 1024 /* bytes, of the way to an extra texture */

static surf_texture_wrap read_wrap(gltf_item sampler, const char *key) {
    uint32_t mode = gltf_whole(sampler, key, 0);
    if (mode == CLAMP_TO_EDGE) return SURF_TEXTURE_CLAMP;
    return mode == MIRRORED_REPEAT ? SURF_TEXTURE_MIRROR : SURF_TEXTURE_REPEAT;
}

static void read_placement(gltf_item reference, surf_texture *texture) {
    gltf_item moved = gltf_extension(reference, "KHR_texture_transform");
    texture->uv_set = gltf_whole(moved, "texCoord", gltf_whole(reference, "texCoord", 0));
    double offset[2] = {0, 0}, scale[2] = {1, 1}, angle = gltf_number(moved, "rotation", 0);
    gltf_numbers(moved, "offset", 2, offset);
    gltf_numbers(moved, "scale", 2, scale);
    if (fabs(angle) >= 1e6) gltf_fail(reference, "a texture's `rotation` is too large");
    if (reference.file->status != SURF_OK) return;
    double sine = surf_sin(angle), cosine = surf_cos(angle);
    double parts[6] = {cosine * scale[0], -sine * scale[0], sine * scale[1],
                       cosine * scale[1], offset[0],        offset[1]};
    for (int i = 0; i < 6; i++) texture->transform[i] = (float)parts[i];
    texture->transformed = moved.json != NULL;
}

static surf_bytes embedded_picture(gltf_item image, const char *uri) {
    if (uri) return gltf_decode_data_uri(image, uri, &image.file->arena);
    gltf_needed_whole(image, "bufferView");
    return gltf_view_bytes(gltf_link(image, "bufferView", "bufferViews"));
}

uint32_t gltf_share_picture(gltf_item image) {
    gltf_file *file = image.file;
    if (!image.json) return 0;
    if (file->picture_of[image.index]) return file->picture_of[image.index];
    surf_picture picture = {.source = image.index + 1};
    const char *uri = gltf_text(image, "uri", NULL);
    if (uri && !gltf_is_data_uri(uri)) {
        picture.name = gltf_decode_path(image, uri, &file->arena);
    } else if (file->detail != GLTF_SHAPE) {
        surf_bytes bytes = embedded_picture(image, uri);
        picture.bytes = bytes.data;
        picture.size = bytes.size;
    }
    if (file->status == SURF_OK && !SURF_PUSH(file->asset->pictures, picture))
        file->status = surf_out_of_memory(file->err);
    if (file->status != SURF_OK) return 0;
    return file->picture_of[image.index] = (uint32_t)file->asset->pictures.count;
}

/* The plain source comes first, as its pixels are the ones that every engine has. Kinds that are
 * not decoded here come last, so that their loss can be named. */
gltf_item gltf_texture_image(gltf_item texture) {
    static const char *const extensions[] = {"EXT_texture_webp", "MSFT_texture_dds",
                                             "KHR_texture_basisu", "EXT_texture_avif",
                                             "EXT_texture_astc"};
    gltf_item image = gltf_link(texture, "source", "images");
    for (size_t i = 0; !image.json && i < SURF_COUNT(extensions); i++)
        image = gltf_link(gltf_extension(texture, extensions[i]), "source", "images");
    if (!image.json) image.index = GLTF_NONE;
    return image;
}

void gltf_read_sampler(gltf_item sampler, surf_texture *texture) {
    texture->wrap[0] = read_wrap(sampler, "wrapS");
    texture->wrap[1] = read_wrap(sampler, "wrapT");
    texture->nearest = gltf_whole(sampler, "magFilter", 0) == NEAREST;
}

surf_texture gltf_read_texture(gltf_item reference) {
    surf_texture texture = {0};
    if (!reference.json) return texture;
    read_placement(reference, &texture);
    /* Sets past the model's last are not read, so a picture that lies on one cannot be used. */
    reference.file->high_uv_sets |= texture.uv_set >= SURF_MAX_UV_SETS;
    if (texture.uv_set >= SURF_MAX_UV_SETS) return (surf_texture){0};
    gltf_item item = gltf_link(reference, "index", "textures");
    gltf_read_sampler(gltf_link(item, "sampler", "samplers"), &texture);
    texture.picture = gltf_share_picture(gltf_texture_image(item));
    if (texture.picture) texture.name = item.file->asset->pictures.items[texture.picture - 1].name;
    return texture;
}

typedef struct texture_search {
    char key[KEY_LIMIT];
    surf_extra_texture *found; /* NULL while they are only counted */
    size_t count;
} texture_search;

/* An unknown extension is taken to name its textures as Khronos' do. */
static surf_texture_content content_of(const char *key) {
    if (surf_ends_with(key, "normalTexture")) return SURF_CONTENT_NORMAL;
    if (surf_ends_with(key, "anisotropyTexture")) return SURF_CONTENT_DIRECTION;
    return surf_ends_with(key, "colorTexture") ? SURF_CONTENT_COLOR : SURF_CONTENT_DATA;
}

static bool has_role(const char *key) {
    return surf_starts_with(key, "extensions\n" GLTF_SPECULAR_GLOSSINESS "\n") ||
           strcmp(key, "extensions\nKHR_materials_transmission\ntransmissionTexture") == 0;
}

static void find_textures(gltf_item item, size_t length, texture_search *search);

static void visit_member(gltf_item item, const char *step, size_t length, texture_search *search) {
    size_t size = strlen(step);
    if (length + size + 2 > KEY_LIMIT || strchr(step, GLTF_KEY_STEP) || !strcmp(step, "extras"))
        return;
    search->key[length++] = GLTF_KEY_STEP;
    memcpy(search->key + length, step, size + 1);
    length += size;
    json_t *index = json_object_get(item.json, "index");
    if (!surf_ends_with(step, "Texture") || !json_is_real(index)) {
        find_textures(item, length, search);
    } else if (!has_role(search->key)) {
        char *key =
            search->found ? gltf_allocate(item.file, &item.file->arena, length + 1, 1) : NULL;
        if (key)
            search->found[search->count] = (surf_extra_texture){
                memcpy(key, search->key, length), gltf_read_texture(item), content_of(step), 0};
        search->count++;
    }
}

static void find_textures(gltf_item item, size_t length, texture_search *search) {
    json_t *owner = item.json;
    for (void *at = json_object_iter(owner); at; at = json_object_iter_next(owner, at)) {
        item.json = json_object_iter_value(at);
        visit_member(item, json_object_iter_key(at), length, search);
    }
    for (size_t i = 0; i < json_array_size(owner); i++) {
        char step[24];
        snprintf(step, sizeof step, "%zu", i);
        item.json = json_array_get(owner, i);
        visit_member(item, step, length, search);
    }
}

void gltf_read_extra_textures(gltf_item item, surf_material *material) {
    gltf_item extensions = gltf_object(item, "extensions");
    texture_search search = {.key = "extensions"};
    find_textures(extensions, strlen("extensions"), &search);
    if (!search.count) return;
    search.found = gltf_allocate(item.file, &item.file->arena, search.count, sizeof *search.found);
    search.count = 0;
    find_textures(extensions, strlen("extensions"), &search);
    if (item.file->status != SURF_OK) return;
    material->extra_textures = search.found;
    material->extra_texture_count = search.count;
}
