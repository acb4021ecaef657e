cmake_minimum_required(VERSION 3.25)
include(cmake/Defaults.cmake)
project(weft VERSION 0.1.0 DESCRIPTION "A compiler for the ISPC language on x86-64 Linux" LANGUAGES C CXX)

option(BUILD_TESTING "Build the tests" ${PROJECT_IS_TOP_LEVEL})

include(cmake/Toolchain.cmake)

foreach(folder IN ITEMS builtins diagnostics stdlib frontend codegen opt driver runtime)
    file(GLOB present CONFIGURE_DEPENDS ${folder}/CMakeLists.txt)
    if(present)
        add_subdirectory(${folder})
    endif()
endforeach()

include(cmake/Install.cmake)

if(BUILD_TESTING)
    add_subdirectory(tests)
endif()
