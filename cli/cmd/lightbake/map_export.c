#include "cmd/lightbake/map_export.h"

#include "codec/glb_write.h"
#include "ops/lightbake/shading.h"

typedef struct place_list {
    job_place *items;
    size_t count;
} place_list;

static surf_status choose_faces(map_work *work, const surf_level *level, surf_error *err) {
    const map_keys *keys = work->keys;
    uint32_t *numbers = SURF_NEW(job_arena(work->job), uint32_t, level->face_count);
    bool *listed = SURF_NEW(job_arena(work->job), bool, level->face_count);
    if (!numbers || !listed) return surf_out_of_memory(err);
    for (size_t i = 0; i < keys->face_count; i++) {
        if (keys->faces[i] >= level->face_count)
            return JOB_REFUSE(work->job, keys->faces[i], err,
                              "there is no face %u; the map has %zu, numbered from 0",
                              keys->faces[i], level->face_count);
        listed[keys->faces[i]] = true;
    }
    work->set = (surf_face_set){level, numbers, 0};
    for (uint32_t i = 0; i < level->face_count; i++)
        if (keys->face_count ? listed[i] : surf_level_face_is_shown(level, &level->faces[i]))
            numbers[work->set.count++] = i;
    if (work->set.count) return SURF_OK;
    return job_blame(keys->map,
                     surf_fail(err, SURF_E_ARGUMENT,
                               "the map has no faces but sky and tool ones; list any in `faces`"),
                     err);
}

static surf_status set_up_shading(map_work *work, surf_level *level, surf_error *err) {
    const surface_keys *keys = &work->keys->surface;
    bool indexed = keys->mode == SURF_SURFACE_INDEXED, quake = level->format != SURF_BSP30;
    const surf_palette *given;
    SURF_TRY(map_palette(work->job, work->keys, level, &given, err));
    /* Only a texture's name makes holes, whatever the palette's file says. */
    surf_palette *palette = SURF_NEW(job_arena(work->job), surf_palette, 1);
    if (!palette) return surf_out_of_memory(err);
    if (given) *palette = *given;
    palette->count = 256;
    for (size_t i = 0; i < 256; i++) palette->rgba[i][3] = 255;
    work->palette = palette;
    const surf_style *patterns;
    size_t count;
    SURF_TRY(surf_level_patterns(level, job_arena(work->job), &patterns, &count, err));
    SURF_TRY(
        surface_keys_set_up(work->job, keys, palette, quake, patterns, count, &work->setup, err));
    if (!indexed) return SURF_OK;
    bool glows = keys->colors.table || work->setup.shading->params.fullbrights;
    return surf_level_share_palette(level, palette, glows, err);
}

/* The textures that the faces name, or with `time` every frame of their animations. */
static surf_status list_textures(const map_work *work, place_list *out, surf_error *err) {
    const surf_level *level = work->set.level;
    bool *used = SURF_NEW(job_arena(work->job), bool, level->texture_count);
    out->items = SURF_NEW(job_arena(work->job), job_place, level->texture_count);
    if (!used || !out->items) return surf_out_of_memory(err);
    for (size_t i = 0; i < work->set.count; i++) {
        uint32_t number = level->texinfos[surf_face_set_at(&work->set, i)->texinfo].texture;
        const surf_level_texture *texture = &level->textures[number];
        used[number] = true;
        for (uint32_t k = 0; work->setup.frames[0].time >= 0 && k < texture->frame_count; k++)
            used[texture->frames[k]] = true;
    }
    uint64_t texels = 0;
    for (uint32_t i = 0; i < level->texture_count; i++) {
        if (!used[i]) continue;
        out->items[out->count++].page = i;
        texels += (uint64_t)level->textures[i].width * level->textures[i].height;
    }
    if (texels <= SURF_MAX_ATLAS_TEXELS / 4) return SURF_OK;
    return surf_fail(err, SURF_E_LIMIT,
                     "the textures are past the limit of 2^30 texels; list fewer in `faces`");
}

static surf_status lay_out(map_work *work, surf_error *err) {
    job *job = work->job;
    const map_keys *keys = work->keys;
    bool scene = job_wants(job, "model") || job_wants(job, "preview");
    bool tiling = map_work_is_tiling(work);
    surf_layout_params params = {.page_size = {keys->size[0], keys->size[1]}, .light = true};
    params.padding = keys->padding ? keys->padding : 1;
    if (job_wants(job, "lightmap") || (scene && tiling))
        SURF_TRY(surf_layout_make(&work->set, params, job_arena(job), &work->light, err));
    params.light = false;
    params.padding = keys->padding ? keys->padding : 4;
    params.mip = work->setup.first_mip;
    params.halvings = work->setup.mip_count - 1;
    /* A palette picture's holes are one entry, which other textures may use as a colour. */
    params.split_masked = surf_shading_is_indexed(work->setup.shading);
    if (job_wants(job, "atlas") || job_wants(job, "faces") || (scene && !tiling))
        SURF_TRY(surf_layout_make(&work->set, params, job_arena(job), &work->surfaces, err));
    return SURF_OK;
}

static uint64_t texels_of(const surf_atlas *atlas) {
    uint64_t texels = 0;
    for (size_t i = 0; i < atlas->page_count; i++)
        texels += (uint64_t)atlas->pages[i].width * atlas->pages[i].height;
    return texels;
}

/* Faces may share their light and their texture, so a small map can describe a great deal. */
static surf_status check_effort(const map_work *work, surf_error *err) {
    uint64_t light = texels_of(&work->light.atlas), surfaces = texels_of(&work->surfaces.atlas);
    if (light > (uint64_t)1 << 28)
        return surf_fail(err, SURF_E_LIMIT,
                         "the lightmap is past the limit of 2^28 texels; lower `padding`, or list "
                         "fewer in `faces`");
    if ((light + surfaces) * work->setup.frame_count <= (uint64_t)1 << 35) return SURF_OK;
    return surf_fail(err, SURF_E_LIMIT,
                     "%u frames of this map are past the limit of 2^35 texels; ask for fewer, "
                     "raise `mip`, or use `texturing: tiling`",
                     work->setup.frame_count);
}

static surf_status declare_pictures(const map_work *work, place_list textures, surf_error *err) {
    job *job = work->job;
    const surface_setup *setup = &work->setup;
    size_t count = work->set.count;
    job_place *pages = SURF_NEW(job_arena(job), job_place, count);
    job_place *faces = SURF_NEW(job_arena(job), job_place, count);
    if (!pages || !faces) return surf_out_of_memory(err);
    for (uint32_t i = 0; i < count; i++) {
        pages[i].page = i;
        faces[i].face = work->set.numbers[i];
    }
    SURF_TRY(surface_setup_expect(job, setup, "atlas", pages, work->surfaces.atlas.page_count, true,
                                  err));
    SURF_TRY(surface_setup_expect(job, setup, "faces", faces, count, true, err));
    SURF_TRY(surface_setup_expect(job, setup, "lightmap", pages, work->light.atlas.page_count,
                                  false, err));
    if (!job_wants(job, "textures")) return SURF_OK;
    return job_expect(job, "textures", textures.items, textures.count, err);
}

static void destroy_model(void *model) {
    surf_model_destroy(model);
}

static surf_status make_mesh(map_work *work, surf_error *err) {
    const surf_lighting *first = &work->setup.frames[0];
    surf_mesh_source source = {&work->set,
                               map_work_is_tiling(work) ? &work->light : &work->surfaces,
                               work->keys->units_per_meter,
                               first->time,
                               surf_shading_is_indexed(work->setup.shading) ? 0 : first->scroll,
                               .unseen = work->keys->face_count > 0};
    SURF_TRY(job_blame(work->keys->map, surf_level_mesh_make(&source, &work->mesh, err), err));
    return job_defer(work->job, destroy_model, work->mesh.model, err);
}

static surf_status name_pictures(const map_work *work, size_t material, surf_error *err) {
    surf_texture *textures = work->mesh.model->materials[material].textures;
    surf_mesh_pictures pictures = work->mesh.pictures[material];
    const char **base = &textures[SURF_TEXTURE_BASE_COLOR].name;
    if (!map_work_is_tiling(work))
        return job_output_link(work->job, "model", "atlas",
                               (job_place){.page = pictures.page, .mip = work->setup.first_mip},
                               base, err);
    SURF_TRY(job_output_link(work->job, "model", "textures", (job_place){.page = pictures.texture},
                             base, err));
    return job_output_link(work->job, "model", "lightmap", (job_place){.page = pictures.page},
                           &textures[SURF_TEXTURE_OCCLUSION].name, err);
}

static surf_status emit_model(const map_work *work, surf_error *err) {
    for (size_t i = 0; i < work->mesh.model->material_count; i++)
        SURF_TRY(name_pictures(work, i, err));
    /* Engines multiply in linear light, where the page's 255 / 128 comes to this. */
    glb_extras extras = {work->mesh.pivots, map_work_is_tiling(work) ? 4.6F : 0};
    surf_buffer file = {0};
    surf_status status = glb_write(work->mesh.model, extras, &file, err);
    if (status == SURF_OK)
        status = job_emit_bytes(work->job, "model", JOB_ONLY, surf_buffer_bytes(&file), err);
    surf_buffer_free(&file);
    return status;
}

static surf_status make_outputs(map_work *work, place_list textures, surf_error *err) {
    job *job = work->job;
    bool preview = job_wants(job, "preview");
    job_fact_text(job, "light_source", work->set.level->light.source);
    job_fact_int(job, "faces", (int64_t)work->set.count);
    if (job_wants(job, "atlas"))
        job_fact_int(job, "pages", (int64_t)work->surfaces.atlas.page_count);
    if (preview || job_wants(job, "model")) SURF_TRY(make_mesh(work, err));
    if (job_wants(job, "model")) SURF_TRY(emit_model(work, err));
    if (preview) SURF_TRY(map_plan_preview(work, err));
    SURF_TRY(map_make_surfaces(work, err));
    SURF_TRY(map_make_lightmap(work, err));
    SURF_TRY(map_make_textures(work, textures.items, textures.count, err));
    return preview ? map_make_preview(work, err) : SURF_OK;
}

surf_status map_export(job *job, const map_keys *keys, surf_level *level, surf_error *err) {
    static const job_port ports[] = {MAP_PORTS};
    bool wanted = false;
    for (size_t i = 0; i < SURF_COUNT(ports); i++) wanted |= job_wants(job, ports[i].name);
    if (!wanted) return SURF_OK;
    map_work *work = SURF_NEW(job_arena(job), map_work, 1);
    if (!work) return surf_out_of_memory(err);
    *work = (map_work){.job = job, .keys = keys};
    place_list textures = {0};
    SURF_TRY(choose_faces(work, level, err));
    SURF_TRY(set_up_shading(work, level, err));
    SURF_TRY(job_blame(keys->map, list_textures(work, &textures, err), err));
    SURF_TRY(job_blame(keys->map, lay_out(work, err), err));
    SURF_TRY(job_blame(keys->map, check_effort(work, err), err));
    SURF_TRY(declare_pictures(work, textures, err));
    if (job_only_lists(job)) return SURF_OK;
    SURF_TRY(map_warn(work, textures.items, textures.count, err));
    return make_outputs(work, textures, err);
}
