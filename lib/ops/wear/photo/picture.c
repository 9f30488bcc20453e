/* A picture that tiles: how far each place is from a joint, and what runs down to it. */
#include "base/parallel.h"
#include "ops/wear/photo/photo.h"

#include <string.h>

enum {
    MOST_CELLS = 1024,    /* along a side of the grid of distances */
    MOST_RUN_CELLS = 700, /* and of that of streaks */
    MEASURED_SIDE = 64,   /* of the grid of places at which a pattern is measured */
    MEASURED_SPANS = MEASURED_SIDE * MEASURED_SIDE / PHOTO_SPAN,
    DIRT = 0,
    CORROSION = 1
};

#define DEFAULT_METERS 2.0F
#define EDGE_MM 22.0F
#define CREASE_SHARE 0.4F /* of that */
#define FAR_MM 400.0F     /* from a joint, it no longer matters */

static int loads_of(const photo_scene *scene) {
    return scene->materials[scene->by_metalness].is.runoff == RUNS_CLEAR ? 1 : 2;
}

static photo_grid new_grid(surf_weathering *w, size_t most_cells, size_t least_block) {
    size_t block = surf_ceil_div(SURF_MAX(w->width, w->height), most_cells);
    block = SURF_MAX(block, least_block);
    photo_grid grid = {(uint32_t)surf_ceil_div(w->width, block),
                       (uint32_t)surf_ceil_div(w->height, block), NULL};
    grid.values = SURF_NEW(&w->arena, float, (size_t)grid.columns *grid.rows);
    return grid;
}

/* The texel at the middle of one of `cells` along a side. */
static uint32_t middle_of(size_t cell, uint32_t cells, uint32_t side) {
    return (uint32_t)((2 * (uint64_t)cell + 1) * side / (2 * (uint64_t)cells));
}

/* One half of a chamfer distance transform (Borgefors, 1986), which goes on round the edges. */
static void chamfer(photo_grid *grid, float step, bool backwards) {
    size_t columns = grid->columns, rows = grid->rows;
    size_t extra = SURF_MIN((size_t)(FAR_MM / step), rows);
    float slant = step * 1.4F;
    for (size_t n = 0; n < rows + extra; n++) {
        size_t y = backwards ? rows - 1 - n % rows : n % rows;
        float *row = grid->values + y * columns;
        const float *last = grid->values + (y + (backwards ? 1 : rows - 1)) % rows * columns;
        for (size_t x = 0; x < columns; x++) {
            float beside =
                SURF_MIN(last[x ? x - 1 : columns - 1], last[x + 1 < columns ? x + 1 : 0]);
            float least = SURF_MIN(last[x] + step, beside + slant);
            row[x] = SURF_MIN(row[x], least);
        }
        float carried = FAR_MM;
        for (size_t i = 0; i < columns || (i < 2 * columns && carried < FAR_MM); i++) {
            size_t lapped = i < columns ? i : i - columns;
            float *value = &row[backwards ? columns - 1 - lapped : lapped];
            if (i >= columns && *value <= carried + step) break;
            carried = *value = SURF_MIN(*value, carried + step);
        }
    }
}

static void measure_joints(surf_weathering *w) {
    photo_grid *grid = &w->photo->to_joint;
    float step = w->photo->scene.extent[0] / (float)grid->columns;
    for (size_t y = 0; y < grid->rows; y++) {
        const uint8_t *seams =
            wear_row(w, w->features[WEAR_SEAM], middle_of(y, grid->rows, w->height));
        for (size_t x = 0; x < grid->columns; x++) {
            float seam = (float)seams[middle_of(x, grid->columns, w->width)] / 255;
            grid->values[y * grid->columns + x] = seam > 0.4F ? (0.5F - seam) * step : FAR_MM;
        }
    }
    chamfer(grid, step, false);
    chamfer(grid, step, true);
    /* Between close joints an edge reaches less far, or all would be edge and wear at once. */
    size_t cells = (size_t)grid->columns * grid->rows;
    double sum = 0;
    for (size_t i = 0; i < cells; i++) sum += grid->values[i];
    w->photo->scene.edge_mm = SURF_CLAMP(0.5F * (float)(sum / (double)cells), 2.0F, EDGE_MM);
}

surf_status surf_photo_survey_picture(surf_weathering *w, surf_error *err) {
    wear_photo *photo = w->photo;
    /* Joints are as wide as they are, whatever the scale of the marks. */
    w->span = SURF_MAX(sqrtf((float)w->width * (float)w->height), 24.0F);
    SURF_TRY(surf_wear_allow_and_survey(w, NULL, err));
    float meters = w->params.meters > 0 ? w->params.meters : DEFAULT_METERS;
    float texel = meters * 1000 / w->params.scale / (float)w->width;
    photo->scene.extent[0] = texel * (float)w->width;
    photo->scene.extent[1] = texel * (float)w->height;

    surf_photo_focus(&photo->scene, texel);
    photo->to_joint = new_grid(w, MOST_CELLS, 1);
    size_t patterns = !wear_has_gravity(w) ? 0 : w->params.common.variants > 1 ? 2 : 1;
    for (size_t i = 0; i < 2 * patterns; i++)
        photo->runs[i / 2][i % 2] = new_grid(w, MOST_RUN_CELLS, 2);
    if (w->arena.failed) return surf_out_of_memory(err);
    measure_joints(w);
    size_t names = w->cells.columns * surf_ceil_div(w->height, w->cells.block);
    for (size_t i = 1; i < names; i++) photo->has_units |= w->cells.names[i] != w->cells.names[0];
    return SURF_OK;
}

/* A row of a grid, read at the middles of `count` of a row's `cells`, from `first` on. The grid has
 * no more columns than that. */
static void read_grid(const photo_grid *grid, float v, size_t first, size_t count, uint32_t cells,
                      float *out) {
    float y = v * (float)grid->rows + 0.5F, ratio = (float)grid->columns / (float)cells;
    size_t below = (size_t)y, columns = grid->columns;
    const float *lower = grid->values + below % grid->rows * columns;
    const float *upper = grid->values + (below + grid->rows - 1) % grid->rows * columns;
    float down = y - (float)below, start = ((float)first + 0.5F) * ratio + 0.5F;
    float row[PHOTO_SPAN + 3];
    size_t left = (size_t)start, needed = (size_t)((float)count * ratio) + 3;
    for (size_t i = 0, x = (left + columns - 1) % columns; i < needed;
         i++, x = x + 1 < columns ? x + 1 : 0)
        row[i] = surf_lerp(upper[x], lower[x], down);
    start -= (float)left;
    int32_t cell[PHOTO_SPAN];
    float rest[PHOTO_SPAN];
    for (int32_t i = 0; i < PHOTO_SPAN; i++) { /* a whole span, which lets compilers use vectors */
        float x = start + (float)i * ratio;
        cell[i] = (int32_t)x;
        rest[i] = x - (float)cell[i];
    }
    for (size_t i = 0; i < count; i++) out[i] = surf_lerp(row[cell[i]], row[cell[i] + 1], rest[i]);
}

/* Where the middles of some cells of a grid's row lie in the picture. */
typedef struct middles {
    size_t count;
    uint32_t y, x[PHOTO_SPAN];
    bool are_texels;
} middles;

/* A plane's bytes, times `gain`. Whole spans are worked on, which lets compilers use vectors. */
static void read_plane(const surf_weathering *w, const uint8_t *plane, const middles *at,
                       float gain, float *out) {
    uint8_t bytes[PHOTO_SPAN] = {0};
    const uint8_t *row = plane + (size_t)at->y * w->width;
    if (at->are_texels) memcpy(bytes, row + at->x[0], at->count);
    for (size_t i = 0; !at->are_texels && i < at->count; i++) bytes[i] = row[at->x[i]];
    for (size_t i = 0; i < PHOTO_SPAN; i++) out[i] = (float)bytes[i] * gain;
}

static void read_survey(const surf_weathering *w, const middles *m, photo_places *out) {
    float(*at)[PHOTO_SPAN] = out->facts;
    read_plane(w, w->features[WEAR_HOLLOW], m, 0.35F / 255, at[AT_HOLLOW]);
    read_plane(w, w->features[WEAR_SEAM], m, 1.0F / 255, at[AT_JOINT]);
    read_plane(w, w->features[WEAR_DETAIL], m, 1.0F / 128, at[AT_DETAIL]);
    for (size_t i = 0; i < PHOTO_SPAN; i++) at[AT_DETAIL][i] -= 1;
    if (w->lamps) read_plane(w, w->lamps, m, 1.0F / 255, at[AT_LAMP]);
    photo_fill(at[AT_AMOUNT], 1);
    for (size_t i = 0; (w->allowance || w->lamps) && i < m->count; i++)
        at[AT_AMOUNT][i] = photo_allowance(w, (size_t)m->y * w->width + m->x[i]);
    photo_fill(at[AT_OWN], 1);
    for (size_t i = 0; w->params.common.variants > 1 && i < m->count; i++)
        at[AT_OWN][i] =
            surf_wear_border_weight(m->y, w->height) * surf_wear_border_weight(m->x[i], w->width);
    const uint8_t *names = w->cells.names + (size_t)(m->y / w->cells.block) * w->cells.columns;
    for (size_t i = 0, column = m->x[0] / w->cells.block; w->photo->has_units && i < m->count;
         i++) {
        while (m->x[i] >= (column + 1) * w->cells.block) column++;
        at[AT_UNIT][i] = names[column];
    }
}

/* All but the loads, at the middles of `count` cells of a row of a grid. */
static void locate(const surf_weathering *w, const photo_grid *grid, size_t first, size_t row,
                   size_t count, photo_places *out) {
    static const float rises[] = {[SURF_WEAR_FLOOR] = 1, [SURF_WEAR_CEILING] = -1};
    const wear_photo *photo = w->photo;
    float(*at)[PHOTO_SPAN] = out->facts;
    float v = ((float)row + 0.5F) / (float)grid->rows;
    float pitch = photo->scene.extent[0] / (float)grid->columns;
    middles m = {count, middle_of(row, grid->rows, w->height),
                 .are_texels = grid->columns == w->width};
    for (uint32_t i = 0; i < PHOTO_SPAN; i++) m.x[i] = (uint32_t)first + i;
    for (size_t i = 0; !m.are_texels && i < count; i++)
        m.x[i] = middle_of(first + i, grid->columns, w->width);
    read_survey(w, &m, out);
    float distances[PHOTO_SPAN] = {0}, edge = photo->scene.edge_mm, crease = CREASE_SHARE * edge;
    if (m.are_texels) read_grid(&photo->to_joint, v, first, count, grid->columns, distances);
    for (size_t i = 0; !m.are_texels && i < count; i++)
        distances[i] = surf_photo_grid_at(&photo->to_joint,
                                          ((float)(first + i) + 0.5F) / (float)grid->columns, v);
    for (int32_t i = 0; i < PHOTO_SPAN; i++) {
        float distance = 0.5F * (distances[i] + fabsf(distances[i])); /* at least 0 */
        float near = edge / (edge + distance), tight = crease / (crease + distance);
        at[AT_X][i] = ((float)((int32_t)first + i) + 0.5F) * pitch;
        at[AT_EXPOSED][i] = near * near;
        at[AT_CREASE][i] = tight * tight;
    }
    photo_fill(at[AT_Y], (1 - v) * photo->scene.extent[1]);
    photo_fill(at[AT_NORMAL + 2], 1);
    photo_fill(at[AT_RISE], rises[w->params.common.surface]);
    photo_fill(at[AT_GRAIN + w->upright_grain], 1);
    surf_photo_grunge_places(&photo->grunge, &photo->scene, count, out);
}

void surf_photo_picture_places(const surf_weathering *w, uint32_t x, uint32_t y, size_t count,
                               photo_places *out) {
    const wear_photo *photo = w->photo;
    locate(w, &(photo_grid){w->width, w->height, NULL}, x, y, count, out);
    float v = ((float)y + 0.5F) / (float)w->height, shared[PHOTO_SPAN];
    bool is_copper = photo->scene.materials[0].is.runoff == RUNS_VERDIGRIS;
    for (int load = 0; load < loads_of(&photo->scene) && photo->runs[0][load].values; load++) {
        float *to = out->facts[load == DIRT ? AT_DIRT : is_copper ? AT_VERDIGRIS : AT_RUST];
        read_grid(&photo->runs[0][load], v, x, count, w->width, to);
        if (!photo->runs[1][load].values) continue;
        read_grid(&photo->runs[1][load], v, x, count, w->width, shared);
        for (size_t i = 0; i < count; i++)
            to[i] = surf_lerp(shared[i], to[i], out->facts[AT_OWN][i]);
    }
}

/* ---- Streaks --------------------------------------------------------------------------------- */

typedef struct flowing {
    const surf_weathering *w;
    photo_scene scene; /* at the grid's coarseness */
    float amount;
    bool shared;
    photo_grid *runs; /* first what each cell gives off, and then what lies on it */
    float *reach, *drift;
    photo_places *places; /* for each slot */
} flowing;

/* Water leaves the lower lip of a ledge, and here and there a bare face. */
static void find_springs(void *user, surf_chunk chunk) {
    const flowing *f = user;
    const surf_weathering *w = f->w;
    const photo_grid *grid = &f->runs[DIRT];
    photo_places *places = &f->places[chunk.slot];
    photo_springs springs;
    for (size_t row = chunk.begin; row < chunk.end; row++) {
        uint32_t y = middle_of(row, grid->rows, w->height);
        const uint8_t *ledge = wear_row(w, w->features[WEAR_LEDGE], y);
        const uint8_t *above =
            wear_row(w, w->features[WEAR_LEDGE],
                     middle_of((row + grid->rows - 1) % grid->rows, grid->rows, w->height));
        for (size_t first = 0; first < grid->columns; first += PHOTO_SPAN) {
            size_t count = SURF_MIN(grid->columns - first, (size_t)PHOTO_SPAN);
            locate(w, grid, first, row, count, places);
            for (size_t i = 0; i < count; i++) places->facts[AT_AMOUNT][i] *= f->amount;
            if (f->shared) memset(places->facts[AT_OWN], 0, sizeof places->facts[AT_OWN]);
            SURF_KERNEL(w->ctx, surf_photo_springs)
            (&f->scene, &f->scene.materials[f->scene.by_metalness], places, count, &springs);
            for (size_t i = 0; i < count; i++) {
                size_t cell = row * grid->columns + first + i;
                uint32_t x = middle_of(first + i, grid->columns, w->width);
                float leak = springs.values[SPRING_LEAK][i],
                      lip = (float)SURF_MAX(above[x] - ledge[x], 0) / 255;
                f->runs[DIRT].values[cell] =
                    0.5F * leak * lip + SURF_MAX(leak - 0.9F, 0.0F) * f->scene.texel / 420;
                f->runs[CORROSION].values[cell] =
                    springs.values[SPRING_CORROSION][i] *
                    (f->scene.by_metalness ? (float)surf_photo_metalness(w, x, y) / 255 : 1);
                f->reach[cell] = springs.values[SPRING_REACH][i];
                f->drift[cell] = 0.05F * springs.values[SPRING_DRIFT][i];
            }
        }
    }
}

/* Each cell hands its load to those below where it drifts, so that threads merge and part. */
static void carry(const flowing *f, size_t row, float reach_mm, float *load, const float *sources,
                  float gain) {
    size_t columns = f->runs->columns;
    const float *reach = f->reach + row * columns, *drift = f->drift + row * columns;
    /* Loads must die out within a lap, or the picture would not tile. */
    float cells = SURF_MIN(reach_mm, f->scene.extent[1] / 8) / f->scene.texel;
    float rightward = 0, to_last = 0;
    for (size_t x = 0; x < columns; x++) {
        float run = cells * reach[x];
        float held = load[x] * run / (run + 1) + sources[x] * (gain > 0 ? gain / (cells + 1) : 1);
        float left = held * (0.004F + SURF_MAX(-drift[x], 0.0F));
        float right = held * (0.004F + SURF_MAX(drift[x], 0.0F));
        load[x] = held - left - right + rightward;
        rightward = right;
        *(x ? &load[x - 1] : &to_last) += left;
        if (load[x] < 1e-6F) load[x] = 0;
    }
    load[0] += rightward;
    load[columns - 1] += to_last;
}

/* Two laps down the rows: the first only finds what comes in at the top. */
static void sweep(void *user, surf_chunk chunk) {
    const flowing *f = user;
    const photo_grid *grid = &f->runs[chunk.index];
    float near[MOST_RUN_CELLS] = {0}, far[MOST_RUN_CELLS] = {0};
    for (size_t n = 0; n < 2 * (size_t)grid->rows; n++) {
        size_t row = n % grid->rows;
        float *values = grid->values + row * grid->columns;
        if (chunk.index == DIRT) {
            carry(f, row, 130, near, values, 0);
        } else {
            carry(f, row, 26, near, values, 0.7F);
            carry(f, row, 170, far, values, 0.55F);
        }
        for (size_t x = 0; n >= grid->rows && x < grid->columns; x++) values[x] = near[x] + far[x];
    }
}

static void measure_patterns(surf_weathering *w, uint32_t variant, photo_places *places) {
    photo_scene *scene = &w->photo->scene;
    for (size_t i = 0; i < (size_t)MEASURED_SIDE * MEASURED_SIDE; i++) {
        size_t column = i % MEASURED_SIDE, row = i / MEASURED_SIDE;
        float(*at)[PHOTO_SPAN] = places[i / PHOTO_SPAN].facts;
        at[AT_X][i % PHOTO_SPAN] = (float)column / MEASURED_SIDE * scene->extent[0];
        at[AT_Y][i % PHOTO_SPAN] = (float)row / MEASURED_SIDE * scene->extent[1];
    }
    const surf_wear_common *common = &w->params.common;
    scene->own =
        surf_photo_pattern(w->ctx, scene, surf_wear_seed(common, variant), places, MEASURED_SPANS);
    scene->shared = surf_photo_pattern(w->ctx, scene, surf_wear_seed(common, SURF_WEAR_BORDER),
                                       places, MEASURED_SPANS);
}

surf_status surf_photo_ready_picture(surf_weathering *w, float amount, uint32_t variant,
                                     surf_error *err) {
    wear_photo *photo = w->photo;
    surf_arena arena = {0};
    size_t cells = (size_t)photo->runs[0][0].columns * photo->runs[0][0].rows;
    flowing f = {.w = w, .amount = amount};
    f.places = SURF_NEW(&arena, photo_places, SURF_MAX(w->ctx->threads, (uint32_t)MEASURED_SPANS));
    f.reach = SURF_NEW(&arena, float, cells);
    f.drift = SURF_NEW(&arena, float, cells);
    bool failed = arena.failed;
    if (!failed) measure_patterns(w, variant, f.places);
    for (int i = 0; i < 2 && !failed && photo->runs[i][0].values; i++) {
        f.shared = i;
        f.runs = photo->runs[i];
        f.scene = photo->scene;
        surf_photo_focus(&f.scene, photo->scene.extent[1] / (float)f.runs->rows);
        surf_parallel_for(w->ctx, f.runs->rows, 8, find_springs, &f);
        surf_parallel_for(w->ctx, (size_t)loads_of(&f.scene), 1, sweep, &f);
    }
    surf_arena_free(&arena);
    return failed ? surf_out_of_memory(err) : SURF_OK;
}
