/* The mesh operation's drawing mode. */
#ifndef CLI_CMD_MESH_DRAW_H
#define CLI_CMD_MESH_DRAW_H

#include "job/operation.h"

extern const job_mode mesh_draw_mode;

#endif
