/* What a project's twin.toml says about packing and checking. */
#ifndef LADE_PROJECT_SETTINGS_H
#define LADE_PROJECT_SETTINGS_H

#include "formats/value.h"

typedef enum lade_pack_mode { LADE_MODE_UNSET, LADE_MODE_USED, LADE_MODE_ALL } lade_pack_mode;

/* A value is NULL if it is absent or of the wrong type. Lists hold only strings. */
typedef struct lade_settings {
    lade_pack_mode mode;
    const lade_value *include, *exclude, *core_audio, *identity;
    const lade_value *default_scene;
    const lade_value *allow; /* a table of lists */
} lade_settings;

struct lade_project;

/* Fills `project->settings`, and reports what is wrong with them. Errors: LADE_NO_MEMORY. */
lade_status lade_settings_read(struct lade_project *project);

/* Whether one pattern, which may start with `./` or `/`, covers a path or a folder above it. */
bool lade_pattern_covers(const char *pattern, const char *path);

/* Whether any pattern of a list does. `list` may be NULL. */
bool lade_patterns_cover(const lade_value *list, const char *path);

/* Whether any could match a file below the folder `path`. */
bool lade_patterns_may_reach(const lade_value *list, const char *path);

bool lade_settings_is_identity(const lade_settings *settings, const char *path);
bool lade_settings_may_reach_identity(const lade_settings *settings, const char *path);

#endif
