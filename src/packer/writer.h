/* Writes a pack. The same contents give the same bytes, whatever `jobs` is. */
#ifndef LADE_PACKER_WRITER_H
#define LADE_PACKER_WRITER_H

#include "formats/pak/pak.h"
#include "packer/output.h"
#include "sources/source.h"

typedef struct lade_pack_input {
    const char *path;      /* normal */
    uint64_t size;         /* any other size at writing is LADE_CHANGED */
    const void *bytes;     /* the contents if they are in memory, else NULL */
    uint64_t scanned_hash; /* unless 0: lade_hash64 of the file, or else LADE_CHANGED */
    uint64_t
        stored; /* out: the bytes that it added to the pack; 0 if it shares an earlier file's */
} lade_pack_input;

typedef struct lade_pack_record {
    const char *tag;
    const void *data;
    size_t size;
} lade_pack_record;

/* Called from any thread, several at once. */
typedef lade_status lade_pack_open_fn(void *user, lade_file *out, const char *path,
                                      lade_error *err);

/* In bytes of the files, from one thread at a time. False cancels: LADE_CANCELLED. */
typedef bool lade_byte_progress_fn(void *user, uint64_t done, uint64_t total);

typedef struct lade_pack_contents {
    const char *name; /* at most LADE_PAK_NAME_MAX bytes */
    lade_pak_role role;
    lade_pack_input *inputs; /* in byte order of path */
    size_t input_count;
    const lade_pack_record *records; /* with distinct tags, in any order */
    size_t record_count;
    lade_pack_open_fn *open;
    lade_byte_progress_fn *progress; /* may be NULL */
    void *user;                      /* for both */
    const uint8_t *key;              /* encrypts; may be NULL */
    const uint8_t *signing_key;      /* signs; may be NULL */
    int level;                       /* zstd's, up to 22; 0: the default */
    size_t jobs;                     /* 0: the pool's width */
} lade_pack_contents;

/* Fills an output that was just begun. The caller syncs and commits it. */
lade_status lade_pack_write(lade_output *output, const lade_pack_contents *contents,
                            lade_error *err);

#endif
