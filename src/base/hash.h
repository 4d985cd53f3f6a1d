/* XXH3 for long inputs, with the widest vector instructions that this processor has. */
#ifndef LADE_BASE_HASH_H
#define LADE_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

/* Equal to XXH3_64bits. */
uint64_t lade_hash64(const void *data, size_t size);

/* XXH3_128bits, in its canonical (big-endian) form. */
void lade_hash128(uint8_t out[16], const void *data, size_t size);

#endif
