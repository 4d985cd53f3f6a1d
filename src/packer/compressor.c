#include "packer/compressor.h"

#include "formats/pak/pak.h"

#include <string.h>
#include <zstd.h>

enum { DEFAULT_LEVEL = 3, LEAST_SAVING = 128 };

struct lade_compressor {
    ZSTD_CCtx *zstd;
    int level;
    uint8_t frame[ZSTD_COMPRESSBOUND(LADE_PAK_CHUNK)];
};

lade_status lade_compressor_check_level(int level, lade_error *err)
{
    if (level >= ZSTD_minCLevel() && level <= ZSTD_maxCLevel())
        return LADE_OK;
    return lade_fail(err, LADE_BAD_ARGUMENT, "there is no compression level %d; use 1 to %d", level,
                     ZSTD_maxCLevel());
}

lade_compressor *lade_compressor_create(const lade_env *env, int level)
{
    lade_compressor *compressor = lade_alloc(env, sizeof *compressor);
    if (!compressor)
        return NULL;
    compressor->level = level ? level : DEFAULT_LEVEL;
    compressor->zstd = ZSTD_createCCtx();
    if (compressor->zstd)
        return compressor;
    lade_free(env, compressor);
    return NULL;
}

void lade_compressor_destroy(const lade_env *env, lade_compressor *compressor)
{
    if (compressor)
        ZSTD_freeCCtx(compressor->zstd);
    lade_free(env, compressor);
}

size_t lade_compress_chunk(void *out, lade_compressor *compressor, const void *chunk, size_t size)
{
    size_t saving = size / 8 + LEAST_SAVING;
    if (size > saving) {
        size_t packed = ZSTD_compressCCtx(compressor->zstd, compressor->frame,
                                          sizeof compressor->frame, chunk, size, compressor->level);
        if (ZSTD_isError(packed))
            return 0;
        if (packed <= size - saving) {
            memcpy(out, compressor->frame, packed);
            return packed;
        }
    }
    if (out != chunk)
        memmove(out, chunk, size);
    return size;
}
