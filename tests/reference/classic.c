#include "reference/classic.h"

#include "base/hash.h"
#include "base/maths.h"

#include <string.h>

plain_canvas plain_canvas_make(surf_arena *arena, uint32_t width, uint32_t height,
                               const surf_classic_params *params) {
    size_t area = (size_t)width * height;
    plain_canvas c = {.width = (int)width,
                      .height = (int)height,
                      .hold = (int)fmaxf(1, roundf(params->drip_rate * 255)),
                      .span = (int)params->dry_ticks,
                      .soak = (int)roundf(params->absorbency * 255)};
    c.amount = SURF_NEW(arena, uint8_t, area);
    c.old_amount = SURF_NEW(arena, uint8_t, area);
    c.age = SURF_NEW(arena, uint16_t, area);
    c.old_age = SURF_NEW(arena, uint16_t, area);
    float x = params->gravity[0], y = params->gravity[1];
    if (fabsf(x) >= fabsf(y))
        c.step_x = (x > 0) - (x < 0);
    else
        c.step_y = (y > 0) - (y < 0);
    for (int d = -255; d <= 255; d++)
        c.flux[d + 255] = (int)roundf(params->spread_rate * 0.25F * (float)d);
    return c;
}

/* A texel's index, or -1 off the canvas. */
static int index_of(const plain_canvas *c, int x, int y) {
    return x >= 0 && y >= 0 && x < c->width && y < c->height ? y * c->width + x : -1;
}

void plain_canvas_stamp(plain_canvas *canvas, const surf_image *mask, int left, int top) {
    const uint8_t *coverage = mask->pixels;
    for (int y = 0; y < (int)mask->height; y++)
        for (int x = 0; x < (int)mask->width; x++, coverage++) {
            int p = index_of(canvas, left + x, top + y);
            if (p < 0 || *coverage == 0) continue;
            canvas->amount[p] = (uint8_t)SURF_MIN(255, canvas->amount[p] + *coverage);
            canvas->age[p] = 0;
        }
}

static void remember(plain_canvas *c) {
    size_t area = (size_t)c->width * (size_t)c->height;
    memcpy(c->old_amount, c->amount, area);
    memcpy(c->old_age, c->age, area * sizeof *c->age);
}

static bool was_wet(const plain_canvas *c, int p) {
    return p >= 0 && c->old_age[p] < c->span;
}

static int surplus(const plain_canvas *c, int p) {
    return was_wet(c, p) ? SURF_MAX(0, c->old_amount[p] - c->hold) : 0;
}

static void drip(plain_canvas *c) {
    remember(c);
    for (int y = 0, p = 0; y < c->height; y++)
        for (int x = 0; x < c->width; x++, p++) {
            int q = index_of(c, x - c->step_x, y - c->step_y), arrives = surplus(c, q);
            int amount = c->old_amount[p] - surplus(c, p) + arrives;
            c->amount[p] = (uint8_t)SURF_MIN(255, amount);
            if (arrives > 0 && (c->old_amount[p] == 0 || c->old_age[q] < c->old_age[p]))
                c->age[p] = c->old_age[q];
        }
}

static void spread_texel(plain_canvas *c, int x, int y) {
    int p = index_of(c, x, y), amount = c->old_amount[p];
    int around[4] = {index_of(c, x - 1, y), index_of(c, x + 1, y), index_of(c, x, y - 1),
                     index_of(c, x, y + 1)};
    for (int i = 0; i < 4; i++) {
        int q = around[i];
        int inflow = was_wet(c, q) ? c->flux[c->old_amount[q] - c->old_amount[p] + 255] : 0;
        amount += inflow;
        if (inflow > 0 && c->old_age[q] < c->age[p]) c->age[p] = c->old_age[q];
    }
    c->amount[p] = (uint8_t)SURF_CLAMP(amount, 0, 255);
    if (amount <= 0) c->age[p] = 0;
}

static void advance(plain_canvas *c) {
    for (int p = 0; p < c->width * c->height; p++) {
        int age = c->age[p];
        if (c->amount[p] == 0 || age >= c->span) continue;
        int left = c->amount[p] - ((age + 1) * c->soak / c->span - age * c->soak / c->span);
        c->amount[p] = (uint8_t)SURF_MAX(0, left);
        c->age[p] = (uint16_t)(left > 0 ? age + 1 : 0);
    }
}

void plain_canvas_tick(plain_canvas *canvas) {
    if (canvas->step_x != 0 || canvas->step_y != 0) drip(canvas);
    remember(canvas);
    for (int y = 0; y < canvas->height; y++)
        for (int x = 0; x < canvas->width; x++)
            if (was_wet(canvas, y * canvas->width + x)) spread_texel(canvas, x, y);
    advance(canvas);
}

uint64_t plain_canvas_digest(const plain_canvas *canvas) {
    uint64_t hash = SURF_FNV_START;
    for (int p = 0; p < canvas->width * canvas->height; p++) {
        uint8_t bytes[3] = {canvas->amount[p], (uint8_t)canvas->age[p],
                            (uint8_t)(canvas->age[p] >> 8)};
        hash = surf_fnv(hash, bytes, 3);
    }
    return hash;
}

bool plain_canvas_is_dry(const plain_canvas *canvas) {
    for (int p = 0; p < canvas->width * canvas->height; p++)
        if (canvas->amount[p] > 0 && canvas->age[p] < canvas->span) return false;
    return true;
}
