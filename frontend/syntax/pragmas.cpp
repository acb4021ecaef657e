// One handler takes every pragma that Clang's preprocessor does not know itself.
#include "frontend/syntax/pragmas.h"

#include <clang/Lex/Pragma.h>
#include <clang/Lex/Preprocessor.h>

namespace weft::syntax {
namespace {

WEFT_DIAGNOSTIC(UnknownPragma, Warning, "unknown pragma ignored");
WEFT_DIAGNOSTIC(BadIgnorePragma, Warning,
                "pragma ignored; write 'ignore warning', 'ignore warning(all)' or 'ignore warning(perf)'");
WEFT_DIAGNOSTIC(CountAfterNounroll, Warning, "'#pragma nounroll' takes no count; the rest of the line is ignored");
WEFT_DIAGNOSTIC(UnknownLibrary, Error, "there is no library called '{0}'", llvm::StringRef);

class Handler : public clang::PragmaHandler {
public:
    Handler(Library &library, IgnoredWarnings &ignored, Diagnostics &diagnostics)
        : library(library), ignored(ignored), diagnostics(diagnostics) {}

    void HandlePragma(clang::Preprocessor &preprocessor, clang::PragmaIntroducer /*introducer*/,
                      clang::Token &first) override {
        if (first.is(clang::tok::eod))
            return;
        const std::string name = preprocessor.getSpelling(first);
        if (name == "unroll" || name == "nounroll") {
            enterUnrolling(preprocessor, first, name == "unroll");
            return;
        }

        std::string spelling;
        for (const clang::Token &token : restOfLine(preprocessor, /*expandsMacros=*/false))
            spelling += preprocessor.getSpelling(token);
        llvm::StringRef rest = spelling;
        if (name == "ignore") {
            if (rest == "warning" || rest == "warning(all)")
                ignored = IgnoredWarnings::All;
            else if (rest == "warning(perf)")
                ignored = std::max(ignored, IgnoredWarnings::Performance);
            else
                diagnostics.report(first.getLocation(), BadIgnorePragma);
        } else if (name == "weft" && rest.consume_front("library(") && rest.consume_back(")")) {
            if (!library.enable(rest))
                diagnostics.report(first.getLocation(), UnknownLibrary, rest);
        } else {
            diagnostics.report(first.getLocation(), UnknownPragma);
        }
    }

private:
    static std::vector<clang::Token> restOfLine(clang::Preprocessor &preprocessor, bool expandsMacros) {
        std::vector<clang::Token> tokens;
        for (clang::Token token;; tokens.push_back(token)) {
            expandsMacros ? preprocessor.Lex(token) : preprocessor.LexUnexpandedToken(token);
            if (token.isOneOf(clang::tok::eod, clang::tok::eof))
                return tokens;
        }
    }

    /// Gives the tokens that the lexer would make of the pragma in the library, where a count has parentheses.
    void enterUnrolling(clang::Preprocessor &preprocessor, const clang::Token &first, bool unrolls) {
        const auto word = [&](llvm::StringRef spelling) {
            clang::Token token = first;
            token.setIdentifierInfo(preprocessor.getIdentifierInfo(spelling));
            return token;
        };
        std::vector<clang::Token> tokens = restOfLine(preprocessor, /*expandsMacros=*/true);
        if (unrolls && !tokens.empty()) {
            tokens.insert(tokens.begin(), {word("#pragma unroll("), word("(")});
            tokens.push_back(word(")"));
        } else {
            if (!tokens.empty())
                diagnostics.report(tokens.front().getLocation(), CountAfterNounroll);
            tokens = {word(unrolls ? "#pragma unroll" : "#pragma nounroll")};
        }
        preprocessor.EnterTokenStream(llvm::ArrayRef(tokens).copy(preprocessor.getPreprocessorAllocator()),
                                      /*DisableMacroExpansion=*/true, /*IsReinject=*/false);
    }

    Library &library;
    IgnoredWarnings &ignored;
    Diagnostics &diagnostics;
};

} // namespace

void handlePragmas(clang::Preprocessor &preprocessor, Library &library, IgnoredWarnings &ignored,
                   Diagnostics &diagnostics) {
    // The preprocessor owns its handlers.
    preprocessor.AddPragmaHandler(new Handler(library, ignored, diagnostics));
}

} // namespace weft::syntax
