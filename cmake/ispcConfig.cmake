# For a project that was written for libispc, and is configured with -Dispc_DIR=<this folder>. In weft's folder, this
# file hides no real ISPC from other projects.

include(${CMAKE_CURRENT_LIST_DIR}/weftTargets.cmake)

if(NOT TARGET ispc::lib)
    add_library(ispc::lib INTERFACE IMPORTED)
    target_link_libraries(ispc::lib INTERFACE weft::library)
endif()
set(ISPC_FOUND TRUE)
get_target_property(ISPC_INCLUDE_DIRS weft::library INTERFACE_INCLUDE_DIRECTORIES)
get_target_property(ISPC_LIBRARY weft::library LOCATION)
get_target_property(ISPC_EXECUTABLE weft::weft LOCATION)
