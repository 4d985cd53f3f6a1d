/* Loose files from a server, kept open so that a later read finds their bytes. Bounded, and safe
 * from any thread. */
#ifndef LADE_SOURCES_REMOTE_SHELF_H
#define LADE_SOURCES_REMOTE_SHELF_H

#include "base/array.h"
#include "base/map.h"
#include "os/thread.h"
#include "sources/remote_file.h"

typedef struct lade_shelved {
    lade_key path;
    lade_remote_file *file;
} lade_shelved;

typedef struct lade_shelf {
    const lade_env *env;
    size_t capacity; /* in bytes; with 0 it keeps nothing */
    lade_mutex mutex;
    size_t used;
    LADE_ARRAY(lade_shelved) entries; /* the least recently used first */
} lade_shelf;

void lade_shelf_init(lade_shelf *shelf, const lade_env *env, size_t capacity);
void lade_shelf_free(lade_shelf *shelf);

/* NULL if it is not there. The caller releases it. */
lade_remote_file *lade_shelf_find(lade_shelf *shelf, lade_key path);

/* Holds `file` too, if it fits and memory allows. */
void lade_shelf_add(lade_shelf *shelf, lade_key path, lade_remote_file *file);

void lade_shelf_remove(lade_shelf *shelf, const lade_remote_file *file);

#endif
