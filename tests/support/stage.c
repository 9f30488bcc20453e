#include "support/stage.h"

#include <stdio.h>

#define MOST_FACES 64
#define TEXTURE_SIDE 128

static void add_textures(surf_level *level) {
    static const surf_texture_kind kinds[] = {SURF_TEXTURE_PLAIN, SURF_TEXTURE_MASKED,
                                              SURF_TEXTURE_SKY, SURF_TEXTURE_LIQUID};
    level->texture_count = SURF_COUNT(kinds);
    level->textures = SURF_NEW(test_arena(), surf_level_texture, level->texture_count);
    for (size_t i = 0; i < level->texture_count; i++) {
        uint8_t *pixels = SURF_NEW(test_arena(), uint8_t, (size_t)TEXTURE_SIDE * TEXTURE_SIDE);
        for (size_t at = 0; at < (size_t)TEXTURE_SIDE * TEXTURE_SIDE; at++)
            pixels[at] = i == STAGE_FENCE && at % TEXTURE_SIDE >= 64 ? SURF_HOLE_INDEX : 1;
        level->textures[i] = (surf_level_texture){
            .kind = kinds[i], .width = TEXTURE_SIDE, .height = TEXTURE_SIDE, .mips = {pixels}};
    }
}

/* Kept reachable, so that what relighting adds to a level's own arena is no leak. */
static surf_level levels[256];
static size_t level_count;

surf_level *stage_create(void) {
    cr_assert_lt(level_count, SURF_COUNT(levels));
    surf_level *level = &levels[level_count++];
    surf_arena *arena = test_arena();
    level->vertices = SURF_NEW(arena, surf_vec3, 4 * (size_t)MOST_FACES);
    level->planes = SURF_NEW(arena, surf_plane, MOST_FACES);
    level->texinfos = SURF_NEW(arena, surf_texinfo, MOST_FACES);
    level->faces = SURF_NEW(arena, surf_level_face, MOST_FACES);
    level->nodes = SURF_NEW(arena, surf_level_node, 12);
    level->leaf_contents = SURF_NEW(arena, int32_t, level->leaf_count = 2);
    level->models = SURF_NEW(arena, surf_level_model, level->model_count = 2);
    level->leaf_contents[0] = SURF_CONTENTS_EMPTY;
    level->leaf_contents[1] = SURF_CONTENTS_SOLID;
    level->models[0].root = level->models[1].root = -1;
    add_textures(level);
    return level;
}

static uint32_t find_plane(surf_level *level, int axis, float distance) {
    float normal[3] = {0, 0, 0};
    normal[axis] = 1;
    for (uint32_t i = 0; i < level->plane_count; i++)
        if (surf_axis(level->planes[i].normal, axis) == 1 && level->planes[i].distance == distance)
            return i;
    level->planes[level->plane_count] = (surf_plane){surf_vec3_from(normal), distance};
    return (uint32_t)level->plane_count++;
}

uint32_t stage_face(surf_level *level, uint32_t model, uint32_t texture, int facing, surf_vec3 low,
                    surf_vec3 high) {
    cr_assert_lt(level->face_count, MOST_FACES);
    int axis = low.x == high.x   ? 0
               : low.y == high.y ? 1
                                 : 2,
        s = (axis + 1) % 3, t = (axis + 2) % 3;
    uint32_t number = (uint32_t)level->face_count++, *corners = SURF_NEW(test_arena(), uint32_t, 4);
    for (int k = 0; k < 4; k++) {
        float point[3];
        point[axis] = surf_axis(low, axis);
        point[s] = surf_axis(k >= 2 ? high : low, s);
        point[t] = surf_axis(k == 1 || k == 2 ? high : low, t);
        corners[facing > 0 ? k : 3 - k] = (uint32_t)level->vertex_count;
        level->vertices[level->vertex_count++] = surf_vec3_from(point);
    }
    surf_texinfo *info = &level->texinfos[level->texinfo_count++];
    *info = (surf_texinfo){.texture = texture, .special = texture >= STAGE_SKY};
    info->axes[0][s] = info->axes[1][t] = 1;
    level->faces[number] = (surf_level_face){.corners = corners,
                                             .corner_count = 4,
                                             .plane = find_plane(level, axis, surf_axis(low, axis)),
                                             .texinfo = number,
                                             .model = model,
                                             .back = facing < 0};
    return number;
}

uint32_t stage_box(surf_level *level, uint32_t model, uint32_t texture, int facing, surf_vec3 low,
                   surf_vec3 high) {
    uint32_t first = (uint32_t)level->face_count;
    for (int side = 0; side < 6; side++) {
        float from[3] = {low.x, low.y, low.z}, to[3] = {high.x, high.y, high.z};
        from[side / 2] = to[side / 2] = surf_axis(side % 2 ? high : low, side / 2);
        stage_face(level, model, texture, side % 2 ? facing : -facing, surf_vec3_from(from),
                   surf_vec3_from(to));
    }
    return first;
}

void stage_solid(surf_level *level, uint32_t model, surf_vec3 low, surf_vec3 high) {
    uint32_t first = stage_box(level, model, STAGE_WALL, 1, low, high);
    level->models[model].root = (int32_t)level->node_count;
    for (uint32_t side = 0; side < 6; side++) {
        surf_level_node *node = &level->nodes[level->node_count++];
        node->plane = level->faces[first + side].plane;
        node->children[side % 2] = side == 5 ? -2 : (int32_t)level->node_count;
        node->children[1 - side % 2] = -1;
    }
}

surf_level *stage_floor(void) {
    surf_level *level = stage_create();
    stage_face(level, 0, STAGE_WALL, 1, (surf_vec3){-256, -256, 0}, (surf_vec3){256, 256, 0});
    return level;
}

void stage_entities(surf_level *level, const char *format, ...) {
    char text[4096];
    va_list args;
    va_start(args, format);
    vsnprintf(text, sizeof text, format, args);
    va_end(args);
    for (char *quote = text; (quote = strchr(quote, '\''));) *quote = '"';
    surf_bytes bytes = {surf_arena_copy(test_arena(), text, strlen(text)), strlen(text)};
    MUST(surf_entities_parse(bytes, test_arena(), &level->entities, &err));
    for (size_t i = 0; i < level->entities.count; i++)
        if (surf_entity_value(&level->entities.items[i], "model"))
            level->models[1].entity = &level->entities.items[i];
}

surf_relight_params stage_params(void) {
    surf_relight_params params = {0};
    surf_options_init(surf_relight_options, &params);
    return params;
}

surf_relit stage_light(surf_level *level, const surf_relight_params *params) {
    static surf_context *ctx;
    if (!ctx) ctx = test_context(1, true);
    surf_relight_params defaults = stage_params();
    surf_palette palette = {.count = 256, .rgba = {{0}, {255, 255, 255, 255}}};
    surf_relit relit;
    MUST(surf_relight(ctx, level, &palette, params ? params : &defaults, &relit, &err));
    return relit;
}

int stage_luxel(const surf_level *level, uint32_t face, uint32_t style, int s, int t, int channel) {
    const surf_level_face *at = &level->faces[face];
    uint32_t x = (uint32_t)(s - at->mins[0]) / 16, y = (uint32_t)(t - at->mins[1]) / 16;
    const uint32_t *size = at->light.size;
    if (x >= size[0] || y >= size[1]) cr_assert_fail("face %u has no luxel at %d, %d", face, s, t);
    for (size_t i = 0; i < at->light.style_count; i++)
        if (at->light.styles[i] == style)
            return level->light
                .samples[3 * ((size_t)at->light.offset + (i * size[1] + y) * size[0] + x) +
                         (size_t)channel];
    return 0;
}
