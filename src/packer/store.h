/* Lays blocks one after another in a pack that is being written. It builds each file's chunk
 * tables, stores equal files once, and remembers where every file went. */
#ifndef LADE_PACKER_STORE_H
#define LADE_PACKER_STORE_H

#include "formats/pak/layout.h"
#include "formats/pak/seal.h"
#include "packer/writer.h"

typedef struct lade_placement {
    uint64_t offset, stored_size;
    uint8_t check[]; /* of its one chunk, or its top table */
} lade_placement;

typedef struct lade_store {
    lade_output *output;
    const lade_pak_sealer *sealer;
    lade_pack_input *inputs;
    uint8_t *pending; /* what follows the output's end and is not yet written */
    size_t pending_size;
    uint8_t *placements;
    uint32_t *originals; /* a hash table, by digest, of input numbers plus one */
    size_t originals_mask;
    /* The file that is being added. */
    uint64_t file_start, chunks_added;
    struct {
        lade_buffer rows;
        uint64_t start; /* of the first child that `rows` lists */
    } tables[LADE_PAK_DEPTH_MAX];
} lade_store;

/* Leaves room for the header. End the store also after a failure. */
lade_status lade_store_begin(lade_store *store, lade_output *output, const lade_pak_sealer *sealer,
                             const lade_pack_contents *contents, lade_error *err);
void lade_store_end(lade_store *store);

/* Adds the next sealed chunk of an input. The last one sets its `stored` and `duplicate`. */
lade_status lade_store_add_chunk(lade_store *store, size_t input, const void *stored, size_t size,
                                 const uint8_t *check, lade_error *err);

/* Seals `block` in place and adds it, giving its check. */
lade_status lade_store_add_block(uint8_t *check, lade_store *store, lade_buffer *block,
                                 lade_error *err);

lade_status lade_store_flush(lade_store *store, lade_error *err);

/* Where the next block will go. */
static inline uint64_t lade_store_position(const lade_store *store)
{
    return store->output->size + store->pending_size;
}

static inline lade_placement *lade_store_placement(const lade_store *store, size_t input)
{
    return (void *)(store->placements +
                    input * (sizeof(lade_placement) + store->sealer->check_size));
}

#endif
