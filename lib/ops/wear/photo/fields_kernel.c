/* The bank of fields that all effects share. It is value noise like base/noise.h's, but each hash
 * serves four fields, and each octave is pushed about by a larger one, which hides the lattice.
 * Cells are Worley's, "A cellular texture basis function" (1996). */
#include "ops/wear/photo/spot.h"

static const uint32_t strides[3] = {SURF_HASH_COLUMN, SURF_HASH_ROW, 0xc2b2ae3dU};

/* One axis of a lattice. On a picture a whole number of cells fits, and their numbers wrap. */
typedef struct axis {
    i32v index;
    f32v rest;
    int32_t period;
    float size;
    uint32_t stride;
} axis;

INLINE axis axis_of(const photo_scene *scene, bool solid, int k, f32v place, float size,
                    uint32_t seed) {
    axis a = {.size = size, .stride = strides[k]};
    f32v x = place * (solid ? 1 / size : scene->per_extent[k]);
    if (!solid) {
        float cells = scene->extent[k] / size + 0.5F;
        a.period = (int32_t)SURF_CLAMP(cells, 1.0F, 4e6F);
        a.size = scene->extent[k] / (float)a.period;
        x = (x - whole(x)) * (float)a.period;
    }
    x += (float)(seed >> (8 * k) & 127) * (1.0F / 256);
    f32v below = whole(x);
    a.rest = x - below;
    a.index = i32v_from_float(below);
    if (!solid) a.index &= a.index < a.period;
    return a;
}

/* The part that a cell up to one step away adds to a hash. */
INLINE u32v step_along(const axis *a, bool solid, int32_t step) {
    u32v part = (u32v)a->index * a->stride + (uint32_t)step * a->stride;
    if (solid || step == 0) return part;
    if (step > 0) return part & (u32v)(a->index + 1 < a->period);
    return part + ((u32v)(a->index == 0) & ((uint32_t)a->period * a->stride));
}

/* Half the work of surf_mix, which is enough for sums of strides. */
INLINE u32v name_of(u32v h) {
    h = (h ^ h >> 15) * 0x846ca68bU;
    return h ^ h >> 16;
}

INLINE f32v byte_of(u32v hash, int byte) {
    return f32v_from_int((i32v)(byte == 3 ? hash >> 24 : hash >> (8 * byte) & 255));
}

INLINE void noise(const photo_scene *scene, bool solid, const f32v place[3], const float size[3],
                  uint32_t seed, f32v out[PHOTO_FIELDS]) {
    u32v ends[3][2] = {0};
    f32v t[3] = {0}, layers[2][PHOTO_FIELDS];
    for (int k = 0; k < 2 + solid; k++) {
        axis a = axis_of(scene, solid, k, place[k], size[k], seed);
        ends[k][0] = step_along(&a, solid, 0);
        ends[k][1] = step_along(&a, solid, 1);
        t[k] = a.rest * a.rest * (3 - 2 * a.rest);
    }
    for (int z = 0; z < 1 + solid; z++) {
        u32v h[4];
        for (int i = 0; i < 4; i++)
            h[i] = name_of(ends[0][i & 1] + ends[1][i >> 1] + ends[2][z] + seed);
        for (int f = 0; f < PHOTO_FIELDS; f++)
            layers[z][f] = mix(mix(byte_of(h[0], f), byte_of(h[1], f), t[0]),
                               mix(byte_of(h[2], f), byte_of(h[3], f), t[0]), t[1]);
    }
    /* A byte's deviation is 73.9, and each axis of blending leaves 0.862 of it. */
    for (int f = 0; f < PHOTO_FIELDS; f++)
        out[f] = solid ? (mix(layers[0][f], layers[1][f], t[2]) - 127.5F) * (1 / 47.3F)
                       : (layers[0][f] - 127.5F) * (1 / 54.9F);
}

void KERNEL(surf_photo_noise)(const photo_scene *scene, const f32v place[3], const float size[3],
                              uint32_t seed, f32v out[PHOTO_FIELDS]) {
    if (scene->solid)
        noise(scene, true, place, size, surf_mix(seed), out);
    else
        noise(scene, false, place, size, surf_mix(seed), out);
}

/* Searches `count` cells along each axis: the nearest two, or three. */
INLINE photo_cell search(const photo_spot *s, bool solid, int count, const f32v place[3],
                         float size, uint32_t seed) {
    float roam = (count == 3 ? 1 : 0.8F) / 255;
    u32v parts[3][3] = {0};
    f32v from[3][3] = {0};
    float sizes[3] = {0};
    for (int k = 0; k < 2 + solid; k++) {
        axis a = axis_of(s->scene, solid, k, place[k], size, seed);
        sizes[k] = a.size;
        for (int i = 0; i < count; i++) {
            float step = (float)(i + 2 - count);
            parts[k][i] = step_along(&a, solid, i + 2 - count);
            from[k][i] = a.rest + ((count == 3 ? -0.5F : 0) - step + 127.5F * roam);
        }
    }
    photo_cell cell = {0};
    f32v nearest = all(9), next = all(9);
    for (int z = 0; z < (solid ? count : 1); z++) {
        for (int i = 0; i < count * count; i++) {
            const int at[3] = {i % count, i / count, z};
            u32v name = name_of(parts[0][at[0]] + parts[1][at[1]] + parts[2][z] + seed);
            f32v d[3] = {0};
            for (int k = 0; k < 2 + solid; k++) d[k] = from[k][at[k]] - byte_of(name, k) * roam;
            f32v far = solid ? dot(d, d) : d[0] * d[0] + d[1] * d[1];
            i32v wins = far < nearest;
            cell.neighbour =
                u32v_select(wins, cell.name, u32v_select(far < next, name, cell.neighbour));
            cell.name = u32v_select(wins, name, cell.name);
            for (int k = 0; k < 2 + solid; k++)
                cell.from_site[k] = f32v_select(wins, d[k], cell.from_site[k]);
            next = lesser(next, larger(far, nearest));
            nearest = lesser(far, nearest);
        }
    }
    for (int k = 0; k < 3; k++) cell.from_site[k] *= sizes[k];
    f32v across = dot(cell.from_site, cell.from_site) - squared(dot(cell.from_site, s->normal));
    cell.to_site = f32v_sqrt(at_least(across, 0));
    cell.to_border = (f32v_sqrt(next) - f32v_sqrt(nearest)) * (size * (solid ? 0.7F : 0.55F));
    return cell;
}

photo_cell KERNEL(surf_photo_cell)(const photo_spot *s, const f32v place[3], float size,
                                   uint32_t seed, bool exact) {
    seed = surf_mix(seed);
    if (s->scene->solid)
        return exact ? search(s, true, 3, place, size, seed)
                     : search(s, true, 2, place, size, seed);
    return exact ? search(s, false, 3, place, size, seed) : search(s, false, 2, place, size, seed);
}

photo_cell KERNEL(surf_photo_box)(const photo_scene *scene, const f32v place[3], float size,
                                  uint32_t seed) {
    seed = surf_mix(seed);
    photo_cell box = {.name = u32v_splat(seed), .to_border = all(size)};
    for (int k = 0; k < 2 + scene->solid; k++) {
        axis a = axis_of(scene, scene->solid, k, place[k], size, seed);
        box.name += step_along(&a, scene->solid, 0);
        box.from_site[k] = (a.rest - 0.5F) * a.size;
        box.to_border = lesser(box.to_border, 0.5F * a.size - f32v_abs(box.from_site[k]));
    }
    box.name = stirred(box.name);
    return box;
}

/* The kinds of field that depend on the variant, in the order in which a spot holds them. */
enum { BROAD, MID, TOOTH, SWELL, RIPPLE, BEND, KINDS };

typedef struct bank {
    f32v of[KINDS][PHOTO_FIELDS];
} bank;

static void sum_octaves(const photo_scene *scene, const f32v place[3], const photo_pattern *pattern,
                        bank *out) {
    static const float swells[PHOTO_OCTAVES] = {[3] = 0.88F, 0.42F, 0.2F};
    static const float ripples[PHOTO_OCTAVES] = {[6] = 1.5F, 1.05F, 0.8F, 0.5F};
    *out = (bank){0};
    f32v chains[2][PHOTO_FIELDS] = {0};
    for (size_t k = 0; k < scene->octave_count; k++) {
        f32v *last = chains[k % 2]; /* two, so that the CPU can work on both at once */
        photo_octave o = scene->octaves[k];
        f32v pushed[3];
        for (int i = 0; i < 3; i++) pushed[i] = place[i] + last[i + 1] * (0.65F * o.size);
        KERNEL(surf_photo_noise)
        (scene, pushed, (float[]){o.size, o.size, o.size}, pattern->seed + (uint32_t)k, last);
        for (int f = 0; f < PHOTO_FIELDS; f++) {
            if (k < PHOTO_BROAD_OCTAVES) {
                out->of[BROAD][f] += last[f] * o.broad;
            } else {
                out->of[MID][f] += last[f] * o.mid;
                out->of[TOOTH][f] += last[(f + 1) % PHOTO_FIELDS] * o.tooth;
            }
            if (k == 1 || k == 2) out->of[BEND][f] += last[(f + 1) % PHOTO_FIELDS] * (o.size / 400);
            if (swells[k] > 0) out->of[SWELL][f] += last[(f + 2) % PHOTO_FIELDS] * swells[k];
            if (ripples[k] > 0)
                out->of[RIPPLE][f] +=
                    last[(f + 2) % PHOTO_FIELDS] * (ripples[k] * (o.mid > 0 ? o.mid : o.tooth));
        }
    }
    for (int f = 0; f < PHOTO_FIELDS; f++)
        out->of[BROAD][f] = (out->of[BROAD][f] - pattern->mean[f]) * pattern->gain[f];
}

/* Near a picture's edges a variant gives way to the shared pattern, at an unchanged deviation. */
static void fill_bank(photo_spot *s) {
    f32v *const fields[KINDS] = {s->broad, s->mid, s->tooth, s->swell, s->ripple, s->bend};
    bank own, shared;
    sum_octaves(s->scene, s->place, &s->scene->own, &own);
    for (int i = 0; i < KINDS; i++) memcpy(fields[i], own.of[i], sizeof own.of[i]);
    f32v weight = s->at[AT_OWN], rest = f32v_sqrt(at_least(1 - weight * weight, 0));
    if (!any(weight < 1)) return;
    sum_octaves(s->scene, s->place, &s->scene->shared, &shared);
    for (int i = 0; i < KINDS; i++)
        for (int f = 0; f < PHOTO_FIELDS; f++)
            fields[i][f] = own.of[i][f] * weight + shared.of[i][f] * rest;
}

static void fill_grit(photo_spot *s) {
    const photo_scene *scene = s->scene;
    /* A quarter of a texel, so that no two texels share a hash on a slanted face. */
    u32v name = u32v_splat(scene->shared.seed);
    for (int k = 0; k < 3; k++)
        name += (u32v)i32v_from_float(whole(s->place[k] * (3 / scene->texel))) * strides[k];
    u32v first = stirred(name), second = stirred(first + 1), third = stirred(first + 2);
    for (int f = 0; f < PHOTO_FIELDS; f++) {
        s->grit[f] = (deviate(first, f) + deviate(second, f)) * (0.6F * scene->grit) +
                     s->tooth[(f + 2) % PHOTO_FIELDS] * 0.45F;
        s->tooth[f] += deviate(third, f) * scene->tooth_white;
    }
}

static void fill_flakes(photo_spot *s) {
    static const float sizes[FLAKE_SIZES] = {36, 13, 4.8F, 1.9F};
    float texel = s->scene->texel;
    for (uint32_t k = 0; k < FLAKE_SIZES; k++) {
        photo_flake *flake = &s->flakes[k];
        float size = sizes[k], shown = surf_saturate(size / texel - 1.2F);
        if (shown == 0) {
            *flake =
                (photo_flake){.size = size, .cell = {.to_site = all(size), .to_border = all(size)}};
            continue;
        }
        f32v pushed[3];
        for (int i = 0; i < 3; i++)
            pushed[i] =
                s->place[i] + s->ripple[i] * SURF_MIN(0.2F * size, 1.1F) + s->swell[i] * 3.5F;
        flake->size = size;
        flake->shown = shown;
        flake->cell =
            KERNEL(surf_photo_cell)(s, pushed, size, s->scene->shared.seed + 20 + k, false);
        u32v own = stirred(flake->cell.name + 1), other = stirred(flake->cell.neighbour + 1);
        f32v share = saturate(0.5F + flake->cell.to_border * (1 / texel));
        for (int f = 0; f < PHOTO_FIELDS; f++)
            flake->value[f] = mix(deviate(other, f), deviate(own, f), share) * shown;
    }
}

static void fill_fall(photo_spot *s) {
    static const struct {
        float width, length, wide, thin;
    } strands[] = {
        {47, 520, 0.7F, 0}, {16, 230, 0.6F, 0.45F}, {5.6F, 85, 0.38F, 0.7F}, {1.9F, 28, 0, 0.55F}};
    f32v meander = s->swell[0] * 1.3F + s->ripple[0] * 0.45F, last[PHOTO_FIELDS] = {0};
    memset(s->fall, 0, sizeof s->fall);
    for (uint32_t k = 0; k < 4; k++) {
        float width = strands[k].width,
              shown = surf_saturate((width / s->scene->texel - 0.7F) / 0.7F);
        if (shown == 0) break;
        /* Each strand starts at a height of its own. */
        const f32v place[3] = {s->at[AT_X] + meander,
                               s->at[AT_Y] + last[3] * (0.4F * strands[k].length),
                               s->at[AT_Z] + meander};
        KERNEL(surf_photo_noise)
        (s->scene, place, (float[]){width, strands[k].length, width},
         s->scene->shared.seed + 30 + k, last);
        for (int f = 0; f < PHOTO_FIELDS; f++)
            s->fall[f] += last[f] * (shown * (f < 2 ? strands[k].wide : strands[k].thin));
    }
    /* On a level face water stands in blots. */
    f32v level = ease(0.75F, 0.97F, f32v_abs(s->at[AT_RISE]));
    for (int f = 0; f < PHOTO_FIELDS; f++)
        s->fall[f] = mix(s->fall[f], f < 2 ? 0.7F * (s->swell[f] + s->mid[f]) : s->mid[f], level);
}

static void fill_sweep(photo_spot *s) {
    static const float widths[2] = {13, 3.6F};
    f32v place[3], n[PHOTO_FIELDS];
    for (int k = 0; k < 3; k++) place[k] = s->place[k] + 26 * s->bend[k] + 0.7F * s->ripple[k];
    memset(s->sweep, 0, sizeof s->sweep);
    for (uint32_t k = 0; k < 2; k++) {
        float width = widths[k], shown = surf_saturate(width / s->scene->texel - 1);
        if (shown == 0) break;
        KERNEL(surf_photo_noise)
        (s->scene, place, (float[]){7 * width, width, 2 * width}, s->scene->shared.seed + 36 + k,
         n);
        for (int f = 0; f < PHOTO_FIELDS; f++) s->sweep[f] += n[f] * (0.7F * shown);
    }
}

/* Each plank has its own. On a model, space is squeezed along the grain. */
static void along_grain(const photo_spot *s, float width, float length, uint32_t seed,
                        f32v out[PHOTO_FIELDS]) {
    const f32v *p = &s->at[AT_X], *grain = &s->at[AT_GRAIN];
    f32v wave = 0.5F * s->swell[1] + 1.3F * s->bend[3] + 0.05F * s->ripple[1], place[3] = {0};
    f32v shift = chance(s->piece, 0) * 900, squeeze = dot(p, grain) * (1 - width / length);
    float size[3] = {width, width, width};
    for (int k = 0; k < 2 + s->scene->solid; k++) {
        place[k] = p[k] + shift + wave * (1 - 0.3F * (float)k);
        if (s->scene->solid)
            place[k] -= grain[k] * squeeze;
        else if (grain[k][0] > 0) /* a picture has one grain */
            size[k] = length;
    }
    KERNEL(surf_photo_noise)(s->scene, place, size, seed, out);
}

void KERNEL(surf_photo_comb)(photo_spot *s) {
    static const float widths[FIBRE_SIZES] = {30, 9, 3.1F, 1.1F},
                       lengths[FIBRE_SIZES] = {420, 140, 48, 18};
    bool is_wood = s->material->is.fibres > 0;
    for (uint32_t k = 0; k < FIBRE_SIZES; k++) {
        photo_fibre *fibre = &s->fibres[k];
        *fibre = (photo_fibre){.width = widths[k],
                               .shown = surf_saturate((widths[k] / s->scene->texel - 0.7F) / 0.7F) *
                                        (float)(k || is_wood)};
        if (fibre->shown == 0) continue;
        along_grain(s, widths[k], lengths[k] * (is_wood ? 1 : 0.2F), s->scene->shared.seed + 50 + k,
                    fibre->value);
        for (int f = 0; f < PHOTO_FIELDS; f++) fibre->value[f] *= fibre->shown;
    }
    for (int f = 0; is_wood && f < PHOTO_FIELDS; f++) {
        const photo_fibre *fibres = s->fibres;
        s->mid[f] = 0.4F * s->mid[f] + 0.6F * fibres[0].value[3 - f] +
                    0.6F * fibres[1].value[3 - f] + 0.35F * fibres[2].value[3 - f];
        s->tooth[f] = 0.55F * s->tooth[f] + 0.6F * fibres[2].value[f] + 0.6F * fibres[3].value[f];
        s->sweep[f] = s->tooth[3 - f];
        s->fall[f] *= 0.5F;
    }
}

INLINE void turn(const photo_scene *scene, const f32v from[3], f32v to[3]) {
    static const float rows[3][3] = {
        {0.8F, 0.36F, -0.48F}, {-0.6F, 0.48F, -0.64F}, {0, 0.8F, 0.6F}};
    for (int k = 0; k < 3; k++)
        to[k] = scene->solid ? from[0] * rows[k][0] + from[1] * rows[k][1] + from[2] * rows[k][2]
                             : from[k];
}

void KERNEL(surf_photo_locate)(photo_spot *s, const photo_places *places, size_t first) {
    for (int i = 0; i < PHOTO_FACTS; i++) s->at[i] = f32v_load(places->facts[i] + first);
    turn(s->scene, &s->at[AT_X], s->place);
    turn(s->scene, &s->at[AT_NORMAL], s->normal);
    s->unit = stirred((u32v)i32v_from_float(s->at[AT_UNIT]) + s->scene->own.seed);
    s->piece = stirred((u32v)i32v_from_float(s->at[AT_UNIT]) + s->scene->shared.seed);
    fill_bank(s);
    fill_grit(s);
    fill_flakes(s);
    fill_fall(s);
    fill_sweep(s);
}

void KERNEL(surf_photo_broad)(const photo_scene *scene, const photo_places *places,
                              float out[PHOTO_FIELDS][PHOTO_SPAN]) {
    for (size_t x = 0; x < PHOTO_SPAN; x += LANES) {
        f32v given[3], place[3];
        for (int k = 0; k < 3; k++) given[k] = f32v_load(places->facts[AT_X + k] + x);
        turn(scene, given, place);
        bank fields;
        sum_octaves(scene, place, &scene->own, &fields);
        for (int f = 0; f < PHOTO_FIELDS; f++) f32v_store(out[f] + x, fields.of[BROAD][f]);
    }
}

f32v KERNEL(surf_photo_specks)(const photo_spot *s, f32v load, uint32_t salt) {
    static const float radii[FLAKE_SIZES] = {4.2F, 2.2F, 1.1F, 0.6F},
                       many[FLAKE_SIZES] = {0.7F, 1, 0.7F, 0.4F};
    float texel = s->scene->texel;
    f32v cover = {0}, ragged = at_least(1 + 0.3F * s->tooth[salt % PHOTO_FIELDS], 0);
    for (int k = 0; k < FLAKE_SIZES && s->flakes[k].shown > 0; k++) {
        const photo_flake *flake = &s->flakes[k];
        u32v h = name_of(flake->cell.name + salt * SURF_HASH_ROW);
        f32v u = chance(h, 0), radius = (0.2F + 0.8F * u * u * u) * radii[k] * ragged * (1 / texel);
        /* One that is smaller than a texel only tints it. */
        f32v disc = saturate(at_least(radius, 0.5F) + 0.45F - flake->cell.to_site * (1 / texel)) *
                    at_most(4 * radius * radius, 1);
        cover = larger(cover, disc * saturate((load * many[k] - chance(h, 1)) * 6) * flake->shown);
    }
    return cover;
}
