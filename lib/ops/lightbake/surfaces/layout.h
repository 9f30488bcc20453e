/* Where each face's surface or light lies on the pages of an atlas. */
#ifndef SURF_OPS_LIGHTBAKE_SURFACES_LAYOUT_H
#define SURF_OPS_LIGHTBAKE_SURFACES_LAYOUT_H

#include "image/atlas.h"
#include "ops/lightbake/surfaces/level_faces.h"

#define SURF_MAX_ATLAS_TEXELS ((uint64_t)1 << 32)

typedef struct surf_layout_params {
    bool light;        /* a texel for each light sample, in place of the surfaces */
    bool split_masked; /* masked faces get pages of their own, in group 1 */
    uint32_t mip;      /* of the surfaces */
    uint32_t halvings; /* how many more mips are to have the same layout, each half the last */
    uint32_t page_size[2], padding;
} surf_layout_params;

typedef struct surf_layout {
    surf_layout_params params; /* with the padding rounded up to survive the halvings */
    surf_atlas atlas;
    surf_atlas_cell *cells; /* in the set's order */
} surf_layout;

surf_status surf_layout_make(const surf_face_set *set, surf_layout_params params, surf_arena *arena,
                             surf_layout *out, surf_error *err);
/* The place on its page, from 0 to 1, of a point of face `i` of the set. */
surf_vec2 surf_layout_uv(const surf_layout *layout, const surf_face_set *set, size_t i,
                         surf_vec3 point);

#endif
