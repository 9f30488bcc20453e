/* Normals from height, by Sobel's operator: a central difference that is smoothed along the other
 * axis, which hides most of the terraces of an 8-bit map. */
#include "ops/convert/convert.h"

#include "base/parallel.h"
#include "image/linear.h"
#include "image/normal_map.h"
#include "image/resample.h"

enum { ROWS_PER_CHUNK = 64 };

typedef struct sloping {
    const surf_image *height;
    surf_image *normal;
    bool wrap;
    surf_green green;
    float rise[2]; /* of white over black, in steps across and in steps down */
} sloping;

/* The texels on either side of one, and how many steps apart they are. */
typedef struct neighbours {
    uint32_t before, after;
    float steps;
} neighbours;

static neighbours neighbours_of(uint32_t at, uint32_t side, bool wrap) {
    if (wrap || side == 1) return (neighbours){(at + side - 1) % side, (at + 1) % side, 2};
    neighbours n = {at - (at > 0), at + (at + 1 < side), 0};
    n.steps = (float)(n.after - n.before);
    return n;
}

static surf_status slope_rows(void *user, surf_chunk chunk, surf_error *err) {
    const sloping *s = user;
    size_t width = s->height->width;
    surf_arena arena = {0};
    float(*above)[4] = surf_arena_alloc(&arena, 4 * width, sizeof *above);
    if (!above) return surf_out_of_memory(err);
    float(*here)[4] = above + width, (*below)[4] = here + width, (*made)[4] = below + width;
    for (uint32_t y = (uint32_t)chunk.begin; y < chunk.end; y++) {
        neighbours rows = neighbours_of(y, s->height->height, s->wrap);
        surf_image_read_linear(s->height, SURF_ROLE_DATA, rows.before, (float *)above);
        surf_image_read_linear(s->height, SURF_ROLE_DATA, y, (float *)here);
        surf_image_read_linear(s->height, SURF_ROLE_DATA, rows.after, (float *)below);
        for (uint32_t x = 0; x < width; x++) {
            neighbours columns = neighbours_of(x, s->height->width, s->wrap);
            uint32_t l = columns.before, r = columns.after;
            float right = (above[r][0] - above[l][0]) + 2 * (here[r][0] - here[l][0]) +
                          (below[r][0] - below[l][0]);
            float down = (below[l][0] - above[l][0]) + 2 * (below[x][0] - above[x][0]) +
                         (below[r][0] - above[r][0]);
            right = SURF_CLAMP(right * s->rise[0] / (4 * columns.steps), -1e9F, 1e9F);
            down = SURF_CLAMP(down * s->rise[1] / (4 * rows.steps), -1e9F, 1e9F);
            surf_vec3 n = surf_normal_add_slope((surf_vec3){0, 0, 1}, right, down);
            if (s->green == SURF_GREEN_DIRECTX) n.y = -n.y;
            memcpy(made[x], (float[]){n.x / 2 + 0.5F, n.y / 2 + 0.5F, n.z / 2 + 0.5F, 1},
                   sizeof *made);
        }
        surf_image_write_linear(s->normal, SURF_ROLE_NORMAL, y, (const float *)made);
    }
    surf_arena_free(&arena);
    return SURF_OK;
}

surf_status surf_normals_from_height(surf_context *ctx, const surf_image *height,
                                     const surf_convert_params *params, surf_image **out,
                                     surf_error *err) {
    surf_extent size = surf_convert_extent(params, height->width, height->height);
    /* The surface keeps the input's shape, whatever the output's is. */
    float across = params->height_scale * (float)height->width;
    sloping s = {height,
                 NULL,
                 params->wrap,
                 params->to_green != SURF_GREEN_AUTO ? params->to_green : params->green,
                 {across * (float)size.width / (float)height->width,
                  across * (float)size.height / (float)height->height}};
    surf_image *resized = NULL;
    surf_status status =
        surf_image_create(size.width, size.height,
                          surf_image_is_deep(height) ? SURF_RGBA16 : SURF_RGBA8, &s.normal, err);
    if (status == SURF_OK && (size.width != height->width || size.height != height->height)) {
        surf_resampling how = {SURF_ROLE_DATA, SURF_ROLE_DATA, .wrap = {s.wrap, s.wrap}};
        status = surf_image_create(size.width, size.height, SURF_RGBA32F, &resized, err);
        if (status == SURF_OK) status = surf_resample(ctx, height, &how, resized, err);
        s.height = resized;
    }
    if (status == SURF_OK)
        status = surf_parallel_try(ctx, NULL, size.height, ROWS_PER_CHUNK, slope_rows, &s, err);
    surf_image_destroy(resized);
    if (status != SURF_OK) surf_image_destroy(s.normal);
    *out = status == SURF_OK ? s.normal : NULL;
    return status;
}
