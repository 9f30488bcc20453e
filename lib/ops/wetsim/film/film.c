/* The film method behind the canvas's calls. */
#include "base/hash.h"
#include "base/parallel.h"
#include "geom/uv/texel_map.h"
#include "ops/wetsim/film/liquids.h"
#include "ops/wetsim/film/sheet.h"
#include "ops/wetsim/photo/photo.h"

#include <stdlib.h>

#define BEAD_TICKS 2
#define RIM_TICKS 4
#define FULL_THIRST 500e-6F /* metres */
#define WIDEST_HALO 4.5F    /* cells */

/* Whether the grid has nothing to step. */
static bool is_idle(const film *f) {
    return !f->open.count && !f->leaks.count && f->rain_ticks_run >= f->params.rain_ticks;
}

static bool is_dry(const surf_wet *canvas) {
    const film *f = (const film *)canvas;
    return is_idle(f) && (!f->photo || f->clock >= f->photo->dry_at);
}

static void step(film *f, uint32_t count) {
    const surf_wet *canvas = &f->canvas;
    for (uint32_t i = 0; i < count && !is_dry(canvas) && f->grid.status == SURF_OK; i++) {
        if (is_idle(f)) {
            /* What the photo look solves for follows from the clock. */
            f->clock += SURF_MIN(count - i, f->photo->dry_at - f->clock);
            break;
        }
        surf_film_feed(f);
        if (f->photo) surf_photo_drip(f->photo);
        if (f->clock % RIM_TICKS == 0) surf_film_break_rims(f);
        if (f->clock % BEAD_TICKS == 0) surf_film_move_beads(f);
        surf_film_flow(f);
        if (f->clock % FILM_DRYING_TICKS == 0) surf_film_dry(f);
        film_spend(&f->grid, 8 + f->awake.count + f->open.count / 8 + f->beads.count);
        f->clock++;
        if (f->grid.wrap && canvas->on_schedule && f->clock % FILM_FORESIGHT_TICKS == 0)
            surf_film_foresee(f, canvas->last_tick - SURF_MIN(canvas->last_tick, canvas->tick + i));
    }
}

typedef struct stepping {
    film *film;
    uint32_t count;
} stepping;

/* The rain's own grid shares nothing with the film's, so it is surveyed while that is stepped. */
static void step_or_survey(void *user, surf_chunk chunk) {
    const stepping *s = user;
    if (chunk.index == 0)
        step(s->film, s->count);
    else
        surf_photo_survey_rain(s->film->photo);
}

static surf_status tick(surf_wet *canvas, uint32_t count, surf_error *err) {
    film *f = (film *)canvas;
    SURF_TRY(surf_film_lay_out(f, err));
    surf_wet_touch(canvas);
    if (f->photo && f->photo->rain && f->clock == 1)
        surf_parallel_for(canvas->ctx, 2, 1, step_or_survey, &(stepping){f, count});
    else
        step(f, count);
    return surf_film_status(f, err);
}

/* Each cell is hashed by itself and the hashes are added, so that their order is no part of it. */
static uint64_t digest(const surf_wet *canvas) {
    const film *f = (const film *)canvas;
    uint64_t sum = f->photo ? surf_photo_digest(f->photo) : SURF_FNV_START;
    for (size_t i = 0; i < f->outlined.count; i++) {
        const film_cell *cell = f->outlined.items[i];
        if (!cell->opened) continue;
        const int64_t values[] = {(int64_t)film_cell_key(cell),
                                  cell->wet,
                                  cell->dried,
                                  cell->buried,
                                  cell->soaked,
                                  cell->age};
        uint64_t hash = SURF_FNV_START;
        for (size_t k = 0; k < SURF_COUNT(values); k++)
            for (int shift = 0; shift < 48; shift += 8)
                hash = surf_fnv_byte(hash, (uint8_t)((uint64_t)values[k] >> shift));
        sum += hash ^ hash >> 32;
    }
    return sum;
}

/* A cell counts by the share of it that lies within the outline. */
static double area(const surf_wet *canvas) {
    const film *f = (const film *)canvas;
    int64_t sum = 0;
    for (size_t i = 0; i < f->outlined.count; i++) sum += f->outlined.items[i]->covered;
    double cells = (double)sum / FILM_ONE;
    if (f->photo) cells = SURF_MIN(cells + surf_photo_area(f->photo), (double)f->grid.area);
    return cells * f->grid.cell_size * f->grid.cell_size;
}

static void destroy(surf_wet *canvas) {
    film *f = (film *)canvas;
    film_cells *lists[] = {&f->open, &f->awake, &f->outlined, &f->patch, &f->chosen, &f->moved};
    for (size_t i = 0; i < SURF_COUNT(lists); i++) free(lists[i]->items);
    surf_photo_destroy(f->photo);
    free(f->beads.items);
    free(f->leaks.items);
    surf_texel_map_destroy(f->texels);
    surf_padding_free(&f->padding);
    surf_film_grid_free(&f->grid);
    free(f);
}

static const surf_wet_method method = {
    .name = "film",
    .layer_count = SURF_WET_LAYERS,
    .lengthens_oblique_hits = true,
    .holds_uv = surf_film_holds_uv,
    .paint = surf_film_paint,
    .stamp = surf_film_stamp,
    .tick = tick,
    .is_dry = is_dry,
    .read = surf_film_read,
    .digest = digest,
    .area = area,
    .draw = surf_film_draw,
    .destroy = destroy,
};

static int32_t to_depth(float metres) {
    return (int32_t)(metres / FILM_USUAL_CELL * FILM_CELL_DEPTH);
}

static film_rules rules_for(const surf_film_params *params) {
    const surf_liquid *liquid = &params->values;
    film_rules rules = {.stain_depth = to_depth(liquid->stain_depth),
                        .cling = to_depth(liquid->cling_depth),
                        .bead_depth = to_depth(liquid->bead_depth),
                        .girth = (int32_t)(liquid->run_width / 2 / FILM_USUAL_CELL * FILM_ONE),
                        .fluidity = (int32_t)(liquid->fluidity * FILM_ONE),
                        .wander = (int32_t)(liquid->wander * FILM_ONE),
                        .thirst = to_depth(liquid->absorbency * FULL_THIRST),
                        .solids = (int32_t)(liquid->solids * FILM_ONE),
                        .trickle = params->look == SURF_FILM_PHOTO ? 40 : 12,
                        .swiftest = params->look == SURF_FILM_PHOTO ? 8 * FILM_CELL_DEPTH
                                                                    : 2 * FILM_CELL_DEPTH / 5};
    /* The liquid's own time holds at the default humidity, and doubles in saturated air. */
    double slowing = 1.2 / (1.6 - (double)params->humidity);
    rules.dry_ticks = (uint32_t)SURF_MAX(round(liquid->dry_ticks * slowing), 1.0);
    rules.evaporation = (int64_t)(rules.stain_depth + rules.cling) * 65536 * FILM_DRYING_TICKS / 2 /
                        rules.dry_ticks;
    return rules;
}

static surf_status begin(film *f, surf_context *ctx, const surf_wet_ground *ground,
                         const surf_film_params *params, surf_error *err) {
    SURF_TRY(surf_wet_begin(&f->canvas, &method, ctx, ground, err));
    SURF_TRY(surf_film_params_adopt(params, &f->params, err));
    ground = &f->canvas.ground;
    if (f->params.wrap && ground->model)
        return surf_fail(err, SURF_E_ARGUMENT,
                         "only a flat canvas can `wrap`; remove it or the model");
    f->rules = rules_for(&f->params);
    f->grid =
        (film_grid){.model = ground->model,
                    .height_map = f->params.height_map ? f->params.height_map : ground->height_map,
                    .porosity = f->params.porosity,
                    .plain_porosity = 1,
                    .wrap = f->params.wrap};
    f->clock = 1;
    /* So that a patch is never empty, even when memory has run out. */
    if (!SURF_PUSH(f->patch, NULL)) return surf_out_of_memory(err);
    f->halo = WIDEST_HALO * sqrtf(surf_saturate(2 * f->params.humidity - 1));
    f->margin = 2.3F + SURF_MAX(f->halo, f->params.values.absorbency * FILM_WICKING);
    f->optics = surf_film_alloc(&f->grid, 1, sizeof *f->optics);
    if (f->optics) surf_film_optics_init(f->optics, &f->params.values);
    if (f->params.look == SURF_FILM_PHOTO) surf_photo_create(f, params);
    return surf_film_status(f, err);
}

surf_status surf_wet_create_film(surf_context *ctx, const surf_wet_ground *ground,
                                 const surf_film_params *params, surf_wet **out, surf_error *err) {
    *out = NULL;
    film *f = calloc(1, sizeof *f);
    if (!f) return surf_out_of_memory(err);
    surf_status status = begin(f, ctx, ground, params, err);
    if (status == SURF_OK)
        *out = &f->canvas;
    else
        destroy(&f->canvas);
    return status;
}

bool surf_is_film(const surf_wet *canvas) {
    return canvas->method == &method;
}

bool surf_is_photo(const surf_wet *canvas) {
    return surf_is_film(canvas) && ((const film *)canvas)->photo;
}

bool surf_film_is_floor(const surf_wet *canvas) {
    const film *f = (const film *)canvas;
    return !f->grid.model && film_length(f->grid.gravity) < FILM_LEVEL;
}

bool surf_film_has_rain(const surf_wet *canvas) {
    return ((const film *)canvas)->params.rain_ticks > 0;
}

float surf_film_cell_size(const surf_wet *canvas) {
    return ((const film *)canvas)->grid.cell_size;
}

surf_film_ledger surf_wet_ledger(const surf_wet *canvas) {
    if (canvas->method != &method) return (surf_film_ledger){0};
    const film *f = (const film *)canvas;
    surf_film_ledger ledger = f->ledger;
    uint64_t standing = f->photo ? surf_photo_book(f->photo, &ledger) : 0;
    ledger.present = ledger.evaporated / FILM_ONE * (uint64_t)f->rules.solids;
    ledger.evaporated -= ledger.present;
    /* What has yet to drain into a run has landed, and still stands in its splash or pool. */
    for (size_t i = 0; i < f->leaks.count; i++) {
        const film_leak *leak = &f->leaks.items[i];
        uint64_t waiting = leak->steady ? (uint64_t)leak->rate * leak->count * leak->ticks_left : 0;
        ledger.added += waiting;
        standing += waiting;
    }
    ledger.present += standing;
    for (size_t i = 0; i < f->open.count; i++) ledger.present += (uint64_t)f->open.items[i]->wet;
    return ledger;
}
