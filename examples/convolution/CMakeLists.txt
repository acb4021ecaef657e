cmake_minimum_required(VERSION 3.25)
project(convolution LANGUAGES CXX ISPC)

add_executable(convolution main.cpp convolution.ispc)
target_compile_features(convolution PRIVATE cxx_std_20)
set_target_properties(convolution PROPERTIES
    ISPC_INSTRUCTION_SETS "sse4-i32x4;avx2-i32x8;avx512skx-x16;avx512icl-x16;avx512spr-x16")

enable_testing()
add_test(NAME convolution COMMAND convolution --check)
