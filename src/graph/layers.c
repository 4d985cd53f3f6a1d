/* What only the finished walk can tell about layers: too many, too deep, or their own sublayers. */
#include "graph/walk.h"

typedef struct tally {
    uint32_t start;  /* the index of the start whose chain reaches this node */
    uint32_t arcs;   /* on that chain */
    uint32_t layers; /* of a start: how many its chains reach */
} tally;

static lade_status report_at(lade_graph *graph, const lade_edge *edge, lade_diagnostic diagnostic)
{
    diagnostic.target = edge->authored;
    diagnostic.line = edge->place.line;
    diagnostic.column = edge->place.column;
    if (!diagnostic.message)
        return LADE_NO_MEMORY;
    return lade_graph_report(graph->diagnostics, edge->from->owner, edge->from->path, diagnostic,
                             NULL, 0);
}

static lade_status report_limit(lade_graph *graph, const lade_edge *edge, const char *name,
                                uint64_t limit)
{
    const char *message =
        lade_arena_format(&graph->arena, "with %s the scene is over the limit %s (%" PRIu64 ")",
                          edge->authored, name, limit);
    return report_at(graph, edge, (lade_diagnostic){.code = LADE_LIMIT, .message = message});
}

lade_status lade_graph_check_layer_limits(lade_graph *graph, lade_node *const *by_depth,
                                          size_t count)
{
    const lade_env *env = graph->arena.env;
    tally *tallies = lade_alloc_zeroed(env, graph->nodes.count, sizeof *tallies);
    lade_status status = tallies ? LADE_OK : LADE_NO_MEMORY;
    for (size_t i = 0; i < count && !status; i++) {
        const lade_node *node = by_depth[i];
        const lade_edge *via = node->via;
        tally *own = &tallies[node->index];
        if (!via) {
            *own = (tally){.start = node->index, .layers = 1};
            continue;
        }
        *own = tallies[via->from->index];
        if (!(via->flags & LADE_REFERENCE_ARC) || !lade_node_is_layer(node))
            continue;
        /* Each is said once, at the arc that crosses it. */
        if (own->arcs++ == env->limits.arc_depth)
            status = report_limit(graph, via, "arc_depth", env->limits.arc_depth);
        if (!status && tallies[own->start].layers++ == env->limits.layers)
            status = report_limit(graph, via, "layers", env->limits.layers);
    }
    lade_free(env, tallies);
    return status;
}

typedef struct visit {
    enum { UNSEEN, OPEN, DONE } state;
    uint32_t next_edge;
    const lade_node *parent;
} visit;

static bool extends_layer_stack(const lade_edge *edge)
{
    return edge->to && (strcmp(edge->kind, LADE_KIND_SUBLAYER) == 0 ||
                        strcmp(edge->kind, LADE_KIND_ROOT_LAYER) == 0);
}

static lade_status report_cycle(lade_graph *graph, const lade_edge *edge)
{
    lade_diagnostic diagnostic = {
        .severity = LADE_SEVERITY_WARNING,
        .code = LADE_CYCLE,
        .message =
            lade_arena_format(&graph->arena, "%s would be a sublayer of itself", edge->to->path),
        .fix = "remove this sublayer; composition drops it",
    };
    return report_at(graph, edge, diagnostic);
}

/* Depth first, without recursion: a chain may be as long as the closure. */
static lade_status find_cycles_from(lade_graph *graph, visit *visits, const lade_node *node)
{
    lade_status status = LADE_OK;
    while (node && !status) {
        visit *own = &visits[node->index];
        own->state = own->next_edge < node->edge_count ? OPEN : DONE;
        if (own->state == DONE) {
            node = own->parent;
            continue;
        }
        const lade_edge *edge = &node->edges[own->next_edge++];
        if (!extends_layer_stack(edge))
            continue;
        visit *target = &visits[edge->to->index];
        if (target->state == OPEN) {
            status = report_cycle(graph, edge);
        } else if (target->state == UNSEEN) {
            target->parent = node;
            node = edge->to;
        }
    }
    return status;
}

lade_status lade_graph_check_sublayers(lade_graph *graph, lade_node *const *by_depth, size_t count)
{
    visit *visits = lade_alloc_zeroed(graph->arena.env, graph->nodes.count, sizeof *visits);
    lade_status status = visits ? LADE_OK : LADE_NO_MEMORY;
    for (size_t i = 0; i < count && !status; i++)
        if (lade_node_is_layer(by_depth[i]) && visits[by_depth[i]->index].state == UNSEEN)
            status = find_cycles_from(graph, visits, by_depth[i]);
    lade_free(graph->arena.env, visits);
    return status;
}
