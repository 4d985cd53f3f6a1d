#include "packer/compressor.h"

#include "base/cursor.h"
#include "formats/pak/pak.h"

#include <string.h>
#include <zstd.h>

/* Levels up to the default favour the speed of reading, and those above it favour size. */
enum { DEFAULT_LEVEL = 3 };

/* zstd's switch for the Huffman coding of literals has no stable name. A version that refused it
 * would only make packs that are smaller and slower. */
enum { LITERAL_MODE = 1002, LITERALS_CODED = 0, LITERALS_RAW = 2 };

struct lade_compressor {
    ZSTD_CCtx *zstd;
    int level;
    uint8_t frames[2][ZSTD_COMPRESSBOUND(LADE_PAK_CHUNK)];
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
    if (!compressor->zstd) {
        lade_free(env, compressor);
        return NULL;
    }
    ZSTD_CCtx_setParameter(compressor->zstd, ZSTD_c_compressionLevel, compressor->level);
    /* Fewer, longer matches decode faster, for a few more bytes. One hash table finds nearly all of
     * those, in two thirds of the time that zstd's usual two take. */
    if (compressor->level <= DEFAULT_LEVEL) {
        ZSTD_CCtx_setParameter(compressor->zstd, ZSTD_c_minMatch, 6);
        ZSTD_CCtx_setParameter(compressor->zstd, ZSTD_c_strategy, ZSTD_fast);
    }
    return compressor;
}

void lade_compressor_destroy(const lade_env *env, lade_compressor *compressor)
{
    if (compressor)
        ZSTD_freeCCtx(compressor->zstd);
    lade_free(env, compressor);
}

/* Whether some byte values are so common that shorter codes for them could save a sixth. It counts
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

/* One way to store a chunk. */
typedef struct form {
    const void *bytes;
    size_t size; /* 0: memory ran out */
} form;

/* Compresses `chunk`, and returns that if it is smaller than `best` by `least_saving`. */
static form try_zstd(form best, lade_compressor *compressor, form chunk, int literals,
                     size_t least_saving)
{
    uint8_t *frame = compressor->frames[literals == LITERALS_RAW];
    ZSTD_CCtx_setParameter(compressor->zstd, (ZSTD_cParameter)LITERAL_MODE, literals);
    size_t size = ZSTD_compress2(compressor->zstd, frame, sizeof compressor->frames[0], chunk.bytes,
                                 chunk.size);
    if (ZSTD_isError(size))
        return (form){0};
    return size + least_saving <= best.size ? (form){frame, size} : best;
}

/* Every read pays for each stage of decoding, so a stage is used only if it saves a sixth of the
 * chunk: first matches, and then Huffman codes for the rest. */
static form quick_to_read(lade_compressor *compressor, form chunk)
{
    size_t least_saving = chunk.size / 6 + 512;
    /* Most of a game's bytes are compressed already, and zstd takes long to find that out. */
    if (chunk.size <= least_saving ||
        !(is_uneven(chunk.bytes, chunk.size) || has_repeats(chunk.bytes, chunk.size)))
        return chunk;
    form matched = try_zstd(chunk, compressor, chunk, LITERALS_RAW, least_saving);
    return matched.size <= chunk.size / 3 * 2
               ? matched
               : try_zstd(matched, compressor, chunk, LITERALS_CODED, least_saving);
}

size_t lade_compress_chunk(void *out, lade_compressor *compressor, const void *chunk, size_t size)
{
    form plain = {chunk, size};
    form best = compressor->level <= DEFAULT_LEVEL
                    ? quick_to_read(compressor, plain)
                    : try_zstd(plain, compressor, plain, LITERALS_CODED, size / 64 + 1);
    if (best.size && best.bytes != out)
        memmove(out, best.bytes, best.size);
    return best.size;
}
