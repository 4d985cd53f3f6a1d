/* What the built-in scanners may use beyond lade/scanner.h. */
#ifndef LADE_GRAPH_SCAN_H
#define LADE_GRAPH_SCAN_H

#include "formats/value.h"

#include <lade/scanner.h>

const lade_env *lade_scan_env(const lade_scan *scan);

/* Of the file. The glTF scanner alone may be given less: it does not need a GLB's buffer. */
uint64_t lade_scan_file_size(const lade_scan *scan);

/* Scratch memory, freed after the scan unless lade_scan_keep holds it. */
lade_arena *lade_scan_arena(lade_scan *scan);

/* The `twin.toml` of the document's root; NULL if it has none. */
const lade_value *lade_scan_settings(const lade_scan *scan);

/* Offers what the scanner parsed to the walk. A walk that wants it (a scene load) keeps it as the
 * node's `parsed`, with the document's bytes and the scan's arena, until the graph is freed. */
void lade_scan_keep(lade_scan *scan, const void *parsed);

/* Whether the walk wants that, so that a scanner can skip building it. */
bool lade_scan_wants_parsed(const lade_scan *scan);

/* Reports a parser's error as the document's, and returns what the scanner should return. */
static inline lade_status lade_scan_parse_failed(lade_scan *scan, size_t offset,
                                                 const lade_error *cause)
{
    if (cause->status == LADE_NO_MEMORY)
        return LADE_NO_MEMORY;
    return lade_scan_report(scan, LADE_SEVERITY_ERROR, cause->status, offset, cause->message, NULL);
}

#endif
