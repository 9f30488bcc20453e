/* An OBJ file as it is written, between reading its statements and making a model of them. */
#ifndef SURF_FORMAT_OBJ_PARTS_H
#define SURF_FORMAT_OBJ_PARTS_H

#include "format/obj_text.h"

enum { OBJ_POSITION, OBJ_UV, OBJ_NORMAL, OBJ_LISTS };

typedef struct obj_corner {
    uint32_t index[OBJ_LISTS]; /* from 1; 0 for none */
} obj_corner;

typedef struct obj_triangle {
    obj_corner corners[3];
    uint32_t material, object;
    uint32_t smoothing; /* 0 for flat */
} obj_triangle;

typedef struct obj_parts {
    surf_arena arena;
    SURF_ARRAY(surf_vec3) positions, normals;
    SURF_ARRAY(surf_vec3) colors; /* up to the last position that has one; red is -1 for none */
    SURF_ARRAY(surf_vec2) uvs;
    SURF_ARRAY(obj_triangle) triangles;
    obj_names materials, objects, libraries;
    bool any_uvs;
    double origin[3]; /* set beforehand */
} obj_parts;

surf_status surf_obj_parse(surf_bytes file, obj_parts *parts, surf_error *err);

#endif
