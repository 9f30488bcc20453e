/* Pictures to wear: a pixel-art panel with its palette, two PBR sets, and paint for the crate. */
#include "codec/picture/png.h"
#include "generate/wear/pictures.h"

#include <stdio.h>
#include <stdlib.h>

static const char *folder;

static _Noreturn void give_up(const char *what) {
    fprintf(stderr, "cannot make %s\n", what);
    exit(1);
}

surf_image *new_picture(uint32_t width, uint32_t height, surf_format format) {
    surf_image *image;
    if (surf_image_create(width, height, format, &image, NULL) != SURF_OK) give_up("a picture");
    return image;
}

void save_picture(const char *name, surf_image *image) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s.png", folder, name);
    surf_context *ctx;
    surf_buffer png = {0};
    if (surf_context_create(NULL, &ctx, NULL) != SURF_OK ||
        png_encode(ctx, image, PNG_SMALL, &png, NULL) != SURF_OK)
        give_up(path);
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(png.data, 1, png.size, file) != png.size || fclose(file) != 0)
        give_up(path);
    surf_buffer_free(&png);
    surf_context_destroy(ctx);
    surf_image_destroy(image);
}

int main(int argc, char **argv) {
    if (argc != 2) give_up("fixtures without a folder");
    folder = argv[1];
    make_panel();
    make_sets();
    surf_image *paint = new_picture(256, 256, SURF_RGBA8);
    surf_image_fill(paint, (surf_color){0.25F, 0.43F, 0.5F, 1});
    save_picture("crate_paint", paint);
    return 0;
}
