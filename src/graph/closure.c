/* The public closure: a copy of a finished walk that holds no root. */
#include "graph/graph.h"

#include <lade/closure.h>

typedef struct entry {
    lade_closure_file shown; /* first, so that a pointer to it is one to the whole */
    lade_closure_edge *edges;
} entry;

struct lade_closure {
    lade_env env; /* a copy, so that the closure can outlive its context */
    lade_arena arena;
    entry *files;
    size_t count;
    lade_diagnostics *diagnostics;
};

static const char *copy_address(lade_arena *arena, const lade_node *node)
{
    const char *prefix = node->owner->root->prefix;
    size_t start = strlen(prefix), size = strlen(node->path) + 1;
    char *address = lade_arena_alloc(arena, start + size, 1);
    if (address) {
        memcpy(address, prefix, start + 1);
        memcpy(address + start, node->path, size);
    }
    return address;
}

static bool copy_node(lade_closure *closure, const lade_node *node)
{
    lade_arena *arena = &closure->arena;
    entry *self = &closure->files[node->index];
    self->shown.address = copy_address(arena, node);
    self->shown.edge_count = node->edge_count;
    self->shown.is_layer = lade_node_is_layer(node);
    self->edges = lade_arena_alloc(arena, node->edge_count, sizeof *self->edges);
    if (!self->shown.address || !self->edges)
        return false;
    for (uint32_t i = 0; i < node->edge_count; i++) {
        const lade_edge *edge = &node->edges[i];
        entry *target = edge->to ? &closure->files[edge->to->index] : NULL;
        self->edges[i] = (lade_closure_edge){
            .from = &self->shown,
            .to = target ? &target->shown : NULL,
            .authored = lade_arena_string(arena, edge->authored),
            .kind = lade_arena_string(arena, edge->kind),
            .line = edge->place.line,
            .column = edge->place.column,
            .status = edge->status,
        };
        if (!self->edges[i].authored || !self->edges[i].kind)
            return false;
        if (target && edge->to->via == edge)
            target->shown.via = &self->edges[i];
    }
    return true;
}

static lade_closure *copy_graph(lade_graph *graph)
{
    lade_closure *closure = lade_alloc_zeroed(&graph->context->env, 1, sizeof *closure);
    if (!closure)
        return NULL;
    closure->env = graph->context->env;
    closure->arena.env = &closure->env;
    closure->diagnostics = graph->diagnostics;
    graph->diagnostics = NULL;
    lade_diagnostics_sort(closure->diagnostics);
    closure->files = lade_arena_alloc(&closure->arena, graph->nodes.count, sizeof *closure->files);
    while (closure->files && closure->count < graph->nodes.count &&
           copy_node(closure, graph->nodes.items[closure->count]))
        closure->count++;
    if (closure->count == graph->nodes.count)
        return closure;
    lade_closure_free(closure);
    return NULL;
}

lade_status lade_closure_find(lade_closure **out, lade_context *context, const char *address,
                              lade_error *err)
{
    if (out)
        *out = NULL;
    if (!out || !context || !address)
        return lade_fail(err, LADE_BAD_ARGUMENT,
                         "lade_closure_find needs a result, a context and an address");
    lade_graph *graph;
    lade_node *start;
    lade_status status =
        lade_graph_create(&graph, context, &(lade_graph_options){.misses_warn = true}, err);
    if (!status)
        status = lade_graph_start_at(&start, graph, address, "asked for", err);
    if (!status)
        status = lade_graph_walk(graph, err);
    if (!status) {
        *out = copy_graph(graph);
        status = *out ? LADE_OK : lade_fail_memory(err);
    }
    lade_graph_free(graph);
    return status;
}

size_t lade_closure_count(const lade_closure *closure)
{
    return closure ? closure->count : 0;
}

const lade_closure_file *lade_closure_at(const lade_closure *closure, size_t index)
{
    return index < lade_closure_count(closure) ? &closure->files[index].shown : NULL;
}

const lade_closure_edge *lade_closure_edge_at(const lade_closure_file *file, size_t index)
{
    return file && index < file->edge_count ? &((const entry *)file)->edges[index] : NULL;
}

const lade_diagnostics *lade_closure_diagnostics(const lade_closure *closure)
{
    return closure ? closure->diagnostics : NULL;
}

void lade_closure_free(lade_closure *closure)
{
    if (!closure)
        return;
    lade_env env = closure->env;
    lade_diagnostics_free(closure->diagnostics);
    lade_arena_free(&closure->arena);
    lade_free(&env, closure);
}
