/* What settles and grows on a surface: salts, dirt, streaks, mould, lichen, moss and dust. Thin
 * dirt is fewer grains rather than a blur, and the hollows of the fine relief fill first. */
#include "ops/wear/photo/spot.h"

static const photo_ink soot_ink = {{0.008F, 0.008F, 0.008F}, {1, 1, 1}};
static const photo_ink algae_ink = {{0.115F, 0.118F, 0.04F}, {0.86F, 0.73F, 1.41F}};
static const photo_ink tide_ink = {{0.14F, 0.095F, 0.045F}, {0.75F, 0.95F, 1.3F}};

/* The share of a texel that grains cover, under a load with this logarithm. */
INLINE f32v grains(const photo_spot *s, f32v log_load) {
    float blur = 0.6F * s->scene->tooth_blur;
    return ease(-blur, 1.6F + blur, s->lodges + 1.35F * log_load - 0.35F);
}

INLINE f32v log_of(f32v x) {
    return logarithm(x + 1e-6F);
}

/* Where a wet patch dried: sharp outside and fading inside. */
static void tides(photo_spot *s) {
    const photo_figures *m = &s->material->is;
    f32v tide = {0};
    f32v level = steered(s, FX_BLOTCHES, 0.85F * s->broad[3]) + 0.16F * s->mid[1] +
                 0.1F * s->swell[0] + 0.04F * s->tooth[0] + 0.3F * s->at[AT_HOLLOW] - 0.55F;
    for (int ring = 0; ring < 3; ring++) {
        f32v inside = level - 0.42F * (float)ring - 0.12F * s->swell[ring + 1];
        f32v wet = cut(s, inside, 0.85F, 0.2F, 0.05F);
        if (!any(wet > 0)) continue;
        tide +=
            wet * (0.2F + 0.8F * grown(at_least(inside, 0) * -9)) * ease(-1, 1.2F, s->swell[ring]);
    }
    if (!any(tide > 0)) return;
    tide *= 0.22F * gathered_of(s, FX_BLOTCHES) * m->tides * grown(0.25F * s->lodges);
    stain(s, tide, m->porous > 0 ? &tide_ink : &s->material->inks[INK_BLOTCH]);
    note(s, FX_BLOTCHES, saturate(2 * tide));
}

static void salts(photo_spot *s) {
    const photo_figures *m = &s->material->is;
    f32v a = amount_of(s, FX_BLOTCHES);
    f32v own = unit_deviate(s, 3);
    f32v salt = steered(s, FX_BLOTCHES, -0.75F * s->broad[1]) + 0.2F * s->mid[1] +
                0.25F * s->fall[1] + 0.3F * s->sweep[1] + 0.25F * own;
    /* A thin wash, with crystals in it only where it is heavy. */
    salt = (0.3F * ease(0, 2.4F, salt + 0.25F * s->tooth[2]) +
            0.3F * ease(1.4F, 3.2F, salt + 0.5F * s->tooth[3] + 0.7F * s->grit[2])) *
           a * m->bloom;
    if (m->porous < 0.2F) { /* on a sealed face each drop leaves a ring */
        const photo_flake *drop = &s->flakes[1];
        u32v h = stirred(drop->cell.name + 11);
        f32v ring = line(s, f32v_abs(drop->cell.to_site - 0.8F - 2.2F * chance(h, 0)), all(0.22F));
        salt += ring * saturate((a * 0.35F * grown(0.8F * s->broad[2]) - chance(h, 1)) * 5) *
                (m->bloom * drop->shown);
    }
    if (!any(salt > 0)) return;
    salt = at_most(salt, 0.85F);
    lay_ink(s, salt, INK_BLOTCH, at_most(0.45F + 2 * lightness(s), 1) * (1 + 0.12F * s->grit[0]),
            0.9F);
    note(s, FX_BLOTCHES, salt);
}

/* Spills and scabs that each happened once: ragged, of any tone, with a dark rim and a damp halo.
 */
static void blot(photo_spot *s, photo_cell cell) {
    f32v a = amount_of(s, FX_BLOTCHES) * s->material->is.tides;
    u32v h = name_of(cell.name + 14);
    f32v born = saturate((a * 0.4F * grown(s->bend[0]) - chance(h, 0)) * 8) *
                saturate(cell.to_border * 0.12F);
    if (!any(born > 0)) return;
    f32v size = chance(h, 1), radius = 6 + 46 * squared(size);
    f32v inside =
        (radius - cell.to_site + (0.5F + 0.05F * radius) * (s->tooth[1] + s->sweep[2])) / radius;
    f32v body = saturate(0.5F + inside * radius * (0.8F * s->scene->per_texel)) * born;
    f32v rim = grown(f32v_abs(inside) * f32v_select(inside > 0, all(-7), all(-2.2F))) * born *
               saturate(0.6F + 0.4F * s->swell[2] + 0.25F * s->lodges);
    f32v tone = deviate(h, 2) * 0.14F * (1 + 0.5F * s->mid[3]) - 0.1F + 0.1F * s->tooth[2] +
                0.08F * s->grit[3];
    shade(s, grown(body * tone * (0.4F + 0.6F * s->material->is.porous)));
    stain(s, (0.7F * rim + 0.35F * body) * squared(chance(h, 3)) + 0.2F * rim,
          &s->material->inks[INK_GRIME]);
    note(s, FX_BLOTCHES, 0.5F * larger(body, rim));
    /* In masonry some are where a stone has burst out, and water has stood round the hole. */
    f32v bursts = ease(0.6F, 0.7F, chance(cell.name, 2)) * (float)(s->material->is.crusts >= 1);
    if (!any(bursts * born > 0)) return;
    f32v hole = bursts * born * saturate((inside - 0.22F) * radius * (0.8F * s->scene->per_texel));
    stain(s,
          bursts * born * (0.3F * ease(-1, 0.2F, inside) + body) *
              grown(0.3F * s->lodges + 0.35F * s->swell[1]),
          &s->material->inks[INK_GRIME]);
    lay_ink(s, 0.85F * hole, INK_CHIP, 0.7F * squared(s->mottle) * ease(0.1F, 0.35F, inside),
            0.95F);
    s->is.height += hole * (0.3F * s->mid[2] + 0.15F * s->tooth[3] - 1);
    note(s, FX_BLOTCHES, hole);
}

static void blots(const photo_batch *b) {
    photo_point places[BATCH_SPOTS];
    photo_cell cells[BATCH_SPOTS];
    for (size_t i = 0; i < b->count; i++) {
        const photo_spot *s = b->spots[i];
        for (int k = 0; k < 3; k++)
            places[i].of[k] = s->place[k] + 8 * s->swell[k] + 3 * s->mid[k] + 1.2F * s->ripple[k];
    }
    KERNEL(surf_photo_cells)
    (CUBES(b->scene, 150, b->scene->shared.seed + 42), b, places, false, cells);
    for (size_t i = 0; i < b->count; i++) blot(b->spots[i], cells[i]);
}

/* Lichen: ochre or grey crusts with dark rims. */
static void crusts(photo_spot *s) {
    f32v a = amount_of(s, FX_BLOTCHES);
    float many = s->material->is.crusts;
    f32v field = 0.66F * steered(s, FX_BLOTCHES, s->broad[1]) + 0.5F * s->mid[0] +
                 0.3F * s->mid[3] + 0.22F * s->tooth[1] + flaked(s, 1, 0, 0.1F, 0.12F, 0.1F);
    f32v past = a - at_least(1.48F - 0.3F * many - 0.26F * field, 0.15F), begun = saturate(a * 6);
    f32v crust = cut(s, past, 0.17F, 0.15F, 0.04F) * begun;
    if (!any(crust > 0)) return;
    f32v heart = saturate(past * 6 + 0.15F * s->grit[1] + 0.2F * s->tooth[3]);
    f32v ochre = ease(-0.6F, 0.8F, s->broad[0] + 0.5F * s->swell[2]),
         tone = grown(0.25F * s->grit[2] + 0.12F * s->tooth[2]);
    const float rim[3] = {0.085F, 0.08F, 0.06F}, grey[3] = {0.3F, 0.31F, 0.25F},
                gold[3] = {0.29F, 0.215F, 0.1F};
    f32v color[3];
    for (int c = 0; c < 3; c++)
        color[c] = mix(all(rim[c]), mix(all(grey[c]), all(gold[c]), ochre), heart) * tone;
    lay(s, crust * 0.8F, color, all(0.95F));
    s->is.height += crust * (0.12F + 0.05F * s->tooth[2]);
    note(s, FX_BLOTCHES, crust);
}

/* And pale rosettes of it. */
static void rosettes(photo_spot *s) {
    f32v a = amount_of(s, FX_BLOTCHES);
    float many = s->material->is.crusts;
    const photo_flake *colony = &s->flakes[0];
    u32v h = name_of(colony->cell.name + 12);
    f32v radius = saturate((a * 0.035F * many * grown(1.1F * s->broad[2]) - chance(h, 0)) * 12) *
                  (2 + 9 * squared(chance(h, 1)));
    if (!any(radius > 0)) return;
    f32v rosette =
        saturate((radius * (1 + 0.35F * s->tooth[0] + 0.35F * s->mid[2]) - colony->cell.to_site) *
                 (0.7F * s->scene->per_texel)) *
        colony->shown;
    lay_ink(s, rosette * saturate(0.4F + 0.3F * s->tooth[3]), INK_BLOTCH,
            0.8F * grown(0.25F * s->grit[2]), 0.95F);
    s->is.height += rosette * (0.12F + 0.05F * s->tooth[2]);
    note(s, FX_BLOTCHES, rosette);
}

/* The load is log-normal: mostly clean, and here and there filthy. */
static void grime(photo_spot *s) {
    const photo_figures *m = &s->material->is;
    f32v a = amount_of(s, FX_GRIME),
         shelter = (1.1F * s->at[AT_CREASE] + 1.1F * s->at[AT_HOLLOW] + 0.3F * s->at[AT_JOINT]) *
                   (saturate(0.7F + 0.3F * s->swell[1] + 0.2F * s->broad[0]) +
                    1.1F * (float)s->scene->solid);
    f32v field = steered(s, FX_GRIME, 0.68F * s->broad[1]) +
                 (0.24F + 0.2F * m->porous) * s->mid[0] + 0.15F * s->mid[2] + 0.16F * s->sweep[2] +
                 0.14F * s->fall[0] + shelter + 0.25F * s->at[AT_RISE] +
                 (s->scene->solid ? 0.25F : -0.25F);
    f32v log_load = log_of(a * a * m->grime) + field,
         load = a * gathered_of(s, FX_GRIME) * m->grime * grown(field),
         grit = grains(s, log_load) * saturate(a * 8);
    f32v depth = 0.32F * load / (1 + 0.45F * load) * grown(0.3F * s->lodges) +
                 (0.18F + 0.38F * m->porous) * grit +
                 specks(s, load * (0.15F + 0.22F * m->porous), 7);
    stain(s, depth, &s->material->inks[INK_GRIME]);
    shade(s, 1 + at_most(depth, 1.5F) * 0.11F * s->grit[2]);
    /* Some of it is earth, and some ash. */
    f32v earth =
        within(0.1F * s->broad[0] + 0.05F * s->mid[3], -0.1F, 0.25F) * at_most(depth, 1.2F);
    s->is.color[0] *= 1 + 0.7F * earth;
    s->is.color[2] *= 1 - 1.2F * earth;
    s->is.height += 0.04F * grit;
    note(s, FX_GRIME, saturate(depth));
    f32v black = amount_of(s, FX_SOOT),
         worst = squared(black) * m->grime *
                 grown(at_most(1.3F * field - 1.9F + 0.5F * s->swell[3], 2));
    worst = beyond(worst, 0.05F);
    if (!any(worst > 0)) return;
    f32v soot = 0.9F * specks(s, worst, 8) + 0.5F * grains(s, log_of(worst)) * saturate(worst * 20);
    stain(s, soot, &soot_ink);
    note(s, FX_SOOT, saturate(soot));
}

/* Joints stay damp. Metal bleeds from them, and on anything else mould spreads in colonies. */
static void decay(photo_spot *s) {
    const photo_figures *m = &s->material->is;
    f32v a = amount_of(s, FX_SEAM_RUST), damp = s->at[AT_CREASE] + 0.4F * s->at[AT_JOINT];
    f32v load = a * a * (damp + 0.03F) * grown(0.9F * s->broad[2] + 0.5F * s->mid[3]);
    bool corrodes = m->runoff != RUNS_CLEAR;
    load = beyond(load * (corrodes ? 0.7F : 0.6F * m->mould), 0.02F);
    if (!any(load > 0)) return;
    f32v depth = 0.7F * load / (1 + load) * grown(0.3F * s->lodges) + specks(s, load * 0.8F, 9);
    stain(s, depth, &s->material->inks[corrodes ? INK_STAIN : INK_GRIME]);
    note(s, FX_SEAM_RUST, saturate(depth));
}

/* The survey's loads are smooth. Here they part into strands, and the wetted part gets an outline,
 * which on a sealed face is the darkest part. */
static f32v strands(const photo_spot *s, f32v load, int field) {
    float porous = s->material->is.porous;
    /* In places it runs as a sheet. */
    f32v parted = within(0.28F + 0.2F * s->swell[field], 0.03F, 0.6F);
    f32v wet = load * grown(0.45F * s->fall[field] + parted * s->fall[field + 2] +
                            0.22F * s->mid[1] + 0.2F * s->swell[field + 2] - 0.25F);
    f32v inside = log_of(wet) + 1.4F + 0.14F * s->tooth[field];
    f32v tongue = ease(0, 0.2F + 0.5F * s->scene->mid_blur, inside) * saturate(load * 50) *
                  (0.5F + (1.6F - 1.3F * porous) * grown(at_least(inside, 0) * -3));
    f32v depth = 0.6F * wet + 0.1F * tongue;
    /* However heavy it is, cleaner water has washed threads through it. */
    f32v threads = 0.55F * parted * s->fall[3 - field] + (0.2F + 0.12F * porous) * s->mid[2] +
                   0.12F * s->sweep[field];
    return 1.4F * depth / (1 + depth) *
           grown((0.3F + 0.15F * porous) * s->lodges + threads - 0.08F);
}

static void streaks(photo_spot *s) {
    const photo_material *m = s->material;
    f32v load =
        beyond(at_most(s->at[AT_DIRT], 3) * gathered_of(s, FX_STAINS) * m->is.streaks, 0.015F);
    if (!any(load > 0)) return;
    f32v depth = strands(s, load, 0);
    stain(s, depth, &m->inks[m->is.runoff == RUNS_CLEAR ? INK_STAIN : INK_GRIME]);
    /* Water also leaves lime, which only shows on what is dark. */
    f32v lime = at_most(depth, 0.5F) *
                ease(-0.3F, 1.6F, s->fall[3] + 0.6F * s->fall[1] + 0.3F * s->tooth[3]) *
                saturate(1 - 5 * lightness(s));
    lay_ink(s, 0.45F * lime, INK_BLOTCH, all(0.55F), 0.9F);
    note(s, FX_STAINS, saturate(depth));
}

static void corrosion_runs(photo_spot *s) {
    const photo_material *m = s->material;
    f32v a = gathered_of(s, FX_STAINS);
    for (int i = 0; i < 2; i++) {
        f32v load =
            beyond(s->at[AT_RUST + i], 0.004F) * saturate(a * 2) * s->scene->strengths[FX_STAINS];
        if (!any(load > 0)) continue;
        load *= m->is.runoff == RUNS_CLEAR ? 3 + 3 * m->is.porous
                : s->scene->solid          ? 0.9F
                                           : 1; /* it soaks in */
        f32v depth =
            strands(s, load, 1) * (m->is.runoff == RUNS_CLEAR ? all(1) : 1 - 0.85F * s->broken);
        stain(s, depth, &m->inks[INK_RUST_RUN + i]);
        note(s, FX_STAINS, saturate(depth));
    }
}

/* Where a model stands, rain splashes mud up it, and damp rises to a ragged line. */
static void splash(photo_spot *s) {
    f32v a = gathered_of(s, FX_GRIME), upright = ease(0.95F, 0.6F, f32v_abs(s->at[AT_RISE]));
    f32v foot = s->at[AT_FOOT],
         wets = upright * saturate(foot * 5) * a * (0.5F + 0.7F * s->material->is.grime);
    if (!any(wets > 0)) return;
    f32v level = foot + 0.4F * a - 0.65F + 0.12F * (s->broad[3] + 0.6F * s->fall[1]) +
                 0.05F * s->mid[1] + 0.03F * s->lodges;
    f32v damp = cut(s, level, 0.12F, 0.1F, 0.03F) * (0.5F + 0.5F * grown(at_least(level, 0) * -8));
    f32v load = squared(foot) * grown(0.5F * s->swell[2] + 0.35F * s->mid[3]);
    f32v depth = wets * ((0.15F + 0.5F * s->material->is.porous) * damp +
                         1.1F * load * grown(0.35F * s->lodges) +
                         1.2F * grains(s, log_of(load * 1.6F)) + 1.5F * specks(s, foot * 0.5F, 11));
    depth = depth / (1 + 0.45F * depth) * grown(0.2F * s->lodges + 0.2F * s->mid[2]);
    stain(s, depth, &s->material->inks[INK_GRIME]);
    lay_ink(s, saturate(wets * load * (0.5F + 0.2F * s->lodges)) * 0.6F, INK_DUST, all(0.3F),
            0.95F);
    note(s, FX_GRIME, saturate(depth));
}

/* Algae is a green film where it is damp. Moss is cushions of tufts, which start in the joints. */
static void greenery(photo_spot *s) {
    const photo_scene *scene = s->scene;
    f32v damp = (1.2F + 0.35F * s->swell[2]) * s->at[AT_CREASE] + 0.7F * s->at[AT_HOLLOW] +
                0.4F * at_most(s->at[AT_DIRT], 1.5F) + 0.3F * s->at[AT_RISE] +
                0.8F * s->at[AT_FOOT];
    f32v field =
        steered(s, FX_MOSS, 0.65F * s->broad[2] + 0.3F * s->broad[1]) + 0.35F * s->mid[3] + damp;
    f32v a = amount_of(s, FX_MOSS),
         film = amount_of(s, FX_GRIME) * s->material->is.algae + 0.42F * a;
    f32v load = beyond(film * film * grown(at_most(1.3F * field - 1.2F, 2)), 0.02F);
    if (any(load > 0)) {
        f32v depth = 0.5F * load / (1 + 0.7F * load) * grown(0.4F * s->lodges);
        stain(s, depth, &algae_ink);
        note(s, scene->strengths[FX_MOSS] > 0 ? FX_MOSS : FX_GRIME, saturate(depth));
    }
    if (scene->strengths[FX_MOSS] == 0) return;
    f32v tufts = 0.5F * s->tooth[1] + 0.4F * s->grit[1], cushions = 0.35F * s->mid[1];
    for (int k = 0; k < 2; k++)
        cushions += (0.4F - s->flakes[k].cell.to_site * (1 / s->flakes[k].size)) *
                    ((1.6F + 0.8F * (float)k) * s->flakes[k].shown);
    f32v past =
        a -
        at_least(1.32F - 0.3F * (field + 0.35F * s->at[AT_JOINT] + 0.8F * cushions + 0.3F * tufts),
                 0.1F);
    f32v moss = cut(s, past, 0.2F, 0.12F, 0.05F) * saturate(a * 8), color[3];
    f32v lush = saturate(past * 4),
         dry = ease(-1.1F, 0.9F, s->mid[0] * 0.7F + 0.6F * s->swell[0] - lush);
    f32v tone = grown(0.38F * tufts + 0.15F * s->mid[2] + 0.2F * cushions) * (0.42F + 0.55F * lush);
    const float *green = s->material->inks[INK_MOSS].body, browned[3] = {0.85F, 0.62F, 1.2F};
    for (int c = 0; c < 3; c++) color[c] = green[c] * mix(all(1), all(browned[c]), dry) * tone;
    /* It roots in soil, which holds grit. */
    f32v soil = ease(-0.3F, 0, past + 0.05F * s->lodges) * saturate(a * 4) *
                saturate(s->at[AT_CREASE] + s->at[AT_JOINT]);
    lay_ink(s, 0.75F * soil, INK_DUST,
            0.2F * grown(0.45F * s->grit[2]) + 0.8F * specks(s, all(0.4F), 10), 0.95F);
    lay(s, moss * (0.85F + 0.15F * lush), color, all(0.97F));
    s->is.height += moss * (0.25F + at_least(past, 0) * 4 + 0.2F * tufts);
    s->is.occlusion *= 1 - moss * saturate(0.4F - 0.3F * lush - 0.2F * tufts);
    note(s, FX_MOSS, moss);
}

static void dust(photo_spot *s) {
    f32v lies = s->scene->solid ? ease(0.15F, 0.95F, s->at[AT_RISE]) : all(0.7F);
    f32v load =
        gathered_of(s, FX_DUST) *
        (lies * (0.5F + s->at[AT_HOLLOW] + 1.5F * s->at[AT_CREASE]) + 0.3F * s->at[AT_CREASE]) *
        (1 - 0.8F * s->at[AT_EXPOSED]) *
        grown(steered(s, FX_DUST, 0.55F * s->broad[3]) + 0.3F * s->mid[1] + 0.2F * s->sweep[1] +
              0.4F * s->lodges - 0.1F);
    f32v cover = 0.3F * load / (1 + 0.45F * load);
    lay_ink(s, cover, INK_DUST, 0.75F + 0.07F * s->grit[3], 0.95F);
    s->is.roughness += at_least(0.95F - s->is.roughness, 0) * cover;
    note(s, FX_DUST, cover);
}

void KERNEL(surf_photo_deposits)(const photo_batch *b) {
    const photo_figures *m = &b->material->is;
    const float *strengths = b->scene->strengths;
    EACH_SPOT (s, b) tides(s);
    if (m->bloom > 0)
        EACH_SPOT (s, b) salts(s);
    blots(b);
    if (m->crusts > 0) {
        EACH_SPOT (s, b) crusts(s);
        EACH_SPOT (s, b) rosettes(s);
    }
    EACH_SPOT (s, b) grime(s);
    if (m->mould > 0 || m->runoff != RUNS_CLEAR)
        EACH_SPOT (s, b) decay(s);
    if (b->scene->solid)
        EACH_SPOT (s, b) splash(s);
    EACH_SPOT (s, b) streaks(s);
    EACH_SPOT (s, b) corrosion_runs(s);
    if (m->algae > 0 || strengths[FX_MOSS] > 0)
        EACH_SPOT (s, b) greenery(s);
    if (strengths[FX_DUST] > 0)
        EACH_SPOT (s, b) dust(s);
}
