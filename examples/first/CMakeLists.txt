# Builds against an installed lade, or fetches it: cmake -DLADE_GIT=URL.
cmake_minimum_required(VERSION 3.21)
project(first C)

if(LADE_GIT)
    include(FetchContent)
    FetchContent_Declare(lade GIT_REPOSITORY ${LADE_GIT} GIT_TAG main)
    FetchContent_MakeAvailable(lade)
else()
    find_package(lade REQUIRED)
endif()

add_executable(first main.c)
target_link_libraries(first PRIVATE lade::runtime)
