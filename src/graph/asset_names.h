/* Whether a string that names no file looks as if it should. */
#ifndef LADE_GRAPH_ASSET_NAMES_H
#define LADE_GRAPH_ASSET_NAMES_H

#include <stdbool.h>

bool lade_has_asset_extension(const char *text);

/* It is an address, ends in an asset's extension, or has a `/` and any extension. */
bool lade_looks_like_file(const char *text);

#endif
