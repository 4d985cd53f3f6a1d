/* Where a root's active mods get in each other's way, or the game's. */
#ifndef LADE_PROJECT_MOD_CONFLICTS_H
#define LADE_PROJECT_MOD_CONFLICTS_H

#include "base/diagnostics.h"

#include <lade/root.h>

/* `winner` and `loser` are mods' ids. */
typedef void lade_conflict_fn(void *user, const char *path, const char *winner, const char *loser);

/* Visits each file that one active mod hides of another, in byte order of path. Adds a warning
 * where a loose file hides a mod inside a pack, and where a mod's file differs from the game's
 * only in letter case. */
lade_status lade_find_mod_conflicts(lade_diagnostics *warnings, lade_root *root,
                                    lade_conflict_fn *visit, void *user, lade_error *err);

#endif
