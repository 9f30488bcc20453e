#include "ops/wetsim/film/shape.h"

surf_vec3 surf_film_project(const film_frame *frame, surf_vec3 position) {
    surf_vec3 way = surf_sub(position, frame->origin);
    float x = surf_dot(way, frame->x), y = surf_dot(way, frame->y);
    float rise = surf_dot(way, frame->normal), flat = x * x + y * y;
    if (rise == 0) return (surf_vec3){x, y, 0};
    if (flat < 1e-12F) return (surf_vec3){fabsf(rise), 0, 0};
    float stretch = sqrtf(1 + rise * rise / flat);
    return (surf_vec3){x * stretch, y * stretch, 0};
}

/* Spokes are spaced evenly around a diamond, which takes no trigonometry to index. */
surf_vec2 surf_film_spoke_direction(uint32_t spoke, uint32_t count) {
    float turn = 4 * (float)(spoke % count) / (float)count;
    float x = fabsf(turn - 2) - 1, y = turn < 2 ? 1 - fabsf(x) : fabsf(x) - 1;
    float length = sqrtf(x * x + y * y);
    return (surf_vec2){x / length, y / length};
}

static float body_inset(const film_body *body, surf_vec3 at) {
    float dx = at.x - body->centre.x, dy = at.y - body->centre.y;
    float x = dx / body->radii.x, y = dy / body->radii.y, sum = fabsf(x) + fabsf(y);
    if (sum < 1e-6F) return SURF_MIN(body->radii.x, body->radii.y);
    float turn = y >= 0 ? 1 - x / sum : 3 + x / sum, place = turn / 4 * (float)body->count;
    const film_spoke *spoke = &body->spokes[(uint32_t)place];
    float part = place - floorf(place), out = sqrtf(x * x + y * y);
    float reach = surf_lerp(spoke[0].reach, spoke[1].reach, part);
    /* The ellipse's own gradient turns a share of its radius into a length. */
    float gx = x / body->radii.x, gy = y / body->radii.y;
    float inset = (reach - out) * out / sqrtf(gx * gx + gy * gy);
    /* The rim's slant matters only near it, and would draw rays from there. */
    float near = 1 / (1 + inset * inset * 0.6F);
    return inset * surf_lerp(0.9F, surf_lerp(spoke[0].slant, spoke[1].slant, part), near);
}

static float stroke_inset(const film_shape *shape, surf_vec3 way) {
    surf_vec3 run = surf_sub(shape->to, shape->from);
    float length = surf_length(run), swell = shape->to_radius - shape->from_radius;
    if (length <= fabsf(swell) + 1e-4F)
        return swell > 0 ? shape->to_radius - surf_length(surf_sub(way, run))
                         : shape->from_radius - surf_length(way);
    float along = surf_dot(way, run) / length, aside = surf_dot(way, way) - along * along;
    /* The nearest disc of a tapering stroke lies toward its thick end. */
    float lean = swell * sqrtf(SURF_MAX(aside, 0.0F) / (length * length - swell * swell));
    float t = surf_saturate((along + lean) / length);
    return shape->from_radius + swell * t - surf_length(surf_along(way, run, -t));
}

/* The texel at or before a point, the share of the way to the next, and the distance beyond. */
typedef struct stencil_place {
    size_t index;
    float across, down, beyond;
} stencil_place;

static stencil_place find_in_stencil(const film_stencil *stencil, surf_vec3 at) {
    float right = (float)stencil->width - 1, bottom = (float)stencil->height - 1;
    float x = at.x * stencil->per_cell[0].x + at.y * stencil->per_cell[1].x + right / 2;
    float y = at.x * stencil->per_cell[0].y + at.y * stencil->per_cell[1].y + bottom / 2;
    float column = SURF_CLAMP(x, 0.0F, right - 0.01F), row = SURF_CLAMP(y, 0.0F, bottom - 0.01F);
    return (stencil_place){(size_t)row * stencil->width + (size_t)column, column - floorf(column),
                           row - floorf(row), surf_length((surf_vec3){x - column, y - row, 0})};
}

static float stencil_inset(const film_stencil *stencil, surf_vec3 at) {
    stencil_place place = find_in_stencil(stencil, at);
    const float *top = &stencil->insets[place.index], *bottom = top + stencil->width;
    float inset = surf_lerp(surf_lerp(top[0], top[1], place.across),
                            surf_lerp(bottom[0], bottom[1], place.across), place.down);
    return (inset - place.beyond) * stencil->texel_size;
}

float surf_film_stencil_level(const film_stencil *stencil, surf_vec3 local) {
    const uint8_t *top = &stencil->levels[find_in_stencil(stencil, local).index];
    const uint8_t *bottom = top + stencil->width;
    int upper = SURF_MAX(top[0], top[1]), lower = SURF_MAX(bottom[0], bottom[1]);
    return (float)SURF_MAX(upper, lower) / 255;
}

static float shortest(float way, int32_t period) {
    float span = (float)period;
    return way > span / 2 ? way - span : way < -span / 2 ? way + span : way;
}

float surf_film_inset(const film_grid *grid, const film_shape *shape, film_probe *probe) {
    if (!shape->frame) {
        surf_vec3 way = surf_sub(probe->position, shape->from);
        if (grid->wrap)
            way = (surf_vec3){shortest(way.x, grid->span[0]), shortest(way.y, grid->span[1]), 0};
        return stroke_inset(shape, way);
    }
    if (probe->frame != shape->frame) {
        probe->frame = shape->frame;
        probe->local = surf_film_project(shape->frame, probe->position);
        probe->shadow = (surf_dot(probe->normal, shape->frame->normal) + 0.3F) * 20;
    }
    float inset = shape->body      ? body_inset(shape->body, probe->local)
                  : shape->stencil ? stencil_inset(shape->stencil, probe->local)
                                   : stroke_inset(shape, surf_sub(probe->local, shape->from));
    return SURF_MIN(inset, probe->shadow);
}
