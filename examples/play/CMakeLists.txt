# The playable example. Its header of stable ids comes from the game's twin.toml.
pkg_check_modules(PLAY REQUIRED IMPORTED_TARGET GLOBAL sdl2 SDL2_image SDL2_mixer)
set(game ${PROJECT_SOURCE_DIR}/examples/game)
add_custom_command(OUTPUT game_ids.h COMMAND lade -C ${game} ids > game_ids.h DEPENDS ${game}/twin.toml)
add_custom_target(game_ids DEPENDS game_ids.h)

add_executable(play main.c media.c)
add_dependencies(play game_ids)
lade_product_target(play)
target_include_directories(play PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(play PRIVATE lade::sdl lade::runtime PkgConfig::PLAY)
