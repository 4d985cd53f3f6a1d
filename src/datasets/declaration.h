/* The tables of `Assets.toml`, checked and with their defaults filled in. */
#ifndef LADE_DATASETS_DECLARATION_H
#define LADE_DATASETS_DECLARATION_H

#include "base/diagnostics.h"
#include "formats/value.h"

#include <lade/datasets.h>

/* Hex digits, with the NUL. */
enum { LADE_ID_SIZE = 33, LADE_SHA256_SIZE = 65 };

/* Where a download or a processed output appears in its root, and its name in the cache. */
typedef struct lade_placement {
    const char *path;    /* normal */
    const char *spelled; /* the same, with a `/` after a folder */
    bool is_folder;
    char id[LADE_ID_SIZE];
} lade_placement;

/* Absent strings are "". */
typedef struct lade_declaration {
    const char *key, *name, *version, *url, *sha256, *extract;
    const char *kind; /* of the step; "" if there is none, and then `output` is unset */
    lade_placement download, output;
    uint32_t width, height; /* a texture step's; 0: as the source */
    bool shared, required, recommended;
    const lade_dataset_field *fields;
    size_t field_count;
    lade_locator manifest; /* its text, moved to this table's header */
    const char *manifest_path;
} lade_declaration;

/* Start with `{.arena = {.env = env}, .problems = a list}`. */
typedef struct lade_declarations {
    lade_arena arena;
    LADE_ARRAY(lade_declaration) list;
    lade_diagnostics *problems;
} lade_declarations;

/* Adds a manifest's sound declarations to `list`, and what is wrong with the rest to `problems`,
 * under its path in the root. It copies what it keeps. Fails only with LADE_NO_MEMORY. */
lade_status lade_declarations_read(lade_declarations *all, const char *path, const char *text,
                                   size_t size);

/* Frees `problems` too. */
void lade_declarations_free(lade_declarations *all);

/* Adds a diagnostic at the declaration's header, in the manifest called `file`. Fails only with
 * LADE_NO_MEMORY. */
lade_status lade_declaration_report(lade_diagnostics *list, const lade_declaration *declaration,
                                    const char *file, lade_severity severity,
                                    const lade_error *problem, const char *fix);

static inline bool lade_declaration_unpacks(const lade_declaration *declaration)
{
    return declaration->download.is_folder || *declaration->extract;
}

#endif
