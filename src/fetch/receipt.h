/* Turning a finished ID.new into an install, and holding an install to its receipt. */
#ifndef LADE_FETCH_RECEIPT_H
#define LADE_FETCH_RECEIPT_H

#include "fetch/digest.h"

/* Hashes and syncs ID.new/files, writes the receipt, and renames ID.new to ID. `source` is the hash
 * of the download; with `is_source`, the one file is that download, and is not hashed again. */
lade_status lade_receipt_seal(lade_task *task, const lade_placement *placement,
                              const lade_sha256 *source, bool is_source, lade_error *err);

/* Gives the hash of the download that an install came from. Unless `thorough`, only files that were
 * written after the receipt are hashed.
 * Errors: LADE_MISSING if it is not installed; LADE_CORRUPT, naming the first file at fault. */
lade_status lade_receipt_check(lade_sha256 *source, lade_task *task,
                               const lade_placement *placement, bool thorough, lade_error *err);

#endif
