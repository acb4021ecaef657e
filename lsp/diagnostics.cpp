// The compiler's messages in the protocol's form.
#include "lsp/features.h"

namespace weft::lsp {
namespace {

StringRef textOf(const SourceFile &file, const Span &span) {
    const char *begin = file.at(span.line, span.column);
    return {begin, static_cast<std::size_t>(std::max(file.at(span.endLine, span.endColumn), begin) - begin)};
}

protocol::DiagnosticSeverity severityOf(const Message &message) {
    using enum protocol::DiagnosticSeverity;
    return message.severity == Severity::Error ? Error : message.severity == Severity::Warning ? Warning : Information;
}

/// Where `file` shows `message`: at its own place, at the note or the `#include` that leads there, or at the top.
std::optional<protocol::Range> rangeIn(const Snapshot &snapshot, const SourceFile &file, const Message &message) {
    llvm::SmallVector<const Span *> spans = {&message.underlined};
    if (&file == &snapshot.mainFile()) {
        for (const Message &note : message.notes)
            spans.push_back(&note.underlined);
        llvm::append_range(spans, llvm::make_pointer_range(message.includedFrom));
    }
    for (const Span *span : spans)
        if (snapshot.file(span->file) == &file)
            return file.rangeOf(textOf(file, *span));
    return &file == &snapshot.mainFile() ? std::optional(protocol::Range()) : std::nullopt;
}

protocol::Diagnostic convert(const Snapshot &snapshot, const SourceFile &file, const Message &message,
                             protocol::Range range) {
    protocol::Diagnostic result{
        .range = range, .severity = severityOf(message), .source = "weft", .message = asUtf8(message.text)};
    std::vector<protocol::DiagnosticRelatedInformation> related;
    const auto relate = [&](const Span &span, StringRef text) {
        const SourceFile *other = snapshot.file(span.file);
        if (!other || other->isBuiltIn())
            return false;
        related.emplace_back(other->locationOf(textOf(*other, span)), asUtf8(text));
        return true;
    };
    if (snapshot.file(message.underlined.file) != &file && relate(message.underlined, message.text))
        result.message = "in an included file: " + result.message;
    for (const Message &note : message.notes)
        if (!relate(note.underlined, note.text))
            result.message += "\n" + asUtf8(note.text);
    if (!related.empty())
        result.relatedInformation = std::move(related);
    return result;
}

} // namespace

json::Array diagnosticsFor(const Snapshot &snapshot, const SourceFile &file, ArrayRef<Message> messages) {
    json::Array result;
    for (const Message &message : messages)
        if (const std::optional<protocol::Range> range = rangeIn(snapshot, file, message))
            result.push_back(owned(convert(snapshot, file, message, *range)));
    return result;
}

json::Array quickFixes(const Snapshot &snapshot, const SourceFile &file, protocol::Range range, StringRef uri) {
    json::Array actions;
    for (const Message &message : snapshot.messages) {
        const std::optional<protocol::Range> shown = rangeIn(snapshot, file, message);
        if (!shown || shown->end.line < range.start.line || shown->start.line > range.end.line)
            continue;
        for (const Fix &fix : message.fixes) {
            if (snapshot.file(fix.span.file) != &file)
                continue;
            const StringRef replaced = textOf(file, fix.span);
            protocol::CodeAction action;
            action.title = asUtf8((replaced.empty() ? "Insert '" : "Change to '") + fix.replacement + "'");
            action.kind = protocol::CodeAction::kQuickFix.str();
            action.diagnostics = {{convert(snapshot, file, message, *shown)}};
            action.edit.emplace().changes[uri.str()] = {{file.rangeOf(replaced), asUtf8(fix.replacement)}};
            actions.push_back(owned(action));
        }
    }
    return actions;
}

} // namespace weft::lsp
