/* A material and its textures as glTF. */
#include "codec/gltf/glb_document.h"

static uint32_t share_image(glb_document *doc, const char *path) {
    surf_buffer uri = {0};
    glb_put_uri(&uri, path);
    const char *text =
        uri.failed ? NULL : surf_arena_printf(&doc->arena, "{\"uri\":\"%s\"}", (char *)uri.data);
    surf_buffer_free(&uri);
    return glb_share(doc, GLB_IMAGES, text);
}

static uint32_t share_sampler(glb_document *doc, const surf_texture *texture) {
    enum { NEAREST = 9728, LINEAR = 9729, LINEAR_MIPMAP_LINEAR = 9987 };
    static const int wraps[] = {10497, 33071, 33648};
    bool atlas = texture->wrap[0] == SURF_TEXTURE_CLAMP && texture->wrap[1] == SURF_TEXTURE_CLAMP;
    return glb_share(doc, GLB_SAMPLERS,
                     surf_arena_printf(
                         &doc->arena,
                         "{\"magFilter\":%d,\"minFilter\":%d,\"wrapS\":%d,\"wrapT\":%d}",
                         texture->nearest ? NEAREST : LINEAR, atlas ? LINEAR : LINEAR_MIPMAP_LINEAR,
                         wraps[texture->wrap[0]], wraps[texture->wrap[1]]));
}

/* Starts an object's only extension, and lists it as used. */
static void open_extension(glb_document *doc, surf_buffer *out, const char *name) {
    glb_share(doc, GLB_EXTENSIONS, surf_arena_printf(&doc->arena, "\"%s\"", name));
    surf_put_format(out, ",\"extensions\":{\"%s\":{", name);
}

static void put_transform(glb_document *doc, surf_buffer *out, const float matrix[6]) {
    double turn = surf_atan2(-matrix[1], matrix[0]), sine = surf_sin(turn), cosine = surf_cos(turn);
    float scale[2] = {(float)(matrix[0] * cosine - matrix[1] * sine),
                      (float)(matrix[2] * sine + matrix[3] * cosine)};
    open_extension(doc, out, "KHR_texture_transform");
    surf_put_format(out, "\"rotation\":%.9g", turn);
    glb_put_floats(out, "scale", scale, 2);
    glb_put_floats(out, "offset", matrix + 4, 2);
    surf_put_text(out, "}}");
}

static bool is_written(const glb_document *doc, const surf_texture *texture) {
    return texture->name && texture->uv_set < doc->uv_sets;
}

static void put_reference(glb_document *doc, surf_buffer *out, const surf_texture *texture) {
    uint32_t image = share_image(doc, texture->name), sampler = share_sampler(doc, texture);
    const char *text =
        surf_arena_printf(&doc->arena, "{\"sampler\":%u,\"source\":%u}", sampler, image);
    surf_put_format(out, "\"index\":%u,\"texCoord\":%u", glb_share(doc, GLB_TEXTURES, text),
                    texture->uv_set);
    if (texture->transformed) put_transform(doc, out, texture->transform);
}

static void put_texture(glb_document *doc, surf_buffer *out, const surf_material *material,
                        surf_texture_role role) {
    static const char *const keys[SURF_TEXTURE_ROLES] = {
        "baseColor", "metallicRoughness", NULL, "normal", "occlusion", "emissive"};
    if (!keys[role] || !is_written(doc, &material->textures[role])) return;
    surf_put_format(out, ",\"%sTexture\":{", keys[role]);
    put_reference(doc, out, &material->textures[role]);
    if (role == SURF_TEXTURE_NORMAL) glb_put_floats(out, "scale", &material->normal_scale, 1);
    if (role == SURF_TEXTURE_OCCLUSION)
        glb_put_floats(out, "strength", &(float){surf_saturate(material->occlusion_strength)}, 1);
    surf_put_u8(out, '}');
}

static void put_extensions(glb_document *doc, surf_buffer *out, const surf_material *material,
                           float glow) {
    if (material->unlit || glow > 1) {
        open_extension(doc, out,
                       material->unlit ? "KHR_materials_unlit" : "KHR_materials_emissive_strength");
        if (!material->unlit) surf_put_format(out, "\"emissiveStrength\":%.9g", glow);
        surf_put_text(out, "}}");
    }
    const surf_texture *lightmap = &material->textures[SURF_TEXTURE_OCCLUSION];
    if (doc->model->lightmap_scale == 0 || !is_written(doc, lightmap)) return;
    surf_put_text(out, ",\"extras\":{\"lightmap\":{");
    put_reference(doc, out, lightmap);
    glb_put_floats(out, "intensity", &doc->model->lightmap_scale, 1);
    surf_put_text(out, "}}");
}

uint32_t glb_add_material(glb_document *doc, const surf_material *material) {
    uint32_t number;
    surf_buffer *out = glb_add(doc, GLB_MATERIALS, &number);
    surf_put_u8(out, '{');
    glb_put_name(out, material->name);
    surf_put_format(out,
                    ",\"pbrMetallicRoughness\":{\"metallicFactor\":%.9g,\"roughnessFactor\":%.9g",
                    surf_saturate(material->metallic), surf_saturate(material->roughness));
    surf_color color = material->base_color;
    float base[4] = {color.r, color.g, color.b, color.a}, emissive[3], glow = 1;
    for (int c = 0; c < 4; c++) base[c] = surf_saturate(base[c]);
    glb_put_floats(out, "baseColorFactor", base, 4);
    for (int role = 0; role < SURF_TEXTURE_ROLES; role++) {
        put_texture(doc, out, material, (surf_texture_role)role);
        if (role == SURF_TEXTURE_METALLIC) surf_put_u8(out, '}');
    }
    for (int c = 0; c < 3; c++) glow = SURF_MAX(glow, surf_axis(material->emissive, c));
    for (int c = 0; c < 3; c++)
        emissive[c] = surf_saturate(surf_axis(material->emissive, c) / glow);
    if (emissive[0] + emissive[1] + emissive[2] > 0)
        glb_put_floats(out, "emissiveFactor", emissive, 3);
    if (material->alpha_mode == SURF_ALPHA_BLEND) surf_put_text(out, ",\"alphaMode\":\"BLEND\"");
    if (material->alpha_mode == SURF_ALPHA_MASK)
        surf_put_format(out, ",\"alphaMode\":\"MASK\",\"alphaCutoff\":%.9g",
                        SURF_MAX(0.0F, material->alpha_cutoff));
    if (material->double_sided) surf_put_text(out, ",\"doubleSided\":true");
    put_extensions(doc, out, material, glow);
    surf_put_u8(out, '}');
    return number;
}
