/* The classic wetsim rules as they are written down: whole canvas, pass by pass, with tables. */
#ifndef TESTS_REFERENCE_CLASSIC_H
#define TESTS_REFERENCE_CLASSIC_H

#include "base/memory.h"
#include "image/image.h"

typedef struct plain_canvas {
    int width, height, step_x, step_y, hold, span, soak;
    int flux[511]; /* by difference + 255 */
    uint8_t *amount, *old_amount;
    uint16_t *age, *old_age;
} plain_canvas;

plain_canvas plain_canvas_make(surf_arena *arena, uint32_t width, uint32_t height,
                               const surf_classic_params *params);
void plain_canvas_stamp(plain_canvas *canvas, const surf_image *mask, int left, int top);
void plain_canvas_tick(plain_canvas *canvas);
uint64_t plain_canvas_digest(const plain_canvas *canvas);
bool plain_canvas_is_dry(const plain_canvas *canvas);

#endif
