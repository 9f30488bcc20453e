#include "cmd/wear/bake.h"

static const char *const examples[] = {
    "surftool wear prop.glb",
    "surftool wear wall.png --look photo --material metal --amount 0.7",
    "surftool wear wall.png --palette game.png --variants 4 --output 'wall_<variant>.png'",
    "surftool wear albedo.png --input.normal normal.png --material stone --moss 1",
    "surftool wear paint.png --model crate.obj --material painted_metal",
    "surftool wear base.wad --palette palette.lmp --textures 'metal*' --material metal",
    NULL,
};

extern const job_mode wear_wad_mode, wear_asset_mode, wear_plan_mode, wear_levels_mode;

static const job_mode *const modes[] = {&wear_wad_mode,
                                        &wear_asset_mode,
                                        &wear_model_mode,
                                        &wear_plan_mode,
                                        &wear_levels_mode,
                                        &wear_texture_mode,
                                        NULL};

const job_operation wear_operation = {
    .name = "wear",
    .summary = "Age a model, a texture or a PBR set",
    .examples = examples,
    .modes = modes,
    .usual_keys =
        SURF_CHOICES("material", "look", "amount", "meters", "seed", "surface", "input.normal",
                     "model", "palette", "protect", "variants", "textures"),
};
