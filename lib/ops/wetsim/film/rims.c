/* Where liquid stands too deep against its outline, the outline gives way: on a slope to a bead,
 * and on level ground by creeping. Of the cells near each other that could, only the one with the
 * greatest urge does. */

#include "ops/wetsim/photo/photo.h"

#define CREEP_SPACING (FILM_ONE * 5 / 2)
#define CREEP 2.0F     /* how far past its last cell a pool reaches at a time */
#define HEAVY 3        /* times the depth that breaks a rim */
#define REST_TICKS 400 /* before a second bead can start beside a first */

static bool is_level(const film *f, const film_cell *cell) {
    return film_length(film_downhill(&f->grid, cell)) < FILM_LEVEL;
}

static int32_t spacing(const film *f, const film_cell *cell) {
    return is_level(f, cell) ? CREEP_SPACING : f->rules.girth * 3 + FILM_ONE * 5 / 2;
}

/* Liquid that hangs under the model falls from it. In the photo look so does what has grown heavy
 * on any overhang, since the lowest edge of an eave has no face that looks straight down. */
static bool hangs(const film *f, const film_cell *cell) {
    int64_t downward = film_dot(f->grid.gravity, cell->normal);
    if (f->photo && cell->wet > HEAVY * cell->pin) return downward > FILM_ONE * FILM_ONE / 4;
    return downward > FILM_ONE * FILM_ONE * 9 / 10;
}

/* The least that the ground rises to a dry neighbour that liquid presses on, or INT32_MAX. */
static int32_t lowest_sill(const film_cell *cell, bool level) {
    int32_t sill = INT32_MAX;
    for (int side = 0; side < FILM_SIDES; side++) {
        const film_cell *next = cell->next[side];
        if (next && !next->open && (level || cell->pull[side] * 6 >= cell->gate[side]))
            sill =
                SURF_MIN(sill, SURF_CLAMP(next->ground - cell->ground, -cell->pin, 8 * cell->pin));
    }
    return sill;
}

/* By how much the cell is too deep. */
static int32_t urge_of(film *f, film_cell *cell) {
    if (cell->held > f->clock) return 0;
    bool level = is_level(f, cell);
    int32_t sill = lowest_sill(cell, level);
    if (!level) {
        /* Far too deep, it needs no rim: so liquid leaves by the open edge of a model. */
        int32_t flood = cell->wet - 6 * cell->pin, pin = cell->channel ? cell->pin * 4 : cell->pin;
        return sill == INT32_MAX ? flood : SURF_MAX(flood, cell->wet - sill / 8 - pin);
    }
    if (sill == INT32_MAX) return 0;
    /* Surface tension holds a point of the rim back, and draws it into a bay. */
    film_point outward;
    int32_t bulge =
        SURF_MAX(FILM_ONE * 7 / 10 - surf_film_wet_share(f, cell, 3 * FILM_ONE, &outward), 0);
    return cell->wet - sill / 3 - cell->pin / 2 - cell->pin * bulge / (FILM_ONE / 3);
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

/* A disc that lies mostly within the pool, so that its rim stays one smooth curve. */
static void creep(film *f, film_cell *cell) {
    film_point outward;
    float broad = (float)surf_film_wet_share(f, cell, 7 * FILM_ONE, &outward) / FILM_ONE;
    float radius = 2.2F + 4.8F * surf_smoothstep(0.15F, 0.5F, broad);
    surf_vec3 way = surf_unit(film_to_cells(film_flatten(outward, cell->normal)));
    surf_vec3 at = surf_along(film_to_cells(cell->centre), way, CREEP - radius);
    const film_shape *disc =
        surf_film_keep_shape(f, (film_shape){.from = at,
                                             .to = at,
                                             .from_radius = radius,
                                             .to_radius = radius,
                                             .group = film_cell_hash(cell, f->clock)});
    if (disc) surf_film_wet_stroke(f, cell, disc);
}

/* Keeps the rim around a cell from giving way again for a while. */
static void hold(film *f, film_cell *cell, int32_t radius, uint32_t ticks) {
    surf_film_patch(&f->grid, cell, cell->centre, radius, &f->patch);
    for (size_t i = 0; i < f->patch.count; i++)
        f->patch.items[i]->held = SURF_MAX(f->patch.items[i]->held, f->clock + ticks);
}

static void give_way(film *f, film_cell *cell) {
    if (is_level(f, cell)) {
        hold(f, cell, CREEP_SPACING, 8);
        if (f->photo)
            surf_photo_pond(f->photo, cell);
        else
            creep(f, cell);
        return;
    }
    /* Uneven spacing keeps the runs from looking like a comb. */
    int32_t luck = (int32_t)surf_hash_below(film_cell_hash(cell, f->params.seed), FILM_ONE);
    hold(f, cell, spacing(f, cell) * (FILM_ONE * 3 / 4 + luck * luck / FILM_ONE * 3 / 2) / FILM_ONE,
         REST_TICKS);
    surf_film_start_bead(f, cell, false);
}

void surf_film_break_rims(film *f) {
    f->chosen.count = 0;
    for (size_t i = 0; i < f->awake.count; i++) {
        film_cell *cell = f->awake.items[i];
        if (cell->wet * 2 < cell->pin || cell->fluidity < f->rules.fluidity / 4) continue;
        if (cell->wet > cell->pin && hangs(f, cell)) {
            surf_film_shed(f, cell, cell->wet - cell->pin);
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
