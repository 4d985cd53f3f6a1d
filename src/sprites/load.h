/* The part of loading that `check` shares. */
#ifndef LADE_SPRITES_LOAD_H
#define LADE_SPRITES_LOAD_H

#include "roots/asset.h"
#include "sprites/sheets.h"

/* Reads as much of an open image as it takes to learn its size. */
lade_status lade_image_measure_file(lade_image_size *out, lade_file *file, lade_error *err);

#endif
