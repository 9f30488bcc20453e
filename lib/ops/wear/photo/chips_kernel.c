/* Pieces that break away: shells from edges, and spalls from faces. */
#include "ops/wear/photo/spot.h"

#define FARTHEST_SHELL_MM 28.0F /* from its edge */

void KERNEL(surf_photo_lay_break)(photo_spot *s, f32v cover, f32v tone) {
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
    f32v edge = from_edge(s, SURF_MAX(s->scene->edge_mm, 6.0F));
    i32v near = edge < FARTHEST_SHELL_MM;
    if (!any(near)) return all(-9);
    f32v jag =
        m->jagged * (flaked(s, 1, 0, 0.6F, 0.5F, 0.25F) + 0.25F * s->tooth[1]) + 0.7F * s->mid[0];
    f32v load = a * a * m->chips * grown(0.5F * steered(s, FX_CHIPS, s->broad[0])), depth = all(-9);
    for (int k = 0; k < 3 && s->flakes[k].shown > 0; k++) {
        const photo_flake *flake = &s->flakes[k];
        u32v h = name_of(flake->cell.name + s->piece); /* the two sides of a joint differ */
        f32v g = chance(h, 0), out = squared(flake->cell.to_site * (1 / flake->size));
        f32v reach = (0.12F + 0.5F * g * g) * flake->size * (1 - out / (0.2F + 0.5F * g));
        f32v born = saturate((load * many[k] - chance(h, 3)) * 10);
        f32v shell =
            (reach * born - edge + jag * sqrtf(flake->size / 36)) * (0.25F + 0.35F * chance(h, 2));
        depth = f32v_select(near & (born > 0), larger(depth, shell), depth);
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
        f32v force = 0.5F + 0.2F * steered(s, FX_CHIPS, s->broad[0]) + 0.25F * s->swell[0] +
                     0.22F * s->mid[0] + 0.1F * s->flakes[1].value[0];
        f32v knocked = s->at[AT_EXPOSED] * force + 0.04F * s->tooth[1] -
                       at_least(1.1F - 1.3F * a * SURF_MIN(m->chips, 1.0F), 0.25F);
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
    KERNEL(surf_photo_lay_break)
    (s, cover,
     (1.05F - (0.2F + 0.2F * m->jagged) * deep + 0.08F * s->broad[1] +
      0.1F * within(facets, -1, 1) - 0.07F * beds + m->jagged * flaked(s, 3, 0.05F, 0.04F, 0, 0)) *
         (1 - 0.4F * wall * m->jagged));
    s->is.height += cover * floor;
    s->is.occlusion *= 1 - cover * (0.15F * deep + 0.08F * beds + 0.3F * wall);
    s->lodges += cover * (0.5F + wall - facets);
    s->broken = larger(s->broken, cover);
    note(s, FX_CHIPS, cover);
}
