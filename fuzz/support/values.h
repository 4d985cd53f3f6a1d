/* The promises that the TOML and JSON readers share. */
#ifndef LADE_FUZZ_SUPPORT_VALUES_H
#define LADE_FUZZ_SUPPORT_VALUES_H

#include "formats/value.h"
#include "support/fuzz.h"

typedef lade_status fuzz_parse_fn(const lade_value **out, size_t *bad_offset, lade_arena *arena,
                                  const char *text, size_t size, lade_error *err);

/* Parses into `arena` and checks the whole tree. NULL if the text is refused. */
const lade_value *fuzz_parse_values(fuzz_parse_fn *parse, lade_arena *arena, const char *text,
                                    size_t size);

#endif
