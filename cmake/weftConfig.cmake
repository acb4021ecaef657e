# find_package(weft) gives:
#   weft::weft   the compiler, which a later enable_language(ISPC) uses unless another has been chosen
#   weft::tasks  the runtime behind `launch` and `sync`

include(${CMAKE_CURRENT_LIST_DIR}/weftTargets.cmake)

if(NOT CMAKE_ISPC_COMPILER)
    get_target_property(CMAKE_ISPC_COMPILER weft::weft LOCATION)
endif()
