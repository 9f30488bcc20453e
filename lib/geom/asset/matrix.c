#include "geom/asset/matrix.h"

static double row_times(const surf_matrix *matrix, int row, const double v[3], double w) {
    const double(*m)[3] = matrix->m;
    return m[0][row] * v[0] + m[1][row] * v[1] + m[2][row] * v[2] + m[3][row] * w;
}

surf_vec3 surf_transform(const surf_matrix *matrix, surf_vec3 v, double w) {
    double parts[3] = {v.x, v.y, v.z};
    float out[3];
    for (int row = 0; row < 3; row++) {
        double value = row_times(matrix, row, parts, w);
        out[row] = fabs(value) < 1e30 ? (float)value : INFINITY;
    }
    return surf_vec3_from(out);
}

bool surf_normal_matrix(const surf_matrix *matrix, surf_matrix *out) {
    double largest = 0, determinant = 0;
    *out = SURF_IDENTITY;
    for (int column = 0; column < 3; column++) {
        const double *a = matrix->m[(column + 1) % 3], *b = matrix->m[(column + 2) % 3];
        for (int row = 0; row < 3; row++) {
            int i = (row + 1) % 3, j = (row + 2) % 3;
            out->m[column][row] = a[i] * b[j] - a[j] * b[i];
            largest = SURF_MAX(largest, fabs(out->m[column][row]));
        }
        determinant += matrix->m[column][0] * out->m[column][0];
    }
    for (int i = 0; largest > 0 && i < 9; i++)
        out->m[i / 3][i % 3] /= determinant < 0 ? -largest : largest;
    return determinant < 0;
}

surf_matrix surf_matrix_product(const surf_matrix *outer, const surf_matrix *inner) {
    surf_matrix product;
    for (int i = 0; i < 12; i++)
        product.m[i / 3][i % 3] = row_times(outer, i % 3, inner->m[i / 3], i / 3 == 3);
    return product;
}
