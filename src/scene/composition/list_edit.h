/* Lists that several layers edit: arcs, variant sets, schemas, and the names of children. */
#ifndef LADE_SCENE_COMPOSITION_LIST_EDIT_H
#define LADE_SCENE_COMPOSITION_LIST_EDIT_H

#include "scene/files.h"

/* What one layer says about a prim. */
typedef struct lade_opinion {
    lade_scene_file *file;
    const lade_usd_spec *spec;
} lade_opinion;

typedef struct lade_opinions {
    const lade_opinion *items; /* strongest first */
    size_t count;
} lade_opinions;

/* An item that is still in a list when every layer has had its say. */
typedef struct lade_arc {
    const lade_usd_item *item;
    lade_scene_file *writer;
    bool warned; /* so that an arc used by many prims is reported once */
} lade_arc;

typedef struct lade_arcs {
    lade_arc *items;
    size_t count;
} lade_arcs;

/* Each result lives in `arena` or in a layer. False when memory is short. */
bool lade_compose_list(lade_arcs *out, lade_arena *arena, lade_opinions opinions,
                       lade_usd_list list);
/* One spec for each name that a child has. */
bool lade_compose_children(lade_usd_specs *out, lade_arena *arena, lade_opinions opinions);

#endif
