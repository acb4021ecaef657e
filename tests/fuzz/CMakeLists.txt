# Two ways to feed the compiler damaged programs. docs/testing.md says how to run them.

# Only the compiler is instrumented, and not what the tests link into the programs that it compiles.
set(WEFT_SANITIZERS "" CACHE STRING "What to build the compiler with, as after -fsanitize=")
if(WEFT_SANITIZERS)
    target_compile_options(weft_settings INTERFACE -fsanitize=${WEFT_SANITIZERS} -fno-sanitize-recover=all)
    target_link_options(weft_settings INTERFACE -fsanitize=${WEFT_SANITIZERS})
    add_library(sanitizer_options OBJECT sanitizer_options.cpp)
    target_link_libraries(weft_settings INTERFACE $<TARGET_OBJECTS:sanitizer_options>)
endif()

add_library(fuzz_support OBJECT exercise.cpp mutator.cpp)
target_link_libraries(fuzz_support PUBLIC weft_codegen weft_opt)
target_compile_definitions(fuzz_support PRIVATE WEFT_PROGRAMS="${PROJECT_SOURCE_DIR}/tests/programs")
target_precompile_headers(fuzz_support REUSE_FROM weft_ir_headers)

add_executable(weft-mutate mutate.cpp)
target_link_libraries(weft-mutate PRIVATE fuzz_support)
target_precompile_headers(weft-mutate REUSE_FROM weft_ir_headers)
target_link_options(weft-mutate PRIVATE LINKER:--gc-sections)

# libFuzzer sees only what was compiled with -fsanitize=fuzzer-no-link, as the preset "fuzz" does.
add_executable(weft-fuzz EXCLUDE_FROM_ALL fuzz_target.cpp)
target_link_libraries(weft-fuzz PRIVATE fuzz_support -fsanitize=fuzzer)
target_precompile_headers(weft-fuzz REUSE_FROM weft_ir_headers)
