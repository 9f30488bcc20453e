/* UV triangles laid on a texture: one piece for each square of UV space that a triangle enters. */
#ifndef SURF_GEOM_UV_PIECES_H
#define SURF_GEOM_UV_PIECES_H

#include "geom/uv/raster.h"
#include "geom/uv/texel_map.h"

/* Wrapping may add this many pieces. All pieces together may cover this many samples, and their
 * widths and heights may add up to this many, since a sliver costs its length and not its area. */
#define SURF_MAX_WRAPPED_PIECES (1U << 22)
#define SURF_MAX_PIECE_SAMPLES 0x1p37
#define SURF_MAX_PIECE_LENGTH 0x1p30

typedef struct surf_uv_piece {
    surf_vec2 uvs[3];
    int32_t square[2]; /* taken from the UVs to bring the piece into 0..1 */
    uint32_t triangle, material;
} surf_uv_piece;

/* In the order in which they win: those that do not wrap, and then the rest. End it with
 * free(items). */
typedef SURF_ARRAY(surf_uv_piece) surf_uv_pieces;

/* Triangles of no area make no piece. `outside` counts those that leave the square or tile. */
surf_status surf_uv_pieces_cut(const struct surf_model *model, const surf_texel_params *params,
                               surf_uv_pieces *pieces, uint32_t *outside, surf_error *err);

/* The square that the texture shows. False if all others wrap onto it too. */
bool surf_uv_home(const surf_texel_params *params, int32_t square[2]);
/* The rows of a texture that lie within `margin` texels of a piece. */
surf_span surf_uv_piece_rows(const surf_uv_piece *piece, uint32_t height, double margin);

/* In texels. */
static inline void surf_uv_piece_corners(const surf_uv_piece *piece, double width, double height,
                                         surf_point corners[3]) {
    for (int k = 0; k < 3; k++)
        corners[k] = (surf_point){((double)piece->uvs[k].x - piece->square[0]) * width,
                                  ((double)piece->uvs[k].y - piece->square[1]) * height};
}

/* Signed: negative for a triangle whose front shows its picture the right way round. */
static inline double surf_uv_area(const surf_vec2 uvs[3]) {
    return surf_turn((surf_point){uvs[0].x, uvs[0].y}, (surf_point){uvs[1].x, uvs[1].y},
                     (surf_point){uvs[2].x, uvs[2].y}) /
           2;
}

#endif
