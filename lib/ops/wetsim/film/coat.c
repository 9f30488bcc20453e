#include "ops/wetsim/film/coat.h"

#include "base/hash.h"
#include "ops/wetsim/film/cut.h"
#include "ops/wetsim/film/patterns.h"

/* The two nearest shapes of different groups. */
typedef struct nearest {
    float first, second;
    const film_shape *first_shape, *second_shape;
    float out;     /* the distance outside, which counts for more from a small drop */
    float breadth; /* the radius of the broadest shape here, up to FILM_BROAD */
} nearest;

static void consider(nearest *n, const film_shape *shape, float inset) {
    float radius = SURF_MIN(film_shape_radius(shape), FILM_BROAD);
    n->out = SURF_MIN(n->out, SURF_MAX(-inset, 0.0F) * FILM_BROAD / radius);
    n->breadth = SURF_MAX(n->breadth, radius + 3 * SURF_MIN(inset, 0.0F));
    bool other = n->first_shape && n->first_shape->group != shape->group;
    if (inset > n->first) {
        if (other) {
            n->second = n->first;
            n->second_shape = n->first_shape;
        }
        n->first = inset;
        n->first_shape = shape;
    } else if (other && inset > n->second) {
        n->second = inset;
        n->second_shape = shape;
    }
}

/* The inset of the union. Shapes that come near draw together, and further in they blend over a
 * wider band, so that no crease shows where they meet. `snag` roughens the rim. */
static float joined(const nearest *n, float snag) {
    float coarse = 1 - n->first_shape->fineness, inset = n->first + snag * coarse;
    if (!n->second_shape) return inset;
    float fillet =
        0.55F * (coarse + 1 - n->second_shape->fineness) + 1.5F * SURF_CLAMP(n->first, 0.0F, 2.0F);
    float overlap = SURF_MAX(fillet - (n->first - n->second), 0.0F);
    return inset + overlap * overlap / (4 * fillet);
}

static float noise_at(const film *f, uint32_t which, film_point at, float wavelength) {
    uint32_t seed = surf_mix(f->params.seed) + 16 + which;
    return (float)surf_film_noise(&f->grid, seed, at, (int32_t)(wavelength * FILM_ONE)) / FILM_ONE;
}

/* 1 at 0, a half at 1, and soon nothing. */
static float bell(float x) {
    float fall = 1 + 0.41F * x * x;
    return 1 / (fall * fall);
}

/* How far a point is split open, 0..1. Plates curl up toward their cracks, by *curl. */
static float cracking(const film_place *p, const film_layer *l, float dryness, float *curl) {
    float strain = p->liquid->cracks * surf_smoothstep(0.8F, 1, dryness) *
                   surf_smoothstep(0.09F, 0.28F, l->dried * (1 + 0.35F * p->blotch)) *
                   surf_smoothstep(0.1F, 0.9F, l->inset);
    *curl = 0;
    if (strain <= 0) return 0;
    float size = (1.6F + 9 * (float)p->film->rules.stain_depth / FILM_CELL_DEPTH) * p->plates;
    surf_vec3 at =
        surf_along(p->position, (surf_vec3){p->clot, p->blotch + p->grit / 3, 0}, size * 0.1F);
    float distance = surf_film_crack_distance(&p->film->grid, p->film->params.seed, at, size);
    float width = strain * size * 0.03F * (1 + 0.7F * p->clot), blur = p->spacing / 2;
    *curl = strain * bell(distance * 5 / size);
    /* The share of the sample that the crack takes up. */
    return surf_saturate((SURF_MIN(distance + blur, width) - SURF_MAX(distance - blur, -width)) /
                         p->spacing);
}

/* Damp ground outside the outline: liquid that wicks into pores, and the halo of humid air. */
static film_coat damp_ground(const film_place *p, const film_layer *l, float dryness) {
    film_coat coat = FILM_BARE;
    float depth = l->wet + l->dried + l->soaked, out = l->out;
    float supply = surf_saturate(depth * 7) * (0.75F + 0.17F * p->blotch + 0.08F * p->clot);
    float wicked = surf_saturate(l->soaked * 8) * p->thirst * FILM_WICKING *
                   (0.7F + 0.2F * p->clot + 0.1F * p->grit);
    if (out < wicked) {
        float fade = 1 - out / wicked;
        coat.light =
            surf_film_light(p->film->optics, dryness, l->soaked * 0.4F * fade * sqrtf(fade));
    }
    float humid = surf_saturate(2 * p->film->params.humidity - 1);
    float ripe = SURF_MAX(dryness, surf_saturate(l->age * 3 / (float)p->film->rules.dry_ticks));
    float reach = p->film->halo * supply * ripe;
    if (humid == 0 || reach <= 0) return coat;
    /* It is darkest at its own edge, where it stopped. */
    float halo = surf_saturate((reach - out) / (p->spacing + 0.3F)) *
                 (0.55F + 0.45F * bell((reach - out) * 1.3F)) * sqrtf(humid);
    coat.light.through =
        surf_mul(coat.light.through, film_mix((surf_vec3){1, 1, 1}, p->film->optics->halo, halo));
    return coat;
}

/* The liquid's cross-section at a point. */
typedef struct section {
    float inset;
    float dome;      /* the meniscus: 0 at the rim, and 1 within */
    float thickness; /* that gives it its colour */
    float height;
    float gloss, crack;
} section;

/* Solids drift to wherever the edge of the wet rests: the rim, and then each line that it retreats
 * to. */
static float rings(const film_place *p, const film_layer *l, float inset, float dryness) {
    float depth = l->wet + l->dried,
          width = 0.34F + 0.2F * p->blotch + 0.5F * SURF_MIN(depth, 0.3F);
    float rim = bell(inset / width) * (1.5F + 0.9F * p->blotch) + 0.45F * bell(inset / 2.2F);
    float tide =
        sqrtf(depth / p->cling) * 3.4F + 0.2F * p->blotch + 0.08F * p->clot + 0.03F * p->grit;
    tide -= floorf(tide);
    float line = surf_smoothstep(0, 0.1F, tide) * (1 - tide) * (1 - tide) - 0.27F;
    line *= 0.5F * dryness * surf_smoothstep(0.8F, 2.5F, inset);
    return p->liquid->ring * (0.7F * p->cling + 0.3F * depth) *
           (rim * surf_smoothstep(0.1F, 0.8F, dryness) + line);
}

/* A bubble is thin within and thick at its foot. It stands up while wet, and bursts as it dries. */
static void add_bubble(const film_place *p, const film_layer *l, section *s) {
    float room = surf_smoothstep(1, 2.5F, l->inset), lumps = p->liquid->lumps;
    /* Watery liquid holds no bubbles. */
    if (room * lumps == 0 || p->liquid->solids < 0.1F) return;
    float size = 3.5F + 22 * SURF_MIN(p->cling, 0.2F);
    float away = surf_film_bubble(&p->film->grid, p->film->params.seed + 1, p->position, size,
                                  0.8F * SURF_MIN(lumps * lumps, 0.3F));
    if (away >= 2) return;
    float cap = SURF_MAX(1 - away * away, 0.0F),
          foot = surf_smoothstep(2, 1, away) * surf_smoothstep(0.5F, 1, away);
    s->thickness *= 1 + room * (0.8F * foot - 0.5F * cap);
    s->height += room * (s->gloss * cap * size * 0.02F +
                         s->height * (0.3F * foot - 0.6F * cap * (1 - s->gloss)));
}

/* The share of its depth by which draining streaks a watery film. A thick one sags, by *sag.
 */
static float draining(const film_place *p, const film_layer *l, float *sag) {
    const film *f = p->film;
    float slope = surf_length(surf_cross(film_to_cells(l->gravity), p->normal)) *
                  surf_saturate(p->liquid->fluidity * 4);
    *sag = 0;
    if (slope == 0) return 0;
    film_point down = film_unit(l->gravity);
    float slump = slope * surf_smoothstep(0.02F, 0.1F, p->cling) *
                  surf_saturate(p->liquid->solids * 4 - 0.25F) * surf_smoothstep(1, 6, l->inset);
    slump *= 1 - 0.25F * SURF_MIN(2 * p->liquid->lumps, 2.0F); /* grit holds a coat up */
    if (slump > 0) *sag = slump * surf_film_sag(&f->grid, f->params.seed + 2, p->position, down);
    /* Streaks come in patches: all over, they would look like wood. */
    float streaky =
        slope * surf_smoothstep(-0.2F, 0.7F, p->swell) * surf_saturate(1 - 2 * p->liquid->solids);
    if (streaky == 0) return 0;
    return 0.2F * streaky *
           (float)surf_film_streaks(&f->grid, f->params.seed, film_from_cells(p->position), down,
                                    FILM_ONE) /
           FILM_ONE;
}

static section cut_through(const film_place *p, const film_layer *l, float dryness) {
    const surf_liquid *liquid = p->liquid;
    float depth = l->wet + l->dried, curl;
    section s = {.inset = SURF_MAX(l->inset, p->spacing * 0.25F)};
    /* A meniscus is an arc, as wide as the liquid is deep enough to hold up, if there is room. */
    float width = SURF_MIN(1 + 3.6F * depth, FILM_BROAD),
          narrow = SURF_CLAMP(l->breadth / width, 0.05F, 1.0F);
    float rise = surf_saturate(s.inset / (width * narrow));
    s.dome = rise * (2 - rise) * narrow;
    float clot =
        surf_smoothstep(0.55F, 0.95F, 0.65F * p->blotch + 0.5F * p->clot + 0.15F * p->grit);
    float swell = 0.12F * p->swell +
                  liquid->lumps * (0.3F * p->swell + 0.25F * p->blotch +
                                   1.5F * clot * SURF_MIN(2 * p->cling / (depth + 1e-6F), 0.8F));
    float grain =
        liquid->lumps * ((0.1F + 0.2F * dryness) * p->clot + (0.04F + 0.26F * dryness) * p->grit);
    float sag, streak = draining(p, l, &sag);
    float lumps = SURF_MAX(1 + swell + grain + streak + 0.36F * sag, 0.1F);
    float filled =
        SURF_MAX(depth * lumps + SURF_CLAMP(p->hollow * 0.5F, -depth * 0.6F, depth), 0.0F);
    float ring = rings(p, l, s.inset, dryness);
    s.gloss = surf_smoothstep(0.02F * p->cling, 0.3F * p->cling,
                              l->wet * surf_lerp(1, s.dome * s.dome * lumps, dryness));
    /* Watery liquid has too little in it to dry to a solid edge: it leaves a wash and a fine line.
     */
    float wash = dryness * surf_saturate(1.2F - 6 * liquid->solids);
    float faded = 1 - wash * 0.8F * surf_smoothstep(2.2F + 1.2F * p->blotch, 0, s.inset);
    s.thickness = filled * faded * surf_lerp(0.45F + 0.7F * sqrtf(s.dome), 0.95F, dryness * 0.7F) +
                  ring * (0.35F + 0.65F * faded);
    s.crack = cracking(p, l, dryness, &curl);
    /* Surface tension stretches wet liquid smooth over its grain. */
    float relief = SURF_MAX(1 + 0.8F * swell + 0.8F * sag + grain * liquid->lumps * 0.5F +
                                grain * 0.25F * dryness,
                            0.1F);
    /* Even a thin film stands proud at its rim, which is what catches the light. */
    float crust = l->dried * liquid->solids;
    float skin = SURF_MAX(s.gloss * 0.11F * l->wet / (l->wet + 0.04F),
                          0.07F * relief * crust / (crust + 0.03F));
    s.height = ((l->wet + crust) * relief + skin + ring * liquid->solids * 0.4F) * s.dome;
    /* A deep pool levels itself faster than the grid can show. */
    s.height = SURF_MAX(s.height, 0.0F);
    s.height = s.height / sqrtf(1 + s.height * s.height) * (1 + 0.2F * curl) * (1 - s.crack);
    add_bubble(p, l, &s);
    return s;
}

/* The liquid itself, as if it covered the whole sample. */
static film_coat liquid_coat(const film_place *p, const film_layer *l, float dryness) {
    const surf_liquid *liquid = p->liquid;
    section s = cut_through(p, l, dryness);
    float aged = 0.4F * surf_saturate(l->age / (float)p->film->rules.dry_ticks);
    float cure = surf_lerp(aged, 1, 0.45F * dryness * dryness + 0.55F * (1 - s.gloss) * dryness);
    film_coat coat = {
        .cover = 1, .height = s.height, .amount = l->wet + l->dried + l->soaked, .age = l->age};
    coat.light = surf_film_light(p->film->optics, cure, s.thickness + l->soaked * 0.55F);
    if (s.crack > 0) {
        film_light floor = surf_film_light(p->film->optics, 1, p->cling * 0.45F);
        floor.through = surf_scale(floor.through, 0.4F);
        floor.own = surf_scale(floor.own, 0.25F);
        coat.light = film_mix_light(coat.light, floor, s.crack);
    }
    /* Wet ground traps light. What does not evaporate keeps doing so. */
    float darkening =
        liquid->darkening * SURF_MAX(sqrtf(1 - dryness), 0.12F + liquid->solids * 0.88F);
    coat.damp = darkening;
    /* What hides the ground is mottled by its own lumps, and is darker where it lies deep. */
    float mottle = 0.16F * p->swell + 0.1F * p->blotch + 0.1F * p->clot + 0.12F * p->grit;
    float depth_shade = 1.2F - 0.9F * s.thickness / (s.thickness + 4 * p->cling);
    coat.light.own = surf_scale(coat.light.own, depth_shade * (1 + liquid->lumps * mottle) *
                                                    (1 - SURF_CLAMP(p->hollow, 0.0F, 0.4F)));
    float crust = l->dried * liquid->solids, bulk = l->wet + crust;
    coat.veil = surf_lerp(surf_saturate(0.25F + crust * 40), 1, s.gloss);
    /* Thick crust dries smoother than a smear does. */
    float polish = 0.6F * surf_saturate(crust * 8) * (1 - liquid->dry_roughness);
    float matt = liquid->dry_roughness * (1 - polish) + 0.05F * p->clot;
    float sheen = surf_lerp(liquid->wet_roughness, matt, 0.3F * dryness * dryness);
    coat.roughness = coat.veil * surf_saturate(surf_lerp(matt, sheen, s.gloss) + s.crack);
    coat.level = bulk / (bulk + 0.05F);
    return coat;
}

film_coat surf_film_layer_coat(const film_place *p, const film_layer *l) {
    /* A deep bead stays fresh until little of it is left. */
    float skin = 2.5F * p->cling;
    float dryness =
        1 - surf_saturate(l->wet / (SURF_MIN(l->wet + l->dried + l->soaked * 0.3F, skin) + 1e-9F));
    float cover = surf_saturate(l->inset / p->spacing + 0.5F);
    film_coat under = cover < 1 ? damp_ground(p, l, dryness) : FILM_BARE;
    if (cover == 0) return under;
    film_coat coat = liquid_coat(p, l, dryness);
    return (film_coat){film_mix_light(under.light, coat.light, cover),
                       cover,
                       coat.damp * cover,
                       coat.veil * cover,
                       coat.roughness * cover,
                       coat.level * cover,
                       coat.height * cover,
                       coat.amount * cover,
                       .age = coat.age * cover};
}

film_coat surf_film_stack(const film_coat *under, const film_coat *over) {
    float open = 1 - over->cover, clear = 1 - over->veil;
    return (film_coat){{surf_mul(under->light.through, over->light.through),
                        surf_add(surf_mul(under->light.own, over->light.through), over->light.own),
                        surf_lerp(under->light.hidden, 1, over->light.hidden)},
                       over->cover + under->cover * open,
                       SURF_MAX(under->damp, over->damp),
                       over->veil + under->veil * clear,
                       over->roughness + under->roughness * clear,
                       surf_lerp(under->level, 1, over->level),
                       under->height * (1 - over->still) + over->height,
                       under->amount + over->amount,
                       over->age + under->age * open,
                       SURF_MAX(under->still, over->still),
                       SURF_MAX(under->flood, over->flood)};
}

film_place surf_film_place(const film *f, const film_sample *sample) {
    film_point at = film_from_cells(sample->probe.position);
    return (film_place){f,
                        &f->params.values,
                        sample->probe.position,
                        sample->probe.normal,
                        sample->spacing,
                        noise_at(f, 3, at, 12.7F),
                        noise_at(f, 0, at, 5.3F),
                        noise_at(f, 1, at, 1.7F),
                        noise_at(f, 2, at, 0.62F),
                        .cling = (float)f->rules.cling / FILM_CELL_DEPTH,
                        .plates = 1};
}

static film_layer outlined_by(const nearest *n, float snag) {
    return (film_layer){joined(n, snag), n->out, n->breadth, .gravity = n->first_shape->gravity,
                        .born = n->first_shape->born};
}

bool surf_film_layers(film_reader *reader, const film_cell *cell, film_sample *sample,
                      film_layers *out) {
    const film *f = reader->view->film;
    /* Shapes up to this time outline buried crust. */
    uint32_t burial = (uint32_t)reader->view->burials[cell->slot];
    const nearest none = {FILM_FAR, FILM_FAR, .out = -FILM_FAR};
    nearest near[2] = {none, none}; /* buried, and fresh */
    for (const film_outline *outline = cell->outlines; outline; outline = outline->next) {
        const film_shape *shape = outline->shape;
        consider(&near[shape->born > burial], shape,
                 surf_film_inset(&f->grid, shape, &sample->probe));
    }
    float furthest = 1.2F - f->margin;
    if (SURF_MAX(near[0].first, near[1].first) < furthest) return false;
    film_fields fields = surf_film_read_fields(reader, cell, sample->probe.position);
    const float *of = fields.of;
    film_place *p = &out->place;
    *p = surf_film_place(f, sample);
    p->thirst = of[FILM_THIRST];
    if (f->grid.height_map)
        p->hollow = of[FILM_GROUND] - surf_film_read_map(&f->grid, f->grid.height_map, sample->uv) *
                                          (float)f->grid.relief / FILM_CELL_DEPTH;
    /* A rim catches on the grain of the ground, and reaches into its hollows. */
    float snag =
        (0.06F + 0.11F * p->liquid->lumps + 0.2F * p->thirst) * (p->clot + 0.5F * p->grit) +
        SURF_CLAMP(p->hollow * 2, -0.35F, 0.35F);
    out->has_fresh = near[1].first >= furthest && of[FILM_WEIGHT] > 0;
    if (out->has_fresh) {
        out->fresh = outlined_by(&near[1], snag);
        out->fresh.wet = of[FILM_WET];
        out->fresh.dried = of[FILM_DRIED];
        out->fresh.soaked = near[0].first > 0 ? 0 : of[FILM_SOAKED];
        out->fresh.age = of[FILM_AGE];
    }
    out->has_buried = near[0].first >= furthest && of[FILM_BURIED_WEIGHT] > 0;
    if (out->has_buried) {
        out->buried = outlined_by(&near[0], snag);
        out->buried.dried = of[FILM_BURIED];
        out->buried.soaked = of[FILM_BURIED_SOAKED];
        out->buried.age = (float)f->rules.dry_ticks;
    }
    return true;
}

bool surf_film_coat(film_reader *reader, const film_cell *cell, film_sample *sample,
                    film_coat *coat) {
    film_layers layers;
    if (!surf_film_layers(reader, cell, sample, &layers)) return false;
    *coat = layers.has_fresh ? surf_film_layer_coat(&layers.place, &layers.fresh) : FILM_BARE;
    if (layers.has_buried) {
        film_coat under = surf_film_layer_coat(&layers.place, &layers.buried);
        *coat = surf_film_stack(&under, coat);
    }
    return true;
}
