/* The parts of the manual that follow from tables and files, in man(7) macros. */
#ifndef CLI_REPORT_ROFF_H
#define CLI_REPORT_ROFF_H

#include "base/bytes.h"
#include "job/usage.h"

/* An operation's keys and outputs, as subsections. */
void roff_operation(surf_buffer *out, const job_operation *operation);
/* A tagged paragraph for each flag. */
void roff_flags(surf_buffer *out, const usage_flag *table);
/* A file as an example block, each character as it is. */
void roff_example(surf_buffer *out, surf_bytes file);

#endif
