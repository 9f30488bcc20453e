/* The preview of a tiling picture: new on the left and worn on the right, each tiled 3 x 3. */
#ifndef CLI_CMD_WEAR_SHEET_H
#define CLI_CMD_WEAR_SHEET_H

#include "job/job.h"

#define WEAR_SHEET_TILES 9
#define WEAR_SHEET_SIDE 512 /* a larger tile is shrunk by a whole factor until it fits */

void wear_sheet_tile_size(const surf_image *picture, uint32_t size[2]);
/* A sheet with its left half laid, which lasts as long as the job. */
surf_status wear_sheet_create(job *job, const surf_image *before, surf_image **out,
                              surf_error *err);
/* Lays one of the first nine variants in its share of the right half. */
surf_status wear_sheet_lay(job *job, surf_image *sheet, const surf_image *worn, uint32_t variant,
                           uint32_t variants, surf_error *err);

#endif
