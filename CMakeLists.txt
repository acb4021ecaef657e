cmake_minimum_required(VERSION 3.25)
include(cmake/Defaults.cmake)
project(weft VERSION 0.1.0 DESCRIPTION "A compiler for the ISPC language on x86-64 Linux" LANGUAGES C CXX)

option(BUILD_TESTING "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(WEFT_PYTHON "Build the Python package" ${PROJECT_IS_TOP_LEVEL})

include(cmake/Toolchain.cmake)

add_subdirectory(target)
add_subdirectory(builtins)
add_subdirectory(diagnostics)
add_subdirectory(stdlib)
add_subdirectory(frontend)
add_subdirectory(codegen)
add_subdirectory(opt)
add_subdirectory(compiler)
add_subdirectory(driver)
add_subdirectory(runtime)
add_subdirectory(libweft)
if(WEFT_PYTHON)
    add_subdirectory(python)
endif()

include(cmake/Install.cmake)

if(BUILD_TESTING)
    add_subdirectory(tests)
endif()
