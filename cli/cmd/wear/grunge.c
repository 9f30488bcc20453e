#include "cmd/wear/grunge.h"

#define MAP(name) #name, SURF_VALUE(wear_grunge_keys, name)

const surf_option wear_grunge_options[] = {
    {MAP(grime), .help = "Where dirt gathers."},
    {MAP(stains), .help = "Where water leaks."},
    {MAP(chips), .help = "Where paint peels, metal corrodes and stone spalls."},
    {MAP(scrapes), .help = "Where it is scratched and rubbed."},
    {MAP(blotches), .help = "Where water has stood."},
    {MAP(cracks), .help = "Where cracks open."},
    {MAP(moss), .help = "Where moss and algae grow."},
    {MAP(dust), .help = "Where dust lies."},
    {0},
};

surf_status wear_load_grunge(job *job, const wear_grunge_keys *keys, surf_wear_grunge *grunge,
                             surf_error *err) {
    SURF_TRY(job_image(job, keys->grime, &grunge->grime, err));
    SURF_TRY(job_image(job, keys->stains, &grunge->stains, err));
    SURF_TRY(job_image(job, keys->chips, &grunge->chips, err));
    SURF_TRY(job_image(job, keys->scrapes, &grunge->scrapes, err));
    SURF_TRY(job_image(job, keys->blotches, &grunge->blotches, err));
    SURF_TRY(job_image(job, keys->cracks, &grunge->cracks, err));
    SURF_TRY(job_image(job, keys->moss, &grunge->moss, err));
    return job_image(job, keys->dust, &grunge->dust, err);
}
