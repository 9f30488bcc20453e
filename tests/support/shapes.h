/* Models for tests. They are freed when the test ends. */
#ifndef TESTS_SUPPORT_SHAPES_H
#define TESTS_SUPPORT_SHAPES_H

#include "geom/asset/model.h"

/* Takes over a model, and returns it. */
surf_model *test_keep_model(surf_model *model);
/* Reads OBJ text, which must be sound. */
surf_model *test_obj(const char *format, ...) SURF_PRINTF(1, 2);
/* A smooth sphere of 4 * rings * rings triangles, with UVs that fill the unit square. */
surf_model *test_sphere(uint32_t rings, surf_vec3 centre, float radius);

#endif
