cmake_minimum_required(VERSION 3.25)
project(numpy_softmax LANGUAGES CXX ISPC)

add_library(softmax_kernel SHARED softmax.ispc)
set_target_properties(softmax_kernel PROPERTIES
    ISPC_INSTRUCTION_SETS "sse2-i32x4;avx2-i32x8;avx512skx-x16"
    LINKER_LANGUAGE CXX)

enable_testing()
find_package(Python3 COMPONENTS Interpreter)
if(Python3_FOUND)
    add_test(NAME numpy COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/softmax.py $<TARGET_FILE:softmax_kernel>)
endif()
