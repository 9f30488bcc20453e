/* Surfaces that have a grain. Wood greys along it, washes out between its growth rings, and splits;
 * rubber only splits. */
#include "ops/wear/photo/spot.h"

#define RING_MM 9.0F
#define SPLIT_MM 31.0F   /* from one long split to the next */
#define FIGURE_MM 700.0F /* the length of an arch */
#define KNOT_BOX_MM 210.0F

/* Noise that is drawn out along the grain. On a model, space is squeezed along it. */
static void along_grain(const photo_batch *b, const photo_point *bent, float width, float length,
                        uint32_t salt, photo_sample *out) {
    const photo_scene *scene = b->scene;
    float size[3] = {width, width, width};
    photo_point places[BATCH_SPOTS];
    for (size_t i = 0; i < b->count; i++) {
        const f32v *grain = &b->spots[i]->at[AT_GRAIN];
        f32v squeeze = scene->solid ? dot(bent[i].of, grain) * (1 - width / length) : all(0);
        for (int k = 0; k < 3; k++) places[i].of[k] = bent[i].of[k] - grain[k] * squeeze;
    }
    if (!scene->solid) { /* a picture has one grain, and must hold two cells along it to vary */
        size_t way = b->spots[0]->at[AT_GRAIN + 1][0] > 0;
        size[way] = SURF_MIN(length, 0.6F * scene->extent[way]);
    }
    KERNEL(surf_photo_noise)
    (LATTICE(scene, scene->shared.seed + 50 + salt, size[0], size[1], size[2]), b->count, places,
     out);
}

/* Fibres part round a knot, as a stream does round a post. */
static void part_round_knot(photo_spot *s, const photo_cell *box, photo_point *bent) {
    u32v h = box->name;
    f32v way[3];
    cross(&s->at[AT_GRAIN], &s->at[AT_NORMAL], way);
    f32v along = dot(box->from_site, &s->at[AT_GRAIN]) + (chance(h, 0) - 0.5F) * 70;
    f32v across = dot(box->from_site, way) + (chance(h, 1) - 0.5F) * 110;
    f32v radius = 4 + 10 * squared(chance(h, 2));
    f32v far = (squared(across) + 0.45F * squared(along) + 0.01F) / squared(radius);
    f32v born = f32v_select(chance(h, 3) < 0.4F, all(s->scene->plain), all(0)) *
                ease(0, 30, box->to_border);
    for (int k = 0; k < 3; k++) bent->of[k] -= way[k] * (across * born * 6 / (6 + far));
    /* It has dried, and split through its heart. */
    f32v split = f32v_abs(across + along * deviate(s->piece + h, 2) + 0.5F * s->tooth[1]);
    s->knot_split = line(s, split, born * at_least(0.9F - far, 0) * (0.07F * radius));
    s->knot =
        mix(all(9), at_most(f32v_sqrt(far) + 0.06F * s->tooth[0] + 0.16F * s->mid[0], 9), born);
}

/* Sawn through at a slant, growth rings make long arches. Each plank is from another log. */
static void figure(const photo_batch *b, photo_point *bent) {
    const photo_scene *scene = b->scene;
    photo_cell boxes[BATCH_SPOTS];
    photo_sample n[BATCH_SPOTS];
    KERNEL(surf_photo_boxes)
    (CUBES(scene, KNOT_BOX_MM, scene->shared.seed + 58), b->count, bent, boxes);
    for (size_t i = 0; i < b->count; i++) part_round_knot(b->spots[i], &boxes[i], &bent[i]);
    along_grain(b, bent, 85, FIGURE_MM, FIBRE_SIZES, n);
    static const float slant[3] = {0.71F, 0.83F, 0.59F};
    /* Short arches are also low. */
    float height = (1.5F + 11 * scene->plain) * SURF_MIN(0.6F * scene->extent[0] / FIGURE_MM, 1.0F);
    for (size_t i = 0; i < b->count; i++) {
        photo_spot *s = b->spots[i];
        const f32v *grain = &s->at[AT_GRAIN];
        f32v along = dot(bent[i].of, grain), wander = height * n[i].of[0];
        s->in_log = all(0);
        for (int k = 0; k < 2 + scene->solid; k++) {
            s->in_log += (bent[i].of[k] - grain[k] * along) * (scene->solid ? slant[k] : 1);
            bent[i].of[k] += 0.3F * wander;
        }
        s->wander = wander;
        for (int f = 0; f < PHOTO_FIELDS; f++)
            s->broad[f] = 0.62F * s->broad[f] + 0.62F * n[i].of[(f + 1) % PHOTO_FIELDS];
    }
}

void KERNEL(surf_photo_comb)(const photo_batch *b) {
    static const float widths[FIBRE_SIZES] = {28, 8.5F, 2.9F, 1.25F},
                       lengths[FIBRE_SIZES] = {520, 230, 70, 14};
    bool is_wood = b->material->is.fibres > 0;
    photo_point bent[BATCH_SPOTS];
    photo_sample n[BATCH_SPOTS];
    for (size_t i = 0; i < b->count; i++) {
        const photo_spot *s = b->spots[i];
        f32v shift = chance(s->piece, 0) * 900 + 0.22F * s->swell[1] + 0.06F * s->ripple[1];
        for (int k = 0; k < 3; k++) bent[i].of[k] = s->at[AT_X + k] + shift;
    }
    if (is_wood) figure(b, bent);
    for (uint32_t k = 0; k < FIBRE_SIZES; k++) {
        float shown =
            surf_saturate((widths[k] * b->scene->per_texel - 0.6F) / 0.6F) * (float)(k || is_wood);
        if (shown > 0) along_grain(b, bent, widths[k], lengths[k] * (is_wood ? 1 : 0.15F), k, n);
        for (size_t i = 0; i < b->count; i++) {
            photo_fibre *fibre = &b->spots[i]->fibres[k];
            fibre->width = widths[k];
            fibre->shown = shown;
            for (int f = 0; f < PHOTO_FIELDS; f++)
                fibre->value[f] = shown > 0 ? n[i].of[f] * shown : all(0);
        }
    }
    if (!is_wood) return;
    EACH_SPOT (s, b) {
        const photo_fibre *fibres = s->fibres;
        for (int f = 0; f < PHOTO_FIELDS; f++) {
            s->broad[f] += 0.35F * fibres[0].value[f] + 0.2F * fibres[1].value[f];
            s->swell[f] = 0.5F * s->swell[f] + 0.8F * fibres[0].value[(f + 2) % PHOTO_FIELDS];
            s->mid[f] = 0.5F * s->mid[f] + 0.4F * fibres[0].value[3 - f] +
                        0.6F * fibres[1].value[3 - f] + 0.45F * fibres[2].value[3 - f];
            s->tooth[f] =
                0.7F * s->tooth[f] + 0.5F * fibres[2].value[f] + 0.5F * fibres[3].value[f];
            s->sweep[f] = s->tooth[3 - f];
            s->fall[f] *= 0.5F;
        }
    }
}

/* On a picture a whole number must fit across the grain. */
INLINE float per_pitch(const photo_spot *s, float pitch) {
    if (s->scene->solid) return 1 / pitch;
    float across = s->scene->extent[s->at[AT_GRAIN][0] > 0], count = across / pitch + 0.5F;
    return (float)(int32_t)SURF_CLAMP(count, 1.0F, 4e6F) / across;
}

/* Late wood stands proud and dark, with a sharp side and a soft one. */
static void wash_out(photo_spot *s) {
    const photo_scene *scene = s->scene;
    f32v ring = (s->in_log + s->wander) * per_pitch(s, RING_MM) + 0.75F * s->fibres[0].value[2] +
                0.16F * s->fibres[1].value[2] + 0.06F * s->tooth[1];
    f32v rest = ring - whole(ring);
    float blur = SURF_CLAMP(scene->texel / RING_MM * 1.2F, 0.08F, 0.5F);
    float shown = surf_saturate(RING_MM * scene->per_texel - 1.8F) * scene->plain;
    f32v late = (squared(rest) * saturate((1 - rest) * (1 / blur)) - 0.25F) * shown *
                saturate(0.55F + 0.3F * s->swell[0] + 0.3F * s->mid[2] + 0.3F * s->tooth[3]);
    f32v ridges =
        0.3F * s->fibres[0].value[0] + 0.35F * s->fibres[1].value[0] +
        (0.55F * s->fibres[2].value[0] + 0.8F * s->fibres[3].value[0] + 0.45F * s->grit[2]) *
            within(1 + 0.4F * s->swell[3], 0.3F, 1.8F);
    f32v washed = saturate(s->at[AT_AMOUNT] * 2);
    f32v knot = ease(1.1F, 0.95F, s->knot), turns = s->knot * 3;
    f32v heart = knot * (0.1F + 1.1F * f32v_abs(turns - whole(turns) - 0.5F) +
                         0.9F * ease(0.7F, 1, s->knot) + 0.8F * ease(0.35F, 0.1F, s->knot));
    f32v resin = 0.65F * late + 0.8F * heart + 2 * s->knot_split + 0.3F * ease(3, 1, s->knot);
    for (int c = 0; c < 3; c++)
        s->is.color[c] *= grown(washed * (0.15F * ridges - resin * (0.9F + 0.13F * (float)c)));
    s->is.height += washed * (0.1F * ridges + 0.28F * late + 0.3F * knot);
}

/* Splinters lift away, and leave paler wood with a shadow along one side. */
static void splinter(photo_spot *s) {
    f32v a = amount_of(s, FX_CHIPS);
    f32v torn = a - 1.25F + 0.16F * s->broad[0] + 0.22F * s->mid[0] + 0.05F * s->tooth[0] +
                0.6F * s->at[AT_EXPOSED];
    f32v gone = cut(s, torn, 0.2F, 0.1F, 0.02F) * saturate(a * 4);
    lay_ink(s, 0.55F * gone, INK_CHIP, 0.2F + 2 * lightness(s) + at_most(torn * 2, 0.2F), 0.9F);
    s->is.height -= 0.7F * gone;
    note(s, FX_CHIPS, gone);
}

/* Splits are the zero lines of each size of fibre, where the stress is high enough. */
static void check(photo_spot *s) {
    const photo_figures *m = &s->material->is;
    f32v a = crack_amount(s), splits = {0}, damp = {0};
    f32v stress = a * m->checks + 0.15F * steered(s, FX_CRACKS, s->broad[1]) +
                  0.25F * s->at[AT_EXPOSED] + 0.12F * unit_deviate(s, 2);
    f32v vary = saturate(a * 4) * grown(0.4F * s->tooth[2]);
    for (size_t k = 0; k < FIBRE_SIZES; k++) {
        const photo_fibre *fibre = &s->fibres[k];
        f32v open =
            within(stress - 0.6F - 0.1F * (float)k * m->fibres + 0.33F * fibre->value[2], 0, 0.6F) *
            vary;
        f32v distance = f32v_abs(fibre->value[1] + 0.012F * s->grit[1]) * (0.7F * fibre->width);
        if (k == 0 && m->fibres > 0) { /* the longest would be seen to make loops */
            f32v lane =
                (s->in_log + 0.5F * s->wander + 2.2F * fibre->value[1] + 0.12F * s->tooth[1]) *
                per_pitch(s, SPLIT_MM);
            distance = f32v_abs(lane - whole(lane) - 0.5F) * SPLIT_MM;
        }
        float half_width = 0.25F * sqrtf(fibre->width);
        splits = larger(splits, line(s, distance, open * half_width) * fibre->shown);
        damp += open * saturate(1 - distance * (0.2F / half_width)) * fibre->shown;
    }
    shade(s, grown(-0.35F * damp));
    lay_ink(s, splits * 0.92F, INK_PIT, 0.25F * squared(s->mottle), 0.95F);
    s->is.height -= 0.8F * splits;
    s->is.occlusion *= 1 - 0.6F * splits;
    note(s, FX_CRACKS, splits);
}

void KERNEL(surf_photo_grain)(const photo_batch *b) {
    if (b->material->is.fibres > 0) {
        EACH_SPOT (s, b) wash_out(s);
        EACH_SPOT (s, b) splinter(s);
    }
    EACH_SPOT (s, b) check(s);
}
