#include "geom/view/studio.h"

#include "base/vec4.h"

#define DIELECTRIC_REFLECTANCE 0.04F
#define KNEE 0.7F

/* A lane for each soft box: the key, the fill, the rim, and a thin upright one near the camera,
 * which the gentle flanks of a run of liquid catch. */
typedef struct lanes3 {
    surf_vec4 x, y, z;
} lanes3;

static const lanes3 toward = {
    {-0.48F, 0.8F, 0.576F, -0.35F}, {0.6F, 0, 0.28F, 0.2F}, {0.64F, 0.6F, -0.768F, 0.9152F}};
static const lanes3 across = {
    {0.8F, 0.6F, -0.8F, 0.934F}, {0, 0, 0, 0}, {0.6F, -0.8F, -0.6F, 0.3572F}};
static const lanes3 upward = {
    {0.36F, 0, -0.168F, 0.07144F}, {0.8F, 1, 0.96F, 0.9798F}, {-0.48F, 0, 0.224F, -0.1868F}};
static const surf_vec4 half_width = {0.24F, 0.09F, 0.12F, 0.03F};
static const surf_vec4 half_height = {0.17F, 0.3F, 0.35F, 0.26F};
/* What a white surface that faces the box shows. */
static const lanes3 colors = {
    {0.93F, 0.14F, 0.46F, 0.11F}, {0.88F, 0.155F, 0.5F, 0.11F}, {0.81F, 0.185F, 0.56F, 0.11F}};

surf_vec3 surf_studio_key(void) {
    return (surf_vec3){toward.x[0], toward.y[0], toward.z[0]};
}

static inline surf_vec4 dot_each(const lanes3 *boxes, surf_vec3 v) {
    return boxes->x * v.x + boxes->y * v.y + boxes->z * v.z;
}

static inline surf_vec3 light_of(surf_vec4 shares) {
    return (surf_vec3){surf_vec4_sum(colors.x * shares), surf_vec4_sum(colors.y * shares),
                       surf_vec4_sum(colors.z * shares)};
}

/* The room in a direction, as a mirror (blur 0) or a matt surface (blur 1) has it. A broad glow
 * near the key light gives flat metal and standing liquid a sheen to catch. */
static inline surf_vec3 room(surf_vec3 direction, float blur, float glow_strength) {
    static const surf_vec3 floor = {0.085F, 0.078F, 0.072F}, ceiling = {0.29F, 0.31F, 0.345F};
    static const surf_vec3 glow = {-0.3000F, 0.3600F, 0.8834F};
    float edge = 0.3F + 0.9F * blur;
    surf_vec3 light =
        surf_mix3(floor, ceiling, surf_smoothstep(-edge - 0.15F, edge - 0.15F, direction.y));
    float spread = 0.09F + 0.9F * blur * blur;
    float near = spread / (spread + 1 - surf_dot(direction, glow));
    return surf_along(light, (surf_vec3){1, 0.98F, 0.95F}, near * near * glow_strength / spread);
}

/* GGX with Smith's masking, widened by the size of each box. Includes the cosine. */
static inline surf_vec4 rough_highlights(float alpha, surf_vec4 to_half_squared, surf_vec4 to_light,
                                         float to_eye) {
    surf_vec4 a2 = alpha * alpha + half_width * half_height * 0.25F;
    surf_vec4 peak = to_half_squared * (a2 - 1) + 1;
    surf_vec4 masking = 2 * to_light * to_eye * (1 - alpha) + (to_light + to_eye) * alpha;
    return a2 * 0.5F * to_light / (peak * peak * masking + 1e-12F);
}

static inline surf_vec4 within(surf_vec4 offset, surf_vec4 half, float soft) {
    surf_vec4 size = (surf_vec4)((surf_ivec4)offset & INT32_MAX);
    surf_vec4 t = surf_vec4_saturate((half + soft - size) * (0.5F / soft));
    return t * t * (3 - 2 * t);
}

/* The boxes themselves, as a mirror shows them, with edges that roughness softens. */
static inline surf_vec4 mirror_highlights(float alpha, surf_vec3 reflected) {
    float soft = 0.03F + 2 * alpha;
    return surf_vec4_saturate(dot_each(&toward, reflected) * 2) *
           within(dot_each(&across, reflected), half_width, soft) *
           within(dot_each(&upward, reflected), half_height, soft) *
           (SURF_PI_F / (4 * half_width * half_height));
}

/* The room's reflection, by Schlick's term, which roughness holds down. Dielectrics get a dim room,
 * most of all behind the camera, since it would lie over their colour like a haze. */
static inline surf_vec3 room_reflection(const surf_studio_point *point, surf_vec3 head_on,
                                        surf_vec3 reflected, float to_eye) {
    float roughness = point->roughness, gloss = 1 - roughness, away = 1 - to_eye;
    surf_vec3 direction =
        surf_unit(surf_mix3(reflected, point->normal, roughness * roughness * 0.7F));
    surf_vec3 seen = room(direction, roughness * 0.8F, surf_lerp(0.09F, 0.2F, point->metallic));
    float dim = 0.7F - 0.48F * surf_smoothstep(0.75F, 0.97F, direction.z);
    surf_vec3 grazing = surf_max3(head_on, (surf_vec3){gloss, gloss, gloss});
    surf_vec3 reflectance = surf_mix3(surf_scale(head_on, surf_lerp(dim, 1, point->metallic)),
                                      grazing, away * away * away * away * away);
    return surf_scale(surf_mul(seen, reflectance),
                      point->openness * (1 - 0.3F * roughness * roughness));
}

/* 1 within half a width of 0, with an edge as soft as `blur`. */
static inline float band(float x, float half, float blur) {
    return surf_smoothstep(half + blur, half - blur, fabsf(x)) * SURF_MIN(half / blur, 1.0F);
}

/* Rows of panes, with the sky brighter toward the top. Lengths are tangents of angles. */
static inline float window(float x, float y, float width, float height, float blur) {
    float frame = band(x, width, blur) * band(y, height, blur);
    if (frame <= 0) return 0;
    float bar = 0.09F * width;
    float bars = (1 - band(x, bar, blur)) * (1 - band(fabsf(y) - height / 3, bar, blur));
    return frame * bars * (0.75F + 0.35F * SURF_CLAMP(y / height, -1.0F, 1.0F));
}

static inline float window_blur(float roughness) {
    return 0.002F + 0.45F * roughness * roughness * (1 + 40 * roughness * roughness);
}

/* The next two are functions of the point of a floor at which a level mirror would show them. So
 * from any angle, a window lies over part of a pool in the middle. */
static float windows_over(surf_vec2 at, float blur) {
    const surf_vec2 first = {-0.085F, 0.1F}, half = {0.085F, 0.1F}, pitch = {0.5F, 0.55F};
    float x = at.x - first.x, y = at.y - first.y;
    return 2.8F * window(x - pitch.x * roundf(x / pitch.x), y - pitch.y * roundf(y / pitch.y),
                         half.x, half.y, blur);
}

/* An overcast sky, into which a row of gables and lamp posts hangs from the far side. */
static float sky_over(surf_vec2 at, float blur) {
    const float house = 0.46F, ridge = 0.02F,
                lamp = -0.16F; /* the last two are how far they reach */
    float x = at.x + 0.14F;
    x -= house * roundf(x / house);
    float gable =
        band(x, 0.15F, blur) * surf_smoothstep(-blur, blur, at.y - ridge - 0.9F * fabsf(x));
    float post =
        band(fabsf(x) - house / 2, 0.006F, blur) * surf_smoothstep(-blur, blur, at.y - lamp);
    return 2.6F * (1 - 0.9F * SURF_MAX(gable, post));
}

static float light_over(const surf_studio_floor *floor, surf_vec3 direction, float roughness) {
    float rise = surf_dot(direction, floor->up);
    if (rise < 0.02F || floor->eye.z <= 0) return 0;
    float distance = floor->eye.z / rise, blur = 0.3F * window_blur(roughness) * distance;
    surf_vec2 at = {floor->eye.x + distance * surf_dot(direction, floor->right),
                    floor->eye.y + distance * surf_dot(direction, floor->ahead)};
    return (floor->outdoors ? sky_over : windows_over)(at, blur) *
           surf_smoothstep(0.3F, 0.08F, roughness);
}

/* One window is behind the camera, where what faces that sees it. Skylights serve a floor that is
 * seen from above, and a row in the far wall one that is seen at a slant. */
static float windows(surf_vec3 direction, float roughness) {
    float blur = window_blur(roughness), light = 0;
    if (direction.z > 0.5F)
        light += 2.6F * window(direction.x / direction.z + 0.19F, direction.y / direction.z - 0.2F,
                               0.05F, 0.065F, blur);
    if (direction.y > 0.3F) {
        float aside = direction.x / direction.y + 0.045F, ahead = direction.z / direction.y - 0.13F;
        aside -= 0.36F * roundf(aside / 0.36F);
        ahead -= 0.34F * roundf(ahead / 0.34F);
        light += 0.5F * surf_smoothstep(0.3F, -0.1F, direction.z); /* a pale ceiling */
        light += 3.6F * window(aside, ahead, 0.055F, 0.08F, blur);
    } else if (direction.z < -0.3F) {
        float aside = direction.x / direction.z - 0.04F;
        aside -= 0.24F * roundf(aside / 0.24F);
        light += 1.2F * window(aside, -direction.y / direction.z - 0.17F, 0.05F, 0.11F, blur);
    }
    return light * surf_smoothstep(0.45F, 0.2F, roughness);
}

surf_vec3 surf_studio_shade(const surf_studio_point *point) {
    const surf_vec3 dielectric = {DIELECTRIC_REFLECTANCE, DIELECTRIC_REFLECTANCE,
                                  DIELECTRIC_REFLECTANCE};
    float facing = surf_dot(point->normal, point->to_eye), to_eye = SURF_CLAMP(facing, 0.02F, 1.0F);
    float alpha = point->roughness * point->roughness, open = point->openness * point->openness;
    surf_vec3 reflected = surf_sub(surf_scale(point->normal, 2 * facing), point->to_eye);
    surf_vec3 head_on = surf_mix3(dielectric, point->albedo, point->metallic);
    surf_vec4 shares = {point->key * (0.35F + 0.65F * point->openness), open, open, open};

    /* The half vector is never made: with c = l.v, (n.h)^2 = (n.l + n.v)^2 / (2 + 2c). */
    surf_vec4 to_light = surf_vec4_saturate(dot_each(&toward, point->normal));
    surf_vec4 between = surf_vec4_saturate(0.5F + 0.5F * dot_each(&toward, point->to_eye));
    surf_vec4 sum = to_light + facing;
    surf_vec4 highlights = rough_highlights(
        alpha, surf_vec4_saturate(sum * sum / (4 * between + 1e-6F)), to_light, to_eye);
    if (point->roughness < 0.3F)
        highlights += (mirror_highlights(alpha, reflected) - highlights) *
                      (surf_smoothstep(0.3F, 0.1F, point->roughness) * 0.75F);
    /* Close to Schlick's (1 - v.h)^5, from the square of v.h. */
    surf_vec4 edge = (1 - between) * (1 - between);
    edge = edge * edge * (1 - between) * (0.1F + 0.6F * edge * edge);
    highlights *= shares;

    surf_vec3 specular =
        surf_add(surf_mul(light_of(highlights * (1 - edge)), head_on), light_of(highlights * edge));
    specular = surf_add(specular, room_reflection(point, head_on, reflected, to_eye));
    if (point->windows && point->roughness < 0.45F) {
        float away = 1 - to_eye, grazing = away * away * away * away * away;
        /* Metal mirrors the room well enough, and would burn out. */
        surf_vec3 share =
            surf_mix3(surf_mix3(dielectric, surf_scale(point->albedo, 0.1F), point->metallic),
                      (surf_vec3){1, 1, 1}, grazing);
        specular =
            surf_along(specular, surf_mul(share, (surf_vec3){0.9F, 0.97F, 1.1F}),
                       open * (point->floor ? light_over(point->floor, reflected, point->roughness)
                                            : windows(reflected, point->roughness)));
    }
    surf_vec3 diffuse =
        surf_along(light_of(shares * to_light), room(point->normal, 1, 0.08F), point->openness);
    float matt = (1 - point->metallic) * (1 - DIELECTRIC_REFLECTANCE);
    return surf_along(specular, surf_mul(diffuse, point->albedo), matt);
}

surf_vec3 surf_studio_expose(surf_vec3 light) {
    float peak = SURF_MAX(light.x, SURF_MAX(light.y, light.z));
    if (!(peak > KNEE)) return light;
    if (peak > 1e9F) return (surf_vec3){1, 1, 1};
    float rolled = 1 - (1 - KNEE) * (1 - KNEE) / (peak + 1 - 2 * KNEE);
    float bleach = 1 - 1 / (1 + 0.3F * (peak - rolled));
    return surf_mix3(surf_scale(light, rolled / peak), (surf_vec3){rolled, rolled, rolled}, bleach);
}
