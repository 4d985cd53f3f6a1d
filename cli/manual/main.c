/* lade-manual PAGE BASH ZSH FISH: writes those four files. */
#include "manual.h"

int main(int argc, char **argv)
{
    static void (*const writers[])(FILE *) = {manual_write_page, manual_write_bash,
                                              manual_write_zsh, manual_write_fish};
    if (argc != (int)LADE_COUNT(writers) + 1)
        return CLI_MISUSE;
    for (size_t i = 0; i < LADE_COUNT(writers); i++) {
        FILE *file = fopen(argv[i + 1], "w");
        if (file)
            writers[i](file);
        if (!file || (ferror(file) | fclose(file))) {
            perror(argv[i + 1]);
            return CLI_FAILED;
        }
    }
    return CLI_DONE;
}
