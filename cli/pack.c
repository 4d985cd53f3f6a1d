#include "cli.h"

#include "packer/pack.h"

#include <sodium.h>

/* As it is reached from the folder that the command runs in. */
static const char *output_name(const lade_packing *packing)
{
    const char *out = packing->project->options.pack.out;
    if (packing->out && strcmp(packing->project->view->base->name, ".") == 0)
        return lade_path_name(out);
    return out ? out : "a pack";
}

static void summarise(cli *app, const lade_packing *packing)
{
    const lade_project *project = packing->project;
    const lade_pack_options *options = &project->options.pack;
    size_t count = packing->own.inputs.count, from_library = packing->library.inputs.count;
    bool identity = lade_project_is_identity_pack(project);
    if (!identity && !project->settings.mode && packing->left_out > count)
        cli_note(app,
                 "warning: most files were left out, and twin.toml records no mode; see them with "
                 "`lade unused`%s, then set [pack] mode to \"used\" or \"all\"",
                 options->scene ? " and the same --scene" : "");
    if (!identity && project->identity_count)
        cli_note(app, "%zu identity file%s left for `lade pack --identity`",
                 project->identity_count, cli_plural(project->identity_count));
    size_t archives = identity ? 0 : lade_project_archives_left(project);
    if (archives)
        cli_note(app, "%zu mod archive%s not packed or checked; players need %s in Mods/", archives,
                 archives == 1 ? " is" : "s are", archives == 1 ? "it" : "them");
    if (identity && options->library_out)
        cli_note(app,
                 "warning: %s has only what identity files need; the game's library pack "
                 "needs another name",
                 options->library_out);
    if (from_library && options->library_out)
        cli_note(app, "%zu library file%s for %s", from_library, cli_plural(from_library),
                 options->library_out);
    else if (from_library)
        cli_note(app, "the installed library must supply %zu file%s; --library-out packs them",
                 from_library, cli_plural(from_library));

    char size[16], stored[16], result[64] = "";
    if (packing->own.pack_bytes)
        snprintf(result, sizeof result, " (%s%s)", cli_size(stored, packing->own.pack_bytes),
                 options->flags & LADE_PACK_VERIFY ? ", verified" : "");
    cli_note(app, "%s %zu file%s, %s, into %s%s; mode %s, %zu left out",
             packing->own.pack_bytes ? "packed" : "would pack", count, cli_plural(count),
             cli_size(size, packing->own.bytes), output_name(packing), result,
             lade_project_mode(project), packing->left_out);
}

static int pack(cli *app, const lade_project_options *options)
{
    lade_packing packing;
    lade_error err;
    lade_status status = lade_packing_run(&packing, app->twin, options, &err);
    const lade_diagnostics *found = packing.project ? packing.project->graph->diagnostics : NULL;
    char tally[64];
    if (cli_show_diagnostics(app, found)) {
        cli_note(app, "%s; nothing was written", cli_tally(tally, found));
    } else if (status || !packing.project) {
        cli_fail(app, &err);
    } else {
        for (size_t i = 0; i < lade_names_count(packing.shipped); i++)
            cli_print_line(lade_names_at(packing.shipped, i));
        summarise(app, &packing);
    }
    lade_packing_free(&packing);
    return status ? CLI_FAILED : CLI_DONE;
}

static int run(cli *app, char **args)
{
    (void)args;
    uint64_t level = 0;
    if (!cli_number(&level, app, "--level", 1, 22))
        return CLI_MISUSE;
    if (cli_flag(app, "--scene") + cli_flag(app, "--all") + cli_flag(app, "--identity") > 1)
        return cli_misuse(app, "--all, --scene and --identity each choose what ships: give one");
    if (cli_flag(app, "--mod"))
        return cli_misuse(app, "pack ships every folder in Mods/, and takes no --mod");

    lade_project_options options = cli_project_options(app);
    options.pack.flags |= (size_t)((cli_flag(app, "--verify") ? LADE_PACK_VERIFY : 0) |
                                   (cli_flag(app, "--dry-run") ? LADE_PACK_DRY_RUN : 0));
    options.pack.out = cli_value(app, cli_flag(app, "--out") ? "--out" : "--pack");
    options.pack.inventory_out = cli_value(app, "--inventory-out");
    options.pack.library_out = cli_value(app, "--library-out");
    options.list_shipped = cli_flag(app, "--list");
    options.pack.level = (size_t)level;

    uint8_t signing_key[LADE_KEY_SIZE];
    const char *signer = cli_value(app, "--sign");
    options.pack.signing_key = signer ? signing_key : NULL;
    lade_root *twin;
    lade_error err;
    bool ready =
        (!signer || !lade_key_load(signing_key, app->context, LADE_KEY_SIGNING, signer, &err)) &&
        !cli_add_scene(&options, app, &err) && !cli_twin(&twin, app, &err);
    int status = ready ? pack(app, &options) : cli_fail(app, &err);
    sodium_memzero(signing_key, sizeof signing_key);
    return status;
}

static int run_alias(cli *app, char **args)
{
    const char *folder = cli_value(app, "--unpack"), *file = cli_value(app, "--pack");
    if (!folder)
        return run(app, args);
    char *unpack_args[] = {(char *)(file ? file : LADE_DATA_PACK), (char *)folder, NULL};
    return cli_find_command("unpack")->run(app, unpack_args);
}

/* The alias has the first three too. */
static const cli_option options[] = {
    {"--pack", "FILE", "the pack to unpack; without --unpack, the same as --out"},
    {"--unpack", "DIR", "extract the pack into DIR, and pack nothing"},
    {"--force", NULL, "with --unpack, replace files that are there"},
    {"--out", "FILE", "where the pack goes; data.pak in the Twin by default"},
    {"--verify", NULL, "read the pack back and compare it with the sources"},
    {"--inventory-out", "FILE", "write each file's size and reason to ship, as Markdown"},
    {"--dry-run", NULL, "write no pack"},
    {"--list", NULL, "print each path that ships"},
    {"--all", NULL, "ship every file, whether or not anything uses it"},
    {"--scene", "TARGET", "ship this scene in place of the default one"},
    {"--identity", NULL, "write identity.pak, the studio's logo and intro"},
    {"--sign", "FILE", "sign the pack with this key"},
    {"--allow-missing", NULL, "make a missing file a warning"},
    {"--library-out", "FILE", "pack the files that are needed from lunco://"},
    {"--level", "N", "zstd's level, from 1 to 22; 3 by default"},
    {"--jobs", "N", "threads; one a processor by default"},
    {0},
};

const cli_command cli_pack = {
    .name = "pack",
    .usage = "",
    .summary = "Find what ships, refuse what is broken, and write a pack",
    .options = options + 3,
    .authoring = true,
    .run = run,
};

const cli_command cli_asset_pack = {
    .name = "pack",
    .usage = "",
    .summary = "Write a pack, or extract one",
    .options = options,
    .authoring = true,
    .run = run_alias,
};
