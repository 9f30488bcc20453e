/* From brushes to the polygons that bound the air. */
#include "generate/chapel/chapel.h"

#include <stdlib.h>

#define THICKNESS 0.02F /* of a plane */

static float height_over(surf_plane plane, surf_vec3 point) {
    float height = surf_dot(plane.normal, point) - plane.distance;
    return fabsf(height) < THICKNESS ? 0 : height;
}

static void add_corner(polygon *to, surf_vec3 corner) {
    NEED(to->count < MAX_CORNERS);
    to->corners[to->count++] = corner;
}

static float tidy(float x) {
    return fabsf(x - roundf(x)) < 0.005F ? roundf(x) + 0.0F : x;
}

void split_polygon(const polygon *whole, surf_plane plane, polygon *front, polygon *back) {
    polygon sides[2] = {{whole->plane, whole->texture, .count = 0},
                        {whole->plane, whole->texture, .count = 0}};
    bool above = false, below = false;
    for (size_t i = 0; i < whole->count; i++) {
        surf_vec3 from = whole->corners[i], to = whole->corners[(i + 1) % whole->count];
        float start = height_over(plane, from), end = height_over(plane, to);
        above |= start > 0;
        below |= start < 0;
        if (start >= 0) add_corner(&sides[0], from);
        if (start <= 0) add_corner(&sides[1], from);
        if (start * end >= 0) continue;
        surf_vec3 cut = surf_along(from, surf_sub(to, from), start / (start - end));
        for (int k = 0; k < 2; k++)
            add_corner(&sides[k], (surf_vec3){tidy(cut.x), tidy(cut.y), tidy(cut.z)});
    }
    if (!above) sides[0].count = 0;
    if (above && !below) sides[1].count = 0;
    *front = sides[0];
    *back = sides[1];
}

static polygon side_of(const brush *shape, size_t side) {
    surf_plane plane = shape->sides[side];
    surf_vec3 guide = fabsf(plane.normal.z) > 0.9F ? (surf_vec3){1, 0, 0} : (surf_vec3){0, 0, 1};
    surf_vec3 right = surf_unit(surf_cross(guide, plane.normal)),
              up = surf_cross(plane.normal, right);
    polygon face = {.plane = plane}, outside;
    for (int i = 0; i < 4; i++) {
        surf_vec3 corner =
            surf_along(surf_scale(plane.normal, plane.distance), up, i < 2 ? 1024 : -1024);
        add_corner(&face, surf_along(corner, right, i == 1 || i == 2 ? 1024 : -1024));
    }
    for (size_t i = 0; i < shape->side_count; i++)
        if (i != side) split_polygon(&face, shape->sides[i], &outside, &face);
    return face;
}

/* The last brush that holds a point, or -1. */
static int brush_at(const brush_model *model, surf_vec3 point) {
    for (int i = (int)model->count - 1; i >= 0; i--) {
        bool inside = true;
        for (size_t k = 0; k < model->brushes[i].side_count; k++)
            inside &= height_over(model->brushes[i].sides[k], point) <= 0;
        if (inside) return i;
    }
    return -1;
}

typedef struct carving {
    const brush_model *model;
    filling around;
    int brush; /* whose side is being cut up */
    polygon_list faces;
} carving;

static void keep_if_boundary(carving *work, polygon piece) {
    surf_vec3 middle = {0, 0, 0};
    for (size_t i = 0; i < piece.count; i++)
        middle = surf_along(middle, piece.corners[i], 1.0F / (float)piece.count);
    int outer = brush_at(work->model, surf_along(middle, piece.plane.normal, 0.1F));
    int inner = brush_at(work->model, surf_along(middle, piece.plane.normal, -0.1F));
    if (inner != work->brush || outer >= inner) return;
    const brush *shape = &work->model->brushes[inner];
    filling beyond = outer < 0 ? work->around : work->model->brushes[outer].filling;
    if ((beyond == AIR) == (shape->filling == AIR)) return;
    polygon face = piece;
    if (shape->filling == AIR) {
        face.plane = (surf_plane){surf_scale(piece.plane.normal, -1), -piece.plane.distance};
        for (size_t i = 0; i < piece.count; i++)
            face.corners[i] = piece.corners[piece.count - 1 - i];
    }
    float rise = face.plane.normal.z;
    face.texture = rise > 0.9F ? shape->floor : rise < -0.3F ? shape->ceiling : shape->wall;
    NEED(SURF_PUSH(work->faces, face));
}

/* Cuts a piece where it enters each brush from `next` on, so that each part has one filling on
 * either side. */
static void cut_up(carving *work, const polygon *piece, size_t next) {
    for (; next < work->model->count; next++) {
        const brush *other = &work->model->brushes[next];
        polygon inside = *piece, outside[MAX_SIDES];
        for (size_t i = 0; i < other->side_count; i++)
            split_polygon(&inside, other->sides[i], &outside[i], &inside);
        if (inside.count < 3) continue;
        for (size_t i = 0; i < other->side_count; i++)
            if (outside[i].count >= 3) cut_up(work, &outside[i], next + 1);
        cut_up(work, &inside, next + 1);
        return;
    }
    keep_if_boundary(work, *piece);
}

polygon_list carve(const brush_model *model, filling around) {
    carving work = {.model = model, .around = around};
    for (; work.brush < (int)model->count; work.brush++)
        for (size_t side = 0; side < model->brushes[work.brush].side_count; side++) {
            polygon face = side_of(&model->brushes[work.brush], side);
            if (face.count >= 3) cut_up(&work, &face, 0);
        }
    return work.faces;
}
