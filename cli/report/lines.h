/* What a bake prints on stdout, and its summary of failures. */
#ifndef CLI_REPORT_LINES_H
#define CLI_REPORT_LINES_H

#include "job/batch.h"

/* Both return 0, or the exit status if memory ran out. */
int lines_print_digests(const batch *b);
/* Paths as seen from the working directory, for --list-outputs. */
int lines_print_paths(const batch *b);
/* On stderr, if a batch of several jobs had any failure. */
void lines_print_failures(const batch *b);

#endif
