#include "cmd/mesh/draw_paint.h"

#include <float.h>

#define POINT(member)                                                                              \
    SURF_TUPLE(gradient_keys, member), .flags = SURF_REQUIRED, .min = -FLT_MAX, .max = FLT_MAX

static const surf_option ramp_options[] = {
    {"colors", SURF_LIST(gradient_keys, colors, color_count), .flags = SURF_REQUIRED, .max = 1,
     .help = "Two colours or more. The first and last hold beyond the ends."},
    {"stops", SURF_LIST(gradient_keys, stops, stop_count), .max = 1,
     .help = "Where each colour lies, from 0 to 1. Without it they are evenly spaced."},
    {0},
};

static const surf_option linear_options[] = {
    {"start", POINT(start), .help = "The point of stop 0."},
    {"end", POINT(end), .help = "The point of stop 1."},
    {.type = SURF_OPT_SPLICE, .fields = ramp_options},
    {0},
};

static const surf_option radial_options[] = {
    {"center", POINT(start), .help = "The point of stop 0."},
    {"radius", SURF_VALUE(gradient_keys, radius), .flags = SURF_REQUIRED, .max = FLT_MAX,
     .help = "The distance of stop 1."},
    {.type = SURF_OPT_SPLICE, .fields = ramp_options},
    {0},
};

const surf_option paint_options[] = {
    {"color", SURF_VALUE(paint_keys, color), .max = 1, .inits = SURF_INITS(1, 1, 1, 1),
     .help = "One colour all over."},
    {"image", SURF_VALUE(paint_keys, image),
     .help = "A picture, or a sheet of sprites. Without UVs it lies one texel to a pixel."},
    {"filter", SURF_VALUE(paint_keys, filter), .choices = SURF_CHOICES("linear", "nearest"),
     .help = "How the image is read between texels."},
    {"wrap", SURF_VALUE(paint_keys, wrap), .choices = SURF_CHOICES("clamp", "repeat", "mirror"),
     .help = "How the image goes on past its edges."},
    {"linear", SURF_GROUP(paint_keys, linear, linear_options),
     .help = "A gradient along a line, measured in UVs if the mesh has them, else in pixels."},
    {"radial", SURF_GROUP(paint_keys, radial, radial_options),
     .help = "A gradient in rings, measured in the same way."},
    {0},
};

static surf_status check_stops(job *job, const gradient_keys *keys, surf_error *err) {
    if (!JOB_GIVEN(job, keys->stops) || keys->stop_count == keys->color_count) return SURF_OK;
    return JOB_REFUSE(job, keys->stops, err,
                      "there are %zu stops for %zu colors; give one for each, or none",
                      keys->stop_count, keys->color_count);
}

surf_status paint_check(job *job, const paint_keys *keys, surf_error *err) {
    int kinds = JOB_GIVEN(job, keys->color) + JOB_GIVEN(job, keys->image) +
                JOB_GIVEN(job, keys->linear) + JOB_GIVEN(job, keys->radial);
    if (kinds > 1)
        return JOB_REFUSE(job, *keys, err,
                          "a paint is one of color, image, linear and radial; to tint it, give the "
                          "mesh colors or the sprite a tint");
    if (!keys->image && JOB_GIVEN(job, keys->filter))
        return JOB_REFUSE(job, keys->filter, err, "filter needs an image; add one or remove it");
    if (!keys->image && JOB_GIVEN(job, keys->wrap))
        return JOB_REFUSE(job, keys->wrap, err, "wrap needs an image; add one or remove it");
    SURF_TRY(check_stops(job, &keys->linear, err));
    return check_stops(job, &keys->radial, err);
}

static surf_status create(job *job, const paint_keys *keys, const surf_image *image,
                          surf_paint **out, surf_error *err) {
    const gradient_keys *line = &keys->linear, *rings = &keys->radial;
    if (JOB_GIVEN(job, *line))
        return JOB_AT(job, *line,
                      surf_paint_create_linear(line->start, line->end, line->stops, line->colors,
                                               line->color_count, out, err),
                      err);
    if (JOB_GIVEN(job, *rings))
        return JOB_AT(job, *rings,
                      surf_paint_create_radial(rings->start, rings->radius, rings->stops,
                                               rings->colors, rings->color_count, out, err),
                      err);
    if (!image) return surf_paint_create_solid(keys->color, out, err);
    return surf_paint_create_image(image, keys->filter, keys->wrap, out, err);
}

static void destroy_paint(void *paint) {
    surf_paint_destroy(paint);
}

struct shelved_paint {
    const surf_image *image;
    const paint_keys *keys;
    const surf_paint *paint;
    struct shelved_paint *next;
};

surf_status paint_make(job *job, const paint_keys *keys, paint_shelf *shelf, const surf_paint **out,
                       surf_error *err) {
    const surf_image *image;
    SURF_TRY(job_image(job, keys->image, &image, err));
    for (const struct shelved_paint *s = *shelf; image && s; s = s->next) {
        if (s->image != image || s->keys->filter != keys->filter || s->keys->wrap != keys->wrap)
            continue;
        *out = s->paint;
        return SURF_OK;
    }
    surf_paint *paint;
    SURF_TRY(create(job, keys, image, &paint, err));
    SURF_TRY(job_defer(job, destroy_paint, paint, err));
    *out = paint;
    if (!image) return SURF_OK;
    struct shelved_paint *entry = SURF_NEW(job_arena(job), struct shelved_paint, 1);
    if (!entry) return surf_out_of_memory(err);
    *entry = (struct shelved_paint){image, keys, paint, *shelf};
    *shelf = entry;
    return SURF_OK;
}
