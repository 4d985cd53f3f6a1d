/* A pack's contents for people, in Markdown: each file's kind, sizes and reason to ship. */
#ifndef LADE_PACKER_INVENTORY_H
#define LADE_PACKER_INVENTORY_H

#include "packer/pack.h"

/* Begins, fills and syncs `output`. The caller commits and discards it. */
lade_status lade_inventory_write(lade_output *output, const lade_packing *packing,
                                 const char *target, lade_error *err);

#endif
