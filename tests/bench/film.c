/* The film method, as whole commands on one thread: reading, simulating until dry, shading and
 * writing albedo, metallic-roughness and normal. Times are CPU seconds, the best of three runs for
 * the flat canvas and of one for the model.
 *
 * The flat scene is eight splashes of 3 to 20 cm on a wall of one metre. The same splashes on a
 * wall of eight metres show that cost follows the wetted area. On the model, Spot, eight of 10 to
 * 25 cm land from all around. The photo look has the same scenes, eight splashes of 20 cm, a wall
 * in heavy rain, and Spot written back as a GLB with maps of 4096. */
#include "bench/bench.h"

#include <string.h>

#define MODEL "version: 1\nwetsim:\n  size: 4096\n"
#define OUTPUTS "  output: {albedo: a.png, metallic_roughness: m.png, normal: n.png}\n"

static const char flat[] =
    "version: 1\nwetsim:\n" OUTPUTS "  size: 1024\n  stains:\n"
    "  - {uv: [0.18, 0.17], major: 0.18, spines: 14, satellites: 12}\n"
    "  - {uv: [0.5, 0.14], major: 0.2}\n"
    "  - {uv: [0.8, 0.17], major: 0.2, minor: 0.1, direction: [1, 0.6], spines: 9}\n"
    "  - {uv: [0.33, 0.55], major: 0.12, spines: 20, satellites: 24}\n"
    "  - {uv: [0.62, 0.5], major: 0.06, spines: 9, satellites: 6}\n"
    "  - {uv: [0.88, 0.55], major: 0.06}\n"
    "  - {uv: [0.08, 0.6], major: 0.03, spines: 6, satellites: 4}\n"
    "  - {uv: [0.72, 0.72], major: 0.03}\n";

#define FROM_ALL_AROUND                                                                            \
    "  stains:\n"                                                                                  \
    "  - {ray: {from: [3, 0.1, 0.2], direction: [-1, 0, 0]}, major: 0.25, spines: 14}\n"           \
    "  - {ray: {from: [-3, 0, 0.5], direction: [1, 0, 0]}, major: 0.2, satellites: 12}\n"          \
    "  - {ray: {from: [0, 3, 0.6], direction: [0, -1, 0]}, major: 0.2, spines: 14}\n"              \
    "  - {ray: {from: [0, 0.5, -3], direction: [0, 0, 1]}, major: 0.15, spines: 9}\n"              \
    "  - {ray: {from: [0, 0, 3], direction: [0, 0, -1]}, major: 0.15}\n"                           \
    "  - {ray: {from: [3, 0.4, -0.3], direction: [-1, 0, 0]}, major: 0.12, satellites: 9}\n"       \
    "  - {ray: {from: [-3, 0.4, -0.3], direction: [1, 0, 0]}, major: 0.1}\n"                       \
    "  - {ray: {from: [3, -0.2, 0.7], direction: [-1, 0, 0]}, major: 0.1, spines: 9}\n"

static const char on_model[] = MODEL OUTPUTS FROM_ALL_AROUND;
static const char whole_model[] = MODEL "  output: wet.glb\n" FROM_ALL_AROUND;

static const char splashes[] =
    "version: 1\nwetsim:\n" OUTPUTS "  look: photo\n  size: 1024\n  stains:\n"
    "  - {uv: [0.5, 0.4], major: 0.2, spines: 12, satellites: 12,\n"
    "     spray: {count: 8, radius: 0.45, smallest: 1}}\n";

static const char wet_wall[] =
    "version: 1\nwetsim:\n" OUTPUTS "  look: photo\n  liquid: water\n  rain: 3000\n  ticks: 900\n";

static void write_recipe(const char *name, const char *text) {
    bench_write(name, (surf_bytes){(const uint8_t *)text, strlen(text)});
}

static void photo_look(void) {
    bench_at_most("photo, 1024 x 1024, eight stains until dry",
                  bench_command(3, "surftool wetsim flat.yaml -q -j 1 --look photo").cpu, "s", 1);
    write_recipe("splashes.yaml", splashes);
    bench_at_most("photo, eight splashes of 20 cm",
                  bench_command(3, "surftool wetsim splashes.yaml -q -j 1").cpu, "s", 1);
    write_recipe("wall.yaml", wet_wall);
    bench_cost one = bench_command(3, "surftool wetsim wall.yaml -q -j 1");
    bench_at_most("photo, a wet wall", one.cpu, "s", 3);
    bench_at_least("photo, a wet wall on two threads",
                   one.wall / bench_command(3, "surftool wetsim wall.yaml -q -j 2").wall, "times",
                   1.7);
}

static void photo_model(const char *spot) {
    bench_cost cost =
        bench_command(1, "surftool wetsim model.yaml -q -j 1 --look photo --model '%s'", spot);
    bench_at_most("photo, 4096 x 4096 on Spot, eight stains until dry", cost.cpu, "s", 6);
    bench_at_most("photo, 4096 x 4096 on Spot, peak memory", cost.peak_bytes / 1e6, "MB", 1000);
    write_recipe("whole.yaml", whole_model);
    cost = bench_command(1, "surftool wetsim whole.yaml -q -j 1 --model '%s'", spot);
    bench_at_most("photo, Spot written back", cost.cpu, "s", 6);
    bench_at_most("photo, Spot written back, peak memory", cost.peak_bytes / 1e6, "MB", 1000);
    bench_report("photo, Spot written back on two threads",
                 cost.wall /
                     bench_command(1, "surftool wetsim whole.yaml -q -j 2 --model '%s'", spot).wall,
                 "times");
}

int main(void) {
    write_recipe("flat.yaml", flat);
    bench_at_most("film, 1024 x 1024, eight stains until dry",
                  bench_command(3, "surftool wetsim flat.yaml -q -j 1").cpu, "s", 1);
    bench_report(
        "film, the same on 64 times the area",
        bench_command(3, "surftool wetsim flat.yaml -q -j 1 --meters-per-uv 8 --cell-size 0.002")
            .cpu,
        "s");
    photo_look();
    const char *spot = bench_data("models/spot/spot_low.glb");
    if (!spot) return 0;
    write_recipe("model.yaml", on_model);
    bench_cost cost = bench_command(1, "surftool wetsim model.yaml -q -j 1 --model '%s'", spot);
    bench_at_most("film, 4096 x 4096 on Spot, eight stains until dry", cost.cpu, "s", 10);
    bench_at_most("film, 4096 x 4096 on Spot, peak memory", cost.peak_bytes / 1e6, "MB", 1000);
    photo_model(spot);
    return 0;
}
