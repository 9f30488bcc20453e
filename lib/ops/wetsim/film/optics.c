#include "ops/wetsim/film/optics.h"

#include "image/srgb.h"

#define STANDARD 0.1F /* the thickness that tints and opacities are given for: 0.2 mm */
#define THICKEST 2.0F /* in the table, whose steps are even in the square root */

surf_vec3 surf_film_linear(surf_color color) {
    return (surf_vec3){surf_srgb_to_linear(color.r), surf_srgb_to_linear(color.g),
                       surf_srgb_to_linear(color.b)};
}

static float through_layers(float fresh, float dry, float cure, float layers) {
    double density =
        surf_log(SURF_MAX(fresh, 1e-5F)) * (1 - cure) + surf_log(SURF_MAX(dry, 1e-5F)) * cure;
    return (float)surf_exp(density * layers);
}

void surf_film_optics_init(film_optics *optics, const surf_liquid *liquid) {
    surf_vec3 tint = surf_film_linear(liquid->tint), dry_tint = surf_film_linear(liquid->dry_tint);
    surf_vec3 curve[] = {surf_film_linear(liquid->color), surf_film_linear(liquid->half_dry_color),
                         surf_film_linear(liquid->dry_color)};
    optics->halo = surf_film_linear(liquid->halo_color);
    for (int row = 0; row <= FILM_CURES; row++) {
        float cure = (float)row / FILM_CURES;
        surf_vec3 color = cure < 0.5F ? film_mix(curve[0], curve[1], cure * 2)
                                      : film_mix(curve[1], curve[2], cure * 2 - 1);
        for (int column = 0; column <= FILM_THICKNESSES; column++) {
            float root = (float)column / FILM_THICKNESSES,
                  layers = root * root * THICKEST / STANDARD;
            float shown = through_layers(1 - liquid->opacity, 1 - liquid->dry_opacity, cure,
                                         layers * sqrtf(sqrtf(layers)));
            surf_vec3 through = {through_layers(tint.x, dry_tint.x, cure, layers),
                                 through_layers(tint.y, dry_tint.y, cure, layers),
                                 through_layers(tint.z, dry_tint.z, cure, layers)};
            optics->table[row][column] =
                (film_light){surf_scale(through, shown), surf_scale(color, 1 - shown), 1 - shown};
        }
    }
}

film_light surf_film_light(const film_optics *optics, float cure, float thickness) {
    float y = surf_saturate(cure) * FILM_CURES;
    float x = sqrtf(surf_saturate(thickness / THICKEST)) * FILM_THICKNESSES;
    int row = SURF_MIN((int)y, FILM_CURES - 1), column = SURF_MIN((int)x, FILM_THICKNESSES - 1);
    const film_light *fresher = &optics->table[row][column],
                     *drier = &optics->table[row + 1][column];
    return film_mix_light(film_mix_light(fresher[0], fresher[1], x - (float)column),
                          film_mix_light(drier[0], drier[1], x - (float)column), y - (float)row);
}
