/* Colours are worked on as they are stored, in sRGB, where scaling keeps a hue. */
#include "ops/wear/drawn/paint_kernel.h"

#include "ops/wear/drawn/score_kernel.h"
#include "ops/wear/vectors.h"

typedef struct rgb {
    f32v r, g, b;
} rgb;

/* How far each layer covers a texel, 0 to 1. None ever falls as the amount grows. */
typedef struct covers {
    f32v amount, grain, mottle, lamp;
    f32v chip, age, crack, scrape, decay, moss; /* these change the height; `age` is the chip's */
    f32v halo, grime, soot, blotch, band, run, drip, dust;
} covers;

/* By how much the amount has passed a layer's birth. */
INLINE f32v past(const wear_brush *b, const covers *c, wear_layer layer, float gain, size_t at) {
    f32v reach = at_most(c->amount * (gain * WEAR_BIRTH_STEPS), WEAR_NEVER);
    return (reach - load_bytes(b->w->pattern.planes[layer] + at)) * (1 / WEAR_BIRTH_STEPS);
}

INLINE f32v texture(const wear_brush *b, wear_layer layer, size_t at) {
    /* Where each texel is seen, full strength would read as noise. */
    float strength = b->w->span < WEAR_PIXEL_ART ? 0.65F : 1;
    return (load_bytes(b->w->pattern.planes[layer] + at) - 128) * (strength / WEAR_TEXTURE_STEPS);
}

INLINE covers relief_covers(const wear_brush *b, size_t at) {
    const surf_weathering *w = b->w;
    const float *gains = b->gains;
    covers c = {.amount = f32v_splat(b->amount),
                .grain = texture(b, WEAR_GRAIN, at),
                .mottle = texture(b, WEAR_MOTTLE, at)};
    if (w->allowance) c.amount *= load_units(w->allowance + at);
    if (w->lamps) {
        c.lamp = load_units(w->lamps + at);
        c.amount *= 1 - c.lamp * (1 - w->params.lamp_amount);
    }
    /* Cover and depth both grow with the amount, which would leave its lower half all but new. */
    c.amount *= 1.45F - 0.33F * c.amount;
    c.age = at_least(past(b, &c, WEAR_CHIP, gains[EFFECT_CHIPS], at), 0);
    c.chip =
        at_most(c.age * (w->material.chips_fade ? 3.5F : SURF_CLAMP(w->span / 9, 4.0F, 20.0F)), 1);
    c.crack = saturate(past(b, &c, WEAR_CRACK, gains[EFFECT_CRACKS], at) * 4) *
              SURF_MIN(0.5F + w->span / 300, 1.0F);
    c.scrape = saturate(past(b, &c, WEAR_SCRAPE, gains[EFFECT_SCRAPES], at) * 3) *
               ((255 - load_bytes(w->features[WEAR_SEAM] + at)) * (1.0F / 255));
    c.decay = saturate(past(b, &c, WEAR_DECAY, gains[EFFECT_SEAM_RUST], at) * 3);
    if (gains[EFFECT_MOSS] > 0)
        c.moss = saturate(past(b, &c, WEAR_MOSS, gains[EFFECT_MOSS], at) * 5);
    if (w->lamps) {
        c.chip *= 1 - c.lamp;
        c.decay *= 1 - c.lamp;
        c.scrape *= 1 - c.lamp;
    }
    return c;
}

INLINE void wash_covers(const wear_brush *b, size_t at, covers *c) {
    const float *gains = b->gains;
    f32v halo = saturate(past(b, c, WEAR_CHIP, gains[EFFECT_CHIPS] * 1.45F, at) * 2.2F);
    c->halo = halo * halo;
    c->grime = saturate(past(b, c, WEAR_GRIME, gains[EFFECT_GRIME], at) * 1.2F);
    c->soot = saturate(past(b, c, WEAR_GRIME, gains[EFFECT_SOOT] * 0.42F, at) * 4) *
              saturate(c->grain * 0.8F + c->mottle * 0.4F - 0.1F);
    /* A black crust needs shelter from the rain. */
    c->soot *= 0.3F + 0.7F * load_units(b->w->features[WEAR_HOLLOW] + at);
    c->blotch = saturate(past(b, c, WEAR_BLOTCH, gains[EFFECT_BLOTCHES], at) * 1.6F);
    c->band = saturate(past(b, c, WEAR_BLOTCH, gains[EFFECT_BAND] * 1.1F, at));
    if (wear_has_gravity(b->w)) {
        c->run = saturate(past(b, c, WEAR_RUN, gains[EFFECT_STAINS] * 1.1F, at) * 1.9F);
        c->drip = saturate(past(b, c, WEAR_DRIP, gains[EFFECT_STAINS], at) * 1.4F);
    }
    if (gains[EFFECT_DUST] > 0)
        c->dust = saturate(past(b, c, WEAR_DUST, gains[EFFECT_DUST], at) * 1.3F);
}

void KERNEL(surf_wear_relief)(const wear_brush *brush, size_t y, float *out) {
    const wear_brush b = *brush;
    size_t width = b.w->width;
    float depth = b.w->material.chip_depth;
    for (size_t x = 0; x < width; x += LANES) {
        covers c = relief_covers(&b, y * width + x);
        f32v rough = c.grain * 0.11F + c.mottle * 0.16F;
        f32v sunk = c.chip * (0.45F + at_most(c.age * 1.6F, 0.7F) + rough) * depth +
                    c.crack * 0.7F + c.scrape * 0.12F + c.decay * (0.1F + c.grain * 0.045F);
        f32v_store(out + x, mix(-sunk, 0.5F + c.grain * 0.15F + c.mottle * 0.1F, c.moss));
    }
    out[-1] = out[width - 1];
    out[width] = out[0];
}

INLINE rgb scaled(rgb c, f32v by) {
    return (rgb){c.r * by, c.g * by, c.b * by};
}

INLINE rgb tinted(surf_color color, f32v by) {
    return (rgb){color.r * by, color.g * by, color.b * by};
}

INLINE rgb blend(rgb a, rgb b, f32v t) {
    return (rgb){mix(a.r, b.r, t), mix(a.g, b.g, t), mix(a.b, b.b, t)};
}

INLINE f32v lightness(rgb c) {
    return c.r * 0.27F + c.g * 0.63F + c.b * 0.1F;
}

INLINE f32v opacity(const wear_brush *b, wear_effect effect, f32v cover, float own) {
    return saturate(cover * (own * SURF_MIN(b->gains[effect], 1.3F)));
}

/* Dirt mostly filters the colour under it, which keeps its hue and detail, and partly covers it,
 * which shows on black. */
INLINE rgb soil(const wear_brush *b, rgb c, f32v shade, f32v t) {
    surf_color dirt = b->w->material.colors.grime;
    f32v own = shade * 0.2F + at_most(shade * 2, 1) * SURF_CLAMP(2.6F - b->w->tone * 7, 0.0F, 1.0F);
    rgb full = {(c.r * 1.5F + own) * dirt.r, (c.g * 1.5F + own) * dirt.g,
                (c.b * 1.5F + own) * dirt.b};
    return blend(c, full, t);
}

INLINE rgb fade_and_blotch(const wear_brush *b, const covers *c, rgb color, f32v shade) {
    const wear_material *m = &b->w->material;
    f32v grey = lightness(color) * 1.08F + shade * 0.05F;
    f32v fade = opacity(b, EFFECT_BAND, c->band * (0.7F + c->grain * 0.2F), m->band);
    color = blend(color, (rgb){grey, grey, grey}, fade);
    /* Water leaves most behind at the edge to which it spread. */
    f32v tide = at_most(c->blotch * 9, 1) * saturate(1 - c->blotch * 4);
    f32v mark = (c->blotch * 0.8F + tide * 0.3F) * (0.9F + c->grain * 0.2F + c->mottle * 0.15F);
    rgb residue = tinted(m->colors.blotch, shade);
    rgb alike = scaled(color, lightness(residue) / at_least(lightness(color), 0.15F));
    residue = blend(residue, alike, f32v_splat(m->solid * 0.6F));
    return blend(color, residue, opacity(b, EFFECT_BLOTCHES, mark, m->blotches));
}

/* 0 on a chip's rim and 1 inside it. */
INLINE f32v chip_inside(const wear_material *m, const covers *c) {
    return saturate((c->age - m->chip_rim * (1 + c->mottle * 0.45F + c->grain * 0.2F)) * 11);
}

INLINE rgb corrode(const wear_brush *b, const covers *c, rgb color, rgb source, f32v shade) {
    const wear_material *m = &b->w->material;
    f32v speck = 1 + c->grain * 0.075F, inside = chip_inside(m, c);
    rgb rust = tinted(m->colors.rust, shade * speck), pit = tinted(m->colors.pit, shade * speck);
    f32v old = saturate(c->decay * 0.55F + c->mottle * 0.2F + c->grain * 0.14F +
                        (m->solid > 0 ? 0.6F : 0));
    rgb decayed =
        blend(blend(rust, pit, old), scaled(source, 0.5F * speck), f32v_splat(m->solid * 0.7F));

    f32v deep = saturate(c->age * 1.5F - 0.1F + c->mottle * 0.24F + c->grain * 0.17F);
    rgb chip = blend(tinted(m->colors.chip, shade * speck), blend(rust, pit, deep), inside);
    rgb same = scaled(source, mix(f32v_splat(0.84F), 0.76F - deep * 0.2F, inside) * speck);
    color = blend(color, blend(chip, same, f32v_splat(m->solid)), c->chip);
    return blend(color, decayed,
                 opacity(b, EFFECT_SEAM_RUST, c->decay * (1 - c->chip * 0.35F), m->seam_rust));
}

INLINE rgb stain(const wear_brush *b, const covers *c, rgb color, f32v shade, f32v strand) {
    const wear_material *m = &b->w->material;
    f32v uneven = 1 + c->grain * 0.13F + c->mottle * 0.12F;
    f32v bleed =
        f32v_max(opacity(b, EFFECT_CHIPS, c->halo * (uneven + c->grain * 0.15F), m->halo),
                 opacity(b, EFFECT_STAINS, c->run * uneven * (0.45F + strand * 0.75F), m->runs));
    f32v wet = at_most(shade, 1) * 0.8F + lightness(color) * 0.3F;
    return blend(color, tinted(m->colors.stain, wet), bleed);
}

INLINE rgb dirty(const wear_brush *b, const covers *c, rgb color, f32v shade, f32v strand) {
    const wear_material *m = &b->w->material;
    f32v uneven = 1 + c->grain * 0.14F + c->mottle * 0.08F;
    /* What has just broken off is cleaner than the rest. */
    f32v kept = 1 - c->chip * 0.45F;
    f32v grime =
        opacity(b, EFFECT_GRIME, c->grime * (0.4F + 0.6F * c->grime) * uneven * kept, m->grime);
    f32v drip =
        opacity(b, EFFECT_STAINS,
                c->drip * (uneven + c->mottle * 0.16F) * kept * (0.1F + strand * 0.9F), m->drips);
    color = soil(b, color, shade, grime + drip * (1 - grime * 1.3F));
    return scaled(color, 1 - opacity(b, EFFECT_SOOT, c->soot * kept, 0.28F));
}

INLINE rgb overgrow(const wear_brush *b, const covers *c, rgb color, f32v shade) {
    const surf_wear_colors *colors = &b->w->material.colors;
    if (b->gains[EFFECT_MOSS] > 0) {
        f32v tuft = shade * (0.62F + c->moss * 0.25F + c->grain * 0.15F + c->mottle * 0.08F);
        rgb moss = tinted(colors->moss, tuft);
        moss.r *= 1 + c->mottle * 0.11F;
        color = blend(color, moss, at_most(c->moss * 1.5F, 0.94F));
    }
    if (b->gains[EFFECT_DUST] == 0) return color;
    f32v dust = opacity(b, EFFECT_DUST, c->dust * (1 + c->grain * 0.12F) * (1 - c->moss), 0.55F);
    return blend(color, tinted(colors->dust, 0.45F + shade * 0.5F), dust);
}

/* Whatever settles on a lamp only filters its light, and blue the most. */
INLINE rgb dim_lamp(const wear_brush *b, const covers *c, rgb light, f32v strand) {
    f32v film = opacity(b, EFFECT_BLOTCHES, c->blotch, 0.62F) +
                opacity(b, EFFECT_GRIME, c->grime, 0.24F) +
                opacity(b, EFFECT_STAINS, f32v_max(c->run, c->drip) * strand, 0.26F) +
                opacity(b, EFFECT_SOOT, c->soot, 0.2F) + c->crack * 0.5F;
    film = at_most(film, 1);
    f32v dark = film * film * 0.42F;
    return (rgb){light.r * (1 - dark - film * 0.12F), light.g * (1 - dark - film * 0.2F),
                 light.b * (1 - dark * 0.3F - film * 0.62F)};
}

INLINE rgb paint_color(const wear_brush *b, const covers *c, rgb source, size_t at) {
    const surf_weathering *w = b->w;
    /* New colours keep the picture's shading, and go only part of the way to its overall tone. */
    float exposure = SURF_MIN(0.68F + w->tone * 0.65F, 1.08F);
    f32v relative = lightness(source) * (0.7F / SURF_MAX(w->tone, 0.12F)) + 0.3F;
    f32v shade = at_most(at_least(relative, 0.4F), 1.25F) * exposure;
    f32v strand = load_units(w->pattern.planes[WEAR_STRAND] + at);
    rgb color = fade_and_blotch(b, c, source, shade);
    color = stain(b, c, color, shade, strand);
    color = corrode(b, c, color, source, shade);
    color = dirty(b, c, color, shade, strand);
    /* A scratch is bright, unless the surface is brighter still. */
    rgb scratch = tinted(w->material.colors.scrape, shade * (w->tone > 0.68F ? 0.6F : 0.95F));
    color = blend(color, scratch, c->scrape * (1 - c->chip * 0.7F) * (0.48F + c->grain * 0.12F));
    color = soil(b, color, shade * 0.1F, c->crack * 0.9F);
    if (w->lamps) color = blend(color, dim_lamp(b, c, source, strand), c->lamp);
    return overgrow(b, c, color, shade);
}

INLINE void change_maps(const wear_brush *b, const covers *c, size_t x) {
    const wear_material *m = &b->w->material;
    f32v bare = {0};
    if (m->bares_metal)
        bare = f32v_max(c->chip * (1 - chip_inside(m, c)), c->scrape * (1 - c->chip));
    f32v growth = f32v_max(c->moss, c->dust * 0.8F);
    bare *= 1 - growth;
    f32v crust = f32v_max(f32v_max(c->chip, c->crack), f32v_max(c->decay * 0.9F, growth));
    f32v film = f32v_max(f32v_max(c->grime, c->soot), f32v_max(f32v_max(c->run, c->halo), c->drip));
    film = saturate((film * 0.6F + c->blotch * 0.2F + c->scrape * 0.3F) * (1 + c->grain * 0.12F));
    f32v dull = f32v_max(crust * (0.86F + c->grain * 0.018F), film);
    f32v_store(b->roughness.times + x, (1 - dull) * (1 - bare));
    f32v_store(b->roughness.plus + x, mix(dull, 0.42F + c->grain * 0.04F, bare));
    /* A texel is metal or it is not, so only a thick film hides metal, and then all at once. */
    f32v hidden = saturate(f32v_max(crust * 3 - 0.8F, (film - 0.52F) * 9));
    f32v_store(b->metallic.times + x, (1 - hidden) * (1 - bare));
    f32v_store(b->metallic.plus + x, bare);
    f32v relief = f32v_load(b->relief[1] + x);
    f32v_store(b->height.plus + x, relief * 0.07F);
    f32v_store(b->ao.times + x, saturate(1 + at_most(relief, 0) * 0.16F - c->crack * 0.3F));
}

INLINE void write_masks(const wear_brush *b, const covers *c, i32v near_relief, size_t x) {
    f32v effects[EFFECTS] = {c->grime,
                             c->soot,
                             c->decay,
                             f32v_max(c->run, c->drip),
                             f32v_max(c->chip, c->halo * 0.25F),
                             c->scrape,
                             c->band,
                             c->blotch,
                             c->crack,
                             c->moss,
                             c->dust};
    size_t room = b->w->width - x;
    f32v most = {0};
    for (int i = 0; i < EFFECTS; i++) {
        /* A wash too thin to see is left out, so that the mask says where the picture has changed.
         */
        effects[i] = (f32v)((i32v)effects[i] & (effects[i] > 0.04F));
        most = f32v_max(most, effects[i]);
        if (b->effects[i]) store_bytes(b->effects[i] + x, effects[i] * 255, room);
    }
    i32v worn = ((most > 0) | near_relief) & (c->amount > 0);
    store_bytes(b->mask + x, f32v_select(worn, at_least(most * 255, 1), f32v_splat(0)), room);
}

void KERNEL(surf_wear_paint_row)(const wear_brush *brush, size_t y) {
    const wear_brush b = *brush;
    size_t width = b.w->width;
    float rims = b.w->params.rims * SURF_MIN(0.13F + b.w->span / 700, 0.4F);
    for (size_t x = 0, at = y * width; x < width; x += LANES, at += LANES) {
        covers c = relief_covers(&b, at);
        wash_covers(&b, at, &c);
        f32v here = f32v_load(b.relief[1] + x), above = f32v_load(b.relief[0] + x);
        f32v left = f32v_load(b.relief[1] + x - 1), right = f32v_load(b.relief[1] + x + 1);
        write_masks(&b, &c,
                    (above != 0) | (left != 0) | (right != 0) | (f32v_load(b.relief[2] + x) != 0),
                    x);
        if (b.changes_maps) change_maps(&b, &c, x);
        if (!b.color[0]) continue;
        rgb color = {f32v_load(b.color[0] + x), f32v_load(b.color[1] + x),
                     f32v_load(b.color[2] + x)};
        /* Painted light comes from above and a little from the left. */
        f32v lit = ((here - above) + (here - left) * 0.5F) * rims;
        color = scaled(paint_color(&b, &c, color, at), 1 + at_most(at_least(lit, -0.5F), 0.3F));
        f32v_store(b.color[0] + x, color.r);
        f32v_store(b.color[1] + x, color.g);
        f32v_store(b.color[2] + x, color.b);
    }
}
