# `lade serve`: the server and its page. Only the command links them, so lade::tools needs no
# libmicrohttpd.
pkg_check_modules(LADE_SERVE_ONLY REQUIRED IMPORTED_TARGET "libmicrohttpd>=0.9.71")

set(page_folder ${PROJECT_SOURCE_DIR}/src/serve/page)
file(GLOB_RECURSE page_files CONFIGURE_DEPENDS ${page_folder}/*.html ${page_folder}/*.css
    ${page_folder}/*.js ${page_folder}/*.svg)
add_custom_command(OUTPUT page_files.c
    COMMAND ${CMAKE_COMMAND} -DFOLDER=${page_folder} "-DFILES=${page_files}" -DOUT=page_files.c
        -P ${CMAKE_CURRENT_LIST_DIR}/embed_page.cmake
    DEPENDS ${page_files} ${CMAKE_CURRENT_LIST_DIR}/embed_page.cmake
    VERBATIM)

lade_sources(serve_sources src/serve)
target_sources(lade_commands PRIVATE cli/serve.c ${serve_sources}
    ${CMAKE_CURRENT_BINARY_DIR}/page_files.c)
target_compile_definitions(lade_commands PRIVATE LADE_SERVE)
target_link_libraries(lade_commands PUBLIC PkgConfig::LADE_SERVE_ONLY)
