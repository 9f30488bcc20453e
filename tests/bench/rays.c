/* The ray tracer against Embree 3 on one thread.
 *
 * Rays are those of an occlusion bake: 64 cosine-distributed rays of endless reach from each texel
 * centre of a 128 x 128 map of SciFiHelmet (or of the crate, without the corpus). They are made
 * beforehand, and both tracers get the same ones. Embree has a high-quality tree, and is credited
 * with the best of its calls for single rays, packets of eight and streams. Times are CPU time, the
 * least of nine runs. */
#include "bench/bench.h"
#include "codec/gltf/gltf.h"
#include "format/obj.h"
#include "geom/ray/sampling.h"
#include "geom/uv/texel_map.h"

#include <embree3/rtcore.h>
#include <stdlib.h>

#define SIDE 128
#define RUNS 9

typedef struct race {
    surf_bvh *bvh;
    RTCScene scene;
    surf_bundle *bundles;
    size_t count;
} race;

static surf_status read_helmet_part(void *user, const char *name, surf_bytes *out,
                                    surf_error *err) {
    (void)user, (void)name, (void)err;
    *out = bench_read(bench_data("models/SciFiHelmet/SciFiHelmet.bin"));
    return SURF_OK;
}

static surf_model *load_model(void) {
    const char *helmet = bench_data("models/SciFiHelmet/SciFiHelmet.gltf");
    surf_model *model;
    gltf_notes notes;
    if (helmet) {
        surf_side_reader side = {read_helmet_part, NULL};
        BENCH_MUST(gltf_read(bench_read(helmet), side, false, &model, &notes, &err));
        return model;
    }
    bench_command(1, "cp \"$SOURCE/fixtures/crate.obj\" .");
    BENCH_MUST(surf_obj_read(bench_read(bench_path("crate.obj")), (surf_side_reader){0}, &model,
                             NULL, &err));
    return model;
}

static void make_rays(surf_context *ctx, const surf_model *model, race *run) {
    surf_texel_map *map;
    surf_texel_params params = {.width = SIDE, .height = SIDE, .centers_only = true};
    BENCH_MUST(surf_texel_map_create(ctx, model, &params, &map, &err));
    run->bundles = calloc((size_t)SIDE * SIDE, sizeof *run->bundles);
    if (!run->bundles) bench_die("out of memory");
    for (uint32_t i = 0; i < SIDE * SIDE; i++) {
        surf_texel texel;
        if (!surf_texel_at(map, i % SIDE, i / SIDE, &texel)) continue;
        surf_model_point at =
            surf_model_point_at(model, texel.triangle, texel.weights[1], texel.weights[2]);
        const surf_vec3 *corners = model->positions + 3 * (size_t)at.triangle;
        surf_hemisphere rays = {surf_ray_origin(at.position, at.face_normal, corners),
                                at.normal,
                                at.face_normal,
                                surf_sample_shift(0, i % SIDE, i / SIDE),
                                SURF_BUNDLE_RAYS,
                                INFINITY};
        surf_hemisphere_bundle(ctx, &rays, 0, &run->bundles[run->count++]);
    }
    surf_texel_map_destroy(map);
}

static RTCScene embree_scene(RTCDevice device, const surf_model *model) {
    size_t count = model->triangle_count;
    RTCScene scene = rtcNewScene(device);
    RTCGeometry mesh = rtcNewGeometry(device, RTC_GEOMETRY_TYPE_TRIANGLE);
    void *positions = rtcSetNewGeometryBuffer(mesh, RTC_BUFFER_TYPE_VERTEX, 0, RTC_FORMAT_FLOAT3,
                                              sizeof(surf_vec3), 3 * count);
    uint32_t *indices = rtcSetNewGeometryBuffer(mesh, RTC_BUFFER_TYPE_INDEX, 0, RTC_FORMAT_UINT3,
                                                sizeof(uint32_t[3]), count);
    memcpy(positions, model->positions, 3 * count * sizeof(surf_vec3));
    for (uint32_t i = 0; i < 3 * count; i++) indices[i] = i;
    rtcCommitGeometry(mesh);
    rtcAttachGeometry(scene, mesh);
    rtcReleaseGeometry(mesh);
    rtcSetSceneBuildQuality(scene, RTC_BUILD_QUALITY_HIGH);
    rtcCommitScene(scene);
    return scene;
}

static struct RTCRay embree_ray(const surf_bundle *from, uint32_t i) {
    return (struct RTCRay){.org_x = from->origin.x,
                           .org_y = from->origin.y,
                           .org_z = from->origin.z,
                           .dir_x = from->x[i],
                           .dir_y = from->y[i],
                           .dir_z = from->z[i],
                           .tfar = from->reach[i],
                           .mask = UINT32_MAX};
}

typedef uint32_t tracer(const race *run, const surf_bundle *bundle);

static uint32_t embree_singles(const race *run, const surf_bundle *bundle) {
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    uint32_t blocked = 0;
    for (uint32_t i = 0; i < bundle->count; i++) {
        struct RTCRay ray = embree_ray(bundle, i);
        rtcOccluded1(run->scene, &context, &ray);
        blocked += ray.tfar < 0;
    }
    return blocked;
}

static uint32_t embree_packets(const race *run, const surf_bundle *bundle) {
    _Alignas(32) static const int valid[8] = {-1, -1, -1, -1, -1, -1, -1, -1};
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    uint32_t blocked = 0;
    for (uint32_t first = 0; first < bundle->count; first += 8) {
        struct RTCRay8 rays = {0};
        for (uint32_t i = 0; i < 8; i++) {
            rays.org_x[i] = bundle->origin.x, rays.dir_x[i] = bundle->x[first + i];
            rays.org_y[i] = bundle->origin.y, rays.dir_y[i] = bundle->y[first + i];
            rays.org_z[i] = bundle->origin.z, rays.dir_z[i] = bundle->z[first + i];
            rays.tfar[i] = bundle->reach[first + i], rays.mask[i] = UINT32_MAX;
        }
        rtcOccluded8(valid, run->scene, &context, &rays);
        for (uint32_t i = 0; i < 8; i++) blocked += rays.tfar[i] < 0;
    }
    return blocked;
}

static uint32_t embree_stream(const race *run, const surf_bundle *bundle) {
    struct RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    struct RTCRay rays[SURF_BUNDLE_RAYS];
    uint32_t blocked = 0;
    for (uint32_t i = 0; i < bundle->count; i++) rays[i] = embree_ray(bundle, i);
    rtcOccluded1M(run->scene, &context, rays, bundle->count, sizeof *rays);
    for (uint32_t i = 0; i < bundle->count; i++) blocked += rays[i].tfar < 0;
    return blocked;
}

static uint32_t our_bundle(const race *run, const surf_bundle *bundle) {
    return (uint32_t)__builtin_popcountll(surf_bvh_blocked_bundle(run->bvh, bundle, NULL));
}

static uint32_t our_singles(const race *run, const surf_bundle *bundle) {
    uint32_t blocked = 0;
    for (uint32_t i = 0; i < bundle->count; i++) {
        surf_ray ray = {bundle->origin, surf_bundle_direction(bundle, i), bundle->reach[i]};
        blocked += surf_bvh_blocked(run->bvh, ray, NULL);
    }
    return blocked;
}

static uint32_t our_nearest(const race *run, const surf_bundle *bundle) {
    surf_hit hits[SURF_BUNDLE_RAYS];
    uint32_t blocked = 0;
    surf_bvh_nearest_bundle(run->bvh, bundle, NULL, hits);
    for (uint32_t i = 0; i < bundle->count; i++) blocked += hits[i].triangle != SURF_NO_HIT;
    return blocked;
}

typedef struct lap {
    const char *name;
    tracer *trace;
    const race *run;
    uint64_t blocked;
    double rate; /* millions of rays a second */
} lap;

static void trace_all(void *user) {
    lap *own = user;
    own->blocked = 0;
    for (size_t i = 0; i < own->run->count; i++)
        own->blocked += own->trace(own->run, &own->run->bundles[i]);
}

/* The tracers take turns, so that a slow spell of the machine falls on them all. Each must agree
 * with the first to within a thousandth. */
static void run_laps(const race *run, lap *laps, size_t count) {
    double rays = (double)run->count * SURF_BUNDLE_RAYS;
    for (size_t i = 0; i < RUNS * count; i++) {
        lap *own = &laps[i % count];
        own->run = run;
        own->rate = fmax(own->rate, rays / bench_call(1, trace_all, own).cpu / 1e6);
        if (fabs((double)own->blocked - (double)laps->blocked) > rays / 1000)
            bench_die("%s: %zu rays blocked, not %zu", own->name, (size_t)own->blocked,
                      (size_t)laps->blocked);
    }
    for (size_t i = 0; i < count; i++) bench_report(laps[i].name, laps[i].rate, "Mrays/s");
}

static void race_embree(void) {
    surf_context *ctx = bench_context(1);
    surf_model *model = load_model();
    RTCDevice device = rtcNewDevice("threads=1");
    race run = {.scene = embree_scene(device, model)};
    BENCH_MUST(surf_bvh_create(ctx, model->positions, model->triangle_count, &run.bvh, &err));
    make_rays(ctx, model, &run);
    enum { BUNDLES, ALONE, NEAREST, SINGLES, PACKETS, STREAMS };
    lap laps[] = {[BUNDLES] = {"occlusion rays", .trace = our_bundle},
                  [ALONE] = {"occlusion rays, one at a time", .trace = our_singles},
                  [NEAREST] = {"nearest-hit rays", .trace = our_nearest},
                  [SINGLES] = {"Embree, one at a time", .trace = embree_singles},
                  [PACKETS] = {"Embree, packets", .trace = embree_packets},
                  [STREAMS] = {"Embree, streams", .trace = embree_stream}};
    run_laps(&run, laps, SURF_COUNT(laps));
    double best = fmax(fmax(laps[SINGLES].rate, laps[PACKETS].rate), laps[STREAMS].rate);
    bench_at_least("occlusion rays against Embree's best", laps[BUNDLES].rate / best, "x", 1);
    bench_at_least("single rays against Embree's", laps[ALONE].rate / laps[SINGLES].rate, "x", 1);
    rtcReleaseScene(run.scene);
    rtcReleaseDevice(device);
    surf_bvh_destroy(run.bvh);
    surf_model_destroy(model);
    free(run.bundles);
}

int main(void) {
    race_embree();
    return 0;
}
