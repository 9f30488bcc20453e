/* Two 256 x 256 PBR sets that tile: sandstone blocks, and painted plates with a packed ORM map. */
#include "base/hash.h"
#include "base/noise.h"
#include "generate/wear/pictures.h"
#include "image/normal_map.h"

enum { SIDE = 256 };

typedef struct spot {
    surf_vec3 color;
    float height, roughness, metallic;
} spot;

typedef spot material(int x, int y);

/* -1 to 1. */
static float noise(uint32_t seed, int x, int y, int cell) {
    uint32_t period = (uint32_t)(SIDE / cell);
    return (float)surf_noise2(seed, (int64_t)x * SURF_NOISE_CELL / cell,
                              (int64_t)y * SURF_NOISE_CELL / cell, period, period) /
               32768 -
           1;
}

/* How far inside a box with round corners a point lies. */
static float inside(int x, int y, int width, int height, float corner) {
    float across = fabsf((float)(2 * x + 1 - width)) / 2 - (float)width / 2 + corner;
    float down = fabsf((float)(2 * y + 1 - height)) / 2 - (float)height / 2 + corner;
    if (across > 0 && down > 0) return corner - sqrtf(across * across + down * down);
    return corner - SURF_MAX(across, down);
}

static spot block(int x, int y) {
    int course = y / 32, along = (x + course % 2 * 32 + course / 2 % 2 * 9) % SIDE;
    uint32_t name = surf_hash2(3, (uint32_t)along / 64, (uint32_t)course);
    float face = surf_smoothstep(0.8F, 3.6F,
                                 inside(along % 64, y % 32, 64, 32, 4) + noise(1, x, y, 8) * 0.4F);
    float tone = 0.9F + 0.16F * surf_hash_unit(name) + 0.03F * noise(name, x, y * 4, 32),
          warmth = surf_hash_unit(surf_mix(name));
    surf_vec3 stone =
        surf_scale((surf_vec3){0.76F, 0.63F - 0.06F * warmth, 0.48F - 0.07F * warmth}, tone);
    surf_vec3 mortar = {0.6F, 0.58F, 0.53F};
    float solid = surf_smoothstep(0.1F, 0.45F, face);
    return (spot){surf_along(mortar, surf_sub(stone, mortar), solid),
                  0.3F + face * (0.42F + 0.04F * noise(name, x, y, 16)), 0.85F - 0.2F * solid, 0};
}

static spot plate(int x, int y) {
    bool upper = y < 160;
    int width = upper ? 128 : 64, height = upper ? 160 : 96, u = x % width, v = upper ? y : y - 160;
    float depth = inside(u, v, width, height, 3), face = surf_smoothstep(0.5F, 3, depth);
    float pressed = upper ? surf_smoothstep(22, 27, inside(u, v, width, height, 34)) : 0;
    float du = (float)(u % 32) - 15.5F, dv = (float)SURF_MIN(v, height - 1 - v) - 10;
    float rivet = surf_smoothstep(16, 0, du * du + dv * dv);
    surf_vec3 paint = upper ? (surf_vec3){0.2F, 0.42F, 0.52F} : (surf_vec3){0.86F, 0.66F, 0.16F};
    return (spot){surf_scale(paint, 0.45F + 0.55F * surf_smoothstep(0, 1.5F, depth)),
                  0.25F + 0.4F * face - 0.16F * pressed + 0.25F * rivet, 0.38F, 0};
}

static float height_at(material *at, int x, int y) {
    return at(surf_wrap(x, SIDE), surf_wrap(y, SIDE)).height;
}

static void put(surf_image *image, int x, int y, surf_vec3 value) {
    uint16_t rgba[4] = {surf_unit_to_u16(value.x), surf_unit_to_u16(value.y),
                        surf_unit_to_u16(value.z), 65535};
    surf_image_write16(image, (uint32_t)x, (uint32_t)y, 1, rgba);
}

static surf_vec3 value_of(surf_pbr_map map, material *at, int x, int y) {
    spot s = at(x, y);
    float right = height_at(at, x + 1, y) - height_at(at, x - 1, y),
          down = height_at(at, x, y + 1) - height_at(at, x, y - 1);
    float around = height_at(at, x + 3, y + 3) + height_at(at, x - 3, y + 3) +
                   height_at(at, x + 3, y - 3) + height_at(at, x - 3, y - 3);
    float open = 1 - surf_saturate(around / 4 - s.height) * 1.1F;
    surf_vec3 normal = surf_normal_add_slope((surf_vec3){0, 0, 1}, right * 2.2F, down * 2.2F);
    switch (map) {
    case SURF_PBR_ALBEDO: return s.color;
    case SURF_PBR_NORMAL: return surf_along((surf_vec3){0.5F, 0.5F, 0.5F}, normal, 0.5F);
    case SURF_PBR_ROUGHNESS: return (surf_vec3){.x = s.roughness};
    case SURF_PBR_HEIGHT: return (surf_vec3){.x = s.height};
    default: return (surf_vec3){open, s.roughness, s.metallic};
    }
}

static void make_map(const char *name, material *at, surf_pbr_map map) {
    bool grey = map >= SURF_PBR_ROUGHNESS && map <= SURF_PBR_AO;
    surf_image *image = new_picture(SIDE, SIDE, grey ? SURF_GREY8 : SURF_RGBA8);
    for (int y = 0; y < SIDE; y++)
        for (int x = 0; x < SIDE; x++) put(image, x, y, value_of(map, at, x, y));
    save_picture(name, image);
}

void make_sets(void) {
    make_map("blocks_albedo", block, SURF_PBR_ALBEDO);
    make_map("blocks_normal", block, SURF_PBR_NORMAL);
    make_map("blocks_roughness", block, SURF_PBR_ROUGHNESS);
    make_map("blocks_height", block, SURF_PBR_HEIGHT);
    make_map("blocks_ao", block, SURF_PBR_AO);
    make_map("plates_albedo", plate, SURF_PBR_ALBEDO);
    make_map("plates_normal", plate, SURF_PBR_NORMAL);
    make_map("plates_orm", plate, SURF_PBR_ORM);
}
