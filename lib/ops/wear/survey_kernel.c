#include "ops/wear/survey_kernel.h"

#include "ops/wear/engine.h"
#include "ops/wear/vectors.h"

void KERNEL(surf_wear_sum)(wear_sum sum, const uint8_t *a, const uint8_t *b, size_t count,
                           uint8_t *out) {
    size_t i = 0;
    if (sum.greatest) {
        for (; i + VECTOR_BYTES <= count; i += VECTOR_BYTES)
            u8v_store(out + i, u8v_max(u8v_load(a + i), u8v_load(b + i)));
        for (; i < count; i++) out[i] = SURF_MAX(a[i], b[i]);
        return;
    }
    float times_a = (float)sum.times_a / 256, times_b = (float)sum.times_b / 256;
    for (; i < count; i += LANES) {
        f32v value = load_bytes(a + i) * times_a + load_bytes(b + i) * times_b;
        store_bytes(out + i, value + (float)sum.plus / 256, count - i);
    }
}

bool KERNEL(surf_wear_lightness)(const uint8_t *restrict rgba, size_t count,
                                 uint8_t *restrict lightness, uint8_t *restrict solid) {
    uint8_t all = 255;
    for (size_t i = 0; i < count; i++) {
        lightness[i] = wear_lightness(rgba + 4 * i);
        solid[i] = rgba[4 * i + 3] ? 255 : 0;
        all &= solid[i];
    }
    return !all;
}
