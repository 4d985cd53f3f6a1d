#include "cli.h"

#include "project/mod_conflicts.h"

static void print_mod(const lade_mod *mod)
{
    if (mod->position)
        printf("%3zu  ", mod->position);
    else
        fputs("  -  ", stdout);
    cli_print_text(stdout, mod->id);
    cli_print_field(" ", mod->version);
    cli_print_field("  ", mod->name);
    cli_print_field("  in ", cli_short_location(mod->location));
    for (const char *const *id = mod->dependencies; *id; id++)
        cli_print_field(id == mod->dependencies ? "  needs " : ", ", *id);
    puts(mod->status ? "  (cannot be opened)" : "");
}

static void print_conflict(void *user, const char *path, const char *winner, const char *loser)
{
    ++*(size_t *)user;
    cli_print_field("conflict: ", path);
    cli_print_field(": ", winner);
    cli_print_field(" hides ", loser);
    putchar('\n');
}

static lade_status list(cli *app, lade_root *twin, lade_diagnostics *found, lade_error *err)
{
    lade_mods *mods;
    lade_status status = lade_root_mods(&mods, twin, err);
    size_t count = lade_mods_count(mods), active = 0, conflicts = 0;
    for (size_t i = 0; i < count && !status; i++) {
        const lade_mod *mod = lade_mods_at(mods, i);
        print_mod(mod);
        active += mod->position > 0;
        if (mod->status && lade_diagnostics_add(found, &(lade_diagnostic){.code = mod->status,
                                                                          .message = mod->problem}))
            status = lade_fail_memory(err);
    }
    lade_mods_free(mods);
    if (!status)
        status = lade_find_mod_conflicts(found, twin, print_conflict, &conflicts, err);
    if (status)
        return status;
    cli_show_diagnostics(app, found);
    cli_note(app, "%zu mod%s, %zu active, %zu conflict%s", count, cli_plural(count), active,
             conflicts, cli_plural(conflicts));
    return LADE_OK;
}

static int run(cli *app, char **args)
{
    (void)args;
    lade_root *twin;
    lade_error err;
    if (cli_twin(&twin, app, &err))
        return cli_fail(app, &err);
    lade_diagnostics *found = lade_diagnostics_create(app->arena.env);
    lade_status status = found ? list(app, twin, found, &err) : lade_fail_memory(&err);
    bool broken = lade_diagnostics_count_of(found, LADE_SEVERITY_ERROR);
    lade_diagnostics_free(found);
    return status ? cli_fail(app, &err) : broken ? CLI_FAILED : CLI_DONE;
}

const cli_command cli_mods = {
    .name = "mods",
    .usage = "",
    .summary = "List the mods, and the conflicts between the active ones",
    .details = "Active mods come first, numbered in their order; a later one wins.",
    .run = run,
};
