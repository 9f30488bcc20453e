/* Threads and locks. This and thread.c are the only files that name the platform's. */
#ifndef SURF_BASE_THREAD_H
#define SURF_BASE_THREAD_H

#include <stdbool.h>

#if defined(_WIN32) || defined(__wasm__)
/* Each of Windows' is one pointer that starts as NULL, so <windows.h> and its macros can stay out.
 */
typedef void *surf_mutex, *surf_condition, *surf_once, *surf_thread_handle;
#define SURF_MUTEX_INIT 0
#define SURF_ONCE_INIT 0
#else
#include <pthread.h>
typedef pthread_mutex_t surf_mutex;
typedef pthread_cond_t surf_condition;
typedef pthread_once_t surf_once;
typedef pthread_t surf_thread_handle;
#define SURF_MUTEX_INIT PTHREAD_MUTEX_INITIALIZER
#define SURF_ONCE_INIT PTHREAD_ONCE_INIT
#endif

void surf_mutex_init(surf_mutex *mutex);
void surf_mutex_destroy(surf_mutex *mutex);
void surf_mutex_lock(surf_mutex *mutex);
/* False if another thread holds it. */
bool surf_mutex_try_lock(surf_mutex *mutex);
void surf_mutex_unlock(surf_mutex *mutex);

void surf_condition_init(surf_condition *condition);
void surf_condition_destroy(surf_condition *condition);
void surf_condition_wait(surf_condition *condition, surf_mutex *mutex);
void surf_condition_broadcast(surf_condition *condition);

void surf_call_once(surf_once *once, void (*call)(void));

/* It must stay where it is until it has been joined. */
typedef struct surf_thread {
    void (*run)(void *user);
    void *user;
    surf_thread_handle handle;
} surf_thread;

/* Starts `run`. False if there is no thread to be had, as there never is in WebAssembly. */
bool surf_thread_start(surf_thread *thread);
void surf_thread_join(surf_thread *thread);

#endif
