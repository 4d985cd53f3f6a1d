/* Extracts a pack into a folder, and writes nowhere else. */
#ifndef LADE_PACKER_UNPACK_H
#define LADE_PACKER_UNPACK_H

#include "packer/writer.h"

/* Makes `folder` if need be. Each file appears whole or not at all, and none is synced. Nothing is
 * written if anything is in the way: a file (LADE_EXISTS; `force` replaces it, or a link in its
 * place), or a link where a folder belongs (LADE_ESCAPES_ROOT). `progress` may be NULL. */
lade_status lade_unpack(lade_source *pack, const char *folder, bool force,
                        lade_byte_progress_fn *progress, void *user, lade_error *err);

#endif
