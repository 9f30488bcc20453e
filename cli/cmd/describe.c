#include "cmd/describe.h"

#include "base/text.h"
#include "format/gpu_file.h"
#include "format/pak.h"
#include "image/gpu/params.h"

#include <inttypes.h>
#include <stdio.h>

static void describe_alpha(job *job, const surf_image *image) {
    int64_t clear = 0, partial = 0;
    for (uint32_t y = 0; y < image->height; y++) {
        for (uint32_t x = 0; x < image->width; x++) {
            uint16_t rgba[4];
            surf_image_read16(image, x, y, 1, rgba);
            clear += !rgba[3];
            partial += rgba[3] && rgba[3] < UINT16_MAX;
        }
    }
    job_fact_int(job, "transparent_texels", clear);
    job_fact_int(job, "translucent_texels", partial);
}

static void describe_indices(job *job, const surf_image *image) {
    bool used[256] = {0};
    int64_t count = 0;
    for (size_t i = 0; i < surf_image_area(image); i++)
        used[((const uint8_t *)image->pixels)[i]] = true;
    for (size_t i = 0; i < SURF_COUNT(used); i++) count += used[i];
    job_fact_int(job, "palette_entries", image->palette.count);
    job_fact_int(job, "entries_used", count);
}

static void describe_file(job *job, surf_bytes file) {
    job_fact_text(job, "file_type", picture_codec_of(file)->title);
    surf_gpu_picture blocks;
    if (surf_gpu_file_read(file, &blocks, NULL) != SURF_OK) return;
    job_fact_text(job, "encoding", surf_gpu_format_names[blocks.format]);
    job_fact_text(job, "curve", blocks.srgb ? "sRGB" : "linear");
    job_fact_int(job, "levels", blocks.level_count);
}

surf_status describe_picture(job *job, const job_input *input, surf_error *err) {
    static const char *const formats[] = {"indexed", "grey", "grey", "colour", "colour", "light"};
    const surf_image *image;
    SURF_TRY(job_any_image(job, input, &image, err));
    job_fact_text(job, "kind", "picture");
    describe_file(job, job_bytes(input));
    job_fact_int(job, "width", image->width);
    job_fact_int(job, "height", image->height);
    job_fact_text(job, "format", formats[image->format]);
    job_fact_int(job, "depth",
                 image->format == SURF_RGBA32F ? 32
                 : surf_image_is_deep(image)   ? 16
                                               : 8);
    if (image->format == SURF_INDEXED8) describe_indices(job, image);
    describe_alpha(job, image);
    if (image->has_grab) {
        job_fact_int(job, "offset.x", image->grab[0]);
        job_fact_int(job, "offset.y", image->grab[1]);
    }
    char digest[17];
    snprintf(digest, sizeof digest, "%016" PRIx64, surf_image_digest(image));
    job_fact_text(job, "digest", digest);
    return SURF_OK;
}

surf_status describe_palette(job *job, const job_input *input, surf_error *err) {
    size_t size = job_bytes(input).size;
    if (size >= 1024 && size % 256 < 2 && surf_ends_with(job_input_name(input), ".lmp")) {
        job_fact_text(job, "kind", "light table");
        job_fact_int(job, "rows", (int64_t)(size / 256));
        return SURF_OK;
    }
    const surf_palette *palette;
    SURF_TRY(job_palette(job, input, &palette, err));
    job_fact_text(job, "kind", "palette");
    job_fact_int(job, "entries", palette->count);
    for (uint32_t i = 0; i < palette->count; i++) {
        const uint8_t *c = palette->rgba[i];
        char color[10];
        snprintf(color, sizeof color, "#%02x%02x%02x%02x", c[0], c[1], c[2], c[3]);
        if (c[3] == 255) color[7] = '\0';
        job_fact_text(job, "colors[]", color);
    }
    return SURF_OK;
}

surf_status describe_pak(job *job, const job_input *input, surf_error *err) {
    surf_pak pak;
    SURF_TRY(job_blame(input, surf_pak_open(job_bytes(input), &pak, err), err));
    job_fact_text(job, "kind", "PAK");
    job_fact_int(job, "entries", (int64_t)pak.count);
    for (size_t i = 0; i < pak.count; i++) {
        surf_pak_entry entry = surf_pak_at(&pak, i);
        job_fact_text(job, "files[]", entry.name);
    }
    return SURF_OK;
}
