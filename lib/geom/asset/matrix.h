/* Affine transforms, in doubles so that a long chain of nodes loses nothing. */
#ifndef SURF_GEOM_ASSET_MATRIX_H
#define SURF_GEOM_ASSET_MATRIX_H

#include "base/vec.h"

typedef struct surf_matrix {
    double m[4][3]; /* columns: the three axes, then the origin */
} surf_matrix;

#define SURF_IDENTITY ((surf_matrix){{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}}})

/* `inner` first, and then `outer`. */
surf_matrix surf_matrix_product(const surf_matrix *outer, const surf_matrix *inner);
/* The matrix times (v, w). What a float cannot hold is infinite. */
surf_vec3 surf_transform(const surf_matrix *matrix, surf_vec3 v, double w);
/* The matrix for normals, up to a positive scale. Returns whether `matrix` mirrors. */
bool surf_normal_matrix(const surf_matrix *matrix, surf_matrix *out);

#endif
