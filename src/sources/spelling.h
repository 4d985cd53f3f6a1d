/* How a disk spells a normal path: it may hold names decomposed, and may ignore letter case. */
#ifndef LADE_SOURCES_SPELLING_H
#define LADE_SOURCES_SPELLING_H

#include "address/path.h"
#include "os/os.h"

/* Whether the file system under the open `folder` finds a name in any letter case. */
bool lade_disk_ignores_case(const lade_os *os, lade_fd folder);

/* 0 if the disk has `path`, or else an errno value. */
int lade_disk_find(const lade_os *os, lade_fd folder, const char *path);

/* Whether lade_disk_find takes only the exact spelling of a path's last name. */
static inline bool lade_disk_finds_exactly(const lade_os *os, bool ignores_case)
{
    return !ignores_case || os->calls->find_exact;
}

/* The names on disk that lead from `folder` to `path`, in exact letter case.
 * Returns 0 or an errno value; ENOENT if there are none. */
int lade_disk_spelling(lade_path *out, const lade_os *os, lade_fd folder, const char *path,
                       bool ignores_case);

#endif
