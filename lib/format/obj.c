/* Makes a model of an OBJ file's parts. */
#include "format/obj.h"

#include "format/obj_parts.h"
#include "geom/asset/origin.h"
#include "geom/asset/topology.h"
#include "image/srgb.h"

#include <stdlib.h>

/* Colours are sRGB, in 0..1, or in 0..255 if any is above 1. */
static void copy_colors(const obj_parts *parts, surf_model *model) {
    float scale = 1;
    for (size_t i = 0; i < parts->colors.count; i++) {
        surf_vec3 color = parts->colors.items[i];
        if (color.x > 1.5F || color.y > 1.5F || color.z > 1.5F) scale = 1.0F / 255;
    }
    const surf_srgb_tables *srgb = surf_srgb();
    for (size_t i = 0; i < 3 * model->triangle_count; i++) {
        size_t vertex = parts->triangles.items[i / 3].corners[i % 3].index[OBJ_POSITION] - 1;
        if (vertex >= parts->colors.count || parts->colors.items[vertex].x < 0) continue;
        surf_vec3 color = surf_scale(parts->colors.items[vertex], scale);
        model->colors[i] =
            (surf_color){surf_srgb_decode(srgb, color.x), surf_srgb_decode(srgb, color.y),
                         surf_srgb_decode(srgb, color.z), 1};
    }
}

static bool needs_smoothing(const obj_triangle *triangle) {
    return triangle->smoothing && !triangle->corners[0].index[OBJ_NORMAL];
}

/* Returns whether any triangle needs smoothing. */
static bool copy_triangles(const obj_parts *parts, surf_model *model) {
    bool smooth = false;
    for (size_t t = 0; t < model->triangle_count; t++) {
        const obj_triangle *triangle = &parts->triangles.items[t];
        model->material_of[t] = triangle->material;
        model->object_of[t] = triangle->object;
        model->lacks_uvs[t] = !triangle->corners[0].index[OBJ_UV];
        smooth |= needs_smoothing(triangle);
        for (size_t k = 0; k < 3; k++) {
            const uint32_t *index = triangle->corners[k].index;
            model->positions[3 * t + k] = parts->positions.items[index[OBJ_POSITION] - 1];
            if (index[OBJ_UV]) model->uvs[0][3 * t + k] = parts->uvs.items[index[OBJ_UV] - 1];
            if (index[OBJ_NORMAL])
                model->normals[3 * t + k] = parts->normals.items[index[OBJ_NORMAL] - 1];
        }
    }
    return smooth;
}

static surf_status number_smooth_vertices(const obj_parts *parts, uint32_t *vertex_of,
                                          size_t *count, surf_error *err) {
    size_t corners = 3 * parts->triangles.count;
    uint32_t(*keys)[2] = malloc(corners * sizeof *keys);
    if (!keys) return surf_out_of_memory(err);
    for (size_t i = 0; i < corners; i++) {
        keys[i][0] = parts->triangles.items[i / 3].corners[i % 3].index[OBJ_POSITION];
        keys[i][1] = parts->triangles.items[i / 3].smoothing;
    }
    surf_status status = surf_number_rows(keys, sizeof *keys, corners, vertex_of, count, err);
    free(keys);
    return status;
}

/* Corners of one vertex and one smoothing group share a normal. */
static surf_status smooth_normals(obj_parts *parts, surf_model *model, surf_error *err) {
    size_t corners = 3 * model->triangle_count, count;
    uint32_t *vertex_of = SURF_NEW(&parts->arena, uint32_t, corners);
    if (!vertex_of) return surf_out_of_memory(err);
    SURF_TRY(number_smooth_vertices(parts, vertex_of, &count, err));
    surf_vec3 *smooth = SURF_NEW(&parts->arena, surf_vec3, corners);
    if (!smooth) return surf_out_of_memory(err);
    SURF_TRY(surf_smooth_normals(model, vertex_of, count, smooth, err));
    for (size_t i = 0; i < corners; i++)
        if (needs_smoothing(&parts->triangles.items[i / 3])) model->normals[i] = smooth[i];
    return SURF_OK;
}

static const char *keep_word(surf_model *model, obj_word word) {
    return surf_arena_copy(&model->arena, word.start, word.size);
}

typedef struct library_search {
    surf_side_reader side;
    const obj_names *materials;
    surf_model *model;
    bool *described; /* for each material */
    surf_obj_losses losses;
    uint32_t tries;
} library_search;

static surf_status try_library(library_search *search, obj_word name, bool *found,
                               surf_error *err) {
    if (++search->tries > 1024)
        return surf_fail(err, SURF_E_LIMIT, "it is past the limit of 1024 MTL files; merge them");
    const char *path = keep_word(search->model, name);
    if (!path) return surf_out_of_memory(err);
    surf_bytes file = {0};
    if (search->side.read) SURF_TRY(search->side.read(search->side.user, path, &file, err));
    if (!file.data) return SURF_OK;
    *found = true;
    surf_status status = surf_mtl_read(file, path, search->materials, search->model,
                                       search->described, &search->losses.unread_map, err);
    if (status != SURF_OK) surf_error_in_file(err, path);
    return status;
}

/* A line holds one name, perhaps with blanks in it, or else several names. */
static surf_status read_libraries(library_search *search, obj_word line, surf_error *err) {
    bool found = false;
    SURF_TRY(try_library(search, line, &found, err));
    if (found) return SURF_OK;
    obj_word path = surf_obj_unquote(line), name_alone = surf_obj_file_name(path);
    if (path.size < line.size) SURF_TRY(try_library(search, path, &found, err));
    if (!found && name_alone.size && name_alone.size < path.size)
        SURF_TRY(try_library(search, name_alone, &found, err));
    if (found) return SURF_OK;
    obj_text text = {line.start, line.start + line.size, line.start, 1};
    while (surf_obj_more(&text)) {
        obj_word name = surf_obj_word(&text);
        if (name.size < line.size) SURF_TRY(try_library(search, name, &found, err));
    }
    if (!found && !search->losses.library) search->losses.library = keep_word(search->model, line);
    return SURF_OK;
}

/* Without a library, names are all that materials were meant to have. */
static void count_undescribed(const obj_parts *parts, library_search *search) {
    if (!parts->libraries.list.count || search->losses.library) return;
    for (size_t i = 0; i < parts->materials.list.count; i++) {
        const char *name = search->model->materials[i].name;
        if (search->described[i] || !name || !*name || strcmp(name, "(null)") == 0) continue;
        if (!search->losses.material_count++) search->losses.material = name;
    }
}

static surf_status make_model(obj_parts *parts, library_search *search, surf_error *err) {
    surf_model_shape shape = {.triangles = parts->triangles.count,
                              .materials = parts->materials.list.count,
                              .objects = parts->objects.list.count,
                              .uv_sets = parts->any_uvs,
                              .colors = parts->colors.count > 0};
    SURF_TRY(surf_model_create(shape, &search->model, err));
    surf_model *model = search->model;
    if (copy_triangles(parts, model)) SURF_TRY(smooth_normals(parts, model, err));
    if (model->colors) copy_colors(parts, model);
    for (size_t i = 0; i < shape.materials; i++)
        model->materials[i].name = keep_word(model, parts->materials.list.items[i]);
    for (size_t i = 0; i < shape.objects; i++)
        model->objects[i] = keep_word(model, parts->objects.list.items[i]);
    search->described = SURF_NEW(&parts->arena, bool, shape.materials);
    if (!search->described) return surf_out_of_memory(err);
    for (size_t i = 0; i < parts->libraries.list.count; i++)
        SURF_TRY(read_libraries(search, parts->libraries.list.items[i], err));
    count_undescribed(parts, search);
    memcpy(model->origin, parts->origin, sizeof model->origin);
    return model->arena.failed ? surf_out_of_memory(err) : surf_model_finish(model, err);
}

static void free_parts(obj_parts *parts) {
    free(parts->positions.items);
    free(parts->normals.items);
    free(parts->colors.items);
    free(parts->uvs.items);
    free(parts->triangles.items);
    surf_obj_names_free(&parts->materials);
    surf_obj_names_free(&parts->objects);
    surf_obj_names_free(&parts->libraries);
    surf_arena_free(&parts->arena);
}

/* Reads the file a second time if it turns out to lie far away. */
static surf_status parse_near(surf_bytes file, obj_parts *parts, surf_error *err) {
    SURF_TRY(surf_obj_parse(file, parts, err));
    surf_extent extent = {0};
    for (size_t i = 0; i < 3 * parts->triangles.count; i++) {
        obj_corner corner = parts->triangles.items[i / 3].corners[i % 3];
        surf_vec3 at = parts->positions.items[corner.index[OBJ_POSITION] - 1];
        if (!surf_extent_add(&extent, (const double[]){at.x, at.y, at.z})) return SURF_OK;
    }
    free_parts(parts);
    *parts = (obj_parts){0};
    surf_extent_origin(&extent, parts->origin);
    return surf_obj_parse(file, parts, err);
}

surf_status surf_obj_read_from(const double *origin, surf_bytes file, surf_side_reader side,
                               surf_model **out, surf_obj_losses *losses, surf_error *err) {
    obj_parts parts = {0};
    if (origin) memcpy(parts.origin, origin, sizeof parts.origin);
    library_search search = {.side = side, .materials = &parts.materials};
    surf_status status = origin ? surf_obj_parse(file, &parts, err) : parse_near(file, &parts, err);
    if (status == SURF_OK) status = make_model(&parts, &search, err);
    free_parts(&parts);
    if (status != SURF_OK) surf_model_destroy(search.model);
    *out = status == SURF_OK ? search.model : NULL;
    if (losses) *losses = status == SURF_OK ? search.losses : (surf_obj_losses){0};
    return status;
}

surf_status surf_obj_read(surf_bytes file, surf_side_reader side, surf_model **out,
                          surf_obj_losses *losses, surf_error *err) {
    return surf_obj_read_from(NULL, file, side, out, losses, err);
}
