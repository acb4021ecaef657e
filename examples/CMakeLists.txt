# Builds every example. Each folder is also a project of its own, which can be copied out.
cmake_minimum_required(VERSION 3.25)
project(weft_examples LANGUAGES CXX ISPC)

enable_testing()
file(GLOB projects CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(project IN LISTS projects)
    cmake_path(GET project PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()
