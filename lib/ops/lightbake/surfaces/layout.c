#include "ops/lightbake/surfaces/layout.h"

/* In texels, without padding. */
static uint32_t content_side(const surf_layout_params *params, const surf_level_face *face,
                             int axis) {
    if (!params->light) return surf_mip_side(face->extents[axis], params->mip);
    return face->light.offset >= 0 && face->light.style_count ? face->light.size[axis] : 1;
}

/* Cells are measured in texels of the smallest mip. */
static surf_status measure_cells(const surf_face_set *set, surf_layout *layout, surf_error *err) {
    const surf_layout_params *params = &layout->params;
    uint32_t unit = 1U << params->halvings;
    uint64_t total = 0;
    for (size_t i = 0; i < set->count; i++) {
        const surf_level_face *face = surf_face_set_at(set, i);
        uint32_t width = content_side(params, face, 0) + 2 * params->padding;
        uint32_t height = content_side(params, face, 1) + 2 * params->padding;
        if (width > SURF_MAX_SIDE || height > SURF_MAX_SIDE)
            return surf_fail(err, SURF_E_LIMIT,
                             "face %u needs %u by %u texels, past the limit of %d a side; raise "
                             "`mip`, or leave it out of `faces`",
                             set->numbers[i], width, height, SURF_MAX_SIDE);
        /* Decoupled light may be finer than the surface, and every sample is read. */
        uint64_t samples = (uint64_t)face->light.size[0] * face->light.size[1];
        total += SURF_MAX((uint64_t)width * height, face->light.style_count ? samples : 0);
        bool masked = surf_level_face_texture(set->level, face)->kind == SURF_TEXTURE_MASKED;
        layout->cells[i] = (surf_atlas_cell){.width = (uint32_t)surf_ceil_div(width, unit),
                                             .height = (uint32_t)surf_ceil_div(height, unit),
                                             .group = masked && params->split_masked};
    }
    if (total <= SURF_MAX_ATLAS_TEXELS) return SURF_OK;
    return surf_fail(err, SURF_E_LIMIT,
                     "the faces need %llu texels, past the limit of 2^32; raise `mip`, or list "
                     "fewer in `faces`",
                     (unsigned long long)total);
}

surf_status surf_layout_make(const surf_face_set *set, surf_layout_params params, surf_arena *arena,
                             surf_layout *out, surf_error *err) {
    uint32_t shift = params.halvings;
    params.padding = (uint32_t)surf_ceil_div(params.padding, (size_t)1 << shift) << shift;
    *out = (surf_layout){.params = params, .cells = SURF_NEW(arena, surf_atlas_cell, set->count)};
    if (!out->cells) return surf_out_of_memory(err);
    SURF_TRY(measure_cells(set, out, err));
    SURF_TRY(surf_atlas_pack(out->cells, set->count, surf_mip_side(params.page_size[0], shift),
                             surf_mip_side(params.page_size[1], shift), true, arena, &out->atlas,
                             err));
    for (size_t i = 0; i < set->count; i++) {
        surf_atlas_cell *cell = &out->cells[i];
        cell->x <<= shift;
        cell->y <<= shift;
        cell->width <<= shift;
        cell->height <<= shift;
    }
    for (size_t i = 0; i < out->atlas.page_count; i++) {
        out->atlas.pages[i].width <<= shift;
        out->atlas.pages[i].height <<= shift;
    }
    return SURF_OK;
}

/* Texels from the corner of the face's picture. */
static double place_in_cell(const surf_layout_params *params, const surf_level *level,
                            const surf_level_face *face, int axis, surf_vec3 point) {
    double side = content_side(params, face, axis);
    double texel = surf_level_project(level->texinfos[face->texinfo].axes[axis], point);
    if (!params->light) {
        double place = texel / (1 << params->mip) - (face->mins[axis] >> params->mip);
        return SURF_CLAMP(place, 0.0, side);
    }
    double sample = face->light.decoupled ? surf_level_project(face->light.axes[axis], point)
                                          : (texel - face->mins[axis]) / (1 << face->light.shift);
    /* Decoupled light may stop just short of a corner, which the padding then serves. */
    return SURF_CLAMP(sample + 0.5, -0.5, side + 0.5);
}

surf_vec2 surf_layout_uv(const surf_layout *layout, const surf_face_set *set, size_t i,
                         surf_vec3 point) {
    const surf_level_face *face = surf_face_set_at(set, i);
    const surf_atlas_cell *cell = &layout->cells[i];
    const surf_atlas_page *page = &layout->atlas.pages[cell->page];
    double x = place_in_cell(&layout->params, set->level, face, 0, point);
    double y = place_in_cell(&layout->params, set->level, face, 1, point);
    return (surf_vec2){(float)((cell->x + layout->params.padding + x) / page->width),
                       (float)((cell->y + layout->params.padding + y) / page->height)};
}
