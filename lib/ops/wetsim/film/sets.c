#include "ops/wetsim/film/sets.h"

#include "geom/asset/model.h"
#include "geom/uv/texel_map.h"
#include "ops/wetsim/film/sheet.h"

#define PROBE 1.0F     /* cells between the points at which a triangle is tried */
#define FAINTEST 0.01F /* the least change that makes a material worth new pictures */

void surf_film_use_materials(surf_wet *canvas, const surf_wet_choice *materials) {
    ((film *)canvas)->grid.materials = materials;
}

static bool shows(const film_coat *coat) {
    surf_vec3 through = coat->light.through;
    return SURF_MIN(through.x, SURF_MIN(through.y, through.z)) < 1 - FAINTEST ||
           coat->veil + coat->damp > FAINTEST;
}

/* Halves a triangle along its longest side until liquid is found, or cannot be near. */
static bool is_wet(photo_reader *reader, film_sample sample, surf_vec3 a, surf_vec3 b,
                   surf_vec3 c) {
    surf_vec3 low = surf_min3(a, surf_min3(b, c)), high = surf_max3(a, surf_max3(b, c));
    surf_vec3 half = surf_scale(surf_sub(high, low), 0.5F);
    if (!surf_film_is_near(reader->film.view, surf_add(low, half), half)) return false;
    float ab = surf_length(surf_sub(a, b)), bc = surf_length(surf_sub(b, c)),
          ca = surf_length(surf_sub(c, a));
    if (bc > ab || ca > ab) return is_wet(reader, sample, b, c, a);
    surf_vec3 middle = surf_scale(surf_add(a, b), 0.5F);
    if (ab > 2 * PROBE)
        return is_wet(reader, sample, a, middle, c) || is_wet(reader, sample, middle, b, c);
    sample.probe.position = film_mix(middle, c, 1.0F / 3);
    film_coat coat;
    bool astray;
    return surf_film_shade_sample(reader, &sample, &astray, &coat) && shows(&coat);
}

surf_status surf_film_find_wet(surf_wet *canvas, bool *wet, surf_error *err) {
    film *f = (film *)canvas;
    if (f->photo) surf_photo_settle(f->photo);
    SURF_TRY(surf_film_status(f, err));
    if (!f->laid_out) return SURF_OK;
    film_view view;
    SURF_TRY(surf_film_view_make(f, &view, err));
    photo_reader reader = surf_photo_reader(&view);
    const surf_model *model = f->grid.model->model;
    for (size_t t = 0; t < model->triangle_count; t++) {
        const surf_wet_choice *choice = &f->grid.materials[model->material_of[t]];
        if (wet[model->material_of[t]] || choice->amount == 0) continue;
        const surf_vec3 *corners = &model->positions[3 * t];
        film_sample sample = {.probe.normal =
                                  surf_blend3(&model->normals[3 * t], 1.0F / 3, 1.0F / 3),
                              .spacing = 0.7F,
                              .porosity = choice->porosity};
        wet[model->material_of[t]] =
            is_wet(&reader, sample, film_from_model(&f->grid, corners[0]),
                   film_from_model(&f->grid, corners[1]), film_from_model(&f->grid, corners[2]));
    }
    surf_film_view_free(&view);
    return SURF_OK;
}

surf_status surf_film_draw_on(surf_wet *canvas, const surf_wet_ground *ground,
                              const uint8_t *chosen, const surf_wet_target *targets, size_t count,
                              surf_error *err) {
    film *f = (film *)canvas;
    surf_wet_ground own = canvas->ground;
    canvas->ground = *ground;
    f->grid.model = ground->model;
    f->chosen_triangles = chosen;
    surf_status status = surf_wet_draw(canvas, targets, count, err);
    surf_texel_map_destroy(f->texels);
    surf_padding_free(&f->padding);
    f->padding = (surf_padding){0};
    f->texels = NULL;
    f->chosen_triangles = NULL;
    f->grid.model = own.model;
    canvas->ground = own;
    return status;
}
