/* lade in Lua 5.4 and LuaJIT. docs/lua.md describes what scripts get. */
#ifndef LADE_LUA_H
#define LADE_LUA_H

#include <lade/lade.h>

#ifdef __cplusplus
extern "C" {
#endif

struct lua_State;

/* Lets `require` load precompiled chunks. Lua does not check them, so a mod's could crash it. */
enum { LADE_LUA_BYTECODE = 1 << 0 };

/* Sets the globals `lade`, `twin_name` and `asset_source_relative_uri`, and makes `require` look in
 * `root` before Lua's own paths. Calling it again moves the state to another root. Open the package
 * library first, and close the state before the context. It raises a Lua error if memory is short. */
LADE_API void lade_lua_open(struct lua_State *lua, lade_context *context, lade_root *root,
                            unsigned flags);

#ifdef __cplusplus
}
#endif
#endif
