/* A face's lightmaps: one for each style that reaches it, of which a map can hold four. */
#include "ops/lightbake/traced/map_face.h"

#include <stdlib.h>
#include <string.h>

typedef struct layer {
    uint32_t style;
    float brightness;
    uint8_t *luxels; /* a block of RGB, and one of directions if those are wanted */
} layer;

/* Brightest first, and of equals the lower style. The layer after the last is spare. */
typedef struct ranking {
    layer layers[SURF_MAP_STYLES + 1];
    uint32_t count;
    bool overflowed;
} ranking;

static void rank_spare_layer(ranking *ranks) {
    layer *layers = ranks->layers;
    for (uint32_t i = ranks->count; i > 0 && layers[i].brightness > layers[i - 1].brightness; i--) {
        layer dimmer = layers[i - 1];
        layers[i - 1] = layers[i];
        layers[i] = dimmer;
    }
    if (ranks->count == SURF_MAP_STYLES)
        ranks->overflowed = true;
    else
        ranks->count++;
}

static surf_status keep_layers(const ranking *ranks, size_t block_size, size_t blocks,
                               surf_map_face *face, surf_error *err) {
    if (ranks->count == 0) return SURF_OK;
    face->luxels = malloc(blocks * ranks->count * block_size);
    if (!face->luxels) return surf_out_of_memory(err);
    for (uint32_t i = 0; i < ranks->count; i++) {
        face->styles[i] = (uint8_t)ranks->layers[i].style;
        for (size_t block = 0; block < blocks; block++)
            memcpy(face->luxels + (block * ranks->count + i) * block_size,
                   ranks->layers[i].luxels + block * block_size, block_size);
    }
    face->style_count = ranks->count;
    face->lost_styles = ranks->overflowed;
    return SURF_OK;
}

surf_status surf_map_light_face(const surf_map *map, uint32_t face, surf_arena *scratch,
                                surf_error *err) {
    const surf_relight_params *params = map->params;
    surf_map_grid grid = {.fineness = params->supersample, .margin = params->soft};
    surf_lit_face lit;
    if (!surf_map_sample_face(map, face, map->faces[face].finish.smooth, scratch, &grid) ||
        !surf_lit_face_begin(&lit, map, face, &grid, scratch))
        return surf_out_of_memory(err);
    size_t block_size = 3 * surf_map_luxels(&map->level->faces[face]), blocks = params->lux ? 2 : 1;
    size_t count = (size_t)grid.width * grid.height;
    surf_vec3 *light = SURF_NEW(scratch, surf_vec3, count);
    surf_vec3 *toward = params->lux ? SURF_NEW(scratch, surf_vec3, count) : NULL;
    bool *known = SURF_NEW(scratch, bool, count);
    ranking ranks = {0};
    for (size_t i = 0; i < SURF_COUNT(ranks.layers); i++)
        ranks.layers[i].luxels = SURF_NEW(scratch, uint8_t, blocks * block_size);
    if (scratch->failed) return surf_out_of_memory(err);
    for (uint32_t style = 0; style < SURF_MAP_STYLE_COUNT; style++) {
        if (!surf_lit_face_has(&lit, style)) continue;
        layer *spare = &ranks.layers[ranks.count];
        spare->style = style;
        surf_lit_face_sum(&lit, style, light, toward);
        spare->brightness = surf_map_resolve(&map->rules, &grid, light, known, spare->luxels);
        if (!(spare->brightness > 0)) continue;
        if (toward)
            surf_map_resolve_directions(map, face, &grid, toward, spare->luxels + block_size);
        rank_spare_layer(&ranks);
    }
    return keep_layers(&ranks, block_size, blocks, &map->faces[face], err);
}
