/* The checked mesh. The public calls are in surftool.h. */
#ifndef SURF_OPS_DRAW_MESH_H
#define SURF_OPS_DRAW_MESH_H

#include "base/bytes.h"
#include "base/memory.h"
#include "base/options.h"

struct surf_mesh {
    surf_arena arena;
    const float (*positions)[2];
    const float (*uvs)[2];    /* may be NULL */
    const surf_color *colors; /* may be NULL */
    uint32_t *indices;
    size_t triangle_count;
};

extern const surf_option surf_mesh_options[];

/* The check of surf_mesh_create. Where one field or index is at fault, *fault is set to it. */
surf_status surf_mesh_check(const surf_mesh_params *p, surf_bytes *fault, surf_error *err);

#endif
