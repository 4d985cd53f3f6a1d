#include "packer/compressor.h"

#include "base/cursor.h"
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

/* Whether some byte values are so common that shorter codes for them could save a tenth. It counts
 * the equal pairs in a sample, which are one in 256 in noise. */
static bool is_uneven(const uint8_t *chunk, size_t size)
{
    enum { RUNS = 64, RUN = 8, SAMPLES = RUNS * RUN, PAIRS = SAMPLES * (SAMPLES - 1) / 2 };
    if (size < SAMPLES)
        return true;
    uint16_t seen[256] = {0};
    size_t equal_pairs = 0;
    for (size_t run = 0; run < RUNS; run++)
        for (size_t i = 0; i < RUN; i++)
            equal_pairs += seen[chunk[run * size / RUNS + i]]++;
    return equal_pairs > PAIRS / 160;
}

/* Whether a sixteenth of the chunk may repeat other parts of it. It looks at what follows one byte
 * value, so it meets both copies of a repeat wherever they lie. A long stretch without that value
 * is not noise, and counts too. */
static bool has_repeats(const uint8_t *chunk, size_t size)
{
    enum { ANCHOR = 0xA7, USUAL_GAP = 256, LONG_GAP = 8 * USUAL_GAP, TABLE_BITS = 11 };
    uint16_t seen[1 << TABLE_BITS] = {0};
    size_t suspect = 0;
    for (const uint8_t *at = chunk, *end = chunk + size - sizeof(uint32_t); at < end;) {
        const uint8_t *anchor = memchr(at, ANCHOR, (size_t)(end - at));
        size_t gap = (size_t)((anchor ? anchor : end) - at);
        suspect += gap >= LONG_GAP ? gap : 0;
        if (!anchor)
            break;
        at = anchor + 1;
        uint32_t hash = lade_cursor_u32(&(lade_cursor){at, sizeof hash, false}) * 0x9E3779B1U;
        uint16_t *slot = &seen[hash >> (32 - TABLE_BITS)], mark = (uint16_t)(hash >> 5 | 1);
        suspect += *slot == mark ? USUAL_GAP : 0;
        *slot = mark;
    }
    return suspect >= size / 16;
}

/* Most of a game's bytes are already compressed, and zstd takes long to find that out. A level
 * above the default asks for size before speed, so then everything is tried. */
static bool is_worth_trying(const lade_compressor *compressor, const uint8_t *chunk, size_t size)
{
    return compressor->level > DEFAULT_LEVEL || is_uneven(chunk, size) || has_repeats(chunk, size);
}

size_t lade_compress_chunk(void *out, lade_compressor *compressor, const void *chunk, size_t size)
{
    size_t saving = size / 8 + LEAST_SAVING;
    if (size > saving && is_worth_trying(compressor, chunk, size)) {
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
