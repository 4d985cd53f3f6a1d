/* Zip archives, stored or deflated, with zip64. Messages name the archive and the entry. */
#ifndef LADE_FORMATS_ZIP_ZIP_H
#define LADE_FORMATS_ZIP_ZIP_H

#include "base/arena.h"
#include "formats/reader.h"

typedef struct lade_zip {
    const lade_env *env;
    const lade_reader *reader;
    const char *name;
} lade_zip;

typedef struct lade_zip_entry {
    const char *name; /* in UTF-8, but otherwise as written: it may be any path at all */
    uint64_t offset;  /* of the stored bytes, which lie within the archive */
    uint64_t stored_size, size;
    uint32_t crc;
    bool deflated, is_link;
} lade_zip_entry;

/* Lists the files, without the folders, in the order written. `*out` lives in `arena`.
 * Errors: LADE_CORRUPT, LADE_UNSUPPORTED, LADE_LIMIT, LADE_NO_MEMORY, and the reader's. */
lade_status lade_zip_list(lade_zip_entry **out, size_t *count, const lade_zip *zip,
                          lade_arena *arena, lade_error *err);

/* What reading an entry in parts remembers between calls. */
typedef struct lade_zip_stream lade_zip_stream;

/* Fills `out` with a range that lies within the entry, or fails. No byte is given before the whole
 * entry has passed its CRC. `*stream` starts as NULL, and serves one entry and one thread. */
lade_status lade_zip_read(void *out, lade_zip_stream **stream, const lade_zip *zip,
                          const lade_zip_entry *entry, uint64_t offset, size_t size,
                          lade_error *err);

/* Accepts NULL. */
void lade_zip_stream_free(lade_zip_stream *stream);

#endif
