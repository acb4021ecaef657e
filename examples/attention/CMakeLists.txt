cmake_minimum_required(VERSION 3.25)
project(attention LANGUAGES CXX ISPC)

add_executable(attention main.cpp attention.ispc)
target_compile_features(attention PRIVATE cxx_std_20)
set_target_properties(attention PROPERTIES ISPC_INSTRUCTION_SETS "sse4-i32x4;avx2-i32x8;avx512icl-x16;avx512spr-x16")

enable_testing()
add_test(NAME attention COMMAND attention)
