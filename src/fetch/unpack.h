/* From a downloaded archive to the files of an install. */
#ifndef LADE_FETCH_UNPACK_H
#define LADE_FETCH_UNPACK_H

#include "fetch/receipt.h"

/* Makes ID.new/files from ID.part: the whole archive less a single top folder, or the one member
 * that `extract` names. No link is ever made on disk, so nothing can be written through one: a link
 * becomes a copy of what it leads to. Each file is hashed as it is written, and added to `receipt`. */
lade_status lade_unpack_download(lade_receipt *receipt, lade_task *task, lade_error *err);

#endif
