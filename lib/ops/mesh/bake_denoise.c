/* Takes the grain of sampling out of a map that rays made.
 *
 * A texel is averaged with opposite pairs of its neighbours, and only with pairs that differ from
 * it by no more than grain would. So slopes keep their values and edges stay sharp, and no texel
 * moves by much more than its own error, whatever lies beside it in the picture. */
#include "ops/mesh/baker.h"

#include "base/parallel.h"
#include "image/image.h"

#define PASSES 2

typedef struct denoise_pass {
    const surf_image *from;
    surf_image *to;
    const uint8_t *cover;
    int32_t grain; /* in the picture's own steps */
} denoise_pass;

static int32_t sample_at(const surf_image *image, size_t index) {
    return surf_image_is_deep(image) ? ((const uint16_t *)image->pixels)[index]
                                     : ((const uint8_t *)image->pixels)[index];
}

static size_t channels_of(const surf_image *image) {
    return surf_format_size(image->format) / (surf_image_is_deep(image) ? 2 : 1);
}

static bool within(int32_t value, int32_t limit) {
    return value >= -limit && value <= limit;
}

/* The steps to those of a texel's neighbours whose opposite is covered too. */
static size_t find_pairs(const denoise_pass *pass, size_t x, size_t y, size_t steps[4]) {
    size_t width = pass->from->width, texel = y * width + x, count = 0;
    bool across = x > 0 && x + 1 < width, down = y > 0 && y + 1 < pass->from->height;
    const size_t all[4] = {across ? 1 : 0, down ? width : 0, across && down ? width + 1 : 0,
                           across && down ? width - 1 : 0};
    for (int i = 0; i < 4; i++)
        if (all[i] && pass->cover[texel - all[i]] && pass->cover[texel + all[i]])
            steps[count++] = all[i];
    return count;
}

static void denoise_texel(const denoise_pass *pass, size_t x, size_t y) {
    size_t steps[4], pairs = find_pairs(pass, x, y, steps), channels = channels_of(pass->from);
    for (size_t k = 0; k < SURF_MIN(channels, 3); k++) {
        size_t index = (y * pass->from->width + x) * channels + k;
        int32_t own = sample_at(pass->from, index), sum = own, count = 1;
        for (size_t i = 0; i < pairs; i++) {
            int32_t a = sample_at(pass->from, index - steps[i] * channels);
            int32_t b = sample_at(pass->from, index + steps[i] * channels);
            if (!within(a + b - 2 * own, 2 * pass->grain) || !within(a - b, 4 * pass->grain))
                continue;
            sum += a + b;
            count += 2;
        }
        int32_t mean = (sum + count / 2) / count;
        if (surf_image_is_deep(pass->to))
            ((uint16_t *)pass->to->pixels)[index] = (uint16_t)mean;
        else
            ((uint8_t *)pass->to->pixels)[index] = (uint8_t)mean;
    }
}

static void denoise_rows(void *user, surf_chunk rows) {
    const denoise_pass *pass = user;
    for (size_t y = rows.begin; y < rows.end; y++)
        for (size_t x = 0; x < pass->from->width; x++)
            if (pass->cover[y * pass->from->width + x]) denoise_texel(pass, x, y);
}

surf_status surf_denoise_map(surf_context *ctx, const uint8_t *cover, uint32_t rays,
                             surf_image *image, surf_error *err) {
    surf_image *spare;
    SURF_TRY(surf_image_convert(image, image->format, &spare, err));
    /* A lattice's error falls as rays^-0.75. This is about five standard deviations of it. */
    double grain = 2 / sqrt(rays * sqrt(rays)) * (surf_image_is_deep(image) ? 65535 : 255);
    for (int i = 0; i < PASSES; i++) {
        denoise_pass pass = {i ? spare : image, i ? image : spare, cover, (int32_t)(grain + 0.5)};
        surf_parallel_for(ctx, image->height, 16, denoise_rows, &pass);
    }
    surf_image_destroy(spare);
    return SURF_OK;
}
