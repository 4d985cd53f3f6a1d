/* Loads a Twin's scene and says what a simulator would build from it.
 *
 *     simulator library Moonbase         loose files
 *     simulator library.pak data.pak     the same, from packs */
#include <lade/lade.h>

#include <stdio.h>

static void show_model(const lade_prim_model *model)
{
    if (model->scene)
        printf("    draw %zu nodes of %s\n", model->scene->node_count, model->address);
    else if (model->primitive)
        printf("    collide with %zu vertices of %s\n", model->primitive->vertex_count,
               model->address);
}

static void show_number(const lade_prim *prim, const char *name)
{
    lade_attribute *value;
    if (lade_prim_attribute(&value, prim, name, NULL) == LADE_OK && value->reals && value->count)
        printf("    %s %g\n", name, value->reals[0]);
    lade_attribute_free(value);
}

static void show_program(const lade_prim *prim)
{
    lade_bytes source;
    if (lade_prim_read_asset(&source, prim, "info:sourceAsset", NULL) == LADE_OK)
        printf("    compile %zu bytes\n", source.size);
    lade_bytes_free(&source);
}

static void show_problems(const lade_diagnostics *problems)
{
    for (size_t i = 0; i < lade_diagnostics_count(problems); i++) {
        const lade_diagnostic *problem = lade_diagnostics_at(problems, i);
        fprintf(stderr, "%s: %s\n", problem->file, problem->message);
    }
}

static void show_stage(const lade_stage *stage)
{
    show_problems(lade_stage_diagnostics(stage));
    const lade_prim *prim = lade_stage_find(stage, "/");
    while ((prim = lade_prim_next(prim))) {
        if (prim->specifier != LADE_SPECIFIER_DEF || prim->hidden)
            continue;
        printf("%s %s\n", prim->type, prim->path);
        show_number(prim, "physics:mass");
        show_number(prim, "radius");
        show_program(prim);
        if (prim->model)
            show_model(prim->model);
    }
}

int main(int argc, char **argv)
{
    if (argc != 3) {
        fprintf(stderr, "usage: simulator LIBRARY TWIN\n");
        return 2;
    }
    lade_mount_options as_library = LADE_MOUNT_OPTIONS_INIT;
    as_library.flags = LADE_MOUNT_LIBRARY;
    lade_context *assets = NULL;
    lade_root *library, *twin;
    lade_bytes scene = {0};
    lade_stage *stage = NULL;
    lade_error err;

    bool failed = lade_context_create(&assets, NULL, &err) ||
                  lade_mount(&library, assets, argv[1], &as_library, &err) ||
                  lade_mount(&twin, assets, argv[2], NULL, &err) ||
                  lade_root_address(&scene, twin, "scenes/base.usda", &err) ||
                  lade_stage_load(&stage, NULL, assets, scene.data, NULL, &err);
    if (failed)
        fprintf(stderr, "%s\n", err.message);
    else
        show_stage(stage);

    lade_stage_free(stage);
    lade_bytes_free(&scene);
    lade_context_destroy(assets);
    return failed;
}
