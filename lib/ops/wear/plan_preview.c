/* A plan from above, with a new or a worn picture on each square. */
#include "base/maths.h"
#include "image/resize.h"

/* In texels. Squares shrink until the whole fits, and plain ones that are large enough get a joint.
 */
enum { PREVIEW_SIDE = 2048, PLAIN_TILE = 32, LEAST_JOINTED = 4 };

static surf_status make_tile(surf_context *ctx, const surf_image *picture, bool worn, uint32_t side,
                             surf_image **out, surf_error *err) {
    static const surf_color plain[2] = {{0.42F, 0.48F, 0.52F, 1}, {0.57F, 0.33F, 0.18F, 1}};
    if (!picture && side >= LEAST_JOINTED) side--;
    SURF_TRY(surf_image_create(side, side, SURF_RGBA8, out, err));
    if (picture) return surf_image_resize(ctx, picture, true, *out, err);
    surf_image_fill(*out, plain[worn]);
    return SURF_OK;
}

static surf_status lay(const surf_image *map, const uint8_t *in_room, surf_image *const tiles[2],
                       uint32_t side, surf_image **out, surf_error *err) {
    SURF_TRY(surf_image_create(map->width * side, map->height * side, SURF_RGBA8, out, err));
    surf_image_fill(*out, (surf_color){0.08F, 0.08F, 0.1F, 1});
    for (uint32_t y = 0; y < map->height; y++) {
        const uint8_t *worn = surf_image_row(map, y);
        for (uint32_t x = 0; x < map->width; x++)
            if (!in_room || in_room[(size_t)y * map->width + x])
                surf_image_paste(*out, x * side, y * side, tiles[worn[x] != 0]);
    }
    return SURF_OK;
}

surf_status surf_plan_preview(surf_context *ctx, const surf_image *map, const uint8_t *in_room,
                              const surf_image *before, const surf_image *worn, surf_image **out,
                              surf_error *err) {
    *out = NULL;
    if (map->format != SURF_GREY8)
        return surf_fail(err, SURF_E_ARGUMENT, "a plan's map is 8-bit grey; use surf_plan_map's");
    uint32_t room = SURF_MAX(PREVIEW_SIDE / SURF_MAX(map->width, map->height), 1);
    uint32_t side = SURF_MIN(before ? before->width : PLAIN_TILE, room);
    surf_image *tiles[2] = {0};
    surf_status status = make_tile(ctx, before, false, side, &tiles[0], err);
    if (status == SURF_OK) status = make_tile(ctx, worn, true, side, &tiles[1], err);
    if (status == SURF_OK) status = lay(map, in_room, tiles, side, out, err);
    for (size_t i = 0; i < SURF_COUNT(tiles); i++) surf_image_destroy(tiles[i]);
    return status;
}
