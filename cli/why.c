#include "cli.h"

static void print_name(const cli *app, const lade_node *node)
{
    cli_print_text(stdout, node->owner->root == app->twin ? "" : node->owner->root->prefix);
    cli_print_text(stdout, node->path);
}

static void print_link(const cli *app, const lade_edge *edge)
{
    fputs("  -> ", stdout);
    print_name(app, edge->to);
    fputs(" (", stdout);
    cli_print_text(stdout, edge->kind);
    if (edge->place.line)
        printf(", line %" PRIu32, edge->place.line);
    puts(")");
}

/* Where every file is a starting point, the chain that says most is a referrer's. */
static const lade_edge *first_use(const lade_graph *graph, const lade_node *node)
{
    for (size_t i = 0; i < graph->nodes.count; i++)
        for (uint32_t e = 0; e < graph->nodes.items[i]->edge_count; e++)
            if (graph->nodes.items[i]->edges[e].to == node && graph->nodes.items[i] != node)
                return &graph->nodes.items[i]->edges[e];
    return NULL;
}

static lade_status print_chain(cli *app, const lade_project *project, const lade_node *node,
                               lade_error *err)
{
    const lade_edge *last =
        node->via || !project->all ? node->via : first_use(project->graph, node);
    size_t length = last ? last->from->depth + 1 : 0;
    const lade_edge **chain = lade_arena_alloc(&app->arena, length, sizeof *chain);
    if (!chain)
        return lade_fail_memory(err);
    for (size_t i = length; i-- && last; last = node->via) {
        chain[i] = last;
        node = last->from;
    }
    cli_clear_progress(app);
    print_name(app, node);
    cli_print_field(" (", node->reason);
    puts(")");
    for (size_t i = 0; i < length && chain[i]; i++)
        print_link(app, chain[i]);
    return LADE_OK;
}

static const lade_node *find_shipping(const lade_project *project, const cli_target *target)
{
    for (size_t i = 0; project && i < project->graph->roots.count; i++) {
        const lade_graph_root *owner = project->graph->roots.items[i];
        const lade_node *node =
            owner->root == target->root ? lade_graph_find(owner, target->path) : NULL;
        if (node && !node->barred)
            return node;
    }
    return NULL;
}

static lade_status explain(cli *app, lade_project *game, const cli_target *target, lade_error *err)
{
    const lade_node *node = find_shipping(game, target);
    if (!node && target->root == game->twin->root)
        node = lade_project_as_library(game, target->path);
    if (node)
        return print_chain(app, game, node, err);
    lade_project *identity;
    lade_status status = lade_project_open_identity(&identity, game, err);
    node = find_shipping(identity, target);
    if (node)
        status = print_chain(app, identity, node, err);
    lade_project_free(identity);
    if (status || node)
        return status;

    const char *reason = "nothing that ships refers to it";
    status = lade_root_stat(NULL, target->root, target->path, err);
    if (!status && target->root == game->twin->root)
        status = lade_project_why_not(&reason, game, target->path, err);
    return status ? status
                  : lade_fail(err, LADE_EXCLUDED, "%s does not ship: %s",
                              lade_short_name(app->twin, target->address),
                              reason ? reason : LADE_NOTHING_USES_IT);
}

static int run(cli *app, char **args)
{
    lade_project_options options = cli_project_options(app);
    cli_target target;
    lade_project *project;
    lade_error err;
    if (cli_find_in_twin(&target, app, args[0], &err) || cli_add_scene(&options, app, &err) ||
        lade_project_open(&project, app->twin, &options, &err))
        return cli_fail(app, &err);
    lade_status status = explain(app, project, &target, &err);
    lade_project_free(project);
    return status ? cli_fail_at(app, &target, &err) : CLI_DONE;
}

static const cli_option options[] = {
    {"--scene", "TARGET", "ask about this scene in place of the default one"},
    {0},
};

const cli_command cli_why = {
    .name = "why",
    .usage = "TARGET",
    .summary = "Show the chain of references that ships a file",
    .details = "The exit status is 1 if the file does not ship.",
    .min_args = 1,
    .max_args = 1,
    .options = options,
    .authoring = true,
    .run = run,
};
