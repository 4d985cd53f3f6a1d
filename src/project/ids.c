/* Stable ids as starting points. A default ships if its file exists; a path that twin.toml gives is
 * one of that document's references, so it must. */
#include "sprites/ids.h"

#include "project/steps.h"

lade_status lade_project_read_ids(lade_project *project)
{
    const lade_manifest *settings = &project->twin->settings;
    const char *prefix = project->twin->root->prefix;
    const char *address = lade_arena_format(&project->arena, "%s" LADE_TWIN_MANIFEST, prefix);
    project->ids = lade_ids_create(project->env);
    if (!address || !project->ids)
        return LADE_NO_MEMORY;
    lade_fields fields = {.address = address,
                          .text = {.text = settings->text.data, .size = settings->text.size},
                          .top = settings->top,
                          .arena = &project->ids->arena,
                          .diagnostics = project->graph->diagnostics};
    lade_ids_collect(project->ids, &fields);
    return fields.out_of_memory ? LADE_NO_MEMORY : LADE_OK;
}

lade_status lade_project_start_ids(lade_project *project)
{
    lade_status status = LADE_OK;
    for (size_t i = 0; i < project->ids->list.count && !status; i++) {
        const lade_id_entry *entry = project->ids->list.items[i];
        if (entry->authored)
            continue;
        if (!lade_project_has(project, entry->id.path)) {
            status = lade_project_warn_if_absent(project, NULL, entry->id.path,
                                                 "this file of a stable id");
            continue;
        }
        const char *reason = lade_arena_format(&project->arena, "stable id %s", entry->id.name);
        status = reason ? lade_project_start(project, entry->id.path, reason) : LADE_NO_MEMORY;
    }
    return status;
}

bool lade_project_sets_ids(const lade_project *project)
{
    for (size_t i = 0; i < project->ids->list.count; i++)
        if (project->ids->list.items[i]->authored)
            return true;
    return false;
}

lade_status lade_project_refer_ids(const lade_project *project, lade_scan *scan)
{
    lade_status status = LADE_OK;
    for (size_t i = 0; i < project->ids->list.count && !status; i++) {
        const lade_id_entry *entry = project->ids->list.items[i];
        if (!entry->authored)
            continue;
        lade_reference reference = {.size = sizeof reference,
                                    .path = entry->id.path,
                                    .kind = entry->id.name,
                                    .offset = entry->authored->offset,
                                    .length = entry->authored->length};
        status = lade_scan_add(scan, &reference);
    }
    return status;
}
