/* Takes vectors of texels through the stages. */
#include "ops/wear/photo/spot.h"

/* The light and dark of the picture's own relief, so that slats and rivets show through. */
INLINE f32v own_shading(const photo_spot *s) {
    f32v open =
        saturate(0.7F + 0.4F * s->swell[2] + 0.3F * s->mid[1]); /* in places a gap is bridged */
    return (1 + 0.6F * open * at_most(s->at[AT_DETAIL], 0.3F)) *
           (1 - 0.4F * open * s->at[AT_JOINT]);
}

static void load_surface(photo_spot *s, const photo_texels *texels) {
    const float(*channels)[PHOTO_SPAN] = texels->channels;
    for (int c = 0; c < 3; c++)
        s->is.color[c] = squared(f32v_load(channels[IS_RED + c] + s->first));
    s->is.occlusion = f32v_load(channels[IS_OCCLUSION] + s->first);
    s->is.roughness = f32v_load(channels[IS_ROUGHNESS] + s->first);
    s->is.metallic = f32v_load(channels[IS_METALLIC] + s->first);
    s->is.height = s->broken = all(0);
    for (int i = 0; i < PHOTO_EFFECTS; i++) s->is.covered[i] = all(0);
    s->mottle = grown(0.19F * s->grit[3] + 0.14F * s->tooth[2] + 0.14F * s->mid[3] - 0.05F) *
                own_shading(s);
    s->lodges =
        -0.75F * s->tooth[0] - 0.5F * s->grit[0] - within(s->at[AT_DETAIL] * 1.6F, -1.3F, 1.3F);
}

static void store_surface(const photo_spot *s, photo_texels *texels) {
    const photo_surface *worn = &s->is;
    i32v wears = s->at[AT_AMOUNT] > 0;
    const f32v values[IS_HEIGHT] = {
        f32v_sqrt(saturate(worn->color[0])), f32v_sqrt(saturate(worn->color[1])),
        f32v_sqrt(saturate(worn->color[2])), saturate(worn->occlusion),
        saturate(worn->roughness),           saturate(worn->metallic)};
    for (int i = 0; i < IS_HEIGHT; i++) {
        float *to = texels->channels[i] + s->first;
        f32v_store(to, f32v_select(wears, values[i], f32v_load(to)));
    }
    f32v_store(texels->channels[IS_HEIGHT] + s->first, f32v_select(wears, worn->height, all(0)));
    for (int i = 0; texels->wants_covers && i < PHOTO_EFFECTS; i++)
        f32v_store(texels->channels[IS_COVERED + i] + s->first,
                   f32v_select(wears, worn->covered[i], all(0)));
}

static void age(photo_batch *b, const photo_material *material, const photo_texels *new) {
    const photo_figures *m = &material->is;
    if (!b->count) return;
    b->material = material;
    EACH_SPOT (s, b) s->material = material;
    if (m->checks > 0) KERNEL(surf_photo_comb)(b);
    EACH_SPOT (s, b) load_surface(s, new);
    KERNEL(surf_photo_skin)(b);
    if (m->checks > 0) KERNEL(surf_photo_grain)(b);
    if (m->peel > 0)
        EACH_SPOT (s, b) KERNEL(surf_photo_peel)(s);
    if (m->chips > 0)
        EACH_SPOT (s, b) KERNEL(surf_photo_chips)(s);
    KERNEL(surf_photo_cracks)(b);
    if (m->scratches > 0) KERNEL(surf_photo_scratches)(b);
    KERNEL(surf_photo_deposits)(b);
}

/* Exactly `a` at 0 and exactly `b` at 1, so that a lane does not depend on its neighbours. */
INLINE f32v between(f32v a, f32v b, f32v t) {
    return f32v_select(t < 1, mix(a, b, t), b);
}

static void blend_surfaces(photo_surface *a, const photo_surface *b, f32v t) {
    for (int c = 0; c < 3; c++) a->color[c] = between(a->color[c], b->color[c], t);
    for (int i = 0; i < PHOTO_EFFECTS; i++)
        a->covered[i] = between(a->covered[i], b->covered[i], t);
    a->occlusion = between(a->occlusion, b->occlusion, t);
    a->roughness = between(a->roughness, b->roughness, t);
    a->metallic = between(a->metallic, b->metallic, t);
    a->height = between(a->height, b->height, t);
}

static void age_by_metalness(const photo_batch *b, const photo_texels *new) {
    photo_batch plain = {.scene = b->scene}, metal = plain;
    f32v shares[BATCH_SPOTS];
    photo_surface as_metal[BATCH_SPOTS];
    EACH_SPOT (s, b) {
        f32v share = ease(0.35F, 0.65F, f32v_load(new->channels[IS_METALLIC] + s->first));
        if (any(share < 1)) plain.spots[plain.count++] = s;
        if (!any(share > 0)) continue;
        shares[metal.count] = share;
        metal.spots[metal.count++] = s;
    }
    /* Metal goes first, since wood changes the fields. */
    age(&metal, &b->scene->materials[1], new);
    if (!plain.count) return;
    for (size_t i = 0; i < metal.count; i++) as_metal[i] = metal.spots[i]->is;
    age(&plain, &b->scene->materials[0], new);
    for (size_t i = 0; i < metal.count; i++)
        blend_surfaces(&metal.spots[i]->is, &as_metal[i], shares[i]);
}

void KERNEL(surf_photo_paint)(const photo_scene *scene, const photo_places *places, size_t count,
                              photo_texels *texels) {
    photo_spot spots[BATCH_SPOTS];
    for (size_t x = 0; x < count;) {
        photo_batch b = {.scene = scene};
        for (; x < count && b.count < BATCH_SPOTS; x += LANES) {
            if (any(f32v_load(places->facts[AT_AMOUNT] + x) > 0))
                KERNEL(surf_photo_join)(&b, &spots[b.count], places, x);
            else
                for (int i = IS_HEIGHT; i < PHOTO_CHANNELS; i++)
                    f32v_store(texels->channels[i] + x, all(0));
        }
        if (!b.count) return;
        KERNEL(surf_photo_fields)(&b);
        if (scene->by_metalness)
            age_by_metalness(&b, texels);
        else
            age(&b, &scene->materials[0], texels);
        EACH_SPOT (s, &b) store_surface(s, texels);
    }
}

static void find_springs(const photo_spot *s, photo_springs *out) {
    f32v corroded = {0};
    if (s->material->is.runoff != RUNS_CLEAR)
        corroded = ease(-0.08F, 0.06F, KERNEL(surf_photo_peeled)(s)) *
                   saturate(amount_of(s, FX_CHIPS) * 6) *
                   grown(0.5F * s->mid[2] + 0.45F * s->fall[1] + 0.6F * s->fall[3] - 0.55F);
    f32v leak = steered(s, FX_STAINS, 0.75F * s->broad[3]) + 0.7F * s->fall[0] + 0.3F * s->mid[3];
    f32v_store(out->values[SPRING_CORROSION] + s->first, corroded);
    f32v_store(out->values[SPRING_LEAK] + s->first, grown(at_most(1.1F * leak, 3) - 0.6F));
    f32v_store(out->values[SPRING_REACH] + s->first,
               grown(0.45F * s->fall[1] + 0.45F * s->fall[2]));
    f32v_store(out->values[SPRING_DRIFT] + s->first, s->mid[1]);
}

void KERNEL(surf_photo_springs)(const photo_scene *scene, const photo_material *material,
                                const photo_places *places, size_t count, photo_springs *out) {
    photo_spot spots[BATCH_SPOTS];
    for (size_t x = 0; x < count;) {
        photo_batch b = {.scene = scene};
        for (; x < count && b.count < BATCH_SPOTS; x += LANES)
            KERNEL(surf_photo_join)(&b, &spots[b.count], places, x);
        KERNEL(surf_photo_fields)(&b);
        EACH_SPOT (s, &b) {
            s->material = material;
            find_springs(s, out);
        }
    }
}
