/* Plans a recipe, and the file that it may include as `house.yaml`, over a small tree of empty
 * pictures in a folder of the process's own. No job runs. */
#ifndef TESTS_FUZZ_PLANNING_H
#define TESTS_FUZZ_PLANNING_H

#include "base/bytes.h"

surf_status plan_in_scratch_tree(surf_bytes recipe, surf_bytes house, surf_error *err);

#endif
