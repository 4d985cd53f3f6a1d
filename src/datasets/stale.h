/* Tells a dataset that was never fetched from one whose declaration has changed since. */
#ifndef LADE_DATASETS_STALE_H
#define LADE_DATASETS_STALE_H

#include "datasets/catalog.h"

/* `items` has one for each entry. A missing one becomes stale if a cache holds what this root once
 * fetched under its key. Errors: LADE_NO_MEMORY. */
lade_status lade_mark_stale(lade_dataset *items, const lade_catalog *catalog);

#endif
