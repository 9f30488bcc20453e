/* Takes vectors of texels through the stages. */
#include "ops/wear/photo/spot.h"

static photo_surface age(photo_spot *s, const photo_material *material, const photo_surface *new) {
    s->material = material;
    s->is = *new;
    s->broken = all(0);
    if (material->is.checks > 0) KERNEL(surf_photo_comb)(s);
    s->lodges =
        -0.75F * s->tooth[0] - 0.5F * s->grit[0] - within(s->at[AT_DETAIL] * 1.6F, -1.3F, 1.3F);
    KERNEL(surf_photo_skin)(s);
    if (material->is.peel > 0) KERNEL(surf_photo_peel)(s);
    if (material->is.chips > 0) KERNEL(surf_photo_chips)(s);
    KERNEL(surf_photo_cracks)(s);
    if (material->is.scratches > 0) KERNEL(surf_photo_scratches)(s);
    KERNEL(surf_photo_deposits)(s);
    return s->is;
}

/* Exactly `a` at 0 and exactly `b` at 1, so that a lane does not depend on its neighbours. */
INLINE f32v between(f32v a, f32v b, f32v t) {
    return f32v_select(t < 1, mix(a, b, t), b);
}

static photo_surface age_by_metalness(photo_spot *s, const photo_surface *new) {
    const photo_material *materials = s->scene->materials;
    f32v metal = s->scene->by_metalness ? ease(0.35F, 0.65F, new->metallic) : all(0);
    if (!any(metal > 0)) return age(s, &materials[0], new);
    /* Metal goes first, since wood changes the fields. */
    photo_surface b = age(s, &materials[1], new);
    if (!any(metal < 1)) return b;
    photo_surface a = age(s, &materials[0], new);
    for (int c = 0; c < 3; c++) a.color[c] = between(a.color[c], b.color[c], metal);
    for (int i = 0; i < PHOTO_EFFECTS; i++)
        a.covered[i] = between(a.covered[i], b.covered[i], metal);
    a.occlusion = between(a.occlusion, b.occlusion, metal);
    a.roughness = between(a.roughness, b.roughness, metal);
    a.metallic = between(a.metallic, b.metallic, metal);
    a.height = between(a.height, b.height, metal);
    return a;
}

void KERNEL(surf_photo_paint)(const photo_scene *scene, const photo_places *places, size_t count,
                              photo_texels *texels) {
    float(*channels)[PHOTO_SPAN] = texels->channels;
    photo_spot s = {.scene = scene};
    for (size_t x = 0; x < count; x += LANES) {
        photo_surface new = {.occlusion = f32v_load(channels[IS_OCCLUSION] + x),
                             .roughness = f32v_load(channels[IS_ROUGHNESS] + x),
                             .metallic = f32v_load(channels[IS_METALLIC] + x)};
        for (int c = 0; c < 3; c++) new.color[c] = squared(f32v_load(channels[IS_RED + c] + x));
        photo_surface worn = new;
        i32v wears = f32v_load(places->facts[AT_AMOUNT] + x) > 0;
        if (any(wears)) {
            KERNEL(surf_photo_locate)(&s, places, x);
            worn = age_by_metalness(&s, &new);
        }
        const f32v values[IS_HEIGHT] = {
            f32v_sqrt(saturate(worn.color[0])), f32v_sqrt(saturate(worn.color[1])),
            f32v_sqrt(saturate(worn.color[2])), saturate(worn.occlusion),
            saturate(worn.roughness),           saturate(worn.metallic)};
        for (int i = 0; i < IS_HEIGHT; i++)
            f32v_store(channels[i] + x, f32v_select(wears, values[i], f32v_load(channels[i] + x)));
        f32v_store(channels[IS_HEIGHT] + x, f32v_select(wears, worn.height, all(0)));
        for (int i = 0; i < PHOTO_EFFECTS; i++)
            f32v_store(channels[IS_COVERED + i] + x, f32v_select(wears, worn.covered[i], all(0)));
    }
}

void KERNEL(surf_photo_springs)(const photo_scene *scene, const photo_material *material,
                                const photo_places *places, size_t count, photo_springs *out) {
    photo_spot s = {.scene = scene, .material = material};
    for (size_t x = 0; x < count; x += LANES) {
        KERNEL(surf_photo_locate)(&s, places, x);
        f32v corroded = {0};
        if (material->is.runoff != RUNS_CLEAR)
            corroded = ease(-0.08F, 0.06F, KERNEL(surf_photo_peeled)(&s)) *
                       saturate(amount_of(&s, FX_CHIPS) * 6) *
                       grown(0.6F * s.mid[2] + 0.5F * s.fall[1] - 0.3F);
        f32v leak = steered(&s, FX_STAINS, 0.75F * s.broad[3]) + 0.7F * s.fall[0] + 0.3F * s.mid[3];
        f32v_store(out->values[SPRING_CORROSION] + x, corroded);
        f32v_store(out->values[SPRING_LEAK] + x, grown(at_most(1.1F * leak, 3) - 0.6F));
        f32v_store(out->values[SPRING_REACH] + x, grown(0.45F * s.fall[1] + 0.45F * s.fall[2]));
        f32v_store(out->values[SPRING_DRIFT] + x, s.mid[1]);
    }
}
