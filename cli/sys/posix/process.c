#include "base/hash.h"
#include "sys/os.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <unistd.h>

/* A signal concerns the whole process. */
static pthread_rwlock_t gate = PTHREAD_RWLOCK_INITIALIZER;
static void (*tidy_up)(void);

uint32_t os_machine(void) {
    char host[256] = "";
    gethostname(host, sizeof host - 1);
    return surf_seed((uint32_t)file_look("/proc/self/ns/pid").id.number, host);
}

long os_process(void) {
    return (long)getpid();
}

/* A zombie counts as ended: in a container nothing may ever collect it. */
bool os_process_has_ended(long process) {
    if (kill((pid_t)process, 0)) return errno == ESRCH;
    char path[32], status[128] = "";
    snprintf(path, sizeof path, "/proc/%ld/stat", process);
    file_peek(path, (uint8_t *)status, sizeof status - 1);
    const char *after_name = strrchr(status, ')');
    return after_name && strncmp(after_name, ") Z", 3) == 0;
}

static sigset_t interrupts(void) {
    static const int numbers[] = {SIGINT, SIGTERM, SIGHUP};
    sigset_t set;
    sigemptyset(&set);
    for (size_t i = 0; i < SURF_COUNT(numbers); i++) {
        struct sigaction action;
        if (!sigaction(numbers[i], NULL, &action) && action.sa_handler != SIG_IGN)
            sigaddset(&set, numbers[i]);
    }
    return set;
}

static void *await_interrupt(void *unused) {
    sigset_t set = interrupts();
    int number = SIGINT;
    while (sigwait(&set, &number)) continue;
    pthread_rwlock_wrlock(&gate);
    tidy_up();
    pthread_sigmask(SIG_UNBLOCK, &set, NULL);
    raise(number);
    return unused;
}

void os_on_interrupt(void (*tidy)(void)) {
    tidy_up = tidy;
    signal(SIGXFSZ, SIG_IGN);
    sigset_t set = interrupts();
    pthread_t thread;
    pthread_sigmask(SIG_BLOCK, &set, NULL);
    if (pthread_create(&thread, NULL, await_interrupt, NULL))
        pthread_sigmask(SIG_UNBLOCK, &set, NULL);
    else
        pthread_detach(thread);
}

void os_hold_interrupts(void) {
    pthread_rwlock_rdlock(&gate);
}

void os_allow_interrupts(void) {
    pthread_rwlock_unlock(&gate);
}
