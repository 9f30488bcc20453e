/* Materials and lights. */
#include "codec/gltf/file.h"

#include "geom/asset/mix.h"

const char *gltf_keep_name(gltf_item item, const char *fallback) {
    const char *name = gltf_text(item, "name", fallback);
    size_t size = strnlen(name, 1024);
    char *copy = gltf_allocate(item.file, &item.file->arena, size + 1, 1);
    return copy ? memcpy(copy, name, size) : "";
}

static surf_vec3 read_rgb(gltf_item item, const char *key, double fallback) {
    double rgb[3] = {fallback, fallback, fallback};
    gltf_numbers(item, key, 3, rgb);
    return (surf_vec3){surf_saturate((float)rgb[0]), surf_saturate((float)rgb[1]),
                       surf_saturate((float)rgb[2])};
}

static float read_amount(gltf_item item, const char *key, float fallback) {
    float value = gltf_number(item, key, fallback);
    if (value < 0 || value > SURF_MAX_COORDINATE) gltf_fail(item, "`%s` is not from 0 to 1e9", key);
    return value;
}

static surf_color color_of(const double rgba[4]) {
    return (surf_color){surf_saturate((float)rgba[0]), surf_saturate((float)rgba[1]),
                        surf_saturate((float)rgba[2]), surf_saturate((float)rgba[3])};
}

static void read_factors(gltf_item item, gltf_item pbr, surf_material *material) {
    double base[4] = {1, 1, 1, 1};
    gltf_numbers(pbr, "baseColorFactor", 4, base);
    material->base_color = color_of(base);
    material->metallic = surf_saturate(gltf_number(pbr, "metallicFactor", 1));
    material->roughness = surf_saturate(gltf_number(pbr, "roughnessFactor", 1));
    gltf_item glow = gltf_extension(item, "KHR_materials_emissive_strength");
    float strength = read_amount(glow, "emissiveStrength", 1);
    material->emissive = surf_scale(read_rgb(item, "emissiveFactor", 0), strength);
    material->normal_scale = gltf_number(gltf_object(item, "normalTexture"), "scale", 1);
    material->occlusion_strength =
        gltf_number(gltf_object(item, "occlusionTexture"), "strength", 1);
    const char *alpha = gltf_text(item, "alphaMode", "OPAQUE");
    if (strcmp(alpha, "MASK") == 0) material->alpha_mode = SURF_ALPHA_MASK;
    if (strcmp(alpha, "BLEND") == 0) material->alpha_mode = SURF_ALPHA_BLEND;
    material->alpha_cutoff = gltf_number(item, "alphaCutoff", 0.5F);
    material->double_sided = gltf_flag(item, "doubleSided");
    material->unlit = gltf_extension(item, "KHR_materials_unlit").json != NULL;
}

static void read_specular(gltf_item item, surf_material *material) {
    double diffuse[4] = {1, 1, 1, 1};
    gltf_numbers(item, "diffuseFactor", 4, diffuse);
    surf_vec3 specular = read_rgb(item, "specularFactor", 1);
    surf_color factors[2] = {color_of(diffuse), {specular.x, specular.y, specular.z, 0}};
    factors[1].a = surf_saturate(gltf_number(item, "glossinessFactor", 1));
    surf_texture textures[2];
    textures[0] = gltf_read_texture(gltf_object(item, "diffuseTexture"));
    textures[1] = gltf_read_texture(gltf_object(item, "specularGlossinessTexture"));
    gltf_file *file = item.file;
    if (file->status == SURF_OK)
        file->status =
            surf_material_from_specular(file->asset, textures, factors, material, file->err);
}

void gltf_read_material(gltf_item item, surf_material *material) {
    gltf_item pbr = gltf_object(item, "pbrMetallicRoughness");
    material->name = gltf_keep_name(item, "");
    material->source = item.index + 1;
    read_factors(item, pbr, material);
    surf_texture *textures = material->textures;
    textures[SURF_TEXTURE_BASE_COLOR] = gltf_read_texture(gltf_object(pbr, "baseColorTexture"));
    textures[SURF_TEXTURE_ROUGHNESS] = textures[SURF_TEXTURE_METALLIC] =
        gltf_read_texture(gltf_object(pbr, "metallicRoughnessTexture"));
    textures[SURF_TEXTURE_ROUGHNESS].channel = 1;
    textures[SURF_TEXTURE_METALLIC].channel = 2;
    textures[SURF_TEXTURE_NORMAL] = gltf_read_texture(gltf_object(item, "normalTexture"));
    textures[SURF_TEXTURE_OCCLUSION] = gltf_read_texture(gltf_object(item, "occlusionTexture"));
    textures[SURF_TEXTURE_EMISSIVE] = gltf_read_texture(gltf_object(item, "emissiveTexture"));
    gltf_item specular = gltf_extension(item, GLTF_SPECULAR_GLOSSINESS);
    if (specular.json) read_specular(specular, material);
    gltf_item glass = gltf_extension(item, "KHR_materials_transmission");
    material->transmission = surf_saturate(gltf_number(glass, "transmissionFactor", 0));
    textures[SURF_TEXTURE_TRANSMISSION] =
        gltf_read_texture(gltf_object(glass, "transmissionTexture"));
    if (item.file->detail != GLTF_WHOLE) return;
    gltf_item lightmap = gltf_extension(item, GLTF_LIGHTMAP);
    textures[SURF_TEXTURE_LIGHTMAP] = gltf_read_texture(lightmap);
    if (lightmap.json) material->lightmap_scale = read_amount(lightmap, "intensity", 1);
    if (lightmap.json) material->lightmap_kind = SURF_LIGHTMAP_SRGB;
    gltf_read_extra_textures(item, material);
}

surf_model_light gltf_read_light(const gltf_placed *placed) {
    gltf_file *file = placed->node.file;
    uint32_t index =
        gltf_needed_whole(gltf_extension(placed->node, "KHR_lights_punctual"), "light");
    json_t *lights = gltf_array(gltf_extension(gltf_root(file), "KHR_lights_punctual"), "lights");
    gltf_item item = {file, json_array_get(lights, index), "lights", index};
    surf_model_light light = {.color = read_rgb(item, "color", 1)};
    const char *type = gltf_text(item, "type", "");
    if (strcmp(type, "spot") == 0)
        light.type = SURF_MODEL_LIGHT_SPOT;
    else if (strcmp(type, "directional") == 0)
        light.type = SURF_MODEL_LIGHT_SUN;
    else if (strcmp(type, "point") != 0)
        gltf_fail(item, "there is no such point, spot or directional light");
    light.position = surf_transform(&placed->world, (surf_vec3){0, 0, 0}, 1);
    light.direction = surf_unit(surf_transform(&placed->world, (surf_vec3){0, 0, -1}, 0));
    if (surf_is_zero(light.direction)) light.direction = (surf_vec3){0, 0, -1};
    if (!(surf_length(light.position) <= SURF_MAX_COORDINATE))
        gltf_fail(placed->node, "its light is past the limit of 1e9 from the origin");
    light.intensity = read_amount(item, "intensity", 1);
    light.range = read_amount(item, "range", 0);
    gltf_item spot = gltf_object(item, "spot");
    light.inner_angle = read_amount(spot, "innerConeAngle", 0);
    light.outer_angle = read_amount(spot, "outerConeAngle", SURF_PI_F / 4);
    if (light.inner_angle > SURF_PI_F || light.outer_angle > SURF_PI_F)
        gltf_fail(item, "its cone's angles are not in radians");
    return light;
}
