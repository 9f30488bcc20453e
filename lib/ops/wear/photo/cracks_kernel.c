/* Cracks that taper and end on each other, crazing, and blows to glass. */
#include "ops/wear/photo/spot.h"

enum { SPLITS = 4 };

#define HALO_MM 9.0F /* how far dirt reaches from a crack */

/* The cracks round a spot, as they are found. */
typedef struct fissure {
    photo_spot *spot;
    f32v amount, opening; /* the second of the main crack */
    f32v line, lip, halo;
    f32v step;        /* in tone, from one side to the other */
    f32v vary, crumb; /* of the width */
    f32v reach;       /* beyond which a crack leaves no mark but its step */
    f32v gap;         /* to the nearest older crack */
    f32v feed, stop;  /* the most that the older cracks let a new one open */
} fissure;

/* A plane that splits a cell. */
typedef struct plane {
    u32v cell, next; /* names: of the cell, and of the part behind the plane */
    f32v normal[3], offset, birth;
} plane;

/* 1 on a brick or tile that cracks by itself. */
INLINE f32v snapping(const photo_spot *s) {
    return s->material->is.snaps && !s->scene->solid ? saturate(s->at[AT_UNIT]) : all(0);
}

/* A picture holds at least two each way, since the borders of one are a square grid. */
INLINE float cell_size(const photo_scene *scene, const photo_figures *m) {
    float room = 0.6F * SURF_MIN(scene->extent[0], scene->extent[1]);
    return scene->solid ? m->crack_cell_mm * scene->spread : SURF_MIN(m->crack_cell_mm, room);
}

INLINE void open_crack(fissure *f, f32v distance, f32v opening) {
    i32v shows = (distance < f->reach) & (opening > 0);
    if (!any(shows)) return;
    const photo_spot *s = f->spot;
    float width = s->material->is.crack_mm * s->scene->spread;
    f32v g = f32v_select(shows, lesser(opening, 1.5F * f->amount), all(0));
    /* A wide one is darkest at the bottom. */
    f32v half = (width * g + 0.12F * saturate(g * 12)) * f->vary;
    f->line = larger(f->line, 0.62F * line(s, distance, half) +
                                  0.38F * line(s, distance, lesser(half, 0.25F + 0.3F * half)));
    f->lip = larger(f->lip, line(s, distance, width * g * (1 + 7 * f->crumb)));
    f->halo = larger(f->halo, saturate(g * 2.5F) * squared(saturate(1 - distance / f->reach)));
}

/* The main cracks are the borders of the cells. */
static void begin_fissure(fissure *f, const photo_cell *cell, float size) {
    const photo_spot *s = f->spot;
    f->vary =
        at_most(grown(0.5F * s->mid[1] + 0.5F * s->swell[3] + 0.3F * s->tooth[2] - 0.1F), 2.3F);
    f->crumb = at_least(flaked(s, 3, 0.7F, 0.8F, 0.6F, 0.3F) + 0.6F * s->swell[0] - 0.35F, 0);
    f->reach = (0.4F + f->vary) * (HALO_MM * s->scene->spread) + s->scene->texel;
    f->line = f->lip = f->halo = all(0);
    f->gap = cell->to_border;
    open_crack(f, cell->to_bisector, f->opening);
    f->step =
        deviate(cell->name, 3) * saturate(f->opening * 3) * saturate(1 - f->gap * (1.0F / 120));
    f->feed = 1.2F * f->opening - f->gap * (1.25F / size);
    f->stop = 1.2F * at_least(f->opening, 0) + f->gap * (1.0F / 150);
}

/* About square to the last. */
static void hash_plane(u32v name, const f32v last[3], bool solid, plane *out) {
    u32v h = name_of(name + SURF_HASH_ROW);
    f32v n[3] = {chance(h, 0) - 0.499F, chance(h, 1) - 0.499F,
                 solid ? chance(h, 2) - 0.499F : all(0)};
    f32v along = 0.75F * dot(n, last);
    for (int k = 0; k < 3; k++) n[k] -= along * last[k];
    f32v unit = 1 / f32v_sqrt(dot(n, n) + 1e-9F);
    for (int k = 0; k < 3; k++) out->normal[k] = n[k] * unit;
    out->cell = name;
    out->next = name_of(h);
    out->offset = (chance(h, 3) - 0.5F) * 0.3F;
    out->birth = 0.6F * chance(out->next, 0);
}

/* A crack along a plane ends on an older one, and thins away from it. The cell is left as the part
 * on the spot's side. */
INLINE void split(fissure *f, photo_cell *cell, const plane *p, int level, float size) {
    static const float shifts[SPLITS] = {0.22F, 0.165F, 0.124F, 0.093F};
    const photo_spot *s = f->spot;
    f32v side = dot(p->normal, cell->from_site) - p->offset * size, distance = f32v_abs(side);
    f32v own = f->amount - (0.14F + 0.08F * (float)level) - p->birth + 0.1F * s->broad[1] -
               f->gap * (1.25F / size);
    f32v opening = own = lesser(own, lesser(f->feed, f->stop));
    if (s->scene->solid) { /* a plane that grazes the surface would leave a smear */
        f32v steep = f32v_sqrt(at_least(1 - squared(dot(p->normal, s->normal)), 0.01F));
        distance /= steep;
        opening *= ease(0.3F, 0.6F, steep);
    }
    open_crack(f, distance, opening);
    f->gap = lesser(f->gap, distance);
    f->feed = larger(f->feed, 1.2F * own - distance * (1.25F / size));
    f->stop = lesser(f->stop, 1.2F * at_least(own, 0) + distance * (1.0F / 150));
    f32v sign = f32v_select(side > 0, all(1), all(-1));
    f->step += sign * saturate(own * 5) * at_least(1 - distance * (1.0F / 60), 0);
    for (int k = 0; k < 3; k++)
        cell->from_site[k] -= p->normal[k] * (sign * (shifts[level] * size));
    cell->name = p->next + (u32v)(side > 0);
}

static void paint_fissure(const fissure *f) {
    photo_spot *s = f->spot;
    f32v face =
        (1 - snapping(s) * s->at[AT_JOINT]) * saturate(f->opening * 20) * saturate(f->amount * 4);
    /* The pieces on either side no longer lie level, or weather alike. */
    shade(s, 1 + face * f->step * 0.055F * saturate(0.8F + 0.4F * s->swell[1]));
    s->is.height += face * f->step * 0.3F;
    if (!any(f->halo > 0)) return;
    f32v crack = f->line * face, lip = f->lip * face;
    if (any(lip > 0)) KERNEL(surf_photo_lay_break)(s, lip, 0.85F + 0.15F * s->flakes[1].value[1]);
    stain(s,
          0.2F * saturate(0.6F + 0.6F * s->swell[2]) * f->halo * face *
              grown(0.4F * s->tooth[0] + 0.3F * s->mid[2]),
          &s->material->inks[INK_GRIME]);
    lay_ink(s, crack * (0.95F - 0.65F * ease(0, 1.5F, 0.7F * s->tooth[3] + 0.7F * s->mid[3])),
            INK_GRIME, 0.3F * grown(0.6F * s->grit[3]), 0.95F);
    s->is.height -= 0.8F * crack + 0.8F * lip;
    s->is.occlusion *= 1 - 0.7F * crack;
    note(s, FX_CRACKS, larger(crack, lip));
}

/* Says whether any crack is open here, and if so where in the cells the spot lies. */
static bool find_opening(photo_spot *s, fissure *f, photo_point *place) {
    const photo_figures *m = &s->material->is;
    /* Cracks taper out before the border that variants share. */
    f32v a = crack_amount(s) * m->cracks * s->at[AT_OWN], snaps = snapping(s);
    f32v where = steered(s, FX_CRACKS, s->broad[1]);
    f->spot = s;
    f->amount = a;
    f->opening = mix(a - 0.22F + 0.24F * where,
                     (a - 1.5F * chance(s->unit, 3)) * (1.5F + 0.2F * within(where, -2, 2)), snaps);
    if (!any((f->opening > 0) & (a > 0))) return false;
    for (int k = 0; k < 2 + s->scene->solid; k++)
        place->of[k] =
            s->place[k] +
            m->wander * s->scene->spread *
                (8 * s->swell[k] + 1.5F * s->ripple[k] + flaked(s, k, 1, 0.6F, 0.3F, 0.15F)) +
            snaps * chance(s->unit, k) * (3 * m->crack_cell_mm);
    return true;
}

/* Each cell is split again and again. Spots side by side mostly share their planes. */
static void network(const photo_batch *b) {
    float size = cell_size(b->scene, &b->material->is);
    photo_batch open = {0};
    photo_point places[BATCH_SPOTS], last[BATCH_SPOTS];
    photo_cell cells[BATCH_SPOTS];
    fissure fissures[BATCH_SPOTS];
    EACH_SPOT (s, b)
        if (find_opening(s, &fissures[open.count], &places[open.count]))
            open.spots[open.count++] = s;
    KERNEL(surf_photo_cells)
    (CUBES(b->scene, size, b->scene->own.seed + 40), &open, places, true, cells);
    for (size_t i = 0; i < open.count; i++) {
        begin_fissure(&fissures[i], &cells[i], size);
        last[i] = (photo_point){0};
    }
    plane p = {0};
    for (int level = 0; level < SPLITS; level++) {
        for (size_t i = 0; i < open.count; i++) {
            if (i == 0 || any(cells[i].name != p.cell))
                hash_plane(cells[i].name, last[i].of, b->scene->solid, &p);
            split(&fissures[i], &cells[i], &p, level, size);
            last[i] = point_of(p.normal);
        }
    }
    for (size_t i = 0; i < open.count; i++) paint_fissure(&fissures[i]);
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
