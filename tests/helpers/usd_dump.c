/* Prints what the USD reader makes of each file named, one fact a line. */
#include "support/usd.h"

int main(int argc, char **argv)
{
    lade_env env;
    lade_env_init(&env, NULL, NULL, NULL);
    for (int i = 1; i < argc; i++) {
        lade_buffer file = {.env = &env}, dump = {.env = &env};
        lade_error err;
        usd_load(&file, argv[i]);
        if (usd_dump(&dump, file.data, file.size, &err))
            printf("== %s\nerror %s\n", argv[i], err.message);
        else
            printf("== %s\n%s", argv[i], lade_buffer_text(&dump));
        lade_buffer_free(&file);
        lade_buffer_free(&dump);
    }
    return 0;
}
