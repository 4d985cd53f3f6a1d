/* Archives and images made in memory, and an HTTP server on 127.0.0.1 to fetch them from. */
#ifndef LADE_TESTS_DOWNLOADS_H
#define LADE_TESTS_DOWNLOADS_H

#include "support/support.h"

/* A small file, and its name on the server. */
typedef struct test_body {
    const char *name;
    size_t size;
    char data[16384];
} test_body;

typedef struct test_member {
    const char *path, *data;
    size_t size;      /* 0: `data` is text */
    const char *link; /* a symbolic link's target */
} test_member;

typedef enum test_packing { TAR_GZIP, ZIP_DEFLATED, ZIP_STORED } test_packing;

/* `members` ends with one that has no path. */
void test_make_archive(test_body *out, test_packing packing, const test_member *members);

/* A grey image of 4 by 4 pixels. */
void test_make_png(test_body *out);

/* Serves `bodies` as they are now, with ranges, from a process of its own. Both return 0 on success,
 * as a group's set-up does. */
int test_downloads_start(const test_body *bodies, size_t count);
int test_downloads_stop(void **state);

/* Writes a dataset manifest in which each `@` stands for the server's URL, and makes the fixture's
 * folder `cache` the global cache. */
void fixture_declare(fixture *f, const char *relative, const char *text, const char *cache);

#endif
