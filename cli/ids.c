#include "cli.h"

#include <lade/ids.h>

/* Spells in hexadecimal whatever could end a C comment, or trouble a compiler inside one. */
static void print_in_comment(const char *text)
{
    for (; *text; text++) {
        if (*text >= ' ' && *text <= '~' && !strchr("*?", *text))
            putchar(*text);
        else
            printf("\\x%02X", (uint8_t)*text);
    }
}

static void print_header(const lade_ids *ids)
{
    puts("/* Stable asset ids, for lade_ids_read. Written by `lade ids` from twin.toml; do not "
         "edit. */\n"
         "#ifndef LADE_ASSET_IDS_H\n"
         "#define LADE_ASSET_IDS_H\n");
    const lade_id *id;
    for (size_t i = 0; (id = lade_ids_at(ids, i)); i++) {
        printf("#define %-28s 0x%08" PRIx32 "u /* ", id->symbol, id->number);
        print_in_comment(id->name);
        fputs(": ", stdout);
        print_in_comment(id->path);
        puts(" */");
    }
    puts("\n#endif");
}

static void print_json(const cli *app, const lade_ids *ids, const lade_diagnostics *found)
{
    lade_json json = cli_begin_json();
    lade_json_open(&json, "ids", '[');
    const lade_id *id;
    for (size_t i = 0; (id = lade_ids_at(ids, i)); i++) {
        lade_json_open(&json, NULL, '{');
        lade_json_text(&json, "name", id->name);
        lade_json_count(&json, "number", id->number);
        lade_json_text(&json, "symbol", id->symbol);
        lade_json_text(&json, "path", id->path);
        lade_json_text(&json, "address", id->address);
        lade_json_close(&json, '}');
    }
    lade_json_close(&json, ']');
    cli_end_json(&json, app, found);
}

static int run(cli *app, char **args)
{
    (void)args;
    lade_root *twin;
    lade_ids *ids;
    lade_diagnostics *found;
    lade_error err;
    if (cli_twin(&twin, app, &err))
        return cli_fail(app, &err);
    int result;
    if (lade_ids_load(&ids, &found, twin, &err) &&
        !lade_diagnostics_count_of(found, LADE_SEVERITY_ERROR)) {
        result = cli_fail(app, &err);
    } else {
        if (app->json)
            print_json(app, ids, found);
        else if (ids)
            print_header(ids);
        result = cli_show_diagnostics(app, found);
    }
    lade_diagnostics_free(found);
    lade_ids_free(ids);
    return result;
}

const cli_command cli_ids = {
    .name = "ids",
    .usage = "",
    .summary = "Print the stable ids as a C header",
    .details = "[ids.sprites] and [ids.fonts] in twin.toml override and extend the default ids.\n"
               "An id's number depends only on its name, so it never changes.",
    .json_on_failure = "\"ids\": [], ",
    .authoring = true,
    .run = run,
};
