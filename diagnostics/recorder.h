// Keeps each message that is shown, as data.
#pragma once

#include "diagnostics/message.h"

#include <clang/Basic/Diagnostic.h>

namespace weft {

/// A message as it is reported, with places that only the source manager understands.
struct Report {
    SourceLocation location;
    Severity severity = Severity::Error;
    llvm::StringRef text;
    llvm::ArrayRef<clang::CharSourceRange> ranges;
    llvm::ArrayRef<clang::FixItHint> fixes;
};

/// The base of the client of every `Diagnostics::engine()`.
struct Recorder : clang::DiagnosticConsumer {
    /// A note joins the last message.
    void record(const Report &report, const clang::SourceManager &sources, const clang::LangOptions &language);

    /// They have no `rendered` text.
    std::vector<Message> recorded;
};

} // namespace weft
