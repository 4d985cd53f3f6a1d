/* read_whole FOLDER PATH LIMIT: reads a file whole with that `read_bytes`, which no command does.
 * A failure is printed as the command would. */
#include <lade/lade.h>

#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    if (argc != 4)
        return 2;
    lade_limits limits = LADE_LIMITS_INIT;
    limits.read_bytes = strtoull(argv[3], NULL, 10);
    lade_context_options options = LADE_CONTEXT_OPTIONS_INIT;
    options.limits = &limits;
    lade_context *context = NULL;
    lade_root *root;
    lade_bytes bytes = {0};
    lade_error err = {0};
    bool failed = lade_context_create(&context, &options, &err) ||
                  lade_mount(&root, context, argv[1], NULL, &err) ||
                  lade_root_read(&bytes, root, argv[2], &err);
    if (failed)
        fprintf(stderr, "error[%s]: %s\n", lade_status_name(err.status), err.message);
    lade_bytes_free(&bytes);
    lade_context_destroy(context);
    return failed;
}
