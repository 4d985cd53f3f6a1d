find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

# Every C file below the folders given, so that a new file needs no line here.
function(lade_sources out)
    list(TRANSFORM ARGN PREPEND "${PROJECT_SOURCE_DIR}/")
    list(TRANSFORM ARGN APPEND "/*.c")
    file(GLOB_RECURSE found CONFIGURE_DEPENDS ${ARGN})
    set(${out} ${found} PARENT_SCOPE)
endfunction()

# The language, and the internal headers.
function(lade_internal_target target)
    set_target_properties(${target} PROPERTIES
        C_STANDARD 11 C_STANDARD_REQUIRED ON C_EXTENSIONS OFF
        C_VISIBILITY_PRESET hidden POSITION_INDEPENDENT_CODE ON)
    target_include_directories(${target} PRIVATE
        ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
    target_compile_definitions(${target} PRIVATE
        _GNU_SOURCE _FILE_OFFSET_BITS=64 LADE_VERSION="${PROJECT_VERSION}")
endfunction()

# The same, with the warnings that the product's own code is held to.
function(lade_product_target target)
    lade_internal_target(${target})
    if(NOT MSVC)
        target_compile_options(${target} PRIVATE
            -Wall -Wextra -Wconversion -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
            $<$<BOOL:${LADE_WERROR}>:-Werror>)
    endif()
endfunction()

# What users link: lade::NAME, with the public headers.
function(lade_public_library target name file)
    add_library(lade::${name} ALIAS ${target})
    set_target_properties(${target} PROPERTIES EXPORT_NAME ${name} OUTPUT_NAME ${file})
    target_include_directories(${target} INTERFACE
        $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
        $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
    set_property(GLOBAL APPEND PROPERTY LADE_PUBLIC_LIBRARIES ${target})
endfunction()
