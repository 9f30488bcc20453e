/* Each band of rows is depth-tested at eight samples a pixel, and then each triangle that a pixel
 * shows is shaded once, in the middle of its samples. */
#include "geom/view/preview.h"

#include "base/parallel.h"
#include "geom/view/preview_shadows.h"
#include "geom/view/studio.h"

#include <stdlib.h>
#include <string.h>

enum { SAMPLES = 8, BAND_ROWS = 8, FLAT_LEAST_SIDE = 512, FLAT_MOST_SIDE = 1024 };

static const surf_color studio_background = {0.235F, 0.251F, 0.282F, 1};

typedef struct render {
    const surf_preview_scene *scene;
    surf_lens lens;
    surf_studio_floor floor; /* if the scene is one */
    surf_preview_surfaces surfaces;
    surf_row_index index;
    uint8_t *casts;              /* for each triangle: whether it has a shadow */
    const surf_shadows *shadows; /* may be NULL */
    surf_vec3 background;        /* linear */
    bool flat; /* a panel, whose diagonal would show if pixels on it were shaded off centre */
    surf_image *image;
    bool *seen; /* in place of the image: a flag for each triangle */
} render;

/* What the pixels of one triangle share. */
typedef struct facet {
    uint32_t triangle;
    surf_seen_triangle seen;
    surf_vec3 face;          /* unit, toward the eye */
    const surf_vec3 *behind; /* in the clear layer: what the solid one shows at the pixel */
} facet;

static void survey_triangles(void *user, surf_chunk chunk) {
    const render *r = user;
    for (size_t t = chunk.begin; t < chunk.end; t++) {
        surf_seen_triangle seen = surf_lens_see(&r->lens, r->scene->model->positions + 3 * t);
        bool shown = !surf_preview_hides(&r->surfaces, (uint32_t)t) &&
                     (seen.volume > 0 || !r->scene->cull_back_faces ||
                      (r->scene->spare_double_sided &&
                       surf_preview_is_double_sided(&r->surfaces, (uint32_t)t)));
        r->casts[t] = shown && surf_preview_casts_shadow(&r->surfaces, (uint32_t)t);
        surf_point outline[4];
        int count = shown ? surf_lens_clip(&r->lens, seen.corners, outline) : 0;
        if (count > 0)
            r->index.rows[t] = surf_points_rows(outline, count, r->lens.width, r->lens.height);
    }
}

static surf_vec3 as_viewer_sees(const surf_lens *lens, surf_vec3 v) {
    return (surf_vec3){surf_dot(v, lens->right), surf_dot(v, lens->up),
                       -surf_dot(v, lens->forward)};
}

static surf_vec3 light_surface(const render *r, const facet *f, const surf_preview_surface *surface,
                               surf_vec2 weights, surf_point pixel) {
    const surf_model *model = r->scene->model;
    size_t corner = 3 * (size_t)f->triangle;
    surf_vec3 smooth = surf_unit(surf_blend3(model->normals + corner, weights.x, weights.y));
    float side = surf_dot(smooth, f->face) < 0 ? -1 : 1;
    surf_studio_point point = {
        .normal = as_viewer_sees(&r->lens, surf_scale(surface->normal, side)),
        .to_eye =
            as_viewer_sees(&r->lens, surf_scale(surf_unit(surf_lens_ray(&r->lens, pixel)), -1)),
        .albedo = surface->albedo,
        .roughness = surface->roughness,
        .metallic = surface->metallic,
        .openness = surface->openness,
        .key = 1,
        .windows = r->scene->windows,
        .floor = r->scene->floor ? &r->floor : NULL};
    if (r->shadows) {
        surf_vec3 at = surf_blend3(model->positions + corner, weights.x, weights.y);
        smooth = surf_scale(smooth, side);
        if (surf_dot(point.normal, surf_studio_key()) > 0)
            point.key = surf_shadows_key(r->shadows, at, smooth);
        /* Light that bounces keeps corners from going black. */
        if (!surface->has_ao)
            point.openness = 0.15F + 0.85F * surf_shadows_openness(r->shadows, at, smooth);
    }
    return surf_studio_shade(&point);
}

/* The floor's shadow fades out before the frame, which so stays one colour all round. */
static surf_vec3 backdrop(const render *r, surf_point pixel) {
    if (r->scene->sky) {
        surf_vec3 seen = r->scene->sky(r->scene->sky_user, surf_lens_ray(&r->lens, pixel));
        const surf_srgb_tables *srgb = r->surfaces.srgb;
        return (surf_vec3){surf_srgb_decode(srgb, seen.x), surf_srgb_decode(srgb, seen.y),
                           surf_srgb_decode(srgb, seen.z)};
    }
    if (!r->shadows || r->scene->background.a > 0) return r->background;
    float dark = surf_shadows_floor(r->shadows, &r->lens, pixel);
    if (dark <= 0) return r->background;
    float width = (float)r->lens.width, height = (float)r->lens.height;
    float x = (float)pixel.x, y = (float)pixel.y, fringe = 1 + 0.08F * SURF_MIN(width, height);
    dark *= surf_smoothstep(1, 1 + fringe, SURF_MIN(x, width - x)) *
            surf_smoothstep(1, 1 + fringe, SURF_MIN(y, height - y));
    return surf_scale(r->background, (1 - 0.75F * dark) * (1 - 0.75F * dark));
}

static surf_vec3 shade(const render *r, facet *f, uint32_t triangle, surf_point pixel) {
    if (triangle == SURF_NO_TRIANGLE) return f->behind ? *f->behind : backdrop(r, pixel);
    if (f->triangle != triangle) {
        const surf_vec3 *corners = r->scene->model->positions + 3 * (size_t)triangle;
        f->triangle = triangle;
        f->seen = surf_lens_see(&r->lens, corners);
        f->face = surf_scale(surf_triangle_normal(corners), f->seen.volume > 0 ? 1 : -1);
    }
    surf_fragment fragment = {triangle, surf_seen_weights(&f->seen, pixel),
                              surf_seen_weights(&f->seen, (surf_point){pixel.x + 1, pixel.y}),
                              surf_seen_weights(&f->seen, (surf_point){pixel.x, pixel.y + 1})};
    surf_preview_surface surface = surf_preview_surface_at(&r->surfaces, &fragment);
    surf_vec3 light = surface.emitted;
    if (surface.lighting == SURF_LIT_BY_STUDIO)
        light = surf_add(light, light_surface(r, f, &surface, fragment.at, pixel));
    if (surface.lighting != SURF_UNLIT) light = surf_studio_expose(light);
    if (f->behind)
        light = surf_mix3(*f->behind, surf_add(light, surf_mul(surface.transmitted, *f->behind)),
                          surface.alpha);
    return (surf_vec3){surf_saturate(light.x), surf_saturate(light.y), surf_saturate(light.z)};
}

/* `triangles` is the pixel's first sample; the others follow at steps of `plane`. */
static surf_vec3 resolve(const render *r, facet *f, const uint32_t *triangles, size_t plane,
                         int32_t x, int32_t y) {
    const surf_sample *pattern = surf_sample_pattern(SAMPLES);
    uint32_t others = 0;
    for (size_t s = 1; s < SAMPLES; s++) others |= triangles[s * plane] ^ triangles[0];
    if (others == 0) return shade(r, f, triangles[0], surf_sample_at(x, y, SURF_PIXEL_CENTER));
    surf_vec3 sum = {0, 0, 0};
    for (unsigned first = 0, done = 0; first < SAMPLES; first++) {
        if (done >> first & 1) continue;
        uint32_t triangle = triangles[first * plane];
        int32_t count = 0;
        surf_sample total = {0, 0};
        for (unsigned s = first; s < SAMPLES; s++) {
            if (triangles[s * plane] != triangle) continue;
            done |= 1U << s;
            total = (surf_sample){total.x + pattern[s].x, total.y + pattern[s].y};
            count++;
        }
        surf_sample middle = {total.x / count, total.y / count};
        surf_point pixel = surf_sample_at(x, y, r->flat ? SURF_PIXEL_CENTER : middle);
        sum = surf_along(sum, shade(r, f, triangle, pixel), (float)count / SAMPLES);
    }
    return sum;
}

static void mark_seen(const render *r, uint32_t triangle) {
    if (!__atomic_load_n(&r->seen[triangle], __ATOMIC_RELAXED))
        __atomic_store_n(&r->seen[triangle], true, __ATOMIC_RELAXED);
}

static bool see_through(const void *user, uint32_t triangle, surf_vec2 weights) {
    (void)weights;
    mark_seen(user, triangle);
    return true;
}

static void draw_layer(const render *r, const surf_depth_buffer *buffer, surf_preview_layer layer) {
    SURF_EACH_IN_BAND(t, &r->index, buffer->rows) {
        surf_hole_test holes;
        if (!surf_preview_layer_holes(&r->surfaces, (uint32_t)t, layer, &holes)) continue;
        if (r->seen && holes.is_hole) holes = (surf_hole_test){see_through, r};
        surf_depth_draw(buffer, r->scene->model, (uint32_t)t, holes);
    }
}

/* Which pixels show which triangle: the samples of the solid layer, and after them any of the clear
 * one. End it with free(out->triangles). */
static surf_status test_depth(const render *r, surf_chunk chunk, surf_depth_buffer *out,
                              surf_error *err) {
    size_t samples = (chunk.end - chunk.begin) * r->lens.width * SAMPLES;
    size_t all_layers = r->surfaces.any_clear ? 2 * samples : samples;
    uint32_t *triangles = calloc(all_layers + samples, sizeof *triangles);
    if (!triangles) return surf_out_of_memory(err);
    memset(triangles, 0xff, all_layers * sizeof *triangles);
    *out = (surf_depth_buffer){.lens = &r->lens,
                               .rows = {(int32_t)chunk.begin, (int32_t)chunk.end},
                               .samples = surf_sample_pattern(SAMPLES),
                               .sample_count = SAMPLES,
                               .nearness = (void *)(triangles + all_layers),
                               .triangles = triangles};
    draw_layer(r, out, SURF_LAYER_SOLID);
    surf_depth_buffer clear = *out;
    clear.triangles += samples;
    if (r->surfaces.any_clear) draw_layer(r, &clear, SURF_LAYER_CLEAR);
    return SURF_OK;
}

static surf_status survey_band(void *user, surf_chunk chunk, surf_error *err) {
    const render *r = user;
    surf_depth_buffer buffer;
    SURF_TRY(test_depth(r, chunk, &buffer, err));
    for (size_t i = 0; i < (chunk.end - chunk.begin) * r->lens.width * SAMPLES; i++)
        if (buffer.triangles[i] != SURF_NO_TRIANGLE) mark_seen(r, buffer.triangles[i]);
    free(buffer.triangles);
    return SURF_OK;
}

static surf_status render_band(void *user, surf_chunk chunk, surf_error *err) {
    const render *r = user;
    size_t plane = (chunk.end - chunk.begin) * r->lens.width;
    surf_depth_buffer buffer;
    SURF_TRY(test_depth(r, chunk, &buffer, err));
    surf_vec3 color;
    facet last = {.triangle = SURF_NO_TRIANGLE},
          last_clear = {.triangle = SURF_NO_TRIANGLE, .behind = &color};
    const uint32_t *pixel = buffer.triangles;
    uint8_t *out = surf_image_row(r->image, chunk.begin);
    for (int32_t y = buffer.rows.begin; y < buffer.rows.end; y++)
        for (int32_t x = 0; x < (int32_t)r->lens.width; x++, pixel++, out += 4) {
            color = resolve(r, &last, pixel, plane, x, y);
            if (r->surfaces.any_clear)
                color = resolve(r, &last_clear, pixel + SAMPLES * plane, plane, x, y);
            for (int c = 0; c < 3; c++)
                out[c] = surf_unit_to_u8(surf_srgb_encode(r->surfaces.srgb, surf_axis(color, c)));
            out[3] = 255;
        }
    free(buffer.triangles);
    return SURF_OK;
}

static bool is_inside(const surf_box *box, surf_dvec3 p) {
    return p.x >= box->min.x && p.y >= box->min.y && p.z >= box->min.z && p.x <= box->max.x &&
           p.y <= box->max.y && p.z <= box->max.z;
}

typedef struct shot {
    surf_view view;
    surf_framing framing;
    bool flat;
} shot;

static surf_status render_into(surf_context *ctx, render *r, const shot *s, surf_arena *arena,
                               surf_error *err) {
    const surf_model *model = r->scene->model;
    SURF_TRY(surf_camera_check(&s->view.camera, err));
    r->lens = surf_lens_frame(&s->view.camera, s->framing, model, s->view.size[0], s->view.size[1]);
    r->floor =
        (surf_studio_floor){as_viewer_sees(&r->lens, (surf_vec3){1, 0, 0}),
                            as_viewer_sees(&r->lens, (surf_vec3){0, 1, 0}),
                            as_viewer_sees(&r->lens, (surf_vec3){0, 0, 1}),
                            {(float)r->lens.eye.x, (float)r->lens.eye.y, (float)r->lens.eye.z},
                            r->scene->outdoors};
    SURF_TRY(surf_preview_prepare(ctx, r->scene, arena, &r->surfaces, err));
    r->index = surf_row_index_make(arena, model->triangle_count);
    r->casts = SURF_NEW(arena, uint8_t, model->triangle_count);
    if (arena->failed) return surf_out_of_memory(err);
    surf_parallel_for(ctx, model->triangle_count, 4096, survey_triangles, r);
    surf_row_index_finish(&r->index);
    if (r->seen)
        return surf_parallel_try(ctx, NULL, r->lens.height, BAND_ROWS, survey_band, r, err);

    /* From inside, the model would shut out every light. */
    bool has_use = r->surfaces.any_lit || r->scene->background.a <= 0;
    if (!s->flat && has_use && !is_inside(&model->bounds, r->lens.eye)) {
        surf_vec3 key = surf_studio_key();
        key = surf_along(surf_along(surf_scale(r->lens.right, key.x), r->lens.up, key.y),
                         r->lens.forward, -key.z);
        surf_shadow_params params = {&r->surfaces, r->casts, key, s->view.camera.up,
                                     SURF_MIN(r->lens.width, r->lens.height)};
        r->shadows = surf_shadows_cast(ctx, &params, arena);
        if (!r->shadows) return surf_out_of_memory(err);
    }
    return surf_parallel_try(ctx, "preview", r->lens.height, BAND_ROWS, render_band, r, err);
}

static surf_status take_shot(surf_context *ctx, const surf_preview_scene *scene, const shot *s,
                             surf_image **out, surf_error *err) {
    surf_color color = scene->background.a > 0 ? scene->background : studio_background;
    render r = {.scene = scene,
                .flat = s->flat,
                .background = {surf_srgb_to_linear(color.r), surf_srgb_to_linear(color.g),
                               surf_srgb_to_linear(color.b)}};
    SURF_TRY(surf_image_create(s->view.size[0], s->view.size[1], SURF_RGBA8, &r.image, err));
    surf_arena arena = {0};
    surf_status status = render_into(ctx, &r, s, &arena, err);
    surf_arena_free(&arena);
    if (status == SURF_OK)
        *out = r.image;
    else
        surf_image_destroy(r.image);
    return status;
}

static shot model_shot(const surf_view *view) {
    shot s = {view ? *view : surf_view_default(), {30, 18, 0.82F}, false};
    if (s.view.size[0] == 0) s.view = (surf_view){sizeof s.view, {1024, 768}, s.view.camera};
    return s;
}

surf_status surf_preview_model(surf_context *ctx, const surf_preview_scene *scene,
                               const surf_view *view, surf_image **out, surf_error *err) {
    *out = NULL;
    shot s = model_shot(view);
    return take_shot(ctx, scene, &s, out, err);
}

surf_status surf_preview_visible(surf_context *ctx, const surf_preview_scene *scene,
                                 const surf_view *view, bool *seen, surf_error *err) {
    shot s = model_shot(view);
    render r = {.scene = scene, .seen = seen};
    memset(seen, 0, scene->model->triangle_count * sizeof *seen);
    surf_arena arena = {0};
    surf_status status = render_into(ctx, &r, &s, &arena, err);
    surf_arena_free(&arena);
    return status;
}

/* The size of its first map, doubled or halved until it is handy to look at. */
static void flat_size(const surf_material *m, uint32_t size[2], float *aspect) {
    static const surf_texture_role order[] = {SURF_TEXTURE_BASE_COLOR, SURF_TEXTURE_NORMAL,
                                              SURF_TEXTURE_ROUGHNESS,  SURF_TEXTURE_METALLIC,
                                              SURF_TEXTURE_OCCLUSION,  SURF_TEXTURE_EMISSIVE,
                                              SURF_TEXTURE_LIGHTMAP};
    uint32_t width = 1, height = 1;
    for (size_t i = SURF_COUNT(order); i-- > 0;) {
        const surf_image *image = m->textures[order[i]].image;
        if (image) width = image->width, height = image->height;
    }
    *aspect = (float)width / (float)height;
    while (SURF_MAX(width, height) < FLAT_LEAST_SIDE) width *= 2, height *= 2;
    while (SURF_MAX(width, height) > FLAT_MOST_SIDE)
        width = (width + 1) / 2, height = (height + 1) / 2;
    if (size[0] == 0) size[0] = width, size[1] = height;
}

static surf_status make_panel(float aspect, surf_model **out, surf_error *err) {
    static const surf_vec2 uvs[6] = {{0, 0}, {0, 1}, {1, 1}, {0, 0}, {1, 1}, {1, 0}};
    SURF_TRY(surf_model_create((surf_model_shape){.triangles = 2, .uv_sets = SURF_MAX_UV_SETS}, out,
                               err));
    for (int i = 0; i < 6; i++) {
        (*out)->positions[i] = (surf_vec3){(uvs[i].x - 0.5F) * aspect, 0.5F - uvs[i].y, 0};
        for (int set = 0; set < SURF_MAX_UV_SETS; set++) (*out)->uvs[set][i] = uvs[i];
    }
    return surf_model_finish(*out, err);
}

surf_status surf_preview_panel(surf_context *ctx, surf_preview_scene scene, const surf_view *view,
                               surf_image **out, surf_error *err) {
    *out = NULL;
    shot s = {surf_view_default(), {0, 0, 1}, true};
    SURF_TRY(surf_view_adopt(view, &s.view, err));
    surf_material whole = surf_default_material();
    memcpy(&whole, scene.materials, SURF_MIN(scene.materials->struct_size, sizeof whole));
    scene.materials = &whole;
    float aspect;
    flat_size(&whole, s.view.size, &aspect);
    if (s.view.camera.yaw != SURF_CAMERA_UNSET || s.view.camera.pitch != SURF_CAMERA_UNSET)
        s.framing.fill = 0.92F;
    /* A long strip is seen from farther off, so that its ends are lit like its middle. */
    if (s.view.camera.fov == SURF_CAMERA_UNSET && s.view.camera.position[0] == SURF_CAMERA_UNSET)
        s.view.camera.fov = SURF_ORBIT_FOV / SURF_MAX(aspect, 1.0F);
    if (s.view.camera.up != SURF_UP_Y)
        return surf_fail(err, SURF_E_ARGUMENT,
                         "camera.up is for a model; a flat material takes none");
    surf_model *panel = NULL;
    surf_status status = make_panel(aspect, &panel, err);
    scene.model = panel;
    if (status == SURF_OK) status = take_shot(ctx, &scene, &s, out, err);
    surf_model_destroy(panel);
    return status;
}

surf_status surf_preview_flat(surf_context *ctx, const surf_material *material,
                              const surf_view *view, surf_image **out, surf_error *err) {
    return surf_preview_panel(ctx, (surf_preview_scene){.materials = material, .material_count = 1},
                              view, out, err);
}

surf_status surf_preview(surf_context *ctx, const surf_model *model, const surf_view *view,
                         surf_image **out, surf_error *err) {
    *out = NULL;
    surf_view whole;
    SURF_TRY(surf_view_adopt(view, &whole, err));
    return surf_preview_model(ctx, &(surf_preview_scene){.model = model}, &whole, out, err);
}
