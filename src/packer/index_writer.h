/* Writes the leaves and the root page of a pack whose files are all stored. */
#ifndef LADE_PACKER_INDEX_WRITER_H
#define LADE_PACKER_INDEX_WRITER_H

#include "formats/pak/header.h"
#include "packer/store.h"

/* Sets the header's `leaves_size`, `root_size` and `root_check`. */
lade_status lade_write_index(lade_pak_header *header, lade_pack_store *store, size_t input_count,
                             lade_error *err);

#endif
