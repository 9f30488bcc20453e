#include "geom/asset/placement.h"

#include "image/sampler.h"

#include <stdlib.h>
#include <string.h>

#define ONE_TILE 1.05F /* UVs that span more than this repeat their picture */

static const float *transform_of(const surf_texture *texture) {
    static const float identity[6] = {1, 0, 0, 1, 0, 0};
    return texture->transformed ? texture->transform : identity;
}

static bool same_transform(const surf_texture *a, const surf_texture *b) {
    bool same = true;
    for (int i = 0; i < 6; i++) same &= transform_of(a)[i] == transform_of(b)[i];
    return same;
}

bool surf_textures_align(const surf_texture *a, const surf_texture *b) {
    return a->uv_set == b->uv_set && same_transform(a, b);
}

static double determinant(const float m[6]) {
    return (double)m[0] * m[3] - (double)m[1] * m[2];
}

static bool can_undo(const surf_texture *texture) {
    return fabs(determinant(transform_of(texture))) > 1e-20;
}

void surf_texture_reframe(surf_texture *texture, const surf_texture *frame) {
    const float *f = transform_of(frame), *m = transform_of(texture);
    bool alike = same_transform(texture, frame) || !can_undo(frame);
    double scale = alike ? 0 : 1 / determinant(f), made[6];
    for (int row = 0; row < 2; row++) {
        made[row] = ((double)m[row] * f[3] - (double)m[2 + row] * f[1]) * scale;
        made[2 + row] = ((double)m[2 + row] * f[0] - (double)m[row] * f[2]) * scale;
        made[4 + row] = m[4 + row] - made[row] * f[4] - made[2 + row] * f[5];
    }
    for (int i = 0; i < 6; i++) texture->transform[i] = (float)SURF_CLAMP(made[i], -1e18, 1e18);
    texture->transformed = !alike;
}

typedef struct frame {
    surf_texture texture;
    surf_vec2 least[2], most[2]; /* of the UVs, before and after its transform */
    bool seen;
} frame;

static surf_texture first_texture(const surf_material *material, uint32_t uv_set) {
    for (int role = 0; role < SURF_TEXTURE_ROLES; role++) {
        const surf_texture *texture = &material->textures[role];
        if ((texture->picture || texture->name || texture->image) && texture->uv_set == uv_set)
            return *texture;
    }
    return (surf_texture){0};
}

static void measure(const surf_model *model, uint32_t uv_set, frame *frames) {
    for (size_t i = 0; i < 3 * model->triangle_count; i++) {
        frame *f = &frames[model->material_of[i / 3]];
        if (!f->texture.transformed || !surf_model_has_uvs(model, i / 3, uv_set)) continue;
        surf_vec2 uv = model->uvs[uv_set][i];
        for (int k = 0; k < 2; k++, uv = surf_transform_uv(f->texture.transform, uv)) {
            if (!f->seen) f->least[k] = f->most[k] = uv;
            f->least[k] = (surf_vec2){SURF_MIN(f->least[k].x, uv.x), SURF_MIN(f->least[k].y, uv.y)};
            f->most[k] = (surf_vec2){SURF_MAX(f->most[k].x, uv.x), SURF_MAX(f->most[k].y, uv.y)};
        }
        f->seen = true;
    }
}

static float span(const frame *f, int k) {
    return SURF_MAX(f->most[k].x - f->least[k].x, f->most[k].y - f->least[k].y);
}

static bool is_usable(const frame *f, bool for_new_picture) {
    float reach =
        SURF_MAX(SURF_MAX(f->most[1].x, f->most[1].y), -SURF_MIN(f->least[1].x, f->least[1].y));
    bool tiles = span(f, 1) > ONE_TILE && span(f, 0) <= ONE_TILE && span(f, 0) > 0.5F;
    return f->seen && can_undo(&f->texture) && reach <= SURF_MAX_COORDINATE &&
           !(for_new_picture && tiles);
}

surf_status surf_model_place_texels(surf_model *model, uint32_t uv_set, bool for_new_picture,
                                    surf_error *err) {
    if (uv_set >= SURF_MAX_UV_SETS || !model->uvs[uv_set]) return SURF_OK;
    frame *frames = calloc(model->material_count, sizeof *frames);
    if (!frames) return surf_out_of_memory(err);
    bool any = false;
    for (size_t m = 0; m < model->material_count; m++) {
        frames[m].texture = first_texture(&model->materials[m], uv_set);
        any |= frames[m].texture.transformed;
    }
    if (any) measure(model, uv_set, frames);
    for (size_t m = 0; m < model->material_count; m++) {
        frames[m].seen = is_usable(&frames[m], for_new_picture);
        for (int role = 0; frames[m].seen && role < SURF_TEXTURE_ROLES; role++)
            if (model->materials[m].textures[role].uv_set == uv_set)
                surf_texture_reframe(&model->materials[m].textures[role], &frames[m].texture);
    }
    for (size_t i = 0; any && i < 3 * model->triangle_count; i++) {
        const frame *f = &frames[model->material_of[i / 3]];
        if (f->seen && surf_model_has_uvs(model, i / 3, uv_set))
            model->uvs[uv_set][i] = surf_transform_uv(f->texture.transform, model->uvs[uv_set][i]);
    }
    free(frames);
    return SURF_OK;
}
