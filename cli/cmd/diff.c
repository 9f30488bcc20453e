/* diff: compares two pictures, with tolerances. */
#include "base/text.h"
#include "cmd/command.h"
#include "codec/picture/picture.h"
#include "report/console.h"
#include "report/difference.h"
#include "sys/file.h"
#include "sys/path.h"
#include "sys/stage.h"

typedef struct diff_settings {
    const char *out;
    double tolerance, max_percent;
    uint32_t max_texels;
    bool quiet;
} diff_settings;

static const usage_flag flags[] = {
    {"out", 'o', FLAG_FILE, offsetof(diff_settings, out), "DIFF.png",
     .help = "Draw where they differ, from yellow to red at the largest step."},
    {"tolerance", 0, FLAG_NUMBER, offsetof(diff_settings, tolerance), "STEPS",
     "How far a channel may be off before its texel differs, in 255ths at either depth.",
     .max = 255},
    {"max-texels", 0, FLAG_COUNT, offsetof(diff_settings, max_texels), "N",
     "Pass if no more than this many texels differ.", .max = UINT32_MAX},
    {"max-percent", 0, FLAG_NUMBER, offsetof(diff_settings, max_percent), "X",
     "Pass if no more than this share of the texels differs.", .max = 100},
    {"quiet", 'q', FLAG_SWITCH, offsetof(diff_settings, quiet),
     .help = "Answer by the exit status alone."},
    {0},
};

static surf_status read_picture(const char *path, const char *out, surf_image **image,
                                surf_error *err) {
    surf_arena arena = {0};
    surf_bytes file = {0};
    bool replaced = out && strcmp(path_identity(&arena, path), path_identity(&arena, out)) == 0;
    surf_status status;
    if (arena.failed)
        status = surf_out_of_memory(err);
    else if (replaced)
        status = surf_fail(err, SURF_E_ARGUMENT, "-o would replace this input; name another file");
    else
        status = file_read(path, FILE_SIZE_LIMIT, &arena, &file, err);
    if (status == SURF_OK) status = picture_decode_any(file, path, image, err);
    if (status != SURF_OK) surf_error_in_file(err, path);
    surf_arena_free(&arena);
    return status;
}

static surf_status write_picture(const diff_settings *settings, const surf_image *a,
                                 const surf_image *b, surf_error *err) {
    surf_context *ctx = NULL;
    surf_buffer png = {0};
    SURF_TRY(surf_context_create(NULL, &ctx, err));
    surf_status status = difference_encode(ctx, a, b, settings->tolerance, &png, err);
    if (status == SURF_OK) status = file_write(settings->out, surf_buffer_bytes(&png), err);
    surf_buffer_free(&png);
    surf_context_destroy(ctx);
    return status;
}

static int compare(const diff_settings *settings, const surf_image *a, const surf_image *b) {
    surf_buffer said = {0};
    surf_error err = {0};
    bool passes = false;
    if (surf_image_same_size(a, b)) {
        if (settings->out && write_picture(settings, a, b, &err) != SURF_OK)
            return console_error(&err);
        surf_difference d = surf_image_compare(a, b, settings->tolerance);
        passes = d.differing <= settings->max_texels ||
                 100.0 * (double)d.differing <= settings->max_percent * (double)d.texels;
        difference_describe(&said, &d);
        surf_put_text(&said, passes && d.largest ? "; this is within the tolerances\n" : "\n");
    } else {
        surf_put_format(&said, "the sizes differ: %u x %u and %u x %u%s\n", a->width, a->height,
                        b->width, b->height, settings->out ? ", so nothing is drawn" : "");
    }
    if (settings->quiet) surf_buffer_free(&said);
    int status = console_print(&said);
    return status ? status : passes ? 0 : EXIT_DIFFERENT;
}

static int run(const command *self, void *values, const arguments *given, surf_arena *arena) {
    (void)self, (void)arena;
    const diff_settings *settings = values;
    if (given->operand_count != 2)
        return console_bad_usage("name two pictures: surftool diff A.png B.png");
    if (settings->out && !surf_ends_with(settings->out, ".png"))
        return console_bad_usage("-o names a picture here, so `%s` must end in .png",
                                 settings->out);
    surf_image *a = NULL, *b = NULL;
    surf_error err = {0};
    bool both = read_picture(given->operands[0], settings->out, &a, &err) == SURF_OK &&
                read_picture(given->operands[1], settings->out, &b, &err) == SURF_OK;
    int status = both ? compare(settings, a, b) : console_error(&err);
    surf_image_destroy(a);
    surf_image_destroy(b);
    return status;
}

const command diff_command = {
    .usage = {.name = "diff",
              .operands = "A.png B.png",
              .summary = "Compare the RGBA pixels of two pictures",
              .examples = SURF_CHOICES("surftool diff old.png new.png -o where.png",
                                       "surftool diff a.png b.png --tolerance 2 --max-percent 0.1"),
              .flags = USAGE_FLAGS(flags)},
    .settings_size = sizeof(diff_settings),
    .run = run,
};
