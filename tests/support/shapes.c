#include "support/shapes.h"

#include "format/obj.h"
#include "support/support.h"

#include <stdio.h>
#include <stdlib.h>

static SURF_ARRAY(void *) kept;

static void free_models(void) {
    for (size_t i = 0; i < kept.count; i++) surf_model_destroy(kept.items[i]);
    free(kept.items);
}

surf_model *test_keep_model(surf_model *model) {
    if (!kept.count) atexit(free_models);
    cr_assert(SURF_PUSH(kept, model));
    return model;
}

surf_model *test_obj(const char *format, ...) {
    static char text[1 << 16];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    surf_model *model;
    surf_bytes file = {(const uint8_t *)text, strlen(text)};
    MUST(surf_obj_read(file, (surf_side_reader){0}, &model, NULL, &err));
    return test_keep_model(model);
}

surf_model *test_sphere(uint32_t rings, surf_vec3 centre, float radius) {
    static const uint32_t steps[6][2] = {{0, 0}, {0, 1}, {1, 1}, {0, 0}, {1, 1}, {1, 0}};
    surf_model *model;
    surf_model_shape shape = {.triangles = 4 * (size_t)rings * rings, .uv_sets = 1};
    MUST(surf_model_create(shape, &model, &err));
    for (uint32_t i = 0; i < 3 * shape.triangles; i++) {
        uint32_t x = i / 6 % (2 * rings) + steps[i % 6][0],
                 y = i / 6 / (2 * rings) + steps[i % 6][1];
        double around = SURF_PI * (x % (2 * rings)) / rings, down = SURF_PI * y / rings;
        double width = y % rings ? surf_sin(down) : 0;
        model->normals[i] = (surf_vec3){(float)(width * surf_sin(around)), (float)surf_cos(down),
                                        (float)(width * surf_cos(around))};
        model->positions[i] = surf_along(centre, model->normals[i], radius);
        model->uvs[0][i] = (surf_vec2){(float)x / (float)(2 * rings), (float)y / (float)rings};
    }
    MUST(surf_model_finish(model, &err));
    return test_keep_model(model);
}
