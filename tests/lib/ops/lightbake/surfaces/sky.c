#include "ops/lightbake/surfaces/sky.h"

#include "support/maps.h"

Test(level_sky, the_far_layer_shows_only_where_the_near_one_is_clear) {
    uint8_t pixels[2] = {0, 2};
    surf_level_texture texture = {.width = 2, .height = 1, .mips = {pixels}};
    surf_palette palette = {.count = 3, .rgba = {{255, 0, 0}, {0, 255, 0}, {0, 0, 255}}};
    surf_sky sky = {&texture, &palette};
    surf_vec3 seen = surf_sky_color(&sky, (surf_vec3){-3, 1, 2});
    cr_expect(seen.x == 0 && seen.y == 0 && seen.z > 0.999F);
    pixels[0] = 1;
    seen = surf_sky_color(&sky, (surf_vec3){0, 1, 0});
    cr_expect(seen.x == 0 && seen.y > 0.999F && seen.z == 0);
}
