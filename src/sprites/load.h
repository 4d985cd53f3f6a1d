/* The part of loading that `check` shares. */
#ifndef LADE_SPRITES_LOAD_H
#define LADE_SPRITES_LOAD_H

#include "roots/asset.h"
#include "sprites/sheets.h"

/* Reads as much of an open image as it takes to learn its size. */
lade_status lade_image_measure_file(lade_image_size *out, lade_file *file, lade_error *err);

/* Where the string `reference` of the manifest at the normal path `document` leads. A mod's
 * manifest is taken to lie where the game sees it, and `*mod` is then that mod's id; else it is
 * empty. */
lade_status lade_image_resolve(lade_root **root, lade_path *path, lade_key *mod, lade_root *origin,
                               const char *document, const char *reference, lade_error *err);

#endif
