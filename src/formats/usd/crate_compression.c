/* A crate's two compressions: LZ4 blocks, and on top of them, integers as small differences. */
#include "formats/usd/crate.h"

#include <lz4.h>

enum { BEST_RATIO = 255 }; /* no LZ4 block expands further */

bool lade_crate_could_hold(lade_cursor cursor, uint64_t count, unsigned per_byte)
{
    uint64_t size = lade_cursor_u64(&cursor);
    return !cursor.failed && size <= cursor.left && count / per_byte / BEST_RATIO <= size;
}

bool lade_crate_expand(void *out, size_t *size, size_t capacity, lade_usd_reader *reader,
                       lade_cursor *cursor)
{
    uint64_t stored = lade_cursor_u64(cursor);
    const uint8_t *bytes = lade_cursor_take(cursor, stored);
    if (!bytes)
        return lade_crate_damaged(reader, "compressed data");
    lade_cursor block = {bytes, (size_t)stored, false};
    unsigned chunks = lade_cursor_u8(&block);
    *size = 0;
    for (unsigned i = 0; i < (chunks ? chunks : 1); i++) {
        size_t length = chunks ? lade_cursor_u32(&block) : block.left;
        const char *chunk = (const char *)lade_cursor_take(&block, length);
        size_t room = capacity - *size < LZ4_MAX_INPUT_SIZE ? capacity - *size : LZ4_MAX_INPUT_SIZE;
        int made = chunk && length <= INT32_MAX
                       ? LZ4_decompress_safe(chunk, (char *)out + *size, (int)length, (int)room)
                       : -1;
        if (made < 0)
            return lade_crate_damaged(reader, "compressed data");
        *size += (size_t)made;
    }
    return true;
}

static uint64_t read_signed(lade_cursor *cursor, size_t width)
{
    uint64_t sign = UINT64_C(1) << (8 * width - 1);
    return (lade_cursor_le(cursor, width) ^ sign) - sign;
}

static bool sum_differences(void *out, size_t count, size_t width, lade_cursor cursor)
{
    uint64_t commonest = read_signed(&cursor, width), sum = 0;
    const uint8_t *codes = lade_cursor_take(&cursor, (count + 3) / 4);
    for (size_t i = 0; codes && i < count; i++) {
        unsigned code = (unsigned)codes[i / 4] >> i % 4 * 2 & 3;
        sum += code ? read_signed(&cursor, width >> (3 - code)) : commonest;
        if (width == 4)
            ((uint32_t *)out)[i] = (uint32_t)sum;
        else
            ((uint64_t *)out)[i] = sum;
    }
    return !cursor.failed;
}

bool lade_crate_integers(void *out, size_t count, size_t width, lade_usd_reader *reader,
                         lade_cursor *cursor)
{
    if (!count)
        return lade_cursor_take(cursor, lade_cursor_u64(cursor)) ||
               lade_crate_damaged(reader, "compressed integers");
    const lade_env *env = reader->arena->env;
    size_t capacity = width + (count + 3) / 4 + count * width, size;
    uint8_t *encoded = count < SIZE_MAX / 16 ? lade_alloc(env, capacity) : NULL;
    if (!encoded)
        return lade_usd_fail_memory(reader);
    bool ok = lade_crate_expand(encoded, &size, capacity, reader, cursor) &&
              (sum_differences(out, count, width, (lade_cursor){encoded, size, false}) ||
               lade_crate_damaged(reader, "compressed integers"));
    lade_free(env, encoded);
    return ok;
}
