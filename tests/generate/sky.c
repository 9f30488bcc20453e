/* Makes sky.hdr: a small equirectangular evening sky, with a low sun and dark ground. */
#include "base/vec.h"
#include "codec/picture/picture.h"

#include <stdio.h>

enum { WIDTH = 128, HEIGHT = WIDTH / 2, SUN_X = 104, SUN_Y = 21 };

static surf_vec3 radiance(int x, int y) {
    if (x == SUN_X && y == SUN_Y) return (surf_vec3){1700, 1250, 760};
    if (y >= HEIGHT / 2) return (surf_vec3){0.10F, 0.09F, 0.07F};
    float low = (float)y / (0.5F * HEIGHT), haze = low * low * low;
    return (surf_vec3){surf_lerp(0.12F, 0.65F, haze), surf_lerp(0.22F, 0.55F, haze),
                       surf_lerp(0.50F, 0.50F, haze)};
}

static bool save(surf_context *ctx, const surf_image *sky, const char *folder) {
    char path[4096];
    snprintf(path, sizeof path, "%s/sky.hdr", folder);
    picture_encoding encoding = {.params.role = SURF_ROLE_LIGHT};
    surf_buffer bytes = {0};
    bool whole = picture_codec_for(path)->encode(ctx, sky, &encoding, &bytes, NULL) == SURF_OK;
    FILE *file = whole ? fopen(path, "wb") : NULL;
    whole = file && fwrite(bytes.data, 1, bytes.size, file) == bytes.size;
    surf_buffer_free(&bytes);
    return file && fclose(file) == 0 && whole;
}

int main(int argc, char **argv) {
    surf_context *ctx = NULL;
    surf_image *sky = NULL;
    bool done = argc == 2 && surf_context_create(NULL, &ctx, NULL) == SURF_OK &&
                surf_image_create(WIDTH, HEIGHT, SURF_RGBA32F, &sky, NULL) == SURF_OK;
    for (int i = 0; done && i < WIDTH * HEIGHT; i++) {
        surf_vec3 light = radiance(i % WIDTH, i / WIDTH);
        memcpy((float(*)[4])sky->pixels + i, (const float[]){light.x, light.y, light.z, 1},
               sizeof(float[4]));
    }
    done = done && save(ctx, sky, argv[1]);
    surf_image_destroy(sky);
    surf_context_destroy(ctx);
    return !done;
}
