/* What the command does to datasets, besides lade_datasets_fetch. */
#ifndef LADE_FETCH_FETCH_H
#define LADE_FETCH_FETCH_H

#include <lade/fetch.h>

/* Hashes the cached or packed files again, and sends no request. `out` is as in a fetch.
 * Errors: LADE_CORRUPT; LADE_DATASET_MISSING if a required dataset, or one in `keys`, is not
 *         installed; LADE_MISSING, LADE_CANCELLED, LADE_NO_MEMORY. */
lade_status lade_datasets_verify(lade_diagnostics **out, lade_context *context,
                                 const lade_fetch_options *options, lade_error *err);

/* Removes the installs and unfinished downloads in a Twin's own cache, current or stale, and with
 * `shared` also those that this root has in the global cache. Any other file stays. `freed`, if not
 * NULL, gets the bytes removed.
 * Errors: LADE_DENIED, LADE_IO, LADE_RETIRED, LADE_NO_MEMORY. */
lade_status lade_datasets_clean(uint64_t *freed, lade_root *root, bool shared, lade_error *err);

#endif
