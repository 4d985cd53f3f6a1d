/* stream PACK PATH ORIGINAL
 *
 * Streams one file of a pack, and fails unless it equals the file ORIGINAL. */
#include "measure.h"

int main(int argc, char **argv)
{
    require(argc == 4, "usage: stream PACK PATH ORIGINAL");
    lade_context *context = new_context();
    lade_stream *stream;
    lade_error err;
    require(!lade_root_stream_open(&stream, mounted(context, argv[1], NULL), argv[2], &err),
            err.message);
    FILE *original = fopen(argv[3], "rb");
    require(original, argv[3]);
    static char got[1 << 16], wanted[sizeof got];
    for (size_t size = 1; size;) {
        require(!lade_stream_read(&size, got, sizeof got, stream, &err), err.message);
        require(fread(wanted, 1, sizeof wanted, original) == size && memcmp(got, wanted, size) == 0,
                "the same bytes");
    }
    fclose(original);
    lade_stream_close(stream);
    lade_context_destroy(context);
    return EXIT_SUCCESS;
}
