/* Which scanner reads a file. */
#ifndef LADE_GRAPH_SCANNERS_H
#define LADE_GRAPH_SCANNERS_H

#include "roots/context.h"

/* A host's scanner for the path's extension, else the tools', else the runtime's own, else NULL. */
const lade_scanner *lade_scanner_for(const lade_scanner_entry *registered, const char *path);

/* The last answer, since files of one kind come in runs. Zeroed, it says that a path with no
 * extension has no scanner. */
typedef struct lade_scanner_memo {
    char extension[16];
    const lade_scanner *scanner;
} lade_scanner_memo;

const lade_scanner *lade_scanner_recall(lade_scanner_memo *memo,
                                        const lade_scanner_entry *registered, const char *path);

/* As lade_scanner_register, but any of a host's wins over it. Adding one twice changes nothing. */
lade_status lade_scanner_register_standard(lade_context *context, const lade_scanner *scanner,
                                           lade_error *err);

/* The runtime's own. */
lade_status lade_scan_usd(void *user, lade_scan *scan, const void *data, size_t size);
lade_status lade_scan_gltf(void *user, lade_scan *scan, const void *data, size_t size);

#endif
