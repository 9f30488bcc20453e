#include "base/thread.h"

#include <stddef.h>

/* Some C libraries give threads far less by default. */
#define STACK_BYTES ((size_t)8 << 20)

#if defined(_WIN32)

#define WIN32_LEAN_AND_MEAN
#include <process.h>
#include <windows.h>

static unsigned __stdcall enter(void *user) {
    const surf_thread *thread = user;
    thread->run(thread->user);
    return 0;
}

bool surf_thread_start(surf_thread *thread) {
    thread->handle = (void *)_beginthreadex(NULL, STACK_BYTES, enter, thread,
                                            STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    return thread->handle != NULL;
}

void surf_mutex_init(surf_mutex *mutex) {
    InitializeSRWLock((SRWLOCK *)mutex);
}

void surf_mutex_destroy(surf_mutex *mutex) {
    (void)mutex;
}

void surf_mutex_lock(surf_mutex *mutex) {
    AcquireSRWLockExclusive((SRWLOCK *)mutex);
}

bool surf_mutex_try_lock(surf_mutex *mutex) {
    return TryAcquireSRWLockExclusive((SRWLOCK *)mutex);
}

void surf_mutex_unlock(surf_mutex *mutex) {
    ReleaseSRWLockExclusive((SRWLOCK *)mutex);
}

void surf_condition_init(surf_condition *condition) {
    InitializeConditionVariable((CONDITION_VARIABLE *)condition);
}

void surf_condition_destroy(surf_condition *condition) {
    (void)condition;
}

void surf_condition_wait(surf_condition *condition, surf_mutex *mutex) {
    SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)mutex, INFINITE, 0);
}

void surf_condition_broadcast(surf_condition *condition) {
    WakeAllConditionVariable((CONDITION_VARIABLE *)condition);
}

void surf_call_once(surf_once *once, void (*call)(void)) {
    BOOL first = FALSE;
    if (!InitOnceBeginInitialize((INIT_ONCE *)once, 0, &first, NULL) || !first) return;
    call();
    InitOnceComplete((INIT_ONCE *)once, 0, NULL);
}

void surf_thread_join(surf_thread *thread) {
    WaitForSingleObject(thread->handle, INFINITE);
    CloseHandle(thread->handle);
}

#elif defined(__wasm__)

/* With one thread there is nothing to lock out, and nothing to wait for. */
bool surf_thread_start(surf_thread *thread) {
    (void)thread;
    return false;
}

void surf_mutex_init(surf_mutex *mutex) {
    (void)mutex;
}

void surf_mutex_destroy(surf_mutex *mutex) {
    (void)mutex;
}

void surf_mutex_lock(surf_mutex *mutex) {
    (void)mutex;
}

bool surf_mutex_try_lock(surf_mutex *mutex) {
    (void)mutex;
    return true;
}

void surf_mutex_unlock(surf_mutex *mutex) {
    (void)mutex;
}

void surf_condition_init(surf_condition *condition) {
    (void)condition;
}

void surf_condition_destroy(surf_condition *condition) {
    (void)condition;
}

void surf_condition_wait(surf_condition *condition, surf_mutex *mutex) {
    (void)condition, (void)mutex;
}

void surf_condition_broadcast(surf_condition *condition) {
    (void)condition;
}

void surf_call_once(surf_once *once, void (*call)(void)) {
    if (!*once) call();
    *once = once;
}

void surf_thread_join(surf_thread *thread) {
    (void)thread;
}

#else

static void *enter(void *user) {
    const surf_thread *thread = user;
    thread->run(thread->user);
    return NULL;
}

bool surf_thread_start(surf_thread *thread) {
    pthread_attr_t attributes;
    if (pthread_attr_init(&attributes)) return false;
    pthread_attr_setstacksize(&attributes, STACK_BYTES);
    bool started = pthread_create(&thread->handle, &attributes, enter, thread) == 0;
    pthread_attr_destroy(&attributes);
    return started;
}

void surf_mutex_init(surf_mutex *mutex) {
    pthread_mutex_init(mutex, NULL);
}

void surf_mutex_destroy(surf_mutex *mutex) {
    pthread_mutex_destroy(mutex);
}

void surf_mutex_lock(surf_mutex *mutex) {
    pthread_mutex_lock(mutex);
}

bool surf_mutex_try_lock(surf_mutex *mutex) {
    return pthread_mutex_trylock(mutex) == 0;
}

void surf_mutex_unlock(surf_mutex *mutex) {
    pthread_mutex_unlock(mutex);
}

void surf_condition_init(surf_condition *condition) {
    pthread_cond_init(condition, NULL);
}

void surf_condition_destroy(surf_condition *condition) {
    pthread_cond_destroy(condition);
}

void surf_condition_wait(surf_condition *condition, surf_mutex *mutex) {
    pthread_cond_wait(condition, mutex);
}

void surf_condition_broadcast(surf_condition *condition) {
    pthread_cond_broadcast(condition);
}

void surf_call_once(surf_once *once, void (*call)(void)) {
    pthread_once(once, call);
}

void surf_thread_join(surf_thread *thread) {
    pthread_join(thread->handle, NULL);
}

#endif
