#include "ops/wetsim/stain.h"

#include "base/maths.h"

const surf_option surf_stain_options[] = {
    {SURF_TAG(surf_stain)},
    {"major", SURF_VALUE(surf_stain, major), .init = 0.1, .min = 1e-6, .max = 1000,
     .help = "The stain's length in metres."},
    {"minor", SURF_VALUE(surf_stain, minor), .init_text = "`major`", .min = 1e-9, .max = 1000,
     .help = "Its width in metres."},
    {"spines", SURF_VALUE(surf_stain, spines), .max = SURF_MAX_SPINES,
     .help = "Points around its rim."},
    {"satellites", SURF_VALUE(surf_stain, satellites), .max = SURF_MAX_SPINES,
     .help = "Drops thrown beyond its rim. The classic method has at most one for each spine."},
    {"direction", SURF_TUPLE(surf_stain, direction), .min = -1e9, .max = 1e9,
     .help = "The way it travelled in the picture, along which `major` lies."},
    {"seed", SURF_VALUE(surf_stain, seed), .max = UINT32_MAX,
     .init_text = "from the job's `seed` and the stain's place in the list",
     .help = "Picks its outline, and the scatter of a `spray`."},
    {0},
};

const surf_option surf_stain_feed_options[] = {
    {"volume", SURF_VALUE(surf_stain, volume), .init = 1, .min = 0.01, .max = 16,
     .help = "How much liquid it holds, against the usual for its size."},
    {"leak_ticks", SURF_VALUE(surf_stain, leak_ticks), .max = 1000000,
     .help = "Keeps feeding the stain for this many ticks."},
    {"leak_rate", SURF_VALUE(surf_stain, leak_rate), .init = 1, .min = 0.01, .max = 100,
     .help = "How fast a leak is fed, against the usual."},
    {"mist", SURF_VALUE(surf_stain, mist), .init = 1, .max = 4,
     .help = "Photo look: how much fine spray a splash has."},
    {0},
};

static const surf_option whole_stain_options[] = {
    {SURF_SPLICE(surf_stain, struct_size, surf_stain_options)},
    {SURF_SPLICE(surf_stain, struct_size, surf_stain_feed_options)},
    {0},
};

const surf_option surf_impact_options[] = {
    {SURF_TAG(surf_impact)},
    {"diameter", SURF_VALUE(surf_impact, diameter), .init = 0.004, .min = 1e-5, .max = 0.5,
     .help = "The drop's diameter in metres."},
    {"speed", SURF_VALUE(surf_impact, speed), .init = 5, .max = 1000,
     .help = "Its speed in metres a second."},
    {"angle", SURF_VALUE(surf_impact, angle), .init_text = "a ray's own angle, or else 90",
     .min = 0.01, .max = 90, .help = "Degrees between its path and the surface; 90 is head-on."},
    {"roughness", SURF_VALUE(surf_impact, roughness), .init = 0.2, .max = 1,
     .help = "A rough surface makes the stain smaller, and merges its spines."},
    {0},
};

void surf_stain_init(surf_stain *stain, size_t size) {
    SURF_PARAMS_INIT(whole_stain_options, surf_stain, stain, size);
}

void surf_impact_init(surf_impact *impact, size_t size) {
    SURF_PARAMS_INIT(surf_impact_options, surf_impact, impact, size);
}

surf_status surf_stain_adopt(const surf_stain *stain, surf_stain *full, surf_error *err) {
    SURF_TRY(surf_params_adopt(whole_stain_options, stain, full, sizeof *full, err));
    if (full->minor == 0) full->minor = full->major;
    return SURF_OK;
}

float surf_stain_hash(uint32_t x) {
    uint32_t h = x * 747796405U + 2891336453U;
    h = (h >> ((h >> 28) + 4) ^ h) * 277803737U;
    return (float)(h >> 22 ^ h) * 0x1p-32F;
}

/* Blood's, in kg/m^3 and N/m. */
#define DENSITY 1060.0
#define SURFACE_TENSION 0.06045
/* The splash number from which a drop throws satellites. */
#define SPLASH_ONSET 57.7

/* Blood thins as it is sheared: Carreau's law, in Pa s. */
static double viscosity(double shear_rate) {
    double relaxed = 3.313 * shear_rate;
    return 0.00345 + (0.056 - 0.00345) * surf_pow(1 + relaxed * relaxed, (0.3568 - 1) / 2);
}

double surf_impact_sine(const surf_impact *impact) {
    return impact->angle > 0 ? surf_sin(impact->angle * (SURF_PI / 180)) : 1;
}

void surf_impact_shape(const surf_impact *impact, double sine, surf_stain *stain) {
    double diameter = impact->diameter, speed = impact->speed, rough = impact->roughness;
    double weber = DENSITY * diameter * speed * speed / SURFACE_TENSION;
    double reynolds = DENSITY * diameter * speed / viscosity(speed / diameter);
    double splash = sqrt(weber) * sqrt(sqrt(reynolds));
    double major = diameter * SURF_MAX(1, (1 + 0.5 * sqrt(sqrt(weber))) * (1 - 0.35 * rough));
    double raised = round(0.76 * sqrt(weber) * sine * sine * sine);
    double spines = weber < 30 ? 0 : SURF_CLAMP(raised - round(rough * raised / 2), 0, 24);
    double thrown = round(spines / 2 * SURF_CLAMP(splash / SPLASH_ONSET - 1, 0, 4));
    stain->major = (float)major;
    stain->minor = (float)SURF_MAX(major * sine, 2e-9);
    stain->spines = (uint32_t)spines;
    stain->satellites = (uint32_t)SURF_MIN(spines, thrown);
}
