cmake_minimum_required(VERSION 3.25)
project(transformer LANGUAGES CXX ISPC)

find_package(weft REQUIRED)

add_executable(transformer main.cpp reference.cpp block.ispc)
target_compile_features(transformer PRIVATE cxx_std_20)
target_link_libraries(transformer PRIVATE weft::tasks)
set_target_properties(transformer PROPERTIES
    ISPC_INSTRUCTION_SETS "sse4-i32x4;avx2-i32x8;avx512skx-x16;avx512icl-x16;avx512spr-x16")

enable_testing()
add_test(NAME transformer COMMAND transformer --check)
