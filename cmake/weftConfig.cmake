# find_package(weft) gives:
#   weft::weft     the compiler, which a later enable_language(ISPC) uses unless another has been chosen
#   weft::library  libweft, the compiler as a library, with weft.h and ispc/ispc.h
#   weft::tasks    the runtime behind `launch` and `sync`
#   weft_target_sources(), which compiles a target's ISPC sources as one program

include(${CMAKE_CURRENT_LIST_DIR}/weftTargets.cmake)
include(${CMAKE_CURRENT_LIST_DIR}/weftSources.cmake)

if(NOT CMAKE_ISPC_COMPILER)
    get_target_property(CMAKE_ISPC_COMPILER weft::weft LOCATION)
endif()
