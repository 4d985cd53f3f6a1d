/* What every unit test shares. */
#ifndef LADE_TESTS_SUPPORT_H
#define LADE_TESTS_SUPPORT_H

#include "os/os.h"
#include "roots/root.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

/* The analyser does not know that cmocka's failures leave the test. */
#ifdef __clang_analyzer__
#undef fail_msg
#undef assert_true
#undef assert_non_null
#define fail_msg(...) abort()
#define assert_true(condition) ((condition) ? (void)0 : abort())
#define assert_non_null(pointer) assert_true(pointer)
#endif

/* For a call that is given `&err`: a failure shows the message. */
#define assert_status(call, wanted)                                                                \
    do {                                                                                           \
        lade_error err = {0};                                                                      \
        lade_status got_ = (call);                                                                 \
        if (got_ != (wanted))                                                                      \
            fail_msg("%s gave %s, not %s: %s", #call, lade_status_name(got_),                      \
                     lade_status_name(wanted), err.message);                                       \
    } while (0)
#define assert_ok(call) assert_status(call, LADE_OK)

#define assert_contains(text, part)                                                                \
    do {                                                                                           \
        if (!strstr(text, part))                                                                   \
            fail_msg("'%s' is not in '%s'", part, text);                                           \
    } while (0)

/* An allocator that counts, and fails on request. */
typedef struct test_heap {
    atomic_long live, calls;
    long fail_at;      /* the call that fails, from 1; 0: none */
    bool keep_failing; /* and every call after it */
} test_heap;

/* `user` is a test_heap. */
void *test_allocate(void *user, void *block, size_t size);

/* The state of a test made with WITH_FIXTURE. The test fails if it leaks from `env`. */
typedef struct fixture {
    test_heap heap;
    lade_env env;
    lade_os os;
    char folder[256]; /* new and empty, and removed afterwards */
    char paths[8][1024];
    size_t next_path;
} fixture;

int fixture_set_up(void **state);
int fixture_tear_down(void **state);
#define WITH_FIXTURE(test) cmocka_unit_test_setup_teardown(test, fixture_set_up, fixture_tear_down)

/* `relative` under the fixture's folder. Valid until eight more have been asked for. */
const char *fixture_path(fixture *f, const char *relative);

/* These make the folders above the file too. */
void fixture_write(fixture *f, const char *relative, const void *data, size_t size);
void fixture_write_text(fixture *f, const char *relative, const char *text);

/* Runs `scenario` with allocation 1 failing, then 2, and so on until a run is not disturbed; once
 * failing that call alone, and once all that follow. Each run must give LADE_OK or LADE_NO_MEMORY,
 * and leak nothing. */
void sweep_allocations(fixture *f, lade_status (*scenario)(fixture *f));

/* The same numbers for the same seed. */
uint64_t test_random(uint64_t *seed);

/* `relative` in the public corpus, valid like a fixture_path. Skips the test without a corpus. */
const char *corpus_path(fixture *f, const char *relative);

#endif
