/* Drawing against Mesa's llvmpipe, in one process and on one thread each, by CPU time, the best of
 * several runs. Both draw the same vertices with the same bilinear texture onto 2048 x 2048 RGBA8:
 * a jittered grid of 100,000 triangles, and 20,000 tinted, blended, turned 64 x 64 sprites.
 * Textures and vertex arrays are made beforehand; llvmpipe's shaders are compiled by the first run,
 * and it does not blend the opaque grid. The two pictures must agree, or the figures are void. */
#include "base/hash.h"
#include "base/maths.h"
#include "bench/bench.h"

#include <GL/osmesa.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SIDE = 2048, SHEET = 512, COLUMNS = 250, ROWS = 200, SPRITES = 20000, SPRITE = 64 };
enum { POINTS = 4 * SPRITES, INDICES = 6 * COLUMNS * ROWS, RUNS = 7 };

typedef struct scene {
    float positions[POINTS][2], uvs[POINTS][2];
    surf_color colors[POINTS];
    uint32_t indices[INDICES];
    size_t index_count;
    surf_sprite sprites[SPRITES];
    surf_draw_item item;
    surf_context *ctx;
    bool antialias;
    surf_image *ours, *theirs;
} scene;

static float chance(uint32_t what, uint32_t which) {
    return surf_hash_unit(surf_hash2(7, what, which));
}

/* Soft discs, which end short of their cells' edges, over a smooth pattern. */
static surf_image *make_sheet(bool opaque) {
    surf_image *sheet;
    BENCH_MUST(surf_image_create(SHEET, SHEET, SURF_RGBA8, &sheet, &err));
    uint8_t *texel = sheet->pixels;
    for (int y = 0; y < SHEET; y++)
        for (int x = 0; x < SHEET; x++, texel += 4) {
            float dx = (float)(x % SPRITE) - 31.5F, dy = (float)(y % SPRITE) - 31.5F;
            for (int c = 0; c < 3; c++)
                texel[c] = (uint8_t)(128 + 120 * surf_sin(x * 0.05 * (c + 1) + y * 0.07));
            texel[3] = opaque ? 255 : surf_unit_to_u8((31 - sqrtf(dx * dx + dy * dy)) / 12);
        }
    return sheet;
}

static void add_quad(scene *s, uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
    memcpy(s->indices + s->index_count, (uint32_t[]){a, b, c, a, c, d}, 6 * sizeof a);
    s->index_count += 6;
}

static surf_mesh *make_grid(scene *s) {
    uint32_t count = (COLUMNS + 1) * (ROWS + 1);
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t place[2] = {i % (COLUMNS + 1), i / (COLUMNS + 1)},
                       cells[2] = {COLUMNS, ROWS};
        for (uint32_t k = 0; k < 2; k++) {
            float jitter = place[k] % cells[k] ? 3 * chance(k, i) - 1.5F : 0;
            s->uvs[i][k] = (float)place[k] / (float)cells[k];
            s->positions[i][k] = s->uvs[i][k] * SIDE + jitter;
        }
        s->colors[i] = (surf_color){1, 1, 1, 1};
        if (place[0] < COLUMNS && place[1] < ROWS)
            add_quad(s, i, i + 1, i + COLUMNS + 2, i + COLUMNS + 1);
    }
    surf_mesh_params params;
    surf_mesh_params_init(&params, sizeof params);
    params.positions = (const void *)s->positions;
    params.uvs = (const void *)s->uvs;
    params.position_count = params.uv_count = count;
    params.indices = s->indices;
    params.index_count = s->index_count;
    surf_mesh *mesh;
    BENCH_MUST(surf_mesh_create(&params, &mesh, &err));
    return mesh;
}

static void make_sprites(scene *s) {
    s->index_count = 0;
    for (uint32_t i = 0; i < SPRITES; i++) {
        double angle = chance(2, i) * 2 * SURF_PI;
        float cosine = (float)surf_cos(angle), sine = (float)surf_sin(angle);
        float left = (float)(i % 8 * SPRITE), top = (float)((i >> 3) % 8 * SPRITE);
        float x = 90 + chance(3, i) * (SIDE - 180), y = 90 + chance(4, i) * (SIDE - 180);
        surf_color tint = {chance(5, i), chance(6, i), chance(7, i), 0.5F + chance(8, i) / 2};
        s->sprites[i] =
            (surf_sprite){{left, top, SPRITE, SPRITE}, {cosine, sine, -sine, cosine, x, y}, tint};
        for (uint32_t k = 0; k < 4; k++) {
            float u = k == 1 || k == 2 ? SPRITE : 0, v = k >= 2 ? SPRITE : 0;
            s->positions[4 * i + k][0] = cosine * u - sine * v + x;
            s->positions[4 * i + k][1] = sine * u + cosine * v + y;
            s->uvs[4 * i + k][0] = (left + u) / SHEET;
            s->uvs[4 * i + k][1] = (top + v) / SHEET;
            s->colors[4 * i + k] = tint;
        }
        add_quad(s, 4 * i, 4 * i + 1, 4 * i + 2, 4 * i + 3);
    }
}

static void draw_ours(void *user) {
    scene *s = user;
    surf_draw_params params = {sizeof params, s->antialias, &s->item, 1};
    BENCH_MUST(surf_draw(s->ctx, s->ours, &params, &err));
}

static void draw_theirs(void *user) {
    const scene *s = user;
    glDrawElements(GL_TRIANGLES, (GLsizei)s->index_count, GL_UNSIGNED_INT, s->indices);
    glFinish();
}

static void start_gl(scene *s) {
    setenv("LP_NUM_THREADS", "0", 1);
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
    OSMesaContext gl = OSMesaCreateContextExt(OSMESA_RGBA, 0, 0, 0, NULL);
    if (!gl || !OSMesaMakeCurrent(gl, s->theirs->pixels, GL_UNSIGNED_BYTE, SIDE, SIDE) ||
        !strstr((const char *)glGetString(GL_RENDERER), "llvmpipe"))
        bench_die("OSMesa gives no llvmpipe context");
    glOrtho(0, SIDE, 0, SIDE, -1, 1);
    glEnable(GL_TEXTURE_2D);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    glEnableClientState(GL_VERTEX_ARRAY);
    glEnableClientState(GL_TEXTURE_COORD_ARRAY);
    glVertexPointer(2, GL_FLOAT, 0, s->positions);
    glTexCoordPointer(2, GL_FLOAT, 0, s->uvs);
    glColorPointer(4, GL_FLOAT, 0, s->colors);
}

static double mean_difference(const scene *s) {
    const uint8_t *a = s->ours->pixels, *b = s->theirs->pixels;
    double sum = 0;
    for (size_t i = 0; i < (size_t)4 * SIDE * SIDE; i++) sum += i % 4 < 3 ? abs(a[i] - b[i]) : 0;
    return sum / (3.0 * SIDE * SIDE);
}

static void report(const char *name, const char *what, double seconds) {
    char row[96];
    snprintf(row, sizeof row, "%s, %s", name, what);
    bench_report(row, seconds * 1e3, "ms");
}

static void race(scene *s, const char *name, bool opaque) {
    surf_image *sheet = make_sheet(opaque);
    surf_paint *paint;
    BENCH_MUST(surf_paint_create_image(sheet, SURF_PAINT_LINEAR, SURF_PAINT_CLAMP, &paint, &err));
    s->item.paint = paint;
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, SHEET, SHEET, 0, GL_RGBA, GL_UNSIGNED_BYTE,
                 sheet->pixels);
    surf_image_fill(s->ours, (surf_color){0, 0, 0, 1});
    glClear(GL_COLOR_BUFFER_BIT);
    double theirs = bench_call(3, draw_theirs, s).cpu, ours = bench_call(RUNS, draw_ours, s).cpu;
    if (mean_difference(s) > 1.5)
        bench_die("%s: the pictures differ by %g", name, mean_difference(s));
    report(name, "llvmpipe", theirs);
    report(name, "one thread", ours);
    bench_at_least(name, theirs / ours, "x llvmpipe", 1.5);

    double alone = bench_call(RUNS, draw_ours, s).wall;
    surf_context *one = s->ctx;
    s->ctx = bench_context(2);
    bench_at_least(name, alone / bench_call(RUNS, draw_ours, s).wall, "x on two threads", 1.8);
    s->ctx = one;
    s->antialias = true;
    report(name, "antialiased", bench_call(1, draw_ours, s).cpu);
    s->antialias = false;
    surf_paint_destroy(paint);
    surf_image_destroy(sheet);
}

int main(void) {
    static scene s;
    s.ctx = bench_context(1);
    BENCH_MUST(surf_image_create(SIDE, SIDE, SURF_RGBA8, &s.ours, &err));
    BENCH_MUST(surf_image_create(SIDE, SIDE, SURF_RGBA8, &s.theirs, &err));
    start_gl(&s);

    surf_mesh *grid = make_grid(&s);
    s.item = (surf_draw_item){.mesh = grid};
    race(&s, "100,000 triangles", true);
    surf_mesh_destroy(grid);

    make_sprites(&s);
    s.item = (surf_draw_item){.sprites = s.sprites, .sprite_count = SPRITES};
    glEnable(GL_BLEND);
    glEnableClientState(GL_COLOR_ARRAY);
    race(&s, "20,000 sprites", false);
    return 0;
}
