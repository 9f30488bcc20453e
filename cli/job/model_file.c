#include "job/model_file.h"

#include "base/text.h"
#include "codec/picture/picture.h"
#include "format/obj.h"
#include "geom/asset/mix.h"
#include "job/running.h"

static surf_status refuse_other_formats(surf_bytes file, const char *name, surf_error *err) {
    static const struct {
        const char *title, *ending, *magic;
    } formats[] = {{"FBX", ".fbx", "Kaydara FBX"},
                   {"FBX", ".fbx", "; FBX"},
                   {"Blender", ".blend", "BLENDER"},
                   {"Draco", ".drc", "DRACO"},
                   {"PLY", ".ply", "ply\n"},
                   {"STL", ".stl", "solid "},
                   {"USD", ".usdc", "PXR-USDC"},
                   {"USD", ".usda", "#usda"},
                   {"USD", ".usd", NULL},
                   {"USD", ".usdz", NULL},
                   {"COLLADA", ".dae", NULL},
                   {"3DS", ".3ds", NULL},
                   {"3ds Max", ".max", NULL},
                   {"Alembic", ".abc", "Ogawa"},
                   {"Maya", ".ma", "//Maya"},
                   {"Maya", ".mb", NULL}};
    if (surf_bytes_begin(file, "version https://git-lfs", 23))
        return surf_fail(err, SURF_E_FORMAT, "this is a Git LFS pointer; run `git lfs pull`");
    for (size_t i = 0; i < SURF_COUNT(formats); i++) {
        const char *magic = formats[i].magic;
        if (surf_ends_with(name, formats[i].ending) ||
            (magic && surf_bytes_begin(file, magic, strlen(magic))))
            return surf_fail(err, SURF_E_FORMAT,
                             "%s files are not read as models; export it as glTF, GLB or OBJ",
                             formats[i].title);
    }
    const picture_codec *picture = picture_codec_of(file);
    if (picture || (picture = picture_codec_for(name)))
        return surf_fail(err, SURF_E_FORMAT,
                         "%s files are not read as models; export it as glTF, GLB or OBJ",
                         picture->title);
    if (surf_ends_with(name, ".glb"))
        return surf_fail(err, SURF_E_FORMAT,
                         "it does not begin as a GLB file does; copy or export it again");
    return SURF_OK;
}

static bool is_gltf(surf_bytes file) {
    size_t at = 0;
    while (at < file.size && (file.data[at] <= ' ' || file.data[at] >= 0x80)) at++;
    return surf_bytes_begin(file, "glTF", 4) || (at < file.size && file.data[at] == '{');
}

/* An OBJ's model is kept as it is read, since indexing it would reorder its triangles. */
static surf_status read_obj(model_file *file, gltf_detail detail, const double *origin,
                            surf_error *err) {
    SURF_TRY(surf_obj_read_from(origin, job_bytes(file->input), job_side_reader(file->input),
                                &file->obj, &file->losses, err));
    surf_model *model = file->obj;
    SURF_TRY(detail == GLTF_WHOLE ? surf_asset_from_model(model, &file->asset, err)
                                  : surf_asset_create(&file->asset, err));
    surf_asset *asset = file->asset;
    memcpy(asset->origin, model->origin, sizeof asset->origin);
    for (size_t i = asset->materials.count; i < model->material_count; i++)
        if (!SURF_PUSH(asset->materials, model->materials[i])) return surf_out_of_memory(err);
    SURF_TRY(surf_obj_share_pictures(asset, asset->materials.items, asset->materials.count, err));
    for (size_t i = 0; i < model->material_count; i++)
        model->materials[i] = asset->materials.items[i];
    return SURF_OK;
}

static surf_status decode(model_file *file, gltf_detail detail, surf_error *err) {
    surf_bytes bytes = job_bytes(file->input);
    const char *name = job_input_name(file->input);
    const double *origin = file->job->has_origin ? file->job->origin : NULL;
    if (!is_gltf(bytes)) SURF_TRY(refuse_other_formats(bytes, name, err));
    if (!is_gltf(bytes) && !surf_ends_with(name, ".gltf"))
        return read_obj(file, detail, origin, err);
    return gltf_read_asset(bytes, job_side_reader(file->input), detail, origin, &file->asset,
                           &file->notes, err);
}

static void close_file(void *object) {
    model_file *file = object;
    surf_asset_destroy(file->asset);
    surf_model_destroy(file->obj);
}

static void warn_of_extensions(const model_file *file) {
    const char *unread = file->notes.unread;
    if (!unread && surf_options_find(file->job->task->mode->options, "model_lights", NULL))
        unread = file->notes.unread_lights;
    if (unread)
        surf_warn(job_context(file->job),
                  "%s: the extension %.80s is not read, so the result will not show it; export "
                  "plain meshes, materials and punctual lights",
                  job_input_name(file->input), unread);
}

surf_status model_file_open(job *job, const job_input *input, gltf_detail detail, model_file **out,
                            surf_error *err) {
    model_file *file = *out = SURF_NEW(job_arena(job), model_file, 1);
    if (!file) return surf_out_of_memory(err);
    file->job = job;
    file->input = input;
    SURF_TRY(job_defer(job, close_file, file, err));
    if (!input) return SURF_OK;
    SURF_TRY(job_blame(input, decode(file, detail, err), err));
    job_set_origin(job, file->asset->origin);
    model_file_serve(file, file->asset);
    warn_of_extensions(file);
    file->lost = SURF_NEW(job_arena(job), bool, file->asset->pictures.count);
    if (!file->lost) return surf_out_of_memory(err);
    file->picture_count = file->asset->pictures.count;
    if (file->notes.skinned) job_fact_text(job, "skin", "in its joints' pose");
    if (file->notes.other_primitives)
        job_fact_int(job, "skipped_primitives", (int64_t)file->notes.other_primitives);
    return SURF_OK;
}

void model_file_warn_of_materials(const model_file *file) {
    surf_context *ctx = job_context(file->job);
    const char *name = job_input_name(file->input);
    const surf_obj_losses *losses = &file->losses;
    if (losses->library)
        surf_warn(ctx, "%s: %s is missing, so its materials are plain; keep it beside the model",
                  name, losses->library);
    if (losses->material)
        surf_warn(ctx,
                  "%s: its MTL file has no material `%.80s`%s, which is left plain; export the two "
                  "together, or spell `usemtl` as `newmtl` does",
                  name, losses->material, losses->material_count > 1 ? ", among others" : "");
    if (file->notes.high_uv_sets)
        surf_warn(ctx,
                  "%s: left out textures past the limit of %d UV sets; move them to a lower one",
                  name, SURF_MAX_UV_SETS);
}

void model_file_warn_of_bumps(const model_file *file) {
    for (size_t i = 0; file->asset && i < file->asset->mixes.count; i++) {
        const surf_mix *mix = &file->asset->mixes.items[i];
        if (mix->declined)
            surf_warn(job_context(file->job),
                      "%s: left out %s, a bump map of heights; make a normal map of it with "
                      "`surftool convert`",
                      job_input_name(file->input), mix->parts[0].name);
    }
}
