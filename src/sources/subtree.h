/* One folder of another source, as a source of its own: a mod's. */
#ifndef LADE_SOURCES_SUBTREE_H
#define LADE_SOURCES_SUBTREE_H

#include "sources/source.h"

lade_status lade_subtree_source_open(lade_source **out, lade_source *parent, const char *folder,
                                     lade_error *err);

#endif
