#include "ops/lightbake/surfaces/export.h"

#include "ops/lightbake/surfaces/shading.h"

#define MAX_PICTURES (1 << 22)
/* Engines multiply in linear light, where a light page's 255 / 128 comes to this. */
#define PAGE_WHITE_IN_LINEAR_LIGHT 4.6F

typedef struct place_list {
    surf_place *items;
    size_t count;
} place_list;

#define VALUE(member) SURF_VALUE(surf_export_params, member)
const surf_option surf_export_options[] = {
    {SURF_TAG(surf_export_params)},
    {"faces", SURF_LIST(surf_export_params, faces, face_count), .max = UINT32_MAX,
     .init_text = "all but those with sky or tool textures",
     .help = "The numbers of the faces to use."},
    {"size", SURF_TUPLE(surf_export_params, size), .flags = SURF_SPREAD, .min = 16,
     .max = SURF_MAX_SIDE, .init = 2048,
     .help = "The largest page. A face that is larger gets a page to itself."},
    {"padding", VALUE(padding), .min = 1, .max = 64, .init_text = "4, or 1 in `lightmap`",
     .help = "Texels by which the edges of each face are repeated on its page."},
    {"texturing", VALUE(texturing), .choices = SURF_CHOICES("atlas", "tiling"),
     .help = "What `model` and `preview` wear: the lit `atlas`, or tiling `textures` with "
             "`lightmap` on a second UV set."},
    {"units_per_meter", VALUE(units_per_meter), .min = 0.001, .max = 10000, .init = 32,
     .help = "Map units to a metre of `model`."},
    {0}};

void surf_export_params_init(surf_export_params *params, size_t size) {
    SURF_PARAMS_INIT(surf_export_options, surf_export_params, params, size);
}

surf_status surf_level_check_face(const surf_level *level, uint32_t face, surf_error *err) {
    if (face < level->face_count) return SURF_OK;
    return surf_fail(err, SURF_E_ARGUMENT, "there is no face %u; the map has %zu, numbered from 0",
                     face, level->face_count);
}

static surf_status choose_faces(map_work *work, const surf_level *level, surf_error *err) {
    const surf_export_params *params = &work->params;
    uint32_t *numbers = SURF_NEW(&work->run->arena, uint32_t, level->face_count);
    bool *listed = SURF_NEW(&work->run->arena, bool, level->face_count);
    if (!numbers || !listed) return surf_out_of_memory(err);
    for (size_t i = 0; i < params->face_count; i++) {
        SURF_TRY(surf_level_check_face(level, params->faces[i], err));
        listed[params->faces[i]] = true;
    }
    work->set = (surf_face_set){level, numbers, 0};
    for (uint32_t i = 0; i < level->face_count; i++)
        if (params->face_count ? listed[i] : surf_level_face_is_shown(level, &level->faces[i]))
            numbers[work->set.count++] = i;
    if (work->set.count) return SURF_OK;
    return surf_fail(err, SURF_E_ARGUMENT,
                     "the map has no faces but sky and tool ones; list any in `faces`");
}

/* The textures that the faces name, or with `time` every frame of their animations. */
static surf_status list_textures(const map_work *work, place_list *out, surf_error *err) {
    const surf_level *level = work->set.level;
    bool *used = SURF_NEW(&work->run->arena, bool, level->texture_count);
    out->items = SURF_NEW(&work->run->arena, surf_place, level->texture_count);
    if (!used || !out->items) return surf_out_of_memory(err);
    for (size_t i = 0; i < work->set.count; i++) {
        uint32_t number = level->texinfos[surf_face_set_at(&work->set, i)->texinfo].texture;
        const surf_level_texture *texture = &level->textures[number];
        used[number] = true;
        for (uint32_t k = 0; work->params.frames[0].time >= 0 && k < texture->frame_count; k++)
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
    surf_run *run = work->run;
    const surf_export_params *keys = &work->params;
    bool scene = surf_wants(run, "model") || surf_wants(run, "preview");
    bool tiling = map_work_is_tiling(work);
    surf_layout_params params = {.page_size = {keys->size[0], keys->size[1]}, .light = true};
    params.padding = keys->padding ? keys->padding : 1;
    if (surf_wants(run, "lightmap") || (scene && tiling))
        SURF_TRY(surf_layout_make(&work->set, params, &run->arena, &work->light, err));
    params.light = false;
    params.padding = keys->padding ? keys->padding : 4;
    params.mip = work->params.first_mip;
    params.halvings = work->params.mip_count - 1;
    /* A palette picture's holes are one entry, which other textures may use as a colour. */
    params.split_masked = surf_shading_is_indexed(work->params.shading);
    if (surf_wants(run, "atlas") || surf_wants(run, "faces") || (scene && !tiling))
        SURF_TRY(surf_layout_make(&work->set, params, &run->arena, &work->surfaces, err));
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
    if ((light + surfaces) * work->params.frame_count <= (uint64_t)1 << 35) return SURF_OK;
    return surf_fail(err, SURF_E_LIMIT,
                     "%u frames of this map are past the limit of 2^35 texels; ask for fewer, "
                     "raise `mip`, or use `texturing: tiling`",
                     work->params.frame_count);
}

/* Declares an output's pictures: each of `places` in each frame, and with `mips` at each mip. */
static surf_status expect_frames(surf_run *run, const surf_export_params *setup, const char *port,
                                 const surf_place *places, size_t count, bool mips,
                                 surf_error *err) {
    if (!surf_wants(run, port)) return SURF_OK;
    uint32_t mip_count = mips ? setup->mip_count : 1;
    size_t total = count * mip_count * setup->frame_count;
    if (total > MAX_PICTURES)
        return surf_fail(err, SURF_E_LIMIT,
                         "`%s` would be %zu pictures, past the limit of %d; ask for fewer frames "
                         "or faces",
                         port, total, MAX_PICTURES);
    surf_place *all = SURF_NEW(&run->arena, surf_place, total);
    if (!all) return surf_out_of_memory(err);
    for (size_t i = 0; i < total; i++) {
        all[i] = places[i % count];
        if (mips) all[i].mip = setup->first_mip + (uint32_t)(i / count % mip_count);
        all[i].frame = (uint32_t)(i / count / mip_count);
    }
    return surf_expect(run, port, all, total, err);
}

static surf_status declare_pictures(const map_work *work, place_list textures, surf_error *err) {
    surf_run *run = work->run;
    const surf_export_params *setup = &work->params;
    size_t count = work->set.count;
    surf_place *pages = SURF_NEW(&run->arena, surf_place, count);
    surf_place *faces = SURF_NEW(&run->arena, surf_place, count);
    if (!pages || !faces) return surf_out_of_memory(err);
    for (uint32_t i = 0; i < count; i++) {
        pages[i].page = i;
        faces[i].face = work->set.numbers[i];
    }
    SURF_TRY(expect_frames(run, setup, "atlas", pages, work->surfaces.atlas.page_count, true, err));
    SURF_TRY(expect_frames(run, setup, "faces", faces, count, true, err));
    SURF_TRY(
        expect_frames(run, setup, "lightmap", pages, work->light.atlas.page_count, false, err));
    if (!surf_wants(run, "textures")) return SURF_OK;
    return surf_expect(run, "textures", textures.items, textures.count, err);
}

static surf_status make_mesh(map_work *work, surf_error *err) {
    const surf_lighting *first = &work->params.frames[0];
    surf_mesh_source source = {&work->set,
                               map_work_is_tiling(work) ? &work->light : &work->surfaces,
                               work->params.units_per_meter,
                               first->time,
                               surf_shading_is_indexed(work->params.shading) ? 0 : first->scroll,
                               .unseen = work->params.face_count > 0};
    SURF_TRY(surf_level_mesh_make(&source, &work->mesh, err));
    return surf_keep_model(work->run, work->mesh.model, err);
}

static surf_status name_pictures(const map_work *work, size_t material, surf_error *err) {
    surf_texture *textures = work->mesh.model->materials[material].textures;
    surf_mesh_pictures pictures = work->mesh.pictures[material];
    const char **base = &textures[SURF_TEXTURE_BASE_COLOR].name;
    if (!map_work_is_tiling(work))
        return surf_link(work->run, "atlas",
                         (surf_place){.page = pictures.page, .mip = work->params.first_mip}, base,
                         err);
    SURF_TRY(surf_link(work->run, "textures", (surf_place){.page = pictures.texture}, base, err));
    return surf_link(work->run, "lightmap", (surf_place){.page = pictures.page},
                     &textures[SURF_TEXTURE_OCCLUSION].name, err);
}

static surf_status emit_model(const map_work *work, surf_error *err) {
    for (size_t i = 0; i < work->mesh.model->material_count; i++)
        SURF_TRY(name_pictures(work, i, err));
    surf_model *model = work->mesh.model;
    model->pivots = work->mesh.pivots;
    model->lightmap_scale = map_work_is_tiling(work) ? PAGE_WHITE_IN_LINEAR_LIGHT : 0;
    return surf_emit_model(work->run, model, err);
}

static surf_status make_outputs(map_work *work, place_list textures, surf_error *err) {
    surf_run *run = work->run;
    bool preview = surf_wants(run, "preview");
    surf_fact_text(run, "light_source", work->set.level->light.source);
    surf_fact_int(run, "faces", (int64_t)work->set.count);
    if (surf_wants(run, "atlas"))
        surf_fact_int(run, "pages", (int64_t)work->surfaces.atlas.page_count);
    if (preview || surf_wants(run, "model")) SURF_TRY(make_mesh(work, err));
    if (surf_wants(run, "model")) SURF_TRY(emit_model(work, err));
    if (preview) SURF_TRY(surf_export_plan_preview(work, err));
    SURF_TRY(surf_export_surfaces(work, err));
    SURF_TRY(surf_export_lightmap(work, err));
    SURF_TRY(surf_export_textures(work, textures.items, textures.count, err));
    return preview ? surf_export_preview(work, err) : SURF_OK;
}

static surf_status take_params(map_work *work, const surf_export_params *given, surf_error *err) {
    surf_export_params *params = &work->params;
    SURF_TRY(surf_params_adopt(surf_export_options, given, params, sizeof *params, err));
    if (!params->frames) {
        surf_lighting_init(&work->still, sizeof work->still);
        params->frames = &work->still;
        params->frame_count = 1;
    }
    params->mip_count = SURF_MAX(params->mip_count, 1U);
    if (!params->shading || !params->palette || !params->frame_count ||
        (uint64_t)params->first_mip + params->mip_count > SURF_MIP_COUNT)
        return surf_fail(err, SURF_E_ARGUMENT,
                         "an export needs a shading, its palette, a frame, and mips from 0 to 3");
    return surf_view_adopt(params->view, &work->view, err);
}

static surf_status export(map_work *work, surf_level *level, surf_error *err) {
    const surf_export_params *params = &work->params;
    place_list textures = {0};
    SURF_TRY(choose_faces(work, level, err));
    if (surf_shading_is_indexed(params->shading))
        SURF_TRY(surf_level_share_palette(level, params->palette, params->glows, err));
    SURF_TRY(list_textures(work, &textures, err));
    SURF_TRY(lay_out(work, err));
    SURF_TRY(check_effort(work, err));
    SURF_TRY(declare_pictures(work, textures, err));
    if (work->run->sink.only_lists) return SURF_OK;
    SURF_TRY(surf_export_warn(work, textures.items, textures.count, err));
    return make_outputs(work, textures, err);
}

surf_status surf_level_export(surf_context *ctx, surf_level *level,
                              const surf_export_params *params, const surf_sink *sink,
                              surf_error *err) {
    surf_run run;
    SURF_TRY(surf_run_begin(&run, ctx, sink, err));
    map_work work = {.run = &run};
    SURF_TRY(take_params(&work, params, err));
    return surf_run_end(&run, export(&work, level, err));
}

surf_status surf_level_styles(surf_level *level, const surf_style **styles, size_t *count,
                              surf_error *err) {
    return surf_level_patterns(level, &level->arena, styles, count, err);
}
