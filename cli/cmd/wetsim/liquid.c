#include "cmd/wetsim/liquid.h"

#include "ops/wetsim/film/liquids.h"
#include "ops/wetsim/stain.h"

#include <string.h>

static const surf_option stain_options[] = {
    {.type = SURF_OPT_SPLICE, .fields = wetsim_stain_options},
    {SURF_SPLICE(wetsim_stain, shape, surf_stain_feed_options)},
    {0},
};

const surf_option wetsim_liquid_options[] = {
    {"ticks", SURF_VALUE(wetsim_liquid, shared.ticks), .init = SURF_UNTIL_DRY,
     .init_text = "until all is dry", .max = SURF_MAX_TICKS,
     .help = "How long it runs. A tick stands for 1/60 s."},
    {"look", SURF_VALUE(wetsim_liquid, look), .choices = SURF_CHOICES("drawn", "photo"),
     .init_text = "`drawn`, but `photo` where a model is written",
     .help = "`photo` has splashes of many drops, level pools, puddles, old leaks and wicking. "
             "`drawn` has bold, simple stains."},
    {"gravity", SURF_LIST(wetsim_liquid, gravity, gravity_count), .min = -1e6, .max = 1e6,
     .max_count = 3, .init_text = "`[0, 1]`, or on a model `[0, -1, 0]`",
     .help = "`[x, y]` in the picture, or on a model `[x, y, z]` in its own space, unless "
             "`placement` turns it: then in the world's. A length below 1 is a gentle slope, and "
             "zero a floor."},
    {SURF_SPLICE(wetsim_liquid, film, surf_film_options)},
    {SURF_SPLICE(wetsim_liquid, film, surf_film_photo_options)},
    {"weave", SURF_LIST(wetsim_liquid, weave, weave_count), .min = -1e6, .max = 1e6, .max_count = 3,
     .init_text = "zero, as in plaster",
     .help = "Photo look: the direction of the warp along which liquid wicks, given like "
             "`gravity`. Its length, up to 1, is its strength."},
    {"stains", SURF_GROUP_LIST(wetsim_liquid, shared.stains, shared.stain_count, stain_options),
     .help = "What lands, and when. Each has a `mask`, a `uv` or a `ray`."},
    {0},
};

static surf_status check_surface(job *job, const wetsim_liquid *keys, surf_error *err) {
    bool model = keys->shared.model;
    if (JOB_GIVEN(job, keys->gravity) && keys->gravity_count != (model ? 3 : 2))
        return JOB_REFUSE(job, keys->gravity, err, "%s",
                          model ? "`gravity` on a model is [x, y, z], such as [0, -1, 0]"
                                : "`gravity` without a model is [x, y], such as [0, 1]");
    if (JOB_GIVEN(job, keys->weave) && keys->weave_count != (model ? 3 : 2))
        return JOB_REFUSE(job, keys->weave, err, "%s",
                          model ? "`weave` on a model is [x, y, z], such as [0, 1, 0]"
                                : "`weave` without a model is [x, y], such as [0, 1]");
    if (model && keys->film.wrap)
        return JOB_REFUSE(job, keys->film.wrap, err,
                          "only a flat canvas can `wrap`; remove it or the `model`");
    if (!model && JOB_GIVEN(job, keys->film.padding))
        return JOB_REFUSE(job, keys->film.padding, err, "`padding` needs a `model`");
    return SURF_OK;
}

#define NEEDS_PHOTO(field, key)                                                                    \
    if (keys->look != WETSIM_PHOTO && JOB_GIVEN(job, field))                                       \
    return JOB_REFUSE(job, field, err, "`" key "` belongs to the photo look; add `look: photo`")

static surf_status check_stain(job *job, const wetsim_liquid *keys, const wetsim_stain *stain,
                               surf_error *err) {
    const surf_stain *shape = &stain->shape;
    if (stain->mask && (JOB_GIVEN(job, shape->volume) || JOB_GIVEN(job, shape->leak_ticks)))
        return JOB_REFUSE(job, stain->mask, err,
                          "a `mask` takes no `volume` or `leak_ticks`; its grey gives its depth");
    if (JOB_GIVEN(job, shape->leak_rate) && !shape->leak_ticks)
        return JOB_REFUSE(job, shape->leak_rate, err, "`leak_rate` needs `leak_ticks`");
    NEEDS_PHOTO(shape->mist, "mist");
    if (JOB_GIVEN(job, shape->mist) && !shape->spines && !shape->satellites &&
        !JOB_GIVEN(job, stain->impact))
        return JOB_REFUSE(job, shape->mist, err,
                          "only a splash has `mist`; add `spines`, `satellites` or an `impact`");
    return SURF_OK;
}

surf_status wetsim_check_liquid(job *job, const wetsim_liquid *keys, surf_error *err) {
    SURF_TRY(check_surface(job, keys, err));
    if (JOB_GIVEN(job, keys->film.rain_ticks) && !JOB_GIVEN(job, keys->film.rain))
        return JOB_REFUSE(job, keys->film.rain_ticks, err, "`rain_ticks` needs `rain`");
    NEEDS_PHOTO(keys->film.unevenness, "unevenness");
    NEEDS_PHOTO(keys->film.leak_cycles, "leak_cycles");
    NEEDS_PHOTO(keys->film.wicking, "wicking");
    NEEDS_PHOTO(keys->weave, "weave");
    for (size_t i = 0; i < keys->shared.stain_count; i++)
        SURF_TRY(check_stain(job, keys, &keys->shared.stains[i], err));
    return SURF_OK;
}

surf_film_params wetsim_film_params(const wetsim_liquid *keys) {
    surf_film_params defaults, film = keys->film;
    surf_film_params_init(&defaults, sizeof defaults);
    film.struct_size = sizeof film;
    film.seed = keys->shared.seed;
    film.look = keys->look == WETSIM_PHOTO ? SURF_FILM_PHOTO : SURF_FILM_DRAWN;
    memcpy(film.gravity, keys->gravity_count == 2 ? keys->gravity : defaults.gravity,
           sizeof film.gravity);
    memcpy(film.world_gravity, keys->gravity_count == 3 ? keys->gravity : defaults.world_gravity,
           sizeof film.world_gravity);
    for (size_t i = 0; i < keys->weave_count; i++) film.weave[i] = keys->weave[i];
    return film;
}
