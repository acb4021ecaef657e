// Errors, warnings and notes, rendered as Clang renders its own.
#pragma once

#include <clang/Basic/SourceLocation.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/FormatVariadic.h>

#include <cstdint>
#include <memory>
#include <string>
#include <type_traits>

namespace clang {
class DiagnosticsEngine;
class SourceManager;
} // namespace clang

namespace weft {

using clang::SourceLocation;
using clang::SourceRange;

/// A note belongs to the diagnostic before it, and is dropped with it.
enum class Severity : std::uint8_t { Note, Remark, Performance, Warning, Error };

/// A kind of message. `format` has a `{0}`, `{1}`, ... for each of `Args`.
template <typename... Args> struct Diagnostic {
    Severity severity;
    const char *name;
    const char *format;
};

/// Defines a kind of message, in the file that reports it.
#define WEFT_DIAGNOSTIC(Name, severity, format, ...)                                                                   \
    constexpr ::weft::Diagnostic<__VA_ARGS__> Name {                                                                   \
        ::weft::Severity::severity, #Name, format                                                                      \
    }

struct DiagnosticOptions {
    bool warnings = true;
    bool performanceWarnings = true;
    bool warningsAreErrors = false;
    bool colour = false;
};

/// Owns the source text of one compilation and reports on it.
class Diagnostics {
public:
    Diagnostics(const DiagnosticOptions &options, llvm::raw_ostream &out);
    ~Diagnostics();

    /// Reports with a caret at `where`, which is invalid for a message that has no place.
    template <typename... Args>
    void report(SourceLocation where, const Diagnostic<Args...> &kind, const std::type_identity_t<Args> &...args) {
        emit(where, kind.severity, kind.name, llvm::formatv(kind.format, args...).str());
    }

    /// The place that debug information calls `file:line:column`, for stages that only have IR.
    SourceLocation locate(llvm::StringRef file, unsigned line, unsigned column) const;

    bool hasErrors() const;
    clang::SourceManager &sources() const;
    clang::DiagnosticsEngine &engine() const;

private:
    void emit(SourceLocation where, Severity severity, llvm::StringRef name, llvm::StringRef message);

    struct State;
    std::unique_ptr<State> state;
};

} // namespace weft
