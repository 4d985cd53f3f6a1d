/* mount SMALL LARGE PATH
 *
 * Prints the best time, in seconds, to mount each of two packs, and then to read PATH from it. */
#include "measure.h"

enum { ROUNDS = 1000 };

static void time_mount(double best[2], const char *pack, const char *path)
{
    lade_context *context = new_context();
    double start = seconds(CLOCK_MONOTONIC);
    lade_root *root = mounted(context, pack, NULL);
    double open = seconds(CLOCK_MONOTONIC);
    lade_bytes bytes;
    lade_error err;
    require(!lade_root_read(&bytes, root, path, &err), err.message);
    keep_best(&best[1], seconds(CLOCK_MONOTONIC) - open);
    keep_best(&best[0], open - start);
    lade_bytes_free(&bytes);
    lade_context_destroy(context);
}

int main(int argc, char **argv)
{
    require(argc == 4, "usage: mount SMALL LARGE PATH");
    double small[2] = {0}, large[2] = {0};
    for (int round = 0; round < ROUNDS; round++) {
        time_mount(small, argv[1], argv[3]);
        time_mount(large, argv[2], argv[3]);
    }
    printf("{\"small\": %g, \"small_read\": %g, \"large\": %g, \"large_read\": %g}\n", small[0],
           small[1], large[0], large[1]);
    return EXIT_SUCCESS;
}
