#include "sys/host.h"

#include "base/context.h"
#include "base/maths.h"

#include <fcntl.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>
#ifdef __GLIBC__
#include <malloc.h>
#endif

char **host_start(int argc, char **argv) {
    return argv + (argc > 0);
}

bool host_leaves_wildcards(void) {
    return false;
}

const char *host_variable(const char *name) {
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

/* The first two numbers of a control-group file; 0 for "max" or a file that is not there. */
static void read_limit(const char *path, uint64_t numbers[2]) {
    char text[64] = "", *rest = text;
    FILE *file = fopen(path, "re");
    if (file && !fgets(text, sizeof text, file)) text[0] = '\0';
    if (file) fclose(file);
    numbers[0] = strtoull(text, &rest, 10);
    numbers[1] = strtoull(rest, NULL, 10);
}

uint32_t host_cpus(void) {
    long cpus = 0;
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0) cpus = CPU_COUNT(&allowed);
#endif
    if (cpus < 1) cpus = sysconf(_SC_NPROCESSORS_ONLN);
    uint64_t quota[2];
    read_limit("/sys/fs/cgroup/cpu.max", quota);
    if (quota[0] && quota[1]) cpus = SURF_MIN(cpus, (long)surf_ceil_div(quota[0], quota[1]));
    return (uint32_t)SURF_CLAMP(cpus, 1, SURF_MAX_THREADS);
}

uint64_t host_memory(void) {
    uint64_t physical = (uint64_t)sysconf(_SC_PHYS_PAGES) * (uint64_t)sysconf(_SC_PAGESIZE);
    uint64_t limit[2];
    read_limit("/sys/fs/cgroup/memory.max", limit);
    return limit[0] ? SURF_MIN(physical, limit[0]) : physical;
}

void host_keep_freed_memory(void) {
#ifdef __GLIBC__
    mallopt(M_MMAP_THRESHOLD, 4 << 20);
    mallopt(M_TRIM_THRESHOLD, 32 << 20);
#endif
}

double host_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void host_sleep(double seconds) {
    usleep((useconds_t)(seconds * 1e6));
}

unsigned host_terminal_columns(void) {
    const char *terminal = host_variable("TERM");
    if (!isatty(STDERR_FILENO) || (terminal && strcmp(terminal, "dumb") == 0)) return 0;
    struct winsize size;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col ? size.ws_col : 80;
}

bool host_wants_color(void) {
    return host_terminal_columns() && !host_variable("NO_COLOR");
}

int host_lock(const char *path) {
    int fd = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (fd < 0 || flock(fd, LOCK_EX) == 0) return fd;
    close(fd);
    return -1;
}

void host_unlock(int lock) {
    if (lock >= 0) close(lock);
}
