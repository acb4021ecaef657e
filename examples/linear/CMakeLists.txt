cmake_minimum_required(VERSION 3.25)
project(linear LANGUAGES CXX ISPC)

add_executable(linear main.cpp linear.ispc)
target_compile_features(linear PRIVATE cxx_std_20)
set_target_properties(linear PROPERTIES ISPC_INSTRUCTION_SETS "sse4-i32x4;avx2-i32x8;avx512icl-x16;avx512spr-x16")

enable_testing()
add_test(NAME linear COMMAND linear)
