# The generator of random programs. It shares no code with the compiler.

file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(weft-random ${sources})
find_program(WEFT_LLD NAMES ld.lld HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
set_source_files_properties(main.cpp PROPERTIES COMPILE_DEFINITIONS "WEFT_LLD=\"${WEFT_LLD}\"")
target_link_libraries(weft-random PRIVATE weft_settings LLVMSupport)
target_precompile_headers(weft-random REUSE_FROM weft_support_headers)
add_dependencies(test-support weft-random)
