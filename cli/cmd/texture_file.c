#include "cmd/texture_file.h"

#include "base/parallel.h"
#include "base/table.h"
#include "base/text.h"
#include "geom/level/textures.h"
#include "job/template.h"

const char *const texture_file_endings[] = {".wad", ".bsp", NULL};

const surf_option texture_file_options[] = {
    {"input", SURF_VALUE(texture_file_keys, input), .flags = SURF_REQUIRED,
     .help = "A Quake or Half-Life WAD or map. A path may lead into a PAK."},
    {"textures", SURF_LIST(texture_file_keys, patterns, pattern_count), .max_count = 4096,
     .init_text = "all",
     .help = "Patterns of texture names, with `*` and `?`, in any letter case. One that fits a "
             "frame takes its whole animation."},
    {"palette", SURF_VALUE(texture_file_keys, palette),
     .help = "Quake's palette, which its files need unless the WAD holds one."},
    {0},
};

static const char *port_of(bool is_map) {
    return is_map ? "map" : "wad";
}

surf_status texture_file_check(job *job, const texture_file_keys *keys, const char *picture_port,
                               surf_error *err) {
    bool is_map = job_input_kind(keys->input) == JOB_FILE_MAP;
    if (job_names(job, port_of(!is_map)))
        return JOB_REFUSE(job, keys->input, err,
                          "the input is a %s, and comes back as one; end the output's path in %s",
                          is_map ? "map" : "WAD", is_map ? ".bsp" : ".wad");
    job_drop(job, port_of(!is_map));
    if (!job_names(job, picture_port)) job_drop(job, picture_port);
    if (keys->patterns && keys->pattern_count == 0)
        return JOB_REFUSE(job, keys->patterns, err, "`textures` is empty; list some, or remove it");
    return SURF_OK;
}

bool texture_file_is_written(const job *job) {
    return job_wants(job, "wad") || job_wants(job, "map");
}

static surf_status check_content(job *job, const texture_file_keys *keys, surf_error *err) {
    surf_bytes bytes = job_bytes(keys->input);
    bool is_map = job_input_kind(keys->input) == JOB_FILE_MAP;
    if (job_wants(job, port_of(!is_map)))
        return surf_fail(err, SURF_E_FORMAT, "this is a %s; end its name in %s",
                         is_map ? "map" : "WAD", is_map ? ".bsp" : ".wad");
    if (is_map || (bytes.size >= 4 && memcmp(bytes.data, "WAD", 3) == 0)) return SURF_OK;
    return surf_fail(err, SURF_E_FORMAT,
                     "this is not a WAD2 or WAD3 file; give a Quake or Half-Life texture WAD");
}

surf_status texture_file_read(job *job, const texture_file_keys *keys, surf_textures **out,
                              surf_error *err) {
    const surf_palette *palette;
    surf_bytes bytes = job_bytes(keys->input);
    *out = NULL;
    SURF_TRY(job_blame(keys->input, check_content(job, keys, err), err));
    SURF_TRY(job_palette(job, keys->palette, &palette, err));
    SURF_TRY(
        job_blame(keys->input, surf_textures_read(bytes.data, bytes.size, palette, out, err), err));
    if (!keys->patterns) return SURF_OK;
    surf_status status = surf_textures_choose(*out, keys->patterns, keys->pattern_count, err);
    if (status == SURF_OK) return SURF_OK;
    surf_textures_destroy(*out);
    *out = NULL;
    return JOB_AT(job, keys->patterns, status, err);
}

static void report_choice(job *job, const texture_file_keys *keys, const surf_textures *textures) {
    surf_context *ctx = job_context(job);
    size_t changed = 0, elsewhere = 0;
    for (const surf_stored_texture *t = textures->all; t < textures->all + textures->all_count;
         t++) {
        changed += surf_texture_may_change(t);
        elsewhere += t->chosen && !t->mips[0] && t->kind <= SURF_TEXTURE_MASKED;
    }
    job_fact_int(job, "textures", (int64_t)changed);
    job_fact_int(job, "spared_textures", (int64_t)(textures->chosen_count - changed));
    if (keys->palette && textures->is_half_life)
        surf_warn(ctx, "%s: `palette` has no effect, since Half-Life's textures have their own",
                  job_input_name(keys->input));
    if (elsewhere)
        surf_warn(ctx,
                  "%s: %zu %s no pixels here, and cannot be changed; give the WAD that holds them "
                  "as an input",
                  job_input_name(keys->input), elsewhere,
                  elsewhere == 1 ? "texture has" : "textures have");
    else if (!textures->chosen_count)
        surf_warn(ctx, "%s holds no textures; give the WADs that it uses as inputs",
                  job_input_name(keys->input));
    else if (texture_file_is_written(job) && !changed)
        surf_warn(ctx,
                  "%s has no texture to change; sky, liquid and tool ones are left as they are",
                  job_input_name(keys->input));
}

/* Engines ignore letter case, and so do some disks. NULL when out of memory. */
static const char *file_name_of(surf_arena *arena, const char *name) {
    const char *pattern = "";
    template_parse(arena, "<name>", (template_words){0}, JOB_NAME, &pattern, NULL);
    const char *safe = template_fill(arena, pattern, (surf_place){.name = name});
    char *lower = surf_arena_copy(arena, safe, strlen(safe));
    for (char *c = lower; c && *c; c++) *c = surf_lower(*c);
    return arena->failed ? NULL : lower;
}

/* Of textures that would have one file, the first is exported. */
static surf_status list_exports(job *job, const surf_textures *textures, surf_table *taken,
                                texture_exports *exports, surf_error *err) {
    size_t count = surf_textures_count(textures), repeats = 0;
    const char *repeated = NULL;
    exports->indices = SURF_NEW(job_arena(job), size_t, count);
    for (size_t i = 0; i < count; i++) {
        const char *name = file_name_of(job_arena(job), surf_textures_name(textures, i));
        void **slot = name ? surf_table_slot(taken, name) : NULL;
        if (!slot) return surf_out_of_memory(err);
        if (!*slot) exports->indices[exports->count++] = i;
        if (*slot && repeats++ == 0) repeated = name;
        *slot = taken;
    }
    if (repeats)
        surf_warn(job_context(job),
                  "%zu %s the file name of an earlier one, such as %s, and only the first is "
                  "exported; rename the others",
                  repeats, repeats == 1 ? "texture has" : "textures have", repeated);
    return SURF_OK;
}

surf_status texture_file_expect(job *job, const texture_file_keys *keys,
                                const surf_textures *textures, const surf_place *takes,
                                size_t take_count, texture_exports *exports, surf_error *err) {
    report_choice(job, keys, textures);
    if (!job_wants(job, exports->port)) return SURF_OK;
    surf_table taken = {0};
    surf_status status = list_exports(job, textures, &taken, exports, err);
    surf_table_free(&taken);
    SURF_TRY(status);
    size_t count = exports->count * take_count;
    surf_place *places = SURF_NEW(job_arena(job), surf_place, count);
    if (!places) return surf_out_of_memory(err);
    for (size_t i = 0; i < count; i++) {
        places[i] = takes[i % take_count];
        places[i].name = surf_textures_name(textures, exports->indices[i / take_count]);
    }
    return job_expect(job, exports->port, places, count, err);
}

typedef struct exporting {
    job *job;
    const surf_textures *textures;
    const texture_exports *exports;
    surf_place take;
    const surf_convert_params *convert;
} exporting;

static surf_status export_texture(void *user, surf_chunk chunk, surf_error *err) {
    const exporting *e = user;
    size_t index = e->exports->indices[chunk.index];
    surf_place place = e->take;
    place.name = surf_textures_name(e->textures, index);
    surf_image *picture, *converted = NULL;
    SURF_TRY(surf_textures_picture(e->textures, index, &picture, err));
    surf_status status =
        e->convert ? surf_convert_image(job_context(e->job), picture, e->convert, &converted, err)
                   : SURF_OK;
    if (status == SURF_OK)
        status =
            job_emit_image(e->job, e->exports->port, place, converted ? converted : picture, err);
    surf_image_destroy(picture);
    surf_image_destroy(converted);
    return status;
}

surf_status texture_file_emit(job *job, const surf_textures *textures,
                              const texture_exports *exports, surf_place take,
                              const surf_convert_params *convert, surf_error *err) {
    size_t size;
    const void *file = surf_textures_file(textures, &size);
    SURF_TRY(
        job_emit_bytes(job, port_of(textures->is_map), SURF_ONLY, (surf_bytes){file, size}, err));
    return surf_parallel_try(job_context(job), "export", exports->count, 1, export_texture,
                             &(exporting){job, textures, exports, take, convert}, err);
}
