#include "ops/wear/drawn/score_kernel.h"

#include "ops/wear/vectors.h"

typedef struct place {
    f32v neglect, damp, bite, flake, mottle, grain, strand, cell;
    f32v seam, tight, hollow, edge, ledge, detail, top, lamp;
} place;

INLINE place place_at(const surf_weathering *w, float *const fields[FIELDS], size_t x, size_t at) {
    uint8_t *const *features = w->features;
    place p = {
        .neglect = f32v_load(fields[FIELD_NEGLECT] + x),
        .damp = f32v_load(fields[FIELD_DAMP] + x),
        .bite = f32v_load(fields[FIELD_BITE] + x),
        .flake = f32v_load(fields[FIELD_FLAKE] + x),
        .mottle = f32v_load(fields[FIELD_MOTTLE] + x),
        .grain = f32v_load(fields[FIELD_GRAIN] + x),
        .strand = f32v_load(fields[FIELD_STRAND] + x),
        .cell = f32v_load(fields[FIELD_CELL] + x) * w->material.cells,
        .seam = load_units(features[WEAR_SEAM] + at),
        .tight = load_units(features[WEAR_TIGHT] + at),
        .hollow = load_units(features[WEAR_HOLLOW] + at),
        .edge = load_units(features[WEAR_EDGE] + at),
        .ledge = load_units(features[WEAR_LEDGE] + at),
        .detail = (load_bytes(features[WEAR_DETAIL] + at) - 128) * (1.0F / 128),
    };
    if (w->lamps) p.lamp = load_units(w->lamps + at);
    uint32_t surface = w->params.common.surface;
    if (features[WEAR_TOP])
        p.top = load_units(features[WEAR_TOP] + at);
    else if (surface == SURF_WEAR_FLOOR)
        p.top = 0.65F + 0.35F * p.hollow;
    else
        p.top = (surface == SURF_WEAR_CEILING ? 0.3F : 0.42F) + 0.3F * p.hollow + 0.3F * p.ledge;
    return p;
}

/* Scores run from -4 to 8. */
INLINE f32v score(f32v value) {
    return (value + 4) * 21.25F;
}

INLINE f32v chip_score(const wear_material *m, const place *p, float fine) {
    f32v outline = p->bite * (0.7F - 0.15F * m->chip_flakes) + p->flake * (0.6F * m->chip_flakes) +
                   p->grain * (0.3F - 0.17F * m->chip_flakes) * fine;
    f32v exposure = p->edge * m->chip_edges + p->hollow * 0.5F + f32v_abs(p->detail) * 0.3F;
    return score(p->neglect * 0.6F + p->cell * 0.6F + outline + exposure - 0.5F - p->lamp * 4);
}

INLINE f32v grime_score(const place *p) {
    f32v shelter = p->hollow * 1.7F + p->tight * 1.1F - p->detail * 0.6F;
    return score(p->neglect * 0.6F + p->damp * 0.2F + p->mottle * 0.3F + p->grain * 0.14F +
                 p->cell * 0.7F + p->strand * 0.12F + shelter);
}

INLINE f32v moss_score(const place *p) {
    f32v shelter = p->hollow * 1.3F + p->tight * 1.2F + p->ledge * 0.4F + p->top - p->detail * 0.4F;
    return score(p->neglect * 0.55F - p->damp * 0.65F + p->mottle * 0.45F + p->grain * 0.38F +
                 shelter - 0.5F);
}

/* These births are not ranked, since a picture without seams or ledges has none of them. */
INLINE f32v decay_birth(const place *p) {
    f32v luck = p->neglect * 0.22F + p->bite * 0.2F + p->grain * 0.07F - p->damp * 0.12F;
    f32v inside = f32v_max(p->seam, saturate(p->tight * 1.25F));
    return (at_least(0.58F - luck, 0.04F) + (1 - inside) * 1.3F + saturate(1 - inside * 6) * 2) *
           WEAR_BIRTH_STEPS;
}

INLINE f32v drip_birth(const place *p) {
    f32v luck = p->neglect * 0.13F + p->damp * 0.1F + p->bite * 0.1F + p->cell * 0.14F;
    return (at_least(0.36F - luck, 0.02F) + (1 - p->ledge) * 2.6F) * WEAR_BIRTH_STEPS;
}

INLINE f32v dust_birth(const place *p) {
    f32v luck =
        p->damp * 0.1F + p->mottle * 0.07F + p->grain * 0.04F + p->hollow * 0.15F - p->edge * 0.1F;
    f32v slope = 1 - p->top;
    return (at_least(0.1F - luck + slope * 0.5F, 0) + slope * slope * slope * 2.7F) *
           WEAR_BIRTH_STEPS;
}

void KERNEL(surf_wear_score)(const surf_weathering *w, float *const fields[FIELDS], size_t y,
                             const wear_pattern *pattern) {
    const wear_pattern out = *pattern;
    const wear_material m = w->material;
    for (size_t x = 0, at = y * w->width; x < w->width; x += LANES, at += LANES) {
        size_t room = w->width - x;
        place p = place_at(w, fields, x, at);
        f32v blotch =
            p.damp * 1.3F + p.neglect * 0.3F + p.mottle * 0.45F + p.grain * 0.16F + p.cell;
        /* Lamps fail one by one. */
        blotch = mix(blotch, p.cell * (1.5F / m.cells) + p.neglect * 0.3F + p.mottle * 0.1F + 0.6F,
                     p.lamp);
        store_bytes(out.planes[WEAR_GRIME] + at, grime_score(&p), room);
        store_bytes(out.planes[WEAR_CHIP] + at,
                    chip_score(&m, &p, w->span < WEAR_PIXEL_ART ? 0.55F : 1), room);
        store_bytes(out.planes[WEAR_BLOTCH] + at, score(blotch + 1), room);
        if (out.planes[WEAR_MOSS]) store_bytes(out.planes[WEAR_MOSS] + at, moss_score(&p), room);
        if (out.planes[WEAR_DUST]) store_bytes(out.planes[WEAR_DUST] + at, dust_birth(&p), room);
        store_bytes(out.planes[WEAR_DECAY] + at, decay_birth(&p), room);
        store_bytes(out.planes[WEAR_DRIP] + at, drip_birth(&p), room);
        store_bytes(out.planes[WEAR_GRAIN] + at, p.grain * WEAR_TEXTURE_STEPS + 128, room);
        store_bytes(out.planes[WEAR_MOTTLE] + at, p.mottle * WEAR_TEXTURE_STEPS + 128, room);
        store_bytes(out.planes[WEAR_STRAND] + at,
                    (p.strand + p.neglect * 0.2F + p.damp * 0.15F) * 58 + 108, room);
    }
}

void KERNEL(surf_wear_feed_stains)(const wear_pattern *pattern, size_t first, size_t end) {
    const uint8_t *restrict chip = pattern->planes[WEAR_CHIP], *restrict decay =
                                                                   pattern->planes[WEAR_DECAY];
    const uint8_t *restrict grime = pattern->planes[WEAR_GRIME];
    uint8_t *restrict run = pattern->planes[WEAR_RUN], *restrict drip = pattern->planes[WEAR_DRIP];
    for (size_t i = first; i < end; i++) {
        int from_chip = chip[i] + 4, from_decay = decay[i] + 42, from_grime = grime[i] * 3 + 35;
        int source = SURF_MIN(from_chip, from_decay);
        run[i] = (uint8_t)SURF_MIN(source, WEAR_NEVER);
        drip[i] = (uint8_t)SURF_MIN(from_grime, (int)drip[i]);
    }
}

/* Twice round, so that what leaves the bottom enters at the top. */
void KERNEL(surf_wear_flow)(const surf_weathering *w, const wear_pattern *pattern, size_t left,
                            size_t count) {
    f32v carried[2][WEAR_STRIP / LANES];
    for (size_t i = 0; i < WEAR_STRIP / LANES; i++)
        carried[0][i] = carried[1][i] = f32v_splat(WEAR_NEVER);
    float per_row = 1 / w->span;
    for (size_t row = 0; row < 2 * (size_t)w->height; row++) {
        size_t at = row % w->height * w->width + left;
        for (size_t x = 0; x < count; x += LANES) {
            f32v strand = load_units(pattern->planes[WEAR_STRAND] + at + x);
            f32v fade = WEAR_FADE(strand) * per_row;
            for (int k = 0; k < 2; k++) {
                uint8_t *texels = pattern->planes[k ? WEAR_DRIP : WEAR_RUN] + at + x,
                        own[LANES] = {0};
                if (count - x < LANES) memcpy(own, texels, count - x);
                f32v source = load_bytes(count - x < LANES ? own : texels);
                carried[k][x / LANES] =
                    f32v_min(carried[k][x / LANES] + fade * (k ? 1 : 0.65F), source);
                if (row >= w->height) store_bytes(texels, carried[k][x / LANES], count - x);
            }
        }
    }
}
