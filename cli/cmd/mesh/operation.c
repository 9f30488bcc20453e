#include "cmd/command.h"
#include "cmd/mesh/bake.h"
#include "cmd/mesh/draw.h"

const job_operation mesh_operation = {
    .name = "mesh",
    .summary = "Bake maps from a model, or draw meshes and sprites",
    .examples =
        (const char *const[]){
            "surftool mesh prop.glb",
            "surftool mesh low.obj --high high.obj --output.normal normal.png",
            "surftool mesh prop.obj --unwrap always -o prop.glb",
            "surftool mesh prop.glb --output.layout uvs.png --output.preview view.png",
            "surftool mesh sprites.yaml", NULL},
    .modes = (const job_mode *const[]){&mesh_draw_mode, &mesh_bake_mode, NULL},
    .usual_keys = SURF_CHOICES("high", "unwrap", "size", "samples", "supersample", "padding",
                               "ao_distance", "green", "uv_set", "draws")};
