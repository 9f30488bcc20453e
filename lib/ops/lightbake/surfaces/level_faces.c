#include "ops/lightbake/surfaces/level_faces.h"

#include "base/text.h"
#include "image/snap.h"
#include "ops/lightbake/surfaces/shading.h"
#include "ops/lightbake/surfaces/styles.h"

enum { TEXTURE_FRAMES_PER_SECOND = 5, FIRST_SWITCHED_STYLE = 32, STARTS_OFF = 1 };
#define MAX_SNAPPED_BYTES ((size_t)1 << 30)

bool surf_level_face_is_shown(const surf_level *level, const surf_level_face *face) {
    surf_texture_kind kind = surf_level_face_texture(level, face)->kind;
    return kind != SURF_TEXTURE_SKY && kind != SURF_TEXTURE_TOOL;
}

uint32_t surf_level_texture_at(const surf_level *level, const surf_level_face *face, double time) {
    const surf_level_texture *named = surf_level_face_texture(level, face);
    if (time < 0 || named->frame_count == 0) return level->texinfos[face->texinfo].texture;
    return named->frames[surf_count_ticks(time, TEXTURE_FRAMES_PER_SECOND) % named->frame_count];
}

/* Turns light axes on points into axes on texture positions. Where the texture does not span the
 * face, the light of its first corner serves all of it. */
static void decouple(const surf_level *level, const surf_level_face *face, surf_face *out) {
    surf_face_frame frame;
    if (!surf_level_face_frame(level, face, &frame)) {
        surf_vec3 corner = face->corner_count ? level->vertices[face->corners[0]] : (surf_vec3){0};
        frame = (surf_face_frame){.origin = {corner.x, corner.y, corner.z}};
    }
    for (int axis = 0; axis < 2; axis++) {
        const float *vector = face->light.axes[axis];
        double *along = out->grid_axes[axis];
        along[2] = vector[3];
        for (int i = 0; i < 3; i++) {
            along[0] += vector[i] * frame.along[0][i];
            along[1] += vector[i] * frame.along[1][i];
            along[2] += vector[i] * frame.origin[i];
        }
        along[2] += along[0] * face->mins[0] + along[1] * face->mins[1];
        out->grid[axis] = face->light.size[axis];
    }
}

surf_face surf_level_lit_face(const surf_level *level, const surf_level_face *face, double time) {
    const surf_level_texture *texture = &level->textures[surf_level_texture_at(level, face, time)];
    surf_face out = {.struct_size = sizeof out,
                     .luxel_size = 1U << face->light.shift,
                     .mins = {face->mins[0], face->mins[1]},
                     .extents = {face->extents[0], face->extents[1]},
                     .texture_size = {texture->width, texture->height},
                     .hole = texture->kind == SURF_TEXTURE_MASKED ? SURF_HOLE_INDEX : -1,
                     .sample_size = level->light.encoding,
                     .palette = texture->palette};
    memcpy(out.mips, texture->mips, sizeof out.mips);
    if (level->texinfos[face->texinfo].special)
        out.ambient = SURF_PLAIN_SAMPLE;
    else if (level->light.count == 0)
        out.ambient = -1;
    if (face->light.offset < 0 || level->light.count == 0) return out;
    out.samples = level->light.samples;
    out.style_count = face->light.style_count;
    if (out.style_count == 0) return out;
    out.samples += (size_t)face->light.offset * out.sample_size;
    memcpy(out.styles, face->light.styles, sizeof out.styles);
    if (face->light.decoupled) decouple(level, face, &out);
    return out;
}

static int32_t whole_value(const surf_entity *entity, const char *key) {
    float number = 0;
    surf_entity_numbers(surf_entity_value(entity, key), &number, 1);
    return surf_floor_to_int(number);
}

static bool is_invisible_volume(const surf_level *level, const char *kind) {
    static const char *const volumes[] = {"func_ladder",      "func_monsterclip",
                                          "func_friction",    "func_buyzone",
                                          "func_bomb_target", "func_hostage_rescue"};
    for (size_t i = 0; level->format == SURF_BSP30 && i < SURF_COUNT(volumes); i++)
        if (surf_same_word(kind, volumes[i])) return true;
    return surf_starts_with(kind, "trigger_");
}

uint8_t surf_level_entity_opacity(const surf_level *level, const surf_entity *entity) {
    enum { RENDER_NORMAL = 0, RENDER_CUT_OUT = 4 };
    if (!entity || entity == level->entities.items) return 255;
    if (is_invisible_volume(level, surf_entity_class(entity))) return 0;
    if (level->format == SURF_BSP30) {
        int32_t mode = whole_value(entity, "rendermode"), amount = whole_value(entity, "renderamt");
        if (mode == RENDER_NORMAL || (mode == RENDER_CUT_OUT && amount > 0)) return 255;
        return (uint8_t)SURF_CLAMP(amount, 0, 255);
    }
    /* Quake engines take an `alpha` of 0 for one that is not set. */
    float alpha = 0;
    surf_entity_numbers(surf_entity_value(entity, "alpha"), &alpha, 1);
    return alpha == 0 ? 255 : surf_unit_to_u8(surf_saturate(alpha));
}

surf_status surf_level_patterns(const surf_level *level, surf_arena *arena, const surf_style **out,
                                size_t *count, surf_error *err) {
    enum { STYLE_COUNT = 255 };
    const char *patterns[STYLE_COUNT] = {0};
    if (level->format == SURF_BSP30) patterns[12] = "mmnnmmnnnmmnn";
    for (size_t i = 0; i < level->entities.count; i++) {
        const surf_entity *entity = &level->entities.items[i];
        if (!surf_starts_with(surf_entity_class(entity), "light")) continue;
        int32_t style = whole_value(entity, "style");
        if (style < FIRST_SWITCHED_STYLE || style >= STYLE_COUNT) continue;
        const char *own = level->format == SURF_BSP30 ? surf_entity_value(entity, "pattern") : NULL;
        if (whole_value(entity, "spawnflags") & STARTS_OFF) own = "a";
        patterns[style] = own && surf_is_pattern(own) ? own : "m";
    }
    surf_style *styles = SURF_NEW(arena, surf_style, STYLE_COUNT);
    if (!styles) return surf_out_of_memory(err);
    *out = styles;
    *count = 0;
    for (uint32_t style = 0; style < STYLE_COUNT; style++)
        if (patterns[style])
            styles[(*count)++] = (surf_style){style, -1, {1, 1, 1, 1}, patterns[style]};
    return SURF_OK;
}

static size_t mip_area(const surf_level_texture *texture, uint32_t mip) {
    return (size_t)surf_mip_side(texture->width, mip) * surf_mip_side(texture->height, mip);
}

static surf_status snap_texture(surf_level_texture *texture, const surf_snapper *snapper,
                                surf_arena *arena, surf_error *err) {
    int16_t nearest[256];
    memset(nearest, -1, sizeof nearest);
    if (texture->kind == SURF_TEXTURE_MASKED) nearest[SURF_HOLE_INDEX] = SURF_HOLE_INDEX;
    for (uint32_t mip = 0; mip < SURF_MIP_COUNT; mip++) {
        uint8_t *snapped = SURF_NEW(arena, uint8_t, mip_area(texture, mip));
        if (!snapped) return surf_out_of_memory(err);
        for (size_t i = 0, area = mip_area(texture, mip); i < area; i++) {
            size_t index = texture->mips[mip][i];
            if (nearest[index] < 0)
                nearest[index] =
                    surf_snap(snapper, surf_lab_from_srgb8(texture->palette + 3 * index));
            snapped[i] = (uint8_t)nearest[index];
        }
        texture->mips[mip] = snapped;
    }
    texture->palette = NULL;
    return SURF_OK;
}

surf_status surf_level_share_palette(surf_level *level, const surf_palette *palette,
                                     bool fullbrights, surf_error *err) {
    bool barred[256];
    surf_mark_fullbrights(fullbrights, barred);
    barred[SURF_HOLE_INDEX] = true;
    surf_snapper snapper;
    surf_snapper_init(&snapper, palette, barred);
    size_t total = 0;
    for (size_t i = 0; i < level->texture_count; i++)
        if (level->textures[i].palette) total += mip_area(&level->textures[i], 0);
    if (total > MAX_SNAPPED_BYTES)
        return surf_fail(err, SURF_E_LIMIT,
                         "the textures are past the limit of %zu texels for the indexed mode; use "
                         "`mode: rgba`",
                         MAX_SNAPPED_BYTES);
    for (size_t i = 0; i < level->texture_count; i++)
        if (level->textures[i].palette)
            SURF_TRY(snap_texture(&level->textures[i], &snapper, &level->arena, err));
    return SURF_OK;
}

surf_status surf_level_texture_image(const surf_level_texture *texture, uint32_t mip,
                                     const surf_palette *palette, surf_image **out,
                                     surf_error *err) {
    SURF_TRY(surf_image_create(surf_mip_side(texture->width, mip),
                               surf_mip_side(texture->height, mip), SURF_INDEXED8, out, err));
    memcpy((*out)->pixels, texture->mips[mip], mip_area(texture, mip));
    surf_palette *colors = &(*out)->palette;
    colors->count = 256;
    for (size_t i = 0; i < 256; i++) {
        memcpy(colors->rgba[i], texture->palette ? texture->palette + 3 * i : palette->rgba[i], 3);
        colors->rgba[i][3] = 255;
    }
    if (texture->kind == SURF_TEXTURE_MASKED) memset(colors->rgba[SURF_HOLE_INDEX], 0, 4);
    return SURF_OK;
}
