/* The coat of each texel of the canvas's pictures, kept only for tiles that liquid reaches. */
#ifndef SURF_OPS_WETSIM_FILM_SHEET_H
#define SURF_OPS_WETSIM_FILM_SHEET_H

#include "ops/wetsim/photo/shade.h"

#define FILM_TILE 32
#define FILM_TALLEST 4.0F  /* the height of 65535, in cells */
#define FILM_DEEPEST 32.0F /* likewise, of a flood */

/* A film_coat in 16 bits. Zeros are bare ground. */
typedef struct film_texel {
    uint16_t stopped[3], own[3]; /* the light that does not come through, and the liquid's own */
    uint16_t hidden, damp, veil, roughness, level, height, still, flood;
    uint16_t age; /* in ticks */
    uint8_t amount;
} film_texel;

typedef struct film_sheet {
    const film *film;
    uint32_t columns, rows;
    film_texel **tiles; /* NULL where all is bare */
} film_sheet;

/* Shades the tiles that meet the rectangle. */
surf_status surf_film_sheet_make(film *f, surf_wet_rect rect, film_sheet *sheet, surf_error *err);
void surf_film_sheet_free(film_sheet *sheet);

/* Where a texel lies on the surface, and the steps to the next across and down, in cells. Set
 * `triangle` to UINT32_MAX before the first call; later calls reuse its steps. */
typedef struct film_footing {
    surf_vec3 position, normal, steps[2];
    uint32_t triangle;
} film_footing;

/* False for a texel that shows no part of the model. */
bool surf_film_footing(const film *f, uint32_t x, uint32_t y, film_footing *footing);

/* False if the point is bare. *astray is set if it lies off the surface. */
bool surf_film_shade_sample(photo_reader *reader, film_sample *sample, bool *astray,
                            film_coat *coat);

surf_status surf_film_draw(surf_wet *canvas, surf_image *const layers[SURF_WET_LAYERS],
                           surf_error *err);
surf_status surf_film_read(surf_wet *canvas, surf_wet_rect rect, uint8_t *amounts, uint16_t *ages,
                           surf_error *err);

static inline film_texel film_sheet_texel(const film_sheet *sheet, uint32_t x, uint32_t y) {
    const film_texel *tile = sheet->tiles[y / FILM_TILE * sheet->columns + x / FILM_TILE];
    return tile ? tile[y % FILM_TILE * FILM_TILE + x % FILM_TILE] : (film_texel){0};
}

#endif
