/* A Twin, looked at as a whole: what ships, why, and what is wrong. `check`, `why`, `unused` and
 * `pack` are all views of this. */
#ifndef LADE_PROJECT_PROJECT_H
#define LADE_PROJECT_PROJECT_H

#include "graph/graph.h"
#include "project/settings.h"

#include <lade/tools.h>

typedef struct lade_project_options {
    lade_pack_options pack;
    const char *target;        /* an address: the only start, or the folder of them */
    const uint8_t *public_key; /* another key that the run was given, which must not ship */
    bool keep_bytes;           /* a pack will be written, so small files are worth keeping */
    bool list_shipped;
} lade_project_options;

/* How an inventory starts, by which a later run knows it. */
#define LADE_INVENTORY_TITLE "# lade inventory: "

/* Two names in one folder that are one name elsewhere. */
typedef struct lade_clash {
    const char *first, *second; /* equal if they differ only in normal form */
} lade_clash;

typedef struct lade_project {
    lade_project_options options;
    const lade_env *env;
    lade_arena arena;
    lade_stack *view;
    lade_graph *graph; /* has the diagnostics */
    lade_graph_root *twin;
    lade_settings settings;
    lade_locator settings_text; /* over twin.toml, from the first report on it */
    struct lade_ids *ids;

    LADE_ARRAY(const char *) files;   /* all but litter, in byte order */
    LADE_ARRAY(const char *) refused; /* listed, but not readable */
    LADE_ARRAY(lade_clash) clashes;
    const char *outputs[3]; /* of this run, where they lie in the root; else NULL */
    bool all;               /* every file is a starting point */
    lade_node *scene;       /* that the caller named, or NULL */
    size_t identity_count;
    lade_map used_by_archives; /* the files that do not ship although a mod's archive uses them */
} lade_project;

/* What is wrong with the files is in the diagnostics, sorted, and is no failure. */
lade_status lade_project_open(lade_project **out, lade_root *root,
                              const lade_project_options *options, lade_error *err);
/* Accepts NULL. */
void lade_project_free(lade_project *project);

/* For a public call: gives the diagnostics to `*out`, if that is wanted, frees the project, and
 * returns `status`. `project` may be NULL. */
lade_status lade_project_end(lade_diagnostics **out, lade_project *project, lade_status status);

/* The project of the identity files beside a game's; NULL if it has none. */
lade_status lade_project_open_identity(lade_project **out, const lade_project *game,
                                       lade_error *err);

/* Whether a node is a file that its root's pack would hold. */
static inline bool lade_node_ships(const lade_node *node)
{
    return !node->barred && !lade_path_split_package(NULL, NULL, node->path);
}

static inline bool lade_project_ships(const lade_project *project, const char *path)
{
    const lade_node *node = lade_graph_find(project->twin, path);
    return node && lade_node_ships(node);
}

static inline bool lade_project_is_identity_pack(const lade_project *project)
{
    return project->options.pack.flags & LADE_PACK_IDENTITY;
}

static inline const char *lade_project_mode(const lade_project *project)
{
    return lade_project_is_identity_pack(project) ? "identity" : project->all ? "all" : "used";
}

/* Whether a whole file is a key: in a form that keygen writes, or one that the run was given. */
bool lade_project_is_key(const lade_project_options *options, const void *data, size_t size);
/* Reads a file's start, to tell why it never ships; NULL if it may. */
lade_status lade_project_never_ships(const char **why, const lade_project *project, lade_file *file,
                                     lade_error *err);

/* The files that could ship but do not, in byte order: neither identity files, nor a dataset's,
 * nor what never ships. */
lade_status lade_project_left_out(lade_names **out, lade_project *project, lade_error *err);

/* Of those, the ones that nobody asked to leave out and that no identity file or mod uses. */
lade_status lade_project_unused(lade_names **out, lade_project *project, lade_error *err);

#define LADE_NOTHING_USES_IT "nothing uses it; if code loads it, name it in [pack] include"

/* The node of a file of the Twin that is needed as lunco://, the library being the same folder; or
 * NULL. */
const lade_node *lade_project_as_library(const lade_project *project, const char *path);

/* How many mods' archives neither ship nor are excluded. */
size_t lade_project_archives_left(const lade_project *project);

/* Why a file of the Twin does not ship, as a phrase; NULL if only because nothing uses it. */
lade_status lade_project_why_not(const char **out, lade_project *project, const char *path,
                                 lade_error *err);

/* lade_check, for the command. */
lade_status lade_project_check(lade_project **out, lade_root *root,
                               const lade_project_options *options, lade_error *err);

#endif
