/* Names that some platform cannot store. */
#ifndef LADE_ADDRESS_PORTABLE_H
#define LADE_ADDRESS_PORTABLE_H

#include <stddef.h>

/* Why one name of a path would break on Windows, worded to follow it in a sentence; else NULL. */
const char *lade_name_portability_fault(const char *name, size_t length);

/* The same for the first such name in a normal path. */
const char *lade_path_portability_fault(const char *path);

#endif
