#include "cli.h"

lade_project_options cli_project_options(cli *app)
{
    if (app->mount.mods && *app->mount.mods)
        cli_note(app, "--mod changes nothing here: %s reads every folder in Mods/, and no archive",
                 app->command->name);
    lade_project_options options = {.pack = LADE_PACK_OPTIONS_INIT, .public_key = app->public_key};
    options.pack.key = app->key;
    options.pack.progress = cli_is_terminal(stderr) ? cli_pack_progress : NULL;
    options.pack.progress_user = app;
    options.pack.flags = (size_t)((cli_flag(app, "--all") ? LADE_PACK_ALL : 0) |
                                  (cli_flag(app, "--identity") ? LADE_PACK_IDENTITY : 0) |
                                  (cli_flag(app, "--allow-missing") ? LADE_PACK_ALLOW_MISSING : 0));
    return options;
}

lade_status cli_add_scene(lade_project_options *options, cli *app, lade_error *err)
{
    const char *scene = cli_value(app, "--scene");
    cli_target target = {0};
    lade_status status = scene ? cli_find_in_twin(&target, app, scene, err) : LADE_OK;
    options->pack.scene = target.address;
    return status;
}
