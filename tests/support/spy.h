/* Watches the fixture's file calls, and makes one of them fail. */
#ifndef LADE_TESTS_SPY_H
#define LADE_TESTS_SPY_H

#include "support/support.h"

typedef struct spy {
    long fail_at;  /* the call that fails, from 1; 0: none */
    int error;     /* what it gives */
    bool crashes;  /* or it ends the process */
    bool stutters; /* every read and write is short, or interrupted */
    atomic_long calls, open_files, most_open_files, reads, bytes_read;
    /* A letter for each change, a run of one letter kept once: Write, Sync, Rename, sync a Folder.
     */
    char changes[64];
} spy;

/* Puts `s` between the fixture and the system; NULL takes it away. */
void spy_on(fixture *f, spy *s);

/* Runs `scenario` with file call 1 failing, then 2, and so on until a run is not disturbed, and
 * calls `check` after each with the calls sound again. No run may say LADE_MISSING or leave a file
 * open. */
void sweep_file_calls(fixture *f, int error, lade_status (*scenario)(fixture *f),
                      void (*check)(fixture *f, lade_status outcome));

#endif
