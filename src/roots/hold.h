/* The hold of a whole context, over the catalogs of its open roots. */
#ifndef LADE_ROOTS_HOLD_H
#define LADE_ROOTS_HOLD_H

#include "base/array.h"

#include <lade/datasets.h>

struct lade_stack;

/* Guarded by the context's mutex. */
typedef struct lade_hold_listener {
    lade_hold_fn *call;
    void *user;
    lade_hold_state told;
    bool telling, outdated;
} lade_hold_listener;

/* Tells the listener, if there is one and the state has changed. The caller holds no lock. */
void lade_hold_announce(lade_context *context);

/* The absent datasets that one scene needs. Start zeroed. */
typedef struct lade_scene_needs {
    lade_context *context;
    LADE_ARRAY(struct lade_part *) parts;
} lade_scene_needs;

/* Notes a path that the stack has missed; it does nothing unless that lies in a dataset. Announce
 * the hold after the last. Errors: LADE_NO_MEMORY. */
lade_status lade_scene_needs_add(lade_scene_needs *needs, const struct lade_stack *stack,
                                 const char *path, lade_error *err);

/* For when the scene is no longer active. */
void lade_scene_needs_free(lade_scene_needs *needs);

#endif
