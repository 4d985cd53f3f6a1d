/* One file: why it ships or does not, what it uses, what uses it, and who serves it. */
#include "project/steps.h"
#include "serve/routes.h"

static void add_edge(lade_call *call, const lade_edge *edge)
{
    lade_json *json = &call->json;
    const lade_snapshot *snapshot = call->site->snapshot;
    lade_json_open(json, NULL, '{');
    lade_json_node(json, "from", snapshot, edge->from);
    if (edge->to)
        lade_json_node(json, "to", snapshot, edge->to);
    lade_json_text(json, "authored", edge->authored);
    lade_json_text(json, "kind", edge->kind);
    lade_json_count(json, "line", edge->place.line);
    lade_json_text(json, "fault",
                   edge->external                 ? "external"
                   : edge->status                 ? lade_status_name(edge->status)
                   : edge->to && edge->to->barred ? lade_status_name(LADE_EXCLUDED)
                                                  : "");
    lade_json_close(json, '}');
}

static void add_references(lade_call *call, const lade_graph *graph, const lade_node *node)
{
    lade_json *json = &call->json;
    const lade_node *start = node;
    lade_json_open(json, "chain", '['); /* from the file back to its starting point */
    for (; start->via; start = start->via->from)
        add_edge(call, start->via);
    lade_json_close(json, ']');
    lade_json_text(json, "reason", start->reason);

    lade_json_open(json, "uses", '[');
    for (uint32_t e = 0; e < node->edge_count; e++)
        add_edge(call, &node->edges[e]);
    lade_json_close(json, ']');

    lade_json_open(json, "usedBy", '[');
    for (size_t i = 0; i < graph->nodes.count; i++)
        for (uint32_t e = 0; e < graph->nodes.items[i]->edge_count; e++)
            if (graph->nodes.items[i]->edges[e].to == node)
                add_edge(call, &graph->nodes.items[i]->edges[e]);
    lade_json_close(json, ']');
}

static void add_copy(lade_json *json, const lade_copy *copy)
{
    lade_json_open(json, NULL, '{');
    lade_json_text(json, "kind", lade_copy_kind_name(copy->kind));
    lade_json_text(json, "name", *copy->mod ? copy->mod : copy->dataset);
    lade_json_text(json, "source", copy->source);
    lade_json_count(json, "size", copy->size);
    lade_json_close(json, '}');
}

/* That they cannot be listed is no reason to hide the rest. */
static void add_copies(lade_call *call, lade_root *root, const char *path)
{
    lade_path package;
    lade_copies *copies = NULL;
    lade_error fault;
    if (lade_path_split_package(&package, NULL, path))
        path = package.text;
    if (lade_site_enter_mods(call->site, &fault) || lade_root_copies(&copies, root, path, &fault))
        lade_json_text(&call->json, "copiesFault", fault.message);
    lade_site_leave_mods(call->site);
    lade_json_open(&call->json, "copies", '[');
    for (size_t i = 0; i < lade_copies_count(copies); i++)
        add_copy(&call->json, lade_copies_at(copies, i));
    lade_json_close(&call->json, ']');
    lade_copies_free(copies);
}

static lade_status add_left_out(lade_call *call, const char *path, lade_error *err)
{
    lade_project *game = call->site->snapshot->game;
    const char *reason;
    if (!lade_project_has(game, path))
        return lade_fail(err, LADE_MISSING, "%s is not among the project's files", path);
    lade_status status = lade_project_why_not(&reason, game, path, err);
    lade_json_text(&call->json, "whyNot", reason ? reason : LADE_NOTHING_USES_IT);
    return status;
}

lade_status lade_route_details(lade_call *call, lade_error *err)
{
    const lade_snapshot *snapshot = call->site->snapshot;
    const char *name = lade_call_argument(call, "file");
    const lade_project *project;
    const lade_node *node = lade_snapshot_find(&project, snapshot, name);
    if (!node)
        return add_left_out(call, name, err);
    lade_json_count(&call->json, "size", node->size);
    lade_json_text(&call->json, "pack",
                   node->owner != project->twin ? node->owner->root->prefix
                   : project == snapshot->game  ? LADE_DATA_PACK
                                                : LADE_IDENTITY_PACK);
    add_references(call, project->graph, node);
    if (project == snapshot->game) /* no mod or pack can replace an identity file */
        add_copies(call, node->owner->root, node->path);
    return LADE_OK;
}
