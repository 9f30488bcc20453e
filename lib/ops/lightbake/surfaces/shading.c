#include "ops/lightbake/surfaces/shading.h"

#include "base/options.h"
#include "ops/lightbake/surfaces/light_table.h"

#include <stdlib.h>
#include <string.h>

static const surf_option shading_options[] = {
    {SURF_TAG(surf_shading_params)},
    {"mode", SURF_VALUE(surf_shading_params, mode), .max = SURF_SURFACE_INDEXED},
    {"table_rows", SURF_VALUE(surf_shading_params, table_rows), .init = SURF_TABLE_ROWS, .min = 1,
     .max = SURF_MAX_TABLE_ROWS},
    {"unlit", SURF_VALUE(surf_shading_params, unlit), .init = -1, .min = -1,
     .max = SURF_MAX_FLAT_LIGHT},
    {"fixed", SURF_VALUE(surf_shading_params, fixed), .init = -1, .min = -1,
     .max = SURF_MAX_FLAT_LIGHT},
    {0}};

void surf_shading_params_init(surf_shading_params *params, size_t size) {
    SURF_PARAMS_INIT(shading_options, surf_shading_params, params, size);
}

static surf_status check_params(const surf_shading_params *params, surf_error *err) {
    const surf_palette *palette = params->palette;
    if (palette && (palette->count < 1 || palette->count > 256))
        return surf_fail(err, SURF_E_ARGUMENT, "a palette has 1 to 256 entries, not %u",
                         palette->count);
    if (params->mode == SURF_SURFACE_RGBA)
        return params->table ? surf_fail(err, SURF_E_ARGUMENT,
                                         "a light table belongs to the indexed mode; leave it out")
                             : SURF_OK;
    if (!palette) return surf_fail(err, SURF_E_ARGUMENT, "the indexed mode needs a palette");
    if (params->fixed >= 0 || params->store || params->shade)
        return surf_fail(err, SURF_E_ARGUMENT,
                         "fixed, store and shade belong to the RGBA mode; leave them out");
    if (params->unlit > UINT8_MAX)
        return surf_fail(err, SURF_E_ARGUMENT, "in the indexed mode unlit is at most 255, not %d",
                         params->unlit);
    for (size_t i = 0; params->table && i < (size_t)params->table_rows * 256; i++)
        if (params->table[i] >= palette->count)
            return surf_fail(err, SURF_E_ARGUMENT,
                             "row %zu of the light table names entry %u of a palette of %u; give "
                             "the palette that the table was made for",
                             i / 256, params->table[i], palette->count);
    return SURF_OK;
}

surf_status surf_shading_create(const surf_shading_params *params, surf_shading **out,
                                surf_error *err) {
    *out = NULL;
    surf_shading_params own;
    SURF_TRY(surf_params_adopt(shading_options, params, &own, sizeof own, err));
    SURF_TRY(check_params(&own, err));
    if (!own.table) own.table_rows = own.mode == SURF_SURFACE_INDEXED ? SURF_TABLE_ROWS : 0;
    own.fullbrights = own.fullbrights != 0;
    size_t table_size = (size_t)own.table_rows * 256;
    surf_shading *shading = calloc(1, sizeof *shading + table_size);
    if (!shading) return surf_out_of_memory(err);
    atomic_init(&shading->holders, 1);
    if (own.palette) {
        shading->palette.count = own.palette->count;
        memcpy(shading->palette.rgba, own.palette->rgba, (size_t)own.palette->count * 4);
        own.palette = &shading->palette;
    }
    bool glows[256];
    surf_mark_fullbrights(own.fullbrights, glows);
    for (int i = 0; i < 256; i++)
        shading->texels[i] =
            surf_texel_pack(shading->palette.rgba[i], glows[i] ? SURF_TEXEL_GLOWS : 255);
    shading->generated = !own.table && table_size;
    if (own.table)
        memcpy(shading->table, own.table, table_size);
    else if (table_size)
        surf_light_table_generate(&shading->palette, own.fullbrights, shading->table);
    own.table = shading->table;
    shading->params = own;
    *out = shading;
    return SURF_OK;
}

surf_shading *surf_shading_hold(const surf_shading *shading) {
    surf_shading *held = (surf_shading *)shading;
    atomic_fetch_add(&held->holders, 1);
    return held;
}

void surf_shading_destroy(surf_shading *shading) {
    if (shading && atomic_fetch_sub(&shading->holders, 1) == 1) free(shading);
}

bool surf_shading_same(const surf_shading *a, const surf_shading *b) {
    const surf_shading_params *p = &a->params, *q = &b->params;
    return a == b ||
           (p->mode == q->mode && p->fullbrights == q->fullbrights && p->unlit == q->unlit &&
            p->fixed == q->fixed && p->store == q->store && p->shade == q->shade &&
            p->user == q->user && a->generated == b->generated && p->table_rows == q->table_rows &&
            memcmp(&a->palette, &b->palette, sizeof a->palette) == 0 &&
            memcmp(a->table, b->table, (size_t)p->table_rows * 256) == 0);
}

void surf_shading_palette(const surf_shading *shading, int32_t hole, surf_palette *out) {
    *out = shading->palette;
    if (hole < 0) return;
    memset(out->rgba[hole], 0, sizeof out->rgba[hole]);
    if (out->count <= (uint32_t)hole) out->count = (uint32_t)hole + 1;
}
