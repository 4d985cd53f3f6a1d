/* Names that some platform cannot store. */
#ifndef LADE_ADDRESS_PORTABLE_H
#define LADE_ADDRESS_PORTABLE_H

/* Why a normal path would break on Windows, worded to follow the path in a sentence; else NULL. */
const char *lade_path_portability_fault(const char *path);

#endif
