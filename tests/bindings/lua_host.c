/* host ROOT CODE [MOD or "bytecode"]: runs Lua code over a root, and fails if lade leaks. */
#include "support/support.h"

#include <lade/lua.h>
#include <lauxlib.h>
#include <lualib.h>

static int close_root(lua_State *lua)
{
    lade_root_close(lua_touserdata(lua, lua_upvalueindex(1)));
    return 0;
}

int main(int argc, char **argv)
{
    test_heap heap = {0};
    bool bytecode = argc > 3 && strcmp(argv[3], "bytecode") == 0;
    lade_context_options options = {
        .size = sizeof options, .allocate = test_allocate, .allocate_user = &heap};
    lade_mount_options mount = {.size = sizeof mount, .mods = (const char **)argv + 3 + bytecode};
    lade_context *context;
    lade_root *root;
    lade_error err;
    if (lade_context_create(&context, &options, &err) ||
        lade_mount(&root, context, argv[1], &mount, &err))
        return fprintf(stderr, "%s\n", err.message), 2;

    lua_State *lua = luaL_newstate();
    luaL_openlibs(lua);
    lade_lua_open(lua, context, NULL, 0);
    lade_lua_open(lua, context, root, bytecode ? LADE_LUA_BYTECODE : 0);
    lua_pushlightuserdata(lua, root);
    lua_pushcclosure(lua, close_root, 1);
    lua_setglobal(lua, "close_root");
    int failed = luaL_dostring(lua, argv[2]);
    if (failed)
        fprintf(stderr, "%s\n", lua_tostring(lua, -1));
    lua_close(lua);
    lade_context_destroy(context);
    return heap.live ? 3 : failed;
}
