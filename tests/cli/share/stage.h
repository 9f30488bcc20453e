/* The installation that `make test` stages. */
#ifndef TESTS_CLI_SHARE_STAGE_H
#define TESTS_CLI_SHARE_STAGE_H

#include "support/support.h"

#define STAGE "\"$SURFTOOL_BUILD/stage\""
/* Begins a command that finds the installation as a user's would. */
#define WITH_STAGE                                                                                 \
    "export CMAKE_PREFIX_PATH=" STAGE " PKG_CONFIG_PATH=" STAGE                                    \
    "/lib/pkgconfig LD_LIBRARY_PATH=" STAGE "/lib; "

#endif
