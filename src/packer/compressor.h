/* Decides, from a chunk's bytes alone, how it is stored. One thread uses a compressor. */
#ifndef LADE_PACKER_COMPRESSOR_H
#define LADE_PACKER_COMPRESSOR_H

#include "base/env.h"

typedef struct lade_compressor lade_compressor;

/* LADE_BAD_ARGUMENT unless `level` is one of zstd's, or 0 for the default. */
lade_status lade_compressor_check_level(int level, lade_error *err);

/* NULL when memory is short. */
lade_compressor *lade_compressor_create(const lade_env *env, int level);
void lade_compressor_destroy(const lade_env *env, lade_compressor *compressor);

/* Puts a chunk at `out`, which may overlap it: compressed if that is worth the time it will take to
 * read, else as it is. Returns the size there, or 0 when memory is short. */
size_t lade_compress_chunk(void *out, lade_compressor *compressor, const void *chunk, size_t size);

#endif
