/* The context, and its register of mounts. */
#ifndef LADE_ROOTS_CONTEXT_H
#define LADE_ROOTS_CONTEXT_H

#include "address/uri.h"
#include "base/arena.h"
#include "base/array.h"
#include "os/os.h"
#include "os/thread.h"

#include <lade/root.h>
#include <lade/scanner.h>

/* Newest first. An entry never changes once it is in the list. */
typedef struct lade_scanner_entry {
    lade_scanner scanner;
    bool from_host;
    const struct lade_scanner_entry *older;
} lade_scanner_entry;

/* The first member of something from a folder above that lasts as long as the context. */
typedef struct lade_attachment {
    void (*destroy)(struct lade_attachment *self); /* runs after every root has gone */
    struct lade_attachment *older;
} lade_attachment;

struct lade_context {
    lade_env env;
    lade_os os;
    lade_mutex door_mutex; /* one at a time mounts a root that nobody named */
    lade_mutex mutex;      /* guards the rest */
    lade_arena arena;
    LADE_ARRAY(lade_root *) roots; /* every mount there has been */
    lade_map authorities;          /* to their roots, closed ones too */
    lade_map latest;               /* from a logical name to its latest mount */
    lade_root *library;
    const lade_scanner_entry *scanners;
    lade_attachment *attachments;
};

void lade_context_attach(lade_context *context, lade_attachment *attachment);

/* Gives a new root its authority, and takes it. */
lade_status lade_context_enrol(lade_context *context, lade_root *root, lade_error *err);

/* The latest live root whose folder or pack is at this real path, a Twin before the library. */
lade_root *lade_context_root_at(lade_context *context, const char *location);

/* The mount of an authority, live or closed; NULL if there never was one. */
lade_root *lade_context_authority(lade_context *context, const lade_address *address);

/* The root of an address that has no origin: exactly the authority that it spells. */
lade_status lade_context_find(lade_root **out, lade_context *context, const lade_address *address,
                              lade_error *err);

/* The root of an address in a document of `origin`, which may be NULL. */
lade_status lade_context_bind(lade_root **out, lade_context *context, lade_root *origin,
                              const lade_address *address, lade_error *err);

#endif
