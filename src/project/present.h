/* The names and the JSON that the command and the page share. `twin` may be NULL. */
#ifndef LADE_PROJECT_PRESENT_H
#define LADE_PROJECT_PRESENT_H

#include "formats/json/writer.h"

#include <lade/datasets.h>
#include <lade/lade.h>
#include <lade/sprites.h>

/* A path if the address is in the Twin, and else the address. */
const char *lade_short_name(const lade_root *twin, const char *address);

const char *lade_copy_kind_name(lade_copy_kind kind);

/* The members of one, in an object that is open. */
void lade_json_diagnostic(lade_json *json, const lade_root *twin, const lade_diagnostic *found);
void lade_json_dataset(lade_json *json, const lade_dataset *dataset);

/* The member "diagnostics". `list` may be NULL. */
void lade_json_diagnostics(lade_json *json, const lade_root *twin, const lade_diagnostics *list,
                           bool with_excerpts);

/* Of one that is bound, and so inside its image. */
void lade_json_rect(lade_json *json, const char *name, lade_rect rect);

#endif
