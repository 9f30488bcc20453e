/* Coats that fail: paint that peels through primer to rust, bare metal that corrodes, and plaster
 * that falls. Pinholes, blisters and crazing run ahead of the edge. */
#include "ops/wear/photo/spot.h"

INLINE f32v amount(const photo_spot *s) {
    return amount_of(s, FX_CHIPS) * (1 - s->at[AT_LAMP]);
}

f32v KERNEL(surf_photo_peeled)(const photo_spot *s) {
    const photo_figures *m = &s->material->is;
    float eaten = SURF_MAX(1 - m->flaky, 0.0F);
    /* Paint is knocked from edges, whereas bare metal corrodes where it stays damp. */
    f32v site = s->at[AT_EXPOSED] * ((s->scene->solid ? 2.3F : 1.3F) * (1 - 0.6F * eaten) *
                                     (1 - 0.4F * m->plates)) +
                0.3F * s->at[AT_DETAIL] * (1 - 2 * eaten) +
                (s->at[AT_CREASE] * (0.3F + 0.7F * eaten) + 0.3F * s->at[AT_HOLLOW]) *
                    s->scene->strengths[FX_SEAM_RUST] +
                0.15F * s->at[AT_RISE] + 0.9F * squared(s->at[AT_FOOT]);
    f32v field = steered(s, FX_CHIPS, 0.74F * s->broad[0]) +
                 (0.27F - 0.22F * m->plates) * s->mid[0] + site +
                 m->plates * (flaked(s, 0, 0.2F, -0.1F, -0.09F, -0.045F) + 0.15F * s->swell[2]) +
                 m->flaky * flaked(s, 0, 0.15F, 0.17F, 0.11F, 0.05F) +
                 (0.14F + 0.12F * eaten) * (1 - m->plates) * (s->fall[1] + 0.5F * s->fall[3]) +
                 0.12F * eaten * s->sweep[3] +
                 eaten * (0.14F * s->mid[0] + 0.2F * s->tooth[1] + 0.08F * s->fall[3]) +
                 0.03F * (1 - m->plates) * s->tooth[0];
    return amount(s) * m->peel - at_least(0.98F - 0.3F * field, 0.08F);
}

/* Rust darkens with age, grows plates of scale, and breaks out afresh in orange specks. */
static void lay_bare(photo_spot *s, f32v bare, f32v age) {
    const photo_material *m = s->material;
    f32v level = 2.2F * age + 0.42F * s->mid[1] + 0.3F * s->broad[1] +
                 flaked(s, 2, 0.1F, 0.16F, 0.2F, 0.14F);
    f32v scale =
        cut(s, level - 0.5F, 0.3F, 0.42F, 0.05F) + cut(s, level - 1.2F, 0.3F, 0.42F, 0.05F);
    f32v washed = saturate(0.45F + 0.5F * s->swell[2]);
    f32v pits = specks(s, 0.15F + age * 3, 4);
    f32v fresh = ease(0.5F, 2,
                      0.6F * s->tooth[2] + 0.4F * s->grit[2] + 0.55F * s->mid[2] +
                          washed * (0.4F * s->fall[3] + 0.3F * s->fall[1]) + 0.4F * s->broad[3]);
    /* Islands of every size have each shed their scale at another time. */
    f32v shed = cut(s, s->mid[3] + 0.55F * s->tooth[0] + 0.5F * s->swell[1] - 0.55F, 0, 1, 0.3F);
    f32v crust = cut(s, 0.7F * s->mid[0] + s->tooth[3] + 0.5F * s->swell[3] - 0.7F, 0, 0.7F, 0.6F);
    f32v old = 0.4F + 0.32F * (1 - grown(age * -8)) + 0.09F * scale + 0.09F * s->broad[1] +
               0.05F * s->mid[1] + washed * (0.07F * s->fall[0] + 0.07F * s->fall[2]) +
               0.05F * s->sweep[0] + 0.08F * s->grit[1] - 0.3F * fresh - 0.17F * shed +
               0.17F * crust + 0.3F * pits;
    f32v early = saturate(old * 2), late = saturate(old * 2 - 1), color[3];
    f32v tone = s->mottle * (1.06F + 0.08F * s->tooth[3]);
    bool corrodes = m->is.runoff != RUNS_CLEAR;
    for (int c = 0; c < 3; c++) {
        float young = corrodes ? m->inks[INK_STAIN].body[c] * 1.2F + 0.014F
                               : m->inks[INK_RUST].body[c] * 1.25F;
        color[c] = mix(mix(all(young), all(m->inks[INK_RUST].body[c]), early),
                       all(m->inks[INK_PIT].body[c]), late) *
                   tone;
    }
    lay(s, bare, color, 0.9F - 0.06F * scale + 0.04F * s->grit[0]);
    float depth = 1 + SURF_MAX(m->is.coat_mm, 0.0F);
    s->is.height +=
        bare * depth *
        (0.06F * s->tooth[2] + 0.025F * s->grit[3] + 0.12F * s->mid[1] +
         0.12F * scale * saturate(age * 8) - 0.22F * pits + 0.07F * crust - 0.09F * shed);
    s->is.occlusion *= 1 - 0.35F * pits * bare;
}

/* The fine cracks between flakes that are about to fall. */
static f32v crazing(const photo_spot *s, f32v past) {
    static const float half_widths[3] = {0.3F, 0.22F, 0.14F}, leads[3] = {0.17F, 0.12F, 0.06F};
    f32v cracks = {0};
    for (int k = 0; k < 3; k++) {
        f32v open = saturate(1 + past * (1 / leads[k]) + 0.35F * s->mid[1]);
        cracks = larger(cracks, line(s, s->flakes[k].cell.to_border, open * half_widths[k]) *
                                    s->flakes[k].shown);
    }
    return cracks;
}

/* Flakes curl up at their edges, which catch the light and shade what is beside them. */
static void lift(photo_spot *s, f32v past, f32v off, f32v near) {
    const photo_figures *m = &s->material->is;
    f32v curl = ease(-0.2F, 1.2F, s->flakes[1].value[3] + 0.5F * s->mid[3]) * m->flaky *
                saturate(amount(s) * 5);
    f32v lip = squared(saturate(1 + past * 22)) * (1 - off), blisters = {0};
    for (int k = 1; k < 3 && any(near > 0); k++) {
        const photo_flake *flake = &s->flakes[k];
        float radius = 0.3F * flake->size;
        f32v dome = squared(saturate(1 - squared(flake->cell.to_site * (1 / radius))));
        blisters += dome * saturate((near * near * 0.4F - chance(flake->cell.name, 2)) * 8) *
                    (0.09F * radius * flake->shown);
    }
    s->is.height += lip * (0.08F * m->flaky + 0.8F * curl) + blisters * (1 - off) * m->flaky;
    f32v under = off * squared(saturate(1 - past * 18)) *
                 (0.25F * m->flaky + 0.3F * m->plates + 0.5F * curl);
    s->is.occlusion *= 1 - 0.7F * saturate(under);
    shade(s, (1 + 0.2F * lip * curl) * (1 - 0.55F * saturate(under)));
}

/* Long before it rusts, bare metal browns wherever water has dried on it or a rag has wiped it. */
static void tarnish(photo_spot *s) {
    f32v field = 0.55F * s->broad[2] + 0.4F * s->sweep[1] + 0.3F * s->fall[3] + 0.4F * s->mid[2] +
                 0.3F * s->tooth[3] + 0.8F * s->at[AT_CREASE] + 2.6F * amount(s) - 1.9F;
    f32v depth = cut(s, field, 0.55F, 0.5F, 0.2F) * gathered_of(s, FX_CHIPS) *
                 within(0.6F + 0.2F * s->swell[0] + 0.25F * field, 0.2F, 1.2F);
    if (!any(depth > 0)) return;
    stain(s, 1.1F * depth,
          &s->material->inks[s->material->is.runoff == RUNS_RUST ? INK_PIT : INK_CHIP]);
    note(s, FX_CHIPS, saturate(0.3F * depth));
}

/* Corrosion bleeds into what is around it, and freckles break out far ahead. */
static void bleed(photo_spot *s, f32v past, f32v near, f32v off) {
    f32v a = amount(s), freckles = {0};
    f32v load = (0.08F * a + 0.6F * near * near) * grown(0.6F * s->swell[1] + 0.4F * s->broad[2]);
    for (int k = 0; k < 3; k++) {
        const photo_flake *flake = &s->flakes[k];
        u32v h = name_of(flake->cell.name + 5);
        f32v born = saturate((load - chance(h, 1)) * 5);
        if (!any(born > 0)) continue;
        f32v radius = (0.05F + 0.2F * squared(chance(h, 0))) * flake->size;
        f32v glow = grown(-flake->cell.to_site / radius * at_least(1.7F + 0.4F * s->tooth[1], 0)) *
                    saturate(flake->cell.to_border * (6 / flake->size));
        freckles += at_most(glow, 1) * born * (2.4F * flake->shown);
    }
    float eaten = SURF_MAX(1 - s->material->is.flaky, 0.0F);
    f32v halo = grown(at_most(past + 0.03F * s->fall[2], 0) * (13 - 5 * eaten) + 0.55F * s->mid[2] +
                      0.3F * s->fall[0]) *
                (0.45F + 0.5F * eaten) * saturate(a * 2.2F);
    f32v depth = (halo + freckles) * s->scene->strengths[FX_STAINS];
    depth = 1.7F * depth / (1 + 0.7F * depth) *
            grown(0.38F * s->tooth[1] + 0.28F * s->grit[1] + 0.2F * s->mid[3]) *
            (1 - 0.6F * off * s->material->is.flaky);
    stain(s, depth, &s->material->inks[INK_STAIN]);
    note(s, FX_STAINS, saturate(depth * 0.6F));
}

void KERNEL(surf_photo_peel)(photo_spot *s) {
    const photo_figures *m = &s->material->is;
    f32v past = KERNEL(surf_photo_peeled)(s), begun = saturate(amount(s) * 12);
    /* The primer goes a little later, or at once, so that its rim is broken. */

    f32v age =
        past - at_least(0.008F + 0.03F * m->plates + 0.035F * s->mid[1] +
                            (0.03F + 0.08F * m->plates) * (s->broad[2] + 0.6F * s->swell[0]) +
                            0.035F * flaked(s, 1, 0.4F, 0.6F, 0.6F, 0.4F),
                        0);
    float eaten = SURF_MAX(1 - m->flaky, 0.0F);
    f32v off =
        cut(s, past, 0.22F, 0.07F * (1 - m->plates), (0.01F + 0.1F * eaten) * (1 - m->plates)) *
        begun;
    f32v bare = mix(cut(s, age, 0.22F, 0.07F, 0.01F), ease(-0.05F, 0.05F, age), all(eaten)) * begun;
    f32v near = saturate(1 + past * (1 / 0.45F)) * saturate(amount(s) * 4);
    f32v pins = specks(s, near * near * grown(0.8F * s->mid[1]) * 0.55F, 5) * (1 - off);
    f32v crazes = (1 - off) * ease(-0.3F, -0.2F, past) * begun * SURF_MIN(m->flaky, 1.0F);
    f32v cracks = any(crazes > 0) ? crazing(s, past) * crazes : all(0);
    if (m->metallic > 0) tarnish(s);
    lay_ink(s, off * (1 - 0.5F * eaten), INK_CHIP,
            grown(0.09F * s->tooth[2] + 0.08F * s->mid[3] + 0.06F * s->grit[2]), 0.8F);
    if (m->runoff != RUNS_CLEAR) bleed(s, past, near, off);
    if (any(bare > 0)) lay_bare(s, bare, at_least(age, 0));
    lay_ink(s, larger(pins, 0.8F * cracks), m->runoff == RUNS_CLEAR ? INK_PIT : INK_RUST,
            all(0.65F), 0.9F);
    s->is.height -= m->coat_mm * (0.3F * off + 0.7F * bare + 0.3F * cracks) - 0.08F * pins;
    lift(s, past, off, near);
    s->broken = off;
    note(s, FX_CHIPS, larger(off, pins));
}
