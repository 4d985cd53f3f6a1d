/* What the built-in scanners may use beyond lade/scanner.h. */
#ifndef LADE_GRAPH_SCAN_H
#define LADE_GRAPH_SCAN_H

#include "graph/patterns.h"

#include <lade/scanner.h>

/* Further flags of a lade_reference. */
enum {
    /* Any string: followed if it names a file, and a miss only if it looks like a file's name. */
    LADE_REFERENCE_ANY_STRING = LADE_FIRST_INTERNAL_FLAG << 0,
    /* `<UDIM>` or `<UVTILE>` in it stands for every tile that exists. None is one miss. */
    LADE_REFERENCE_TILES = LADE_FIRST_INTERNAL_FLAG << 1,
    /* A backslash is part of a name, where otherwise it counts as `/`. */
    LADE_REFERENCE_LITERAL_BACKSLASH = LADE_FIRST_INTERNAL_FLAG << 2,
    /* A composition arc: a USD sublayer, reference or payload. */
    LADE_REFERENCE_ARC = LADE_FIRST_INTERNAL_FLAG << 3,
    /* A chain of these that leads back to its start is an error, LADE_CYCLE. */
    LADE_REFERENCE_NO_LOOP = LADE_FIRST_INTERNAL_FLAG << 4,
    /* The program may put a folder before it. That ships nothing, but a miss is not mentioned if
     * the path of a file that ships anyway ends with it. */
    LADE_REFERENCE_TAIL = LADE_FIRST_INTERNAL_FLAG << 5
};

const lade_env *lade_scan_env(const lade_scan *scan);

/* Of the file. The glTF scanner alone may be given less: it does not need a GLB's buffer. */
uint64_t lade_scan_file_size(const lade_scan *scan);

/* Scratch memory, freed after the scan unless lade_scan_keep holds it. */
lade_arena *lade_scan_arena(lade_scan *scan);

/* The `[pack] reference_keys` of the document's root. */
lade_patterns lade_scan_reference_keys(const lade_scan *scan);

/* Whether that root is the engine's library. */
bool lade_scan_is_in_library(const lade_scan *scan);

/* Offers what the scanner parsed to the walk. One that keeps any holds it as the node's `parsed`,
 * with the scan's arena, until the graph is freed. */
void lade_scan_keep(lade_scan *scan, const void *parsed);

/* Whether the walk keeps the document's bytes too, and wants all that can be decoded from them. */
bool lade_scan_keeps_all(const lade_scan *scan);

/* Reports a parser's error as the document's, and returns what the scanner should return. */
static inline lade_status lade_scan_parse_failed(lade_scan *scan, size_t offset,
                                                 const lade_error *cause)
{
    if (cause->status == LADE_NO_MEMORY)
        return LADE_NO_MEMORY;
    return lade_scan_report(scan, LADE_SEVERITY_ERROR, cause->status, offset, cause->message, NULL);
}

#endif
