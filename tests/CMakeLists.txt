# What the tests need. `bin/run-tests`, in the build folder, runs them: all, or the files and folders that it is given.

find_package(GTest REQUIRED)
find_program(WEFT_LIT NAMES lit llvm-lit HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)

file(GLOB unit_tests CONFIGURE_DEPENDS unit/*.cpp)
add_executable(unit-tests ${unit_tests})
set_target_properties(unit-tests PROPERTIES RUNTIME_OUTPUT_DIRECTORY unit)
target_link_libraries(unit-tests PRIVATE weft_driver GTest::gtest_main)
target_precompile_headers(unit-tests REUSE_FROM weft_ir_headers)

add_library(test_host OBJECT support/host.cpp)
target_link_libraries(test_host PRIVATE weft_warnings)

# It has no C++ runtime, so a program that needs more than libc and libm fails to load.
add_executable(test_loader support/loader.cpp $<TARGET_OBJECTS:test_host>)
set_target_properties(test_loader PROPERTIES ENABLE_EXPORTS ON RUNTIME_OUTPUT_DIRECTORY support)
target_link_libraries(test_loader PRIVATE weft_warnings -nostdlib++ -static-libgcc -Wl,--no-as-needed m)

add_library(weft_tile_emulator SHARED support/tile_emulator.cpp)
set_target_properties(weft_tile_emulator PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
target_compile_options(weft_tile_emulator PRIVATE -O2)
target_link_libraries(weft_tile_emulator PRIVATE weft_warnings)

add_custom_target(test-support DEPENDS test_host test_loader weft_tile_emulator)

file(GLOB subprojects CONFIGURE_DEPENDS */CMakeLists.txt)
foreach(subproject IN LISTS subprojects)
    cmake_path(GET subproject PARENT_PATH folder)
    add_subdirectory(${folder})
endforeach()

file(GENERATE OUTPUT paths.json CONTENT "{
    \"cc\": \"${CMAKE_C_COMPILER}\",
    \"cxx\": \"${CMAKE_CXX_COMPILER}\",
    \"llvm_tools\": \"${LLVM_TOOLS_BINARY_DIR}\",
    \"package_python\": \"$<$<BOOL:${WEFT_PYTHON}>:${WEFT_PYTHON_INTERPRETER}>\",
    \"sanitizers\": \"${WEFT_SANITIZERS}\",
    \"host\": \"$<TARGET_OBJECTS:test_host>\",
    \"loader\": \"$<TARGET_FILE:test_loader>\",
    \"tile_emulator\": \"$<TARGET_FILE:weft_tile_emulator>\"
}
")
configure_file(support/run-tests.in ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/run-tests @ONLY)
