#ifndef TESTS_GENERATE_WEAR_PICTURES_H
#define TESTS_GENERATE_WEAR_PICTURES_H

#include "image/image.h"

/* Both end the program if they fail. Saving destroys the picture. */
surf_image *new_picture(uint32_t width, uint32_t height, surf_format format);
void save_picture(const char *name, surf_image *image);

void make_panel(void);
void make_sets(void);

#endif
