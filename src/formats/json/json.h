/* JSON, as RFC 8259 has it. */
#ifndef LADE_FORMATS_JSON_JSON_H
#define LADE_FORMATS_JSON_JSON_H

#include "formats/value.h"

/* Parses a document, after any BOM, into `arena`; the tree does not point into `text`. A repeated
 * key is kept twice. A number is an integer if it is written as one and fits; a real may be
 * infinite (`1e999`). Half a surrogate pair is refused, so every string is UTF-8. On failure
 * `*bad_offset` is the byte at fault, and the message gives the cause but no file or place.
 * Errors: LADE_MALFORMED, LADE_LIMIT, LADE_NO_MEMORY. */
lade_status lade_json_parse(const lade_value **out, size_t *bad_offset, lade_arena *arena,
                            const char *text, size_t size, lade_error *err);

#endif
