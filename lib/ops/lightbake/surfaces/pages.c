/* Drawing a map's faces and pages. A page goes through all its frames and is then dropped, so
 * memory does not grow with the map. Each chunk of its faces has a cache, which ends as soon as the
 * chunk's last frame is drawn: the next chunk then gets memory that is still warm. */
#include "base/parallel.h"
#include "ops/lightbake/surfaces/draw.h"
#include "ops/lightbake/surfaces/export.h"

#include <stdlib.h>

enum { FACES_PER_CHUNK = 16, MAX_OPEN_PAGES = 4, MAX_OPEN_TEXELS = 1 << 25 };

typedef struct surface_run {
    const map_work *work;
    size_t sheet_count, lanes; /* a sheet is one page at one mip */
    uint32_t frame_count;
    atomic_uint_fast64_t built, reused;
    atomic_size_t done;
} surface_run;

typedef struct sheet {
    surface_run *run;
    const surf_atlas_page *page;
    surf_place place;
    uint32_t halvings;
    surf_surface_cache **caches; /* for each chunk */
    surf_image *image;           /* NULL if only single faces are wanted */
} sheet;

static surf_status draw_face(const sheet *on, size_t slot, surf_error *err) {
    const map_work *work = on->run->work;
    uint32_t i = on->page->cells[slot], shift = on->halvings;
    const surf_lighting *lighting = &work->params.frames[on->place.frame];
    surf_face face =
        surf_level_lit_face(work->set.level, surf_face_set_at(&work->set, i), lighting->time);
    surf_surface *surface;
    SURF_TRY(surf_surface_fetch(work->run->ctx, on->caches[slot / FACES_PER_CHUNK],
                                slot % FACES_PER_CHUNK, on->place.mip, &face, work->params.shading,
                                lighting, &surface, err));
    const surf_atlas_cell *cell = &work->surfaces.cells[i];
    if (on->image)
        surf_atlas_paste(on->image, cell->x >> shift, cell->y >> shift, cell->width >> shift,
                         cell->height >> shift, work->surfaces.params.padding >> shift,
                         surf_surface_image(surface));
    surf_place place = {
        .face = work->set.numbers[i], .mip = on->place.mip, .frame = on->place.frame};
    surf_status status = surf_emit(work->run, "faces", place, surf_surface_image(surface), err);
    surf_surface_destroy(surface);
    return status;
}

static surf_status draw_faces(void *user, surf_chunk chunk, surf_error *err) {
    const sheet *on = user;
    surf_surface_cache **cache = &on->caches[chunk.index];
    if (!*cache) SURF_TRY(surf_surface_cache_create(FACES_PER_CHUNK, cache, err));
    for (size_t slot = chunk.begin; slot < chunk.end; slot++) SURF_TRY(draw_face(on, slot, err));
    if (on->place.frame + 1 < on->run->frame_count) return SURF_OK;
    uint64_t built, reused;
    surf_surface_cache_counts(*cache, &built, &reused);
    on->run->built += built;
    on->run->reused += reused;
    surf_surface_cache_destroy(*cache);
    *cache = NULL;
    return SURF_OK;
}

static surf_status crop_faces(const sheet *from, surf_error *err) {
    const map_work *work = from->run->work;
    for (size_t slot = 0; slot < from->page->cell_count; slot++) {
        uint32_t i = from->page->cells[slot];
        const surf_atlas_cell *cell = &work->surfaces.cells[i];
        if (!work->in_view[i]) continue;
        SURF_TRY(surf_image_create(cell->width, cell->height, SURF_RGBA8, &work->crops[i], err));
        for (uint32_t y = 0; y < cell->height; y++)
            surf_image_read8(from->image, cell->x, cell->y + y, cell->width,
                             surf_image_row(work->crops[i], y));
    }
    return SURF_OK;
}

static surf_status draw_frames(sheet *on, bool crops, surf_error *err) {
    const map_work *work = on->run->work;
    for (on->place.frame = 0; on->place.frame < on->run->frame_count; on->place.frame++) {
        SURF_TRY(surf_parallel_try(work->run->ctx, NULL, on->page->cell_count, FACES_PER_CHUNK,
                                   draw_faces, on, err));
        if (crops && on->place.frame == 0) SURF_TRY(crop_faces(on, err));
        if (on->image) SURF_TRY(surf_emit(work->run, "atlas", on->place, on->image, err));
    }
    return SURF_OK;
}

static surf_status start_page(sheet *on, surf_reused_image *lane, surf_error *err) {
    const surf_shading *shading = on->run->work->params.shading;
    bool indexed = surf_shading_is_indexed(shading);
    SURF_TRY(surf_image_reuse(lane, on->page->width >> on->halvings,
                              on->page->height >> on->halvings,
                              indexed ? SURF_INDEXED8 : SURF_RGBA8, err));
    on->image = lane->image;
    bool masked = on->run->work->surfaces.cells[on->page->cells[0]].group != 0;
    if (indexed) surf_shading_palette(shading, masked ? SURF_HOLE_INDEX : -1, &on->image->palette);
    return SURF_OK;
}

static surf_status draw_sheet(surface_run *run, size_t number, surf_reused_image *lane,
                              surf_error *err) {
    const map_work *work = run->work;
    const surf_atlas *atlas = &work->surfaces.atlas;
    uint32_t page = (uint32_t)(number % atlas->page_count);
    sheet on = {run, &atlas->pages[page], .halvings = (uint32_t)(number / atlas->page_count)};
    on.place = (surf_place){.page = page, .mip = work->params.first_mip + on.halvings};
    bool crops = work->crops && on.halvings == 0;
    size_t chunk_count = surf_ceil_div(on.page->cell_count, FACES_PER_CHUNK);
    on.caches = calloc(chunk_count, sizeof(surf_surface_cache *));
    if (!on.caches) return surf_out_of_memory(err);
    surf_status status =
        crops || surf_wants(work->run, "atlas") ? start_page(&on, lane, err) : SURF_OK;
    if (status == SURF_OK) status = draw_frames(&on, crops, err);
    surf_progress(work->run->ctx, "surfaces", ++run->done, run->sheet_count);
    for (size_t i = 0; i < chunk_count; i++) surf_surface_cache_destroy(on.caches[i]);
    free(on.caches);
    return status;
}

static surf_status draw_lane(void *user, surf_chunk chunk, surf_error *err) {
    surface_run *run = user;
    surf_reused_image lane = {0};
    surf_status status = SURF_OK;
    for (size_t number = chunk.begin; status == SURF_OK && number < run->sheet_count;
         number += run->lanes)
        status = draw_sheet(run, number, &lane, err);
    surf_image_destroy(lane.image);
    return status;
}

/* How many pages may be drawn at once. */
static size_t count_lanes(const map_work *work) {
    const surf_atlas *atlas = &work->surfaces.atlas;
    size_t largest = MAX_OPEN_TEXELS / MAX_OPEN_PAGES;
    for (size_t i = 0; i < atlas->page_count; i++)
        largest = SURF_MAX(largest, (size_t)atlas->pages[i].width * atlas->pages[i].height);
    return SURF_CLAMP(MAX_OPEN_TEXELS / largest, (size_t)1, (size_t)work->run->ctx->threads);
}

surf_status surf_export_surfaces(map_work *work, surf_error *err) {
    bool emits = surf_wants(work->run, "atlas") || surf_wants(work->run, "faces");
    surface_run run = {.work = work, .frame_count = emits ? work->params.frame_count : 1};
    run.sheet_count = work->surfaces.atlas.page_count * (emits ? work->params.mip_count : 1);
    if (run.sheet_count == 0) return SURF_OK;
    run.lanes = SURF_MIN(run.sheet_count, count_lanes(work));
    SURF_TRY(surf_parallel_try(work->run->ctx, NULL, run.lanes, 1, draw_lane, &run, err));
    surf_fact_int(work->run, "built", (int64_t)run.built);
    surf_fact_int(work->run, "reused", (int64_t)run.reused);
    return SURF_OK;
}

static surf_status draw_light(const map_work *work, surf_place place, surf_image *image,
                              surf_error *err) {
    const surf_atlas_page *page = &work->light.atlas.pages[place.page];
    for (size_t slot = 0; slot < page->cell_count; slot++) {
        uint32_t i = page->cells[slot];
        surf_face face = surf_level_lit_face(work->set.level, surf_face_set_at(&work->set, i), -1);
        surf_draft draft;
        surf_image *light;
        SURF_TRY(surf_draft_light(&face, work->params.shading, &work->params.frames[place.frame],
                                  &draft, err));
        SURF_TRY(surf_draft_draw_light(&draft, work->params.shading, &light, err));
        const surf_atlas_cell *cell = &work->light.cells[i];
        surf_atlas_paste(image, cell->x, cell->y, cell->width, cell->height,
                         work->light.params.padding, light);
        surf_image_destroy(light);
    }
    return surf_emit(work->run, "lightmap", place, image, err);
}

static surf_status draw_light_page(void *user, surf_chunk chunk, surf_error *err) {
    const map_work *work = user;
    const surf_atlas *atlas = &work->light.atlas;
    surf_place place = {.page = (uint32_t)(chunk.begin % atlas->page_count),
                        .frame = (uint32_t)(chunk.begin / atlas->page_count)};
    surf_image *image;
    SURF_TRY(surf_image_create(atlas->pages[place.page].width, atlas->pages[place.page].height,
                               SURF_RGBA8, &image, err));
    surf_image_fill(image, (surf_color){0, 0, 0, 1});
    surf_status status = draw_light(work, place, image, err);
    if (work->light_pages && place.frame == 0)
        work->light_pages[place.page] = image;
    else
        surf_image_destroy(image);
    return status;
}

surf_status surf_export_lightmap(map_work *work, surf_error *err) {
    uint32_t frame_count = surf_wants(work->run, "lightmap") ? work->params.frame_count : 1;
    return surf_parallel_try(work->run->ctx, NULL, work->light.atlas.page_count * frame_count, 1,
                             draw_light_page, work, err);
}

typedef struct texture_run {
    const map_work *work;
    const surf_place *places;
} texture_run;

static surf_status draw_texture(void *user, surf_chunk chunk, surf_error *err) {
    const texture_run *run = user;
    const map_work *work = run->work;
    surf_place place = run->places[chunk.begin];
    surf_image *image, *indexed;
    SURF_TRY(surf_level_texture_image(&work->set.level->textures[place.page],
                                      work->params.first_mip, work->params.palette, &indexed, err));
    surf_format format = surf_shading_is_indexed(work->params.shading) ? SURF_INDEXED8 : SURF_RGBA8;
    surf_status status = surf_image_convert(indexed, format, &image, err);
    surf_image_destroy(indexed);
    SURF_TRY(status);
    status = surf_emit(work->run, "textures", place, image, err);
    if (work->textures)
        work->textures[place.page] = image;
    else
        surf_image_destroy(image);
    return status;
}

surf_status surf_export_textures(map_work *work, const surf_place *places, size_t count,
                                 surf_error *err) {
    if (!work->textures && !surf_wants(work->run, "textures")) return SURF_OK;
    return surf_parallel_try(work->run->ctx, NULL, count, 1, draw_texture,
                             &(texture_run){work, places}, err);
}
