cmake_minimum_required(VERSION 3.25)
project(weft VERSION 0.1.0 LANGUAGES C CXX)

include(cmake/Toolchain.cmake)

add_subdirectory(builtins)
add_subdirectory(diagnostics)
add_subdirectory(frontend)
add_subdirectory(codegen)
add_subdirectory(opt)
