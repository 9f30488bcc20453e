/* The exported model, seen from the player's start. */
#include "geom/view/preview.h"
#include "ops/lightbake/surfaces/export.h"
#include "ops/lightbake/surfaces/shading.h"

#define MAX_KEPT_TEXELS ((uint64_t)1 << 28)

static void destroy_all(surf_image **images, size_t count) {
    for (size_t i = 0; images && i < count; i++) surf_image_destroy(images[i]);
}

static void destroy_kept(void *user) {
    map_work *work = user;
    destroy_all(work->crops, work->set.count);
    destroy_all(work->light_pages, work->light.atlas.page_count);
    destroy_all(work->textures, work->set.level->texture_count);
}

static surf_view view_of(const map_work *work) {
    surf_view view = work->view;
    surf_vec3 eye, forward;
    if (surf_level_start(work->set.level, work->params.units_per_meter, &eye, &forward))
        surf_camera_stand(&view.camera, eye, forward);
    return view;
}

/* From outside, a level stands out better against a plain background. */
static bool is_seen_from_within(const map_work *work) {
    surf_view view = view_of(work);
    const surf_box *bounds = &work->mesh.model->bounds;
    for (int axis = 0; axis < 3; axis++)
        if (view.camera.position[axis] < surf_axis(bounds->min, axis) ||
            view.camera.position[axis] > surf_axis(bounds->max, axis))
            return false;
    return true;
}

static surf_material material_like(const surf_material *exported) {
    surf_material material = surf_preview_plain_material();
    material.unlit = true;
    material.alpha_mode = exported->alpha_mode;
    material.hidden = exported->base_color.a < 0.5F;
    material.textures[SURF_TEXTURE_BASE_COLOR].nearest = true;
    return material;
}

/* With the model's own materials, which have their pictures once the work has kept them. */
static surf_status start_scene(const map_work *work, surf_preview_scene *scene, surf_error *err) {
    const surf_model *model = work->mesh.model;
    surf_material *materials = SURF_NEW(&work->run->arena, surf_material, model->material_count);
    if (!materials) return surf_out_of_memory(err);
    for (size_t i = 0; i < model->material_count; i++) {
        materials[i] = material_like(&model->materials[i]);
        if (!work->textures) continue;
        surf_mesh_pictures pictures = work->mesh.pictures[i];
        materials[i].unlit = false;
        materials[i].textures[SURF_TEXTURE_BASE_COLOR].image = work->textures[pictures.texture];
        materials[i].textures[SURF_TEXTURE_LIGHTMAP] =
            (surf_texture){work->light_pages[pictures.page], .uv_set = 1,
                           .wrap = {SURF_TEXTURE_CLAMP, SURF_TEXTURE_CLAMP}, .no_mips = true};
        materials[i].lightmap_kind = SURF_LIGHTMAP_ENCODED;
        materials[i].lightmap_scale = 255.0F / SURF_PLAIN_SAMPLE;
    }
    *scene = (surf_preview_scene){.model = model,
                                  .materials = materials,
                                  .material_count = model->material_count,
                                  .cull_back_faces = true,
                                  .background = {0.2F, 0.24F, 0.31F, 1},
                                  .sky = work->sky.texture ? surf_sky_color : NULL,
                                  .sky_user = &work->sky};
    return SURF_OK;
}

static surf_status check_crops(const map_work *work, surf_error *err) {
    const surf_atlas_cell *cells = work->surfaces.cells;
    uint64_t texels = 0;
    for (size_t i = 0; i < work->set.count; i++)
        if (work->in_view[i]) texels += (uint64_t)cells[i].width * cells[i].height;
    if (texels <= MAX_KEPT_TEXELS) return SURF_OK;
    return surf_fail(err, SURF_E_LIMIT,
                     "the faces in the preview are past the limit of 2^28 texels; raise "
                     "`mip`, or use `texturing: tiling`");
}

surf_status surf_export_plan_preview(map_work *work, surf_error *err) {
    surf_arena *arena = &work->run->arena;
    SURF_TRY(surf_defer(work->run, destroy_kept, work, err));
    if (is_seen_from_within(work))
        work->sky = (surf_sky){surf_level_sky_texture(work->set.level), work->params.palette};
    if (map_work_is_tiling(work)) {
        work->light_pages = SURF_NEW(arena, surf_image *, work->light.atlas.page_count);
        work->textures = SURF_NEW(arena, surf_image *, work->set.level->texture_count);
        return work->light_pages && work->textures ? SURF_OK : surf_out_of_memory(err);
    }
    size_t triangle_count = work->mesh.model->triangle_count;
    bool *seen = SURF_NEW(arena, bool, triangle_count);
    work->in_view = SURF_NEW(arena, bool, work->set.count);
    work->crops = SURF_NEW(arena, surf_image *, work->set.count);
    if (!seen || !work->in_view || !work->crops) return surf_out_of_memory(err);
    surf_preview_scene scene;
    SURF_TRY(start_scene(work, &scene, err));
    surf_view view = view_of(work);
    SURF_TRY(surf_preview_visible(work->run->ctx, &scene, &view, seen, err));
    for (size_t i = 0; i < triangle_count; i++) work->in_view[work->mesh.face_of[i]] |= seen[i];
    return check_crops(work, err);
}

/* Gives each face in view a material with its crop, and moves the model's UVs from the page to
 * that. Material 0 is for the rest, which no pixel shows. */
static surf_status use_crops(const map_work *work, surf_preview_scene *scene, surf_error *err) {
    surf_model *model = work->mesh.model;
    surf_arena *arena = &work->run->arena;
    size_t in_view = 0, count = 1;
    for (size_t i = 0; i < work->set.count; i++) in_view += work->in_view[i];
    surf_material *materials = SURF_NEW(arena, surf_material, in_view + 1);
    uint32_t *material_of = SURF_NEW(arena, uint32_t, model->triangle_count);
    if (!materials || !material_of) return surf_out_of_memory(err);
    materials[0] = surf_preview_plain_material();
    materials[0].unlit = true;
    materials[0].base_color = (surf_color){0, 0, 0, 1};
    for (size_t triangle = 0; triangle < model->triangle_count; triangle++) {
        uint32_t i = work->mesh.face_of[triangle];
        if (!work->in_view[i]) continue;
        if (materials[count - 1].textures[SURF_TEXTURE_BASE_COLOR].image != work->crops[i]) {
            materials[count] = material_like(&model->materials[model->material_of[triangle]]);
            materials[count].textures[SURF_TEXTURE_BASE_COLOR].image = work->crops[i];
            materials[count].textures[SURF_TEXTURE_BASE_COLOR].wrap[0] = SURF_TEXTURE_CLAMP;
            materials[count++].textures[SURF_TEXTURE_BASE_COLOR].wrap[1] = SURF_TEXTURE_CLAMP;
        }
        material_of[triangle] = (uint32_t)count - 1;
        const surf_atlas_cell *cell = &work->surfaces.cells[i];
        const surf_atlas_page *page = &work->surfaces.atlas.pages[cell->page];
        for (surf_vec2 *uv = model->uvs[0] + 3 * triangle, *end = uv + 3; uv < end; uv++) {
            uv->x = (float)(((double)uv->x * page->width - cell->x) / cell->width);
            uv->y = (float)(((double)uv->y * page->height - cell->y) / cell->height);
        }
    }
    scene->materials = materials;
    scene->material_count = count;
    scene->triangle_materials = material_of;
    return SURF_OK;
}

surf_status surf_export_preview(map_work *work, surf_error *err) {
    surf_preview_scene scene;
    SURF_TRY(start_scene(work, &scene, err));
    if (work->crops) SURF_TRY(use_crops(work, &scene, err));
    surf_view view = view_of(work);
    surf_image *picture;
    SURF_TRY(surf_preview_model(work->run->ctx, &scene, &view, &picture, err));
    SURF_TRY(surf_keep_image(work->run, picture, err));
    return surf_emit(work->run, "preview", SURF_ONLY, picture, err);
}
