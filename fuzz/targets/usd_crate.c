/* The reader of binary USD layers. */
#include "support/layers.h"

void fuzz_one(const lade_env *env, const char *data, size_t size)
{
    if (lade_starts_with(data, "PXR-USDC"))
        fuzz_read_layer(env, data, size);
}
