/* Diagnostics at a place in a layer. Each call fails only with LADE_NO_MEMORY. */
#ifndef LADE_SCENE_REPORT_H
#define LADE_SCENE_REPORT_H

#include "scene/files.h"

/* Adds `problem` at an offset of `file`. */
lade_status lade_scene_report(lade_diagnostics *list, const lade_diagnostic *problem,
                              lade_scene_file *file, size_t offset);

/* Warns that an arc or a sublayer is left out of the scene. */
lade_status lade_scene_warn_left_out(lade_diagnostics *list, lade_status code,
                                     lade_scene_file *writer, const lade_usd_item *item,
                                     const char *cause, const char *fix);

/* The same for a reference or payload that finds no prim in the layer stack of `target`. */
lade_status lade_scene_warn_no_prim(lade_diagnostics *list, lade_scene_file *writer,
                                    const lade_usd_item *item, const lade_usd_layer *target);

#endif
