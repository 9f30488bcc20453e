/* A set of maps: each output is an input, one channel of one, or a packing of three. */
#include "ops/convert/convert.h"

#include "base/maths.h"
#include "base/parallel.h"
#include "image/resample.h"

#include <string.h>

enum { METALLIC_ROUGHNESS = SURF_PBR_MAPS, EMISSIVE, LONE, MAPS, NONE = MAPS, RUN = 256 };
enum { RED, GREEN, BLUE };

/* Where a map comes from if it is not given. The first that is there counts. */
static const struct derivation {
    const char *name;
    surf_role role;
    uint8_t channel; /* of a part, in the packed maps */
    uint8_t others[5];
} derivations[MAPS] = {
    {"albedo", SURF_ROLE_COLOR, 0, {NONE}},
    {"normal", SURF_ROLE_NORMAL, 0, {SURF_PBR_HEIGHT, NONE}},
    {"roughness", SURF_ROLE_DATA, GREEN, {METALLIC_ROUGHNESS, SURF_PBR_ORM, NONE}},
    {"metallic", SURF_ROLE_DATA, BLUE, {METALLIC_ROUGHNESS, SURF_PBR_ORM, NONE}},
    {"height", SURF_ROLE_DATA, 0, {NONE}},
    {"ao", SURF_ROLE_DATA, RED, {SURF_PBR_ORM, NONE}},
    {"orm",
     SURF_ROLE_DATA,
     0,
     {SURF_PBR_AO, SURF_PBR_ROUGHNESS, SURF_PBR_METALLIC, METALLIC_ROUGHNESS, NONE}},
    {"metallic_roughness",
     SURF_ROLE_DATA,
     0,
     {SURF_PBR_ROUGHNESS, SURF_PBR_METALLIC, SURF_PBR_ORM, NONE}},
    {"emissive", SURF_ROLE_COLOR, 0, {NONE}},
    {"image", SURF_ROLE_COLOR, 0, {NONE}},
};

bool surf_convert_can_make(const char *output, bool (*has)(const void *user, const char *input),
                           const void *user) {
    for (const struct derivation *d = derivations; d < derivations + MAPS; d++)
        for (size_t i = 0; strcmp(d->name, output) == 0 && d->others[i] != NONE; i++)
            if (has(user, derivations[d->others[i]].name)) return true;
    return has(user, output);
}

typedef struct converting {
    surf_run run;
    surf_convert_params params;
    const surf_image *maps[MAPS];
    size_t wanted[MAPS], wanted_count;
} converting;

typedef struct part {
    const surf_image *image; /* NULL if it is missing */
    size_t channel;
} part;

static part part_of(const converting *c, size_t map) {
    if (c->maps[map]) return (part){c->maps[map], RED};
    for (const uint8_t *other = derivations[map].others; *other != NONE; other++)
        if (c->maps[*other]) return (part){c->maps[*other], derivations[map].channel};
    return (part){0};
}

/* The two have one size. */
static void copy_channel(part from, surf_image *to, size_t channel) {
    uint16_t source[RUN][4], target[RUN][4];
    for (uint32_t y = 0; y < to->height; y++) {
        for (uint32_t x = 0; x < to->width; x += RUN) {
            size_t count = SURF_MIN(to->width - x, (uint32_t)RUN);
            surf_image_read16(from.image, x, y, count, (uint16_t *)source);
            surf_image_read16(to, x, y, count, (uint16_t *)target);
            for (size_t i = 0; i < count; i++) target[i][channel] = source[i][from.channel];
            surf_image_write16(to, x, y, count, (const uint16_t *)target);
        }
    }
}

static surf_status put_part(const converting *c, part from, surf_image *to, size_t channel,
                            surf_error *err) {
    surf_image *resized = NULL;
    surf_status status = SURF_OK;
    if (from.image->width != to->width || from.image->height != to->height) {
        surf_resampling how = {SURF_ROLE_DATA, SURF_ROLE_DATA,
                               .wrap = {c->params.wrap, c->params.wrap}};
        SURF_TRY(surf_image_create(to->width, to->height,
                                   from.channel == RED ? SURF_GREY16 : SURF_RGBA16, &resized, err));
        status = surf_resample(c->run.ctx, from.image, &how, resized, err);
        from.image = resized;
    }
    if (status == SURF_OK) copy_channel(from, to, channel);
    surf_image_destroy(resized);
    return status;
}

/* Of one part, a grey picture. It takes the largest size and depth among its parts. */
static surf_status pack(const converting *c, const part *parts, size_t count, surf_image **out,
                        surf_error *err) {
    surf_extent size = {0};
    bool deep = false;
    for (const part *p = parts; p < parts + count; p++) {
        if (!p->image) continue;
        size = (surf_extent){SURF_MAX(size.width, p->image->width),
                             SURF_MAX(size.height, p->image->height)};
        deep |= surf_image_is_deep(p->image);
    }
    size = surf_convert_extent(&c->params, size.width, size.height);
    static const surf_format formats[2][2] = {{SURF_GREY8, SURF_GREY16}, {SURF_RGBA8, SURF_RGBA16}};
    SURF_TRY(surf_image_create(size.width, size.height, formats[count > 1][deep], out, err));
    surf_image_fill(*out, (surf_color){1, 1, 0, 1}); /* open, rough and not metal */
    for (size_t i = 0; i < count; i++)
        if (parts[i].image) SURF_TRY(put_part(c, parts[i], *out, i, err));
    return SURF_OK;
}

static surf_status make(const converting *c, size_t map, surf_image **out, surf_error *err) {
    const surf_image *own = c->maps[map];
    if (map == SURF_PBR_ORM || map == METALLIC_ROUGHNESS) {
        part parts[] = {map == SURF_PBR_ORM ? part_of(c, SURF_PBR_AO) : (part){0},
                        part_of(c, SURF_PBR_ROUGHNESS), part_of(c, SURF_PBR_METALLIC)};
        bool is_own = own;
        for (size_t i = 0; i < SURF_COUNT(parts); i++)
            is_own &= !parts[i].image || (parts[i].image == own && parts[i].channel == i);
        if (!is_own) return pack(c, parts, SURF_COUNT(parts), out, err);
    }
    if (!own && map == SURF_PBR_NORMAL)
        return surf_normals_from_height(c->run.ctx, c->maps[SURF_PBR_HEIGHT], &c->params, out, err);
    if (!own) return pack(c, (part[]){part_of(c, map)}, 1, out, err);
    surf_picture_use use =
        surf_convert_use(&c->params, map == LONE ? c->params.role : derivations[map].role, own);
    if (map == LONE || map == SURF_PBR_ALBEDO) {
        use.snaps = c->params.palette;
        use.alpha_cutoff = c->params.alpha_cutoff;
    }
    return surf_convert_picture(c->run.ctx, own, &c->params, use, out, err);
}

static surf_status make_and_emit(void *user, surf_chunk chunk, surf_error *err) {
    const converting *c = user;
    size_t map = c->wanted[chunk.begin];
    surf_image *made = NULL;
    surf_status status = make(c, map, &made, err);
    if (status == SURF_OK)
        status =
            surf_emit(&c->run, derivations[map].name, SURF_ONLY, made ? made : c->maps[map], err);
    surf_image_destroy(made);
    return status;
}

static bool is_given(const void *user, const char *name) {
    const converting *c = user;
    for (size_t map = 0; map < MAPS; map++)
        if (strcmp(derivations[map].name, name) == 0) return c->maps[map];
    return false;
}

static surf_status convert_wanted(converting *c, surf_error *err) {
    for (size_t map = 0; map < MAPS; map++) {
        if (!surf_wants(&c->run, derivations[map].name)) continue;
        if (!surf_convert_can_make(derivations[map].name, is_given, c))
            return surf_fail(err, SURF_E_ARGUMENT, "no input gives the output `%s`; add one",
                             derivations[map].name);
        c->wanted[c->wanted_count++] = map;
    }
    if (c->run.sink.only_lists) return SURF_OK;
    return surf_parallel_try(c->run.ctx, NULL, c->wanted_count, 1, make_and_emit, c, err);
}

surf_status surf_convert(surf_context *ctx, const surf_convert_inputs *inputs,
                         const surf_convert_params *params, const surf_sink *sink,
                         surf_error *err) {
    if (!inputs || inputs->struct_size < sizeof *inputs)
        return surf_fail(err, SURF_E_ARGUMENT, "give the inputs, with their `struct_size`");
    converting c = {.maps = {[METALLIC_ROUGHNESS] = inputs->metallic_roughness,
                             [EMISSIVE] = inputs->emissive,
                             [LONE] = inputs->image}};
    memcpy(c.maps, inputs->set.maps, sizeof inputs->set.maps);
    SURF_TRY(surf_convert_adopt(params, &c.params, err));
    SURF_TRY(surf_run_begin(&c.run, ctx, sink, err));
    return surf_run_end(&c.run, convert_wanted(&c, err));
}
