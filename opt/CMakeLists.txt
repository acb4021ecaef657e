weft_library(weft_opt HEADERS ir USES weft_builtins weft_diagnostics LLVMPasses LLVMVectorize LLVMX86CodeGen LLVMX86AsmParser)

add_executable(weft-opt ${PROJECT_SOURCE_DIR}/tools/weft_opt.cpp)
target_link_libraries(weft-opt PRIVATE weft_opt LLVMIRReader)
