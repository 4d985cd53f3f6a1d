/* What a path that misses may have meant. Only ever a hint: nothing is read in its place. */
#ifndef LADE_ROOTS_NEAR_H
#define LADE_ROOTS_NEAR_H

#include "roots/stack.h"

/* Remembers the folders that it has listed, so that many misses cost one look at each. It serves
 * one thread, and the caller holds the stack. */
typedef struct lade_near {
    const lade_stack *stack;
    bool search_everywhere; /* also for a moved file, which lists the whole root once */
    bool searched;
    lade_arena arena;
    lade_map folders, names, anywhere, packages, members;
} lade_near;

typedef enum lade_near_kind {
    LADE_NEAR_NOTHING,
    LADE_NEAR_CASE,
    LADE_NEAR_BACKSLASHES,
    LADE_NEAR_FOLDER,
    LADE_NEAR_EXTENSION,
    LADE_NEAR_MOVED
} lade_near_kind;

typedef struct lade_hint {
    lade_near_kind kind;
    lade_path path; /* the file that does exist */
} lade_hint;

void lade_near_init(lade_near *finder, const lade_stack *stack, bool search_everywhere);
void lade_near_free(lade_near *finder);

/* Fails only with LADE_NO_MEMORY. */
lade_status lade_near_find(lade_hint *out, lade_near *finder, const char *path);

/* Adds what a hint says, to follow "X does not exist". */
void lade_add_hint(lade_buffer *out, const lade_hint *hint);

#endif
