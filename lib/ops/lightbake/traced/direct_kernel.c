/* A lamp's falloff, cone and angle of incidence, over a batch of points. */
#include "base/lanes.h"
#include "ops/lightbake/traced/integrator.h"

/* A surface this far past edge-on still gets a sun's wrapped light. */
#define SUN_HORIZON (-0.01F)

static inline f32v fall_off(const surf_lamp *lamp, f32v distance) {
    f32v zero = f32v_splat(0), x = distance * lamp->fade;
    switch (lamp->falloff) {
    case SURF_FALLOFF_LINEAR: return f32v_max(1 - x, zero);
    case SURF_FALLOFF_INVERSE: return 1 / x;
    case SURF_FALLOFF_INVERSE_SQUARE: return 1 / (x * x);
    case SURF_FALLOFF_SOFT_SQUARE: return 1 / ((x + 1) * (x + 1));
    case SURF_FALLOFF_WINDOWED:
        return f32v_max(1 - (x * x) * (x * x), zero) / (distance * distance);
    default: return f32v_splat(1);
    }
}

static inline f32v within_cone(const surf_lamp *lamp, f32v cosine) {
    f32v zero = f32v_splat(0), one = f32v_splat(1);
    if (!(lamp->cos_inner > lamp->cos_outer))
        return f32v_select(cosine >= lamp->cos_outer, one, zero);
    f32v share = (cosine - lamp->cos_outer) / (lamp->cos_inner - lamp->cos_outer);
    share = f32v_min(f32v_max(share, zero), one);
    return lamp->eased_cone ? share * share : share;
}

uint64_t KERNEL(surf_lamp_reach)(const surf_lamp *lamp, const surf_receivers *batch, float *amount,
                                 surf_bundle *rays) {
    uint64_t reached = 0;
    surf_vec3 from = lamp->position, aim = lamp->direction;
    for (uint32_t i = 0; i < batch->count; i += LANES) {
        f32v x = f32v_load(batch->x + i) - from.x, y = f32v_load(batch->y + i) - from.y;
        f32v z = f32v_load(batch->z + i) - from.z;
        f32v length = f32v_sqrt(x * x + y * y + z * z);
        f32v inverse = 1 / f32v_max(length, f32v_splat(1e-18F));
        x *= inverse;
        y *= inverse;
        z *= inverse;
        f32v facing = -(x * f32v_load(batch->nx + i) + y * f32v_load(batch->ny + i) +
                        z * f32v_load(batch->nz + i));
        if (batch->two_sided) facing = f32v_abs(facing);
        f32v value = fall_off(lamp, f32v_max(length, f32v_splat(lamp->nearest))) * lamp->power;
        value *= facing * (1 - lamp->wrap) + lamp->wrap;
        if (lamp->has_cone) value *= within_cone(lamp, x * aim.x + y * aim.y + z * aim.z);
        i32v lit = (facing >= 0) & (f32v_abs(value) > 0) & (length > 0) &
                   (i32v_index() < (int32_t)(batch->count - i));
        reached |= (uint64_t)i32v_bits(lit) << i;
        f32v_store(amount + i, f32v_select(lit, value, f32v_splat(0)));
        f32v_store(rays->x + i, x);
        f32v_store(rays->y + i, y);
        f32v_store(rays->z + i, z);
        /* Just short, so that rounding cannot carry a ray on into the point's own surface. */
        f32v_store(rays->reach + i, length * (1 - 0x1p-20F));
    }
    rays->origin = from;
    rays->count = batch->count;
    return reached;
}

void KERNEL(surf_lamp_add)(float (*sums)[SURF_BATCH], const float *amount, const float *factor,
                           surf_vec3 color, uint32_t count) {
    for (uint32_t i = 0; i < count; i += LANES) {
        f32v light = f32v_load(amount + i);
        if (factor) light *= f32v_load(factor + i);
        f32v_store(sums[0] + i, f32v_load(sums[0] + i) + light * color.x);
        f32v_store(sums[1] + i, f32v_load(sums[1] + i) + light * color.y);
        f32v_store(sums[2] + i, f32v_load(sums[2] + i) + light * color.z);
    }
}

uint64_t KERNEL(surf_sun_reach)(const surf_lamp *lamp, surf_vec3 to_sun,
                                const surf_receivers *batch, float *amount) {
    uint64_t reached = 0;
    for (uint32_t i = 0; i < batch->count; i += LANES) {
        f32v facing = f32v_load(batch->nx + i) * to_sun.x + f32v_load(batch->ny + i) * to_sun.y +
                      f32v_load(batch->nz + i) * to_sun.z;
        if (batch->two_sided) facing = f32v_abs(facing);
        if (batch->curved) facing = f32v_max(facing, f32v_splat(0));
        f32v share = f32v_max(facing, f32v_splat(0)) * (1 - lamp->wrap) + lamp->wrap;
        i32v lit =
            (facing >= SUN_HORIZON) & (share > 0) & (i32v_index() < (int32_t)(batch->count - i));
        reached |= (uint64_t)i32v_bits(lit) << i;
        f32v_store(amount + i, f32v_select(lit, share * lamp->power, f32v_splat(0)));
    }
    return reached;
}

void KERNEL(surf_sun_add)(float *sums, const float *amount, uint64_t open) {
    for (uint32_t i = 0; open; i += LANES, open >>= LANES) {
        i32v lit = (i32v_splat((int32_t)(open & 0xff)) >> i32v_index() & 1) != 0;
        f32v sum = f32v_load(sums + i);
        f32v_store(sums + i, f32v_select(lit, sum + f32v_load(amount + i), sum));
    }
}
