/* Solves sparse, symmetric, positive definite systems whose unknowns are points of a flat mesh. */
#ifndef SURF_GEOM_UV_UNWRAP_CHOLESKY_H
#define SURF_GEOM_UV_UNWRAP_CHOLESKY_H

#include "geom/uv/unwrap/plane.h"

/* Each entry off the diagonal is given once. Those of one place add up. */
typedef struct surf_sparse {
    size_t size, entry_count;
    const double *diagonal, *values;
    const uint32_t *ends;     /* the row and the column of each entry */
    const surf_point *places; /* roughly where each unknown lies, which guides their order */
} surf_sparse;

/* L D L^T, by columns, with the unknowns in the order of `rank`. */
typedef struct surf_cholesky {
    size_t size;
    uint32_t *rank, *first, *rows;
    double *values, *diagonal;
    surf_point *work;
} surf_cholesky;

/* False if the matrix is singular or would fill in too far, or if arena->failed. */
bool surf_cholesky_factor(surf_arena *arena, const surf_sparse *matrix, surf_cholesky *out);
/* Replaces two right-hand sides, x and y, with their solutions. */
void surf_cholesky_solve(const surf_cholesky *factor, surf_point *sides);

#endif
