set(generated ${PROJECT_BINARY_DIR}/generated)
configure_file(version.h.in ${generated}/driver/version.h @ONLY)
add_custom_command(OUTPUT ${generated}/driver/options.inc
    COMMAND llvm-tblgen -gen-opt-parser-defs "-I$<JOIN:${LLVM_INCLUDE_DIRS},;-I>" ${CMAKE_CURRENT_SOURCE_DIR}/options.td
            -o ${generated}/driver/options.inc
    DEPENDS options.td COMMAND_EXPAND_LISTS VERBATIM)

weft_library(weft_driver HEADERS ir USES weft_compiler LLVMOption)
target_sources(weft_driver PRIVATE ${generated}/driver/options.inc)
target_include_directories(weft_driver PUBLIC ${generated})

add_executable(weft main.cpp)
target_link_libraries(weft PRIVATE weft_driver weft_lsp)
target_precompile_headers(weft REUSE_FROM weft_ir_headers)
# Start-up is a large part of a small compilation, so leave the dynamic linker as little as possible to do.
target_link_options(weft PRIVATE -no-pie -static-libstdc++ -static-libgcc LINKER:--gc-sections,--as-needed)
