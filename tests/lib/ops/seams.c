/* On new UVs, no operation lets filtering read one chart's texels along the edges of another. */
#include "geom/asset/material.h"
#include "geom/asset/reunwrap.h"
#include "support/assets.h"
#include "support/shapes.h"
#include "support/support.h"

enum { SHARDS = 40, CORNERS = 3 * SHARDS, SIDE = 96, STEPS = 50 };

/* Two heaps of loose triangles, so that each is a chart: a red one at the origin, and a blue one to
 * its right. They share a white picture, and the colours are the materials' or the vertices'. */
static surf_asset *heaps(bool by_material) {
    surf_asset *asset = test_asset();
    surf_texture white = test_add_ramp(asset, 16);
    memset(white.image->pixels, 255, 4 * surf_image_area(white.image));
    for (uint32_t heap = 0, state = 1; heap < 2; heap++) {
        surf_material *material = surf_asset_material(asset, test_add_wall(asset, "paint", 0, 1));
        surf_color color = {heap ? 0.1F : 0.9F, 0.5F, heap ? 0.9F : 0.1F, 1};
        material->textures[SURF_TEXTURE_BASE_COLOR] = white;
        if (by_material) material->base_color = color;
        surf_primitive *p = surf_asset_primitive(asset, heap);
        *p = (surf_primitive){CORNERS, SHARDS, SURF_NEW(test_arena(), uint32_t, CORNERS),
                              SURF_NEW(test_arena(), surf_vec3, CORNERS), .material = heap};
        p->uvs[0] = SURF_NEW(test_arena(), surf_vec2, CORNERS);
        p->colors = by_material ? NULL : SURF_NEW(test_arena(), surf_color, CORNERS);
        for (uint32_t i = 0; i < CORNERS; i++) {
            float x = test_random_unit(&state), y = test_random_unit(&state);
            p->indices[i] = i;
            p->positions[i] = (surf_vec3){x, y, 0};
            p->uvs[0][i] = (surf_vec2){x, y};
            if (p->colors) p->colors[i] = color;
        }
    }
    return asset;
}

static void expect_blue_edges(const surf_asset *asset) {
    surf_model *model;
    MUST(surf_model_from_asset(asset, &model, &err));
    float worst = 0;
    for (uint32_t t = SHARDS; t < 2 * SHARDS; t++)
        for (uint32_t i = 0; i < 3 * STEPS; i++) {
            float along = (float)i / (3 * STEPS);
            surf_color c = surf_model_base_color_at(model, t, i % 3 == 0 ? 0 : along,
                                                    i % 3 == 1 ? 0 : 1 - along);
            worst = SURF_MAX(worst, fabsf(c.r - 0.1F) + fabsf(c.g - 0.5F) + fabsf(c.b - 0.9F));
        }
    cr_expect_lt(worst, 0.015F, "an edge is off by %g", worst);
    surf_model_destroy(model);
}

Test(seams, pictures_that_are_carried_over_show_none) {
    surf_asset *asset = heaps(false);
    surf_reunwrap_params params = {.width = SIDE, .height = SIDE, .for_painting = true};
    MUST(surf_reunwrap(test_context(1, true), asset, &params, NULL, &err));
    expect_blue_edges(asset);
}

Test(seams, baked_maps_show_none) {
    surf_asset *asset = heaps(true);
    surf_bake_params params;
    surf_bake_params_init(&params, sizeof params);
    params.size[0] = params.size[1] = SIDE;
    params.unwrap = SURF_UNWRAP_ALWAYS;
    surf_sink sink = {sizeof sink, .wanted = SURF_CHOICES("albedo")};
    MUST(surf_bake_asset(test_context(1, true), asset, NULL, &params, &sink, &err));
    cr_assert_eq(surf_asset_material(asset, 1)->base_color.r, 1, "the albedo was not baked");
    expect_blue_edges(asset);
}

static bool is_red(const void *user, const float position[3], const float normal[3]) {
    (void)user, (void)normal;
    return position[0] < 1.5F;
}

Test(seams, wear_shows_none) {
    for (int i = 0; i < 4; i++) {
        surf_asset *asset = heaps(i % 2);
        surf_wear_params look;
        surf_wear_params_init(&look, sizeof look);
        look.look = i / 2 ? SURF_WEAR_PHOTO : SURF_WEAR_DRAWN;
        surf_wear_model shape;
        surf_wear_model_init(&shape, sizeof shape);
        shape.is_worn = is_red;
        shape.samples = 1;
        surf_wear_asset_params params = {
            sizeof params, SURF_UNWRAP_ALWAYS, {&look, .amount = 1}, .shape = &shape, .size = SIDE};
        MUST(surf_wear_asset(test_context(1, true), asset, &params, NULL, &err));
        expect_blue_edges(asset);
    }
}

Test(seams, liquid_shows_none) {
    surf_asset *asset = heaps(false);
    surf_stain stain;
    surf_stain_init(&stain, sizeof stain);
    stain.major = 0.05F;
    surf_wet_event event = {sizeof event, .stain = &stain, .by_ray = 1, .from = {0.05F, 0.05F, 1},
                            .direction = {0, 0, -1}};
    surf_wet_asset_params params;
    surf_wet_asset_params_init(&params, sizeof params);
    params.events = &event;
    params.event_count = params.ticks = 1;
    params.size = SIDE;
    params.unwrap = SURF_UNWRAP_ALWAYS;
    for (int i = 0; i < 12; i += 5) params.model_to_world[i] = 0.1F;
    MUST(surf_wet_asset(test_context(1, true), asset, &params, NULL, &err));
    cr_assert(surf_asset_material(asset, 0)->textures[SURF_TEXTURE_ROUGHNESS].image, "it is dry");
    expect_blue_edges(asset);
}
