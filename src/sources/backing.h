/* The open file that a pack or zip lies in, as a reader that any thread may use. */
#ifndef LADE_SOURCES_BACKING_H
#define LADE_SOURCES_BACKING_H

#include "formats/reader.h"
#include "os/thread.h"
#include "sources/source.h"

/* It must stay in place once started. */
typedef struct lade_backing {
    lade_reader reader;
    lade_file file;
    lade_mutex mutex;
} lade_backing;

/* Takes `*file`, which is left zeroed, and keeps its source alive. */
void lade_backing_start(lade_backing *backing, lade_file *file);

/* Accepts a zeroed backing. */
void lade_backing_end(lade_backing *backing);

#endif
