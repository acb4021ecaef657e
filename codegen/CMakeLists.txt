weft_library(weft_codegen HEADERS ir USES weft_frontend LLVMAnalysis LLVMCore LLVMTransformUtils)
