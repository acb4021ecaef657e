// Clang shows its watcher each token before it uses it, so a change made here holds in macro bodies and for -E too.
#include "frontend/syntax/token_watcher.h"

#include "frontend/syntax/limits.h"
#include "frontend/syntax/token.h"

#include <clang/Lex/Preprocessor.h>

namespace weft::syntax {
namespace {

WEFT_DIAGNOSTIC(TooManyTokens, Error, "this file and its macros give more than {0} tokens", std::uint64_t);
WEFT_DIAGNOSTIC(ConditionTooLong, Error, "the condition of this '#if' has more than {0} tokens", unsigned);

/// So many bytes of a long token, or of a macro's definition, count as one token.
constexpr unsigned kBytesPerToken = 16;
/// What it costs to enter a file.
constexpr unsigned kTokensPerFile = 100;

class Watcher : public clang::PPCallbacks {
public:
    Watcher(clang::Preprocessor &preprocessor, Diagnostics &diagnostics)
        : preprocessor(preprocessor), diagnostics(diagnostics) {}

    void see(clang::Token &token) {
        if (token.isAnnotation())
            return;
        if (token.is(clang::tok::numeric_constant))
            endNumber(token);
        boundCondition(token);

        if (std::exchange(delivered, preprocessor.getTokenCount()) != delivered)
            startExpansion();
        const unsigned cost = 1 + token.getLength() / kBytesPerToken;
        pending += cost;
        spend(cost, token.getLocation());
        if (clang::Lexer *lexer = fileLexer(); lexer && isStopped)
            lexer->seek(lexer->getBuffer().size(), /*IsAtStartOfLine=*/false);
    }

    void MacroExpands(const clang::Token &name, const clang::MacroDefinition &definition, SourceRange /*range*/,
                      const clang::MacroArgs * /*arguments*/) override {
        const clang::MacroInfo &macro = *definition.getMacroInfo();
        if (macro.isBuiltinMacro() || isStopped)
            return;
        const unsigned copies = llvm::count_if(macro.tokens(), [&](const clang::Token &token) {
            return token.getIdentifierInfo() && macro.getParameterNum(token.getIdentifierInfo()) >= 0;
        });
        mostCopies = std::max(mostCopies, copies);
        spend(1 + macro.getDefinitionLength(diagnostics.sources()) / kBytesPerToken, name.getLocation());
    }

    void LexedFileChanged(clang::FileID file, LexedFileChangeReason reason, clang::SrcMgr::CharacteristicKind /*kind*/,
                          clang::FileID /*previous*/, SourceLocation /*where*/) override {
        if (reason == LexedFileChangeReason::EnterFile)
            spend(kTokensPerFile, diagnostics.sources().getIncludeLoc(file));
    }

    void MacroDefined(const clang::Token & /*name*/, const clang::MacroDirective *directive) override {
        // A program may give a predefined name, such as PI, a meaning of its own.
        if (diagnostics.sources().isWrittenInBuiltinFile(directive->getLocation()))
            const_cast<clang::MacroInfo *>(directive->getMacroInfo())->setIsAllowRedefinitionsWithoutWarning(true);
        macros.push_back(directive->getMacroInfo());
        startExpansion();
    }

private:
    /// Null while a macro is being expanded.
    clang::Lexer *fileLexer() const { return static_cast<clang::Lexer *>(preprocessor.getCurrentLexer()); }

    /// For C, `0...N` and `0xe+1` are one token each, and `1d-3` is three.
    void endNumber(clang::Token &token) {
        clang::Lexer *lexer = fileLexer();
        if (!lexer || token.needsCleaning() || token.getLiteralData() + token.getLength() != lexer->getBufferLocation())
            return;
        const unsigned start = lexer->getCurrentBufferOffset() - token.getLength();
        llvm::StringRef rest = lexer->getBuffer().drop_front(start);
        const unsigned length = scan(rest).text.size();
        const bool isShorter =
            length < token.getLength() && (rest.starts_with("...") || rest.starts_with("+") || rest.starts_with("-"));
        if (isShorter || length > token.getLength()) {
            token.setLength(length);
            lexer->seek(start + length, /*IsAtStartOfLine=*/false);
        }
    }

    /// Clang evaluates a condition by recursion, and gives up at a token that it does not know.
    void boundCondition(clang::Token &token) {
        if (!preprocessor.isParsingIfOrElifDirective()) {
            conditionTokens = 0;
        } else if (++conditionTokens > kMaxConditionTokens && !token.isOneOf(clang::tok::eod, clang::tok::eof)) {
            diagnostics.report(token.getLocation(), ConditionTooLong, kMaxConditionTokens);
            diagnostics.giveUp();
            blank(token);
        }
    }

    void startExpansion() {
        pending = 0;
        mostCopies = 0;
    }

    /// Clang copies an argument for each use in one step, so the copies must be paid for before they are made.
    void spend(unsigned cost, SourceLocation where) {
        spent += cost;
        if (isStopped || (spent <= kMaxTokens && pending * mostCopies <= kMaxTokens))
            return;
        diagnostics.report(diagnostics.sources().getExpansionLoc(where), TooManyTokens, kMaxTokens);
        diagnostics.giveUp();
        // An expansion cannot be abandoned, but it soon ends once no macro names another or uses an argument.
        isStopped = true;
        for (const clang::MacroInfo *macro : macros)
            for (const clang::Token &token : macro->tokens())
                if (token.getIdentifierInfo() && !token.is(clang::tok::raw_identifier))
                    blank(const_cast<clang::Token &>(token));
    }

    static void blank(clang::Token &token) {
        token.setKind(clang::tok::unknown);
        token.setIdentifierInfo(nullptr);
    }

    clang::Preprocessor &preprocessor;
    Diagnostics &diagnostics;
    std::vector<const clang::MacroInfo *> macros;
    std::uint64_t spent = 0;
    /// The tokens that have left the preprocessor, and the cost of those that it has read since.
    unsigned delivered = 0;
    std::uint64_t pending = 0;
    /// The most uses of arguments in any macro that is being expanded.
    unsigned mostCopies = 0;
    unsigned conditionTokens = 0;
    bool isStopped = false;
};

} // namespace

void watchTokens(clang::Preprocessor &preprocessor, Diagnostics &diagnostics) {
    auto watcher = std::make_unique<Watcher>(preprocessor, diagnostics);
    preprocessor.setPreprocessToken(true);
    preprocessor.setTokenWatcher(
        [watcher = watcher.get()](const clang::Token &token) { watcher->see(const_cast<clang::Token &>(token)); });
    preprocessor.addPPCallbacks(std::move(watcher));
}

} // namespace weft::syntax
