/* Files on a server, reached through a host's transport. */
#ifndef LADE_SOURCES_REMOTE_H
#define LADE_SOURCES_REMOTE_H

#include "address/url.h"
#include "sources/source.h"

#include <lade/transport.h>

/* The loose files below a URL. It sends no request yet, and cannot be listed.
 * Errors: LADE_UNSUPPORTED if `transport` is NULL. */
lade_status lade_remote_folder_open(lade_source **out, const lade_os *os,
                                    const lade_transport *transport, const lade_url *url,
                                    lade_error *err);

/* The file of a pack, as lade_disk_file_open gives one. Its source has a name fit for messages. */
lade_status lade_remote_pack_open(lade_file *out, const lade_os *os,
                                  const lade_transport *transport, const char *url,
                                  lade_error *err);

/* Accepts NULL. */
bool lade_source_is_remote_folder(const lade_source *source);

#endif
