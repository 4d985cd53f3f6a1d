/* A mod that ships must be one that a player can activate. */
#include "project/steps.h"
#include "roots/mod.h"
#include "sources/folder.h"

static lade_status report(lade_project *project, const char *id, const lade_found_mod *mod,
                          size_t offset, lade_diagnostic diagnostic)
{
    const char *path =
        lade_arena_format(&project->arena, "%s/%s/%s", LADE_MODS_FOLDER, id, LADE_MOD_MANIFEST);
    if (!path || !diagnostic.message)
        return LADE_NO_MEMORY;
    const lade_node *node = lade_graph_find(project->twin, path);
    if (node && node->status) /* the walk has said that it does not parse */
        return LADE_OK;
    lade_locator text = {.text = mod ? mod->manifest.text.data : NULL,
                         .size = mod ? mod->manifest.text.size : 0};
    return lade_graph_report(project->graph->diagnostics, project->twin, path, diagnostic, &text,
                             offset);
}

/* An archive is no starting point, so a mod can ship without one that it needs. */
static lade_status check_archives(lade_project *project, lade_mod_set *set, const char *id)
{
    lade_found_mod *mod, *needed;
    lade_status status = lade_mod_find(&mod, set, id, NULL);
    for (const lade_value *item = mod ? mod->dependencies : NULL; item && !status;
         item = item->next) {
        status = lade_mod_find(&needed, set, item->string, NULL);
        if (status || !needed->is_archive)
            continue;
        const char *path = lade_arena_format(&project->arena, "%s/%s", LADE_MODS_FOLDER,
                                             lade_path_name(needed->tiers.items[0].source->name));
        if (!path)
            return LADE_NO_MEMORY;
        if (lade_project_ships(project, path))
            continue;
        lade_diagnostic warning = {
            .severity = LADE_SEVERITY_WARNING,
            .code = LADE_EXCLUDED,
            .message = lade_arena_format(
                &project->arena, "the mod %s ships, but needs %s, which does not", id, path),
            .fix = "release that archive in Mods/ beside the pack, or unpack it into a folder"};
        status = report(project, id, mod, item->offset, warning);
    }
    return status;
}

static lade_status check_mod(lade_project *project, lade_mod_set *set, const char *id)
{
    lade_error fault;
    lade_status code = lade_mod_set_add(set, id, &fault);
    const lade_found_mod *mod = set->at_fault;
    if (!code)
        return check_archives(project, set, id);
    if (code == LADE_NO_MEMORY)
        return code;
    return report(project, mod ? mod->id : id, mod, mod ? mod->manifest.bad_offset : 0,
                  (lade_diagnostic){.code = code, .message = fault.message});
}

lade_status lade_project_check_mods(lade_project *project)
{
    lade_mod_set set;
    lade_mod_set_init(&set, project->view);
    lade_status status = LADE_OK;
    for (size_t i = 0; i < project->files.count && !status; i++) {
        const char *path = project->files.items[i], *in_mod = lade_path_in_mod(path);
        if (!in_mod || strcmp(in_mod, LADE_MOD_MANIFEST) != 0 || !lade_project_ships(project, path))
            continue;
        lade_key mod = lade_path_mod_id(path);
        const char *id = lade_arena_text(&project->arena, mod.text, mod.length);
        status = id ? check_mod(project, &set, id) : LADE_NO_MEMORY;
    }
    lade_mod_set_free(&set);
    return status;
}
