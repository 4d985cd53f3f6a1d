/* Finds loops among the references that forbid them. */
#include "graph/walk.h"

enum { UNSEEN, ON_PATH, FINISHED };

/* A long loop is named by its ends. */
enum { NAMED_FILES = 8 };

typedef struct step {
    lade_node *node;
    uint32_t next_edge;
} step;

typedef LADE_ARRAY(step) steps;

/* `edge` leads from the last of `path` back to a file on it. */
static lade_status blame(lade_graph *graph, lade_edge *edge, const steps *path)
{
    size_t first = path->count - 1;
    while (path->items[first].node != edge->to && path->count - first < NAMED_FILES)
        first--;
    lade_buffer message = {.env = graph->arena.env};
    lade_buffer_add_format(&message, "this %s closes a loop: ", edge->kind);
    if (path->items[first].node != edge->to)
        lade_buffer_add_format(&message, "%s -> ... -> ", edge->to->path);
    for (size_t i = first; i < path->count; i++)
        lade_buffer_add_format(&message, "%s -> ", path->items[i].node->path);
    lade_buffer_add_string(&message, edge->to->path);
    edge->status = LADE_CYCLE;
    edge->cause = message.failed ? NULL : lade_arena_string(&graph->arena, message.data);
    lade_buffer_free(&message);
    return edge->cause ? LADE_OK : LADE_NO_MEMORY;
}

static lade_status enter(lade_graph *graph, steps *path, lade_node *node)
{
    node->loop_search = ON_PATH;
    return lade_array_push(graph->arena.env, path, (step){node, 0}) ? LADE_OK : LADE_NO_MEMORY;
}

static lade_status search_from(lade_graph *graph, steps *path, lade_node *start)
{
    lade_status status = enter(graph, path, start);
    while (!status && path->count) {
        step *last = &path->items[path->count - 1];
        if (last->next_edge == last->node->edge_count) {
            last->node->loop_search = FINISHED;
            path->count--;
            continue;
        }
        lade_edge *edge = &last->node->edges[last->next_edge++];
        if (!edge->to || !(edge->flags & LADE_REFERENCE_NO_LOOP))
            continue;
        if (edge->to->loop_search == ON_PATH)
            status = blame(graph, edge, path);
        else if (edge->to->loop_search == UNSEEN)
            status = enter(graph, path, edge->to);
    }
    return status;
}

lade_status lade_graph_find_loops(lade_graph *graph)
{
    steps path = {0};
    lade_status status = LADE_OK;
    for (size_t i = 0; i < graph->nodes.count && !status; i++) {
        lade_node *node = graph->nodes.items[i];
        if (node->edge_count && node->loop_search == UNSEEN)
            status = search_from(graph, &path, node);
    }
    lade_array_free(graph->arena.env, &path);
    return status;
}
