cmake_minimum_required(VERSION 3.25)
project(mandelbrot LANGUAGES CXX ISPC)

find_package(weft REQUIRED)

add_executable(mandelbrot main.cpp mandelbrot.ispc)
target_compile_features(mandelbrot PRIVATE cxx_std_17)
target_link_libraries(mandelbrot PRIVATE weft::tasks)
# One program for every CPU. It picks the best of these when it runs.
set_target_properties(mandelbrot PROPERTIES ISPC_INSTRUCTION_SETS "sse2-i32x4;sse4-i32x4;avx2-i32x8;avx512skx-x16")
# Rounding decides when a point near the edge escapes. With nothing fused, C++ and every target agree on each pixel.
target_compile_options(mandelbrot PRIVATE
    $<$<COMPILE_LANGUAGE:ISPC>:--opt=disable-fma> $<$<COMPILE_LANGUAGE:CXX>:-ffp-contract=off>)

enable_testing()
add_test(NAME mandelbrot COMMAND mandelbrot 203)
