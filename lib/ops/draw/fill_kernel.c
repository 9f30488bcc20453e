/* A block is LANES pixels: their places are one vector of floats, and their colours two vectors of
 * 16-bit channels. Factors from 0 to 1 are kept negated, as 0 to -32768, so that 1 is exact. */
#include "ops/draw/fill.h"

#include "base/lanes.h"

#define INLINE static inline __attribute__((always_inline))
#define FAR 0x1p100      /* places are held to this, so that floats stay finite */
#define WRAP_FAR 0x1p22F /* and to this before they wrap, so that they fit an integer */
enum { HALF = LANES / 2, QUEUE = 32 };

typedef struct block {
    i16v half[2];
} block;

/* a * b / 32768, rounded */
INLINE i16v scaled(i16v a, i16v b) {
#if defined(SURF_AVX2)
    return (i16v)_mm256_mulhrs_epi16((__m256i)a, (__m256i)b);
#elif defined(SURF_NEON)
    return vqrdmulhq_s16(a, b);
#else
    typedef int32_t wide __attribute__((vector_size(2 * VECTOR_BYTES)));
    wide product = __builtin_convertvector(a, wide) * __builtin_convertvector(b, wide);
    return __builtin_convertvector((product + 0x4000) >> 15, i16v);
#endif
}

INLINE i16v lerp(i16v a, i16v b, i16v share) {
    return a + scaled(b - a, share);
}

/* Pixels whose first two channels are a lane of `first`, and whose others one of `second`. */
INLINE block interleave(u32v first, u32v second) {
#ifdef SURF_AVX2
    __m256i low = _mm256_unpacklo_epi32((__m256i)first, (__m256i)second);
    __m256i high = _mm256_unpackhi_epi32((__m256i)first, (__m256i)second);
    return (block){{(i16v)_mm256_permute2x128_si256(low, high, 0x20),
                    (i16v)_mm256_permute2x128_si256(low, high, 0x31)}};
#else
    return (block){{(i16v)(u32v){first[0], second[0], first[1], second[1]},
                    (i16v)(u32v){first[2], second[2], first[3], second[3]}}};
#endif
}

INLINE i16v alphas(i16v p) {
#ifdef SURF_AVX2
    return (i16v)_mm256_shufflehi_epi16(_mm256_shufflelo_epi16((__m256i)p, 0xff), 0xff);
#else
    return (i16v){p[3], p[3], p[3], p[3], p[7], p[7], p[7], p[7]};
#endif
}

INLINE i16v pixels_splat(surf_pixel pixel) {
    typedef int64_t quads __attribute__((vector_size(VECTOR_BYTES)));
    int64_t bits;
    memcpy(&bits, &pixel, sizeof bits);
    return (i16v)(bits - (quads){0});
}

/* HALF texels, and the one to the right of each. */
INLINE block fetch_pairs(const surf_pixel *texels, const uint32_t *at) {
#ifdef SURF_AVX2
    __m256i even =
        _mm256_loadu2_m128i((const void *)(texels + at[2]), (const void *)(texels + at[0]));
    __m256i odd =
        _mm256_loadu2_m128i((const void *)(texels + at[3]), (const void *)(texels + at[1]));
    return (block){
        {(i16v)_mm256_unpacklo_epi64(even, odd), (i16v)_mm256_unpackhi_epi64(even, odd)}};
#else
    u32v even = u32v_load(texels + at[0]), odd = u32v_load(texels + at[1]);
    return (block){{(i16v)(u32v){even[0], even[1], odd[0], odd[1]},
                    (i16v)(u32v){even[2], even[3], odd[2], odd[3]}}};
#endif
}

/* A plane along one row. */
typedef struct ramp {
    float start, step;
} ramp;

INLINE ramp ramp_of(surf_gradient plane, surf_point first, double period) {
    double start = surf_gradient_at(plane, first);
    if (period > 0) start -= floor(start / period) * period;
    return (ramp){(float)SURF_CLAMP(start, -FAR, FAR), (float)SURF_CLAMP(plane.dx, -FAR, FAR)};
}

INLINE f32v ramp_at(ramp r, int32_t first) {
    return r.start + f32v_from_int(i32v_index() + first) * r.step;
}

INLINE f32v held(f32v v, float low, float high) {
    return f32v_min(f32v_max(v, f32v_splat(low)), f32v_splat(high));
}

INLINE f32v remainder_of(f32v v, float period) {
    v = held(v, -WRAP_FAR, WRAP_FAR);
    f32v turns = v / period;
    i32v whole = i32v_from_float(turns);
    return v - f32v_from_int(whole + (f32v_from_int(whole) > turns)) * period;
}

/* The place along one axis of an image, in 1/32768 of a texel. */
INLINE i32v texel_place(const surf_fill *fill, int axis, f32v place, bool linear, bool wraps) {
    float size = (float)(axis == 0 ? fill->paint->width : fill->paint->height);
    if (wraps && fill->wrap == SURF_PAINT_MIRROR)
        place = size - f32v_abs(remainder_of(place, 2 * size) - size);
    if (linear) place -= 0.5F;
    if (wraps && fill->wrap == SURF_PAINT_REPEAT) place = remainder_of(place, size);
    return i32v_from_float(held(place, fill->low[axis], fill->high[axis]) * 32768);
}

INLINE block shares_of(i32v place) {
    u32v share = (u32v)place & 0x7fff;
    share |= share << 16;
    return interleave(share, share);
}

/* A block that is yet to be painted. */
typedef struct pending {
    i32v x, y; /* in an image, as texel_place gives them; else the bits of floats */
    block tint;
    uint32_t texels[LANES];
    surf_pixel *out;
    int32_t count; /* of its pixels, if fewer than LANES */
} pending;

INLINE block read_image(const surf_pixel *texels, int32_t stride, const pending *p, bool linear) {
    block out, across = shares_of(p->x), down = shares_of(p->y);
    for (int h = 0; h < 2; h++) {
        block top = fetch_pairs(texels, p->texels + h * HALF);
        out.half[h] = top.half[0];
        if (!linear) continue;
        block bottom = fetch_pairs(texels + stride, p->texels + h * HALF);
        out.half[h] = lerp(lerp(top.half[0], top.half[1], across.half[h]),
                           lerp(bottom.half[0], bottom.half[1], across.half[h]), down.half[h]);
    }
    return out;
}

/* Gradients and the caller's function, which is asked only about `count` pixels. */
static block read_each(const surf_paint *paint, f32v u, f32v v, int32_t count) {
    surf_pixel pixels[LANES] = {0};
    if (paint->kind == SURF_PAINT_KIND_RADIAL) u = f32v_sqrt(u * u + v * v);
    for (int32_t i = 0; i < LANES && i < count; i++)
        pixels[i] =
            paint->kind == SURF_PAINT_KIND_FUNCTION
                ? surf_pixel_from(surf_premultiplied(paint->function(paint->user, u[i], v[i])))
                : surf_paint_ramp(paint, u[i]);
    return (block){{i16v_load(pixels), i16v_load(pixels + HALF)}};
}

INLINE block blended_tint(const ramp tint[4], int32_t first) {
    f32v alpha = held(ramp_at(tint[3], first), 0, 1);
    u32v factors[4];
    for (int c = 0; c < 4; c++) {
        f32v value = f32v_min(f32v_max(ramp_at(tint[c], first), (f32v){0}), alpha);
        factors[c] = (u32v)i32v_from_float(value * -32768 - 0.5F) & 0xffff;
    }
    return interleave(factors[0] | factors[1] << 16, factors[2] | factors[3] << 16);
}

/* Source-over for the first `count` pixels of a block. */
INLINE void blend(surf_pixel *onto, block source, int32_t count) {
    static const int16_t owner[16] = {0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3};
    for (int h = 0; h < 2; h++) {
        i16v over = source.half[h], under = i16v_load(onto + h * HALF);
        if (count < LANES) over &= i16v_load(owner) < i16v_splat((int16_t)(count - h * HALF));
        i16v alpha = alphas(over);
        i16v factor = -alpha - scaled(alpha, i16v_splat(128)); /* alpha * 32768 / 32640 */
        i16v sum = over + (under + scaled(under, factor));
        i16v_store(onto + h * HALF, i16v_min(sum, i16v_splat(SURF_PIXEL_ONE)));
    }
}

/* Each way of reading the paint gets a loop of its own. */
typedef enum reading { SOLID, EACH, NEAREST, LINEAR, WRAPPED } reading;

/* Blocks are queued and then painted together, so that their reads, which mostly miss the cache,
 * overlap even when rows are short. */
typedef struct painter {
    const surf_fill *fill;
    reading way;
    bool kept; /* blocks are stored, not blended */
    i16v flat_tint;
    pending *queue;
} painter;

INLINE bool is_linear(painter p) {
    return p.way == WRAPPED ? p.fill->paint->filter == SURF_PAINT_LINEAR : p.way == LINEAR;
}

INLINE void paint_queue(painter p, int count) {
    const surf_paint *paint = p.fill->paint;
    const surf_pixel *texels = paint->texels;
    int32_t stride = paint->stride;
    surf_tinting tinting = p.fill->tinting;
    bool linear = is_linear(p);
    i16v solid = pixels_splat(paint->solid);
    for (const pending *b = p.queue; b < p.queue + count; b++) {
        block color = {{solid, solid}};
        if (p.way == EACH) color = read_each(paint, (f32v)b->x, (f32v)b->y, b->count);
        if (p.way >= NEAREST) color = read_image(texels, stride, b, linear);
        for (int h = 0; tinting != SURF_TINT_NONE && h < 2; h++)
            color.half[h] =
                -scaled(color.half[h], tinting == SURF_TINT_FLAT ? p.flat_tint : b->tint.half[h]);
        if (p.kept)
            memcpy(b->out, &color, sizeof color);
        else
            blend(b->out, color, b->count);
    }
}

/* Adds a span of row y to the `queued` blocks, and returns how many are then waiting. */
INLINE int queue_span(painter p, int queued, int32_t y, surf_span span, surf_pixel *row) {
    const surf_fill *fill = p.fill;
    bool wraps = p.way == WRAPPED;
    surf_point first = {span.begin + 0.5, y + 0.5};
    ramp u = ramp_of(fill->place[0], first, wraps ? 2.0 * fill->paint->width : 0);
    ramp v = ramp_of(fill->place[1], first, wraps ? 2.0 * fill->paint->height : 0);
    ramp tint[4] = {0};
    if (fill->tinting == SURF_TINT_BLENDED)
        for (int c = 0; c < 4; c++) tint[c] = ramp_of(fill->tint[c], first, 0);
    for (int32_t i = 0; i < span.end - span.begin; i += LANES) {
        pending *b = &p.queue[queued];
        b->out = row + span.begin + i;
        b->count = span.end - span.begin - i;
        if (fill->tinting == SURF_TINT_BLENDED) b->tint = blended_tint(tint, i);
        if (p.way == EACH) b->x = (i32v)ramp_at(u, i), b->y = (i32v)ramp_at(v, i);
        if (p.way >= NEAREST) {
            b->x = texel_place(fill, 0, ramp_at(u, i), is_linear(p), wraps);
            b->y = texel_place(fill, 1, ramp_at(v, i), is_linear(p), wraps);
            i32v_store(b->texels, (b->y >> 15) * fill->paint->stride + (b->x >> 15));
        }
        if (++queued < QUEUE) continue;
        paint_queue(p, queued);
        queued = 0;
    }
    return queued;
}

/* Antialiasing: the row is painted once, at pixel centres, and each sample takes its part. */
static void fill_samples(painter p, int32_t y, const surf_draw_band *band) {
    const surf_sample *pattern = surf_sample_pattern(SURF_ANTIALIAS_SAMPLES);
    surf_span spans[SURF_ANTIALIAS_SAMPLES], all = {0, 0};
    for (int s = 0; s < SURF_ANTIALIAS_SAMPLES; s++) {
        spans[s] = surf_shape_span(&p.fill->shape, y, pattern[s]);
        all = surf_span_join(all, spans[s]);
    }
    const surf_pixel *painted = band->scratch;
    p.kept = true;
    paint_queue(p, queue_span(p, 0, y, all, band->scratch));
    surf_pixel *row = band->planes + (size_t)(y - band->rows.begin) * band->stride;
    for (int s = 0; s < SURF_ANTIALIAS_SAMPLES; s++, row += band->area)
        for (int32_t x = spans[s].begin, end = spans[s].end; x < end; x += LANES)
            blend(row + x, (block){{i16v_load(painted + x), i16v_load(painted + x + HALF)}},
                  end - x);
}

INLINE void fill_centers(painter p, reading way, surf_span rows, const surf_draw_band *band) {
    surf_pixel *row = band->planes + (size_t)(rows.begin - band->rows.begin) * band->stride;
    int queued = 0;
    p.way = way;
    for (int32_t y = rows.begin; y < rows.end; y++, row += band->stride) {
        surf_span span = surf_shape_span(&p.fill->shape, y, SURF_PIXEL_CENTER);
        if (span.begin < span.end) queued = queue_span(p, queued, y, span, row);
    }
    paint_queue(p, queued);
}

static reading reading_of(const surf_fill *fill) {
    if (fill->paint->kind == SURF_PAINT_KIND_SOLID) return SOLID;
    if (fill->paint->kind != SURF_PAINT_KIND_IMAGE) return EACH;
    if (fill->wrap != SURF_PAINT_CLAMP) return WRAPPED;
    return fill->paint->filter == SURF_PAINT_LINEAR ? LINEAR : NEAREST;
}

void KERNEL(surf_fill_shape)(const surf_fill *fill, const surf_draw_band *band) {
    surf_pixel factors = {0};
    if (fill->tinting == SURF_TINT_FLAT)
        for (int c = 0; c < 4; c++)
            factors.rgba[c] = (int16_t)(fill->tint[c].origin * -32768 - 0.5);
    pending queue[QUEUE];
    painter p = {fill, reading_of(fill), false, pixels_splat(factors), queue};
    surf_span rows = surf_span_meet(fill->shape.rows, band->rows);
    if (band->sample_count > 1)
        for (int32_t y = rows.begin; y < rows.end; y++) fill_samples(p, y, band);
    else if (p.way == LINEAR)
        fill_centers(p, LINEAR, rows, band);
    else if (p.way == NEAREST)
        fill_centers(p, NEAREST, rows, band);
    else if (p.way == SOLID)
        fill_centers(p, SOLID, rows, band);
    else
        fill_centers(p, p.way, rows, band);
}
