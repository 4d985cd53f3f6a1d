/* A list of patterns from twin.toml, in an order that lets a path meet only those that start in a
 * folder above it. So a list may be as long as the project. */
#ifndef LADE_GRAPH_PATTERNS_H
#define LADE_GRAPH_PATTERNS_H

#include "formats/value.h"

typedef struct lade_pattern {
    const char *text;
    size_t start; /* the length of its leading names that have no wildcard */
} lade_pattern;

/* Zeroed, it is empty. */
typedef struct lade_patterns {
    const lade_pattern *items;
    size_t count;
} lade_patterns;

typedef enum lade_pattern_form {
    LADE_PATTERNS_AS_WRITTEN,
    LADE_PATTERNS_OF_PATHS /* normalised, so they may start with `./` or `/` */
} lade_pattern_form;

lade_pattern lade_pattern_of(const char *text);

/* Takes the strings of `list`, which may be NULL and must outlive `*out`. False when memory is
 * short. */
bool lade_patterns_read(lade_patterns *out, lade_arena *arena, const lade_value *list,
                        lade_pattern_form form);

/* Whether one is `text` to the letter. */
bool lade_patterns_have(lade_patterns patterns, const char *text);

/* Whether one is `text`, or matches it. */
bool lade_patterns_match(lade_patterns patterns, const char *text);

/* Whether one is or matches a normal path, or a folder above it. */
bool lade_patterns_cover(lade_patterns patterns, const char *path);

/* Whether one could match a file below `folder`. */
bool lade_patterns_may_reach(lade_patterns patterns, const char *folder);

#endif
