weft_library(weft_compiler HEADERS ir USES weft_codegen weft_opt LLVMBitReader LLVMBitWriter LLVMObject)
