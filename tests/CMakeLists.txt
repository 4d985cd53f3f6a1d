# Each tests/unit/*.c is a cmocka program; each tests/cli/test_*.py runs the command end to end.
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)
find_package(Python3 REQUIRED COMPONENTS Interpreter)

set(test_environment
    LADE=${PROJECT_BINARY_DIR}/lade LADE_BUILD=${PROJECT_BINARY_DIR} PYTHONDONTWRITEBYTECODE=1)

lade_sources(support_sources tests/support)
add_library(lade_test_support STATIC ${support_sources})
lade_internal_target(lade_test_support)
target_include_directories(lade_test_support PUBLIC .)
target_compile_definitions(lade_test_support PUBLIC LADE_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(lade_test_support PUBLIC lade_tools PkgConfig::CMOCKA)

# Programs that the end-to-end tests run, left beside the unit tests.
file(GLOB helpers CONFIGURE_DEPENDS helpers/*.c)
file(GLOB unit_tests CONFIGURE_DEPENDS unit/*.c)
foreach(file IN LISTS helpers unit_tests)
    get_filename_component(name ${file} NAME_WE)
    add_executable(${name} ${file})
    lade_internal_target(${name})
    target_compile_options(${name} PRIVATE -O0)
    target_link_libraries(${name} PRIVATE lade_test_support)
    if(file IN_LIST unit_tests)
        add_test(NAME unit/${name} COMMAND ${name})
        set_tests_properties(unit/${name} PROPERTIES TIMEOUT 300)
    endif()
    if(name MATCHES "^test_faults_") # thousands of runs, which would each wait for a real disk
        set_tests_properties(unit/${name} PROPERTIES TIMEOUT 900)
        if(IS_DIRECTORY /dev/shm)
            set_tests_properties(unit/${name} PROPERTIES ENVIRONMENT TMPDIR=/dev/shm)
        endif()
    endif()
endforeach()

file(GLOB command_tests CONFIGURE_DEPENDS cli/test_*.py)
foreach(file IN LISTS command_tests)
    get_filename_component(name ${file} NAME_WE)
    add_test(NAME cli/${name} COMMAND Python3::Interpreter -m unittest ${name}
        WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}/cli)
    set_tests_properties(cli/${name} PROPERTIES TIMEOUT 900 ENVIRONMENT "${test_environment}")
endforeach()

add_subdirectory(${PROJECT_SOURCE_DIR}/examples ${PROJECT_BINARY_DIR}/examples)
foreach(example startup simulator build_script)
    lade_product_target(${example})
endforeach()

add_subdirectory(bindings)
