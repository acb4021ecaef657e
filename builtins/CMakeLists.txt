weft_library(weft_builtins HEADERS ir USES LLVMCore LLVMTargetParser)
