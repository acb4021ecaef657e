// Errors, warnings and notes, rendered as Clang renders its own.
#pragma once

#include <clang/Basic/SourceLocation.h>
#include <llvm/ADT/ArrayRef.h>
#include <llvm/ADT/StringRef.h>
#include <llvm/Support/FormatVariadic.h>

#include <cstdint>
#include <functional>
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
    const char *format;
};

/// Defines a kind of message, in the file that reports it.
#define WEFT_DIAGNOSTIC(Name, severity, format, ...)                                                                   \
    constexpr ::weft::Diagnostic<__VA_ARGS__> Name {                                                                   \
        ::weft::Severity::severity, format                                                                             \
    }

struct DiagnosticOptions {
    bool warnings = true;
    bool performanceWarnings = true;
    bool warningsAreErrors = false;
    bool colour = false;
    /// Zero for no limit.
    unsigned errorLimit = 100;
};

/// Where a message points: a caret, which is invalid for a message that has no place, and what to draw around it.
struct Caret {
    Caret(SourceLocation location = {}, SourceRange underlined = {}, llvm::StringRef replacement = {})
        : location(location), underlined(underlined), replacement(replacement) {}

    SourceLocation location;
    /// From the first token to the last.
    SourceRange underlined;
    /// Suggested text, shown under the caret: it replaces `underlined`, or is inserted if that is invalid.
    llvm::StringRef replacement;
};

/// Owns the source text of one compilation and reports on it.
class Diagnostics {
public:
    Diagnostics(const DiagnosticOptions &options, llvm::raw_ostream &out);
    ~Diagnostics();

    /// `where` is a location, `{location, range}` or `{location, range, "replacement"}`. A message that has been given
    /// at that place before is dropped.
    template <typename... Args>
    void report(const Caret &where, const Diagnostic<Args...> &kind, const std::type_identity_t<Args> &...args) {
        emit(where, kind.severity, llvm::formatv(kind.format, args...).str());
    }

    /// While it lives, `addNotes` runs for each error or warning, after that message's own notes. Innermost first.
    class NoteScope {
    public:
        NoteScope(Diagnostics &diagnostics, std::function<void()> addNotes);
        NoteScope(const NoteScope &) = delete;
        NoteScope &operator=(const NoteScope &) = delete;
        ~NoteScope();

    private:
        Diagnostics &diagnostics;
    };

    /// Drops the warnings, or only those on performance, for the line of `where`.
    void ignoreWarnings(SourceLocation where, bool onlyPerformance);

    /// The place that debug information calls `file:line:column`, for stages that only have IR.
    SourceLocation locate(llvm::StringRef file, unsigned line, unsigned column) const;

    bool hasErrors() const { return errorCount() != 0; }
    unsigned errorCount() const;
    /// Whether a fatal error or too many errors have been reported. Nothing more is shown, so stop working.
    bool hasGivenUp() const;
    /// Makes the error that was just reported the last.
    void giveUp();
    /// What has been written so far: one string for each message, with its notes.
    llvm::ArrayRef<std::string> messages() const;
    clang::SourceManager &sources() const;
    clang::DiagnosticsEngine &engine() const;

private:
    void emit(const Caret &where, Severity severity, llvm::StringRef message);

    struct State;
    std::unique_ptr<State> state;
};

} // namespace weft
