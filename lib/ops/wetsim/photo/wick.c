/* Wicking. A front moves through the pores as the square root of time (Lucas 1918; Washburn 1921),
 * until they hold the volume. Threads carry it further than the bias does, each at its own pace. */
#include "ops/wetsim/photo/region.h"
#include "ops/wetsim/photo/shade.h"

#define WICKING_TICKS 300.0F
#define LEAST_PORES (0.02F * PHOTO_MM)
#define THREAD (1.3F * PHOTO_MM)
#define MEAN_LOAD 0.7F              /* of the pores within the front, that are full */
#define LOBE_SHARE 0.45F            /* of the radius: the size of the front's lobes */
#define SINKING 0.2F                /* by which the way down a wall is the shorter */
#define GRAIN_SIZE (3 * PHOTO_MM)   /* of plaster */
#define THREAD_LENGTH (15 * THREAD) /* over which one keeps its pace */
#define FIBRE_SHADE 0.3F            /* the share of light that soaked fibres take */

enum { COST, PATCHY, VALUES };

static surf_vec3 warp_of(const photo *p) {
    surf_vec3 warp = surf_vec3_from(p->film->params.weave);
    if (!p->film->grid.model) warp.z = 0;
    return surf_scale(surf_unit(warp), surf_saturate(surf_length(warp)));
}

static float pores_of(const photo *p) {
    return SURF_MAX(p->pores, LEAST_PORES);
}

/* Pigment lags the front: full to 60% of the reach, and a third at its end. */
static float load(float share) {
    return 0.3F + 0.7F * surf_smoothstep(0.98F, 0.55F, share) +
           0.16F * surf_smoothstep(0.86F, 0.98F, share);
}

static float held_within(const photo_field *field, float reach, float *area) {
    double held = 0, covered = 0;
    for (size_t i = 0; i < field->count; i++) {
        float cost = photo_field_values(field, i)[COST];
        float share = photo_cell_area(field->cells[i]) * surf_saturate(reach - cost + 0.5F);
        covered += share;
        held += share * load(cost / reach);
    }
    *area = (float)covered;
    return (float)held;
}

static float reach_for(photo_body *wick, float wanted) {
    float low = 0.01F, high = 0.02F;
    for (size_t i = 0; i < wick->field.count; i++)
        high = SURF_MAX(high, photo_field_values(&wick->field, i)[COST]);
    for (int pass = 0; pass < 16; pass++) {
        float reach = (low + high) / 2;
        *(held_within(&wick->field, reach, &wick->area) < wanted ? &low : &high) = reach;
    }
    return high;
}

static void march(const photo *p, const photo_body *wick, photo_region *r, float radius,
                  float *const of[3]) {
    float *slowness = of[VALUES], own = 0.15F + (float)wick->source->porosity / FILM_ONE;
    surf_vec3 warp = warp_of(p), middle = r->at[0];
    float lobes = SURF_CLAMP(radius * LOBE_SHARE, 4.0F, 30.0F),
          rough = 0.32F - 0.06F * surf_length(warp);
    for (uint32_t i = 0; i < r->count; i++) {
        of[PATCHY][i] = surf_photo_lumps(r->grid, wick->seed, r->at[i], lobes, 4, 0.65F);
        slowness[i] = photo_exp(rough * of[PATCHY][i]) * own /
                      (0.15F + (float)r->cells.items[i]->porosity / FILM_ONE);
        surf_vec3 way = photo_offset(r->grid, middle, r->at[i]);
        float along = fabsf(surf_dot(way, wick->frame.x)), out = surf_length(way);
        bool line =
            along < 0.8F * (wick->radii.x - wick->radii.y) && out * out - along * along < 0.6F;
        of[COST][i] = i == 0 || line ? 0 : PHOTO_UNREACHED;
    }
    surf_region_march(r, &(photo_front){slowness, warp, 4 * radius + 20}, of[COST]);
    surf_region_smooth(r, of[COST], 1);
    /* On a wall it sinks a little. */
    for (uint32_t i = 0; i < r->count; i++) {
        float fall =
            surf_dot(photo_offset(r->grid, middle, r->at[i]), film_to_cells(wick->gravity));
        of[COST][i] *= 1 - SINKING * SURF_CLAMP(fall / (of[COST][i] + 1), -1.0F, 1.0F);
    }
}

static void solve(photo *p, photo_body *wick) {
    wick->capacity = photo_cells(wick->volume + wick->rate * wick->leak_ticks) / pores_of(p);
    float radius = sqrtf(wick->capacity / MEAN_LOAD / SURF_PI_F);
    photo_region r = {.grid = &p->film->grid};
    surf_region_add_disc(&r, wick->source, 1.9F * radius + wick->radii.x - wick->radii.y + 8);
    float *of[VALUES + 1] = {0};
    for (int k = 0; k <= VALUES && (k > 0 || surf_region_close(&r)); k++)
        of[k] = surf_region_floats(&r, 1);
    if (of[VALUES]) {
        march(p, wick, &r, radius, of);
        surf_field_make(&wick->field, &r, (const float *const *)of, VALUES, NULL, 0);
        float reach = reach_for(wick, wick->capacity);
        for (uint32_t i = 0; i < r.count; i++) of[VALUES][i] = of[COST][i];
        surf_field_make(&wick->field, &r, (const float *const *)of, VALUES, of[VALUES],
                        reach * 1.12F + 2 * sqrtf(reach) * 0.5F);
    }
    surf_region_free(&r);
}

void surf_photo_settle_wick(photo *p, photo_body *wick) {
    if (wick->capacity == 0) solve(p, wick);
    float age = (float)(p->film->clock - wick->born),
          volume = photo_cells(surf_photo_volume(p, wick)) / pores_of(p);
    float landed =
        SURF_MIN(SURF_PI_F * wick->radii.x * wick->radii.y * 0.75F / (volume + 1e-6F), 1.0F);
    float ripeness = surf_photo_ripeness(p, wick);
    float taken = surf_lerp(SURF_MAX(landed, 0.1F), 1,
                            surf_saturate(SURF_MAX(age / WICKING_TICKS, 3 * ripeness)));
    wick->extent = reach_for(wick, volume * taken);
    wick->depth = 1 / taken;
}

photo_body *surf_photo_wick(photo *p, const film_splat *splat, film_cell *source, int64_t volume,
                            int64_t rate) {
    photo_body *wick = volume + rate > 0 ? surf_photo_add(p, PHOTO_WICK, splat, source) : NULL;
    if (!wick) return NULL;
    wick->volume = volume;
    wick->rate = rate;
    wick->leak_ticks = rate ? splat->stain.leak_ticks : 0;
    wick->soaks = 1;
    surf_photo_time(p, wick, wick->born + wick->leak_ticks, pores_of(p));
    return wick;
}

float surf_photo_fibres(const photo_point *point, surf_vec3 way, float directed) {
    uint32_t seed = surf_mix(point->photo->film->params.seed);
    surf_vec3 warp = warp_of(point->photo), normal = surf_unit(point->sample->probe.normal);
    float weave = surf_length(warp),
          seen = surf_smoothstep(2.5F * THREAD, THREAD, point->sample->spacing);
    float grain = surf_photo_lumps(point->grid, seed + 40, point->at, GRAIN_SIZE, 2, 0.6F) * 0.42F;
    if (weave == 0) return grain;
    warp = surf_unit(warp);
    surf_vec3 weft = point->grid->model
                         ? surf_unit(surf_cross(warp, (surf_vec3){0.6F, 0.64F, 0.48F}))
                         : surf_cross(normal, warp);
    float with = surf_dot(surf_unit(way), warp);
    float ends = surf_photo_streaks(point->grid, seed + 41, point->at, warp, THREAD, THREAD_LENGTH);
    float picks =
        surf_photo_streaks(point->grid, seed + 42, point->at, weft, THREAD, THREAD_LENGTH);
    return grain + weave * seen * surf_lerp(picks, ends, surf_lerp(0.5F, with * with, directed));
}

bool surf_photo_shade_wick(photo_point *point, const photo_body *wick, const float *values,
                           film_coat *out) {
    const photo *p = point->photo;
    float reach = wick->extent, feather = 0.15F * sqrtf(values[COST] + 0.3F);
    if (values[COST] - 3 * feather > reach * 1.1F + 0.5F) return false;
    float fibres =
        surf_photo_fibres(point, photo_offset(point->grid, wick->frame.origin, point->at),
                          surf_smoothstep(0.6F, 0.9F, values[COST] / reach));
    float cost = SURF_MAX(values[COST] + feather * fibres, 0.0F),
          share = SURF_MIN(cost / reach, 1.0F), in = reach - cost;
    float soft = 0.6F * point->sample->spacing + 0.12F, within = surf_smoothstep(-soft, soft, in);
    float ripeness = surf_photo_ripeness(p, wick),
          dry = surf_smoothstep(0.1F, 0.9F, ripeness + 0.3F * share * ripeness);
    /* A thin liquid carries its solids to the front, where it dries. */
    float thin = surf_saturate(1.3F - 6 * p->film->params.values.solids), squared = share * share;
    float line = photo_exp(-SURF_MAX(in, 0.0F) / (0.5F + 0.012F * reach)) *
                 photo_exp(0.45F * values[PATCHY]);
    float tide = 0.035F + 0.085F * squared * squared + 0.36F * line * p->film->params.values.ring;
    float dye = surf_lerp(load(share), surf_lerp(0.16F, tide, dry), thin) *
                photo_exp(0.13F * fibres + 0.1F * values[PATCHY]);
    float surplus = (wick->depth - 1) * 2.5F * surf_smoothstep(0.9F, 0.2F, share);
    float damp = surf_smoothstep(-0.08F * reach - soft, soft, in) * (1 - dry) * 0.8F;
    *out = surf_photo_soaked(point, damp, within * pores_of(p) * dye * (1 + surplus),
                             0.25F * ripeness + 0.75F * dry * dry);
    /* Fibres scatter light, and shade each other. */
    out->light.through = surf_scale(out->light.through, 1 - FIBRE_SHADE * within * (1 - thin));
    out->cover = within;
    out->amount = within * pores_of(p) * (load(share) + surplus);
    out->age = within * (float)(p->film->clock - wick->born);
    /* What has yet to soak in still shines. */
    out->veil = SURF_MAX(out->veil, 0.8F * surf_saturate(surplus));
    return within > 0 || damp > 0;
}
