/* The smallest program that reads an asset: first ROOT PATH, where ROOT is a folder or a pack. */
#include <lade/lade.h>

#include <stdio.h>

int main(int argc, char **argv)
{
    if (argc != 3) {
        fputs("usage: first ROOT PATH\n", stderr);
        return 2;
    }
    lade_context *assets = NULL;
    lade_root *game;
    lade_bytes file = {0};
    lade_error err;

    bool failed = lade_context_create(&assets, NULL, &err) ||
                  lade_mount(&game, assets, argv[1], NULL, &err) ||
                  lade_root_read(&file, game, argv[2], &err);
    if (failed)
        fprintf(stderr, "%s\n", err.message);
    else
        fwrite(file.data, 1, file.size, stdout);

    lade_bytes_free(&file);
    lade_context_destroy(assets);
    return failed;
}
