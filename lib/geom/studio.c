#include "geom/studio.h"

#include "base/memory.h"

#define DIELECTRIC_REFLECTANCE 0.04F
#define KNEE 0.7F

typedef struct soft_box {
    surf_vec3 direction, across; /* unit, and square to each other */
    surf_vec3 color;             /* what a white surface that faces it shows */
    float half_width, half_height;
} soft_box;

static const soft_box boxes[] = {
    {{-0.4800F, 0.6000F, 0.6400F}, {0.8F, 0, 0.6F}, {1.04F, 0.99F, 0.92F}, 0.24F, 0.17F},
    {{0.8000F, 0.0000F, 0.6000F}, {0.6F, 0, -0.8F}, {0.14F, 0.155F, 0.185F}, 0.09F, 0.30F},
    {{0.5760F, 0.2800F, -0.7680F}, {0.8F, 0, 0.6F}, {0.46F, 0.50F, 0.56F}, 0.12F, 0.35F},
};

surf_vec3 surf_studio_key(void) {
    return boxes[0].direction;
}

static surf_vec3 mix(surf_vec3 a, surf_vec3 b, float t) {
    return surf_along(a, surf_sub(b, a), t);
}

static float fifth_power(float x) {
    return x * x * x * x * x;
}

/* The room in a direction, as a mirror (blur 0) or a matt surface (blur 1) has it. A broad glow
 * near the key light gives flat metal and standing liquid a sheen to catch. */
static inline surf_vec3 room(surf_vec3 direction, float blur, float glow_strength) {
    static const surf_vec3 floor = {0.085F, 0.078F, 0.072F}, ceiling = {0.29F, 0.31F, 0.345F};
    static const surf_vec3 glow = {-0.3000F, 0.3600F, 0.8834F};
    float edge = 0.3F + 0.9F * blur;
    surf_vec3 light =
        mix(floor, ceiling, surf_smoothstep(-edge - 0.15F, edge - 0.15F, direction.y));
    float spread = 0.09F + 0.9F * blur * blur;
    float near = spread / (spread + 1 - surf_dot(direction, glow));
    return surf_along(light, (surf_vec3){1, 0.98F, 0.95F}, near * near * glow_strength / spread);
}

/* GGX with Smith's masking, widened by the size of the box. Includes the cosine. */
static float rough_highlight(const soft_box *box, float alpha, float to_half, float to_light,
                             float to_eye) {
    float a2 = alpha * alpha + box->half_width * box->half_height * 0.25F;
    float peak = to_half * to_half * (a2 - 1) + 1;
    float masking = 0.5F / surf_lerp(2 * to_light * to_eye, to_light + to_eye, alpha);
    return a2 / (peak * peak) * masking * to_light;
}

/* The box itself, as a mirror shows it, with an edge that roughness softens. */
static float mirror_highlight(const soft_box *box, float alpha, surf_vec3 reflected) {
    if (surf_dot(reflected, box->direction) <= 0) return 0;
    float x = fabsf(surf_dot(reflected, box->across));
    float y = fabsf(surf_dot(reflected, surf_cross(box->direction, box->across)));
    float soft = 0.04F + 2 * alpha;
    return surf_smoothstep(box->half_width + soft, box->half_width - soft, x) *
           surf_smoothstep(box->half_height + soft, box->half_height - soft, y) * SURF_PI_F /
           (4 * box->half_width * box->half_height);
}

/* The reflectance over the whole room: Schlick's term, which roughness holds down. */
static surf_vec3 room_reflectance(surf_vec3 head_on, float roughness, float metallic,
                                  float to_eye) {
    float gloss = 1 - roughness;
    surf_vec3 grazing = surf_max3(head_on, (surf_vec3){gloss, gloss, gloss});
    /* A dim room for dielectrics, since its reflection lies over their colour like a haze. */
    head_on = surf_scale(head_on, surf_lerp(0.45F, 1, metallic));
    return surf_scale(mix(head_on, grazing, fifth_power(1 - to_eye)),
                      1 - 0.3F * roughness * roughness);
}

surf_vec3 surf_studio_shade(const surf_studio_point *point) {
    const surf_vec3 white = {1, 1, 1}, normal = point->normal;
    float facing = surf_dot(normal, point->to_eye), to_eye = SURF_CLAMP(facing, 0.02F, 1.0F);
    float alpha = point->roughness * point->roughness;
    float mirror = surf_smoothstep(0.3F, 0.1F, point->roughness) * 0.75F;
    surf_vec3 reflected = surf_sub(surf_scale(normal, 2 * facing), point->to_eye);
    surf_vec3 head_on =
        mix(surf_scale(white, DIELECTRIC_REFLECTANCE), point->albedo, point->metallic);

    surf_vec3 diffuse = surf_scale(room(normal, 1, 0.09F), point->openness);
    surf_vec3 seen = room(surf_unit(mix(reflected, normal, alpha * 0.7F)), point->roughness * 0.8F,
                          surf_lerp(0.12F, 0.2F, point->metallic));
    surf_vec3 specular =
        surf_mul(surf_scale(seen, point->openness),
                 room_reflectance(head_on, point->roughness, point->metallic, to_eye));
    for (size_t i = 0; i < SURF_COUNT(boxes); i++) {
        const soft_box *box = &boxes[i];
        float to_light = surf_dot(normal, box->direction);
        if (to_light <= 0) continue;
        float share = point->openness * point->openness;
        if (i == 0) share = point->key * (0.35F + 0.65F * point->openness);
        surf_vec3 color = surf_scale(box->color, share);
        surf_vec3 half = surf_unit(surf_add(box->direction, point->to_eye));
        float highlight =
            rough_highlight(box, alpha, surf_saturate(surf_dot(normal, half)), to_light, to_eye);
        if (mirror > 0)
            highlight = surf_lerp(highlight, mirror_highlight(box, alpha, reflected), mirror);
        surf_vec3 fresnel =
            mix(head_on, white, fifth_power(1 - surf_saturate(surf_dot(half, point->to_eye))));
        diffuse = surf_along(diffuse, color, to_light);
        specular = surf_along(specular, surf_mul(color, fresnel), highlight);
    }
    float matt = (1 - point->metallic) * (1 - DIELECTRIC_REFLECTANCE);
    return surf_along(specular, surf_mul(diffuse, point->albedo), matt);
}

surf_vec3 surf_studio_expose(surf_vec3 light) {
    float peak = SURF_MAX(light.x, SURF_MAX(light.y, light.z));
    if (!(peak > KNEE)) return light;
    if (peak > 1e9F) return (surf_vec3){1, 1, 1};
    float rolled = 1 - (1 - KNEE) * (1 - KNEE) / (peak + 1 - 2 * KNEE);
    float bleach = 1 - 1 / (1 + 0.3F * (peak - rolled));
    return mix(surf_scale(light, rolled / peak), (surf_vec3){rolled, rolled, rolled}, bleach);
}
