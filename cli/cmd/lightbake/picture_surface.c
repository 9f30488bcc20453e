/* One surface from a texture and light pictures, with no map. */
#include "cmd/lightbake/modes.h"
#include "cmd/lightbake/surface_keys.h"
#include "geom/level/level.h"
#include "ops/lightbake/surfaces/picture.h"
#include "ops/lightbake/surfaces/styles.h"

typedef struct light_key {
    uint32_t style;
    const job_input *picture;
} light_key;

typedef struct picture_keys {
    const job_input *input;
    const light_key *lights;
    size_t light_count;
    uint32_t luxel_size, size[2];
    int32_t offset[2];
    surface_keys surface;
} picture_keys;

static const surf_option light_options[] = {
    {"style", SURF_VALUE(light_key, style), .max = SURF_MAX_STYLE, .help = "A style's number."},
    {"picture", SURF_VALUE(light_key, picture), .flags = SURF_REQUIRED, .help = "Its light."},
    {0}};

static const surf_option options[] = {
    {"input", SURF_VALUE(picture_keys, input), .flags = SURF_REQUIRED,
     .help = "The texture, which tiles. Its colours are snapped to `palette`, unless it is a "
             "palette picture and there is none."},
    {"lightmaps", SURF_MAP(picture_keys, lights, light_count, light_options),
     .max_count = SURF_FACE_STYLES,
     .help = "A small light picture for each style, as in `{0: lamp.png, 10: torch.png}`, in which "
             "128 is the texture's own brightness."},
    {"luxel_size", SURF_VALUE(picture_keys, luxel_size), .min = 1, .max = 1 << SURF_MAX_LUXEL_SHIFT,
     .init = 1 << SURF_LUXEL_SHIFT, .help = "Texels between the light's samples: a power of two."},
    {"size", SURF_TUPLE(picture_keys, size), .flags = SURF_SPREAD, .min = 1, .max = SURF_MAX_SIDE,
     .init_text = "`luxel_size` times one less than the light's, or else the texture's",
     .help = "The size of the surface. The light is stretched to it, corner to corner."},
    {"offset", SURF_TUPLE(picture_keys, offset), .min = INT32_MIN, .max = INT32_MAX,
     .help = "The place in the texture of the surface's top left corner."},
    {SURF_SPLICE(picture_keys, surface, surface_options)},
    {0}};

static const job_port ports[] = {
    {"surface", "The lit texture.", .placeholders = JOB_MIP | JOB_FRAME}, {0}};

static surf_status check(job *job, void *params, surf_error *err) {
    const picture_keys *keys = params;
    if (keys->luxel_size & (keys->luxel_size - 1))
        return JOB_REFUSE(job, keys->luxel_size, err, "`luxel_size` must be a power of two");
    if (JOB_GIVEN(job, keys->luxel_size) && (keys->size[0] || keys->light_count == 0))
        return JOB_REFUSE(
            job, keys->luxel_size, err,
            "`luxel_size` has no effect with `size` or without `lightmaps`; remove it");
    if (keys->light_count == 0 && keys->surface.fixed < 0 && keys->surface.unlit < 0)
        return JOB_REFUSE(job, keys->lights, err,
                          "a texture needs light; give `lightmaps`, as in --lightmaps '{0: "
                          "light.png}', or one `unlit` level");
    if (keys->light_count && keys->surface.unlit >= 0)
        return JOB_REFUSE(job, keys->surface.unlit, err,
                          "`unlit` is for a texture without `lightmaps`; remove one of the two");
    for (size_t i = 0; i < keys->surface.style_count; i++) {
        const style_key *style = &keys->surface.styles[i];
        bool lit = false;
        for (size_t k = 0; k < keys->light_count; k++) lit |= keys->lights[k].style == style->style;
        if (!lit)
            return JOB_REFUSE(job, style->style, err,
                              "style %u has no picture; give it one in `lightmaps`, or remove it",
                              style->style);
    }
    return surface_keys_check(job, &keys->surface, err);
}

static surf_status set_light(job *job, const picture_keys *keys, surf_face *face, surf_error *err) {
    const surf_image *lights[SURF_FACE_STYLES] = {0};
    for (size_t i = 0; i < keys->light_count; i++) {
        SURF_TRY(job_image(job, keys->lights[i].picture, &lights[i], err));
        if (lights[i]->width != lights[0]->width || lights[i]->height != lights[0]->height)
            return JOB_REFUSE(
                job, keys->lights[i].picture, err,
                "this light is %u by %u and the first is %u by %u; make them one size",
                lights[i]->width, lights[i]->height, lights[0]->width, lights[0]->height);
        face->styles[face->style_count++] = (uint16_t)keys->lights[i].style;
    }
    uint32_t grid[2] = {lights[0] ? lights[0]->width : 1, lights[0] ? lights[0]->height : 1};
    bool regular = true;
    for (int axis = 0; axis < 2; axis++) {
        uint32_t spanned = (grid[axis] - 1) * keys->luxel_size;
        face->extents[axis] = keys->size[axis] ? keys->size[axis]
                              : spanned        ? spanned
                                               : face->texture_size[axis];
        face->grid_axes[axis][axis] = (double)(grid[axis] - 1) / face->extents[axis];
        regular &= face->extents[axis] == spanned;
    }
    if (face->extents[0] > SURF_MAX_SIDE || face->extents[1] > SURF_MAX_SIDE)
        return JOB_REFUSE(
            job, keys->lights, err,
            "this light spans %u by %u texels, past the limit of %d; give a `size` or "
            "a smaller `luxel_size`",
            face->extents[0], face->extents[1], SURF_MAX_SIDE);
    if (!regular) memcpy(face->grid, grid, sizeof grid);
    return lights[0] ? surf_face_set_light(face, lights, job_arena(job), err) : SURF_OK;
}

static void destroy_cache(void *cache) {
    surf_surface_cache_destroy(cache);
}

static surf_place place_of(const surface_setup *setup, uint32_t picture) {
    return (surf_place){.mip = setup->first_mip + picture % setup->mip_count,
                        .frame = picture / setup->mip_count};
}

static surf_status expect_surfaces(job *job, const surface_setup *setup, surf_error *err) {
    uint32_t count = setup->frame_count * setup->mip_count;
    surf_place *places = SURF_NEW(job_arena(job), surf_place, count);
    if (!places) return surf_out_of_memory(err);
    for (uint32_t i = 0; i < count; i++) places[i] = place_of(setup, i);
    return job_expect(job, "surface", places, count, err);
}

static surf_status emit_surfaces(job *job, const surface_setup *setup, const surf_face *face,
                                 surf_error *err) {
    surf_surface_cache *cache;
    SURF_TRY(surf_surface_cache_create(1, &cache, err));
    SURF_TRY(job_defer(job, destroy_cache, cache, err));
    for (uint32_t i = 0; i < setup->frame_count * setup->mip_count; i++) {
        surf_place place = place_of(setup, i);
        surf_surface *surface;
        SURF_TRY(surf_surface_fetch(job_context(job), cache, 0, place.mip, face, setup->shading,
                                    &setup->frames[place.frame], &surface, err));
        surf_status status =
            job_emit_image(job, "surface", place, surf_surface_image(surface), err);
        surf_surface_destroy(surface);
        SURF_TRY(status);
    }
    uint64_t built, reused;
    surf_surface_cache_counts(cache, &built, &reused);
    job_fact_int(job, "built", (int64_t)built);
    job_fact_int(job, "reused", (int64_t)reused);
    return SURF_OK;
}

static surf_status run(job *job, const void *params, surf_error *err) {
    const picture_keys *keys = params;
    const surf_image *texture;
    const surf_palette *palette;
    SURF_TRY(job_image(job, keys->input, &texture, err));
    SURF_TRY(job_palette(job, keys->surface.colors.palette, &palette, err));
    if (!palette && texture->format != SURF_INDEXED8)
        return JOB_REFUSE(job, keys->input, err,
                          "this texture has no palette of its own; give a `palette`");
    surface_setup setup;
    SURF_TRY(surface_keys_set_up(job, &keys->surface, palette ? palette : &texture->palette, false,
                                 NULL, 0, &setup, err));
    SURF_TRY(expect_surfaces(job, &setup, err));
    if (job_only_lists(job)) return SURF_OK;
    surf_face face;
    surf_face_init(&face, sizeof face);
    face.luxel_size = keys->luxel_size;
    memcpy(face.mins, keys->offset, sizeof face.mins);
    surf_status status = surf_face_set_texture(&face, texture, setup.first_mip + setup.mip_count,
                                               setup.shading, job_arena(job), err);
    SURF_TRY(job_blame(keys->input, status, err));
    SURF_TRY(set_light(job, keys, &face, err));
    return emit_surfaces(job, &setup, &face, err);
}

const job_mode picture_surface_mode = {.title = "a surface from pictures",
                                       .when_key = "input",
                                       .options = options,
                                       .params_size = sizeof(picture_keys),
                                       .outputs = ports,
                                       .main_input = "input",
                                       .check = check,
                                       .run = run};
