/* From the ground up: dye in the pores, rain, old crust, splashes with their runs, and pools.
 * Liquid of one age runs together into one outline; fresh liquid lies over what has set. */
#include "ops/wetsim/photo/shade.h"

#include "geom/asset/model.h"
#include "ops/wetsim/film/cut.h"
#include "ops/wetsim/photo/rain.h"
#include "ops/wetsim/photo/splash.h"

#define HOLLOW_REACH 2.2F /* of the ground's mean level */
/* That thins a film; more would draw every tile's edge. */
#define HIGHEST_RIDGE (0.05F * PHOTO_MM)
#define POOL_PLATES 3.0F              /* deep crust cracks into larger ones */
#define LAST_CYCLE 0.1F               /* the strength of an old leak's one run that is ticked */
#define CRUST_DYE (0.3F * PHOTO_MM)   /* the depth of dye that dries to a whole crust */
#define LAYER_NECK 0.6F               /* the distance at which two outlines draw together */
#define MIST_DEPTH 0.42F              /* of a stain's, for the colour of specks */
#define MIST_HASTE 5                  /* how many times sooner than its splash mist dries */
#define BLOT_SIZE (22 * PHOTO_MM)     /* in a broad film that drains */
#define STREAK_WIDTH (7 * PHOTO_MM)   /* likewise */
#define STREAK_LENGTH (50 * PHOTO_MM) /* likewise */
#define FINE_STREAK_WIDTH (2.5F * PHOTO_MM) /* likewise */
#define FINE_STREAK_LENGTH (30 * PHOTO_MM)  /* likewise */

photo_reader surf_photo_reader(const film_view *view) {
    const photo *p = view->film->photo;
    return (photo_reader){.film = {.view = view, .finder.grid = &view->film->grid},
                          .rain_finder.grid = p && p->rain ? &p->rain->grid : NULL};
}

float surf_photo_porosity(const photo *p, uint32_t triangle, uint32_t x, uint32_t y) {
    const film_grid *grid = &p->film->grid;
    const surf_wet_ground *ground = &p->film->canvas.ground;
    if (grid->porosity)
        return surf_film_read_map(grid, grid->porosity,
                                  (surf_vec2){((float)x + 0.5F) / (float)ground->width,
                                              ((float)y + 0.5F) / (float)ground->height});
    float roughness = ground->base_roughness, metallic = ground->base_metallic;
    if (ground->orm) {
        const uint8_t *orm = (const uint8_t *)surf_image_row(ground->orm, y) + 4 * (size_t)x;
        roughness = (float)orm[1] / 255;
        metallic = (float)orm[2] / 255;
    }
    if (!grid->materials) return photo_porosity_of(roughness, metallic);
    return grid->materials[grid->model->model->material_of[triangle]].porosity * (1 - metallic);
}

static float ground_at(const photo_point *point, float across, float down) {
    const film_sample *s = point->sample;
    surf_vec2 uv = {s->uv.x + across * s->uv_per_cell.x, s->uv.y + down * s->uv_per_cell.y};
    return surf_film_read_map(point->grid, point->grid->height_map, uv) *
           photo_cells(point->grid->relief);
}

float surf_photo_ground(photo_point *point) {
    if (!point->has_ground) point->ground = ground_at(point, 0, 0);
    point->has_ground = true;
    return point->ground;
}

const film_place *surf_photo_place(photo_point *point) {
    if (point->has_place) return &point->place;
    point->has_place = true;
    const film *f = point->photo->film;
    point->place = surf_film_place(f, point->sample);
    point->place.thirst = f->params.values.absorbency * point->sample->porosity;
    if (point->grid->height_map) {
        float mean = ground_at(point, -HOLLOW_REACH, -HOLLOW_REACH);
        mean += ground_at(point, HOLLOW_REACH, HOLLOW_REACH);
        float hollow = mean / 2 - surf_photo_ground(point);
        point->place.hollow = hollow > 0 ? hollow : hollow / (1 - hollow / HIGHEST_RIDGE);
    }
    return &point->place;
}

/* Every part loses about the same depth, and more near the rim, so a front moves in. */
film_layer surf_photo_layer(const photo *p, const photo_body *body, float inset, float depth,
                            float usual) {
    float ripe = surf_photo_ripeness(p, body), age = (float)(p->film->clock - body->born);
    float exposure = 0.75F + 8 / (5 + 2 * SURF_MAX(inset, 0.0F));
    float wet = SURF_MAX(depth - usual * exposure * 1.5F * ripe * (0.2F + ripe), 0.0F) *
                surf_smoothstep(1, PHOTO_DRY_BY, ripe);
    return (film_layer){inset,
                        SURF_MAX(-inset, 0.0F),
                        FILM_BROAD,
                        wet,
                        depth - wet,
                        SURF_MIN(depth, usual) * body->soaks * 0.3F *
                            surf_saturate(age / PHOTO_SOAK_TICKS),
                        ripe * (float)body->life,
                        .born = body->born};
}

/* The share of the liquid's `darkening` that damp ground shows: little where it has no pores. */
static float darkening_of(float porosity) {
    return 0.25F + 0.75F * surf_smoothstep(0, 0.5F, porosity);
}

film_coat surf_photo_soaked(const photo_point *point, float damp, float dye, float cure) {
    const film *f = point->photo->film;
    film_coat coat = {.light = surf_film_light(f->optics, cure, dye),
                      .damp = damp * f->params.values.darkening *
                              darkening_of(point->sample->porosity)};
    float crust = cure * surf_smoothstep(0, CRUST_DYE, dye) * 0.8F;
    coat.veil = crust + 0.2F * damp * (1 - crust);
    coat.roughness = crust * f->params.values.dry_roughness;
    return coat;
}

/* ---- Putting the layers together ------------------------------------------------------------- */

typedef struct pile {
    photo_point point;
    film_coat coat;
    bool coated;
    film_layer layer; /* that has yet to be laid */
    bool has_layer;
    float mist, mist_cure;
} pile;

static void lay(pile *p, const film_coat *coat) {
    p->coat = p->coated ? surf_film_stack(&p->coat, coat) : *coat;
    p->coated = true;
}

static film_coat coat_of(pile *p, const film_layer *layer) {
    film_coat coat = surf_film_layer_coat(surf_photo_place(&p->point), layer);
    coat.damp *= darkening_of(p->point.sample->porosity);
    return coat;
}

static void lay_waiting(pile *p) {
    if (!p->has_layer) return;
    film_coat coat = coat_of(p, &p->layer);
    lay(p, &coat);
    p->has_layer = false;
}

static float presence(const film_layer *layer) {
    return surf_smoothstep(-0.9F, 0.6F, layer->inset) + 1e-4F / (1 + layer->out * layer->out);
}

/* Depths add where the outlines overlap, and neither shows within the other. */
static void merge(film_layer *a, const film_layer *b) {
    float first = presence(a), second = presence(b), most = SURF_MAX(first, second);
    a->age = surf_lerp(a->age, b->age, second / (first + second));
    first /= most;
    second /= most;
    a->inset = photo_join(a->inset, b->inset, LAYER_NECK);
    a->out = SURF_MIN(a->out, b->out);
    a->breadth = SURF_MAX(a->breadth, b->breadth);
    a->wet = a->wet * first + b->wet * second;
    a->dried = a->dried * first + b->dried * second;
    a->soaked = SURF_MAX(a->soaked * first, b->soaked * second);
}

static void add_layer(pile *p, const film_layer *layer) {
    uint32_t apart = SURF_MAX(layer->born, p->layer.born) - SURF_MIN(layer->born, p->layer.born);
    if (apart > p->point.photo->film->rules.dry_ticks / 2) lay_waiting(p);
    if (p->has_layer)
        merge(&p->layer, layer);
    else
        p->layer = *layer;
    p->has_layer = true;
}

/* In cloth, a splash bleeds along the threads and stands no higher than they do. */
static void add_bled(pile *p, const photo_body *body, splash_point at) {
    float wicking = body->splash->wicking, ripe = surf_photo_ripeness(p->point.photo, body);
    float reach = 1.3F * wicking * surf_saturate(at.breadth - 3 * SURF_MIN(at.inset, 0.0F) - 0.1F);
    if (at.inset < -3 * wicking) return;
    float fibres =
        surf_photo_fibres(&p->point, photo_offset(p->point.grid, body->frame.origin, p->point.at),
                          surf_smoothstep(3, 1, at.inset));
    float spread = surf_smoothstep(
        -1, 0.5F, at.inset + 0.45F * SURF_MAX(reach, 0.6F) * (1 + 0.7F * fibres) - 0.3F);
    float dye = spread * spread * SURF_CLAMP(at.depth * body->depth * 0.7F, 0.06F, 0.2F) * wicking *
                photo_exp(0.15F * fibres);
    film_coat coat = surf_photo_soaked(&p->point, spread * (1 - ripe), dye, ripe);
    coat.cover = spread * wicking;
    coat.amount = dye;
    lay(p, &coat);
}

static void add_splash_at(pile *p, const photo_body *body, surf_vec3 position) {
    const photo *ph = p->point.photo;
    float facing = (surf_dot(p->point.sample->probe.normal, body->frame.normal) + 0.1F) * 12;
    surf_vec3 local = surf_film_project(&body->frame, position);
    splash_point at;
    if (facing < -1 || !surf_splash_read(body->splash, (surf_vec2){local.x, local.y},
                                         p->point.sample->spacing, &at))
        return;
    at.inset = SURF_MIN(at.inset, facing < 3 ? facing * facing * facing : -FILM_FAR);
    if (at.mist > 0 && facing > 0) {
        p->mist += at.mist * (1 - p->mist) * SURF_MIN(facing, 1.0F);
        p->mist_cure = surf_saturate(MIST_HASTE * surf_photo_ripeness(ph, body));
    }
    if (body->splash->wicking > 0) add_bled(p, body, at);
    if (at.inset < -SPLASH_MARGIN * 0.75F || body->splash->wicking > 0.9F) return;
    const film_place *place = surf_photo_place(&p->point);
    float snag = (0.1F + 0.3F * place->thirst) * (place->clot + 0.7F * place->grit) +
                 SURF_CLAMP(place->hollow, -0.25F, 0.3F);
    film_layer layer =
        surf_photo_layer(ph, body, at.inset + snag * SURF_MIN(SURF_MAX(at.breadth, 0.0F), 1.0F),
                         at.depth * body->depth * (1 - body->splash->wicking),
                         photo_cells(body->volume) / body->area);
    layer.breadth = SURF_CLAMP(at.breadth, 0.05F, FILM_BROAD);
    layer.out *= 2 * FILM_BROAD * (1 + ph->film->halo);
    add_layer(p, &layer);
}

static void add_splashes(pile *p) {
    const photo *ph = p->point.photo;
    const film_grid *grid = p->point.grid;
    surf_vec3 at = p->point.at;
    int32_t place[3] = {surf_floor_to_int(at.x), surf_floor_to_int(at.y), surf_floor_to_int(at.z)};
    if (!ph->blocks || !surf_film_admit(grid, place)) return;
    int shift = ph->block_shift;
    for (const photo_mention *m =
             ph->blocks[photo_block_index(place[0] >> shift, place[1] >> shift, place[2] >> shift)]
                 .first;
         m; m = m->next) {
        if (!grid->wrap) {
            add_splash_at(p, m->body, at);
            continue;
        }
        /* It may reach round the canvas and meet itself. */
        surf_vec3 nearest =
            surf_add(m->body->frame.origin, photo_offset(grid, m->body->frame.origin, at));
        for (int32_t y = -1; y <= 1; y++)
            for (int32_t x = -1; x <= 1; x++)
                add_splash_at(p, m->body,
                              surf_add(nearest, (surf_vec3){(float)(x * grid->span[0]),
                                                            (float)(y * grid->span[1]), 0}));
    }
}

static void lay_mist(pile *p) {
    const film *f = p->point.photo->film;
    float depth = MIST_DEPTH * photo_cells(f->rules.stain_depth);
    film_coat coat = {
        film_mix_light(FILM_BARE.light, surf_film_light(f->optics, p->mist_cure, depth), p->mist),
        p->mist, .damp = p->mist * f->params.values.darkening * (1 - p->mist_cure) * 0.5F,
        .veil = p->mist, .amount = p->mist * SPECK_DEPTH};
    coat.roughness = p->mist * surf_lerp(f->params.values.wet_roughness + 0.15F,
                                         f->params.values.dry_roughness, p->mist_cure);
    lay(p, &coat);
}

/* An old leak's last run is one among many, so it leaves little but its shine. */
static void lay_dilute(pile *p, const film_layer *layer) {
    film_coat coat = coat_of(p, layer);
    float wet = layer->wet / (layer->wet + layer->dried + 1e-6F);
    coat.light = film_mix_light(FILM_BARE.light, coat.light, LAST_CYCLE * (0.5F + 2 * wet));
    coat.veil *= wet;
    coat.roughness *= wet;
    coat.height *= wet;
    coat.level *= wet;
    coat.damp *= wet;
    lay(p, &coat);
}

static void add_runs(pile *p, const film_layers *runs, bool fresh) {
    if (!(fresh ? runs->has_fresh : runs->has_buried)) return;
    film_layer layer = fresh ? runs->fresh : runs->buried;
    /* A broad film drains unevenly, in streaks and blots. */
    float broad = surf_smoothstep(1, 5, layer.inset);
    if (broad > 0) {
        uint32_t seed = surf_mix(p->point.photo->film->params.seed) + 70;
        surf_vec3 down = surf_unit(film_to_cells(layer.gravity));
        float uneven =
            0.3F * surf_photo_lumps(p->point.grid, seed, p->point.at, BLOT_SIZE, 3, 0.6F) +
            0.27F * surf_photo_streaks(p->point.grid, seed + 1, p->point.at, down, STREAK_WIDTH,
                                       STREAK_LENGTH) +
            0.14F * surf_photo_streaks(p->point.grid, seed + 2, p->point.at, down,
                                       FINE_STREAK_WIDTH, FINE_STREAK_LENGTH);
        float factor = photo_exp(broad * (uneven - 0.09F) *
                                 surf_saturate(1.4F - p->point.photo->film->params.values.solids));
        layer.wet *= factor;
        layer.dried *= factor;
    }
    if (p->point.photo->dilute)
        lay_dilute(p, &layer);
    else
        add_layer(p, &layer);
}

static void lay_pools(pile *p, const photo_reader *reader, const film_cell *cell) {
    photo_standing all = {.layer.inset = FILM_FAR}, one;
    float values[PHOTO_MOST_VALUES];
    for (const photo_entry *entry = cell->entries; entry; entry = entry->next) {
        if (entry->field->body->kind != PHOTO_POOL) continue;
        surf_field_read(&reader->lens, entry->field, values);
        if (!surf_photo_shade_pool(&p->point, entry->field->body, values, &one)) continue;
        all = (photo_standing){one.layer, SURF_MAX(all.rise, one.rise),
                               SURF_MAX(all.flood, one.flood), SURF_MAX(all.still, one.still)};
        add_layer(p, &one.layer);
    }
    if (all.layer.inset == FILM_FAR) return;
    /* While it is wet, its own surface stands in for the relief of all that it has joined. */
    surf_photo_place(&p->point);
    p->point.place.hollow *= 1 - all.still;
    p->point.place.plates = POOL_PLATES;
    film_coat coat = coat_of(p, &p->layer);
    coat.height = SURF_MAX(coat.height * (1 - all.still), all.rise);
    coat.still = all.still * coat.cover;
    coat.flood = all.flood * coat.cover;
    lay(p, &coat);
    p->has_layer = false;
}

static void lay_dyes(pile *p, const photo_reader *reader, const film_cell *cell) {
    float values[PHOTO_MOST_VALUES];
    for (const photo_entry *entry = cell->entries; entry; entry = entry->next) {
        const photo_body *body = entry->field->body;
        if (body->kind == PHOTO_POOL) continue;
        surf_field_read(&reader->lens, entry->field, values);
        film_coat coat;
        if ((body->kind == PHOTO_WICK ? surf_photo_shade_wick
                                      : surf_photo_shade_leak)(&p->point, body, values, &coat))
            lay(p, &coat);
    }
}

bool surf_photo_coat(photo_reader *reader, const film_cell *cell, film_sample *sample,
                     film_coat *coat) {
    const film *f = reader->film.view->film;
    pile p;
    p.point = (photo_point){
        .photo = f->photo, .grid = &f->grid, .sample = sample, .at = sample->probe.position};
    p.coated = p.has_layer = false;
    p.mist = p.mist_cure = 0;
    p.layer.born = 0;
    bool fields = cell && cell->entries;
    if (fields) {
        surf_field_aim(&reader->lens, &reader->film.finder, cell, p.point.at);
        lay_dyes(&p, reader, cell);
    }
    if (f->photo->rain && surf_photo_shade_rain(&p.point, reader, coat)) lay(&p, coat);
    film_layers runs;
    bool ran = cell && cell->outlines && surf_film_layers(&reader->film, cell, sample, &runs);
    if (ran) add_runs(&p, &runs, false);
    if (ran) lay_waiting(&p);
    add_splashes(&p);
    if (p.mist > 0) lay_mist(&p);
    if (ran) add_runs(&p, &runs, true);
    if (fields) lay_pools(&p, reader, cell);
    lay_waiting(&p);
    if (p.coated) *coat = p.coat;
    return p.coated;
}
