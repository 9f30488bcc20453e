/* Clean colours with no light or dirt in them, since the recipes add both. */
#include "room.h"

#include "base/hash.h"
#include "base/noise.h"

#define JOINT 0.009F /* half the width of mortar, in metres */
#define STONE_BASE 0.78F

static surf_vec3 rgb(uint32_t hex) {
    return (surf_vec3){(float)(hex >> 16) / 255, (float)(hex >> 8 & 255) / 255,
                       (float)(hex & 255) / 255};
}

static surf_vec3 mix(surf_vec3 a, surf_vec3 b, float share) {
    return surf_along(a, surf_sub(b, a), share);
}

/* From -0.5 to 0.5, with cells of 1 / frequency. */
static float noise(uint32_t seed, surf_vec3 at, float frequency) {
    at = surf_scale(at, frequency * SURF_NOISE_CELL);
    return (float)surf_noise3(seed, (int64_t)at.x, (int64_t)at.y, (int64_t)at.z) / 65535 - 0.5F;
}

static float fraction(float x) {
    return x - floorf(x);
}

/* Where a point lies on the plane that its normal faces most. */
static surf_vec2 flatten(surf_vec3 at, surf_vec3 normal) {
    if (fabsf(normal.y) > 0.7F) return (surf_vec2){at.x, at.z};
    return (surf_vec2){fabsf(normal.x) > fabsf(normal.z) ? at.z : at.x, at.y};
}

/* Courses of blocks of uneven length. */
static surf_vec3 blocks(surf_vec3 tint, surf_vec3 world, surf_vec3 normal, surf_vec2 size) {
    surf_vec2 at = flatten(world, normal);
    at.x += 0.012F * noise(1, world, 9);
    at.y += 0.012F * noise(2, world, 9);
    uint32_t row = (uint32_t)surf_floor_to_int(at.y / size.y);
    float along = at.x / size.x + surf_hash_unit(surf_mix(row + 3));
    along += 0.55F * noise(row, (surf_vec3){along, 0, 0}, 0.9F);
    uint32_t hash = surf_hash2(4, (uint32_t)surf_floor_to_int(along), row);
    float edge = SURF_MIN((0.5F - fabsf(fraction(along) - 0.5F)) * size.x,
                          (0.5F - fabsf(fraction(at.y / size.y) - 0.5F)) * size.y);
    if (edge < JOINT) return surf_scale(tint, 0.58F);
    float warmth = 0.09F * (surf_hash_unit(surf_mix(hash)) - 0.5F);
    float shade = 0.88F + 0.22F * surf_hash_unit(hash) + 0.1F * noise(hash, world, 7) +
                  0.05F * noise(5, world, 24) - (edge < 2.5F * JOINT ? 0.06F : 0);
    return surf_mul(tint, (surf_vec3){shade + warmth, shade, shade - warmth});
}

/* `at` has x along the grain. */
static surf_vec3 grain(surf_vec3 tint, surf_vec3 at, uint32_t seed) {
    at.x *= 0.06F;
    float rings = fabsf(fraction(5 * noise(seed, at, 9)) - 0.5F);
    return surf_scale(tint, 0.9F + 0.2F * rings + 0.14F * noise(seed + 1, at, 45));
}

static surf_vec3 board(surf_vec3 tint, surf_vec3 at, float across, float width) {
    uint32_t hash = surf_mix((uint32_t)surf_floor_to_int(across / width) + 77);
    if (fabsf(fraction(across / width) - 0.5F) > 0.5F - 0.005F / width)
        return surf_scale(tint, 0.5F);
    return grain(surf_scale(tint, 0.9F + 0.18F * surf_hash_unit(hash)), at, hash);
}

static surf_vec3 timber(const solid *of, surf_vec3 at) {
    if (of->half.y > of->half.x && of->half.y > of->half.z)
        at = (surf_vec3){at.y, at.x, at.z};
    else if (of->half.z > of->half.x)
        at = (surf_vec3){at.z, at.y, at.x};
    return grain(rgb(of->tint), at, (uint32_t)surf_floor_to_int(100 * (of->at.x + of->at.z)));
}

static surf_vec3 staves(const solid *of, surf_vec3 at, surf_vec3 normal) {
    if (normal.y > 0.9F) return board(rgb(of->tint), at, at.z, 0.11F);
    float from_middle = fabsf(at.y / of->half.y - 0.5F);
    if (fabsf(from_middle - 0.4F) < 0.035F || fabsf(from_middle - 0.17F) < 0.03F)
        return rgb(0x505058);
    float round = (float)surf_atan2(at.z, at.x) * 0.3F;
    return board(rgb(of->tint), (surf_vec3){at.y, round, 0}, round, 0.6F * SURF_PI_F / 14);
}

static surf_vec3 rug(const solid *of, surf_vec3 at) {
    surf_vec3 field = rgb(of->tint), navy = rgb(0x2c3e5c), gold = rgb(0xd8b070), color = field;
    float inset = SURF_MIN(of->half.x - fabsf(at.x), of->half.z - fabsf(at.z));
    float diamond = fabsf(at.x) / 0.62F + fabsf(at.z) / 0.4F;
    float lattice = fabsf(fraction(at.x / 0.12F) - 0.5F) + fabsf(fraction(at.z / 0.12F) - 0.5F);
    if (inset < 0.22F) {
        if (inset > 0.04F) color = inset < 0.065F || inset > 0.195F ? gold : navy;
        float along = of->half.x - fabsf(at.x) < of->half.z - fabsf(at.z) ? at.z : at.x;
        if (fabsf(fraction(along / 0.14F) - 0.5F) * 0.14F + fabsf(inset - 0.13F) < 0.04F)
            color = gold;
    } else if (diamond < 1) {
        const surf_vec3 rings[] = {gold, gold, field, field, gold, navy, navy, navy, navy, gold};
        color = rings[(int)(diamond * 9.99F)];
    } else if (lattice < 0.2F) {
        color = mix(field, gold, 0.45F);
    }
    return surf_scale(color, 1 + 0.1F * noise(6, at, 30));
}

static surf_vec3 book(const solid *of, surf_vec3 at, surf_vec3 normal) {
    bool upright = of->half.y > of->half.x;
    if (upright ? normal.y > 0.9F && fabsf(at.x) < of->half.x - 0.008F
                : normal.y < 0.1F && fabsf(at.y) < of->half.y - 0.008F)
        return rgb(0xe4d8b8);
    return upright && fabsf(fabsf(at.y) - 0.6F * of->half.y) < 0.009F ? rgb(0xd8b070)
                                                                      : rgb(of->tint);
}

static surf_vec3 albedo_at(const solid *of, surf_vec3 world, surf_vec3 local, surf_vec3 normal) {
    surf_vec3 tint = rgb(of->tint);
    surf_vec2 brick = {0.44F, STONE_BASE / 4};
    switch (of->finish) {
    case WALL:
        if (world.y < STONE_BASE) return blocks(tint, world, normal, brick);
        return surf_scale(rgb(0xdcd0b8),
                          1 + 0.05F * noise(7, world, 3) + 0.025F * noise(8, world, 14));
    case MASONRY: return blocks(tint, world, normal, brick);
    case HEARTH: return blocks(surf_scale(tint, 0.5F), world, normal, (surf_vec2){0.22F, 0.1F});
    case FLAGS: return blocks(tint, world, normal, (surf_vec2){0.7F, 2 * ROOM_HALF / 9});
    case TIMBER: return timber(of, local);
    case PLANKS:
        return board(tint, local, fabsf(normal.y) > 0.7F ? local.z : local.y + 0.07F, 0.155F);
    case STAVES: return staves(of, local, normal);
    case RUG: return rug(of, local);
    case BOOK: return book(of, local, normal);
    case EMBERS:
    case FLAME: return rgb(0x201410);
    default: return surf_scale(tint, 1 + 0.1F * noise(9, world, 14));
    }
}

paint paint_at(const solid *of, surf_vec3 world, surf_vec3 local, surf_vec3 normal) {
    paint out = {.albedo = albedo_at(of, world, local, normal)};
    if (of->finish == FLAME) out.emission = mix(rgb(0xffcc58), rgb(0xd86410), local.y / of->half.y);
    if (of->finish == EMBERS)
        out.emission =
            surf_scale(rgb(0xb83808), surf_smoothstep(-0.15F, 0.3F, noise(10, world, 22)));
    return out;
}
