// The table of options in options.td, and the texts that are made from it.
#pragma once

#include <llvm/Option/ArgList.h>
#include <llvm/Option/OptTable.h>

namespace weft {

namespace option {
enum Id : unsigned {
    INVALID,
#define OPTION(...) LLVM_MAKE_OPT_ID_WITH_ID_PREFIX(, __VA_ARGS__),
#include "driver/options.inc"
#undef OPTION
};
} // namespace option

class OptionTable : public llvm::opt::GenericOptTable {
public:
    OptionTable();

    /// The spellings of the options that begin with `word`, sorted.
    std::vector<std::string> completions(llvm::StringRef word) const;

    /// What to add to a message about `written`, which is no option: the nearest one, or the values that it can take.
    std::string advice(llvm::StringRef written) const;

    /// Answers `--help`, `--version` or the like, if `arguments` has one.
    bool answerQuery(const llvm::opt::ArgList &arguments, llvm::raw_ostream &out) const;

private:
    std::vector<std::string> spellings() const;
};

} // namespace weft
