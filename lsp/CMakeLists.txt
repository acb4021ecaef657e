weft_library(weft_lsp HEADERS ir USES weft_driver LLVMSupportLSP)
