#include "cmd/command.h"
#include "cmd/lightbake/modes.h"
#include "cmd/lightbake/traced.h"

static const char *const examples[] = {
    "surftool lightbake level.glb --texturing lightmap --lights '[{type: sky}, {type: sun}]'",
    "surftool lightbake e1m1.bsp --palette palette.lmp",
    "surftool lightbake id1/pak0.pak/maps/start.bsp --palette id1/pak0.pak/gfx/palette.lmp -o out",
    "surftool lightbake c1a0.bsp --wads valve --texturing tiling -o c1a0.glb",
    "surftool lightbake e1m1.bsp --palette palette.lmp --light traced --bounces 1 -o relit.bsp",
    NULL};

static const job_mode *const modes[] = {&traced_model_mode, &traced_map_mode, &picture_surface_mode,
                                        &stored_map_mode, NULL};

const job_operation lightbake_operation = {
    .name = "lightbake",
    .summary = "Bake light into models, and into Quake and Half-Life maps",
    .examples = examples,
    .modes = modes,
    .usual_keys =
        SURF_CHOICES("palette", "wads", "light", "texturing", "bounces", "supersample", "dirt")};
