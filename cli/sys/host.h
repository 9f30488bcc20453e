/* What the machine and the environment offer. None of it may change a result. */
#ifndef CLI_SYS_HOST_H
#define CLI_SYS_HOST_H

#include <stdbool.h>
#include <stdint.h>

/* The first thing that the program calls. Readies the standard streams, and gives the words after
 * the program's name, in UTF-8 and ending with NULL; or NULL if there is no memory for them. */
char **host_start(int argc, char **argv);
/* Whether `*` and `?` in arguments are left for the program to expand. */
bool host_leaves_wildcards(void);

/* NULL if it is unset or empty. */
const char *host_variable(const char *name);
/* The CPUs and the bytes of memory that this process may use, container limits included. */
uint32_t host_cpus(void);
uint64_t host_memory(void);
/* Has the allocator keep freed memory for the next job, which saves faulting it in again. */
void host_keep_freed_memory(void);

double host_seconds(void);
void host_sleep(double seconds);

/* Of stderr. Columns are 0 when it is not a terminal. */
unsigned host_terminal_columns(void);
bool host_wants_color(void);
#define HOST_CLEAR_LINE "\r\033[K"

/* Takes a lock that other processes respect, waiting for it. Negative if it cannot be had. */
int host_lock(const char *path);
void host_unlock(int lock);

#endif
