#include "base/parallel.h"
#include "ops/lightbake/traced/map.h"
#include "ops/lightbake/traced/map_keys.h"

#include <stdlib.h>
#include <string.h>

#define MAX_FACE_SIDE 256 /* luxels */
#define MAX_MAP_LUXELS (1U << 24)
#define MAX_CORNERS 256
#define MAX_PAIRS ((uint64_t)1 << 37) /* of a luxel and a lamp */

static const surf_option worldspawn_options[] = {
    {"key", SURF_VALUE(surf_entity_pair, key), .help = "A lighting key of worldspawn."},
    {"value", SURF_VALUE(surf_entity_pair, value), .help = "Its value, as a map would hold it."},
    {0},
};

#define VALUE(member) SURF_VALUE(surf_relight_params, member)
const surf_option surf_relight_options[] = {
    {SURF_TAG(surf_relight_params)},
    {"lights", SURF_GROUP_LIST(surf_relight_params, lights, light_count, surf_map_light_options),
     .max_count = SURF_MAX_RECIPE_LIGHTS, .help = "Lights to add, in map units with Z up."},
    {"map_lights", VALUE(map_lights), .init = 1, .help = "Whether the map's light entities shine."},
    {"worldspawn", SURF_MAP(surf_relight_params, worldspawn, worldspawn_count, worldspawn_options),
     .max_count = 256,
     .help = "Keys that override worldspawn's, as in `{_sunlight: 200, _sun_mangle: 30 -60 0}`."},
    {"bounces", VALUE(bounces), .init = SURF_FROM_WORLDSPAWN, .max = SURF_MAX_BOUNCES,
     .init_text = "worldspawn's `_bounce`, else 0", .help = "How many times light bounces."},
    {"dirt", VALUE(dirt), .flags = SURF_SWITCH, .init = SURF_FROM_WORLDSPAWN, .max = 1,
     .init_text = "worldspawn's `_dirt`, else false", .help = "Darkens corners."},
    {"samples", VALUE(samples), .init = 64, .min = 1, .max = SURF_MAX_LIGHT_SAMPLES,
     .help = "Rays from each point at which bounced light is gathered."},
    {"supersample", VALUE(supersample), .init = 1, .min = 1, .max = 8,
     .help = "Samples along each side of a luxel. 2 is ericw-tools' -extra, and 4 its -extra4."},
    {"soft", VALUE(soft), .max = 8, .help = "Blurs the light over this many samples each way."},
    {0},
};

/* ---- Faces ----------------------------------------------------------------------------------- */

typedef struct face_loop {
    const surf_map *map;
    surf_map_face_work *work;
    void *user;
} face_loop;

static surf_status run_faces(void *user, surf_chunk chunk, surf_error *err) {
    const face_loop *loop = user;
    surf_status status = SURF_OK;
    for (size_t i = chunk.begin; i < chunk.end && status == SURF_OK; i++) {
        if (!loop->map->faces[i].takes_light) continue;
        surf_arena scratch = {0};
        status = loop->work(loop->user, (uint32_t)i, &scratch, err);
        surf_arena_free(&scratch);
    }
    return status;
}

surf_status surf_map_each_face(const surf_map *map, const char *stage, surf_map_face_work *work,
                               void *user, surf_error *err) {
    face_loop loop = {map, work, user};
    return surf_parallel_try(map->ctx, stage, map->level->face_count, 4, run_faces, &loop, err);
}

static bool wants_light(const surf_level *level, const surf_level_face *face) {
    return face->model != UINT32_MAX && face->corner_count >= 3 &&
           !level->texinfos[face->texinfo].special &&
           surf_level_face_texture(level, face)->kind != SURF_TEXTURE_TOOL;
}

static surf_status check_face(const surf_level_face *face, size_t number, surf_error *err) {
    if (face->corner_count > MAX_CORNERS)
        return surf_fail(err, SURF_E_LIMIT, "face %zu has %u corners, and the limit is %d", number,
                         face->corner_count, MAX_CORNERS);
    if (SURF_MAX(face->light.size[0], face->light.size[1]) > MAX_FACE_SIDE + 1)
        return surf_fail(err, SURF_E_LIMIT,
                         "face %zu is %u by %u texels, and the limit for tracing light is %d; "
                         "compile the map with its faces subdivided",
                         number, face->extents[0], face->extents[1],
                         MAX_FACE_SIDE << SURF_LUXEL_SHIFT);
    return SURF_OK;
}

static surf_status choose_faces(surf_map *map, surf_error *err) {
    surf_level *level = map->level;
    map->faces = SURF_NEW(&map->arena, surf_map_face, level->face_count);
    if (!map->faces) return surf_out_of_memory(err);
    size_t luxels = 0, skewed = 0, first_skewed = 0;
    for (size_t i = 0; i < level->face_count; i++) {
        surf_level_face *face = &level->faces[i];
        bool measured = surf_level_measure_face(level, face, SURF_LUXEL_SHIFT);
        if (!wants_light(level, face)) continue;
        if (!measured || !surf_level_face_frame(level, face, &map->faces[i].frame)) {
            if (skewed++ == 0) first_skewed = i;
            continue;
        }
        SURF_TRY(check_face(face, i, err));
        map->faces[i].takes_light = true;
        map->faces[i].normal = surf_unit(surf_level_face_normal(level, face));
        luxels += surf_map_luxels(face);
    }
    if (luxels > MAX_MAP_LUXELS)
        return surf_fail(err, SURF_E_LIMIT,
                         "the map has %zu luxels, and the limit is %u; scale its textures up",
                         luxels, MAX_MAP_LUXELS);
    if (skewed)
        surf_warn(
            map->ctx,
            "%zu %s left unlit, from face %zu on, for texture axes that are zero, parallel or "
            "edge-on; reset the texture alignment there",
            skewed, skewed == 1 ? "face is" : "faces are", first_skewed);
    return SURF_OK;
}

/* A few kilobytes can hold the most luxels and the most lamps at once, which would take days. */
static surf_status check_work(const surf_map *map, surf_error *err) {
    size_t luxels = 0, lamps = 0;
    for (size_t i = 0; i < map->level->face_count; i++)
        if (map->faces[i].takes_light) luxels += surf_map_luxels(&map->level->faces[i]);
    for (size_t i = 0; i < map->lamps.count; i++)
        lamps += SURF_MAX(map->lamps.items[i].sun_count, 1U);
    if ((uint64_t)luxels * lamps <= MAX_PAIRS) return SURF_OK;
    return surf_fail(
        err, SURF_E_LIMIT,
        "the map has %zu luxels and %zu lights, counting each copy and each sun of a dome, and the "
        "limit for their product is 2^37; use fewer lights, or lower their `_samples`",
        luxels, lamps);
}

static surf_status light_face(void *map, uint32_t face, surf_arena *scratch, surf_error *err) {
    return surf_map_light_face(map, face, scratch, err);
}

/* ---- The result ------------------------------------------------------------------------------ */

static surf_status store_light(const surf_map *map, surf_relit *out, surf_error *err) {
    surf_level *level = map->level;
    size_t count = 0;
    for (size_t i = 0; i < level->face_count; i++)
        count += map->faces[i].style_count * surf_map_luxels(&level->faces[i]);
    uint8_t *rgb = SURF_NEW(&level->arena, uint8_t, 3 * count);
    uint8_t *grey = SURF_NEW(&level->arena, uint8_t, count);
    uint8_t *ways = SURF_NEW(&level->arena, uint8_t, map->params->lux ? 3 * count : 0);
    if (!rgb || !grey || !ways) return surf_out_of_memory(err);
    size_t at = 0;
    for (size_t i = 0; i < level->face_count; i++) {
        const surf_map_face *face = &map->faces[i];
        surf_face_light *light = &level->faces[i].light;
        light->style_count = face->style_count;
        light->offset = face->style_count ? (int64_t)at : -1;
        if (!face->style_count) continue;
        for (uint32_t k = 0; k < face->style_count; k++) light->styles[k] = face->styles[k];
        size_t size = face->style_count * surf_map_luxels(&level->faces[i]);
        memcpy(rgb + 3 * at, face->luxels, 3 * size);
        if (map->params->lux) memcpy(ways + 3 * at, face->luxels + 3 * size, 3 * size);
        at += size;
        out->lit_faces++;
        out->smooth_faces += face->finish.smooth;
    }
    for (size_t i = 0; i < count; i++)
        grey[i] = SURF_MAX(rgb[3 * i], SURF_MAX(rgb[3 * i + 1], rgb[3 * i + 2]));
    level->light = (surf_level_light){
        .samples = rgb, .count = count, .encoding = SURF_LIGHT_RGB, .source = "traced"};
    level->directions = map->params->lux ? ways : NULL;
    out->grey = level->light;
    out->grey.samples = grey;
    out->grey.encoding = SURF_LIGHT_GREY;
    return SURF_OK;
}

static void warn_of_result(const surf_map *map, const surf_relit *relit) {
    size_t crowded = 0, first = 0;
    for (size_t i = 0; i < map->level->face_count; i++)
        if (map->faces[i].lost_styles && crowded++ == 0) first = i;
    if (crowded)
        surf_warn(
            map->ctx,
            "%zu %s more than four light styles, from face %zu on; the four brightest are kept",
            crowded, crowded == 1 ? "face has" : "faces have", first);
    if (relit->lit_faces == 0)
        surf_warn(map->ctx,
                  "no light reaches any face, and a map with no light is drawn fully lit; "
                  "add `lights`, or set `light` under `worldspawn`");
}

static void warn_of_colors(const surf_map *map) {
    if (map->palette) return;
    if (map->rules.bounces)
        surf_warn(map->ctx, "with no `palette`, bounced light is not coloured by the textures");
    for (size_t i = 0; i < map->veils.count; i++) {
        if (map->faces[map->veils.face_of[i]].finish.alpha == 1) continue;
        surf_warn(map->ctx, "with no `palette`, glass does not colour the light that it passes");
        break;
    }
}

static surf_status relight(surf_map *map, surf_relit *out, surf_error *err) {
    surf_warn_of_keys(map->ctx, map->level);
    SURF_TRY(surf_map_assign_styles(map, &out->restyled, err));
    SURF_TRY(surf_map_read_rules(map, err));
    SURF_TRY(choose_faces(map, err));
    SURF_TRY(surf_map_read_finishes(map, err));
    SURF_TRY(surf_map_build_scene(map, err));
    SURF_TRY(surf_map_read_lamps(map, &out->lights, err));
    SURF_TRY(check_work(map, err));
    SURF_TRY(surf_map_smooth_normals(map, err));
    SURF_TRY(surf_map_trace_outlines(map, err));
    warn_of_colors(map);
    if (map->rules.bounces) SURF_TRY(surf_map_bounce(map, err));
    SURF_TRY(surf_map_each_face(map, "light", light_face, map, err));
    SURF_TRY(store_light(map, out, err));
    warn_of_result(map, out);
    return SURF_OK;
}

static void free_face(surf_map_face *face) {
    free(face->luxels);
    while (face->bounced) {
        surf_map_bounced *first = face->bounced;
        face->bounced = first->next;
        free(first);
    }
}

surf_status surf_relight(surf_context *ctx, surf_level *level, const surf_palette *palette,
                         const surf_relight_params *params, surf_relit *out, surf_error *err) {
    *out = (surf_relit){0};
    if (level->format == SURF_BSP30)
        return surf_fail(
            err, SURF_E_FORMAT,
            "this is a Half-Life map, whose lights follow other rules; `light: traced` "
            "is for Quake's formats, so leave it out to use the map's own light");
    surf_map map = {.ctx = ctx, .level = level, .params = params, .palette = palette};
    surf_status status = relight(&map, out, err);
    for (size_t i = 0; map.faces && i < level->face_count; i++) free_face(&map.faces[i]);
    free(map.lamps.items);
    surf_bvh_destroy(map.walls.bvh);
    surf_bvh_destroy(map.veils.bvh);
    surf_bvh_destroy(map.sky);
    surf_arena_free(&map.arena);
    return status;
}

void surf_relight_params_init(surf_relight_params *params, size_t size) {
    SURF_PARAMS_INIT(surf_relight_options, surf_relight_params, params, size);
}

surf_status surf_level_relight(surf_context *ctx, surf_level *level,
                               const surf_relight_params *params, const surf_sink *sink,
                               surf_error *err) {
    surf_run run;
    surf_relight_params whole;
    surf_relit relit;
    SURF_TRY(surf_run_begin(&run, ctx, sink, err));
    SURF_TRY(surf_params_adopt(surf_relight_options, params, &whole, sizeof whole, err));
    SURF_TRY(surf_relight(ctx, level, whole.palette, &whole, &relit, err));
    level->grey_light = relit.grey;
    level->restyled |= relit.restyled;
    surf_fact_int(&run, "lights", (int64_t)relit.lights);
    surf_fact_int(&run, "lit_faces", (int64_t)relit.lit_faces);
    surf_fact_int(&run, "smooth_faces", (int64_t)relit.smooth_faces);
    surf_fact_int(&run, "luxels", (int64_t)level->light.count);
    return surf_run_end(&run, SURF_OK);
}
