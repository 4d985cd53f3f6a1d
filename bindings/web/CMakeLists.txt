# lade.wasm. It imports only what src/runtime.js gives it, so no generated JavaScript ships.
lade_sources(glue bindings/web/glue)
add_executable(lade_web ${glue})
lade_product_target(lade_web)
target_link_libraries(lade_web PRIVATE lade::runtime_static)
set_target_properties(lade_web PROPERTIES OUTPUT_NAME lade SUFFIX .wasm)
set_target_properties(lade_web lade_objects PROPERTIES POSITION_INDEPENDENT_CODE OFF)
target_link_options(lade_web PRIVATE --no-entry -sSTANDALONE_WASM -sALLOW_MEMORY_GROWTH
    -sTOTAL_STACK=4MB -sINITIAL_MEMORY=8MB -sEXPORTED_FUNCTIONS=_malloc,_free
    -Wl,--stack-first # so that an overflow traps, and does not run into the data
    -sERROR_ON_UNDEFINED_SYMBOLS=0 -sWARN_ON_UNDEFINED_SYMBOLS=0) # they are the imports
