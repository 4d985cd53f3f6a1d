/* Loose files on disk, with exact letter case and names in NFC on every file system. */
#ifndef LADE_SOURCES_FOLDER_H
#define LADE_SOURCES_FOLDER_H

#include "sources/source.h"

/* The folder of a root that holds its mods. */
#define LADE_MODS_FOLDER "Mods"

/* A symbolic link is followed while it stays in the folder, or anywhere with `follow_links`. One
 * inside a mod must stay in that mod, whatever `follow_links` says. */
lade_status lade_folder_source_open(lade_source **out, const lade_os *os, const char *path,
                                    bool follow_links, lade_error *err);

#endif
