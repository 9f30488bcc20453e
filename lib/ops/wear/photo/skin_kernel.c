/* What happens to a surface before anything breaks: it fades, mottles, roughens and is rubbed.
 * Without this, every other mark looks pasted on. */
#include "ops/wear/photo/spot.h"

#define THREAD_MM 1.7F /* from one to the next */

/* Sun bleaches what faces the sky, and bright paint most of all. */
static void fade(photo_spot *s) {
    const photo_figures *m = &s->material->is;
    f32v a = s->at[AT_AMOUNT];
    f32v sun = (1 + 0.35F * s->at[AT_RISE]) * (1 - 0.6F * s->at[AT_HOLLOW]) *
               grown(0.2F * s->broad[2] + 0.1F * s->mid[2] + 0.1F * s->fall[1] +
                     0.07F * s->fall[3] + 0.14F * s->tooth[2]);
    f32v *color = s->is.color, grey = lightness(s);
    f32v most = larger(color[0], larger(color[1], color[2]));
    f32v bright = saturate((most - lesser(color[0], lesser(color[1], color[2]))) * 3);
    f32v lost = saturate(gathered_of(s, FX_BAND) * sun * 0.22F) * bright * (1 - s->is.metallic);
    for (int c = 0; c < 3; c++) color[c] = mix(color[c], grey, lost);
    note(s, FX_BAND, lost);
    /* The picture's own light and dark show through, so that a print or a grain is not lost. */
    const float *faded = s->material->inks[INK_FADED].body;
    f32v turned =
        1 - grown(a * gathered(s) * sun * (-1.9F * m->fade) * grown(0.3F * unit_deviate(s, 3)));
    f32v tone =
        mix(at_most(grey * (1 / faded[1]), 2.5F), all(1), all(m->metallic > 0 ? 0.8F : 0.4F));
    for (int c = 0; c < 3; c++) color[c] = mix(color[c], tone * faded[c], turned);
    s->is.roughness +=
        at_least(0.95F - s->is.roughness, 0) *
        saturate(a * a * sun * (1.7F * m->dull) * (1 + 0.15F * s->mid[1] + 0.1F * s->grit[1]));
}

/* Thin skins of other tones, each with a sharp and lacy outline, that overlap like camouflage. */
static void veil(photo_spot *s) {
    static const float tones[PHOTO_FIELDS][3] = {{-0.24F, -0.235F, -0.23F},
                                                 {0.23F, 0.235F, 0.245F},
                                                 {0, -0.04F, -0.11F},
                                                 {-0.2F, -0.19F, -0.2F}};
    const photo_figures *m = &s->material->is;
    f32v a = s->at[AT_AMOUNT], strength = saturate(a * a * 3.6F) * m->veils;
    f32v gentle = gathered(s), face = gentle * (1 - s->at[AT_JOINT]),
         wiped = saturate(0.35F + 0.4F * s->broad[3]);
    f32v even = gentle * m->veils *
                    (0.08F * s->broad[1] + 0.04F * s->mid[3] + 0.09F * wiped * s->sweep[0]) +
                0.13F * face * unit_deviate(s, 0) -
                0.6F * strength * beyond(lightness(s), 0.3F); /* or pale things would burn out */
    f32v warm = gentle * m->veils * 0.016F * at_least(s->broad[0] + 0.7F * s->swell[3], -0.6F) +
                0.035F * face * unit_deviate(s, 1);
    f32v shifts[3] = {even + 0.6F * warm, even, even - 1.2F * warm}, rougher = {0};
    for (int f = 0; f < PHOTO_FIELDS; f++) {
        f32v field = (f & 1 ? -0.85F : 0.85F) * s->broad[(f + 2) % PHOTO_FIELDS] +
                     (f < 2 ? 0.25F : 0.18F) * s->mid[f] + (f < 2 ? 0.38F : 0.1F) * s->tooth[f] +
                     0.12F * s->flakes[1 + f % 2].value[f] + 0.3F * unit_deviate(s, f) +
                     0.45F * wiped * s->sweep[f] + a - 1.05F;
        f32v skin = cut(s, field, 0.85F, 0.22F, f < 2 ? 0.2F : 0.06F) *
                    at_least(0.5F + 0.35F * s->swell[f] + 0.5F * squared(saturate(1 - field)), 0) *
                    strength;
        for (int c = 0; c < 3; c++) shifts[c] += skin * tones[f][c];
        rougher += skin * (f == 3 ? -0.03F : 0.05F);
    }
    for (int c = 0; c < 3; c++) s->is.color[c] *= grown(shifts[c]);
    s->is.roughness += rougher * a;
}

/* Weather takes the skin off in patches: paler, sandier, and with open pores. */
static void etch(photo_spot *s) {
    f32v a = s->at[AT_AMOUNT];
    f32v field = 0.6F * s->broad[0] - 0.5F * s->broad[1] + 0.5F * s->mid[0] + 0.35F * s->mid[1];
    f32v eaten =
        saturate(a * 3) *
        (s->material->is.etch * (0.45F + 0.75F * ease(-0.15F, 0.15F, a - 0.55F + 0.2F * field)) +
         0.9F * s->at[AT_JOINT]);
    /* What is left of the skin lies in dabs, as small as a fingernail. */
    f32v dabs = cut(s,
                    s->mid[2] + 0.6F * s->tooth[3] + 0.45F * s->flakes[2].value[1] +
                        0.4F * s->sweep[1] + 0.7F * s->broad[2] - 0.3F,
                    0.7F, 0.7F, 0.4F);
    dabs = (dabs - 0.4F) * within(0.2F * s->broad[0] - 0.12F * s->swell[1] - 0.12F, -0.4F, 0.3F);
    /* Some places stay smooth. */
    f32v sandy = within(0.8F + 0.4F * s->swell[2] + 0.3F * s->broad[3], 0.15F, 1.6F);
    f32v pores = specks(s, 0.14F * eaten * grown(0.7F * s->mid[0]), 1);
    f32v sand = specks(s, 0.22F * eaten * grown(0.6F * s->mid[2] + 0.5F * s->broad[3]), 2);
    shade(s, grown(eaten * (0.05F + sandy * (0.08F * s->grit[0] + 0.05F * s->tooth[0]) +
                            0.05F * s->mid[1] + dabs) -
                   0.8F * pores + 0.45F * sand));
    s->is.height += eaten * (sandy * (0.025F * s->tooth[0] + 0.012F * s->grit[0]) +
                             0.06F * s->mid[1] + 0.5F * dabs) -
                    0.35F * pores + 0.1F * sand;
    s->is.roughness += at_least(0.85F - s->is.roughness, 0) * saturate(eaten * gathered(s) * 0.8F);
    s->is.occlusion *= 1 - 0.4F * pores;
}

/* Where the cement has washed out, angular stones stand proud of it. */
static void bare_stones(photo_spot *s) {
    f32v washed =
        ease(0.9F, 1.7F,
             s->at[AT_AMOUNT] + 0.6F * s->broad[0] + 0.25F * s->swell[1] + 0.15F * s->mid[0]) *
        saturate(s->at[AT_AMOUNT] * 3) * s->material->is.stones;
    if (!any(washed > 0)) return;
    f32v tone = {0}, proud = {0};
    for (int k = 2; k >= 1; k--) {
        const photo_flake *flake = &s->flakes[k];
        f32v stone = saturate((flake->cell.to_border -
                               flake->size * (0.3F - 0.2F * washed - 0.08F * flake->value[0])) *
                              s->scene->per_texel) *
                     saturate(washed * 4) * flake->shown;
        tone = mix(tone, 0.12F + 0.3F * flake->value[2], stone);
        proud = larger(proud, stone * (0.05F * flake->size));
    }
    shade(s, grown(tone - 0.14F * washed));
    s->is.height += proud - 0.3F * washed;
}

/* The edges beside a joint crumble and round off, each by itself, so that the gap is never even. */
static void blunt(photo_spot *s) {
    float arris = s->material->is.arris_mm * SURF_MIN(s->scene->edge_mm / 14, 1.0F);
    f32v a = amount_of(s, FX_CHIPS), edge = from_edge(s, s->scene->edge_mm);
    f32v back = a * arris *
                within(0.7F + 0.3F * deviate(s->piece, 1) + 0.45F * (s->swell[3] + s->mid[3]) +
                           flaked(s, 2, 0.2F, 0.3F, 0.15F, 0),
                       0, 2.5F);
    f32v shoulder = squared(saturate(1 - (edge - back) * (0.8F / arris))) * saturate(a * 3);
    if (!any(shoulder > 0)) return;
    f32v gap = saturate(0.5F + (back - edge) * s->scene->per_texel) * shoulder;
    f32v fresh = gap * (1 - s->at[AT_JOINT]),
         filled = saturate(0.45F + 0.4F * s->swell[0] + 0.3F * s->mid[1]);
    shade(s, (1 + 0.12F * (shoulder - gap)) * (1 - fresh * (0.65F - 0.35F * filled)));
    s->is.height -= arris * (0.16F * shoulder + gap * (0.25F - 0.2F * filled));
    s->is.occlusion *= 1 - 0.4F * gap * (1 - filled);
    s->lodges += 0.5F * gap;
    note(s, FX_CHIPS, fresh);
}

/* Blowholes, a few millimetres deep, with a shaded upper lip and a ring of dirt. */
static void pit(photo_spot *s) {
    const photo_figures *m = &s->material->is;
    f32v load =
        s->at[AT_AMOUNT] * m->spalls * s->scene->strengths[FX_CHIPS] * grown(s->broad[3]) * 0.035F;
    for (int k = 0; k < 2 && s->flakes[k].shown > 0; k++) {
        const photo_flake *flake = &s->flakes[k];
        u32v h = name_of(flake->cell.name + 13);
        f32v born = saturate((load - chance(h, 0)) * 40) * flake->shown;
        if (!any(born > 0)) continue;
        f32v radius = (0.06F + 0.16F * squared(chance(h, 1))) * flake->size;
        f32v out = flake->cell.to_site - radius * (1 + 0.15F * s->tooth[k] + 0.2F * s->mid[k]);
        f32v hole = saturate(0.5F - out * s->scene->per_texel) * born;
        f32v ring = grown(at_least(out, 0) / -radius) *
                    saturate(flake->cell.to_border * (5 / flake->size)) * born;
        f32v upper = s->scene->solid ? all(0) : within(flake->cell.from_site[1] / radius, -1, 1);
        shade(s, grown(-0.3F * ring - hole * (0.25F + 0.7F * chance(h, 2) + 0.5F * upper)));
        s->is.height -= hole * f32v_sqrt(at_least(-out, 0) * radius + 0.1F) * 0.6F;
        s->is.occlusion *= 1 - 0.4F * hole;
        note(s, FX_CHIPS, hole);
    }
}

/* Edges and high spots are rubbed through; the faces between are darkened and polished by hands. */
static void rub(photo_spot *s) {
    const photo_figures *m = &s->material->is;
    f32v open = (1 - s->at[AT_HOLLOW]) * (1 - s->at[AT_JOINT]), a = amount_of(s, FX_SCRAPES);
    if (m->grease > 0) {
        f32v handled =
            ease(0, 2.6F,
                 s->broad[3] + 0.25F * s->mid[0] + 0.15F * s->tooth[1] + s->at[AT_AMOUNT]) *
            amount_of(s, FX_GRIME) * open * m->grease;
        shade(s, grown(-0.9F * handled));
        s->is.roughness *= 1 - 0.45F * saturate(handled);
    }
    f32v contact = ((s->scene->solid ? 3.4F : 1.9F) * s->at[AT_EXPOSED] *
                        at_least(0.85F + 0.33F * (s->swell[2] + s->mid[2]), 0.1F) +
                    0.6F * at_least(s->at[AT_DETAIL], 0)) *
                       open +
                   steered(s, FX_SCRAPES, 0.3F * s->broad[2]) + 0.17F * s->mid[3] +
                   0.2F * s->sweep[2] + 0.24F * s->tooth[3] + 0.1F * s->grit[3];
    f32v worn = saturate(ease(0, 0.9F, contact + 1.2F * a - 1.75F) * saturate(a * 4) * m->rub);
    if (!any(worn > 0)) return;
    f32v metallic = s->is.metallic, roughness = s->is.roughness;
    /* Dark things rub to something darker than pale things do. */
    f32v tone =
        at_most(0.35F + 0.65F * m->bare + 2.5F * lightness(s), 1) * (1 + 0.08F * s->grit[2]);
    lay_ink(s, worn * 0.8F, INK_SCRAPE, tone, 0.85F);
    s->is.metallic = mix(metallic, all(m->bare), worn * m->bare);
    s->is.roughness = mix(s->is.roughness, lesser(roughness, all(0.35F)), worn * m->bare);
    note(s, FX_SCRAPES, worn);
}

/* Cloth wears on the crowns of its threads: it pales, pills, and at last frays into holes. */
static void fray(photo_spot *s, photo_cell box) {
    const float pitch = THREAD_MM;
    f32v a = amount_of(s, FX_CHIPS), threads[2];
    float shown = surf_saturate(pitch / s->scene->texel - 1.5F);
    f32v level = f32v_select(f32v_abs(s->at[AT_NORMAL]) > 0.7F, box.from_site[2], box.from_site[0]);
    f32v upright =
        f32v_select(f32v_abs(s->at[AT_NORMAL + 1]) > 0.7F, box.from_site[2], box.from_site[1]);
    threads[0] = (0.5F - f32v_abs(level) * (2 / pitch)) * shown;
    threads[1] = (0.5F - f32v_abs(upright) * (2 / pitch)) * shown;
    f32v crown = larger(threads[0], threads[1]) + 0.8F * s->at[AT_DETAIL] + 0.12F * s->fall[3] +
                 0.2F * s->sweep[3] + 0.35F * s->grit[1];
    shade(s, 1 + saturate(a * 2) * 0.3F * within(crown, -1, 1));
    f32v thin = a - 1.15F +
                0.25F * (steered(s, FX_CHIPS, 0.85F * s->broad[0]) + 0.25F * s->mid[0] +
                         1.6F * s->at[AT_EXPOSED]);
    f32v bald = ease(-0.6F, 0.05F, thin) * saturate(a * 4);
    lay_ink(s, bald * saturate(0.35F + 0.6F * crown) * 0.7F, INK_CHIP,
            at_most(0.4F + 2 * lightness(s), 1), 0.95F);
    f32v pills = specks(s, bald * 0.5F + 0.1F * a, 3);
    shade(s, 1 + 0.4F * pills);
    f32v hole = cut(s, thin - 0.22F - 0.1F * crown + 0.03F * s->fall[2], 0.2F, 0.07F, 0.03F) *
                saturate(a * 4);
    lay_ink(s, hole * 0.92F, INK_PIT, all(1), 1);
    s->is.height += bald * 0.15F * crown + 0.4F * pills - 0.7F * hole;
    s->is.occlusion *= 1 - 0.6F * hole;
    note(s, FX_CHIPS, larger(hole, 0.4F * bald));
}

void KERNEL(surf_photo_skin)(const photo_batch *b) {
    const photo_figures *m = &b->material->is;
    EACH_SPOT (s, b) fade(s);
    EACH_SPOT (s, b) veil(s);
    EACH_SPOT (s, b) etch(s);
    if (m->stones > 0)
        EACH_SPOT (s, b) bare_stones(s);
    if (m->arris_mm > 0 && !b->scene->solid)
        EACH_SPOT (s, b) blunt(s);
    if (m->spalls > 0)
        EACH_SPOT (s, b) pit(s);
    if (m->rub > 0)
        EACH_SPOT (s, b) rub(s);
    if (m->weave == 0) return;
    photo_point places[BATCH_SPOTS];
    photo_cell meshes[BATCH_SPOTS];
    for (size_t i = 0; i < b->count; i++)
        for (int k = 0; k < 3; k++)
            places[i].of[k] = b->spots[i]->at[AT_X + k] + 0.5F * b->spots[i]->swell[k];
    KERNEL(surf_photo_boxes)(CUBES(b->scene, THREAD_MM, 0), b->count, places, meshes);
    for (size_t i = 0; i < b->count; i++) fray(b->spots[i], meshes[i]);
}
