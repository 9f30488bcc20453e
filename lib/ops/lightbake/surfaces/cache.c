/* The surface cache. Its lock covers only the slots: surfaces are built outside it. */
#include "base/thread.h"
#include "ops/lightbake/surfaces/draw.h"

#include <stdlib.h>

struct surf_surface {
    atomic_size_t holders;
    surf_draft draft; /* compared, and never followed: what it points to may be gone */
    surf_shading *shading;
    surf_image *image;
};

struct surf_surface_cache {
    surf_mutex lock;
    uint64_t clears, built, reused;
    size_t slot_count;
    surf_surface **slots;
};

/* Where a surface that is being built will be kept. */
typedef struct claim {
    const surf_surface_cache *cache;
    size_t slot;
    uint64_t clears;
} claim;

struct surf_surface_job {
    claim claim;
    surf_draft wanted, copied; /* the second points into `bytes` */
    surf_shading *shading;
    uint8_t bytes[];
};

surf_image *surf_surface_image(const surf_surface *surface) {
    return surface->image;
}

void surf_surface_destroy(surf_surface *surface) {
    if (!surface || atomic_fetch_sub(&surface->holders, 1) != 1) return;
    surf_shading_destroy(surface->shading);
    surf_image_destroy(surface->image);
    free(surface);
}

surf_status surf_surface_cache_create(uint32_t face_count, surf_surface_cache **out,
                                      surf_error *err) {
    *out = NULL;
    size_t slot_count = (size_t)face_count * SURF_MIP_COUNT;
    surf_surface_cache *cache = calloc(1, sizeof *cache + slot_count * sizeof(void *));
    if (!cache) {
        return surf_out_of_memory(err);
    }
    surf_mutex_init(&cache->lock);
    cache->slot_count = slot_count;
    cache->slots = (surf_surface **)(cache + 1);
    *out = cache;
    return SURF_OK;
}

void surf_surface_cache_clear(surf_surface_cache *cache) {
    surf_mutex_lock(&cache->lock);
    cache->clears++;
    for (size_t i = 0; i < cache->slot_count; i++) {
        surf_surface_destroy(cache->slots[i]);
        cache->slots[i] = NULL;
    }
    surf_mutex_unlock(&cache->lock);
}

void surf_surface_cache_destroy(surf_surface_cache *cache) {
    if (!cache) return;
    surf_surface_cache_clear(cache);
    surf_mutex_destroy(&cache->lock);
    free(cache);
}

void surf_surface_cache_counts(surf_surface_cache *cache, uint64_t *built, uint64_t *reused) {
    surf_mutex_lock(&cache->lock);
    *built = cache->built;
    *reused = cache->reused;
    surf_mutex_unlock(&cache->lock);
}

static bool same_draft(const surf_draft *a, const surf_draft *b) {
    return memcmp((const uint8_t *)a, (const uint8_t *)b, sizeof *a) == 0;
}

/* *out is the kept surface if it is the drafted one, and otherwise NULL. */
static surf_status find(surf_surface_cache *cache, uint32_t number, const surf_draft *draft,
                        const surf_shading *shading, claim *place, surf_surface **out,
                        surf_error *err) {
    size_t slot = (size_t)number * SURF_MIP_COUNT + draft->mip;
    if (slot >= cache->slot_count)
        return surf_fail(err, SURF_E_ARGUMENT,
                         "the cache was made for %zu faces, so has no face %u",
                         cache->slot_count / SURF_MIP_COUNT, number);
    surf_mutex_lock(&cache->lock);
    *place = (claim){cache, slot, cache->clears};
    surf_surface *kept = cache->slots[slot];
    if (kept && same_draft(&kept->draft, draft) && surf_shading_same(kept->shading, shading)) {
        atomic_fetch_add(&kept->holders, 1);
        cache->reused++;
        *out = kept;
    }
    surf_mutex_unlock(&cache->lock);
    return SURF_OK;
}

static void keep(surf_surface_cache *cache, claim place, surf_surface *surface) {
    surf_surface *replaced = NULL;
    surf_mutex_lock(&cache->lock);
    cache->built++;
    if (cache->clears == place.clears && place.slot < cache->slot_count) {
        atomic_fetch_add(&surface->holders, 1);
        replaced = cache->slots[place.slot];
        cache->slots[place.slot] = surface;
    }
    surf_mutex_unlock(&cache->lock);
    surf_surface_destroy(replaced);
}

static surf_status build(const surf_context *ctx, const surf_draft *wanted,
                         const surf_draft *source, const surf_shading *shading, surf_surface **out,
                         surf_error *err) {
    surf_surface *surface = malloc(sizeof *surface);
    if (!surface) return surf_out_of_memory(err);
    surf_status status = surf_draft_draw(ctx, source, shading, &surface->image, err);
    if (status != SURF_OK) {
        free(surface);
        return status;
    }
    atomic_init(&surface->holders, 1);
    surface->draft = *wanted;
    surface->shading = surf_shading_hold(shading);
    *out = surface;
    return SURF_OK;
}

surf_status surf_surface_fetch(surf_context *ctx, surf_surface_cache *cache, uint32_t number,
                               uint32_t mip, const surf_face *face, const surf_shading *shading,
                               const surf_lighting *lighting, surf_surface **out, surf_error *err) {
    *out = NULL;
    surf_draft draft;
    claim place;
    SURF_TRY(surf_draft_make(face, mip, shading, lighting, &draft, err));
    SURF_TRY(find(cache, number, &draft, shading, &place, out, err));
    if (*out) return SURF_OK;
    SURF_TRY(build(ctx, &draft, &draft, shading, out, err));
    keep(cache, place, *out);
    return SURF_OK;
}

/* Copies what a field of a draft points to, and points it at the copy. */
static uint8_t *take_over(const uint8_t **field, size_t size, uint8_t *room) {
    if (*field) *field = memcpy(room, *field, size);
    return room + size;
}

surf_status surf_surface_look_up(surf_surface_cache *cache, uint32_t number, uint32_t mip,
                                 const surf_face *face, const surf_shading *shading,
                                 const surf_lighting *lighting, surf_surface **out,
                                 surf_surface_job **job, surf_error *err) {
    *out = NULL;
    *job = NULL;
    surf_draft draft;
    claim place;
    SURF_TRY(surf_draft_make(face, mip, shading, lighting, &draft, err));
    SURF_TRY(find(cache, number, &draft, shading, &place, out, err));
    if (*out) return SURF_OK;
    size_t texture_size = (size_t)draft.texture_size[0] * draft.texture_size[1];
    size_t palette_size = draft.palette ? 768 : 0, light_size = surf_draft_sample_bytes(&draft);
    surf_surface_job *made = malloc(sizeof *made + texture_size + palette_size + light_size);
    if (!made) return surf_out_of_memory(err);
    made->claim = place;
    made->wanted = made->copied = draft;
    made->shading = surf_shading_hold(shading);
    uint8_t *room = take_over(&made->copied.texture, texture_size, made->bytes);
    room = take_over(&made->copied.palette, palette_size, room);
    take_over(&made->copied.samples, light_size, room);
    *job = made;
    return SURF_OK;
}

surf_status surf_surface_make(surf_context *ctx, surf_surface_cache *cache,
                              const surf_surface_job *job, surf_surface **out, surf_error *err) {
    *out = NULL;
    if (cache && cache != job->claim.cache)
        return surf_fail(err, SURF_E_ARGUMENT,
                         "the job came from another cache; pass that, or NULL");
    SURF_TRY(build(ctx, &job->wanted, &job->copied, job->shading, out, err));
    if (cache) keep(cache, job->claim, *out);
    return SURF_OK;
}

void surf_surface_job_destroy(surf_surface_job *job) {
    if (!job) return;
    surf_shading_destroy(job->shading);
    free(job);
}
