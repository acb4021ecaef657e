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
WEFT_DIAGNOSTIC(BadPackPragma, Error,
                "'#pragma pack' takes '(N)', '()', '(push)', '(push, N)' or '(pop)', where N is 1, 2, 4, 8 or 16");
WEFT_DIAGNOSTIC(PopWithoutPush, Warning, "this '#pragma pack' has nothing to pop");

constexpr unsigned kLargestPacking = 16;

class Handler : public clang::PragmaHandler {
public:
    Handler(Library &library, PragmaState &state, Dialect dialect, Diagnostics &diagnostics)
        : library(library), state(state), dialect(dialect), diagnostics(diagnostics) {}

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
        for (const clang::Token &token : restOfLine(preprocessor, /*expandsMacros=*/name == "pack"))
            spelling += preprocessor.getSpelling(token);
        llvm::StringRef rest = spelling;
        if (name == "ignore") {
            if (rest == "warning" || rest == "warning(all)")
                state.ignored = IgnoredWarnings::All;
            else if (rest == "warning(perf)")
                state.ignored = std::max(state.ignored, IgnoredWarnings::Performance);
            else
                diagnostics.report(first.getLocation(), BadIgnorePragma);
        } else if (name == "pack") {
            dialect.useAddition(first.getLocation(), "'#pragma pack'");
            if (!rest.consume_front("(") || !rest.consume_back(")") || !pack(rest, first.getLocation()))
                diagnostics.report(first.getLocation(), BadPackPragma);
        } else if (name == "weft" && rest == "host_header") {
            state.hostHeader = first.getLocation();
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

    /// Obeys `[push | pop][, label][, N]`. Returns false if `arguments` are not of that form.
    bool pack(llvm::StringRef arguments, SourceLocation location) {
        auto words = llvm::to_vector(llvm::split(arguments, ','));
        std::optional<std::uint8_t> packing;
        if (unsigned bytes = 0; arguments.empty() || !words.back().getAsInteger(0, bytes)) {
            if (bytes > kLargestPacking || (bytes & (bytes - 1)) != 0)
                return false;
            packing = bytes;
            words.pop_back();
        }
        if (words.size() > 2 || (!words.empty() && words.front() != "push" && words.front() != "pop"))
            return false;
        const std::string label = words.size() == 2 ? words.back().str() : "";
        if (!words.empty() && words.front() == "push")
            pushed.emplace_back(label, state.packing);
        else if (!words.empty())
            pop(label, location);
        state.packing = packing.value_or(state.packing);
        return true;
    }

    void pop(llvm::StringRef label, SourceLocation location) {
        const auto entry = llvm::find_if(llvm::reverse(pushed),
                                         [&](const auto &each) { return label.empty() || each.first == label; });
        if (entry == pushed.rend())
            return diagnostics.report(location, PopWithoutPush);
        state.packing = entry->second;
        pushed.erase(std::prev(entry.base()), pushed.end());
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
    PragmaState &state;
    Dialect dialect;
    Diagnostics &diagnostics;
    /// The label and the earlier packing of each `#pragma pack(push)`.
    std::vector<std::pair<std::string, std::uint8_t>> pushed;
};

} // namespace

void handlePragmas(clang::Preprocessor &preprocessor, Library &library, PragmaState &state, Dialect dialect,
                   Diagnostics &diagnostics) {
    // The preprocessor owns its handlers.
    preprocessor.AddPragmaHandler(new Handler(library, state, dialect, diagnostics));
}

} // namespace weft::syntax
