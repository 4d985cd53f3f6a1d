#include "base/hash.h"

#include <string.h>
#include <xxhash.h>

/* Only some builds of xxHash have the calls that choose their instructions at run time: Debian's
 * shared library does, and its static one does not. A weak symbol lets each link decide. */
#if defined(__ELF__) && defined(__x86_64__)
#define MAY_DISPATCH 1
__attribute__((weak)) XXH64_hash_t XXH3_64bits_dispatch(const void *data, size_t size);
__attribute__((weak)) XXH128_hash_t XXH3_128bits_dispatch(const void *data, size_t size);
#endif

uint64_t lade_hash64(const void *data, size_t size)
{
#ifdef MAY_DISPATCH
    if (XXH3_64bits_dispatch)
        return XXH3_64bits_dispatch(data, size);
#endif
    return XXH3_64bits(data, size);
}

static XXH128_hash_t hash128(const void *data, size_t size)
{
#ifdef MAY_DISPATCH
    if (XXH3_128bits_dispatch)
        return XXH3_128bits_dispatch(data, size);
#endif
    return XXH3_128bits(data, size);
}

void lade_hash128(uint8_t out[16], const void *data, size_t size)
{
    XXH128_canonical_t canonical;
    XXH128_canonicalFromHash(&canonical, hash128(data, size));
    memcpy(out, canonical.digest, sizeof canonical.digest);
}
