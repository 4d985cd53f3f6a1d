/* The promises that both forms of a USD layer share. */
#ifndef LADE_FUZZ_SUPPORT_LAYERS_H
#define LADE_FUZZ_SUPPORT_LAYERS_H

#include "support/fuzz.h"

/* Reads a layer, visits all of it, and decodes every value. */
void fuzz_read_layer(const lade_env *env, const char *data, size_t size);

#endif
