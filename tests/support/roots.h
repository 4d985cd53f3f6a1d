/* Contexts and mounts for tests of the public calls. */
#ifndef LADE_TESTS_ROOTS_H
#define LADE_TESTS_ROOTS_H

#include "support/support.h"

#include <lade/lade.h>

/* A context on the fixture's heap. */
lade_status fixture_context(lade_context **out, fixture *f);

/* Mounts a folder or pack of the fixture. */
lade_root *fixture_mount(fixture *f, lade_context *context, const char *relative, size_t flags);

/* Checks what a call gave, and frees it. A list is compared as its names with spaces between. */
void assert_bytes(lade_bytes *bytes, const char *text);
void assert_names(lade_names *names, const char *text);

void assert_root_reads(lade_root *root, const char *path, const char *text);

#endif
