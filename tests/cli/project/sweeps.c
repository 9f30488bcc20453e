#include "fuzz/readers.h"
#include "support/support.h"
#include "sys/file.h"
#include "sys/path.h"

/* Every length near either end of a file, where its headers and tables are, and some between. */
static size_t next_length(size_t length, size_t size) {
    enum { ENDS = 160, BETWEEN = 60 };
    if (length < ENDS || size - length <= (size > 32768 ? 8 : ENDS)) return length + 1;
    size_t next = length + size / BETWEEN + 1, tail = size - (size > 32768 ? 8 : ENDS);
    return next < tail ? next : tail;
}

/* `sized` formats say how long they are, so no cut may pass for a whole file. */
static void sweep_truncations(const char *name, bool sized) {
    const char *folder = path_join(test_arena(), test_path("seeds"), name);
    const reader *r = reader_named(name);
    folder_listing seeds;
    size_t refused = 0;
    MUST(folder_list(folder, test_arena(), &seeds, &err));
    for (size_t i = 0; i < seeds.count; i++) {
        const char *seed = seeds.entries[i].name;
        surf_bytes file = test_read(path_join(test_arena(), folder, seed));
        surf_error err;
        cr_expect_eq(reader_run(r, file, &err), SURF_OK, "%s: %s", seed, err.message);
        for (size_t length = 0; length < file.size; length = next_length(length, file.size)) {
            surf_status status = reader_run(r, (surf_bytes){file.data, length}, &err);
            if (status == SURF_E_MEMORY || (sized && status == SURF_OK))
                cr_assert_fail("%s cut to %zu bytes gave status %d", seed, length, status);
            refused += status != SURF_OK;
        }
    }
    cr_expect_gt(refused, 0, "%s", name);
}

Test(sweeps, a_truncated_file_is_refused_or_read_safely) {
    test_shell_ok("out=$PWD/seeds; cd \"$SOURCE\" && sh tests/fuzz/seed.sh surftool \"$out\"");
    static const char *const sized[] = {"png", "wad", "pak", "cache", "gpu"};
    static const char *const others[] = {"recipe", "fnv",     "palette", "bsp",      "obj",
                                         "gltf",   "rewrite", "picture", "textures", "texinfo"};
    for (size_t i = 0; i < SURF_COUNT(sized); i++) sweep_truncations(sized[i], true);
    for (size_t i = 0; i < SURF_COUNT(others); i++) sweep_truncations(others[i], false);
}

/* The recipes in tests/sweep read these, and write to `out`. */
static void sweep_allocations(const char *before, const char *arguments) {
    test_shell_ok(
        "here=$PWD && cd \"$SOURCE\" && cp -R tests/sweep/*.yaml tests/fuzz/seeds/*/* "
        "recipes/starter/lightbake-inputs/* recipes/starter/mesh-inputs/* "
        "fixtures/crate_low.obj fixtures/crate.mtl fixtures/levels_floor.png \"$here\" && "
        "cd \"$here\" && surftool build small.yaml && %s",
        before);
    test_run run = test_shell("surftool-failing %s", arguments);
    cr_expect_eq(run.status, 0, "%s: %s%s", arguments, run.out, run.err);
}

#define SWEEP(name, before, arguments)                                                             \
    Test(failed_allocations, name) {                                                               \
        sweep_allocations(before, arguments);                                                      \
    }
#define SWEEP_RECIPE(name) SWEEP(name, ":", "build " #name ".yaml -j 1 -o out")
/* The seed model's own pictures are there to be found, and would not decode. */
#define WITH_PICTURES                                                                              \
    "cp small.png 'a b.png' && sed -i 's/\"bufferView\":3,\"mime/\"uri\":\"small.png\",\"mime/' "  \
    "features.gltf"

SWEEP_RECIPE(wear)
SWEEP_RECIPE(wetsim)
SWEEP_RECIPE(mesh)
SWEEP_RECIPE(mesh_maps)
SWEEP_RECIPE(lightbake)
SWEEP(lightmap, WITH_PICTURES, "build lightmap.yaml -j 1 -o out")
SWEEP_RECIPE(relight)
SWEEP_RECIPE(convert)
SWEEP(cache_and_depfile, "surftool build small.yaml --cache cache",
      "build small.yaml -j 1 -o out --cache cache --depfile out/d")
SWEEP(check, "surftool check small.yaml --update && sed -i s/ff0000/0000ff/ small.yaml",
      "check small.yaml -j 1 --report out --junit out/j.xml")
SWEEP(update, ":", "check small.yaml -j 1 --update --golden out")
SWEEP(diff, ":", "diff small.png small.png -o out/d.png")
SWEEP(info, ":", "info room.bsp features.gltf forms.obj four.gpl small.png")
SWEEP(digest, ":", "digest --check small.fnv")
SWEEP(model, WITH_PICTURES, "wear features.gltf -j 1 --amount 0 -o out/m.glb")
SWEEP(worn_model, WITH_PICTURES,
      "wear features.gltf -j 1 --unwrap always --size 16 --look drawn --samples 1 -o out/m.gltf")
SWEEP(
    baked_model, ":",
    "mesh crate_low.obj -j 1 --high crate_low.obj --unwrap always --projection adaptive --size 16 "
    "--output '{model: out/m.glb, albedo: out/a.png, normal: out/n.png}'")
SWEEP(help, ":", "diff --help")
