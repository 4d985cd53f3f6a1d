/* Loads a Twin's scene, fetches the datasets that it needs, and says what a simulator would build
 * from it. Each root is a folder, a pack, or the URL of either.
 *
 *     simulator library Moonbase                            loose files
 *     simulator library.pak data.pak                        the same, from packs
 *     simulator library Moonbase http://localhost/Depot/    with a Twin that the scene refers to */
#include "../problems.h"

#include <lade/fetch.h>
#include <lade/lade.h>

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

static lade_status show_closure(lade_context *assets, const char *scene, lade_error *err)
{
    lade_names *files;
    lade_status status = lade_closure_find(&files, NULL, assets, scene, err);
    for (size_t i = 0; i < lade_names_count(files); i++)
        printf("needs %s\n", lade_names_at(files, i));
    lade_names_free(files);
    return status;
}

static bool show_download(void *user, const lade_dataset *dataset, lade_fetch_stage stage,
                          uint64_t done, uint64_t total)
{
    (void)user, (void)done, (void)total;
    if (stage == LADE_FETCH_STAGE_INSTALLED)
        printf("installed %s\n", dataset->key);
    return true;
}

/* A simulator would ask its user first, and fetch on a thread of its own. */
static lade_status end_hold(lade_context *assets, lade_error *err)
{
    lade_datasets *datasets;
    if (lade_datasets_list(&datasets, assets, err))
        return err->status;
    show_problems(lade_datasets_diagnostics(datasets));
    for (size_t i = 0; i < lade_datasets_count(datasets); i++)
        if (lade_datasets_at(datasets, i)->holds)
            printf("held for %s\n", lade_datasets_at(datasets, i)->key);
    lade_datasets_free(datasets);

    lade_fetch_options options = LADE_FETCH_OPTIONS_INIT;
    options.flags = LADE_FETCH_HOLDING;
    options.progress = show_download;
    return lade_datasets_fetch(NULL, assets, &options, err);
}

/* A stage never changes, so it is loaded again once what it lacked has been installed. */
static lade_status load_whole(lade_stage **stage, lade_context *assets, const char *scene,
                              lade_error *err)
{
    for (;;) {
        lade_diagnostics *refusal;
        lade_hold_state hold;
        bool failed = lade_stage_load(stage, &refusal, assets, scene, NULL, err) ||
                      lade_hold_poll(&hold, assets, err);
        show_problems(refusal);
        lade_diagnostics_free(refusal);
        if (failed || hold == LADE_HOLD_NONE)
            return failed ? err->status : LADE_OK;
        if (end_hold(assets, err) || lade_hold_poll(&hold, assets, err))
            return err->status;
        if (hold != LADE_HOLD_NONE) /* it needs the output of a step that nobody here can run */
            return LADE_OK;
        lade_stage_free(*stage);
    }
}

/* The first is the library, and the second the Twin whose scene is loaded. */
static lade_status mount_all(lade_root **twin, lade_context *assets, char **locations,
                             lade_error *err)
{
    lade_mount_options options = LADE_MOUNT_OPTIONS_INIT;
    lade_status status = lade_fetch_transport(&options.transport, assets, NULL, err);
    for (size_t i = 0; !status && locations[i]; i++) {
        lade_root *other;
        options.flags = i == 0 ? LADE_MOUNT_LIBRARY : LADE_MOUNT_REMOTE_MANIFEST;
        status = lade_mount(i == 1 ? twin : &other, assets, locations[i], &options, err);
    }
    return status;
}

int main(int argc, char **argv)
{
    if (argc < 3) {
        fputs("usage: simulator LIBRARY TWIN [OTHER_TWIN...]\n", stderr);
        return 2;
    }
    lade_context *assets = NULL;
    lade_root *twin = NULL;
    lade_bytes scene = {0};
    lade_stage *stage = NULL;
    lade_error err;

    bool failed =
        lade_context_create(&assets, NULL, &err) || mount_all(&twin, assets, argv + 1, &err) ||
        lade_root_address(&scene, twin, "scenes/base.usda", &err) ||
        load_whole(&stage, assets, scene.data, &err) || show_closure(assets, scene.data, &err);
    if (failed)
        fprintf(stderr, "%s\n", err.message);
    else
        show_stage(stage);

    lade_stage_free(stage);
    lade_bytes_free(&scene);
    lade_context_destroy(assets);
    return failed;
}
