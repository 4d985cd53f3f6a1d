/* print_limits NAME...: prints the default of each limit. */
#include "base/env.h"

#include <stdio.h>

int main(int argc, char **argv)
{
    lade_env env;
    lade_env_init(&env, NULL, NULL, NULL);
    for (int i = 1; i < argc; i++) {
        const uint64_t *limit = lade_limit_named(&env.limits, argv[i]);
        if (!limit)
            return 1;
        printf("%" PRIu64 "\n", *limit);
    }
    return 0;
}
