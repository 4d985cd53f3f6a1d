#include "cli.h"

#include <lade/stage.h>
#include <lade/tools.h>

static const char *const specifiers[] = {"def", "over", "class"};
static const char *const modes[] = {"scene", "mesh"};

typedef void print_asset_fn(const char *name, const char *address, size_t index, int indent);

/* A path that means no address is left out: it is in the diagnostics. */
static lade_status print_assets(const lade_prim *prim, print_asset_fn *print, int indent)
{
    lade_names *names;
    lade_status status = lade_prim_attributes(&names, prim, "asset", NULL);
    for (size_t i = 0, shown = 0; !status && i < lade_names_count(names); i++) {
        lade_attribute *value;
        if (lade_prim_attribute(&value, prim, lade_names_at(names, i), NULL) == LADE_NO_MEMORY)
            status = LADE_NO_MEMORY;
        if (value && value->strings && value->count && *value->strings[0])
            print(lade_names_at(names, i), value->strings[0], shown++, indent);
        lade_attribute_free(value);
    }
    lade_names_free(names);
    return status;
}

static void print_json_pair(const char *before, const char *first, const char *between,
                            const char *second)
{
    fputs(before, stdout);
    cli_print_json_string(first);
    fputs(between, stdout);
    cli_print_json_string(second);
}

static void print_json_asset(const char *name, const char *address, size_t index, int indent)
{
    (void)indent;
    print_json_pair(index ? ", " : "", name, ": ", address);
}

static void print_json_model(const lade_prim_model *model)
{
    if (!model) {
        fputs("null", stdout);
        return;
    }
    print_json_pair("{\"address\": ", model->address, ", \"label\": ", model->label);
    printf(", \"mode\": \"%s\", \"loaded\": %s", modes[model->mode],
           model->status ? "false" : "true");
    if (model->scene)
        printf(", \"nodes\": %zu", model->scene->node_count);
    if (model->primitive)
        printf(", \"vertices\": %zu, \"indices\": %zu", model->primitive->vertex_count,
               model->primitive->index_count);
    putchar('}');
}

static lade_status print_json_prim(const lade_prim *prim)
{
    print_json_pair("\n  {\"path\": ", prim->path, ", \"type\": ", prim->type);
    printf(", \"specifier\": \"%s\", \"active\": %s, \"hidden\": %s, \"stack\": [",
           specifiers[prim->specifier], prim->active ? "true" : "false",
           prim->hidden ? "true" : "false");
    for (size_t i = 0; i < prim->spec_count; i++) {
        const char *layer;
        lade_bytes path;
        if (lade_prim_spec(&layer, &path, prim, i, NULL))
            return LADE_NO_MEMORY;
        print_json_pair(i ? ", [" : "[", layer, ", ", path.data);
        putchar(']');
        lade_bytes_free(&path);
    }
    fputs("], \"assets\": {", stdout);
    lade_status status = print_assets(prim, print_json_asset, 0);
    fputs("}, \"model\": ", stdout);
    print_json_model(prim->model);
    putchar('}');
    return status;
}

/* `first` is NULL if there is no prim. */
static lade_status print_json(const cli *app, const lade_prim *first, const lade_diagnostics *list)
{
    lade_status status = LADE_OK;
    fputs("{\"prims\": [", stdout);
    for (const lade_prim *prim = first; prim && !status; prim = lade_prim_next(prim)) {
        if (prim != first)
            putchar(',');
        status = print_json_prim(prim);
    }
    fputs("],\n", stdout);
    cli_print_json_diagnostics(app, list);
    puts("}");
    return status;
}

static void print_word(const char *before, const char *text)
{
    if (!*text)
        return;
    fputs(before, stdout);
    cli_print_text(stdout, text);
}

static void print_asset(const char *name, const char *address, size_t index, int indent)
{
    (void)index;
    printf("%*s", indent, "");
    print_word(".", name);
    print_word(" = ", address);
    putchar('\n');
}

static void print_node(const lade_model_node *node, int indent)
{
    printf("%*snode", indent, "");
    print_word(" ", node->name);
    printf("%s%s\n", node->mesh ? " (mesh)" : "", node->light ? " (light)" : "");
    for (size_t i = 0; i < node->child_count; i++)
        print_node(node->children[i], indent + 2);
}

static void print_model(const lade_prim_model *model, int indent)
{
    printf("%*s%s", indent, "", modes[model->mode]);
    print_word(" ", model->label);
    print_word(" of ", model->address);
    if (model->primitive)
        printf(": %zu vertices, %zu indices", model->primitive->vertex_count,
               model->primitive->index_count);
    puts(model->status ? " (not loaded)" : "");
    for (size_t i = 0; model->scene && i < model->scene->root_count; i++)
        print_node(model->scene->roots[i], indent + 2);
}

static lade_status print_tree(const lade_prim *prim, int indent)
{
    lade_status status = LADE_OK;
    for (; prim && !status; prim = prim->next_sibling) {
        printf("%*s%s", indent, "", specifiers[prim->specifier]);
        print_word(" ", prim->type);
        print_word(" ", prim->name);
        printf("%s%s%s\n", prim->active ? "" : " (inactive)", prim->instance ? " (instance)" : "",
               prim->hidden ? " (hidden)" : "");
        status = print_assets(prim, print_asset, indent + 2);
        if (prim->model)
            print_model(prim->model, indent + 2);
        if (!status)
            status = print_tree(prim->first_child, indent + 2);
    }
    return status;
}

static int show(cli *app, const lade_prim *first, const lade_diagnostics *list)
{
    lade_error err;
    if (!(app->json ? print_json(app, first, list) : print_tree(first, 0)))
        return cli_show_diagnostics(app, list);
    lade_fail_memory(&err);
    app->json = false; /* the result has been printed */
    return cli_fail(app, &err);
}

static int run(cli *app, char **args)
{
    cli_target target;
    lade_error err;
    if (cli_find_target(&target, app, args[0], &err) || lade_tools_add_scanners(app->context, &err))
        return cli_fail(app, &err);

    lade_stage_options options = LADE_STAGE_OPTIONS_INIT;
    options.flags = LADE_STAGE_CHECK_IMAGES;
    lade_stage *stage;
    lade_diagnostics *refusal;
    if (lade_stage_load(&stage, &refusal, app->context, target.address, &options, &err) && !refusal)
        return cli_fail_at(app, &target, &err);
    int result =
        stage ? show(app, lade_stage_find(stage, "/")->first_child, lade_stage_diagnostics(stage))
              : show(app, NULL, refusal);
    lade_diagnostics_free(refusal);
    lade_stage_free(stage);
    return result;
}

const cli_command cli_stage = {
    .name = "stage",
    .usage = "TARGET",
    .summary = "Compose a USD scene and show its prims, assets and models",
    .details =
        "An absent layer is a warning. An absent or bad texture, or a bad model, is an error on "
        "its prim.",
    .min_args = 1,
    .max_args = 1,
    .json_on_failure = "\"prims\": [], ",
    .run = run,
};
