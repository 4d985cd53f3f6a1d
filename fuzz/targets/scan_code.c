/* The scanners that read text by their own rules: Lua, shaders, WGSL, OBJ, MTL and BMFont. */
#include "support/roots.h"

void fuzz_one(const lade_env *env, const char *data, size_t size)
{
    static const char *const extensions[] = {"lua", "frag", "wgsl", "obj", "mtl", "fnt", NULL};
    fuzz_scan(env, data, size, extensions);
}
