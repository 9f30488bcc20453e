/* The bodies together: their times, their part in the ledger, and where they lie. */
#include "ops/wetsim/photo/rain.h"
#include "ops/wetsim/photo/splash.h"

#include <stdlib.h>

#define FULL_PORES (0.5F * PHOTO_MM) /* at an `absorbency` of 1 */
#define USUAL_ABSORBENCY 0.5F        /* under rain and wicking, unless one is given */
#define LONGEST_LIFE 8               /* in drying times */
#define POOL_SOAKS 0.3F              /* of what the ground takes from a splash */
#define LEAST_LIFE 0.5F              /* drying times, for liquid of no depth */
/* More drying times at a stain's usual depth, and as its square root. */
#define LIFE_BY_DEPTH 1.2F

/* In eighths, so that the size of the picture does not show in it. */
static float mean_porosity(const surf_wet_ground *ground) {
    if (!ground->orm) return photo_porosity_of(ground->base_roughness, ground->base_metallic);
    const uint8_t *orm = ground->orm->pixels;
    uint64_t rough = 0, metal = 0, count = surf_image_area(ground->orm);
    for (size_t i = 0; i < count; i++) {
        rough += orm[4 * i + 1];
        metal += orm[4 * i + 2];
    }
    float scale = 1 / (255 * (float)count);
    return roundf(8 * photo_porosity_of((float)rough * scale, (float)metal * scale)) / 8;
}

void surf_photo_create(film *f, const surf_film_params *given) {
    photo *p = f->photo = surf_film_alloc(&f->grid, 1, sizeof *p);
    if (!p) return;
    p->film = f;
    bool stated = f->params.porosity || given->values.absorbency >= 0;
    p->pores = FULL_PORES * (stated ? f->params.values.absorbency : USUAL_ABSORBENCY);
    f->grid.plain_porosity = mean_porosity(&f->canvas.ground);
}

void surf_photo_destroy(photo *p) {
    if (!p) return;
    for (size_t i = 0; i < p->bodies.count; i++) {
        surf_splash_free(p->bodies.items[i]->splash);
        surf_field_free(&p->bodies.items[i]->field);
    }
    surf_rain_free(p->rain);
    free(p->bodies.items);
    free(p->drips.items);
}

photo_body *surf_photo_add(photo *p, photo_kind kind, const film_splat *splat, film_cell *source) {
    film *f = p->film;
    photo_body *body = surf_film_alloc(&f->grid, 1, sizeof *body);
    if (!body) return NULL;
    float per_metre = 0.5F / f->grid.cell_size;
    *body = (photo_body){kind,
                         (uint32_t)p->bodies.count,
                         splat->stain.seed,
                         f->clock,
                         f->clock,
                         .frame = splat->frame,
                         .radii = {splat->stain.major * per_metre, splat->stain.minor * per_metre},
                         .source = source,
                         .gravity = f->grid.gravity,
                         .field.body = body,
                         .depth = 1};
    float porosity = source ? (float)source->porosity / FILM_ONE : f->grid.plain_porosity;
    body->soaks = surf_saturate(f->params.values.absorbency * porosity) *
                  (kind == PHOTO_POOL ? POOL_SOAKS : 1);
    if (SURF_PUSH(p->bodies, body)) return body;
    f->grid.status = SURF_E_MEMORY;
    return NULL;
}

void surf_photo_time(photo *p, photo_body *body, uint32_t fed, float depth) {
    const film_rules *rules = &p->film->rules;
    float times = LEAST_LIFE + LIFE_BY_DEPTH * sqrtf(depth / photo_cells(rules->stain_depth));
    body->fed = SURF_MAX(body->fed, fed);
    body->life = (uint32_t)((float)rules->dry_ticks * SURF_MIN(times, LONGEST_LIFE)) + 1;
    body->settled = 0;
    p->dry_at = SURF_MAX(p->dry_at, body->fed + body->life);
}

int64_t surf_photo_volume(const photo *p, const photo_body *body) {
    return body->volume + body->rate * SURF_MIN(p->film->clock - body->born, body->leak_ticks);
}

float surf_photo_ripeness(const photo *p, const photo_body *body) {
    uint32_t clock = p->film->clock;
    if (!body->life) return 1;
    return clock <= body->fed ? 0 : surf_saturate((float)(clock - body->fed) / (float)body->life);
}

void surf_photo_settle(photo *p) {
    for (size_t i = 0; i < p->bodies.count && p->film->grid.status == SURF_OK; i++) {
        photo_body *body = p->bodies.items[i];
        if (body->settled == p->film->clock) continue;
        if (body->kind == PHOTO_POOL) surf_photo_settle_pool(p, body);
        if (body->kind == PHOTO_WICK) surf_photo_settle_wick(p, body);
        body->settled = p->film->clock;
    }
    if (p->rain) surf_rain_settle(p);
}

static uint64_t share_of(uint64_t whole, float share) {
    return SURF_MIN((uint64_t)((double)whole * surf_saturate(share)), whole);
}

uint64_t surf_photo_book(photo *p, surf_film_ledger *ledger) {
    uint64_t standing = p->rain ? surf_rain_book(p, ledger) : 0;
    for (size_t i = 0; i < p->bodies.count; i++) {
        const photo_body *body = p->bodies.items[i];
        uint64_t volume = (uint64_t)surf_photo_volume(p, body);
        float ripeness = surf_photo_ripeness(p, body), age = (float)(p->film->clock - body->born);
        uint64_t absorbed = share_of(
            volume, body->soaks * SURF_MAX(surf_saturate(age / PHOTO_SOAK_TICKS), ripeness));
        uint64_t dried = share_of(volume - absorbed, surf_smoothstep(0, 1, ripeness));
        ledger->added += volume;
        ledger->absorbed += absorbed;
        ledger->evaporated += dried;
        standing += volume - absorbed - dried;
    }
    return standing;
}

double surf_photo_area(photo *p) {
    surf_photo_settle(p);
    double area = p->rain ? p->rain->wetted : 0;
    for (size_t i = 0; i < p->bodies.count; i++) area += p->bodies.items[i]->area;
    return area;
}

static uint64_t digest_of(uint64_t digest, int64_t value) {
    for (int shift = 0; shift < 64; shift += 8)
        digest = surf_fnv_byte(digest, (uint8_t)((uint64_t)value >> shift));
    return digest;
}

/* Of what the bodies' shapes and states follow from. */
uint64_t surf_photo_digest(const photo *p) {
    uint64_t digest = digest_of(SURF_FNV_START,
                                p->rain ? (int64_t)p->film->clock << 32 | p->film->params.seed : 0);
    for (size_t i = 0; i < p->bodies.count; i++) {
        const photo_body *body = p->bodies.items[i];
        film_point at = film_from_cells(body->frame.origin);
        const int64_t values[] = {body->kind,
                                  body->seed,
                                  at.x,
                                  at.y,
                                  at.z,
                                  surf_photo_volume(p, body),
                                  SURF_MIN(p->film->clock, body->fed + body->life) - body->born};
        for (size_t k = 0; k < SURF_COUNT(values); k++) digest = digest_of(digest, values[k]);
    }
    return digest;
}

void surf_photo_map_blocks(const photo *p, uint64_t *blocks) {
    const film_grid *grid = &p->film->grid;
    int shift = film_block_shift(grid);
    size_t rows = ((size_t)(grid->span[2] >> shift) + 1) * FILM_BLOCKS;
    for (size_t row = 0; row < rows; row++) {
        if (p->rain) blocks[row] = UINT64_MAX;
        for (size_t x = 0; p->blocks && x < FILM_BLOCKS; x++)
            if (p->blocks[row * FILM_BLOCKS + x].first) blocks[row] |= (uint64_t)1 << x;
    }
    for (size_t i = 0; i < p->bodies.count; i++) {
        const photo_field *field = &p->bodies.items[i]->field;
        for (size_t k = 0; k < field->count; k++) {
            const uint16_t *place = field->cells[k]->place;
            blocks[(place[2] >> shift) * FILM_BLOCKS + (place[1] >> shift)] |=
                (uint64_t)1 << (place[0] >> shift);
        }
    }
}
