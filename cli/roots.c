/* From the shared options to mounts, made when a command first needs them. */
#include "cli.h"

#include "os/system.h"
#include "project/keyfile.h"
#include "roots/door.h"
#include "roots/request.h"
#include "sources/disk_file.h"
#include "sources/pack.h"
#include "sources/remote.h"

#include <errno.h>
#include <lade/fetch.h>

lade_status cli_create_context(cli *app, lade_error *err)
{
    lade_context_options options = {
        .size = sizeof options, .limits = &app->limits, .threads = (size_t)app->jobs};
    return lade_context_create(&app->context, &options, err);
}

/* Each -C is relative to the one before it. The last may be a pack or a URL, which is not entered. */
static lade_status enter_folders(cli *app, lade_error *err)
{
    const char *given;
    for (size_t at = 0; (given = cli_next_value(app, "-C", &at));) {
        lade_buffer path = {.env = app->arena.env};
        lade_scheme scheme = lade_scheme_of(given);
        lade_status status =
            scheme == LADE_SCHEME_FILE ? lade_file_uri_to_path(&path, given, err) : LADE_OK;
        int error = status || scheme == LADE_SCHEME_OTHER
                        ? ENOTDIR
                        : cli_change_folder(path.data ? path.data : given);
        lade_buffer_free(&path);
        if (status || (error && error != ENOTDIR))
            return status ? status : lade_os_fail(err, error, "change to", given);
        app->location = error ? given : ".";
    }
    return LADE_OK;
}

static lade_status load_key(const uint8_t **out, uint8_t *storage, cli *app, const char *option,
                            lade_key_kind kind, lade_error *err)
{
    const char *path = cli_value(app, option);
    *out = path ? storage : NULL;
    return path ? lade_keyfile_load(storage, &app->context->os, path, kind, err) : LADE_OK;
}

static lade_status prepare_mount(cli *app, lade_error *err)
{
    const char **mods = lade_arena_alloc(&app->arena, app->given_count + 1, sizeof *mods);
    if (!mods)
        return lade_fail_memory(err);
    for (size_t at = 0, count = 0; (mods[count] = cli_next_value(app, "--mod", &at));)
        count++;
    lade_mount_options *mount = &app->mount;
    *mount = (lade_mount_options){.size = sizeof *mount, .flags = LADE_MOUNT_REMOTE_MANIFEST};
    mount->flags |= cli_flag(app, "--follow-links") ? LADE_MOUNT_FOLLOW_LINKS : 0;
    if (cli_flag(app, "--allow-unsigned") || app->command->authoring)
        mount->flags |= LADE_MOUNT_UNSIGNED_LOOSE | LADE_MOUNT_UNSIGNED_MODS;
    if (app->command->authoring)
        mount->flags |= LADE_MOUNT_AUTHORING;
    if (cli_flag(app, "--identity")) {
        mount->flags |= LADE_MOUNT_IDENTITY_ONLY;
        mount->flags |= cli_flag(app, "--loose") ? LADE_MOUNT_LOOSE_IDENTITY : 0;
        mount->identity_key = app->key;
        mount->identity_public_key = app->public_key;
    } else {
        mount->mods = mods;
        mount->key = app->key;
        mount->public_key = app->public_key;
    }
    return lade_fetch_transport(&mount->transport, app->context, NULL, err);
}

lade_status cli_start(cli *app, lade_error *err)
{
    lade_status status = enter_folders(app, err);
    if (!status)
        status = load_key(&app->key, app->keys[0], app, "--key", LADE_KEY_UNIVERSAL, err);
    if (!status)
        status =
            load_key(&app->public_key, app->keys[1], app, "--public-key", LADE_KEY_PUBLIC, err);
    return status ? status : prepare_mount(app, err);
}

static lade_status mount_other(cli *app, const char *location, size_t flags, lade_error *err)
{
    lade_mount_options options = {
        .size = sizeof options,
        .flags = flags | LADE_MOUNT_KEYS_IF_NEEDED | LADE_MOUNT_REMOTE_MANIFEST |
                 (app->mount.flags & (LADE_MOUNT_FOLLOW_LINKS | LADE_MOUNT_UNSIGNED_LOOSE)),
        .key = app->key,
        .public_key = app->public_key,
        .transport = app->mount.transport,
    };
    lade_root *root;
    return lade_mount(&root, app->context, location, &options, err);
}

static lade_status mount_library(cli *app, lade_error *err)
{
    const char *given = cli_value(app, "--library");
    if (given)
        return mount_other(app, given, LADE_MOUNT_LIBRARY, err);
    /* If this one fails, the first lunco:// address tries again and says why. */
    lade_buffer named = {.env = app->arena.env};
    if (lade_environment_get(&named, "LUNCO_ASSET_ROOT") && !named.failed)
        mount_other(app, named.data, LADE_MOUNT_LIBRARY, NULL);
    lade_buffer_free(&named);
    return LADE_OK;
}

static bool is_mounted_twin(cli *app, const char *location)
{
    if (lade_is_url(location))
        return app->location && strcmp(location, app->location) == 0;
    const lade_os *os = &app->context->os;
    lade_buffer real = {.env = os->env};
    const lade_root *root = os->calls->real_path(os, &real, location)
                                ? NULL
                                : lade_context_root_at(app->context, real.data);
    lade_buffer_free(&real);
    return root && !lade_root_is_library(root);
}

/* The roots that options name: the Twin first, so that it has its name without a number. */
static lade_status mount_named(cli *app, lade_error *err)
{
    if (app->roots_mounted)
        return LADE_OK;
    app->roots_mounted = true;
    lade_status status = app->location
                             ? lade_mount(&app->twin, app->context, app->location, &app->mount, err)
                             : LADE_OK;
    const char *other;
    for (size_t at = 0; !status && (other = cli_next_value(app, "--twin", &at));)
        status = is_mounted_twin(app, other) ? LADE_OK : mount_other(app, other, 0, err);
    return status ? status : mount_library(app, err);
}

lade_status cli_twin(lade_root **out, cli *app, lade_error *err)
{
    lade_status status = LADE_OK;
    if (!app->twin && !app->location) {
        lade_buffer folder = {.env = app->arena.env};
        status = lade_door_default_twin(&folder, &app->context->os, err);
        if (!status)
            status = lade_mount(&app->twin, app->context, folder.data, &app->mount, err);
        lade_buffer_free(&folder);
    }
    if (!status)
        status = mount_named(app, err);
    *out = app->twin;
    return status;
}

lade_status cli_find_library(cli *app, lade_error *err)
{
    lade_root *library;
    lade_buffer named = {.env = app->arena.env};
    bool is_named = lade_environment_get(&named, "LUNCO_ASSET_ROOT");
    lade_buffer_free(&named);
    lade_status status =
        lade_context_find(&library, app->context, &(lade_address){.in_library = true}, err);
    return status == LADE_MISSING && !is_named ? LADE_OK : status;
}

lade_status cli_mount_for(cli *app, const char *address, lade_error *err)
{
    lade_root *twin;
    return lade_scheme_of(address) == LADE_SCHEME_TWIN ? cli_twin(&twin, app, err)
                                                       : mount_named(app, err);
}

static lade_status name_target(cli_target *out, cli *app, lade_root *root, const char *path,
                               lade_error *err)
{
    out->root = root;
    out->address = lade_arena_format(&app->arena, "%s%s", root->prefix, path);
    if (!out->address)
        return lade_fail_memory(err);
    out->path = out->address + strlen(root->prefix);
    return LADE_OK;
}

lade_status cli_find_target(cli_target *out, cli *app, const char *argument, lade_error *err)
{
    lade_request request;
    lade_status status = cli_mount_for(app, argument, err);
    if (status)
        return status;
    /* -C names a pack or a URL: it has no folder on disk for a path to be relative to. */
    bool in_pack = app->location && strcmp(app->location, ".") != 0 &&
                   lade_scheme_of(argument) == LADE_SCHEME_NONE && !lade_is_absolute_path(argument);
    if (in_pack || lade_is_address(argument)) {
        status = in_pack ? lade_request_in_root(&request, app->twin, argument, err)
                         : lade_request_at(&request, app->context, argument, err);
        return status ? status
                      : lade_request_end(&request, name_target(out, app, request.stack->root,
                                                               request.path.text, err));
    }
    lade_root *root;
    lade_mount_options options = app->mount;
    if (app->twin) /* the mods and the demand for keys are the Twin's alone */
        options = (lade_mount_options){.size = sizeof options,
                                       .flags = app->mount.flags | LADE_MOUNT_KEYS_IF_NEEDED,
                                       .key = app->key,
                                       .public_key = app->public_key};
    status = lade_door_enter(&root, &request.spelled, app->context,
                             app->location ? app->twin : NULL, argument, &options, err);
    if (!status && !app->twin && !lade_root_is_library(root))
        app->twin = root;
    return status ? status : name_target(out, app, root, request.spelled.text, err);
}

static lade_status open_pack_file(lade_file *out, cli *app, const char *path, lade_error *err)
{
    const lade_os *os = &app->context->os;
    if (lade_is_url(path)) {
        lade_remote_access access;
        lade_status status = lade_remote_access_init(&access, os, app->mount.transport, 0, err);
        return status ? status : lade_remote_pack_open(out, &access, path, err);
    }
    lade_buffer decoded = {.env = os->env};
    lade_status status = lade_scheme_of(path) == LADE_SCHEME_FILE
                             ? lade_file_uri_to_path(&decoded, path, err)
                             : LADE_OK;
    if (!status)
        status = lade_disk_file_open(out, os, decoded.data ? decoded.data : path, err);
    lade_buffer_free(&decoded);
    return status;
}

lade_status cli_find_in_twin(cli_target *out, cli *app, const char *argument, lade_error *err)
{
    lade_root *twin;
    lade_status status = cli_find_target(out, app, argument, err);
    if (status || app->twin)
        return status;
    status = cli_twin(&twin, app, err);
    return status ? status : cli_find_target(out, app, argument, err);
}

lade_status cli_open_pack(lade_source **out, cli *app, const char *path, lade_error *err)
{
    *out = NULL;
    lade_file file;
    lade_pak_keys keys = {.key = app->key, .public_key = app->public_key};
    lade_status status = open_pack_file(&file, app, path, err);
    return status ? status : lade_pack_source_open(out, &file, file.source->name, &keys, err);
}

lade_project_options cli_project_options(cli *app)
{
    if (cli_flag(app, "--mod"))
        cli_note(app, "--mod changes nothing here: %s reads every folder in Mods/, and no archive",
                 app->command->name);
    lade_project_options options = {.pack = LADE_PACK_OPTIONS_INIT, .public_key = app->public_key};
    options.pack.key = app->key;
    options.pack.progress = cli_is_terminal(stderr) ? cli_progress : NULL;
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
