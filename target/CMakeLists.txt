weft_library(weft_target HEADERS ir USES LLVMCore LLVMTargetParser)
