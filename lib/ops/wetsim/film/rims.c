/* Where liquid stands too deep against its outline, the outline gives way: on a slope to a bead,
 * and on level ground by creeping. Of the cells near each other that could, only the one with the
 * greatest urge does. */
#include "base/hash.h"
#include "ops/wetsim/film/film.h"

#define LEVEL (FILM_ONE / 6) /* the steepest slope on which liquid pools */
#define CREEP_SPACING (FILM_ONE * 3 / 2)
#define REST_TICKS 400 /* before a second bead can start beside a first */

static bool is_level(const film *f, const film_cell *cell) {
    return film_length(film_downhill(&f->grid, cell)) < LEVEL;
}

static int32_t spacing(const film *f, const film_cell *cell) {
    return is_level(f, cell) ? CREEP_SPACING : f->rules.girth * 3 + FILM_ONE;
}

/* Liquid that hangs under the model falls from it. */
static bool hangs(const film *f, const film_cell *cell) {
    return film_dot(f->grid.gravity, cell->normal) > FILM_ONE * FILM_ONE * 9 / 10;
}

/* By how much the cell is too deep. */
static int32_t urge_of(const film *f, const film_cell *cell) {
    bool level = is_level(f, cell);
    if (!level && cell->held > f->clock) return 0;
    /* Far too deep, it needs no rim: so liquid leaves by the open edge of a model. */
    int32_t pin = cell->channel && !level ? cell->pin * 4 : cell->pin;
    int32_t urge = level ? 0 : cell->wet - 6 * cell->pin;
    for (int side = 0; side < FILM_SIDES; side++) {
        const film_cell *next = cell->next[side];
        if (!next || next->open || (!level && cell->pull[side] * 3 < cell->gate[side] / 2))
            continue;
        int32_t fall = SURF_CLAMP(cell->ground - next->ground, -8 * cell->pin, cell->pin / 2);
        urge = SURF_MAX(urge, cell->wet + fall / (level ? 1 : 4) - pin);
    }
    return urge;
}

static bool leads(film *f, film_cell *cell) {
    surf_film_patch(&f->grid, cell, cell->centre, spacing(f, cell), &f->patch);
    for (size_t i = 0; i < f->patch.count; i++) {
        const film_cell *other = f->patch.items[i];
        if (other->urge > cell->urge ||
            (other->urge == cell->urge && film_cell_key(other) > film_cell_key(cell)))
            return false;
    }
    return true;
}

static void creep(film *f, film_cell *cell) {
    uint32_t hash = surf_hash3(f->params.seed, cell->place[0], cell->place[1], cell->place[2]);
    surf_vec3 at = film_to_cells(cell->centre);
    const film_shape *disc = surf_film_keep_shape(
        f,
        (film_shape){.from = at, .to = at, .from_radius = 2.1F, .to_radius = 2.1F, .group = hash});
    if (disc) surf_film_wet_stroke(f, cell, disc);
}

static void give_way(film *f, film_cell *cell) {
    if (is_level(f, cell)) {
        creep(f, cell);
        return;
    }
    surf_film_patch(&f->grid, cell, cell->centre, spacing(f, cell), &f->patch);
    for (size_t i = 0; i < f->patch.count; i++)
        f->patch.items[i]->held = SURF_MAX(f->patch.items[i]->held, f->clock + REST_TICKS);
    surf_film_start_bead(f, cell);
}

void surf_film_break_rims(film *f) {
    f->chosen.count = 0;
    for (size_t i = 0; i < f->awake.count; i++) {
        film_cell *cell = f->awake.items[i];
        if (cell->wet * 2 < cell->pin || cell->fluidity < f->rules.fluidity / 4) continue;
        if (cell->wet > cell->pin && hangs(f, cell)) {
            f->ledger.run_off += (uint64_t)(cell->wet - cell->pin);
            cell->wet = cell->pin;
        }
        cell->urge = SURF_MAX(urge_of(f, cell), 0);
        if (cell->urge) surf_film_list(&f->grid, &f->chosen, cell);
    }
    /* The leaders move to the front. Every urge stands until all are found. */
    size_t leaders = 0;
    for (size_t i = 0; i < f->chosen.count; i++) {
        film_cell *cell = f->chosen.items[i];
        if (!leads(f, cell)) continue;
        f->chosen.items[i] = f->chosen.items[leaders];
        f->chosen.items[leaders++] = cell;
    }
    for (size_t i = 0; i < f->chosen.count; i++) f->chosen.items[i]->urge = 0;
    for (size_t i = 0; i < leaders; i++) give_way(f, f->chosen.items[i]);
}
