/* A USD layer as lines of text, so that tests can compare layers. */
#ifndef LADE_TESTS_USD_H
#define LADE_TESTS_USD_H

#include "formats/usd/layer.h"
#include "support/support.h"

/* Appends a whole file. */
void usd_load(lade_buffer *out, const char *path);

/* Reads a layer, decodes every value and appends one line a fact. A value that cannot be decoded is
 * shown as its status. */
lade_status usd_dump(lade_buffer *out, const void *data, size_t size, lade_error *err);

#endif
