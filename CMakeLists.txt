cmake_minimum_required(VERSION 3.25)
project(weft VERSION 0.1.0 LANGUAGES C CXX)

include(cmake/Toolchain.cmake)
option(BUILD_TESTING "Build the tests" ON)

foreach(folder IN ITEMS builtins diagnostics stdlib frontend codegen opt driver runtime)
    file(GLOB present CONFIGURE_DEPENDS ${folder}/CMakeLists.txt)
    if(present)
        add_subdirectory(${folder})
    endif()
endforeach()

if(BUILD_TESTING)
    add_subdirectory(tests)
endif()
