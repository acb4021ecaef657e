weft_library(weft_diagnostics HEADERS support USES ${WEFT_CLANG_LIBRARIES} LLVMSupport)
