/* The JSON Schema (draft 7) of recipes. */
#ifndef CLI_REPORT_SCHEMA_H
#define CLI_REPORT_SCHEMA_H

#include "base/bytes.h"
#include "job/operation.h"

/* `operations` ends with NULL. */
void schema_write(surf_buffer *out, const job_operation *const *operations);

#endif
