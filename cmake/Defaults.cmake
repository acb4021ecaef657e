# Unless the user has chosen otherwise, build an optimised weft with Clang 22, lld and ccache. With GCC, which makes
# poor use of the precompiled headers, a build takes several times as long.

# For a wheel, scikit-build-core itself sets CXX, to the compiler that built Python.
if(NOT DEFINED CMAKE_CXX_COMPILER AND (SKBUILD OR NOT DEFINED ENV{CXX}))
    find_program(CMAKE_C_COMPILER clang-22 REQUIRED)
    find_program(CMAKE_CXX_COMPILER clang++-22 REQUIRED)
    set(CMAKE_EXE_LINKER_FLAGS_INIT -fuse-ld=lld)
    set(CMAKE_SHARED_LINKER_FLAGS_INIT -fuse-ld=lld)
    set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG" CACHE STRING "Flags for a release build")
    find_program(WEFT_CCACHE ccache)
    if(WEFT_CCACHE)
        # Without this sloppiness, ccache keeps nothing that was compiled with a precompiled header.
        set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_SLOPPINESS=pch_defines,time_macros ${WEFT_CCACHE} CACHE STRING "")
    endif()
endif()

if(CMAKE_SOURCE_DIR STREQUAL CMAKE_CURRENT_SOURCE_DIR)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build")
    # The package in the build folder is for the system's Python, whichever comes first on the path.
    if(NOT SKBUILD)
        find_program(Python_EXECUTABLE python3 HINTS /usr/bin)
    endif()
endif()
