/* Scratches and scuffs. Each box of several lattices may hold one stroke: a slightly bent line that
 * bites, skips and lifts, alone or as one of a bundle that the same rough thing made. */
#include "ops/wear/photo/spot.h"

typedef struct stroke_kind {
    float box_mm, half_width_mm, many, bundled; /* the last is the share that come in bundles */
} stroke_kind;

static f32v stroke(const photo_spot *s, stroke_kind kind, uint32_t salt, f32v load) {
    const photo_scene *scene = s->scene;
    photo_cell box =
        KERNEL(surf_photo_box)(scene, s->place, kind.box_mm, scene->own.seed + 60 + salt);
    u32v h = box.name, g = stirred(h + 1);
    f32v born = saturate((load * kind.many - chance(h, 3)) * 5);
    if (!any(born > 0)) return all(0);
    /* Most things are dragged level or nearly so. */
    f32v n[3] = {(chance(h, 0) - 0.499F) * 0.7F, chance(h, 1) - 0.499F, chance(h, 2) - 0.499F};
    f32v out = dot(n, s->normal);
    for (int k = 0; k < 3; k++) n[k] -= out * s->normal[k];
    f32v unit = 1 / f32v_sqrt(dot(n, n) + 1e-9F);
    const f32v *v = box.from_site, *m = s->normal;
    const f32v ahead[3] = {n[1] * m[2] - n[2] * m[1], n[2] * m[0] - n[0] * m[2],
                           n[0] * m[1] - n[1] * m[0]};
    f32v half = (0.12F + 0.36F * chance(g, 0)) * kind.box_mm, along = dot(ahead, v) * unit / half;
    f32v across = dot(n, v) * unit + (chance(g, 1) - 0.5F) * (0.5F * kind.box_mm) +
                  (chance(g, 2) - 0.5F) * 0.16F * half * along * along + 0.2F * s->ripple[3];
    f32v spread = f32v_select(chance(g, 3) < kind.bundled, all(0.06F * kind.box_mm), all(0));
    float pitch = SURF_MAX(5 * kind.half_width_mm, 1.5F * scene->texel);
    f32v number = whole(across * (1 / pitch) + 0.5F);
    u32v own = stirred(g + (u32v)i32v_from_float(number));
    along += (chance(own, 0) - 0.5F) * 0.7F;
    f32v bite = saturate(1 - along * along) * (1 - 0.45F * along) *
                saturate(box.to_border * (12 / kind.box_mm)) *
                saturate(1 - f32v_abs(number) * pitch / (spread + 0.01F)) *
                (0.15F + squared(chance(own, 1))) *
                saturate(0.55F + 0.5F * s->mid[salt % PHOTO_FIELDS] + 0.45F * s->tooth[0]);
    return line(s, f32v_abs(across - number * pitch), bite * born * kind.half_width_mm * 1.6F);
}

void KERNEL(surf_photo_scratches)(photo_spot *s) {
    static const stroke_kind kinds[] = {{340, 0.55F, 0.8F, 0.3F},
                                        {150, 0.45F, 0.7F, 0.45F},
                                        {80, 0.28F, 0.7F, 0.35F},
                                        {39, 0.18F, 0.7F, 0.2F},
                                        {17, 0.14F, 0.5F, 0.1F}};
    const photo_figures *m = &s->material->is;
    f32v load = amount_of(s, FX_SCRAPES) * m->scratches * s->at[AT_OWN] * (1 - s->at[AT_LAMP]) *
                (1 - s->at[AT_HOLLOW]) *
                grown(0.6F * steered(s, FX_SCRAPES, s->broad[2]) + 0.6F * s->at[AT_EXPOSED] - 0.2F);
    f32v cover = {0};
    for (uint32_t k = 0; k < sizeof kinds / sizeof *kinds && kinds[k].box_mm > 8 * s->scene->texel;
         k++)
        cover = larger(cover, stroke(s, kinds[k], k, load));
    /* Where there are many, there is also a haze of those too fine to see. */
    cover = larger(cover, 0.08F * saturate(load - 0.25F) *
                              ease(0.4F, 2.2F, s->sweep[3] + 0.5F * s->grit[3]));
    cover *= (1 - 0.75F * s->broken) * (1 - s->at[AT_JOINT]);
    if (!any(cover > 0)) return;
    /* A fresh scratch is pale. An old one has rusted, or holds dirt. */
    f32v old = ease(-0.3F, 0.7F,
                    s->swell[3] * 0.7F - s->broad[3] * 0.5F + 3 * (lightness(s) - 0.35F)),
         fresh = cover * (1 - old);
    lay_ink(s, fresh * 0.85F, INK_SCRAPE, all(1), m->bare > 0 ? 0.35F : 0.75F);
    s->is.metallic += fresh * 0.85F * m->bare;
    lay_ink(s, cover * old * 0.8F, m->runoff == RUNS_RUST ? INK_RUST : INK_GRIME, all(1), 0.85F);
    s->is.height -= 0.1F * cover;
    note(s, FX_SCRAPES, cover);
}
