/* A layer stack is a layer and its sublayers, depth first. A site is what they all say about one
 * path. Sites are merged when first asked for and then kept, so a layer that a thousand prims use
 * is merged once. */
#ifndef LADE_SCENE_COMPOSITION_LAYER_STACK_H
#define LADE_SCENE_COMPOSITION_LAYER_STACK_H

#include "scene/composition/list_edit.h"
#include "scene/composition/prim_path.h"

typedef struct lade_site lade_site;

typedef struct lade_sites {
    lade_site *items; /* sorted by name; NULL until they are merged */
    size_t count;
} lade_sites;

struct lade_site {
    lade_opinions opinions; /* never empty */
    lade_sites children, variant_sets;
    unsigned lists;  /* bit N: a layer has an opinion on the lade_usd_list N */
    lade_arcs *arcs; /* one for each list; NULL until one is asked for */
};

typedef struct lade_layer_stack {
    lade_scene_file *file;
    lade_site root;
} lade_layer_stack;

/* NULL after a failure. */
lade_layer_stack *lade_layer_stack_create(lade_composer *c, lade_scene_file *file);

/* Each gives NULL where no layer has a spec, and accepts NULL. */
lade_site *lade_site_at(lade_composer *c, lade_layer_stack *stack, const lade_prim_path *path);
lade_site *lade_site_step(lade_composer *c, lade_site *parent, const lade_prim_path *last_element);

static inline bool lade_site_has(const lade_site *site, lade_usd_list list)
{
    return site && site->lists >> list & 1;
}

/* Empty for a NULL site. */
lade_arcs lade_site_arcs(lade_composer *c, lade_site *site, lade_usd_list list);

#endif
