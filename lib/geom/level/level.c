#include "geom/level/level.h"

#include "base/text.h"

#include <stdlib.h>

/* Far beyond any map, and small enough that extents and their sums fit 32 bits. */
#define MAX_TEXTURE_POSITION 0x1p28F

void surf_level_destroy(surf_level *level) {
    if (!level) return;
    surf_arena_free(&level->arena);
    free(level);
}

const char *surf_level_format_name(surf_level_format format) {
    static const char *const names[] = {"BSP29", "BSP30", "BSP2", "2PSB"};
    return names[format];
}

surf_texture_kind surf_texture_kind_of(const char *name) {
    static const char *const tools[] = {"trigger", "aaatrigger", "skip",      "clip",
                                        "hint",    "hintskip",   "null",      "bevel",
                                        "origin",  "*waterskip", "*lavaskip", "*slimeskip"};
    for (size_t i = 0; i < SURF_COUNT(tools); i++)
        if (surf_same_word(name, tools[i])) return SURF_TEXTURE_TOOL;
    if (surf_starts_with(name, "sky")) return SURF_TEXTURE_SKY;
    if (name[0] == '*' || name[0] == '!') return SURF_TEXTURE_LIQUID;
    return name[0] == '{' ? SURF_TEXTURE_MASKED : SURF_TEXTURE_PLAIN;
}

int surf_compare_texture_names(const char *a, const char *b) {
    while (*a && surf_lower(*a) == surf_lower(*b)) a++, b++;
    return (uint8_t)surf_lower(*a) - (uint8_t)surf_lower(*b);
}

const char *surf_unfollowed_field(uint32_t index) {
    static const char *const names[] = {
        "maxlight",        "lightcolorscale", "minlight_mottle",     "surflight_color",
        "surflight_style", "surflight_group", "object_channel_mask", "world_units_per_luxel"};
    return index < SURF_COUNT(names) ? names[index] : NULL;
}

bool surf_level_measure_face(const surf_level *level, surf_level_face *face, uint32_t shift) {
    int32_t luxel = 1 << shift;
    for (int axis = 0; axis < 2; axis++) {
        const float *vector = level->texinfos[face->texinfo].axes[axis];
        float low = 0, high = 0;
        for (uint32_t k = 0; k < face->corner_count; k++) {
            float at = surf_level_project(vector, level->vertices[face->corners[k]]);
            if (!(fabsf(at) <= MAX_TEXTURE_POSITION)) return false;
            low = k ? SURF_MIN(low, at) : at;
            high = k ? SURF_MAX(high, at) : at;
        }
        int32_t first = surf_floor_to_int((double)low / luxel);
        int32_t last = -surf_floor_to_int(-(double)high / luxel);
        face->mins[axis] = first * luxel;
        face->extents[axis] = (uint32_t)(last - first) << shift;
        face->light.size[axis] = (uint32_t)(last - first) + 1;
    }
    face->light.shift = shift;
    face->light.decoupled = false;
    return true;
}

static double dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static void cross(const double a[3], const double b[3], double out[3]) {
    for (int i = 0; i < 3; i++)
        out[i] = a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3];
}

bool surf_level_face_frame(const surf_level *level, const surf_level_face *face,
                           surf_face_frame *out) {
    const surf_plane *plane = &level->planes[face->plane];
    const float(*axes)[4] = (const float(*)[4])level->texinfos[face->texinfo].axes;
    double s[3] = {axes[0][0], axes[0][1], axes[0][2]}, t[3] = {axes[1][0], axes[1][1], axes[1][2]};
    double normal[3] = {plane->normal.x, plane->normal.y, plane->normal.z}, up[3];
    /* The columns of the inverse of the matrix whose rows are s, t and the normal. */
    cross(t, normal, out->along[0]);
    cross(normal, s, out->along[1]);
    cross(s, t, up);
    double volume = dot(up, normal);
    if (!(volume * volume > 1e-12 * dot(s, s) * dot(t, t) * dot(normal, normal)) ||
        fabs(volume) < 1e-12)
        return false;
    for (int i = 0; i < 3; i++) {
        out->along[0][i] /= volume;
        out->along[1][i] /= volume;
        out->origin[i] = up[i] / volume * plane->distance - out->along[0][i] * axes[0][3] -
                         out->along[1][i] * axes[1][3];
    }
    return true;
}

surf_level_model *surf_level_entity_model(const surf_level *level, const surf_entity *entity) {
    const char *name = surf_entity_value(entity, "model");
    float number;
    if (!name || name[0] != '*' || !surf_entity_numbers(name + 1, &number, 1)) return NULL;
    int32_t index = surf_floor_to_int(number);
    return index >= 1 && (size_t)index < level->model_count ? &level->models[index] : NULL;
}
