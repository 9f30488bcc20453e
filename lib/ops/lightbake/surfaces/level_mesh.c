#include "ops/lightbake/surfaces/level_mesh.h"

#include "base/text.h"

typedef struct mesh_builder {
    const surf_mesh_source *source;
    surf_level_mesh *mesh;
    const uint8_t *opacities; /* for each brush model */
    size_t triangle_count, material_count;
    /* Materials that differ only in opacity form a chain. Both hold a number plus one, or 0. */
    uint32_t *latest, *earlier;
} mesh_builder;

/* The subtraction from zero keeps -0 out of the file. */
static surf_vec3 turn_upright(surf_vec3 v, float units_per_meter) {
    return (surf_vec3){v.x / units_per_meter, v.z / units_per_meter, 0 - v.y / units_per_meter};
}

/* Corners count anticlockwise here, as a model's do. */
static surf_vec3 corner_at(const surf_level *level, const surf_level_face *face, size_t k) {
    return level->vertices[face->corners[face->corner_count - 1 - k % face->corner_count]];
}

static bool is_sliver(surf_vec3 a, surf_vec3 b, surf_vec3 c) {
    surf_vec3 first = surf_sub(b, a), second = surf_sub(c, a);
    return !(surf_length(surf_cross(first, second)) >
             1e-4F * surf_length(first) * surf_length(second));
}

/* Compilers put corners along edges to close T-junctions. A fan that starts in line with one would
 * have flat triangles, and without those it would crack. So the fan starts at the first corner that
 * makes none, or else, as corner_count says, at the middle. */
static size_t fan_centre(const surf_level *level, const surf_level_face *face) {
    size_t count = face->corner_count;
    for (size_t k = 0; k < count; k++) {
        surf_vec3 here = corner_at(level, face, k);
        if (!is_sliver(here, corner_at(level, face, k + 1), corner_at(level, face, k + 2)) &&
            !is_sliver(here, corner_at(level, face, k + count - 2),
                       corner_at(level, face, k + count - 1)))
            return k;
    }
    return count;
}

/* 0 for a face that is left out. */
static uint8_t opacity_of(const mesh_builder *build, const surf_level_face *face) {
    if (face->corner_count < 3) return 0;
    return face->model == UINT32_MAX ? 255 : build->opacities[face->model];
}

static size_t count_triangles(const surf_level *level, const surf_level_face *face) {
    size_t count = face->corner_count;
    return fan_centre(level, face) < count ? count - 2 : count == 3 ? 1 : count;
}

static surf_vec3 middle_of(const surf_level *level, const surf_level_face *face) {
    surf_vec3 first = corner_at(level, face, 0), sum = {0, 0, 0};
    for (size_t k = 1; k < face->corner_count; k++)
        sum = surf_add(sum, surf_sub(corner_at(level, face, k), first));
    return surf_along(first, sum, 1.0F / (float)face->corner_count);
}

static surf_vec2 tiling_uv(const surf_mesh_source *source, const surf_level_face *face,
                           surf_vec3 point) {
    const surf_level *level = source->set->level;
    const surf_level_texture *texture =
        &level->textures[surf_level_texture_at(level, face, source->time)];
    int32_t size[2] = {(int32_t)texture->width, (int32_t)texture->height};
    float uv[2];
    for (int axis = 0; axis < 2; axis++) {
        double texel = surf_level_project(level->texinfos[face->texinfo].axes[axis], point);
        /* Whole tiles are taken off, since engines may keep UVs in 16 bits. */
        texel -= face->mins[axis] - surf_wrap(face->mins[axis], size[axis]);
        if (axis == 0) texel += surf_wrap(source->scroll, size[0]);
        uv[axis] = (float)(texel / size[axis]);
    }
    return (surf_vec2){uv[0], uv[1]};
}

static void add_face(mesh_builder *build, uint32_t place, uint32_t material) {
    const surf_mesh_source *source = build->source;
    const surf_level *level = source->set->level;
    const surf_level_face *face = surf_face_set_at(source->set, place);
    surf_model *model = build->mesh->model;
    size_t count = count_triangles(level, face);
    size_t centre = fan_centre(level, face);
    uint32_t object = face->model == UINT32_MAX ? 0 : face->model;
    bool tiling = source->layout->params.light;
    for (size_t k = 1; k <= count; k++) {
        surf_vec3 points[3] = {corner_at(level, face, centre), corner_at(level, face, centre + k),
                               corner_at(level, face, centre + k + 1)};
        if (count == face->corner_count) points[0] = middle_of(level, face);
        size_t triangle = build->triangle_count++;
        for (size_t i = 0, at = 3 * triangle; i < 3; i++, at++) {
            surf_vec3 moved = surf_add(points[i], level->models[object].origin);
            model->positions[at] = turn_upright(moved, source->units_per_meter);
            model->normals[at] = turn_upright(surf_level_face_normal(level, face), 1);
            model->uvs[tiling][at] = surf_layout_uv(source->layout, source->set, place, points[i]);
            if (tiling) model->uvs[0][at] = tiling_uv(source, face, points[i]);
        }
        model->material_of[triangle] = material;
        model->object_of[triangle] = object;
        build->mesh->face_of[triangle] = place;
    }
}

static void add_material(mesh_builder *build, surf_mesh_pictures pictures, uint8_t opacity) {
    surf_model *model = build->mesh->model;
    const surf_level_texture *texture = &build->source->set->level->textures[pictures.texture];
    bool masked = texture->kind == SURF_TEXTURE_MASKED;
    build->mesh->pictures[build->material_count] = pictures;
    surf_material *material = &model->materials[build->material_count++];
    material->unlit = true;
    material->alpha_mode = masked ? SURF_ALPHA_MASK : SURF_ALPHA_OPAQUE;
    surf_texture page = {.wrap = {SURF_TEXTURE_CLAMP, SURF_TEXTURE_CLAMP}};
    if (build->source->layout->params.light) {
        const char *name = texture->name[0] ? texture->name : "missing";
        material->name = pictures.page
                             ? surf_arena_printf(&model->arena, "%s.%u", name, pictures.page)
                             : surf_arena_printf(&model->arena, "%s", name);
        page.uv_set = 1;
        material->textures[SURF_TEXTURE_OCCLUSION] = page;
    } else {
        material->name =
            surf_arena_printf(&model->arena, "page%u%s", pictures.page, masked ? "_masked" : "");
        material->textures[SURF_TEXTURE_BASE_COLOR] = page;
    }
    material->textures[SURF_TEXTURE_BASE_COLOR].nearest = true;
    material->base_color.a = (float)opacity / 255;
    if (opacity == 255 || !material->name) return;
    material->alpha_mode = SURF_ALPHA_BLEND;
    material->name = surf_arena_printf(&model->arena, "%s_alpha%d", material->name, opacity);
}

/* At each opacity, a page has a material for each texture when tiling, and otherwise a plain and a
 * masked one. The page's own start at `first`. */
static uint32_t find_material(mesh_builder *build, surf_mesh_pictures pictures, uint8_t opacity,
                              size_t first) {
    const surf_mesh_source *source = build->source;
    uint32_t key = source->layout->params.light
                       ? pictures.texture
                       : source->set->level->textures[pictures.texture].kind == SURF_TEXTURE_MASKED;
    for (uint32_t next = build->latest[key]; next > first; next = build->earlier[next - 1])
        if (surf_unit_to_u8(build->mesh->model->materials[next - 1].base_color.a) == opacity)
            return next - 1;
    build->earlier[build->material_count] = build->latest[key];
    add_material(build, pictures, opacity);
    build->latest[key] = (uint32_t)build->material_count;
    return build->latest[key] - 1;
}

static void add_pages(mesh_builder *build) {
    const surf_mesh_source *source = build->source;
    for (uint32_t number = 0; number < source->layout->atlas.page_count; number++) {
        const surf_atlas_page *page = &source->layout->atlas.pages[number];
        size_t first = build->material_count;
        for (size_t i = 0; i < page->cell_count; i++) {
            const surf_level_face *face = surf_face_set_at(source->set, page->cells[i]);
            uint8_t opacity = opacity_of(build, face);
            if (opacity == 0) continue;
            surf_mesh_pictures pictures = {
                number, surf_level_texture_at(source->set->level, face, source->time)};
            add_face(build, page->cells[i], find_material(build, pictures, opacity, first));
        }
    }
    build->mesh->model->material_count = build->material_count;
}

static void name_objects(const surf_mesh_source *source, surf_level_mesh *mesh) {
    const surf_level *level = source->set->level;
    mesh->model->objects[0] = "worldspawn";
    for (size_t i = 1; i < level->model_count; i++) {
        const surf_entity *entity = level->models[i].entity;
        const char *kind = entity ? surf_entity_value(entity, "classname") : NULL;
        const char *name = entity ? surf_entity_value(entity, "targetname") : NULL;
        mesh->model->objects[i] =
            surf_arena_printf(&mesh->model->arena, "%s_%zu%s%s", kind ? kind : "model", i,
                              name ? "_" : "", name ? name : "");
        mesh->pivots[i] = turn_upright(level->models[i].origin, source->units_per_meter);
    }
}

static surf_model_shape measure(const mesh_builder *build) {
    const surf_face_set *set = build->source->set;
    const surf_layout *layout = build->source->layout;
    size_t per_page = layout->params.light ? set->level->texture_count : 2;
    surf_model_shape shape = {.materials = per_page * layout->atlas.page_count,
                              .objects = set->level->model_count,
                              .uv_sets = layout->params.light ? 2 : 1};
    for (size_t i = 0; i < set->count; i++) {
        uint8_t opacity = opacity_of(build, surf_face_set_at(set, i));
        if (opacity == 0) continue;
        shape.triangles += count_triangles(set->level, surf_face_set_at(set, i));
        shape.materials += opacity < 255;
    }
    shape.materials = SURF_MIN(shape.materials, set->count);
    return shape;
}

static surf_status build_mesh(mesh_builder *build, surf_arena *scratch, surf_error *err) {
    surf_level_mesh *mesh = build->mesh;
    surf_model_shape shape = measure(build);
    if (shape.triangles == 0)
        return surf_fail(
            err, SURF_E_ARGUMENT,
            "the game draws none of these faces, so there is no model; list others in `faces`");
    SURF_TRY(surf_model_create(shape, &mesh->model, err));
    surf_model *model = mesh->model;
    mesh->pictures = SURF_NEW(&model->arena, surf_mesh_pictures, model->material_count);
    mesh->face_of = SURF_NEW(&model->arena, uint32_t, model->triangle_count);
    mesh->pivots = SURF_NEW(&model->arena, surf_vec3, model->object_count);
    build->latest = SURF_NEW(scratch, uint32_t, build->source->set->level->texture_count + 2);
    build->earlier = SURF_NEW(scratch, uint32_t, model->material_count);
    if (model->arena.failed || scratch->failed) return surf_out_of_memory(err);
    name_objects(build->source, mesh);
    add_pages(build);
    return model->arena.failed ? surf_out_of_memory(err) : surf_model_finish(model, err);
}

static const uint8_t *list_opacities(const surf_mesh_source *source, surf_arena *arena) {
    const surf_level *level = source->set->level;
    uint8_t *opacities = SURF_NEW(arena, uint8_t, level->model_count);
    for (size_t i = 0; opacities && i < level->model_count; i++) {
        opacities[i] = surf_level_entity_opacity(level, level->models[i].entity);
        if (opacities[i] == 0 && source->unseen) opacities[i] = 255;
    }
    return opacities;
}

surf_status surf_level_mesh_make(const surf_mesh_source *source, surf_level_mesh *out,
                                 surf_error *err) {
    *out = (surf_level_mesh){0};
    surf_arena scratch = {0};
    mesh_builder build = {source, out, .opacities = list_opacities(source, &scratch)};
    surf_status status =
        build.opacities ? build_mesh(&build, &scratch, err) : surf_out_of_memory(err);
    surf_arena_free(&scratch);
    if (status == SURF_OK) return SURF_OK;
    surf_model_destroy(out->model);
    *out = (surf_level_mesh){0};
    return status;
}

static const surf_entity *find_start(const surf_level *level) {
    static const char *const classes[] = {"info_player_start", "info_player_deathmatch",
                                          "info_player_"};
    for (size_t k = 0; k < SURF_COUNT(classes); k++)
        for (size_t i = 0; i < level->entities.count; i++) {
            const char *name = surf_entity_class(&level->entities.items[i]);
            bool last = k + 1 == SURF_COUNT(classes);
            if (last ? surf_starts_with(name, classes[k]) : surf_same_word(name, classes[k]))
                return &level->entities.items[i];
        }
    return NULL;
}

bool surf_level_start(const surf_level *level, float units_per_meter, surf_vec3 *eye,
                      surf_vec3 *forward) {
    const surf_entity *start = find_start(level);
    if (!start) return false;
    float pitch_and_yaw[2] = {0, 0};
    surf_entity_numbers(surf_entity_value(start, "angles"), pitch_and_yaw, 2);
    surf_entity_numbers(surf_entity_value(start, "angle"), pitch_and_yaw + 1, 1);
    double yaw = surf_wrap(surf_floor_to_int(pitch_and_yaw[1] + 0.5), 360) * (SURF_PI / 180);
    surf_vec3 head = surf_entity_origin(start);
    head.z += level->format == SURF_BSP30 ? 28 : 22;
    *eye = turn_upright(head, units_per_meter);
    *forward = turn_upright((surf_vec3){(float)surf_cos(yaw), (float)surf_sin(yaw), 0}, 1);
    return true;
}
