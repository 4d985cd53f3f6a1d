/* Files that are held in memory. */
#ifndef LADE_SOURCES_MEMORY_H
#define LADE_SOURCES_MEMORY_H

#include "sources/source.h"

typedef struct lade_memory_file {
    const char *path;
    const void *data;
    size_t size;
} lade_memory_file;

/* Copies the paths and the bytes. */
lade_status lade_memory_source_open(lade_source **out, const lade_os *os, const char *name,
                                    const lade_memory_file *files, size_t count, lade_error *err);

#endif
