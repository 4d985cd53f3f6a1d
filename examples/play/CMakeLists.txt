# The playable example.
pkg_check_modules(PLAY REQUIRED IMPORTED_TARGET GLOBAL sdl2 SDL2_image SDL2_mixer)

add_executable(play main.c media.c)
add_dependencies(play game_headers)
lade_product_target(play)
target_include_directories(play PRIVATE ${examples_BINARY_DIR})
target_link_libraries(play PRIVATE lade::sdl lade::runtime PkgConfig::PLAY)
