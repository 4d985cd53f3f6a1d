#include "cli.h"

static int run(cli *app, char **args)
{
    cli_target document = {.address = args[0]};
    lade_bytes address;
    lade_error err;
    lade_status status = lade_is_address(args[0]) ? cli_mount_for(app, args[0], &err)
                                                  : cli_find_target(&document, app, args[0], &err);
    if (status || cli_mount_for(app, args[1], &err) ||
        lade_asset_source_relative_uri(&address, app->context, document.address, args[1], &err))
        return cli_fail(app, &err);
    cli_print_line(address.data);
    lade_bytes_free(&address);
    return CLI_DONE;
}

const cli_command cli_resolve = {
    .name = "resolve",
    .usage = "DOCUMENT RELATIVE",
    .summary = "Join a relative path to a document's address",
    .details = "Neither file need exist.",
    .min_args = 2,
    .max_args = 2,
    .run = run,
};
