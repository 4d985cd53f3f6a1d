/* Building a lade_names list. */
#ifndef LADE_BASE_NAMES_H
#define LADE_BASE_NAMES_H

#include "base/arena.h"
#include "base/array.h"

struct lade_names {
    lade_env env; /* a copy, so that the list can outlive its context */
    lade_arena text;
    LADE_ARRAY(const char *) list;
};

/* NULL when memory is short. */
lade_names *lade_names_create(const lade_env *env);

/* Copies the name. False when memory is short. */
bool lade_names_add(lade_names *names, const char *name, size_t length);

/* Sorts by bytes, and drops repeats. */
void lade_names_sort(lade_names *names);

/* For sorting or searching an array of `const char *`. */
int lade_compare_strings(const void *left, const void *right);

#endif
