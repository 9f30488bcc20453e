/* Scratches and scuffs. Each box of several lattices may hold one stroke: a slightly bent line that
 * bites, skips and lifts, alone or as one of a bundle that the same rough thing made. */
#include "ops/wear/photo/spot.h"

typedef struct stroke_kind {
    float box_mm, half_width_mm, many, bundled; /* the last is the share that come in bundles */
} stroke_kind;

static f32v stroke(const photo_spot *s, const photo_cell *box, stroke_kind kind, uint32_t salt,
                   f32v load) {
    const photo_scene *scene = s->scene;
    u32v h = box->name;
    f32v born = saturate((load * kind.many - chance(h, 3)) * 5);
    if (!any(born > 0)) return all(0);
    u32v g = name_of(h + 1);
    /* Most things are dragged level or nearly so. */
    f32v n[3] = {(chance(h, 0) - 0.499F) * 0.7F, chance(h, 1) - 0.499F, chance(h, 2) - 0.499F};
    f32v out = dot(n, s->normal);
    for (int k = 0; k < 3; k++) n[k] -= out * s->normal[k];
    f32v unit = 1 / f32v_sqrt(dot(n, n) + 1e-9F);
    const f32v *v = box->from_site;
    f32v ahead[3];
    cross(n, s->normal, ahead);
    f32v half = (0.12F + 0.36F * chance(g, 0)) * kind.box_mm, along = dot(ahead, v) * unit / half;
    f32v across = dot(n, v) * unit + (chance(g, 1) - 0.5F) * (0.5F * kind.box_mm) +
                  (chance(g, 2) - 0.5F) * 0.16F * half * along * along + 0.2F * s->ripple[3];
    f32v spread = f32v_select(chance(g, 3) < kind.bundled, all(0.06F * kind.box_mm), all(0));
    float pitch = SURF_MAX(5 * kind.half_width_mm, 1.5F * scene->texel);
    if (!any((born > 0) & (f32v_abs(across) < spread + pitch))) return all(0);
    f32v number = whole(across * (1 / pitch) + 0.5F);
    u32v own = stirred(g + (u32v)i32v_from_float(number));
    along += (chance(own, 0) - 0.5F) * 1.1F;
    f32v bite =
        saturate(1 - along * along) * (1 - 0.45F * along) *
        saturate(box->to_border * (12 / kind.box_mm)) *
        saturate(1 - f32v_abs(number) * pitch / (spread + 0.01F)) *
        f32v_select(number == 0, 0.4F + 0.7F * chance(own, 1), squared(squared(chance(own, 1)))) *
        saturate(0.4F + 0.5F * s->mid[salt % PHOTO_FIELDS] + 0.55F * s->tooth[0]);
    f32v astray = (chance(own, 2) - 0.5F) * along * (0.4F * pitch);
    return line(s, f32v_abs(across - number * pitch + astray),
                bite * born * kind.half_width_mm * 1.6F);
}

static void score(photo_spot *s, f32v cover, f32v load) {
    const photo_figures *m = &s->material->is;
    /* Where there are many, there is also a haze of those too fine to see. */
    cover = larger(cover, 0.14F * saturate(load - 0.2F) *
                              ease(0.4F, 2.2F, s->sweep[3] + 0.5F * s->grit[3]));
    cover *= (1 - 0.75F * s->broken) * (1 - s->at[AT_JOINT]);
    if (!any(cover > 0)) return;
    /* A fresh scratch is pale. An old one has rusted, or holds dirt. */
    f32v old = ease(-0.3F, 0.7F,
                    s->swell[3] * 0.7F - s->broad[3] * 0.5F + 3 * (lightness(s) - 0.35F)),
         fresh = cover * (1 - old);
    lay_ink(s, fresh * 0.85F, INK_SCRAPE, at_most(0.3F + 2 * lightness(s), 1) * s->mottle,
            m->bare > 0 ? 0.35F : 0.75F);
    s->is.metallic += fresh * 0.85F * m->bare;
    lay_ink(s, cover * old * 0.8F, m->runoff == RUNS_RUST ? INK_RUST : INK_GRIME, all(1), 0.85F);
    s->is.height -= 0.1F * cover;
    note(s, FX_SCRAPES, cover);
}

void KERNEL(surf_photo_scratches)(const photo_batch *b) {
    static const stroke_kind kinds[] = {{340, 0.8F, 0.9F, 0.35F},
                                        {150, 0.6F, 0.8F, 0.5F},
                                        {70, 0.36F, 0.8F, 0.35F},
                                        {29, 0.22F, 0.7F, 0.2F}};
    const photo_scene *scene = b->scene;
    photo_point places[BATCH_SPOTS];
    photo_cell boxes[BATCH_SPOTS];
    f32v loads[BATCH_SPOTS], covers[BATCH_SPOTS];
    for (size_t i = 0; i < b->count; i++) {
        const photo_spot *s = b->spots[i];
        loads[i] =
            amount_of(s, FX_SCRAPES) * b->material->is.scratches * s->at[AT_OWN] *
            (1 - s->at[AT_LAMP]) * (1 - s->at[AT_HOLLOW]) *
            grown(0.6F * steered(s, FX_SCRAPES, s->broad[2]) + 0.6F * s->at[AT_EXPOSED] - 0.2F);
        covers[i] = all(0);
        places[i] = point_of(s->place);
    }
    for (uint32_t k = 0; k < sizeof kinds / sizeof *kinds && kinds[k].box_mm > 8 * scene->texel;
         k++) {
        KERNEL(surf_photo_boxes)
        (CUBES(scene, kinds[k].box_mm, scene->own.seed + 60 + k), b->count, places, boxes);
        for (size_t i = 0; i < b->count; i++)
            covers[i] = larger(covers[i], stroke(b->spots[i], &boxes[i], kinds[k], k, loads[i]));
    }
    for (size_t i = 0; i < b->count; i++) score(b->spots[i], covers[i], loads[i]);
}
