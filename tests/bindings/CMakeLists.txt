# The programs that test_lua.py and test_sdl.py run.
foreach(module IN LISTS LADE_LUA)
    add_executable(host_${module} lua_host.c)
    lade_internal_target(host_${module})
    target_link_libraries(host_${module} PRIVATE lade_${module} lade_test_support PkgConfig::LADE_${module})
endforeach()

if(LADE_SDL)
    add_subdirectory(${PROJECT_SOURCE_DIR}/examples/play ${PROJECT_BINARY_DIR}/play)
    pkg_check_modules(SDL_TTF REQUIRED IMPORTED_TARGET SDL2_ttf)
    add_executable(sdl_loader sdl_loader.c)
    lade_internal_target(sdl_loader)
    target_link_libraries(sdl_loader PRIVATE lade_sdl lade_static PkgConfig::PLAY PkgConfig::SDL_TTF)
endif()
