/* Watches the fixture's file calls, and makes one of them fail. */
#ifndef LADE_TESTS_SPY_H
#define LADE_TESTS_SPY_H

#include "support/support.h"

enum { SPY_CRASHED = 99 };

/* Which calls fail after the first. */
typedef enum spy_spread {
    SPY_NO_OTHER,
    SPY_SAME_PATH, /* as a permission does; only calls that name a path are counted */
    SPY_ALL_LATER  /* but for closing a file */
} spy_spread;

typedef struct spy {
    atomic_long fail_at; /* the call that fails, from 1; 0: none */
    int error;           /* what it gives */
    spy_spread spread;
    long crash_at; /* the change to the disk that ends the process; a write is half done */
    bool stutters; /* every read and write is short, or interrupted */
    atomic_long calls, failures, disk_changes, open_files, most_open_files, reads, bytes_read;
    char failed[256]; /* the first call that failed, and its path */
    /* A letter for each change, a run of one letter kept once: Write, Sync, Rename, sync a Folder.
     */
    char changes[64];
} spy;

/* Counts a call that is not the system's, such as a request. Returns 0, or the error it gives. */
int spy_fault(spy *s, const char *call, const char *path);

/* Puts `s` between the fixture and the system; NULL takes it away. */
void spy_on(fixture *f, spy *s);
void spy_on_os(lade_os *os, spy *s);

/* Runs `scenario` with file call 1 failing, then 2, and so on until a run is not disturbed, and
 * calls `check` after each with the calls sound again. No run may say LADE_MISSING or leave a file
 * open. */
void sweep_file_calls(fixture *f, int error, lade_status (*scenario)(fixture *f),
                      void (*check)(fixture *f, lade_status outcome));

#endif
