/* impatient_read URL PATH: prints a file's bytes or the error, with a stall lasting one second.
 * With a third argument it waits for a line on stdin, and destroys the context under the read. */
#include <lade/fetch.h>
#include <lade/lade.h>

#include <stdio.h>

int main(int argc, char **argv)
{
    lade_fetch_transport_options patience = LADE_FETCH_TRANSPORT_OPTIONS_INIT;
    patience.stall_seconds = argc > 3 ? 1000 : 1;
    lade_mount_options options = LADE_MOUNT_OPTIONS_INIT;
    lade_context *context = NULL;
    lade_root *root;
    lade_pending *pending;
    lade_bytes bytes = {0};
    lade_error err = {0};
    bool failed = argc < 3 || lade_context_create(&context, NULL, &err) ||
                  lade_fetch_transport(&options.transport, context, &patience, &err) ||
                  lade_mount(&root, context, argv[1], &options, &err) ||
                  lade_root_read_start(&pending, root, argv[2], &err);
    if (argc > 3) {
        getchar();
        lade_context_destroy(context);
        context = NULL;
    }
    failed = failed || lade_pending_finish(&bytes, pending, &err);
    if (failed)
        printf("%s: %s\n", lade_status_name(err.status), err.message);
    else
        fwrite(bytes.data, 1, bytes.size, stdout);
    lade_bytes_free(&bytes);
    lade_context_destroy(context);
    return failed;
}
