# liblade-tools and the command. The library is static only: it uses the runtime's internals, which
# the shared runtime does not export.
set(LADE_TOOLS_MODULES yaml-0.1 expat)
pkg_check_modules(LADE_TOOLS_ONLY REQUIRED IMPORTED_TARGET GLOBAL ${LADE_TOOLS_MODULES})

lade_sources(tools_sources src/project src/packer)
add_library(lade_tools STATIC ${tools_sources})
lade_product_target(lade_tools)
lade_public_library(lade_tools tools lade-tools)
target_link_libraries(lade_tools PUBLIC lade_fetch lade_static PkgConfig::LADE_TOOLS_ONLY)

lade_sources(command_sources cli)
add_executable(lade ${command_sources})
lade_product_target(lade)
target_link_libraries(lade PRIVATE lade_tools)
add_custom_command(TARGET lade POST_BUILD
    COMMAND ${CMAKE_COMMAND} -E create_symlink lade $<TARGET_FILE_DIR:lade>/asset_pack)
