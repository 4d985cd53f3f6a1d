/* Calls for a story's TRY. Each makes a public call, notes all that it gives and frees that. A fault
 * that a result reports inside itself is returned like any other. */
#ifndef LADE_TESTS_NOTES_H
#define LADE_TESTS_NOTES_H

#include "support/trial.h"

/* Adds a line. */
void note(trial *t, const char *format, ...) LADE_PRINTF(2, 3);

/* These take what a call gave, and its status. They free the first and return the second. */
lade_status note_bytes(trial *t, const char *label, lade_bytes *bytes, lade_status status);
lade_status note_names(trial *t, const char *label, lade_names **names, lade_status status);
lade_status note_own_diagnostics(trial *t, lade_diagnostics **list, lade_status status,
                                 lade_error *err);

lade_status note_diagnostics(trial *t, const lade_diagnostics *list, lade_error *err);

lade_status note_file(trial *t, lade_root *root, const char *path, lade_error *err);
lade_status note_folder(trial *t, lade_root *root, const char *folder, lade_error *err);
lade_status note_glob(trial *t, lade_root *root, const char *pattern, lade_error *err);
lade_status note_datasets(trial *t, lade_error *err);

/* Mounts a folder or pack of the fixture, inside a TRY of its own. `options` may be NULL. */
lade_root *trial_mount(trial *t, const char *relative, const lade_mount_options *options);

#endif
