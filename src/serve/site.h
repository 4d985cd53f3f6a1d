/* What lasts from one request to the next. Only the server's one thread uses it. */
#ifndef LADE_SERVE_SITE_H
#define LADE_SERVE_SITE_H

#include "serve/downloads.h"

enum { LADE_TOKEN_LENGTH = 32 };

typedef struct lade_site {
    lade_server_options options;
    char token[LADE_TOKEN_LENGTH + 1];
    lade_snapshot *snapshot;
    bool outdated;
    lade_names *mods; /* those that the page shows as active; its list ends with NULL */
    lade_downloads *downloads;
} lade_site;

/* Close it in any case. */
lade_status lade_site_open(lade_site *site, const lade_server_options *options, lade_error *err);
void lade_site_close(lade_site *site);

typedef enum lade_freshness {
    LADE_NO_SCAN,
    LADE_LAST_SCAN,
    LADE_RECENT_SCAN, /* a second old at most, or longer if scans are slow */
    LADE_NEW_SCAN
} lade_freshness;

/* Scans again if need be. After a failure no request is answered from the older scan. */
lade_status lade_site_update(lade_site *site, lade_freshness wanted, lade_error *err);

/* All or nothing, with the errors of lade_root_set_mods. `ids` ends with NULL. */
lade_status lade_site_choose_mods(lade_site *site, const char *const *ids, lade_error *err);

/* What ships does not depend on mods, so they are active only between these two. */
lade_status lade_site_enter_mods(lade_site *site, lade_error *err);
void lade_site_leave_mods(lade_site *site);

#endif
