/* The modes of lightbake that use light which is already there. */
#ifndef CLI_CMD_LIGHTBAKE_MODES_H
#define CLI_CMD_LIGHTBAKE_MODES_H

#include "job/operation.h"

extern const job_mode stored_map_mode, picture_surface_mode;

#endif
