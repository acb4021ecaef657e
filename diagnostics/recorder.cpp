// Turns source locations into files, lines and columns.
#include "diagnostics/recorder.h"

#include <clang/Basic/SourceManager.h>
#include <clang/Lex/Lexer.h>
#include <llvm/Support/Path.h>

namespace weft {
namespace {

using clang::CharSourceRange;

class Spans {
public:
    Spans(const clang::SourceManager &sources, const clang::LangOptions &language)
        : sources(sources), language(language) {}

    Span ofToken(SourceLocation location) const {
        return location.isValid() ? of(CharSourceRange::getTokenRange(sources.getFileLoc(location))) : Span();
    }

    /// It has no place if `range` is not one stretch of one file.
    Span of(CharSourceRange range) const {
        range = clang::Lexer::makeFileCharRange(range, sources, language);
        if (range.isInvalid())
            return {};
        const clang::FullSourceLoc begin(range.getBegin(), sources), end(range.getEnd(), sources);
        const clang::OptionalFileEntryRef file = begin.getFileEntryRef();
        const llvm::StringRef name = file ? file->getName() : sources.getBufferName(begin);
        return {llvm::sys::path::remove_leading_dotslash(name).str(), begin.getLineNumber(), begin.getColumnNumber(),
                end.getLineNumber(), end.getColumnNumber()};
    }

    std::vector<Span> ofIncludes(SourceLocation location) const {
        std::vector<Span> includes;
        while (location.isValid()) {
            location = sources.getIncludeLoc(sources.getFileID(sources.getFileLoc(location)));
            if (location.isValid())
                includes.push_back(ofToken(location));
        }
        return includes;
    }

private:
    const clang::SourceManager &sources;
    const clang::LangOptions &language;
};

} // namespace

void Recorder::record(const Report &report, const clang::SourceManager &sources, const clang::LangOptions &language) {
    const Spans spans(sources, language);
    Message message{report.severity, report.text.str(), spans.ofToken(report.location)};
    if (!report.ranges.empty())
        message.underlined = spans.of(report.ranges.front());
    if (message.underlined.file != message.caret.file)
        message.underlined = message.caret;
    message.includedFrom = spans.ofIncludes(report.location);
    for (const clang::FixItHint &fix : report.fixes)
        if (Span span = spans.of(fix.RemoveRange); !span.file.empty())
            message.fixes.push_back({std::move(span), fix.CodeToInsert});
    (report.severity == Severity::Note ? recorded.back().notes : recorded).push_back(std::move(message));
}

std::vector<Message> messagesOf(const Diagnostics &diagnostics) {
    std::vector<Message> messages = static_cast<const Recorder *>(diagnostics.engine().getClient())->recorded;
    for (auto [message, rendered] : llvm::zip_equal(messages, diagnostics.messages()))
        message.rendered = rendered;
    return messages;
}

} // namespace weft
