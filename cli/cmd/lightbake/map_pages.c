/* Drawing a map's faces and pages. A page goes through all its frames and is then dropped, so
 * memory does not grow with the map. Each chunk of its faces has a cache, which ends as soon as the
 * chunk's last frame is drawn: the next chunk then gets memory that is still warm. */
#include "base/parallel.h"
#include "cmd/lightbake/map_export.h"
#include "ops/lightbake/draw.h"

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
    job_place place;
    uint32_t halvings;
    surf_surface_cache **caches; /* for each chunk */
    surf_image *image;           /* NULL if only single faces are wanted */
} sheet;

static surf_status draw_face(const sheet *on, size_t slot, surf_error *err) {
    const map_work *work = on->run->work;
    uint32_t i = on->page->cells[slot], shift = on->halvings;
    const surf_lighting *lighting = &work->setup.frames[on->place.frame];
    surf_face face =
        surf_level_lit_face(work->set.level, surf_face_set_at(&work->set, i), lighting->time);
    surf_surface *surface;
    SURF_TRY(surf_surface_fetch(job_context(work->job), on->caches[slot / FACES_PER_CHUNK],
                                slot % FACES_PER_CHUNK, on->place.mip, &face, work->setup.shading,
                                lighting, &surface, err));
    const surf_atlas_cell *cell = &work->surfaces.cells[i];
    if (on->image)
        surf_atlas_paste(on->image, cell->x >> shift, cell->y >> shift, cell->width >> shift,
                         cell->height >> shift, work->surfaces.params.padding >> shift,
                         surf_surface_image(surface));
    job_place place = {
        .face = work->set.numbers[i], .mip = on->place.mip, .frame = on->place.frame};
    surf_status status =
        job_emit_image(work->job, "faces", place, surf_surface_image(surface), err);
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

static surf_status take_cuttings(const sheet *from, surf_error *err) {
    const map_work *work = from->run->work;
    for (size_t slot = 0; slot < from->page->cell_count; slot++) {
        uint32_t i = from->page->cells[slot];
        const surf_atlas_cell *cell = &work->surfaces.cells[i];
        if (!work->in_view[i]) continue;
        SURF_TRY(surf_image_create(cell->width, cell->height, SURF_RGBA8, &work->cuttings[i], err));
        for (uint32_t y = 0; y < cell->height; y++)
            surf_image_read8(from->image, cell->x, cell->y + y, cell->width,
                             surf_image_row(work->cuttings[i], y));
    }
    return SURF_OK;
}

static surf_status draw_frames(sheet *on, bool cuttings, surf_error *err) {
    const map_work *work = on->run->work;
    for (on->place.frame = 0; on->place.frame < on->run->frame_count; on->place.frame++) {
        SURF_TRY(surf_parallel_try(job_context(work->job), NULL, on->page->cell_count,
                                   FACES_PER_CHUNK, draw_faces, on, err));
        if (cuttings && on->place.frame == 0) SURF_TRY(take_cuttings(on, err));
        if (on->image) SURF_TRY(job_emit_image(work->job, "atlas", on->place, on->image, err));
    }
    return SURF_OK;
}

/* A lane's pages take turns in one picture, since fresh memory costs more than drawing on it. */
typedef struct easel {
    surf_image *image;
    size_t area; /* that it has room for */
} easel;

static surf_status start_page(sheet *on, easel *lane, surf_error *err) {
    const surf_shading *shading = on->run->work->setup.shading;
    bool indexed = surf_shading_is_indexed(shading);
    uint32_t width = on->page->width >> on->halvings, height = on->page->height >> on->halvings;
    if ((size_t)width * height > lane->area) {
        surf_image_destroy(lane->image);
        SURF_TRY(surf_image_create(width, SURF_MIN(height + height / 16, (uint32_t)SURF_MAX_SIDE),
                                   indexed ? SURF_INDEXED8 : SURF_RGBA8, &lane->image, err));
        lane->area = surf_image_area(lane->image);
    }
    on->image = lane->image;
    on->image->width = width;
    on->image->height = height;
    on->image->row_size = width * surf_format_size(on->image->format);
    memset(on->image->pixels, 0, on->image->row_size * height);
    bool masked = on->run->work->surfaces.cells[on->page->cells[0]].group != 0;
    if (indexed) surf_shading_palette(shading, masked ? SURF_HOLE_INDEX : -1, &on->image->palette);
    return SURF_OK;
}

static surf_status draw_sheet(surface_run *run, size_t number, easel *lane, surf_error *err) {
    const map_work *work = run->work;
    const surf_atlas *atlas = &work->surfaces.atlas;
    uint32_t page = (uint32_t)(number % atlas->page_count);
    sheet on = {run, &atlas->pages[page], .halvings = (uint32_t)(number / atlas->page_count)};
    on.place = (job_place){.page = page, .mip = work->setup.first_mip + on.halvings};
    bool cuttings = work->cuttings && on.halvings == 0;
    size_t chunk_count = surf_ceil_div(on.page->cell_count, FACES_PER_CHUNK);
    on.caches = calloc(chunk_count, sizeof(surf_surface_cache *));
    if (!on.caches) return surf_out_of_memory(err);
    surf_status status =
        cuttings || job_wants(work->job, "atlas") ? start_page(&on, lane, err) : SURF_OK;
    if (status == SURF_OK) status = draw_frames(&on, cuttings, err);
    surf_progress(job_context(work->job), "surfaces", ++run->done, run->sheet_count);
    for (size_t i = 0; i < chunk_count; i++) surf_surface_cache_destroy(on.caches[i]);
    free(on.caches);
    return status;
}

static surf_status draw_lane(void *user, surf_chunk chunk, surf_error *err) {
    surface_run *run = user;
    easel lane = {0};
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
    return SURF_CLAMP(MAX_OPEN_TEXELS / largest, (size_t)1,
                      (size_t)job_context(work->job)->threads);
}

surf_status map_make_surfaces(map_work *work, surf_error *err) {
    bool emits = job_wants(work->job, "atlas") || job_wants(work->job, "faces");
    surface_run run = {.work = work, .frame_count = emits ? work->setup.frame_count : 1};
    run.sheet_count = work->surfaces.atlas.page_count * (emits ? work->setup.mip_count : 1);
    if (run.sheet_count == 0) return SURF_OK;
    run.lanes = SURF_MIN(run.sheet_count, count_lanes(work));
    SURF_TRY(surf_parallel_try(job_context(work->job), NULL, run.lanes, 1, draw_lane, &run, err));
    job_fact_int(work->job, "built", (int64_t)run.built);
    job_fact_int(work->job, "reused", (int64_t)run.reused);
    return SURF_OK;
}

static surf_status draw_light(const map_work *work, job_place place, surf_image *image,
                              surf_error *err) {
    const surf_atlas_page *page = &work->light.atlas.pages[place.page];
    for (size_t slot = 0; slot < page->cell_count; slot++) {
        uint32_t i = page->cells[slot];
        surf_face face = surf_level_lit_face(work->set.level, surf_face_set_at(&work->set, i), -1);
        surf_draft draft;
        surf_image *light;
        SURF_TRY(surf_draft_light(&face, work->setup.shading, &work->setup.frames[place.frame],
                                  &draft, err));
        SURF_TRY(surf_draft_draw_light(&draft, work->setup.shading, &light, err));
        const surf_atlas_cell *cell = &work->light.cells[i];
        surf_atlas_paste(image, cell->x, cell->y, cell->width, cell->height,
                         work->light.params.padding, light);
        surf_image_destroy(light);
    }
    return job_emit_image(work->job, "lightmap", place, image, err);
}

static surf_status draw_light_page(void *user, surf_chunk chunk, surf_error *err) {
    const map_work *work = user;
    const surf_atlas *atlas = &work->light.atlas;
    job_place place = {.page = (uint32_t)(chunk.begin % atlas->page_count),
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

surf_status map_make_lightmap(map_work *work, surf_error *err) {
    uint32_t frame_count = job_wants(work->job, "lightmap") ? work->setup.frame_count : 1;
    return surf_parallel_try(job_context(work->job), NULL,
                             work->light.atlas.page_count * frame_count, 1, draw_light_page, work,
                             err);
}

typedef struct texture_run {
    const map_work *work;
    const job_place *places;
} texture_run;

static surf_status draw_texture(void *user, surf_chunk chunk, surf_error *err) {
    const texture_run *run = user;
    const map_work *work = run->work;
    job_place place = run->places[chunk.begin];
    surf_image *image, *indexed;
    SURF_TRY(surf_level_texture_image(&work->set.level->textures[place.page], work->setup.first_mip,
                                      work->palette, &indexed, err));
    surf_format format = surf_shading_is_indexed(work->setup.shading) ? SURF_INDEXED8 : SURF_RGBA8;
    surf_status status = surf_image_convert(indexed, format, &image, err);
    surf_image_destroy(indexed);
    SURF_TRY(status);
    status = job_emit_image(work->job, "textures", place, image, err);
    if (work->textures)
        work->textures[place.page] = image;
    else
        surf_image_destroy(image);
    return status;
}

surf_status map_make_textures(map_work *work, const job_place *places, size_t count,
                              surf_error *err) {
    if (!work->textures && !job_wants(work->job, "textures")) return SURF_OK;
    return surf_parallel_try(job_context(work->job), NULL, count, 1, draw_texture,
                             &(texture_run){work, places}, err);
}
