/* Where a model glows, as a list of emitters to aim rays at. A triangle whose emissive picture is
 * uneven is cut into quarters, again and again, until each piece is about evenly bright. */
#include "geom/asset/material.h"
#include "ops/lightbake/traced/model.h"

#include <string.h>

#define GRID 256U
#define MAX_GRIDS 64
#define POWER_SAMPLES 32 /* of a whole triangle whose emission comes from a picture */
#define MAX_DEPTH 12
#define PATH_BITS 32
#define FINEST_EDGE 1.5F         /* texels; filtering spreads a lone one over two */
#define MOST_READINGS (1U << 23) /* of pictures, in all; past that, pieces stay larger */
/* Evenness is the square of the mean over the mean of the squares: the share that is lit. */
#define EVEN_ENOUGH 0.5
#define SMALL_PATCH (1.0 / 16)
#define PATCHES_MATTER 0.02 /* as a share of all the emitted light */

/* ---- Which triangles glow -------------------------------------------------------------------- */

/* Which cells of a coarse grid over a picture hold anything but black, or lie next to it. Most of
 * an emissive picture is black, and rays need not read that. */
typedef struct glow_grid {
    const surf_image *image;
    bool cells[GRID][GRID];
} glow_grid;

static uint32_t cell_of(int64_t texel, uint32_t side) {
    return (uint32_t)((uint64_t)surf_wrap((int32_t)texel, (int32_t)side) * GRID / side);
}

static void map_glow(glow_grid *grid, const surf_image *image) {
    memset(grid->cells, 0, sizeof grid->cells);
    grid->image = image;
    for (uint32_t y = 0; y < image->height; y++)
        for (uint32_t left = 0; left < image->width; left += GRID) {
            uint16_t rgba[GRID][4];
            uint32_t count = SURF_MIN(image->width - left, GRID);
            surf_image_read16(image, left, y, count, rgba[0]);
            for (uint32_t x = 0; x < count; x++) {
                if (!(rgba[x][0] | rgba[x][1] | rgba[x][2])) continue;
                for (int64_t k = 0; k < 9; k++)
                    grid->cells[cell_of(y + k / 3 - 1, image->height)]
                               [cell_of(left + x + k % 3 - 1, image->width)] = true;
            }
        }
}

static bool may_glow(const surf_bake *bake, size_t triangle, const glow_grid *grid) {
    const surf_model *model = bake->model;
    const surf_texture *texture =
        &surf_bake_material(bake, triangle)->textures[SURF_TEXTURE_EMISSIVE];
    if (texture->transformed || !surf_model_has_uvs(model, triangle, texture->uv_set)) return true;
    const surf_vec2 *uv = &model->uvs[texture->uv_set][3 * triangle];
    const uint32_t sides[2] = {grid->image->width, grid->image->height};
    uint32_t low[2] = {GRID, GRID}, high[2] = {0, 0};
    for (int i = 0; i < 6; i++) {
        float place = i % 2 ? uv[i / 2].y : uv[i / 2].x;
        if (place < 0 || place > 1) return true;
        uint32_t side = sides[i % 2];
        uint32_t cell = cell_of(SURF_MIN((uint32_t)(place * (float)side), side - 1), side);
        low[i % 2] = SURF_MIN(low[i % 2], cell);
        high[i % 2] = SURF_MAX(high[i % 2], cell);
    }
    for (uint32_t y = low[1]; y <= high[1]; y++)
        if (memchr(&grid->cells[y][low[0]], true, high[0] - low[0] + 1)) return true;
    return false;
}

static surf_status mark_glowing(surf_bake *bake, surf_error *err) {
    const surf_model *model = bake->model;
    glow_grid *grids[MAX_GRIDS];
    size_t grid_count = 0;
    for (size_t t = 0; t < model->triangle_count; t++) {
        const surf_image *image =
            surf_bake_material(bake, t)->textures[SURF_TEXTURE_EMISSIVE].image;
        bake->facets[t].glows = surf_brightness(surf_bake_material(bake, t)->emissive) > 0;
        if (!bake->facets[t].glows || !image) continue;
        size_t i = 0;
        while (i < grid_count && grids[i]->image != image) i++;
        if (i == MAX_GRIDS) continue;
        if (i == grid_count) {
            grids[grid_count++] = SURF_NEW(&bake->arena, glow_grid, 1);
            if (!grids[i]) return surf_out_of_memory(err);
            map_glow(grids[i], image);
        }
        bake->facets[t].glows = may_glow(bake, t, grids[i]);
    }
    return SURF_OK;
}

/* ---- Pieces of a triangle -------------------------------------------------------------------- */

/* Quarters 0 to 2 hold that corner. The middle one is upside down. */
static surf_vec2 out_of_quarter(uint32_t quarter, surf_vec2 at) {
    if (quarter == 3) return (surf_vec2){0.5F - at.x / 2, 0.5F - at.y / 2};
    return (surf_vec2){(at.x + (float)(quarter == 1)) / 2, (at.y + (float)(quarter == 2)) / 2};
}

static uint32_t path_step(uint32_t quarter, uint32_t depth) {
    return quarter << (PATH_BITS - 2 - 2 * depth);
}

surf_vec2 surf_emitter_point(const surf_emitter *emitter, surf_vec2 at) {
    for (uint32_t depth = emitter->depth; depth > 0; depth--)
        at = out_of_quarter(emitter->path >> (PATH_BITS - 2 * depth) & 3, at);
    return at;
}

static uint32_t path_to(surf_vec2 at) {
    uint32_t path = 0;
    for (uint32_t depth = 0; depth < MAX_DEPTH; depth++) {
        uint32_t quarter = at.x > 0.5F ? 1 : at.y > 0.5F ? 2 : at.x + at.y < 0.5F ? 0 : 3;
        at = quarter == 3
                 ? (surf_vec2){1 - 2 * at.x, 1 - 2 * at.y}
                 : (surf_vec2){2 * at.x - (float)(quarter == 1), 2 * at.y - (float)(quarter == 2)};
        path |= path_step(quarter, depth);
    }
    return path;
}

float surf_bake_emitter_density(const surf_bake *bake, uint32_t triangle, surf_vec2 at) {
    const surf_facet *facet = &bake->facets[triangle];
    if (facet->emitter_count == 0) return 0;
    const surf_emitter *found = &bake->emitters.items[facet->first_emitter];
    if (found->depth == 0) return found->density;
    uint32_t path = path_to(at);
    for (uint32_t count = facet->emitter_count; count > 1; count -= count / 2)
        if (found[count / 2].path <= path) found += count / 2;
    return (path ^ found->path) >> (PATH_BITS - 2 * found->depth) ? 0 : found->density;
}

/* How often a triangle must be halved before its pieces are as fine as its picture. */
static uint32_t depth_needed(const surf_bake *bake, size_t triangle) {
    const surf_texture *texture =
        &surf_bake_material(bake, triangle)->textures[SURF_TEXTURE_EMISSIVE];
    if (!texture->image || !surf_model_has_uvs(bake->model, triangle, texture->uv_set)) return 0;
    float longest = 0;
    for (size_t k = 3 * triangle; k < 3 * triangle + 3; k++) {
        surf_vec2 a = bake->model->uvs[texture->uv_set][k];
        surf_vec2 b = bake->model->uvs[texture->uv_set][surf_next_corner(k)];
        if (texture->transformed) {
            a = surf_transform_uv(texture->transform, a);
            b = surf_transform_uv(texture->transform, b);
        }
        longest = SURF_MAX(longest, fabsf(a.x - b.x) * (float)texture->image->width);
        longest = SURF_MAX(longest, fabsf(a.y - b.y) * (float)texture->image->height);
    }
    uint32_t depth = 0;
    while (depth < MAX_DEPTH && longest > FINEST_EDGE * (float)(1U << depth)) depth++;
    return depth;
}

typedef struct glow {
    double mean, mean_square;
} glow;

/* Adds a piece, with its mean brightness for a density, or else those of its parts that glow. */
static bool add_piece(surf_bake *bake, surf_emitter piece, uint32_t deepest, glow *out) {
    size_t before = bake->emitters.count;
    *out = (glow){0, 0};
    if (piece.depth == deepest) {
        surf_vec2 at = surf_emitter_point(&piece, (surf_vec2){1.0F / 3, 1.0F / 3});
        double seen =
            surf_brightness(surf_model_emissive_at(bake->model, piece.triangle, at.x, at.y));
        *out = (glow){seen, seen * seen};
    }
    for (uint32_t quarter = 0; quarter < 4 && piece.depth < deepest; quarter++) {
        surf_emitter part = {piece.triangle, piece.depth + 1,
                             .path = piece.path | path_step(quarter, piece.depth)};
        glow found;
        if (!add_piece(bake, part, deepest, &found)) return false;
        out->mean += found.mean / 4;
        out->mean_square += found.mean_square / 4;
    }
    if (!(out->mean > 0) || out->mean * out->mean < EVEN_ENOUGH * out->mean_square) return true;
    bake->emitters.count = before;
    piece.density = (float)out->mean;
    return SURF_PUSH(bake->emitters, piece);
}

/* How many halvings every triangle must go without, to keep within MOST_READINGS. */
static uint32_t depth_spared(const surf_bake *bake) {
    uint64_t readings = 0;
    for (size_t t = 0; t < bake->model->triangle_count; t++)
        if (bake->facets[t].glows) readings += (uint64_t)1 << 2 * depth_needed(bake, t);
    uint32_t spared = 0;
    while (readings >> 2 * spared > MOST_READINGS) spared++;
    return spared;
}

static float area_of(const surf_bake *bake, size_t triangle) {
    return surf_triangle_area(&bake->model->positions[3 * triangle]);
}

/* *patchy says whether small bright patches give enough of the light to matter. */
static bool list_pieces(surf_bake *bake, bool *patchy) {
    uint32_t spared = depth_spared(bake);
    double total = 0, in_patches = 0;
    for (uint32_t t = 0; t < bake->model->triangle_count; t++) {
        if (!bake->facets[t].glows) continue;
        uint32_t depth = depth_needed(bake, t);
        glow whole;
        if (!add_piece(bake, (surf_emitter){.triangle = t}, depth - SURF_MIN(spared, depth),
                       &whole))
            return false;
        total += whole.mean * area_of(bake, t);
        if (whole.mean * whole.mean < SMALL_PATCH * whole.mean_square)
            in_patches += whole.mean * area_of(bake, t);
    }
    *patchy = in_patches > PATCHES_MATTER * total;
    return true;
}

/* ---- Their chances of being picked ----------------------------------------------------------- */

/* One that is wrongly taken for dark is still found by the gathering rays. */
static bool list_triangles(surf_bake *bake) {
    bake->emitters.count = 0;
    for (uint32_t t = 0; t < bake->model->triangle_count; t++) {
        if (!bake->facets[t].glows) continue;
        bool pictured = surf_bake_material(bake, t)->textures[SURF_TEXTURE_EMISSIVE].image;
        uint32_t count = pictured ? POWER_SAMPLES : 1;
        surf_emitter whole = {.triangle = t};
        for (uint32_t i = 0; i < count; i++) {
            surf_vec2 at =
                surf_onto_triangle(surf_sample_square(i, count, (surf_vec2){0.01F, 0.3F}));
            surf_vec3 emission = surf_model_emissive_at(bake->model, t, at.x, at.y);
            whole.density += surf_brightness(emission) / (float)count;
        }
        if (!SURF_PUSH(bake->emitters, whole)) return false;
    }
    return true;
}

static void weigh_emitters(surf_bake *bake) {
    surf_emitter *emitters = bake->emitters.items;
    double total = 0;
    uint32_t kept = 0;
    for (size_t i = 0; i < bake->emitters.count; i++) {
        surf_emitter emitter = emitters[i];
        surf_facet *facet = &bake->facets[emitter.triangle];
        double power =
            (double)emitter.density * area_of(bake, emitter.triangle) / (1U << 2 * emitter.depth);
        if (!(power > 0 && power < INFINITY)) continue;
        if (facet->emitter_count++ == 0) facet->first_emitter = kept;
        emitter.chance_so_far = total += power;
        emitters[kept++] = emitter;
    }
    bake->emitters.count = kept;
    bake->emitted = total;
    for (size_t i = 0; i < kept; i++) {
        emitters[i].density = (float)(emitters[i].density / total);
        emitters[i].chance_so_far /= total;
    }
}

surf_status surf_bake_find_emitters(surf_bake *bake, surf_error *err) {
    if (bake->params->emissive_strength == 0) return SURF_OK;
    SURF_TRY(mark_glowing(bake, err));
    for (size_t t = 0; t < bake->model->triangle_count; t++) bake->glows |= bake->facets[t].glows;
    bool patchy;
    if (!list_pieces(bake, &patchy)) return surf_out_of_memory(err);
    if (!patchy && !bake->guided && !list_triangles(bake)) return surf_out_of_memory(err);
    weigh_emitters(bake);
    return SURF_OK;
}
