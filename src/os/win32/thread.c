#include "os/thread.h"

#include "os/win32/win32.h"

#include <process.h>

/* Parsers recurse as deep as the nesting limit, and a thread gets 1 MiB unless it asks. */
enum { STACK_BYTES = 4 << 20 };

_Static_assert(sizeof(lade_mutex) == sizeof(SRWLOCK) &&
                   sizeof(lade_condition) == sizeof(CONDITION_VARIABLE),
               "thread.h has the sizes of Windows' own types");

void lade_mutex_init(lade_mutex *mutex)
{
    InitializeSRWLock((SRWLOCK *)mutex);
}

void lade_mutex_destroy(lade_mutex *mutex)
{
    (void)mutex;
}

void lade_mutex_lock(lade_mutex *mutex)
{
    AcquireSRWLockExclusive((SRWLOCK *)mutex);
}

void lade_mutex_unlock(lade_mutex *mutex)
{
    ReleaseSRWLockExclusive((SRWLOCK *)mutex);
}

void lade_condition_init(lade_condition *condition)
{
    InitializeConditionVariable((CONDITION_VARIABLE *)condition);
}

void lade_condition_destroy(lade_condition *condition)
{
    (void)condition;
}

void lade_condition_wait(lade_condition *condition, lade_mutex *mutex)
{
    SleepConditionVariableSRW((CONDITION_VARIABLE *)condition, (SRWLOCK *)mutex, INFINITE, 0);
}

void lade_condition_wake_one(lade_condition *condition)
{
    WakeConditionVariable((CONDITION_VARIABLE *)condition);
}

void lade_condition_wake_all(lade_condition *condition)
{
    WakeAllConditionVariable((CONDITION_VARIABLE *)condition);
}

static unsigned __stdcall run_thread(void *user)
{
    lade_thread *thread = user;
    thread->run(thread->user);
    return 0;
}

bool lade_thread_start(lade_thread *thread)
{
    uintptr_t started = _beginthreadex(NULL, STACK_BYTES, run_thread, thread,
                                       STACK_SIZE_PARAM_IS_A_RESERVATION, NULL);
    thread->native = lade_win32_handle((lade_fd)started);
    return started != 0;
}

void lade_thread_join(lade_thread *thread)
{
    WaitForSingleObject(thread->native, INFINITE);
    CloseHandle(thread->native);
}
