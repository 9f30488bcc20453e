/* The one job that a command line without a recipe stands for. */
#include "job/running.h"

#include "base/text.h"
#include "job/matches.h"
#include "job/overrides.h"
#include "sys/path.h"

static surf_status key_for_input(const job_operation *operation, const char *path, const char **key,
                                 surf_error *err) {
    uint8_t start[4096];
    job_file_kind kind = source_kind(file_peek(path, start, sizeof start), path);
    *key = kind == JOB_FILE_MAP ? "map" : kind == JOB_FILE_MODEL ? "model" : "input";
    const job_mode *const *mode = operation->modes;
    for (; *mode && kind == JOB_FILE_MAP; mode++)
        if ((*mode)->when_endings && choice_index((*mode)->when_endings, ".bsp") >= 0)
            *key = (*mode)->when_key;
    mode = operation->modes;
    while (*mode && !surf_options_find((*mode)->options, *key, NULL)) mode++;
    if (*mode && kind != JOB_FILE_PAK) return SURF_OK;
    if (kind == JOB_FILE_PAK)
        surf_error_set(err, SURF_E_ARGUMENT, 0, 0,
                       "name a file inside the PAK, as in %s/maps/start.bsp; `surftool info` lists "
                       "them",
                       path);
    else
        surf_error_set(err, SURF_E_ARGUMENT, 0, 0, "`%s` takes no %s; see `surftool %s --help`",
                       operation->name, *key, operation->name);
    surf_error_in_file(err, path);
    return SURF_E_ARGUMENT;
}

static void add_key(batch *b, doc_node *keys, const char *key, const char *text) {
    doc_node added = override_at(&b->arena, key, override_text(text));
    *keys = override_merge(&b->arena, keys, &added);
}

/* The folder of the main input, or of the PAK that holds it. */
static const char *folder_of_main_input(batch *b, const doc_node *keys) {
    const char *key = bind_choose_mode(b->request.only, keys)->main_input;
    const doc_node *node = key ? doc_get(keys, key) : NULL;
    if (node && node->kind == DOC_MAP && node->count) node = doc_value(node, 0);
    if (!node || node->kind != DOC_TEXT) return ".";
    const char *pak = source_pak_of(&b->arena, node->text);
    const char *folder = path_folder(&b->arena, path_join(&b->arena, ".", pak ? pak : node->text));
    return strpbrk(folder, "*?") ? "." : folder;
}

/* Nobody means a new folder by wall.jpg. */
static surf_status check_out(const char *out, surf_error *err) {
    const char *const *others =
        SURF_CHOICES(".jpg", ".jpeg", ".bmp", ".gif", ".tif", ".tiff", ".webp", ".ktx", ".obj");
    if (!out || choice_index(others, path_extension(out)) < 0 || file_look(out).kind == FILE_FOLDER)
        return SURF_OK;
    return surf_fail(err, SURF_E_ARGUMENT,
                     "%s files are not written; end %s in " PICTURE_WRITTEN_ENDINGS
                     " for a picture, in .glb or .gltf for a model, or in / for a folder",
                     path_extension(out), out);
}

surf_status plan_one_off(batch *b, recipe *r, surf_error *err) {
    const char *out = b->settings.out;
    SURF_TRY(check_out(out, err));
    if (b->settings.prune || b->settings.join || doc_get(b->request.keys, "preset"))
        return surf_fail(err, SURF_E_ARGUMENT, "--%s needs a recipe; `surftool init %s` writes one",
                         b->settings.prune  ? "prune"
                         : b->settings.join ? "join"
                                            : "preset",
                         b->request.only->name);
    doc_node keys = {.kind = DOC_MAP, .from_flag = true};
    if (b->request.path_count) {
        const char *key;
        SURF_TRY(key_for_input(b->request.only, b->request.paths[0], &key, err));
        const doc_node *again = doc_get(b->request.keys, key);
        if (again && again->kind == DOC_TEXT)
            return surf_fail(err, SURF_E_ARGUMENT,
                             "both %s and --%s %s name the input; leave out one",
                             b->request.paths[0], key, again->text);
        add_key(b, &keys, key, b->request.paths[0]);
    }
    bool is_picture = out && picture_is_written(out) &&
                      (surf_ends_with(out, ".png") || file_look(out).kind != FILE_FOLDER);
    if (is_picture ||
        (out && choice_index(SURF_CHOICES(".bsp", ".lit", ".lux", ".wad", ".glb", ".gltf"),
                             path_extension(out)) >= 0)) {
        add_key(b, &keys, "output", out);
        do out = path_folder(&b->arena, out);
        while (surf_find_word(out, "<dir>"));
    }
    doc_node all = b->request.keys ? override_merge(&b->arena, &keys, b->request.keys) : keys;
    r->shown.stem = b->request.only->name;
    r->shown.folder = r->shown.out =
        path_join(&b->arena, ".", out ? out : folder_of_main_input(b, &all));
    task t = {.recipe = r, .shown = {&r->shown, .operation = b->request.only}};
    return plan_job(b, &t, &(job_rules){.keys = keys}, err);
}
