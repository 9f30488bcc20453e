/* Scrapes and cracks on a picture. A stroke is born first along its middle and last at its sides
 * and ends, so it lengthens and widens as the amount grows. */
#include "base/hash.h"
#include "ops/wear/engine.h"

typedef struct pen {
    const surf_weathering *w;
    const wear_pattern *pattern;
    uint8_t *plane;
    uint32_t key, draws; /* each stroke has numbers of its own */
    float half_width;    /* in texels, at its widest */
    float x, y;
    bool met_seam;
} pen;

static float chance(pen *p) {
    return surf_hash_unit(surf_hash2(p->key, p->draws++, 0));
}

static float either_way(pen *p) {
    return chance(p) * 2 - 1;
}

static size_t texel_at(const surf_weathering *w, float x, float y) {
    return (size_t)surf_wrap(surf_floor_to_int(y), (int32_t)w->height) * w->width +
           (size_t)surf_wrap(surf_floor_to_int(x), (int32_t)w->width);
}

static void mark(uint8_t *texel, float birth) {
    float steps = SURF_MAX(birth, 0.02F) * WEAR_BIRTH_STEPS;
    if (steps < *texel) *texel = (uint8_t)steps;
}

static void dab(const pen *p, float birth) {
    if (p->w->span < WEAR_PIXEL_ART) {
        mark(p->plane + texel_at(p->w, p->x, p->y), birth);
        return;
    }
    float reach = p->half_width * 2, thinness = 1 / p->half_width;
    int32_t left = surf_floor_to_int(p->x - reach + 0.5F),
            right = surf_floor_to_int(p->x + reach - 0.5F);
    int32_t width = (int32_t)p->w->width, first = surf_wrap(left, width);
    for (int32_t y = surf_floor_to_int(p->y - reach + 0.5F); (float)y + 0.5F < p->y + reach; y++) {
        uint8_t *row = wear_row(p->w, p->plane, (size_t)surf_wrap(y, (int32_t)p->w->height));
        for (int32_t x = left, column = first; x <= right;
             x++, column = column + 1 < width ? column + 1 : 0) {
            float dx = (float)x + 0.5F - p->x, dy = (float)y + 0.5F - p->y;
            mark(row + column, birth + wear_stroke_delay(sqrtf(dx * dx + dy * dy) * thinness));
        }
    }
}

/* Draws a straight piece, along which the birth changes evenly. */
static void draw(pen *p, float heading, float length, float from, float to) {
    float dx = (float)surf_cos(heading) * length, dy = (float)surf_sin(heading) * length;
    float texels = SURF_MAX(fabsf(dx), fabsf(dy));
    int steps = (int)ceilf(p->w->span < WEAR_PIXEL_ART ? texels : texels * 1.5F / p->half_width);
    for (int i = 1; i <= steps; i++) {
        p->x += dx / (float)steps;
        p->y += dy / (float)steps;
        dab(p, surf_lerp(from, to, (float)i / (float)steps));
        p->met_seam |= p->w->features[WEAR_SEAM][texel_at(p->w, p->x, p->y)] > 190;
    }
}

/* Moves to the likeliest of several places: neglected, off the seams, and near an edge if that
 * counts. */
static void choose_start(pen *p, int tries, int edge_weight) {
    const surf_weathering *w = p->w;
    int best = INT32_MIN;
    for (int i = 0; i < tries; i++) {
        float x = chance(p) * (float)w->width, y = chance(p) * (float)w->height;
        size_t at = texel_at(w, x, y);
        int merit = edge_weight * w->features[WEAR_EDGE][at] - 2 * w->features[WEAR_SEAM][at] -
                    p->pattern->planes[WEAR_GRIME][at];
        if (merit <= best) continue;
        best = merit;
        p->x = x;
        p->y = y;
    }
}

/* The heading with the longest run before a seam, of several. */
static float open_heading(pen *p) {
    const surf_weathering *w = p->w;
    float best = 0;
    for (int i = 0, longest = -1; i < 4; i++) {
        float heading = chance(p) * 2 * SURF_PI_F;
        if (w->material.follows_grain)
            heading = ((float)(i % 2) + (w->upright_grain ? 0.5F : 0)) * SURF_PI_F;
        float stride = SURF_MAX(w->span / 300, 1.0F);
        float dx = (float)surf_cos(heading) * stride, dy = (float)surf_sin(heading) * stride;
        int run = 1;
        while (run < 16 &&
               w->features[WEAR_SEAM][texel_at(w, p->x + dx * (float)run, p->y + dy * (float)run)] <
                   160)
            run++;
        if (run <= longest) continue;
        longest = run;
        best = heading;
    }
    return best;
}

/* Holds a heading while it jags to either side, and now and then forks. */
static void crack(pen *p, float heading, float length, float birth, int forks) {
    const surf_weathering *w = p->w;
    float jag = w->material.crack_jag, stride = SURF_MAX(w->span / 260, 1.0F), swerve = 0,
          tight = 0;
    int steps = (int)(length / stride), straight = 0;
    for (int step = 0; step < steps; step++) {
        if (straight-- <= 0) {
            swerve = either_way(p) * jag;
            heading += either_way(p) * jag * 0.22F;
            straight = (int)(chance(p) * (w->span < WEAR_PIXEL_ART ? 3 : 6)) + 1;
        }
        float along = (float)step / (float)steps, was = tight;
        float here = birth + along * (0.15F + 0.55F * along * along);
        tight = chance(p) * 0.12F;
        p->met_seam = false;
        draw(p, heading + swerve + either_way(p) * jag * 0.4F, stride, here + was, here + tight);
        if (!w->material.cracks_cross && p->met_seam) return;
        if (forks > 0 && chance(p) < (0.5F + 1.4F * jag) / (float)steps) {
            pen branch = *p;
            branch.key = surf_hash2(p->key, p->draws++, 1);
            float turn = (0.3F + jag * 0.7F) * (branch.key & 1 ? 1.0F : -1.0F);
            crack(&branch, heading + turn, length * (1 - along) * 0.6F, here + 0.12F, forks - 1);
        }
    }
}

/* A few scratches side by side, as one blow leaves them. */
static void scrape(pen *p, float birth) {
    const surf_weathering *w = p->w;
    float heading = either_way(p) * (wear_has_gravity(w) ? 0.7F : SURF_PI_F);
    float length = 3 + w->span * (0.03F + 0.16F * chance(p)), bend = either_way(p) * 0.04F;
    float x = p->x, y = p->y, apart = 1.5F + w->span * 0.012F;
    int count = 1 + (int)(chance(p) * (w->span < WEAR_PIXEL_ART ? 1.6F : 5));
    for (int line = 0; line < count; line++) {
        p->x = x + either_way(p) * apart * 1.5F;
        p->y = y + either_way(p) * apart * 1.5F;
        float own = length * (line ? 0.3F + 0.6F * chance(p) : 1), from = birth + 0.5F;
        int pieces = (int)SURF_CLAMP(own / 2, 2.0F, 14.0F);
        for (int i = 1; i <= pieces; i++) {
            float end = (float)i / (float)pieces * 2 - 1;
            float to =
                birth + 0.5F * end * end * end * end + chance(p) * 0.25F + (line ? 0.12F : 0);
            draw(p, heading + bend * 7 * end, own / (float)pieces, from, to);
            from = to;
        }
    }
}

void surf_wear_draw_strokes(const surf_weathering *w, uint32_t seed, wear_pattern *pattern) {
    /* A small picture has room for fewer. Each is born later than the last, up to what the strength
     * reaches. */
    float room = (float)w->width * (float)w->height / (w->span * w->span) *
                 SURF_MIN(w->span / 200 + 0.08F, 1.6F);
    float cracks = w->material.cracks * room, scrapes = w->material.scrapes * room;
    if (w->params.common.surface == SURF_WEAR_FLOOR) scrapes *= 1.5F;
    if (w->params.common.surface == SURF_WEAR_CEILING) scrapes = 0;
    pen p = {w, pattern, pattern->planes[WEAR_CRACK], .half_width = SURF_MAX(w->span / 760, 1.0F)};
    for (uint32_t i = 0; (float)i * 0.75F < cracks * sqrtf(w->params.common.cracks); i++) {
        p.key = surf_hash2(surf_seed(seed, "cracks"), i, 0);
        p.draws = 0;
        choose_start(&p, 3, 1);
        float length =
            4 + w->span * (0.12F + 0.2F * chance(&p)) * (w->material.cracks_cross ? 2.0F : 1.0F);
        float heading = open_heading(&p), birth = 0.08F + 0.75F * ((float)i + 0.8F) / cracks;
        /* Back to the seam that it starts from, and then on across the face. */
        pen back = p;
        back.key = surf_mix(p.key);
        crack(&back, heading + SURF_PI_F, length * 0.6F, birth, 0);
        crack(&p, heading, length, birth, (w->span >= 100) + (w->span >= WEAR_PIXEL_ART));
    }
    p.plane = pattern->planes[WEAR_SCRAPE];
    p.half_width = SURF_MAX(w->span / 1100, 0.85F);
    for (uint32_t i = 0; (float)i * 0.75F < scrapes * sqrtf(w->params.common.scrapes); i++) {
        p.key = surf_hash2(surf_seed(seed, "scrapes"), i, 0);
        p.draws = 0;
        choose_start(&p, 2, 0);
        scrape(&p, 0.02F + 0.75F * (float)i / scrapes);
    }
}
