/* Fracture: chips and spalls, cracks, crazing, and blows to glass. */
#include "ops/wear/photo/spot.h"

/* Lays what a break shows: grains, some pale and some dark, and pores. */
static void lay_break(photo_spot *s, f32v cover, f32v tone) {
    const photo_material *m = s->material;
    f32v stones = {0}, color[3];
    for (int k = 1; k < FLAKE_SIZES; k++) {
        const photo_flake *flake = &s->flakes[k];
        f32v v = flake->value[3];
        stones += ease(0.04F, 0.14F, flake->cell.to_border * (1 / flake->size)) *
                  (0.25F * ease(1.2F, 1.4F, v) - 0.5F * ease(1.25F, 1.45F, -v));
    }
    tone *= grown(0.11F * s->grit[1] + m->is.jagged * (0.07F * s->mid[1] + 0.07F * s->tooth[1] +
                                                       stones - 0.9F * specks(s, all(0.3F), 6)));
    for (int c = 0; c < 3; c++)
        color[c] =
            mix(all(m->inks[INK_CHIP].body[c]), s->is.color[c] * 1.05F + 0.01F, all(m->is.solid)) *
            tone;
    lay(s, cover, color, all(m->is.jagged > 0 ? 0.88F : 0.15F));
}

/* Shells knocked from an edge, small on large. Each flake's cell may hold one, so that their flanks
 * are straight where they meet. Gives the deepest, or less than 0. */
static f32v shells(const photo_spot *s, f32v a) {
    static const float many[3] = {0.5F, 0.6F, 0.8F};
    const photo_figures *m = &s->material->is;
    f32v edge = (1 / f32v_sqrt(at_least(s->at[AT_EXPOSED], 0.002F)) - 1) *
                SURF_MAX(s->scene->edge_mm, 6.0F);
    f32v jag =
        m->jagged * (flaked(s, 1, 0, 0.6F, 0.5F, 0.25F) + 0.25F * s->tooth[1]) + 0.7F * s->mid[0];
    f32v load = a * a * m->chips * grown(0.5F * steered(s, FX_CHIPS, s->broad[0])), depth = all(-9);
    for (int k = 0; k < 3 && s->flakes[k].shown > 0; k++) {
        const photo_flake *flake = &s->flakes[k];
        u32v h = stirred(flake->cell.name + s->piece); /* the two sides of a joint differ */
        f32v g = chance(h, 0), out = squared(flake->cell.to_site * (1 / flake->size));
        f32v reach = (0.12F + 0.5F * g * g) * flake->size * (1 - out / (0.2F + 0.5F * g));
        f32v born = saturate((load * many[k] - chance(h, 3)) * 10);
        f32v shell =
            (reach * born - edge + jag * sqrtf(flake->size / 36)) * (0.25F + 0.35F * chance(h, 2));
        depth = f32v_select(born > 0, larger(depth, shell), depth);
    }
    return depth;
}

void KERNEL(surf_photo_chips)(photo_spot *s) {
    const photo_figures *m = &s->material->is;
    f32v a = amount_of(s, FX_CHIPS) * (1 - s->at[AT_LAMP]), depth = shells(s, a), past = all(-1);
    if (m->spalls > 0) {

        f32v field = steered(s, FX_CHIPS, 0.75F * s->broad[0]) + 0.14F * s->mid[0] +
                     flaked(s, 0, 0.27F, 0.11F, 0.05F, 0.02F) + 0.8F * s->at[AT_EXPOSED] +
                     0.2F * unit_deviate(s, 2);
        past = a - at_least(1.4F - 0.38F * m->spalls - 0.26F * field, 0.1F);
        depth = larger(depth, at_most(past * 50, 2.5F));
    }
    if (s->scene->solid) { /* edges and corners are knocked off, however large the model is */
        f32v knocked =
            s->at[AT_EXPOSED] *
                (0.75F + 0.3F * s->swell[0] + 0.22F * s->mid[0] + 0.1F * s->flakes[1].value[0]) +
            0.04F * s->tooth[1] - at_least(1 - 1.3F * a * SURF_MIN(m->chips, 1.0F), 0.22F);
        depth = larger(depth, knocked * (9 * s->scene->spread));
    }
    f32v inside =
        saturate(0.5F + depth * (2 * s->scene->per_texel)) * saturate(a * 10) * ease(-3, -2, depth);
    if (!any(inside > 0)) return;
    f32v deep = 1 - grown(at_least(depth, 0) * (-1 / m->depth_mm)), facets = {0};
    f32v planes = {0};
    for (int k = 0; k < 3; k++) {
        const photo_flake *flake = &s->flakes[k];
        facets += flake->value[2] * at_most(flake->cell.to_border, 4) * 0.08F;
        planes += dot(flake->value, flake->cell.from_site) * (0.09F - 0.015F * (float)k);
    }
    /* Beds come away one after another. */
    f32v beds = {0};
    for (int k = 0; k < 2; k++)
        beds += cut(s,
                    past * 4 - 0.4F - 0.55F * (float)k +
                        0.25F * flaked(s, 1 + k, 0.8F, 0.4F, 0.15F, 0.05F),
                    0.8F, 0.2F, 0);
    f32v wave = depth * 1.4F + 0.2F * s->mid[2], ribs = f32v_abs(wave - whole(wave) - 0.5F);
    f32v floor = -0.45F - deep * m->depth_mm + 0.12F * ribs - 0.35F * m->depth_mm * beds +
                 (0.3F + 0.7F * deep) * (facets + planes * m->jagged +
                                         m->jagged * (0.07F * s->tooth[1] + 0.16F * s->mid[1]));
    /* A joint's shoulder is cut too, but the joint keeps its colour. */
    f32v cover = inside * (1 - 0.85F * s->at[AT_JOINT]);
    f32v wall = saturate(1 - at_least(depth, 0) / (0.35F + 0.3F * s->scene->texel)) *
                saturate(0.6F + 0.6F * s->mid[3]);
    lay_break(s, cover,
              (1.05F - (0.2F + 0.2F * m->jagged) * deep + 0.08F * s->broad[1] +
               0.1F * within(facets, -1, 1) - 0.07F * beds +
               m->jagged * flaked(s, 3, 0.05F, 0.04F, 0, 0)) *
                  (1 - 0.4F * wall * m->jagged));
    s->is.height += cover * floor;
    s->is.occlusion *= 1 - cover * (0.15F * deep + 0.08F * beds + 0.3F * wall);
    s->lodges += cover * (0.5F + wall - facets);
    s->broken = larger(s->broken, cover);
    note(s, FX_CHIPS, cover);
}

typedef struct fissure {
    f32v line, lip, halo;
    f32v step;        /* in tone, from one side to the other */
    f32v vary, crumb; /* of the width */
    f32v per_halo;    /* 1 over the reach of the dirt beside it */
} fissure;

INLINE void open_crack(const photo_spot *s, fissure *f, f32v distance, f32v opening, f32v a) {
    float spread = s->scene->spread, width = s->material->is.crack_mm * spread;
    f32v g = at_least(lesser(opening, 1.5F * a), 0);
    f->line = larger(f->line, line(s, distance, (width * g + 0.12F * saturate(g * 12)) * f->vary));
    f->lip = larger(f->lip, line(s, distance, width * g * (1 + 7 * f->crumb)));
    f->halo = larger(f->halo, saturate(g * 2.5F) * squared(saturate(1 - distance * f->per_halo)));
}

/* A picture holds at least two each way, since the borders of one are a square grid. */
INLINE float cell_size(const photo_scene *scene, const photo_figures *m) {
    float room = 0.6F * SURF_MIN(scene->extent[0], scene->extent[1]);
    return scene->solid ? m->crack_cell_mm * scene->spread : SURF_MIN(m->crack_cell_mm, room);
}

/* Splits a cell again and again by hashed planes, each about square to the last, so that every
 * crack ends on an older one and thins away from it. */
static void split(const photo_spot *s, photo_cell cell, f32v opening, f32v a, fissure *f) {
    float size = cell_size(s->scene, &s->material->is), shift = 0.22F * size;
    f32v gap = cell.to_border, last[3] = {0};
    f32v feed = 1.2F * opening - gap * (1.25F / size),
         stop = 1.2F * at_least(opening, 0) + gap * (1.0F / 150);
    for (int level = 0; level < 4; level++) {
        u32v h = name_of(cell.name + SURF_HASH_ROW), g = name_of(h);
        f32v n[3] = {chance(h, 0) - 0.499F, chance(h, 1) - 0.499F,
                     s->scene->solid ? chance(h, 2) - 0.499F : all(0)};
        f32v along = 0.75F * dot(n, last);
        for (int k = 0; k < 3; k++) n[k] -= along * last[k];
        f32v unit = 1 / f32v_sqrt(dot(n, n) + 1e-9F);
        for (int k = 0; k < 3; k++) last[k] = n[k] * unit;
        f32v side = dot(last, cell.from_site) - (chance(h, 3) - 0.5F) * (0.3F * size);
        /* A plane that grazes the surface would leave a smear. */
        f32v steep = s->scene->solid ? f32v_sqrt(at_least(1 - squared(dot(last, s->normal)), 0.01F))
                                     : all(1);
        f32v distance = s->scene->solid ? f32v_abs(side) / steep : f32v_abs(side);
        f32v own = a - (0.14F + 0.08F * (float)level) - 0.6F * chance(g, 0) + 0.1F * s->broad[1] -
                   gap * (1.25F / size);
        own = lesser(own, lesser(feed, stop));
        open_crack(s, f, distance, own * ease(0.3F, 0.6F, steep), a);
        gap = lesser(gap, distance);
        feed = larger(feed, 1.2F * own - distance * (1.25F / size));
        stop = lesser(stop, 1.2F * at_least(own, 0) + distance * (1.0F / 150));
        f->step += f32v_select(side > 0, all(1), all(-1)) * saturate(own * 5) *
                   saturate(1 - distance * (1.0F / 60)) * saturate(a * 4);
        f32v away = f32v_select(side > 0, all(shift), all(-shift));
        for (int k = 0; k < 3; k++) cell.from_site[k] -= last[k] * away;
        cell.name = g + (u32v)(side > 0);
        shift *= 0.75F;
    }
}

INLINE f32v crack_amount(const photo_spot *s) {
    return amount_of(s, FX_CRACKS) * (1 - s->at[AT_LAMP]);
}

/* 1 on a brick or tile that cracks by itself. */
INLINE f32v snapping(const photo_spot *s) {
    return s->material->is.snaps && !s->scene->solid ? saturate(s->at[AT_UNIT]) : all(0);
}

static void crack_cell(photo_spot *s, const photo_cell *cell, f32v opening, f32v a) {
    f32v snaps = snapping(s);
    fissure f = {
        .vary = at_most(
            grown(0.45F * s->mid[1] + 0.35F * s->swell[3] + 0.35F * s->tooth[2] - 0.15F), 1.9F),
        .crumb = at_least(flaked(s, 3, 0.7F, 0.8F, 0.6F, 0.3F) + 0.5F * s->swell[0] - 0.6F, 0)};
    f.per_halo = 1 / (14 * s->scene->spread * f.vary);
    open_crack(s, &f, cell->to_border, opening, a);
    f.step = deviate(name_of(cell->name), 3) * saturate(opening * 3) *
             saturate(1 - cell->to_border * (1.0F / 120)) * saturate(a * 4);
    split(s, *cell, opening, a, &f);
    f32v face =
        f32v_select(opening > 0, (1 - snaps * s->at[AT_JOINT]) * saturate(opening * 20), all(0));
    f32v crack = f.line * face, lip = f.lip * face;
    /* The pieces on either side no longer weather alike. */
    shade(s, grown(face * f.step * 0.075F * saturate(0.8F + 0.4F * s->swell[1])));
    if (any(lip > 0)) lay_break(s, lip, 0.85F + 0.15F * s->flakes[1].value[1]);
    stain(s, 0.25F * f.halo * face * grown(0.4F * s->tooth[0] + 0.3F * s->mid[2]),
          &s->material->inks[INK_GRIME]);
    lay_ink(s, crack * (0.95F - 0.65F * ease(0, 1.5F, 0.7F * s->tooth[3] + 0.7F * s->mid[3])),
            INK_GRIME, 0.3F * grown(0.6F * s->grit[3]), 0.95F);
    s->is.height -= 0.7F * crack + 0.45F * lip;
    s->is.occlusion *= 1 - 0.7F * crack;
    note(s, FX_CRACKS, larger(crack, lip));
}

static void network(const photo_batch *b) {
    const photo_figures *m = &b->material->is;
    photo_batch open = {0};
    photo_point places[BATCH_SPOTS];
    photo_cell cells[BATCH_SPOTS];
    f32v amounts[BATCH_SPOTS], openings[BATCH_SPOTS];
    EACH_SPOT (s, b) {
        /* Cracks taper out before the border that variants share. */
        f32v a = crack_amount(s) * m->cracks * s->at[AT_OWN], snaps = snapping(s);
        f32v where = steered(s, FX_CRACKS, s->broad[1]);
        f32v opening =
            mix(a - 0.22F + 0.24F * where,
                (a - 1.5F * chance(s->unit, 3)) * (1.5F + 0.2F * within(where, -2, 2)), snaps);
        if (!any((opening > 0) & (a > 0))) continue;
        for (int k = 0; k < 3; k++)
            places[open.count].of[k] = s->place[k] +
                                       m->wander * b->scene->spread *
                                           (8 * s->swell[k] + 1.5F * s->ripple[k] +
                                            flaked(s, k, 0.5F, 0.4F, 0.3F, 0.15F)) +
                                       snaps * chance(s->unit, k) * (3 * m->crack_cell_mm);
        amounts[open.count] = a;
        openings[open.count] = opening;
        open.spots[open.count++] = s;
    }
    KERNEL(surf_photo_cells)
    (CUBES(b->scene, cell_size(b->scene, m), b->scene->own.seed + 40), &open, places, true, cells);
    for (size_t i = 0; i < open.count; i++)
        crack_cell(open.spots[i], &cells[i], openings[i], amounts[i]);
}

/* A web of hairlines in a glaze or a skin. In leather they are creases, with pale shoulders. */
static void craze(photo_spot *s, f32v a) {
    const photo_figures *m = &s->material->is;

    f32v stress = a * m->craze - 0.45F + 0.25F * steered(s, FX_CRACKS, s->broad[1]) +
                  0.08F * s->mid[2] + 0.3F * s->at[AT_EXPOSED] + 0.3F * unit_deviate(s, 1);
    f32v web = {0}, shoulders = {0},
         intact = (1 - s->broken) * (1 - s->at[AT_JOINT]) * saturate(a * 5);
    for (int k = 0; k < FLAKE_SIZES; k++) {
        const photo_flake *flake = &s->flakes[k];
        f32v open =
            saturate((stress - 0.17F * (float)k + 0.1F * s->mid[k]) * 2) * flake->shown * intact;
        web = larger(web, line(s, flake->cell.to_border, open * (0.2F - 0.03F * (float)k)));
        shoulders =
            larger(shoulders, line(s, flake->cell.to_border, open * (0.9F - 0.2F * (float)k)));
    }
    if (m->grease > 0.5F)
        lay_ink(s, shoulders * saturate(0.3F + 0.2F * s->tooth[1] + 0.15F * s->swell[2]), INK_CHIP,
                at_most(0.3F + 4 * lightness(s), 1), 0.85F);
    lay_ink(s, web * 0.8F, INK_GRIME, all(0.6F), 0.9F);
    s->is.height -= 0.2F * web + 0.06F * shoulders;
    note(s, FX_CRACKS, web);
}

/* Straight bright cracks that run out from a blow, with arcs between them. */
static void blow(photo_spot *s, photo_cell cell, f32v a) {
    enum { RAYS = 13 };
    u32v h = stirred(cell.name + 9), sector = {0};
    f32v force = at_least(a * s->at[AT_OWN] * (1 + 0.2F * steered(s, FX_CRACKS, all(0))) - 0.25F -
                              0.9F * chance(h, 0),
                          0);
    f32v reach = lesser(force * 1100, cell.to_site + cell.to_border), cracks = {0};
    if (!any(force > 0)) return;
    /* Each ray is about a golden angle from the last. */
    f32v way[3] = {chance(h, 1) - 0.499F, chance(h, 2) - 0.499F, chance(h, 3) - 0.499F};
    f32v out = dot(way, s->normal), beside[3];
    for (int k = 0; k < 3; k++) way[k] -= out * s->normal[k];
    cross(way, s->normal, beside);
    f32v unit = 1 / f32v_sqrt(dot(way, way) + 1e-9F);
    f32v ahead = dot(way, cell.from_site) * unit, aside = dot(beside, cell.from_site) * unit;
    for (uint32_t i = 0; i < RAYS; i++) {
        u32v g = stirred(h + i);
        f32v turned = -0.7374F * ahead + 0.6755F * aside;
        aside = -0.6755F * ahead - 0.7374F * aside;
        ahead = turned;
        f32v side = aside + ahead * (0.09F * deviate(g, 0) + 0.0004F * ahead * deviate(g, 1)) +
                    s->swell[i % PHOTO_FIELDS] * at_most(cell.to_site * 0.02F, 1.5F);
        f32v left =
            saturate(1 - cell.to_site / (reach * (0.15F + 0.85F * squared(chance(g, 3))) + 1e-3F));
        cracks = larger(cracks, line(s, f32v_abs(side), 0.4F * f32v_sqrt(left)) * saturate(ahead));
        sector = sector * 2 - (u32v)((side > 0) & (ahead > 0));
    }
    for (uint32_t ring = 0; ring < 3; ring++) {
        u32v g = stirred(h + sector * 3 + ring + RAYS);
        f32v radius = (0.3F + chance(g, 0)) * (14 * (float)(1 + ring * ring * 2));
        f32v arc =
            f32v_abs(cell.to_site - radius + 0.25F * (chance(g, 1) - 0.5F) * cell.from_site[0]);
        cracks = larger(
            cracks, line(s, arc, 0.3F * saturate((reach * 0.3F * chance(g, 2) - radius) * 0.1F)));
    }
    cracks = larger(cracks,
                    saturate((force * 14 * (1 + 0.3F * s->tooth[0]) - cell.to_site) * 0.4F) * 0.8F);
    /* A crack is a small mirror, which catches the light only here and there. */
    lay_ink(s, cracks * 0.9F, INK_SCRAPE,
            at_most(0.55F * grown(0.7F * s->mid[0] + 0.3F * s->tooth[0]), 1.3F), 0.6F);
    s->is.height -= 0.2F * cracks;
    note(s, FX_CRACKS, cracks);
}

void KERNEL(surf_photo_cracks)(const photo_batch *b) {
    const photo_figures *m = &b->material->is;
    if (m->craze > 0)
        EACH_SPOT (s, b) craze(s, crack_amount(s));
    if (m->cracks > 0) network(b);
    if (m->blows == 0) return;
    photo_point places[BATCH_SPOTS];
    photo_cell cells[BATCH_SPOTS];
    for (size_t i = 0; i < b->count; i++) places[i] = point_of(b->spots[i]->place);
    KERNEL(surf_photo_cells)
    (CUBES(b->scene, 800, b->scene->own.seed + 41), b, places, false, cells);
    for (size_t i = 0; i < b->count; i++) blow(b->spots[i], cells[i], crack_amount(b->spots[i]));
}
