/* The bank of fields that all effects share. Each octave is pushed about by a larger one, which
 * hides the lattice. */
#include "ops/wear/photo/spot.h"

/* The kinds of field that depend on the variant. */
enum { BROAD, MID, TOOTH, SWELL, RIPPLE, BEND, KINDS };

typedef struct octaves {
    photo_sample of[PHOTO_OCTAVES][BATCH_SPOTS];
} octaves;

static void sample_octaves(const photo_batch *b, uint32_t seed, octaves *out) {
    const photo_scene *scene = b->scene;
    for (size_t k = 0; k < scene->octave_count; k++) {
        float size = scene->octaves[k].size;
        photo_point pushed[BATCH_SPOTS];
        for (size_t i = 0; i < b->count; i++)
            for (int axis = 0; axis < 3; axis++)
                pushed[i].of[axis] =
                    b->spots[i]->place[axis] +
                    (k < 2 ? all(0) : out->of[k - 2][i].of[axis + 1] * (0.65F * size));
        KERNEL(surf_photo_noise)
        (CUBES(scene, size, seed + (uint32_t)k), b->count, pushed, out->of[k]);
    }
    for (size_t k = scene->octave_count; k < PHOTO_OCTAVES; k++)
        memset(out->of[k], 0, sizeof out->of[k]);
}

/* Each kind takes another of an octave's fields, so that they are unrelated. */
INLINE void sum_octaves(const photo_scene *scene, const photo_pattern *pattern, const octaves *from,
                        size_t i, f32v *const out[KINDS]) {
    const photo_octave *o = scene->octaves;
    for (int f = 0; f < PHOTO_FIELDS; f++) {
        int g = (f + 1) % PHOTO_FIELDS, h = (f + 2) % PHOTO_FIELDS;
#define N(k, field) from->of[k][i].of[field]
        f32v broad = (N(0, f) * o[0].broad + N(1, f) * o[1].broad) +
                     (N(2, f) * o[2].broad + N(3, f) * o[3].broad) + N(4, f) * o[4].broad;
        out[BROAD][f] = (broad - pattern->mean[f]) * pattern->gain[f];
        out[MID][f] =
            (N(5, f) * o[5].mid + N(6, f) * o[6].mid) + (N(7, f) * o[7].mid + N(8, f) * o[8].mid);
        out[TOOTH][f] = (N(7, g) * o[7].tooth + N(8, g) * o[8].tooth) +
                        (N(9, g) * o[9].tooth + N(10, g) * o[10].tooth);
        out[SWELL][f] = N(3, h) * 0.88F + N(4, h) * 0.42F + N(5, h) * 0.2F;
        out[RIPPLE][f] = (N(6, h) * o[6].ripple + N(7, h) * o[7].ripple) +
                         (N(8, h) * o[8].ripple + N(9, h) * o[9].ripple);
        out[BEND][f] = N(1, g) * o[1].bend + N(2, g) * o[2].bend;
#undef N
    }
}

/* Near a picture's edges a variant gives way to the shared pattern, at an unchanged deviation. */
static void fill_bank(const photo_batch *b) {
    const photo_scene *scene = b->scene;
    octaves sampled;
    bool shares = false;
    sample_octaves(b, scene->own.seed, &sampled);
    for (size_t i = 0; i < b->count; i++) {
        photo_spot *s = b->spots[i];
        sum_octaves(scene, &scene->own, &sampled, i,
                    (f32v *[]){s->broad, s->mid, s->tooth, s->swell, s->ripple, s->bend});
        shares |= any(s->at[AT_OWN] < 1);
    }
    if (!shares) return;
    sample_octaves(b, scene->shared.seed, &sampled);
    for (size_t i = 0; i < b->count; i++) {
        photo_spot *s = b->spots[i];
        f32v *const own[KINDS] = {s->broad, s->mid, s->tooth, s->swell, s->ripple, s->bend};
        f32v weight = s->at[AT_OWN], rest = f32v_sqrt(at_least(1 - weight * weight, 0));
        f32v n[KINDS][PHOTO_FIELDS];
        sum_octaves(scene, &scene->shared, &sampled, i,
                    (f32v *[]){n[0], n[1], n[2], n[3], n[4], n[5]});
        for (int kind = 0; kind < KINDS; kind++)
            for (int f = 0; f < PHOTO_FIELDS; f++)
                own[kind][f] = own[kind][f] * weight + n[kind][f] * rest;
    }
}

/* Each brick, tile or plank has had a life of its own, so patches do not quite run on over joints.
 */
static void part_units(photo_spot *s) {
    f32v own = s->at[AT_OWN] * saturate(s->at[AT_UNIT]) * (1 - s->at[AT_JOINT]) *
               (0.42F * SURF_MIN(s->scene->materials[0].is.units, 1.2F));
    u32v h = name_of(s->unit);
    for (int f = 0; f < PHOTO_FIELDS; f++)
        s->broad[f] = s->broad[f] * (1 - 0.25F * own) + own * deviate(h, f);
}

static void fill_grit(photo_spot *s) {
    const photo_scene *scene = s->scene;
    /* A third of a texel, so that no two texels share a hash on a slanted face. */
    u32v name = u32v_splat(scene->shared.seed);
    for (int k = 0; k < 3; k++)
        name +=
            (u32v)i32v_from_float(whole(s->place[k] * (3 * scene->per_texel))) * photo_strides[k];
    u32v first = stirred(name), second = name_of(first + 1), third = name_of(first * 3);
    /* The mean of two bytes, whose tails are thinner than one's. */
    u32v mean = (first >> 1 & 0x7f7f7f7f) + (second >> 1 & 0x7f7f7f7f);
    for (int f = 0; f < PHOTO_FIELDS; f++) {
        s->grit[f] = (chance(mean, f) - 0.498F) * (3.1F * scene->grit) +
                     s->tooth[(f + 2) % PHOTO_FIELDS] * 0.55F;
        s->tooth[f] += deviate(third, f) * scene->tooth_white;
    }
}

static void fill_flakes(const photo_batch *b, uint32_t k) {
    static const float sizes[FLAKE_SIZES] = {36, 13, 4.8F, 1.9F},
                       speck_radii[FLAKE_SIZES] = {4.2F, 2.2F, 1.1F, 0.6F};
    float per_texel = b->scene->per_texel, size = sizes[k];
    float shown = surf_saturate(size * per_texel - 1.2F), ragged = SURF_MIN(0.2F * size, 1.1F);
    if (shown == 0) {
        EACH_SPOT (s, b)
            s->flakes[k] =
                (photo_flake){.size = size, .cell = {.to_site = all(size), .to_border = all(size)}};
        return;
    }
    photo_point pushed[BATCH_SPOTS];
    photo_cell cells[BATCH_SPOTS];
    for (size_t i = 0; i < b->count; i++) {
        const photo_spot *s = b->spots[i];
        for (int axis = 0; axis < 3; axis++)
            pushed[i].of[axis] = s->place[axis] + s->ripple[axis] * ragged + s->swell[axis] * 3.5F;
    }
    KERNEL(surf_photo_cells)
    (CUBES(b->scene, size, b->scene->shared.seed + 20 + k), b, pushed, false, cells);
    for (size_t i = 0; i < b->count; i++) {
        photo_flake *flake = &b->spots[i]->flakes[k];
        flake->size = size;
        flake->shown = shown;
        flake->cell = cells[i];
        u32v own = name_of(cells[i].name), other = name_of(cells[i].neighbour);
        f32v share = at_most(0.5F + cells[i].to_border * per_texel, 1) * shown;
        for (int f = 0; f < PHOTO_FIELDS; f++)
            flake->value[f] = deviate(own, f) * share + deviate(other, f) * (shown - share);
        f32v u = chance(cells[i].name, 3);
        f32v radius = (0.2F + 0.8F * u * (u * u)) * (speck_radii[k] * per_texel) *
                      at_least(1 + 0.3F * b->spots[i]->tooth[k], 0);
        /* One that is smaller than a texel only tints it. */
        flake->speck = saturate(at_least(radius, 0.5F) + 0.45F - cells[i].to_site * per_texel) *
                       at_most(4 * radius * radius, 1) * shown;
    }
}

static void fill_fall(const photo_batch *b) {
    static const struct {
        float width, length, wide, thin;
    } strands[] = {{47, 520, 0.7F, 0},
                   {16, 260, 0.6F, 0.35F},
                   {5.6F, 120, 0.38F, 0.68F},
                   {1.9F, 45, 0, 0.64F}};
    const photo_scene *scene = b->scene;
    photo_sample n[4][BATCH_SPOTS];
    float wide[4], thin[4];
    for (uint32_t k = 0; k < 4; k++) {
        float width = strands[k].width * scene->spread, length = strands[k].length * scene->spread;
        float shown = surf_saturate((width * scene->per_texel - 0.7F) / 0.7F);
        wide[k] = shown * strands[k].wide;
        thin[k] = shown * strands[k].thin;
        if (shown == 0) {
            memset(n[k], 0, sizeof n[k]);
            continue;
        }
        photo_point places[BATCH_SPOTS];
        for (size_t i = 0; i < b->count; i++) {
            const photo_spot *s = b->spots[i];
            f32v meander = (s->swell[0] * 1.7F + s->ripple[0] * 0.55F) * scene->spread;
            /* Each strand starts at a height of its own. */
            f32v start = k ? n[k - 1][i].of[3] * (0.4F * length) : all(0);
            places[i] =
                (photo_point){{s->at[AT_X] + meander, s->at[AT_Y] + start, s->at[AT_Z] + meander}};
        }
        KERNEL(surf_photo_noise)
        (LATTICE(scene, scene->shared.seed + 30 + k, width, length, width), b->count, places, n[k]);
    }
    for (size_t i = 0; i < b->count; i++) {
        photo_spot *s = b->spots[i];
        /* On a level face water stands in blots. */
        f32v level = ease(0.75F, 0.97F, f32v_abs(s->at[AT_RISE]));
        for (int f = 0; f < 2; f++) {
            s->fall[f] =
                mix(n[0][i].of[f] * wide[0] + n[1][i].of[f] * wide[1] + n[2][i].of[f] * wide[2],
                    0.7F * (s->swell[f] + s->mid[f]), level);
            int g = f + 2;
            s->fall[g] =
                mix(n[1][i].of[g] * thin[1] + n[2][i].of[g] * thin[2] + n[3][i].of[g] * thin[3],
                    s->mid[g], level);
        }
    }
}

static void fill_sweep(const photo_batch *b) {
    static const float widths[2] = {13, 3.6F};
    const photo_scene *scene = b->scene;
    photo_point places[BATCH_SPOTS];
    photo_sample n[BATCH_SPOTS];
    for (size_t i = 0; i < b->count; i++) {
        photo_spot *s = b->spots[i];
        for (int k = 0; k < 3; k++)
            places[i].of[k] = s->place[k] + (26 * s->bend[k] + 0.7F * s->ripple[k]) * scene->spread;
        for (int f = 0; f < PHOTO_FIELDS; f++) s->sweep[f] = all(0);
    }
    for (uint32_t k = 0; k < 2; k++) {
        float width = widths[k] * scene->spread,
              shown = surf_saturate(width * scene->per_texel - 1);
        if (shown == 0) break;
        KERNEL(surf_photo_noise)
        (LATTICE(scene, scene->shared.seed + 36 + k, 7 * width, width, 2 * width), b->count, places,
         n);
        for (size_t i = 0; i < b->count; i++)
            for (int f = 0; f < PHOTO_FIELDS; f++)
                b->spots[i]->sweep[f] += n[i].of[f] * (0.7F * shown);
    }
}

INLINE void turn(const photo_scene *scene, const f32v from[3], f32v to[3]) {
    static const float rows[3][3] = {
        {0.8F, 0.36F, -0.48F}, {-0.6F, 0.48F, -0.64F}, {0, 0.8F, 0.6F}};
    for (int k = 0; k < 3; k++)
        to[k] = scene->solid ? from[0] * rows[k][0] + from[1] * rows[k][1] + from[2] * rows[k][2]
                             : from[k];
}

void KERNEL(surf_photo_join)(photo_batch *b, photo_spot *s, const photo_places *places,
                             size_t first) {
    const photo_scene *scene = s->scene = b->scene;
    for (int i = 0; i < AT_GRUNGE; i++) s->at[i] = f32v_load(places->facts[i] + first);
    for (int i = 0; i < PHOTO_EFFECTS; i++)
        if (scene->steering[i] > 0)
            s->at[AT_GRUNGE + i] = f32v_load(places->facts[AT_GRUNGE + i] + first);
    turn(scene, &s->at[AT_X], s->place);
    turn(scene, &s->at[AT_NORMAL], s->normal);
    s->unit = stirred((u32v)i32v_from_float(s->at[AT_UNIT]) + scene->own.seed);
    s->piece = stirred((u32v)i32v_from_float(s->at[AT_UNIT]) + scene->shared.seed);
    s->first = first;
    b->spots[b->count++] = s;
}

void KERNEL(surf_photo_fields)(const photo_batch *b) {
    fill_bank(b);
    if (!b->scene->solid)
        EACH_SPOT (s, b) part_units(s);
    EACH_SPOT (s, b) fill_grit(s);
    for (uint32_t k = 0; k < FLAKE_SIZES; k++) fill_flakes(b, k);
    fill_fall(b);
    fill_sweep(b);
}

void KERNEL(surf_photo_broad)(const photo_scene *scene, const photo_places *places,
                              float out[PHOTO_FIELDS][PHOTO_SPAN]) {
    photo_spot spots[BATCH_SPOTS];
    for (size_t x = 0; x < PHOTO_SPAN; x += BATCH_TEXELS) {
        photo_batch b = {.scene = scene};
        for (size_t i = 0; i < BATCH_SPOTS; i++) {
            KERNEL(surf_photo_join)(&b, &spots[i], places, x + i * LANES);
            spots[i].at[AT_OWN] = all(1);
        }
        fill_bank(&b);
        EACH_SPOT (s, &b)
            for (int f = 0; f < PHOTO_FIELDS; f++) f32v_store(out[f] + s->first, s->broad[f]);
    }
}
