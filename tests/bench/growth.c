/* Whether anything grows faster than the job. Each operation runs as a command on one thread at a
 * usual size, and with ten times the texels (3.16 times the side). A row is the larger run's CPU
 * time or peak memory over ten times the smaller's, so up to 1 is growth in step or slower. */
#include "bench/bench.h"

#include <stdio.h>

typedef struct scene {
    const char *name;
    unsigned side;
    const char *command; /* with the side in $N, and a picture of that size as $N.png */
} scene;

static const scene scenes[] = {
    {"wear", 1024, "surftool wear $N.png --material stone"},
    {"wear on a model", 512, "surftool wear $N.png --model \"$SOURCE/fixtures/crate.obj\""},
    {"wetsim, classic", 512,
     "surftool wetsim --method classic --size $N --stains '[{uv: [0.5, 0.3], major: 0.4}]'"},
    {"wetsim, film", 1024, "surftool wetsim --size $N --stains '[{uv: [0.5, 0.2], major: 0.2}]'"},
    {"lightbake, a surface", 1024,
     "surftool lightbake \"$SOURCE/recipes/lightbake-surface.yaml\" --size $N"},
    {"lightbake, a model", 256,
     "surftool lightbake \"$SOURCE/recipes/lightbake-room.yaml\" --uv-set generate --size $N "
     "--samples 16"},
    {"mesh, baking", 512, "surftool mesh \"$SOURCE/fixtures/crate.obj\" --size $N"},
    {"mesh, drawing", 1024,
     "surftool mesh $N.png --draws \"[{positions: [[0, 0], [$N, 0], [0, $N]], "
     "paint: {color: '#ff000080'}}]\""},
};

static bench_cost run(const scene *s, unsigned side) {
    bench_command(1,
                  "N=%u; surftool mesh -o $N.png --size $N --draws \"[{mode: strip, positions: "
                  "[[0, 0], [$N, 0], [0, $N], [$N, $N]], paint: {wrap: repeat, image: "
                  "'$SOURCE/fixtures/blocks_albedo.png'}}]\"",
                  side);
    return bench_command(2, "N=%u; %s -j 1 -o out", side, s->command);
}

int main(void) {
    for (const scene *s = scenes; s < scenes + sizeof scenes / sizeof *s; s++) {
        bench_cost usual = run(s, s->side), large = run(s, s->side * 3162 / 1000);
        char what[96];
        snprintf(what, sizeof what, "%s, from %u texels a side: time", s->name, s->side);
        bench_report(what, large.cpu / usual.cpu / 10, "of tenfold");
        bench_report("  peak memory", large.peak_bytes / usual.peak_bytes / 10, "of tenfold");
    }
    return 0;
}
