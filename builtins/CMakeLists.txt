weft_library(weft_builtins HEADERS ir USES weft_target)
