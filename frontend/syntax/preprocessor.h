// Clang's preprocessor, set up for the language.
#pragma once

#include "frontend/frontend.h"
#include "frontend/syntax/library.h"
#include "frontend/syntax/token.h"

namespace weft::syntax {

/// Use it once: either `start` and then `next`, or `print`. The text of tokens lasts as long as it does.
class Preprocessor {
public:
    Preprocessor(const Source &source, const Target &target, const Settings &settings, Diagnostics &diagnostics);
    ~Preprocessor();

    /// Pragmas will switch on the optional parts of `library`. If there is an `index`, it gets the macros.
    void start(Library &library, SourceIndex *index = nullptr);
    Token next();

    void print(PreprocessedOutput output, llvm::raw_ostream &out);

    /// Each once and in order, without the built-in headers.
    std::vector<std::string> includedFiles() const;

    /// If `location` is in a file that followed `#pragma weft host_header`, or in one that such a file included, how
    /// the `#include` spelt that file, with its quotes or angle brackets; otherwise nothing.
    std::string hostHeaderAround(clang::SourceLocation location) const;

private:
    struct State;
    std::unique_ptr<State> state;
};

} // namespace weft::syntax
