#include "image/normal_map.h"
#include "support/wear.h"

enum { SIDE = 96 };

static surf_pbr_set plain_metal(surf_format grey, surf_format color) {
    surf_image *normal = test_image(SIDE, SIDE, color), *orm = test_image(SIDE, SIDE, color);
    surf_image_fill(normal, (surf_color){0.5F, 0.5F, 0.9F, 1});
    surf_image_fill(orm, (surf_color){1, 0.2F, 1, 1});
    return (surf_pbr_set){{flat_picture(SIDE, SIDE, color, 0.6F), normal,
                           flat_picture(SIDE, SIDE, grey, 0.2F), flat_picture(SIDE, SIDE, grey, 1),
                           flat_picture(SIDE, SIDE, grey, 0.5F), flat_picture(SIDE, SIDE, grey, 1),
                           orm}};
}

static surf_vec3 normal_at(const surf_image *map, size_t at, surf_green green) {
    const uint16_t rgb[3] = {sample_at(map, at, 0), sample_at(map, at, 1), sample_at(map, at, 2)};
    return surf_normal_decode(rgb, green);
}

Test(wear_sets, rust_is_rough_and_not_metal_and_the_rest_is_copied_exactly) {
    surf_wear_params params = wear_params(SURF_WEAR_METAL);
    for (int deep = 0; deep < 2; deep++) {
        surf_pbr_set set =
            deep ? plain_metal(SURF_GREY16, SURF_RGBA16) : plain_metal(SURF_GREY8, SURF_RGBA8);
        worn w = wear_all((wear_case){set, 0.6F, .params = &params});
        const surf_image *mask = w.out[SURF_WEAR_MASK], *chips = w.out[SURF_WEAR_CHIPS_MASK];
        for (int map = 0; map < SURF_PBR_MAPS; map++) {
            cr_expect_eq(w.out[map]->format, set.maps[map]->format);
            cr_expect_neq(surf_image_digest(w.out[map]), surf_image_digest(set.maps[map]));
            EACH_TEXEL(mask, byte_at(mask, at) || same_texel(w.out[map], set.maps[map], at));
        }
        const surf_image *rough = w.out[SURF_PBR_ROUGHNESS], *metal = w.out[SURF_PBR_METALLIC],
                         *orm = w.out[SURF_PBR_ORM];
        cr_expect(memchr(chips->pixels, 255, surf_image_area(chips)));
        EACH_TEXEL(mask, sample_at(rough, at, 0) >= 13107);
        EACH_TEXEL(mask, byte_at(chips, at) < 255 ||
                             (sample_at(rough, at, 0) > 52428 && sample_at(metal, at, 0) == 0));
        EACH_TEXEL(mask, sample_at(orm, at, 0) == sample_at(w.out[SURF_PBR_AO], at, 0) &&
                             sample_at(orm, at, 1) == sample_at(rough, at, 0) &&
                             sample_at(orm, at, 2) == sample_at(metal, at, 0));
    }
}

Test(wear_sets, the_normal_follows_the_change_of_height_in_either_convention) {
    surf_pbr_set set = plain_metal(SURF_GREY16, SURF_RGBA16);
    surf_wear_params params = wear_params(SURF_WEAR_STONE);
    for (params.green = SURF_GREEN_OPENGL; params.green <= SURF_GREEN_DIRECTX; params.green++) {
        worn w = wear_all((wear_case){set, 1, .params = &params});
        const surf_image *height = w.out[SURF_PBR_HEIGHT];
        size_t steep = 0, wrong = 0;
        for (size_t at = SIDE; at < (size_t)SIDE * (SIDE - 1); at++) {
            int right = sample_at(height, at - at % SIDE + (at + 1) % SIDE, 0) -
                        sample_at(height, at - at % SIDE + (at - 1) % SIDE, 0);
            int down = sample_at(height, at + SIDE, 0) - sample_at(height, at - SIDE, 0);
            if (abs(right) < 100 || abs(down) < 100) continue;
            surf_vec3 n = normal_at(w.out[SURF_PBR_NORMAL], at, params.green);
            steep++;
            wrong += (n.x < 0) != (right > 0) || (n.y > 0) != (down > 0) ||
                     fabsf(surf_length(n) - 1) > 0.001F;
        }
        cr_expect(steep > 500 && wrong == 0, "%zu of %zu", wrong, steep);
    }
}

Test(wear_sets, paint_peels_to_bare_metal_and_then_to_rust) {
    surf_pbr_set set = {{[SURF_PBR_METALLIC] = flat_picture(SIDE, SIDE, SURF_GREY8, 0)}};
    surf_wear_params params = wear_params(SURF_WEAR_PAINTED_METAL);
    params.common.scrapes = 0;
    const surf_image *early =
        wear_all((wear_case){set, 0.4F, .params = &params}).out[SURF_PBR_METALLIC];
    const surf_image *late =
        wear_all((wear_case){set, 1, .params = &params}).out[SURF_PBR_METALLIC];
    cr_expect(memchr(early->pixels, 255, surf_image_area(early)));
    EACH_TEXEL(early, byte_at(early, at) < 200 || byte_at(late, at) == 0);
}

Test(wear_sets, height_and_normals_give_the_same_seams) {
    const surf_image *height = fixture("blocks_height");
    const surf_image *by_height =
        wear_all((wear_case){{{[SURF_PBR_HEIGHT] = height}}, .amount = 0}).out[SURF_WEAR_SEAMS];
    const surf_image *by_normal =
        wear_all((wear_case){{{NULL, fixture("blocks_normal")}}, .amount = 0}).out[SURF_WEAR_SEAMS];
    size_t low = 0, found[2] = {0}, stray[2] = {0};
    for (size_t at = 0; at < surf_image_area(height); at++) {
        low += byte_at(height, at) < 85;
        for (int i = 0; i < 2; i++) {
            bool seam = byte_at(i ? by_normal : by_height, at) > 127;
            found[i] += seam && byte_at(height, at) < 85;
            stray[i] += seam && byte_at(height, at) > 170;
        }
    }
    for (int i = 0; i < 2; i++)
        cr_expect(found[i] > low * 8 / 10 && stray[i] < low / 20, "%zu and %zu of %zu", found[i],
                  stray[i], low);
}

Test(wear_sets, a_map_is_the_same_alone_as_with_the_others) {
    surf_pbr_set set = plain_metal(SURF_GREY8, SURF_RGBA8);
    worn all = wear_all((wear_case){set, .amount = 0.7F});
    surf_weathering *w;
    MUST(surf_weathering_create(test_context(1, true), &set, NULL, &w, &err));
    for (uint32_t i = 0; i < WEAR_OUTPUTS; i++) {
        surf_image *alone;
        MUST(surf_weathering_render(w, 0.7F, 0, &i, 1, &alone, &err));
        cr_expect_eq(surf_image_digest(test_keep(alone)), surf_image_digest(all.out[i]),
                     "output %u", i);
    }
    surf_weathering_destroy(w);
}

Test(wear_sets, maps_of_unequal_size_are_refused) {
    surf_pbr_set set = {{test_image(8, 8, SURF_RGBA8), test_image(8, 4, SURF_RGBA8)}};
    surf_weathering *w;
    MUST_FAIL(surf_weathering_create(test_context(1, true), &set, NULL, &w, &err),
              "normal map is 8 x 4 but the albedo map is 8 x 8");
}
