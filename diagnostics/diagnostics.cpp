// Decides which messages are shown, and with what severity. Clang's own messages, from the preprocessor, pass through
// the same rules.
#include "diagnostics/diagnostics.h"

#include "diagnostics/recorder.h"

#include <clang/Basic/Diagnostic.h>
#include <clang/Basic/DiagnosticLex.h>
#include <clang/Basic/DiagnosticOptions.h>
#include <clang/Basic/FileManager.h>
#include <clang/Basic/LangOptions.h>
#include <clang/Basic/SourceManager.h>
#include <clang/Frontend/TextDiagnostic.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/ADT/StringSet.h>

namespace weft {
namespace {

using Level = clang::DiagnosticsEngine::Level;

WEFT_DIAGNOSTIC(TooManyErrors, Error, "stopping after {0} errors", unsigned);
WEFT_DIAGNOSTIC(NullBytes, Warning, "this file has null bytes, which are ignored; if it is UTF-16, save it as UTF-8");

Severity severityOf(Level level) {
    switch (level) {
    case Level::Ignored:
    case Level::Note:
        return Severity::Note;
    case Level::Remark:
        return Severity::Remark;
    case Level::Warning:
        return Severity::Warning;
    case Level::Error:
    case Level::Fatal:
        return Severity::Error;
    }
    llvm_unreachable("unknown level");
}

clang::DiagnosticOptions renderingOptions(const DiagnosticOptions &options) {
    clang::DiagnosticOptions result;
    result.ShowColors = options.colour;
    result.ShowPresumedLoc = true;
    return result;
}

llvm::raw_ostream &withColour(llvm::raw_ostream &stream, bool colour) {
    stream.enable_colors(colour);
    return stream;
}

} // namespace

struct Diagnostics::State : Recorder {
    State(const DiagnosticOptions &options, llvm::raw_ostream &out)
        : options(options), out(out), rendering(renderingOptions(options)),
          engine(clang::DiagnosticIDs::create(), rendering, this, /*ShouldOwnClient=*/false),
          files(clang::FileSystemOptions()), sources(engine, files),
          renderer(withColour(renderedStream, options.colour), language, rendering) {}

    void HandleDiagnostic(Level level, const clang::Diagnostic &info) override {
        // Clang reports each null byte; at one place, the repeats are dropped.
        if (info.getID() == clang::diag::null_in_file)
            return handle({sources.getLocForStartOfFile(sources.getFileID(info.getLocation())), NullBytes.severity,
                           NullBytes.format});
        llvm::SmallString<128> text;
        info.FormatDiagnostic(text);
        handle({info.getLocation(), severityOf(level), text, info.getRanges(), info.getFixItHints()});
        hasGivenUp |= level == Level::Fatal;
    }

    void handle(const Report &message) {
        if (message.severity == Severity::Note) {
            if (showsNotes)
                render(message, Level::Note);
            return;
        }
        finishMessage();
        showsNotes = !hasGivenUp && isWanted(message) && shown.insert(identity(message)).second;
        if (!showsNotes)
            return;
        const Level level = levelOf(message.severity);
        if (level == Level::Error && ++errors > options.errorLimit && options.errorLimit != 0) {
            render({.text = llvm::formatv(TooManyErrors.format, options.errorLimit).str()}, Level::Fatal);
            showsNotes = false;
            hasGivenUp = true;
            return;
        }
        render(message, level);
        scopesOwingNotes = scopes.size();
    }

    /// Adds the notes of the scopes from `outermost` inwards, once the last message can get no more of its own.
    void finishMessage(size_t outermost = 0) {
        while (scopesOwingNotes > outermost)
            scopes[--scopesOwingNotes]();
    }

    bool isWanted(const Report &message) const {
        if (message.severity != Severity::Warning && message.severity != Severity::Performance)
            return true;
        if (!options.warnings || (message.severity == Severity::Performance && !options.performanceWarnings))
            return false;
        const auto ignored = ignoredLines.find(lineOf(message.location));
        return ignored == ignoredLines.end() || message.severity > ignored->second;
    }

    Level levelOf(Severity severity) const {
        if (severity == Severity::Remark)
            return Level::Remark;
        return severity == Severity::Error || options.warningsAreErrors ? Level::Error : Level::Warning;
    }

    std::string lineOf(SourceLocation location) const {
        const clang::PresumedLoc place = sources.getPresumedLoc(location);
        return place.isValid() ? llvm::formatv("{0}:{1}", place.getFilename(), place.getLine()).str() : "";
    }

    /// Equal for a message that is repeated, as for each instance of a template or each inlined copy of a function.
    std::string identity(const Report &message) const {
        if (message.location.isInvalid())
            return message.text.str();
        return llvm::formatv("{0}:{1}:{2}:{3}", lineOf(message.location),
                             sources.getPresumedColumnNumber(message.location),
                             sources.getDecomposedSpellingLoc(message.location).second, message.text);
    }

    void render(const Report &message, Level level) {
        const std::string text =
            (message.text + (message.severity == Severity::Performance ? " [performance]" : "")).str();
        if (message.location.isInvalid())
            rendered = "weft: ";
        renderer.emitDiagnostic(clang::FullSourceLoc(message.location, sources), level, text, message.ranges,
                                message.fixes);
        out << rendered;
        (level == Level::Note ? messages.back() : messages.emplace_back()) += rendered;
        rendered.clear();

        Report counted = message;
        if (level >= Level::Error)
            counted.severity = Severity::Error;
        record(counted, sources, language);
    }

    /// Every file that has been read so far.
    llvm::ArrayRef<clang::FileID> knownFiles() {
        for (; entriesSeen < sources.local_sloc_entry_size(); ++entriesSeen) {
            const clang::SrcMgr::SLocEntry &entry = sources.getLocalSLocEntry(entriesSeen);
            if (entry.isFile())
                fileIds.push_back(sources.getFileID(SourceLocation::getFromRawEncoding(entry.getOffset())));
        }
        return fileIds;
    }

    /// The line of `file` that is called `name:line`, which `#line` can make any of them; or 0.
    unsigned findLine(clang::FileID file, llvm::StringRef name, unsigned line) const {
        const SourceLocation start = sources.getLocForStartOfFile(file);
        if (!sources.getSLocEntry(file).getFile().hasLineDirectives())
            return sources.getPresumedLoc(start).getFilename() == name ? line : 0;
        const unsigned lines = sources.getLineNumber(file, sources.getFileIDSize(file));
        for (unsigned candidate = 1; candidate <= lines; ++candidate) {
            const clang::PresumedLoc place = sources.getPresumedLoc(sources.translateLineCol(file, candidate, 1));
            if (place.getLine() == line && place.getFilename() == name)
                return candidate;
        }
        return 0;
    }

    DiagnosticOptions options;
    llvm::raw_ostream &out;
    clang::DiagnosticOptions rendering;
    clang::LangOptions language;
    clang::DiagnosticsEngine engine;
    clang::FileManager files;
    clang::SourceManager sources;
    std::string rendered;
    llvm::raw_string_ostream renderedStream{rendered};
    clang::TextDiagnostic renderer;

    std::vector<std::string> messages;
    llvm::StringSet<> shown;
    /// The gravest severity that is ignored on each line.
    llvm::StringMap<Severity> ignoredLines;
    std::vector<std::function<void()>> scopes;
    size_t scopesOwingNotes = 0;
    std::vector<clang::FileID> fileIds;
    unsigned entriesSeen = 1;
    unsigned errors = 0;
    bool showsNotes = false;
    bool hasGivenUp = false;
};

Diagnostics::Diagnostics(const DiagnosticOptions &options, llvm::raw_ostream &out)
    : state(std::make_unique<State>(options, out)) {}

Diagnostics::~Diagnostics() = default;

Diagnostics::NoteScope::NoteScope(Diagnostics &diagnostics, std::function<void()> addNotes) : diagnostics(diagnostics) {
    diagnostics.state->scopes.push_back(std::move(addNotes));
}

Diagnostics::NoteScope::~NoteScope() {
    State &state = *diagnostics.state;
    state.finishMessage(state.scopes.size() - 1);
    state.scopes.pop_back();
}

void Diagnostics::ignoreWarnings(SourceLocation where, bool onlyPerformance) {
    Severity &ignored = state->ignoredLines[state->lineOf(where)];
    ignored = std::max(ignored, onlyPerformance ? Severity::Performance : Severity::Warning);
}

SourceLocation Diagnostics::locate(llvm::StringRef file, unsigned line, unsigned column) const {
    for (const clang::FileID candidate : state->knownFiles())
        if (const unsigned found = state->findLine(candidate, file, line))
            return state->sources.translateLineCol(candidate, found, std::max(column, 1U));
    return {};
}

unsigned Diagnostics::errorCount() const {
    return state->errors;
}

bool Diagnostics::hasGivenUp() const {
    return state->hasGivenUp;
}

void Diagnostics::giveUp() {
    state->hasGivenUp = true;
}

llvm::ArrayRef<std::string> Diagnostics::messages() const {
    return state->messages;
}

clang::SourceManager &Diagnostics::sources() const {
    return state->sources;
}

clang::DiagnosticsEngine &Diagnostics::engine() const {
    return state->engine;
}

void Diagnostics::emit(const Caret &where, Severity severity, llvm::StringRef message) {
    llvm::SmallVector<clang::CharSourceRange, 1> ranges;
    llvm::SmallVector<clang::FixItHint, 1> fixes;
    if (where.underlined.isValid())
        ranges.push_back(clang::CharSourceRange::getTokenRange(where.underlined));
    // Text cannot be suggested inside the expansion of a macro.
    if (!where.replacement.empty() && where.location.isValid() && where.location.isFileID() &&
        where.underlined.getBegin().isFileID() && where.underlined.getEnd().isFileID())
        fixes.push_back(ranges.empty() ? clang::FixItHint::CreateInsertion(where.location, where.replacement)
                                       : clang::FixItHint::CreateReplacement(ranges.front(), where.replacement));
    state->handle({where.location, severity, message, ranges, fixes});
}

} // namespace weft
