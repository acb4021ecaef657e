// From the words of a command line to parsed options.
#pragma once

#include "diagnostics/diagnostics.h"
#include "driver/options.h"

#include <llvm/Support/Allocator.h>

namespace weft {

class ParsedWords {
public:
    /// `given` lacks the program's name, and its strings outlive this. Each `@file` stands for the words in that file.
    explicit ParsedWords(llvm::ArrayRef<const char *> given);

    /// Reports words that could not be read or parsed, and returns whether there are no errors. It is a step of its
    /// own because the options say how messages look.
    bool check(Diagnostics &diagnostics) const;

    const OptionTable table;
    llvm::opt::InputArgList arguments;
    std::vector<std::string> responseFiles;

private:
    llvm::BumpPtrAllocator allocator;
    llvm::SmallVector<const char *, 32> words;
    std::string expansionError;
    unsigned missingIndex = 0;
    unsigned missingCount = 0;
};

} // namespace weft
