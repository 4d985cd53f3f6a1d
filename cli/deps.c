#include "cli.h"

#include <lade/closure.h>
#include <lade/tools.h>

/* Deeper levels are not indented further, so that the output stays in proportion to the closure. */
enum { DEEPEST_INDENT = 64 };

static bool is_missing(const lade_closure_edge *edge)
{
    return lade_is_absence(edge->status);
}

static bool is_external(const lade_closure_edge *edge)
{
    return !edge->to && !edge->status;
}

static void print_json_files(lade_json *json, const char *key, const lade_closure *closure,
                             bool layers)
{
    lade_json_open(json, key, '[');
    const lade_closure_file *file;
    for (size_t i = 0; (file = lade_closure_at(closure, i)); i++)
        if (file->is_layer == layers)
            lade_json_text(json, NULL, file->address);
    lade_json_close(json, ']');
}

typedef struct edge_list {
    const lade_closure_edge **items;
    size_t count;
} edge_list;

static int compare_edges(const void *left, const void *right)
{
    const lade_closure_edge *a = *(const lade_closure_edge *const *)left;
    const lade_closure_edge *b = *(const lade_closure_edge *const *)right;
    return a->from == b->from ? strcmp(a->authored, b->authored)
                              : strcmp(a->from->address, b->from->address);
}

/* In order, and with a path once for each file that names it. False when memory is short. */
static bool select_edges(edge_list *out, cli *app, const lade_closure *closure,
                         bool (*wanted)(const lade_closure_edge *edge))
{
    LADE_ARRAY(const lade_closure_edge *) all = {0};
    const lade_closure_file *file;
    const lade_closure_edge *edge;
    bool ok = true;
    for (size_t i = 0; (file = lade_closure_at(closure, i)); i++)
        for (size_t e = 0; ok && (edge = lade_closure_edge_at(file, e)); e++)
            ok = !wanted(edge) || lade_array_push(app->arena.env, &all, edge);
    lade_array_sort(&all, compare_edges);
    *out = (edge_list){lade_arena_alloc(&app->arena, all.count, sizeof *all.items), 0};
    for (size_t i = 0; out->items && i < all.count; i++)
        if (!i || compare_edges(&all.items[i - 1], &all.items[i]) != 0)
            out->items[out->count++] = all.items[i];
    lade_array_free(app->arena.env, &all);
    return ok && out->items;
}

static void print_json_edges(lade_json *json, const char *key, edge_list edges)
{
    lade_json_open(json, key, '[');
    for (size_t i = 0; i < edges.count; i++) {
        lade_json_open(json, NULL, '{');
        lade_json_text(json, "from", edges.items[i]->from->address);
        lade_json_text(json, "path", edges.items[i]->authored);
        lade_json_close(json, '}');
    }
    lade_json_close(json, ']');
}

static void print_json(const cli *app, const lade_closure *closure, edge_list missing,
                       edge_list external)
{
    lade_json json = cli_begin_json();
    print_json_files(&json, "layers", closure, true);
    print_json_files(&json, "assets", closure, false);
    print_json_edges(&json, "missing", missing);
    if (external.count)
        print_json_edges(&json, "external", external);
    cli_end_json(&json, app, lade_closure_diagnostics(closure));
}

/* A file whose branches are being printed, and the next of its edges that is one. */
typedef struct level {
    const lade_closure_file *file;
    size_t next;
} level;

/* A file hangs from its shortest chain alone. */
static size_t next_branch(const lade_closure_file *file, size_t from)
{
    const lade_closure_edge *edge;
    while ((edge = lade_closure_edge_at(file, from)) && edge->to && edge->to->via != edge)
        from++;
    return from;
}

static size_t count_shown_elsewhere(const lade_closure_file *file)
{
    size_t count = 0;
    const lade_closure_edge *edge;
    for (size_t i = 0; (edge = lade_closure_edge_at(file, i)); i++)
        count += edge->to && (!edge->to->via || edge->to->via->from != file);
    return count;
}

static void print_branch(const cli *app, const level *levels, size_t depth,
                         const lade_closure_edge *edge)
{
    for (size_t i = depth > DEEPEST_INDENT ? depth - DEEPEST_INDENT : 0; i < depth; i++) {
        bool more = levels[i].next < levels[i].file->edge_count;
        fputs(i + 1 < depth ? (more ? "│  " : "   ") : (more ? "├─ " : "└─ "), stdout);
    }
    cli_print_text(stdout,
                   edge->to ? lade_short_name(app->twin, edge->to->address) : edge->authored);
    fputs("  (", stdout);
    cli_print_text(stdout, edge->kind);
    size_t elsewhere = count_shown_elsewhere(edge->to);
    if (elsewhere)
        printf(", uses %zu shown elsewhere", elsewhere);
    if (!edge->to)
        printf(", %s", edge->status ? lade_status_name(edge->status) : "external");
    puts(")");
}

static bool print_tree(cli *app, const lade_closure *closure)
{
    level *levels = lade_arena_alloc(&app->arena, lade_closure_count(closure), sizeof *levels);
    if (!levels)
        return false;
    const lade_closure_file *start = lade_closure_at(closure, 0);
    while (start->via)
        start = start->via->from;
    cli_print_line(start->address);
    levels[0] = (level){start, next_branch(start, 0)};
    for (size_t depth = 1; depth;) {
        level *top = &levels[depth - 1];
        const lade_closure_edge *edge = lade_closure_edge_at(top->file, top->next);
        if (!edge) {
            depth--;
            continue;
        }
        top->next = next_branch(top->file, top->next + 1);
        print_branch(app, levels, depth, edge);
        if (edge->to)
            levels[depth++] = (level){edge->to, next_branch(edge->to, 0)};
    }
    return true;
}

static int show(cli *app, const lade_closure *closure)
{
    edge_list missing, external;
    if (!select_edges(&missing, app, closure, is_missing) ||
        !select_edges(&external, app, closure, is_external) ||
        (!app->json && !print_tree(app, closure)))
        return cli_fail(app, &(lade_error){LADE_NO_MEMORY, "out of memory"});
    if (app->json)
        print_json(app, closure, missing, external);
    int status = cli_show_diagnostics(app, lade_closure_diagnostics(closure));
    size_t count = lade_closure_count(closure), layers = 0;
    for (size_t i = 0; i < count; i++)
        layers += lade_closure_at(closure, i)->is_layer;
    cli_note(app, "%zu layer%s, %zu asset%s, %zu missing", layers, cli_plural(layers),
             count - layers, cli_plural(count - layers), missing.count);
    return status;
}

static int run(cli *app, char **args)
{
    cli_target target;
    lade_closure *closure;
    lade_error err;
    if (cli_find_target(&target, app, args[0], &err) || lade_tools_add_scanners(app->context, &err))
        return cli_fail(app, &err);
    if (lade_closure_find(&closure, app->context, target.address, &err))
        return cli_fail_at(app, &target, &err);
    int status = show(app, closure);
    lade_closure_free(closure);
    return status;
}

static const cli_option options[] = {
    {"--jobs", "N", "threads; one a processor by default"},
    {0},
};

const cli_command cli_deps = {
    .name = "deps",
    .usage = "TARGET",
    .summary = "Show every file that a scene, or any other file, needs",
    .details = "Each file is shown once. A missing one is a warning here, and an error in check.",
    .min_args = 1,
    .max_args = 1,
    .options = options,
    .json_on_failure = "\"layers\": [], \"assets\": [], \"missing\": [], ",
    .authoring = true,
    .run = run,
};
