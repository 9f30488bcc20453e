/* What job_model and job_asset share: a model's file, and the way to its pictures. */
#ifndef CLI_JOB_MODEL_FILE_H
#define CLI_JOB_MODEL_FILE_H

#include "codec/gltf/gltf.h"
#include "format/obj.h"
#include "job/job.h"

typedef struct model_file {
    job *job;
    const job_input *input; /* NULL for an asset that was made in code */
    surf_asset *asset;      /* of an OBJ that is not read whole, only its materials */
    surf_model *obj;        /* NULL unless it is an OBJ */
    gltf_notes notes;
    surf_obj_losses losses;

    bool *lost; /* for each picture that was read: whether it could not be had */
    size_t picture_count, lost_count;
    const char *first_lost;
    bool is_whole; /* so each loss is told of at once, and a picture that would be spoilt refused */
} model_file;

/* It lasts until the job ends. With a NULL input it serves only as a codec. */
surf_status model_file_open(job *job, const job_input *input, gltf_detail detail, model_file **out,
                            surf_error *err);
/* Warns of materials that could not be had, for a job that goes by them. */
void model_file_warn_of_materials(const model_file *file);

/* The same for pictures, once they are loaded, that turned out to be of the wrong kind. */
void model_file_warn_of_bumps(const model_file *file);

/* model_pictures.c */
void model_file_serve(model_file *file, surf_asset *asset);
/* NULL unless a model_file serves it. */
model_file *model_file_of(const surf_asset *asset);
surf_side_reader model_file_pictures(model_file *file);

#endif
