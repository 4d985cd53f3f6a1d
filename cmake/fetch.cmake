# liblade-fetch: for hosts that download datasets. It is static only: it uses the runtime's
# internals, which the shared runtime does not export.
set(LADE_FETCH_MODULES "libcurl>=7.85" libcrypto libarchive libpng libjpeg "libtiff-4>=4.5")
pkg_check_modules(LADE_FETCH_ONLY REQUIRED IMPORTED_TARGET GLOBAL ${LADE_FETCH_MODULES})

lade_sources(fetch_sources src/fetch)
add_library(lade_fetch STATIC ${fetch_sources})
lade_product_target(lade_fetch)
lade_public_library(lade_fetch fetch lade-fetch)
target_link_libraries(lade_fetch PUBLIC lade_static PkgConfig::LADE_FETCH_ONLY)
