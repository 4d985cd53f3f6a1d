#include "project/settings.h"

#include "address/glob.h"
#include "project/steps.h"
#include "scene/policy.h"

#define IDENTITY_FOLDER "Assets/Identity"

typedef struct reading {
    lade_project *project;
    lade_status status;
} reading;

static const lade_value *refuse(reading *r, const lade_value *value, const char *name,
                                const char *shape)
{
    if (!r->status)
        r->status = lade_project_report_setting(r->project, value,
                                                (lade_diagnostic){.code = LADE_MALFORMED},
                                                "%s must be %s", name, shape);
    return NULL;
}

static void warn(reading *r, const lade_value *value, const char *what, const char *fix)
{
    lade_diagnostic warning = {
        .severity = LADE_SEVERITY_WARNING, .code = LADE_MALFORMED, .fix = fix};
    if (!r->status)
        r->status =
            fix ? lade_project_report_setting(r->project, value, warning, "%s %s", value->key, what)
                : LADE_NO_MEMORY;
}

/* `keys` are all that the table may have; NULL if others read it too. */
static const lade_value *table(reading *r, const lade_value *holder, const char *name,
                               const char *keys)
{
    const lade_value *value = lade_value_get(holder, name);
    if (value && value->type != LADE_VALUE_TABLE)
        return refuse(r, value, name, "a table");
    for (const lade_value *member = lade_value_first(value); member && keys; member = member->next)
        if (!lade_word_in(member->key, strlen(member->key), keys))
            warn(r, member, "is not a setting, and does nothing",
                 lade_arena_format(&r->project->arena, "[%s] takes: %s", name, keys));
    return value;
}

static const lade_value *strings(reading *r, const lade_value *holder, const char *name)
{
    const lade_value *list = lade_value_get(holder, name);
    const lade_value *bad = list && list->type != LADE_VALUE_ARRAY ? list : NULL;
    for (const lade_value *item = lade_value_first(list); item && !bad; item = item->next)
        bad = lade_value_string(item) ? NULL : item;
    return bad ? refuse(r, bad, name, "a list of strings, such as [\"a\", \"b\"]") : list;
}

static lade_pack_mode read_mode(reading *r, const lade_value *value)
{
    const char *mode = lade_value_string(value);
    if (mode && strcmp(mode, "used") == 0)
        return LADE_MODE_USED;
    if (mode && strcmp(mode, "all") == 0)
        return LADE_MODE_ALL;
    if (value)
        refuse(r, value, "mode", "\"used\" or \"all\"");
    return LADE_MODE_UNSET;
}

static const lade_value *read_waivers(reading *r, const lade_value *check)
{
    const lade_value *allow = table(r, check, "allow", NULL);
    for (const lade_value *waiver = lade_value_first(allow); waiver; waiver = waiver->next) {
        lade_status code = lade_status_from_name(waiver->key);
        if (code == LADE_ESCAPES_ROOT)
            warn(r, waiver, "cannot be waived", "remove it from allow");
        else if (!code)
            warn(r, waiver, "is not a diagnostic's code, and waives nothing",
                 "write the code that stands in brackets in the diagnostic, such as missing");
        else
            strings(r, allow, waiver->key);
    }
    return allow;
}

lade_status lade_settings_read(lade_project *project)
{
    reading r = {project, LADE_OK};
    lade_settings *settings = &project->settings;
    const lade_value *top = project->twin->settings.top;
    static const char pack_keys[] = "mode include exclude external reference_keys core_audio";
    for (const lade_value *member = lade_value_first(top); member; member = member->next)
        if (member->type != LADE_VALUE_TABLE &&
            lade_word_in(member->key, strlen(member->key), pack_keys))
            warn(&r, member, "does nothing here", "put it below a [pack] line");
    const lade_value *pack = table(&r, top, "pack", pack_keys);
    settings->mode = read_mode(&r, lade_value_get(pack, "mode"));
    settings->include = strings(&r, pack, "include");
    settings->exclude = strings(&r, pack, "exclude");
    settings->core_audio = strings(&r, pack, "core_audio");
    strings(&r, pack, "external");
    strings(&r, pack, "reference_keys");
    settings->identity = strings(&r, table(&r, top, "identity", "include"), "include");
    settings->allow = read_waivers(&r, table(&r, top, "check", "allow"));
    const lade_value *usd = table(&r, top, "usd", NULL);
    bool allows_gaps; /* with a policy that is none, no scene of the pack would load */
    if (!r.status)
        r.status = lade_policy_read(&allows_gaps, project->graph->diagnostics, project->twin);
    const lade_value *scene = lade_value_get(usd, "default_scene");
    settings->default_scene =
        scene && !lade_value_string(scene) ? refuse(&r, scene, "default_scene", "a string") : scene;
    return r.status;
}

bool lade_pattern_covers(const char *pattern, const char *path)
{
    lade_path normal;
    if (lade_path_is_plain(pattern, strlen(pattern)))
        return lade_glob_covers(pattern, path);
    return *pattern && !lade_path_normalize(&normal, pattern, LADE_BACKSLASH_SEPARATES, NULL) &&
           lade_glob_covers(normal.text, path);
}

bool lade_patterns_cover(const lade_value *list, const char *path)
{
    for (const lade_value *item = lade_value_first(list); item; item = item->next)
        if (lade_value_string(item) && lade_pattern_covers(item->string, path))
            return true;
    return false;
}

bool lade_patterns_may_reach(const lade_value *list, const char *path)
{
    lade_path normal;
    for (const lade_value *item = lade_value_first(list); item; item = item->next)
        if (!lade_path_normalize(&normal, item->string, LADE_BACKSLASH_SEPARATES, NULL) &&
            lade_glob_may_reach(normal.text, path))
            return true;
    return false;
}

bool lade_settings_is_identity(const lade_settings *settings, const char *path)
{
    return settings->identity ? lade_patterns_cover(settings->identity, path)
                              : lade_path_below(path, IDENTITY_FOLDER) != NULL;
}

bool lade_settings_may_reach_identity(const lade_settings *settings, const char *path)
{
    return settings->identity ? lade_patterns_may_reach(settings->identity, path)
                              : lade_glob_may_reach(IDENTITY_FOLDER "/**", path);
}
