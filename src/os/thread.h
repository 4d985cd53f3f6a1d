/* Threads, locks and conditions. */
#ifndef LADE_OS_THREAD_H
#define LADE_OS_THREAD_H

#include <stdbool.h>

#ifdef _WIN32
/* The sizes of SRWLOCK, CONDITION_VARIABLE and HANDLE, without windows.h. */
typedef void *lade_mutex, *lade_condition, *lade_native_thread;
#elif defined(__EMSCRIPTEN__)
typedef char lade_mutex, lade_condition, lade_native_thread;
#else
#include <pthread.h>
typedef pthread_mutex_t lade_mutex;
typedef pthread_cond_t lade_condition;
typedef pthread_t lade_native_thread;
#endif

void lade_mutex_init(lade_mutex *mutex);
void lade_mutex_destroy(lade_mutex *mutex);
void lade_mutex_lock(lade_mutex *mutex);
void lade_mutex_unlock(lade_mutex *mutex);

void lade_condition_init(lade_condition *condition);
void lade_condition_destroy(lade_condition *condition);
void lade_condition_wait(lade_condition *condition, lade_mutex *mutex);
void lade_condition_wake_one(lade_condition *condition);
void lade_condition_wake_all(lade_condition *condition);

/* Set `run` and `user`. It must stay in place until it is joined. */
typedef struct lade_thread {
    void (*run)(void *user);
    void *user;
    lade_native_thread native;
} lade_thread;

/* False if the system has no thread to give. */
bool lade_thread_start(lade_thread *thread);
void lade_thread_join(lade_thread *thread);

#endif
