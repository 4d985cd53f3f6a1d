/* remote URL LIST: the wall time to mount a pack on a server and read the listed files in turn. */
#include "measure.h"

#include <lade/fetch.h>

int main(int argc, char **argv)
{
    require(argc == 3, "usage: remote URL LIST");
    path_list list = load_paths(argv[2]);
    lade_context *context = new_context();
    lade_mount_options options = LADE_MOUNT_OPTIONS_INIT;
    lade_error err;
    require(!lade_fetch_transport(&options.transport, context, NULL, &err), err.message);

    double start = seconds(CLOCK_MONOTONIC);
    lade_root *root = mounted(context, argv[1], &options);
    size_t total = 0;
    for (size_t i = 0; i < list.count; i++) {
        lade_bytes bytes;
        require(!lade_root_read(&bytes, root, list.paths[i], &err), err.message);
        total += bytes.size;
        lade_bytes_free(&bytes);
        free(list.paths[i]);
    }
    printf("{\"seconds\": %f, \"bytes\": %zu}\n", seconds(CLOCK_MONOTONIC) - start, total);
    free(list.paths);
    lade_context_destroy(context);
    return 0;
}
