/* Loose files on disk, with exact letter case and names in NFC on every file system. */
#ifndef LADE_SOURCES_FOLDER_H
#define LADE_SOURCES_FOLDER_H

#include "sources/source.h"

/* A symbolic link is followed while it stays in the folder, or anywhere with `follow_links`. */
lade_status lade_folder_source_open(lade_source **out, const lade_os *os, const char *path,
                                    bool follow_links, lade_error *err);

#endif
