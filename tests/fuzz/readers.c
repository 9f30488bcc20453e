#include "fuzz/readers.h"

#include "cmd/command.h"
#include "codec/fnv.h"
#include "codec/gltf/gltf.h"
#include "codec/gltf/write.h"
#include "codec/palette.h"
#include "codec/picture/png.h"
#include "codec/yaml.h"
#include "format/bsp.h"
#include "format/obj.h"
#include "format/pak.h"
#include "format/wad.h"
#include "fuzz/planning.h"
#include "geom/level/textures.h"
#include "job/bind.h"
#include "job/outcome.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define PROMISE(condition) ((condition) ? (void)0 : broken(#condition))

typedef struct reading {
    surf_bytes file, side;
    surf_arena arena;
} reading;

struct reader {
    const char *name;
    surf_status (*read)(reading *in, surf_error *err);
};

static void broken(const char *promise) {
    fprintf(stderr, "a reader broke its promise: %s\n", promise);
    abort();
}

static void touch(const void *bytes, size_t size) {
    const volatile uint8_t *at = bytes;
    if (size) (void)(at[0] + at[size - 1]);
}

static surf_status read_side(void *user, const char *name, surf_bytes *out, surf_error *err) {
    (void)err;
    touch(name, strlen(name));
    *out = ((reading *)user)->side;
    return SURF_OK;
}

static surf_status open_nothing(void *user, const surf_option *option, const char *top_key,
                                const doc_node *node, const job_input **field, surf_error *err) {
    (void)user, (void)option, (void)top_key, (void)node, (void)err;
    *field = NULL;
    return SURF_OK;
}

/* Binds each operation's keys, and opens none of the files that they name. */
static surf_status bind_job(reading *in, const doc_node *map, surf_error *err) {
    for (const job_operation *const *each = all_operations; *each; each++) {
        const doc_node *keys = doc_get(map, (*each)->name);
        if (!keys || keys->kind != DOC_MAP) continue;
        binding b = {*each, bind_choose_mode(*each, keys), "recipe.yaml", &in->arena,
                     .make_input = open_nothing};
        surf_status status = bind_keys(&b, keys, err);
        free(b.fields.items);
        SURF_TRY(status);
    }
    return SURF_OK;
}

static surf_status read_recipe(reading *in, surf_error *err) {
    doc_node root;
    SURF_TRY(doc_decode(in->file, false, &in->arena, &root, err));
    const doc_node *jobs = doc_get(&root, "jobs");
    for (size_t i = 0; jobs && jobs->kind == DOC_LIST && i < jobs->count; i++)
        SURF_TRY(bind_job(in, &jobs->items[i], err));
    return bind_job(in, &root, err);
}

/* The side file is one for the recipe to include. */
static surf_status read_plan(reading *in, surf_error *err) {
    return plan_in_scratch_tree(in->file, in->side, err);
}

static surf_status read_fnv(reading *in, surf_error *err) {
    fnv_line *lines;
    size_t count;
    SURF_TRY(fnv_decode(in->file, &in->arena, &lines, &count, err));
    for (size_t i = 0; i < count; i++)
        PROMISE(fnv_file_length(lines[i].name) <= strlen(lines[i].name));
    return SURF_OK;
}

/* The side file is the palette's name. */
static surf_status read_palette(reading *in, surf_error *err) {
    const char *name =
        in->side.size ? surf_arena_copy(&in->arena, in->side.data, in->side.size) : "";
    surf_palette palette;
    SURF_TRY(palette_decode(&(surf_context){.threads = 1}, in->file, name, &palette, err));
    PROMISE(palette.count >= 1 && palette.count <= 256);
    return SURF_OK;
}

static surf_status read_gpu(reading *in, surf_error *err) {
    surf_gpu_picture *picture;
    SURF_TRY(surf_gpu_picture_read(in->file.data, in->file.size, &picture, err));
    surf_status status = SURF_OK;
    for (uint32_t i = 0; status == SURF_OK && surf_gpu_picture_level(picture, i); i++) {
        surf_image *image;
        status = surf_gpu_decode(picture, i, &image, err);
        surf_image_destroy(image);
    }
    surf_gpu_picture_destroy(picture);
    return status;
}

/* Every other kind, by its content. A small file may rightly stand for gigabytes. */
static surf_status read_picture(reading *in, surf_error *err) {
    if (picture_texels(in->file) > 1 << 22) return surf_fail(err, SURF_E_LIMIT, "it is large");
    surf_image *image;
    SURF_TRY(picture_decode_any(in->file, NULL, &image, err));
    for (size_t i = 0; image->format == SURF_INDEXED8 && i < surf_image_area(image); i++)
        PROMISE(((const uint8_t *)image->pixels)[i] < image->palette.count);
    for (size_t i = 0; image->format == SURF_RGBA32F && i < 4 * surf_image_area(image); i++)
        PROMISE(isfinite(((const float *)image->pixels)[i]));
    surf_image_destroy(image);
    return SURF_OK;
}

static surf_status read_png(reading *in, surf_error *err) {
    surf_image *image;
    SURF_TRY(png_decode(in->file, &image, err));
    for (size_t i = 0; image->format == SURF_INDEXED8 && i < surf_image_area(image); i++)
        PROMISE(((const uint8_t *)image->pixels)[i] < image->palette.count);
    surf_image_destroy(image);
    return SURF_OK;
}

static void walk_texture(const surf_level_texture *texture) {
    for (uint32_t mip = 0; mip < SURF_MIP_COUNT; mip++)
        touch(texture->mips[mip],
              (size_t)surf_mip_side(texture->width, mip) * surf_mip_side(texture->height, mip));
    if (texture->palette) touch(texture->palette, 768);
}

static void walk_face(const surf_level *level, const surf_level_face *face) {
    const surf_face_light *light = &face->light;
    PROMISE(face->plane < level->plane_count && face->texinfo < level->texinfo_count);
    PROMISE(level->texinfos[face->texinfo].texture < level->texture_count);
    for (uint32_t i = 0; i < face->corner_count; i++)
        PROMISE(face->corners[i] < level->vertex_count);
    PROMISE(light->offset < 0 || light->style_count == 0 ||
            surf_span_fits((uint64_t)light->offset, (uint64_t)light->size[0] * light->size[1],
                           light->style_count, level->light.count));
}

static void walk_level(const surf_level *level) {
    touch(level->light.samples, level->light.count * level->light.encoding);
    for (size_t i = 0; i < level->texture_count; i++) walk_texture(&level->textures[i]);
    for (size_t i = 0; i < level->face_count; i++) walk_face(level, &level->faces[i]);
    PROMISE(level->model_count > 0);
    for (size_t i = 0; i < level->model_count; i++)
        PROMISE(surf_span_fits(level->models[i].first_face, level->models[i].face_count, 1,
                               level->face_count));
}

/* Whatever passes can have its mips remade, and is then still the same textures. */
static surf_status read_textures(reading *in, surf_error *err) {
    const surf_palette palette = {.count = 256};
    surf_textures *textures, *again;
    SURF_TRY(surf_textures_read(in->file.data, in->file.size, &palette, &textures, err));
    PROMISE(!surf_textures_remake_mips(&(surf_context){.threads = 1}, textures, err));
    PROMISE(!surf_textures_read(textures->file, textures->file_size, &palette, &again, err));
    PROMISE(again->chosen_count == textures->chosen_count);
    surf_textures_destroy(again);
    surf_textures_destroy(textures);
    return SURF_OK;
}

static surf_status read_texinfo(reading *in, surf_error *err) {
    surf_level level = {.texinfo_count = 8};
    surf_status status = surf_level_use_texinfo(&level, in->file.data, in->file.size, err);
    PROMISE((status == SURF_OK) == (level.face_keys != NULL));
    for (size_t i = 0; level.face_keys && i < level.texinfo_count; i++)
        PROMISE(isfinite(level.face_keys[i].minlight + level.face_keys[i].phong_angle));
    surf_arena_free(&level.arena);
    return status;
}

static surf_status read_bsp(reading *in, surf_error *err) {
    surf_bsp_file file;
    surf_level *level;
    SURF_TRY(surf_bsp_open(in->file, &file, err));
    SURF_TRY(surf_bsp_read(&file, in->side.data != NULL, &level, err));
    surf_status status = in->side.data ? surf_lit_apply(level, in->side, err) : SURF_OK;
    if (status == SURF_OK) walk_level(level);
    surf_level_destroy(level);
    return status;
}

static surf_status read_wad(reading *in, surf_error *err) {
    surf_wad wad;
    SURF_TRY(surf_wad_read(in->file, &in->arena, &wad, err));
    for (size_t i = 0; i < wad.texture_count; i++) walk_texture(&wad.textures[i]);
    return SURF_OK;
}

static surf_status read_pak(reading *in, surf_error *err) {
    surf_pak pak;
    SURF_TRY(surf_pak_open(in->file, &pak, err));
    for (size_t i = 0; i < pak.count; i++) {
        surf_pak_entry entry = surf_pak_at(&pak, i);
        touch(entry.bytes.data, entry.bytes.size);
        PROMISE(surf_pak_find(&pak, entry.name).data);
    }
    return SURF_OK;
}

/* An entry without its key and checksum, which no change would get past. */
static surf_status read_cache(reading *in, surf_error *err) {
    job_outcome outcome;
    bool whole = outcome_decode_body(in->file, &outcome);
    for (size_t i = 0; whole && i < outcome.results.count; i++)
        touch(outcome.results.items[i].file.data, outcome.results.items[i].file.size);
    for (size_t i = 0; whole && i < outcome.warnings.count; i++)
        PROMISE(strlen(outcome.warnings.items[i]) < in->file.size);
    outcome_free(&outcome);
    return whole ? SURF_OK : surf_fail(err, SURF_E_FORMAT, "a miss");
}

static void walk_model(const surf_model *model) {
    for (size_t i = 0; i < model->triangle_count; i++)
        PROMISE(model->material_of[i] < model->material_count &&
                model->object_of[i] < model->object_count);
    for (size_t i = 0; i < 3 * model->triangle_count; i++) {
        surf_vec3 at = model->positions[i], normal = model->normals[i];
        PROMISE(isfinite(at.x + at.y + at.z) && isfinite(normal.x + normal.y + normal.z));
        PROMISE(!model->uvs[0] || isfinite(model->uvs[0][i].x + model->uvs[0][i].y));
    }
}

static surf_status read_obj(reading *in, surf_error *err) {
    surf_model *model;
    SURF_TRY(surf_obj_read(in->file, (surf_side_reader){read_side, in}, &model, NULL, err));
    walk_model(model);
    surf_model_destroy(model);
    return SURF_OK;
}

static surf_status read_gltf(reading *in, surf_error *err) {
    surf_model *model;
    gltf_notes notes;
    SURF_TRY(gltf_read(in->file, (surf_side_reader){read_side, in}, true, &model, &notes, err));
    walk_model(model);
    const surf_picture *picture;
    for (size_t i = 0; (picture = surf_asset_picture(model->owned_asset, i)); i++)
        touch(picture->bytes, picture->size);
    surf_model_destroy(model);
    return SURF_OK;
}

static surf_status decode_nothing(void *user, const surf_picture *picture, surf_image **out,
                                  surf_error *err) {
    (void)user, (void)picture, (void)err;
    *out = NULL;
    return SURF_OK;
}

/* Reads it whole, and writes it back with every material described and every vertex gathered. */
static surf_status rewrite_gltf(reading *in, surf_error *err) {
    surf_asset *asset;
    surf_side_reader side = {read_side, in};
    SURF_TRY(gltf_read_asset(in->file, side, GLTF_WHOLE, NULL, &asset, &(gltf_notes){0}, err));
    asset->codec.decode = decode_nothing;
    for (size_t i = 0; i < asset->materials.count; i++) {
        asset->materials.items[i].changed = true;
        asset->materials.items[i].textures[SURF_TEXTURE_BASE_COLOR].wrap[0] = SURF_TEXTURE_MIRROR;
    }
    for (size_t i = 0; i < asset->primitives.count; i++) {
        surf_primitive *primitive = &asset->primitives.items[i];
        if (primitive->vertex_count <= 3 * primitive->triangle_count)
            primitive->source_vertices = primitive->indices;
    }
    gltf_written written;
    surf_status status = gltf_write(NULL, asset, &(gltf_request){.pictures = side}, &written, err);
    touch(written.file.data, written.file.size);
    gltf_written_free(&written);
    surf_asset_destroy(asset);
    return status;
}

static const reader readers[] = {
    {"recipe", read_recipe},     {"plan", read_plan},       {"fnv", read_fnv},
    {"palette", read_palette},   {"png", read_png},         {"picture", read_picture},
    {"gpu", read_gpu},           {"bsp", read_bsp},         {"wad", read_wad},
    {"textures", read_textures}, {"texinfo", read_texinfo}, {"obj", read_obj},
    {"gltf", read_gltf},         {"rewrite", rewrite_gltf}, {"pak", read_pak},
    {"cache", read_cache},
};

const reader *reader_named(const char *name) {
    for (size_t i = 0; i < SURF_COUNT(readers); i++)
        if (strcmp(readers[i].name, name) == 0) return &readers[i];
    return NULL;
}

/* A block of just this size, so that a sanitizer sees a read past its end. */
static surf_bytes exact_copy(const uint8_t *bytes, size_t size) {
    uint8_t *copy = malloc(size ? size : 1);
    PROMISE(copy);
    if (size) memcpy(copy, bytes, size);
    return (surf_bytes){copy, size};
}

surf_status reader_run(const reader *r, surf_bytes data, surf_error *err) {
    size_t mark_size = strlen(READER_SIDE_MARK);
    const uint8_t *mark = memmem(data.data, data.size, READER_SIDE_MARK, mark_size);
    reading in = {.file = exact_copy(data.data, mark ? (size_t)(mark - data.data) : data.size)};
    if (mark) in.side = exact_copy(mark + mark_size, data.size - in.file.size - mark_size);
    *err = (surf_error){0};
    surf_status status = r->read(&in, err);
    PROMISE(status == SURF_OK || (err->status == status && *err->message));
    surf_arena_free(&in.arena);
    free((void *)in.file.data);
    free((void *)in.side.data);
    return status;
}
