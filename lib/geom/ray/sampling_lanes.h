/* The arithmetic of sampling.h, shared by its calls for one sample and its kernel for many. */
#ifndef SURF_GEOM_RAY_SAMPLING_LANES_H
#define SURF_GEOM_RAY_SAMPLING_LANES_H

#include "base/lanes.h"
#include "geom/ray/sampling.h"

#define GOLDEN_STEP 0x9e3779b9U /* 2^32 over the golden ratio */
#define BELOW_ONE 0x1.fffffep-1F

SURF_DECLARE_KERNEL(void, surf_fill_hemisphere, const surf_hemisphere *rays, uint32_t first,
                    surf_bundle *bundle);
SURF_DECLARE_KERNEL(void, surf_fill_square, const surf_hemisphere *rays, uint32_t first,
                    surf_bundle *bundle);
SURF_DECLARE_KERNEL(void, surf_turn_square, const surf_hemisphere *rays, surf_vec3 tangent,
                    surf_bundle *bundle);

/* x rises with the index, so that a run of points is a narrow wedge of directions. */
static inline void lattice_points(u32v index, uint32_t count, surf_vec2 shift, f32v *x, f32v *y) {
    *x = f32v_min((f32v_from_int((i32v)index) + shift.x) / (float)count, f32v_splat(BELOW_ONE));
    u32v fraction = (index * GOLDEN_STEP >> 8) + (uint32_t)(shift.y * 0x1p24F);
    *y = f32v_from_int((i32v)(fraction & 0xffffff)) * 0x1p-24F;
}

/* The point of the unit circle at `turn` (0 to 1), from Taylor series for half the angle. */
static inline void circle_points(f32v turn, f32v *x, f32v *y) {
    f32v a = (turn - 0.5F) * SURF_PI_F, q = a * a;
    f32v sine = 1.0F / 362880 - q * (1.0F / 39916800);
    sine = a * (1 + q * (-1.0F / 6 + q * (1.0F / 120 + q * (-1.0F / 5040 + q * sine))));
    f32v cosine = 1.0F / 40320 + q * (-1.0F / 3628800 + q * (1.0F / 479001600));
    cosine = 1 + q * (-0.5F + q * (1.0F / 24 + q * (-1.0F / 720 + q * cosine)));
    *x = sine * sine - cosine * cosine;
    *y = -2 * sine * cosine;
}

#endif
